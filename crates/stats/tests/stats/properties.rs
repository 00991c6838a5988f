//! What must hold for any table.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use semigraph_stats::{Comparison, ScoreTable, analyse};

use crate::{ALL_PAIRS, FIRST_AS_CONTROL, assert_close, table};

/// Tables with many ties, in which later rows tend to be worse and a share of the cells is `filled`.
fn tables(methods: usize, columns: usize, filled: f64) -> impl Strategy<Value = ScoreTable> {
    (2..=methods, 1..=columns).prop_flat_map(move |(methods, columns)| {
        let row = |method| {
            let cell = (0..6, 0.0..1.0).prop_map(move |(noise, draw)| {
                (draw < filled).then_some(f64::from(noise + method))
            });
            prop::collection::vec(cell, columns)
        };
        (0..methods as i32)
            .map(row)
            .collect::<Vec<_>>()
            .prop_map(table)
    })
}

/// The Skillings–Mack statistic after every sequence of Fisher–Yates swaps from this cell on.
fn every_shuffle(scores: &ScoreTable, column: usize, method: usize, statistics: &mut Vec<f64>) {
    if column == scores.columns.len() {
        statistics.push(
            analyse(scores, &FIRST_AS_CONTROL)
                .unwrap()
                .skillings_mack
                .unwrap()
                .statistic,
        );
    } else if method == scores.methods.len() {
        every_shuffle(scores, column + 1, 0, statistics);
    } else if scores.scores[method][column].is_none() {
        every_shuffle(scores, column, method + 1, statistics);
    } else {
        for other in
            (method..scores.methods.len()).filter(|&other| scores.scores[other][column].is_some())
        {
            let mut swapped = scores.clone();
            swapped.scores[method][column] = scores.scores[other][column];
            swapped.scores[other][column] = scores.scores[method][column];
            every_shuffle(&swapped, column, method + 1, statistics);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_exact_p_value_is_the_share_of_all_shuffles(scores in tables(3, 3, 0.85)) {
        let analysis = analyse(&scores, &ALL_PAIRS).unwrap();
        prop_assume!(analysis.blocks_used > 0);
        let mut statistics = Vec::new();
        every_shuffle(&scores, 0, 0, &mut statistics);
        let observed = analysis.skillings_mack.unwrap().statistic;
        let hits = statistics.iter().filter(|&&statistic| statistic >= observed - 1e-9).count();
        assert_close(analysis.skillings_mack_permutation.unwrap().p, hits as f64 / statistics.len() as f64, 1e-12);
    }

    #[test]
    fn on_a_complete_table_the_general_tests_are_the_classical_ones(scores in tables(8, 20, 1.0)) {
        let analysis = analyse(&scores, &ALL_PAIRS).unwrap();
        let friedman = analysis.complete_tests.friedman.unwrap();
        assert_close(analysis.skillings_mack.unwrap().statistic, friedman.statistic, 1e-9);
        for pair in analysis.pairs.unwrap() {
            let gap = analysis.mean_ranks[pair.first].unwrap() - analysis.mean_ranks[pair.second].unwrap();
            let apart = gap.abs() >= analysis.critical_difference.unwrap().value;
            prop_assert_eq!(pair.p_nemenyi <= 0.05, apart);
            if let Some(omnibus) = analysis.omnibus {
                let joined = analysis.groups.iter().any(|group| group.contains(&pair.first) && group.contains(&pair.second));
                prop_assert_eq!(joined, !(apart && omnibus.rejects));
            }
        }
    }

    #[test]
    fn accuracies_rank_as_their_errors_do(scores in tables(6, 12, 0.8)) {
        let accuracy = |row: &Vec<Option<f64>>| row.iter().map(|error| error.map(|error| 100.0 - error)).collect();
        let accuracies = table(scores.scores.iter().map(accuracy).collect());
        let expected = analyse(&scores, &FIRST_AS_CONTROL).unwrap();
        let mut found = analyse(&accuracies, &Comparison { higher_is_better: true, ..FIRST_AS_CONTROL }).unwrap();
        prop_assert_ne!(found.direction, expected.direction);
        found.direction = expected.direction;
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn row_order_does_not_matter_and_no_bar_joins_a_difference(scores in tables(8, 25, 0.7)) {
        let forwards = analyse(&scores, &ALL_PAIRS).unwrap();
        prop_assume!(forwards.blocks_used > 0);
        let backwards = analyse(&table(scores.scores.iter().rev().cloned().collect()), &ALL_PAIRS).unwrap();
        assert_close(forwards.skillings_mack.unwrap().p, backwards.skillings_mack.unwrap().p, 1e-9);
        prop_assert_eq!(forwards.differences.len(), backwards.differences.len());
        for (better, worse) in &forwards.differences {
            prop_assert!(backwards.differences.contains(&(forwards.k - 1 - better, forwards.k - 1 - worse)));
            prop_assert!(!forwards.groups.iter().any(|group| group.contains(better) && group.contains(worse)));
        }
    }
}

#[test]
fn threads_do_not_change_the_result_and_the_seed_does() {
    let row = |method: u32| {
        (0..9)
            .map(|column| Some(f64::from((method + 3) * (column + 5) % 11)))
            .collect()
    };
    let scores = table((0..10).map(row).collect());
    let run = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| analyse(&scores, &Comparison { seed, ..ALL_PAIRS }).unwrap())
    };
    assert_eq!(run(1, 1), run(7, 1));
    assert_ne!(
        run(2, 1).skillings_mack_permutation,
        run(2, 2).skillings_mack_permutation
    );
}
