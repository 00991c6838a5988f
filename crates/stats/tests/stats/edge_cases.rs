//! Small tables on which statistics commonly go wrong.

use semigraph_stats::{Comparison, MAX_METHODS, StatsError, analyse, joined_groups};

use crate::{ALL_PAIRS, FIRST_AS_CONTROL, analysed, assert_close, from_columns, table};

const MISSING: f64 = f64::NAN;

#[test]
fn ties_give_both_forms_of_friedman() {
    let tests = analysed(
        &[
            [1.0, 1.0, 2.0],
            [1.0, 1.0, 2.0],
            [1.0, 1.0, 2.0],
            [1.0, 2.0, 2.0],
        ],
        ALL_PAIRS,
    )
    .complete_tests;
    assert_close(tests.friedman.unwrap().statistic, 4.875, 1e-12);
    assert_close(tests.friedman_tie_corrected.unwrap().statistic, 6.5, 1e-12);
}

#[test]
fn rounding_does_not_split_a_tie_at_any_scale() {
    for scale in [2f64.powi(-60), 1.0, 2f64.powi(60)] {
        let (forwards, backwards) = ((0.1 + 0.2 + 0.3) * scale, (0.3 + 0.2 + 0.1) * scale);
        assert_ne!(forwards, backwards);
        let analysis = analysed(&[[forwards, backwards, 0.61 * scale]], FIRST_AS_CONTROL);
        assert_eq!(analysis.mean_ranks, [Some(1.5), Some(1.5), Some(3.0)]);
        assert_eq!(
            analysis
                .wilcoxon
                .unwrap()
                .iter()
                .map(|test| test.n)
                .collect::<Vec<_>>(),
            [0, 1]
        );
    }
}

#[test]
fn a_missing_cell_is_skipped_and_an_empty_column_changes_nothing() {
    let mut columns = vec![[1.0, 2.0, 3.0]; 3];
    columns.push([1.0, 2.0, MISSING]);
    let before = analysed(&columns, ALL_PAIRS);
    assert_close(before.skillings_mack.unwrap().statistic, 6.854, 5e-4);
    columns.push([MISSING; 3]);
    let mut after = analysed(&columns, ALL_PAIRS);
    assert_eq!(std::mem::take(&mut after.dropped_columns), ["d4"]);
    assert_eq!(after, before);
}

#[test]
fn bars_join_only_methods_within_the_critical_difference() {
    let mean_ranks: [f64; 4] = [1.2, 2.0, 2.8, 4.0];
    assert_eq!(
        joined_groups(&[0, 1, 2, 3], |a, b| (mean_ranks[a] - mean_ranks[b]).abs()
            < 1.0),
        [[0, 1], [1, 2]]
    );
}

#[test]
fn the_level_sets_the_critical_difference() {
    for (alpha, expected) in [(0.05, 1.168), (0.10, 1.038)] {
        let analysis = analysed(
            &[[1.0, 2.0, 3.0, 4.0]; 14],
            Comparison {
                alpha,
                ..FIRST_AS_CONTROL
            },
        );
        assert_close(analysis.critical_difference.unwrap().value, expected, 5e-4);
    }
}

#[test]
fn two_agreeing_columns_prove_nothing() {
    let analysis = analysed(&[[1.0, 2.0]; 2], ALL_PAIRS);
    assert_eq!(analysis.complete_tests.iman_davenport.unwrap().p, 0.0);
    assert_eq!(analysis.omnibus.unwrap().p, 0.5);
    assert!(!analysis.omnibus.unwrap().rejects);
}

#[test]
fn degenerate_tables_are_not_tested() {
    for scores in [
        table(Vec::new()),
        from_columns(&[[1.0], [2.0]]),
        from_columns::<2>(&[]),
        from_columns(&[[1.0, MISSING], [MISSING, 2.0]]),
        from_columns(&[[1.0, 2.0, 3.0]]),
        from_columns(&[[0.0, -0.0], [7.0, 7.0]]),
    ] {
        for control in [None, (!scores.methods.is_empty()).then_some(0)] {
            let analysis = analyse(
                &scores,
                &Comparison {
                    control,
                    ..ALL_PAIRS
                },
            )
            .unwrap();
            assert!(analysis.omnibus.is_none() && analysis.differences.is_empty());
            assert!(!format!("{analysis:?}").contains("NaN"));
        }
    }
}

#[test]
fn the_largest_scores_and_sums_do_not_overflow() {
    let analysis = analysed(
        &vec![[-f64::MAX, f64::MAX]; 500_000],
        Comparison {
            seed: 2,
            ..FIRST_AS_CONTROL
        },
    );
    assert_close(analysis.skillings_mack.unwrap().statistic, 500_000.0, 1e-6);
    assert_eq!(analysis.wilcoxon.unwrap()[0].w_minus, 0.0);
}

#[test]
fn malformed_input_is_refused() {
    let refusal = |scores, comparison| analyse(&scores, &comparison).unwrap_err();
    let good = || from_columns(&[[1.0, 2.0]]);
    assert!(
        refusal(from_columns(&[[1.0, f64::INFINITY]]), ALL_PAIRS)
            .to_string()
            .contains(r#""m1" on "d0" is inf"#)
    );
    assert!(matches!(
        refusal(table(vec![vec![None], vec![]]), ALL_PAIRS),
        StatsError::RowLength { .. }
    ));
    assert!(matches!(
        refusal(table(vec![vec![None]; MAX_METHODS + 1]), ALL_PAIRS),
        StatsError::TooLarge { .. }
    ));
    assert!(matches!(
        refusal(
            good(),
            Comparison {
                control: Some(2),
                ..ALL_PAIRS
            }
        ),
        StatsError::Control { .. }
    ));
    for alpha in [0.0, 1.0, 5.0, f64::NAN] {
        assert!(matches!(
            refusal(good(), Comparison { alpha, ..ALL_PAIRS }),
            StatsError::Level(_)
        ));
    }
}
