use std::collections::HashMap;

use itertools::Itertools;
use semigraph_data::{deal_folds, draw_split};

#[test]
fn every_split_that_holds_all_classes_is_equally_likely() {
    let labels = [0, 0, 0, 0, 1, 1, 2, 0].map(Some);
    let mut seen = HashMap::<_, f64>::new();
    for seed in 0..7000 {
        *seen
            .entry(draw_split(&labels, 5, seed).unwrap())
            .or_default() += 1.0;
    }
    // C(5,3) C(2,1) + C(5,2) C(2,2) sets; 58.3 is the 99.9% point of chi-squared with 29 degrees.
    assert_eq!(seen.len(), 30);
    let expected = 7000.0 / 30.0;
    let statistic: f64 = seen
        .values()
        .map(|count| (count - expected).powi(2) / expected)
        .sum();
    assert!(statistic < 58.3, "{statistic}");
}

#[test]
fn tight_budgets_hold_every_class_and_impossible_ones_are_refused() {
    let labels: Vec<_> = (0..3000)
        .map(|row| (row % 3 != 0).then_some(row % 200))
        .collect();
    for labelled in [200, 201, 700, 1999, 2000] {
        let split = draw_split(&labels, labelled, 1).unwrap();
        assert!(split.len() == labelled && split.is_sorted_by(|a, b| a < b));
        assert_eq!(
            split
                .iter()
                .map(|&row| labels[row as usize].unwrap())
                .unique()
                .count(),
            200
        );
    }
    assert!(
        draw_split(&labels, 199, 1)
            .unwrap_err()
            .to_string()
            .contains("at least 200")
    );
    assert!(
        draw_split(&labels, 2001, 1)
            .unwrap_err()
            .to_string()
            .contains("only 2000")
    );
}

#[test]
fn folds_are_stratified_and_spare_a_lone_label() {
    let labelled = [(0, 0), (3, 0), (4, 0), (9, 1), (11, 1), (15, 1), (19, 2)];
    let folds = deal_folds(&labelled, 3, 5);
    assert!(
        folds
            .iter()
            .all(|fold| fold.len() == 2 && fold[0] <= 4 && fold[1] >= 9)
    );
    assert_eq!(
        folds.concat().into_iter().sorted().collect_vec(),
        [0, 3, 4, 9, 11, 15]
    );
    assert_eq!(deal_folds(&labelled, usize::MAX, 5).len(), 6);
    assert!(deal_folds(&[(0, 0), (1, 1)], 5, 5).is_empty());
}
