//! The sentences that sum up a comparison.

use semigraph_report::stats_json;
use semigraph_stats::{Comparison, ScoreTable, analyse};

use crate::assert_says;

/// The conclusion in `stats.json` for these columns, in which NaN marks a missing cell.
fn conclusion<const K: usize>(columns: &[[f64; K]], control: Option<usize>) -> String {
    let row = |method: usize| {
        let cells = columns.iter().map(|column| Some(column[method]));
        cells
            .map(|cell| cell.filter(|score| !score.is_nan()))
            .collect()
    };
    let table = ScoreTable {
        methods: (0..K).map(|method| format!("m{method}")).collect(),
        columns: (0..columns.len())
            .map(|column| format!("d{column}"))
            .collect(),
        scores: (0..K).map(row).collect(),
    };
    let comparison = Comparison {
        control,
        alpha: 0.05,
        higher_is_better: true,
        seed: 1,
    };
    let json = stats_json(&analyse(&table, &comparison).unwrap());
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    json["conclusion"].as_str().unwrap().into()
}

#[test]
fn it_names_direction_level_test_and_winners() {
    assert_eq!(
        conclusion(&[[5.0, 4.0, 3.0, 2.0, 1.0]; 12], Some(2)),
        "Over 12 columns (higher is better), the 5 methods differ in rank at the 5% level (Friedman test, \
         tie-corrected: χ² = 48.000 on 4 df, p = 9.4e-10). In rank tests with Holm's correction, m2 ranks better than \
         m4 (p = 0.0078), and worse than m0 (p = 0.0078); no difference was shown between it and 2 other methods."
    );
}

#[test]
fn many_differing_pairs_are_counted_with_one_example() {
    assert_says(
        &conclusion(&[[6.0, 5.0, 4.0, 3.0, 2.0, 1.0]; 100], None),
        "separates 15 of 15 pairs: for example, m0 ranks better than m1, m2, m3, m4 and m5.",
    );
}

#[test]
fn degenerate_tables_get_a_sentence() {
    assert_says(&conclusion::<0>(&[], None), "needs two methods");
    let apart = [[1.0, f64::NAN], [f64::NAN, 2.0]];
    for control in [None, Some(0)] {
        for (found, reason) in [
            (conclusion(&[[1.0], [2.0]], control), "needs two methods"),
            (
                conclusion::<2>(&[], control),
                "no column has scores for two",
            ),
            (conclusion(&apart, control), "no column has scores for two"),
            (
                conclusion(&[[1.0, 2.0, 3.0]], control),
                "needs at least two",
            ),
            (
                conclusion(&[[0.0, -0.0], [7.0, 7.0]], control),
                "tied on every column",
            ),
            (
                conclusion(&[[1.0, 2.0]; 2], control),
                "no difference in rank was shown",
            ),
        ] {
            assert_says(&found, reason);
        }
    }
}
