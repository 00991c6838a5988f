//! Scores and tests against scikit-learn 1.9.1, SciPy 1.17.1 and baycomp 1.0.3.

use semigraph_stats::splits::{deviation, margin, paired_tests};
use semigraph_stats::{ClassScores, analyse_with_rope};

use crate::{FIRST_AS_CONTROL, analysed, assert_close, table};

const OURS: [f64; 10] = [12.1, 8.4, 20.3, 15.0, 9.9, 31.2, 5.5, 17.8, 22.4, 11.0];
const THEIRS: [f64; 10] = [13.9, 8.1, 23.0, 15.6, 12.4, 30.0, 5.9, 19.1, 22.9, 14.2];

/// With tied scores, items without a prediction and, among four classes, one that no item has.
#[test]
fn class_scores_equal_those_of_scikit_learn() {
    for (classes, expected) in [
        (
            2,
            [0.8067796610169492, 0.7664071190211346, 0.8464961067853171],
        ),
        (
            4,
            [0.816805133400878, 0.8088888888888889, 0.8322250051535764],
        ),
    ] {
        let truth = |item: usize| item * item / 7 % classes.min(3);
        let score = |item: usize, class: usize| {
            (item * (class + 3) + class * class) % 7 + 3 * usize::from(truth(item) == class)
        };
        let pair = |item: usize| {
            let best = (0..classes).rev().max_by_key(|&class| score(item, class));
            (
                truth(item) as u32,
                best.filter(|_| !item.is_multiple_of(11))
                    .map(|class| class as u32),
            )
        };
        let pairs: Vec<_> = (0..60).map(pair).collect();
        let found = ClassScores::of(&pairs, classes, |item, class| score(item, class) as f64);
        assert_close(found.macro_f1, expected[0], 1e-12);
        assert_close(found.balanced_accuracy, expected[1], 1e-12);
        assert_close(found.auc.unwrap(), expected[2], 1e-12);
    }
    assert_eq!(ClassScores::of(&[(1, Some(1))], 2, |_, _| 0.0).auc, None);
}

#[test]
fn intervals_and_paired_tests_equal_those_of_scipy() {
    assert_close(
        margin(deviation(&OURS).unwrap(), 10, 0.05).unwrap(),
        5.520899490293076,
        1e-8,
    );
    assert_close(
        margin(2f64.sqrt(), 2, 0.001).unwrap(),
        636.6192487687897,
        1e-5,
    );
    let tests = paired_tests(&OURS, &[&THEIRS, &OURS]).unwrap();
    assert_close(tests[0].p, 0.02935880684804001, 1e-10);
    assert_eq!((tests[0].p_holm, tests[1].p), (2.0 * tests[0].p, 1.0));
    assert!(margin(1.0, 1, 0.05).is_none() && paired_tests(&[1.0], &[&[2.0]]).is_none());
}

/// baycomp drew 200,000 samples, and this draws 50,000: the difference has a standard error of at most 0.0025.
#[test]
fn the_bayesian_test_agrees_with_baycomp() {
    let scores = table([OURS, THEIRS].map(|row| row.map(Some).into()).into());
    for (rope, expected) in [
        (0.5, [0.001325, 0.05068, 0.947995]),
        (1.0, [0.000025, 0.413845, 0.58613]),
        (1.7, [0.0, 0.929405, 0.070595]),
    ] {
        let analysis = analyse_with_rope(&scores, &FIRST_AS_CONTROL, Some(rope)).unwrap();
        let test = analysis.bayesian.unwrap().tests[0];
        for (found, expected) in [test.better, test.equivalent, test.worse]
            .into_iter()
            .zip(expected)
        {
            assert_close(found, expected, 0.0075);
        }
    }
    assert!(analyse_with_rope(&scores, &FIRST_AS_CONTROL, Some(0.0)).is_err());
}

#[test]
fn the_critical_difference_does_not_decide_where_holm_separates_closer_ranks() {
    let decides = |columns| {
        analysed(&vec![[1.0, 2.0, 3.0]; columns], FIRST_AS_CONTROL).critical_difference_decides()
    };
    // The second method has z = √(columns / 2); Holm's rule needs 1.96 and the critical difference 2.24.
    assert_eq!([7, 9, 11].map(decides), [true, false, true]);
}
