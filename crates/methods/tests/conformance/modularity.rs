//! The modularity-guided classifier against its rule, written out plainly.

use rand::RngExt;
use semigraph_core::Graph;
use semigraph_methods::CLASSIFIERS;
use serde_json::json;

use crate::{Case, network, object, random, unweighted};

/// Recomputes every gain before each merge.
fn by_the_rule(graph: &Graph, mut classes: Vec<Option<u32>>, pool: bool) -> Vec<Option<u32>> {
    let vertices = graph.vertices();
    let first = |vertex: usize| match classes[vertex].filter(|_| pool) {
        None => vertex,
        own => classes.iter().position(|&other| other == own).unwrap(),
    };
    let mut community: Vec<usize> = (0..vertices).map(first).collect();
    while classes.contains(&None) {
        let (mut between, mut degrees) = (vec![vec![0.0; vertices]; vertices], vec![0.0; vertices]);
        for from in 0..vertices {
            for (to, weight) in graph.arcs_of(from) {
                between[community[from]][community[to]] += weight;
                degrees[community[from]] += weight;
            }
        }
        let total: f64 = degrees.iter().sum();
        let pairs = (0..vertices).flat_map(|low| (low + 1..vertices).map(move |high| (low, high)));
        let allowed = pairs.filter(|&(low, high)| {
            between[low][high] > 0.0
                && match (classes[low], classes[high]) {
                    (None, None) => false,
                    (Some(one), Some(other)) => one == other,
                    _ => true,
                }
        });
        let loss =
            |(low, high): (usize, usize)| degrees[low] * degrees[high] - between[low][high] * total;
        let Some((low, high)) = allowed.min_by(|&a, &b| loss(a).total_cmp(&loss(b))) else {
            break;
        };
        let class = classes[low].or(classes[high]);
        for vertex in 0..vertices {
            if [low, high].contains(&community[vertex]) {
                (community[vertex], classes[vertex]) = (low, class);
            }
        }
    }
    classes
}

#[test]
fn merges_and_ties_follow_the_rule() {
    for seed in 0..300 {
        let mut random = random(seed);
        let vertices = random.random_range(2..60u32);
        let (heaviest, hubs) = (1 + seed % 3 * 2, 1 + (seed % 2) as i32 * 2);
        let edges: Vec<_> = (0..random.random_range(vertices..4 * vertices))
            .map(|_| {
                let hub = random.random::<f64>().powi(hubs) * f64::from(vertices);
                (
                    random.random_range(0..vertices),
                    hub as u32,
                    random.random_range(1..=heaviest) as f64,
                )
            })
            .collect();
        let mut given = vec![None; vertices as usize];
        for _ in 0..random.random_range(1..=vertices / 2) {
            given[random.random_range(0..vertices) as usize] = Some(random.random_range(0..3));
        }
        let labels = (0..)
            .zip(&given)
            .filter_map(|(row, &class)| Some((row, class?)));
        let case = Case::new(network(vertices as usize, edges), 3, labels);
        let Some(graph) = case.input.network() else {
            unreachable!()
        };
        for pool in [false, true] {
            assert_eq!(
                case.run_with("modularity", json!({ "pool": pool }), None)
                    .predicted(),
                by_the_rule(graph, given.clone(), pool),
                "seed {seed}, pool {pool}"
            );
        }
    }
}

#[test]
fn a_pooled_class_is_held_back_by_all_its_labels() {
    let path = unweighted(5, &[(0, 1), (1, 2), (2, 3), (3, 4)]);
    let case = Case::new(path, 2, [(0, 0), (1, 0), (2, 1), (4, 0)]);
    let fourth = |pool| {
        case.run_with("modularity", json!({ "pool": pool }), None)
            .predicted()[3]
    };
    assert_eq!([false, true].map(fourth), [Some(0), Some(1)]);
}

/// A trial's key is made of the settings.
#[test]
fn pooling_is_among_the_settings_only_when_it_is_on() {
    let kind = CLASSIFIERS.find("modularity").unwrap();
    let settings = |given| (kind.configure)(&object(given)).unwrap().settings();
    assert!(settings(json!({})).is_empty() && settings(json!({ "pool": false })).is_empty());
    assert_eq!(settings(json!({ "pool": true }))["pool"], true);
}

#[test]
fn scores_are_lower_on_the_border() {
    let barbell = unweighted(6, &[(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]);
    let outcome = Case::new(barbell, 2, [(0, 0), (5, 1)]).run_with("modularity", json!({}), None);
    assert_eq!(outcome.predicted(), [0, 0, 0, 1, 1, 1].map(Some));
    assert_eq!(outcome.scores(1), [1.0, 0.0]);
    assert_eq!(outcome.scores(2), [1.0 - 1.0 / 6.0, 1.0 / 6.0]);
}
