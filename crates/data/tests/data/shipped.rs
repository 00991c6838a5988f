use semigraph_core::{Input, Row};
use semigraph_data::{Published, Shipped};

/// Computed with SciPy from the source files: the wrapping sum of each non-zero value's bits times
/// (2 × its position + 1), and the sum of each row's number times the byte sum of its class name.
const CHECKSUMS: [(&str, u64, usize); 12] = [
    ("g241c", 0x8fab7b6fcf8066d8, 93147375),
    ("g241d", 0xcb94091ec21ac2fc, 80834745),
    ("Digit1", 0x86e735ca3e9e4d04, 81275565),
    ("USPS", 0x5e7e6e48260eb1e2, 95657745),
    ("COIL", 0x1f636287f1a61c86, 56866269),
    ("BCI", 0x3b9d041ea0c45967, 5728315),
    ("Text", 0x49b5ddef0d69763c, 81237765),
    ("Letter", 0x1548000000000000, 15511886239),
    ("Iris", 0x2b0d999999999656, 10971425),
    ("Wine", 0x33a59c255b0284f6, 10806864),
    ("BreastCancer", 0x25a5c9f95e3347d2, 117291567),
    ("Digits", 0xd486000000000000, 84817005),
];

/// For 10 and 100 labels, the sum of each split's number times the sum of its rows.
const SPLIT_CHECKSUMS: [(&str, [u32; 2]); 7] = [
    ("g241c", [592898, 5805607]),
    ("g241d", [592898, 5805607]),
    ("Digit1", [540889, 5942814]),
    ("USPS", [599276, 5802061]),
    ("COIL", [617692, 6019720]),
    ("BCI", [153296, 1549995]),
    ("Text", [547493, 5908130]),
];

#[test]
fn every_bit_equals_the_source() {
    let tables = Shipped::ALL.iter().filter(|set| set.columns > 0);
    assert_eq!(tables.count(), CHECKSUMS.len());
    for (name, value_sum, label_sum) in CHECKSUMS {
        let shipped = Shipped::find(&name.to_uppercase()).unwrap();
        let set = shipped.load();
        let Some(features) = set.input.features() else {
            panic!("{name} is a table")
        };
        assert_eq!(
            (features.rows(), features.columns(), set.classes.len()),
            (shipped.rows, shipped.columns, shipped.classes)
        );
        assert_eq!(features.is_sparse(), name == "Text");
        let mut sum = 0_u64;
        for row in 0..features.rows() {
            let entries: Vec<(u32, &f64)> = match features.row(row) {
                Row::Dense(values) => (0..).zip(values).collect(),
                Row::Sparse(columns, values) => columns.iter().copied().zip(values).collect(),
            };
            for (column, value) in entries {
                let position = (row * features.columns()) as u64 + u64::from(column);
                sum = sum.wrapping_add(value.to_bits().wrapping_mul(2 * position + 1));
            }
        }
        assert_eq!(sum, value_sum, "{name}");
        let byte_sum = |class: u32| {
            set.classes[class as usize]
                .bytes()
                .map(usize::from)
                .sum::<usize>()
        };
        let labels = (1..)
            .zip(&set.labels)
            .map(|(number, label)| number * byte_sum(label.unwrap()));
        assert_eq!(labels.sum::<usize>(), label_sum, "{name}");
    }
}

#[test]
fn the_networks_have_their_published_counts() {
    for (name, edges, weight, hub, hub_edges, first_class) in [
        ("Karate", 78, 78.0, "34", 17, 17),
        ("LesMiserables", 254, 820.0, "Valjean", 36, 0),
    ] {
        let set = Shipped::find(name).unwrap().load();
        let Some(graph) = set.input.network() else {
            panic!("{name} is a network")
        };
        assert_eq!(graph.arcs(), 2 * edges);
        assert_eq!(graph.degrees().iter().sum::<f64>(), 2.0 * weight);
        let hub = set.ids.unwrap().iter().position(|id| id == hub).unwrap();
        assert_eq!(graph.neighbours(hub).len(), hub_edges);
        assert_eq!(
            set.labels.iter().filter(|&&class| class == Some(0)).count(),
            first_class
        );
    }
}

#[test]
fn official_splits_equal_the_source() {
    for (name, sums) in SPLIT_CHECKSUMS {
        for (labelled, expected) in [10, 100].into_iter().zip(sums) {
            let splits = Shipped::find(name)
                .unwrap()
                .official_splits(labelled)
                .unwrap();
            assert_eq!(splits.len(), 12);
            assert!(
                splits
                    .iter()
                    .all(|rows| rows.len() == labelled && rows.is_sorted())
            );
            let sums = (1..)
                .zip(&splits)
                .map(|(number, rows)| number * rows.iter().sum::<u32>());
            assert_eq!(sums.sum::<u32>(), expected, "{name}");
        }
    }
    assert_eq!(Shipped::find("COIL").unwrap().official_splits(50), None);
    assert_eq!(Shipped::find("Letter").unwrap().official_splits(10), None);
}

#[test]
fn the_hash_follows_values_and_labels_but_not_names() {
    let iris = Shipped::find("Iris").unwrap().load();
    let mut changed = iris.clone();
    changed.classes[0] = "renamed".into();
    assert_eq!(changed.hash(), iris.hash());
    changed.labels[149] = None;
    assert_ne!(changed.hash(), iris.hash());
    let Some(features) = iris.input.features() else {
        panic!("Iris is a table")
    };
    let mut values = features.values().to_vec();
    values[599] = values[599].next_up();
    changed.labels.clone_from(&iris.labels);
    changed.input = Input::from(semigraph_core::Features::dense(150, 4, values).unwrap());
    assert_ne!(changed.hash(), iris.hash());
}

#[test]
fn published_tables_hold_the_printed_figures() {
    let [ten, hundred, letter] = [0, 1, 2].map(|at| Published::ALL[at].table());
    assert_eq!((ten.methods.len(), hundred.methods.len()), (17, 17));
    assert_eq!((&*ten.methods[7], ten.scores[7][4]), ("SGT", None));
    assert_eq!(hundred.scores[16][2], Some(3.11));
    assert_eq!(letter.columns, ["Letter 10%", "Letter 5%", "Letter 1%"]);
    assert_eq!(letter.scores[0], [Some(10.94), Some(18.99), Some(46.94)]);
}
