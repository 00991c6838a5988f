use itertools::Itertools;
use proptest::prelude::*;
use semigraph_core::Graph;
use semigraph_core::parameters::ParameterError;
use semigraph_data::generate::{GENERATORS, Generator};
use semigraph_data::{DataSet, mislabel};
use serde_json::{Value, json};

fn configured(name: &str, settings: &Value) -> Result<Generator, ParameterError> {
    (GENERATORS.find(name)?.configure)(settings.as_object().unwrap())
}

fn draw(name: &str, settings: Value) -> DataSet {
    configured(name, &settings).unwrap().draw(1)
}

fn graph(set: &DataSet) -> &Graph {
    set.input.network().unwrap()
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = values.into_iter().collect_vec();
    values.iter().sum::<f64>() / values.len() as f64
}

fn mixing(set: &DataSet) -> f64 {
    let graph = graph(set);
    let arcs =
        (0..graph.vertices()).flat_map(|from| graph.arcs_of(from).map(move |(to, _)| (from, to)));
    mean(arcs.map(|(from, to)| f64::from(set.labels[from] != set.labels[to])))
}

fn share_of_degrees_from(set: &DataSet, low: f64) -> f64 {
    mean(
        graph(set)
            .degrees()
            .iter()
            .map(|&degree| f64::from(degree >= low)),
    )
}

fn points(set: &DataSet, class: u32) -> Vec<[f64; 2]> {
    let Some(features) = set.input.features() else {
        panic!("not a table")
    };
    let rows = features
        .values()
        .chunks(features.columns())
        .zip(&set.labels);
    rows.filter(|(_, label)| **label == Some(class))
        .map(|(row, _)| [row[0], row[1]])
        .collect()
}

#[track_caller]
fn near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not near {expected}"
    );
}

#[test]
fn a_seed_decides_the_draw() {
    for kind in GENERATORS.iter() {
        let generator = configured(kind.name, &json!({})).unwrap();
        assert_eq!(generator.draw(1), generator.draw(1));
        assert_eq!(
            generator.draw(1) == generator.draw(2),
            kind.name == "barbell"
        );
    }
}

#[test]
fn clustered_networks_have_their_degree_and_mixing_and_hide_their_order() {
    let set = draw("clustered", json!({ "size": 4001, "mixing": 0.3 }));
    near(mean(graph(&set).degrees()), 16.0, 0.3);
    near(mixing(&set), 0.3, 0.01);
    let sizes = set
        .labels
        .iter()
        .counts()
        .into_values()
        .sorted()
        .collect_vec();
    assert_eq!(sizes, [1000, 1000, 1000, 1001]);
    near(
        mean(
            set.labels
                .windows(2)
                .map(|pair| f64::from(pair[0] == pair[1])),
        ),
        0.25,
        0.03,
    );
    let cliques = draw("clustered", json!({ "size": 20, "degree": 4, "mixing": 0 }));
    assert_eq!(graph(&cliques).degrees(), [4.0; 20]);
}

#[test]
fn lfr_networks_follow_their_power_laws() {
    let set = draw("lfr", json!({ "size": 10000, "mixing": 0.4 }));
    near(mean(graph(&set).degrees()), 20.0, 0.4);
    near(mixing(&set), 0.4, 0.01);
    assert_eq!(share_of_degrees_from(&set, 51.0), 0.0);
    // A density of k^-2 on 9.9 to 50 has mean 20, and this tail from 24.5.
    near(
        share_of_degrees_from(&set, 25.0),
        (1.0 / 24.5 - 0.02) / (1.0 / 9.9 - 0.02),
        0.02,
    );
    let sizes = set.labels.iter().counts().into_values().collect_vec();
    assert!(sizes.iter().all(|size| (20..=100).contains(size)));
    near(
        mean(sizes.iter().map(|&size| size as f64)),
        80.0 / 5f64.ln(),
        4.0,
    );
}

#[test]
fn networks_without_classes_have_their_known_statistics() {
    let uniform = draw("erdos-renyi", json!({ "size": 20000, "degree": 2 }));
    near(
        1.0 - share_of_degrees_from(&uniform, 1.0),
        (-2f64).exp(),
        0.01,
    );
    assert!(uniform.classes.is_empty() && uniform.labels == [None; 20000]);

    let grown = draw("barabasi-albert", json!({ "size": 20000, "links": 3 }));
    assert_eq!(graph(&grown).arcs(), 2 * 3 * (20000 - 3));
    near(
        share_of_degrees_from(&grown, 10.0),
        3.0 * 4.0 / (10.0 * 11.0),
        0.01,
    );

    let ring = draw(
        "watts-strogatz",
        json!({ "size": 3000, "degree": 10, "rewiring": 0.2 }),
    );
    let ring = graph(&ring);
    assert_eq!(ring.arcs(), 30000);
    let clustering = mean((0..3000).map(|vertex| {
        let pairs = ring.neighbours(vertex).iter().combinations(2);
        mean(pairs.map(|pair| f64::from(ring.neighbours(*pair[0] as usize).contains(pair[1]))))
    }));
    near(clustering, 3.0 * 8.0 / (4.0 * 9.0) * 0.8f64.powi(3), 0.02);
}

#[test]
fn a_barbell_is_two_cliques_and_a_path() {
    let set = draw("barbell", json!({ "path": 1 }));
    assert_eq!(graph(&set).degrees(), [2.0, 2.0, 3.0, 2.0, 3.0, 2.0, 2.0]);
    assert_eq!(set.labels, [0, 0, 0, 0, 1, 1, 1].map(Some));
}

#[test]
fn shapes_have_their_moments() {
    // The centroid of an arc lies sin(h)/h of the radius out, where h is half its angle.
    let centroid = |radius: f64, half: f64| radius * half.sin() / half;
    let (banana, sausage) = (
        centroid(5.0, 0.625 * std::f64::consts::PI) / 2f64.sqrt(),
        centroid(1.0, std::f64::consts::FRAC_PI_3),
    );
    for (name, class, centre, deviations) in [
        ("gaussians", 0, [2.0, 2.0], Some([1.0, 1.0])),
        ("gaussians", 1, [-2.0, 2.0], Some([1.0, 1.0])),
        ("highleyman", 0, [1.0, 1.0], Some([1.0, 0.5])),
        ("highleyman", 1, [2.0, 0.0], Some([0.1, 2.0])),
        ("banana", 0, [banana, -banana], None),
        ("banana", 1, [-3.75 - banana, -3.75 + banana], None),
        ("lithuanian", 0, [10.0 * sausage, 0.0], None),
        ("lithuanian", 1, [6.2 * sausage, 0.0], None),
    ] {
        let points = points(&draw(name, json!({ "size": 40000 })), class);
        for axis in 0..2 {
            near(
                mean(points.iter().map(|point| point[axis])),
                centre[axis],
                0.12,
            );
            let variance = mean(
                points
                    .iter()
                    .map(|point| (point[axis] - centre[axis]).powi(2)),
            );
            deviations.inspect(|deviations| near(variance.sqrt() / deviations[axis], 1.0, 0.03));
        }
    }
}

#[test]
fn impossible_settings_name_their_key() {
    for (name, settings, key) in [
        ("clustered", json!({ "size": 20 }), "degree"),
        ("clustered", json!({ "size": 4_000_000_000u32 }), "size"),
        ("watts-strogatz", json!({ "degree": 5 }), "degree"),
        ("lfr", json!({ "degree": 2 }), "degree"),
        (
            "lfr",
            json!({ "min_community": 90, "max_community": 90 }),
            "max_community",
        ),
        ("bananas", json!({}), "generate"),
    ] {
        assert_eq!(configured(name, &settings).err().unwrap().key, key);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn whatever_is_accepted_can_be_drawn(size in 2..60u32, a in 1..30u32, b in 1..30u32, c in 1..30u32, tenths in 0..=10u8) {
        let share = f64::from(tenths) / 10.0;
        for (name, settings) in [
            ("clustered", json!({ "size": size, "groups": a, "degree": b, "mixing": share })),
            ("lfr", json!({ "size": 2 * size, "degree": a.min(b), "max_degree": a.max(b), "mixing": share, "min_community": c / 2, "max_community": c })),
            ("watts-strogatz", json!({ "size": size, "degree": a, "rewiring": share })),
            ("barabasi-albert", json!({ "size": size, "links": a })),
            ("gaussians", json!({ "size": size, "classes": a, "dimensions": b })),
        ] {
            if let Ok(generator) = configured(name, &settings) {
                let set = generator.draw(u64::from(c));
                prop_assert_eq!(json!(set.labels.len()), settings["size"].clone());
                prop_assert_eq!(set.labels.iter().flatten().unique().count(), set.classes.len());
            }
        }
    }

    #[test]
    fn exactly_the_asked_labels_go_wrong_and_every_class_keeps_one(wrong in 0..=12usize, classes in 2..5u32, seed: u64) {
        let given = (0..12).map(|row| (row, row % classes)).collect_vec();
        let noisy = mislabel(&given, wrong, classes as usize, seed).unwrap();
        prop_assert_eq!(noisy.iter().filter(|pair| !given.contains(pair)).count(), wrong);
        prop_assert_eq!(noisy.iter().map(|pair| pair.0).sorted().collect_vec(), (0..12).collect_vec());
        prop_assert_eq!(noisy.iter().map(|pair| pair.1).sorted().dedup().collect_vec(), (0..classes).collect_vec());
    }
}
