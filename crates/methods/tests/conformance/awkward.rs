//! Every method on odd labels and odd data.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use semigraph_methods::CLASSIFIERS;

use crate::{Case, blobs, cyclic_accuracy, network, table, unweighted};

#[test]
fn a_class_without_labels_changes_nothing_for_the_others() {
    let case = Case::new(
        blobs(80, 2, 7.0),
        4,
        (0..8).map(|row| (row, 1 + 2 * (row % 2))),
    );
    for kind in CLASSIFIERS.iter() {
        let outcome = case.run(kind);
        let right = (0..)
            .zip(outcome.predicted())
            .filter(|&(row, &class)| class == Some(1 + 2 * (row % 2)));
        assert!(right.count() >= 72, "{}", kind.name);
    }
}

#[test]
fn a_single_labelled_class_takes_the_rows() {
    for classes in [1, 3] {
        let only = classes as u32 - 1;
        let case = Case::new(blobs(60, 2, 0.0), classes, (0..3).map(|row| (row, only)));
        for kind in CLASSIFIERS.iter() {
            let outcome = case.run(kind);
            let taken = outcome
                .predicted()
                .iter()
                .filter(|&&class| class == Some(only));
            assert!(taken.count() >= 54, "{}", kind.name);
        }
    }
}

#[test]
fn all_rows_may_be_labelled() {
    let case = Case::cyclic(blobs(40, 2, 0.0), 2, 40);
    for kind in CLASSIFIERS.iter() {
        assert_eq!(cyclic_accuracy(&case.run(kind), 2), 1.0, "{}", kind.name);
    }
}

#[test]
fn a_component_without_labels_is_unreached() {
    // Two triangles, an isolated vertex without a label and one with.
    let input = unweighted(8, &[(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5)]);
    let case = Case::new(input, 2, [(0, 0), (1, 1), (7, 1)]);
    for kind in case.methods() {
        let outcome = case.run(kind);
        assert!(outcome.predicted()[2].is_some(), "{}", kind.name);
        assert_eq!(outcome.predicted()[3..7], [None; 4], "{}", kind.name);
    }
}

#[test]
fn duplicates_of_a_labelled_row_get_its_class() {
    let case = Case::cyclic(
        table(1, (0..60).map(|row| f64::from(row % 2)).collect()),
        2,
        2,
    );
    for kind in CLASSIFIERS.iter() {
        assert_eq!(cyclic_accuracy(&case.run(kind), 2), 1.0, "{}", kind.name);
    }
}

#[test]
fn tiny_inputs_are_labelled() {
    let tables = [vec![0.0, 1.0], vec![0.0, 1.0, 0.1], vec![0.0; 3]].map(|values| table(1, values));
    let networks = [unweighted(2, &[(0, 1)]), unweighted(3, &[(0, 2), (1, 2)])];
    for input in tables.into_iter().chain(networks) {
        let case = Case::cyclic(input, 2, 2);
        for kind in case.methods() {
            assert!(
                case.run(kind).predicted().iter().all(Option::is_some),
                "{}",
                kind.name
            );
        }
    }
}

fn any_case() -> impl Strategy<Value = Case> {
    let extreme = prop::sample::select(vec![0.0, 1e-300, 1e-99, 1e-20, 1e20, 1e99, 1e300]);
    let size = prop_oneof![4 => (0..4).prop_map(f64::from), 4 => 0.0..1.0, 1 => extreme].boxed();
    (1..24usize, 1..4usize, 1..5u32).prop_flat_map(move |(rows, columns, classes)| {
        let row = 0..rows as u32;
        let values = prop::collection::vec(size.clone(), rows * columns);
        let edges = prop::collection::vec((row.clone(), row.clone(), size.clone()), 0..3 * rows);
        let input = prop_oneof![
            values.prop_map(move |values| table(columns, values)),
            edges.prop_map(move |edges| network(rows, edges)),
        ];
        let labels = prop::collection::btree_map(row, 0..classes, 1..=rows.div_ceil(2));
        (input, labels).prop_map(move |(input, labels)| Case::new(input, classes as usize, labels))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_input_gives_a_sound_outcome_or_a_message(case in any_case()) {
        for kind in CLASSIFIERS.iter() {
            if let Err(error) = case.try_run(kind, 1) {
                prop_assert!(!error.to_string().is_empty());
            }
        }
    }
}
