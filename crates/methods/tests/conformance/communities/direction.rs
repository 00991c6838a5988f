//! Directed and two-mode networks, against the definitions of their modularities.

use rand::RngExt;
use semigraph_core::{Graph, Input};
use semigraph_methods::Partition;
use serde_json::json;

use super::detect;
use crate::random;

/// Arcs drawn with the given `chance` for each ordered pair.
fn arcs(vertices: u32, chance: impl Fn(u32, u32) -> f64) -> Vec<(u32, u32, f64)> {
    let mut random = random(5);
    let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| (from, to)));
    let drawn = pairs.filter(|&(from, to)| from != to && random.random_bool(chance(from, to)));
    drawn
        .map(|(from, to)| (from, to, f64::from(1 + to % 2)))
        .collect()
}

/// Σ (A − out × in / m) / m over the pairs within a community.
fn directed_modularity(arcs: &[(u32, u32, f64)], partition: &Partition) -> f64 {
    let of = |vertex: u32| partition.communities()[vertex as usize];
    let weight = |keep: &dyn Fn(u32, u32) -> bool| -> f64 {
        arcs.iter()
            .filter(|arc| keep(arc.0, arc.1))
            .map(|arc| arc.2)
            .sum()
    };
    let total = weight(&|_, _| true);
    let expected = |group| {
        weight(&|from, _| of(from) == Some(group)) * weight(&|_, to| of(to) == Some(group)) / total
    };
    (weight(&|from, to| of(from) == of(to))
        - (0..partition.count() as u32).map(expected).sum::<f64>())
        / total
}

fn assert_groups(partition: &Partition, vertices: usize, group: impl Fn(usize) -> usize) {
    let found = partition.communities();
    for (a, b) in (0..vertices).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert_eq!(found[a] == found[b], group(a) == group(b), "{a} and {b}");
    }
}

#[test]
fn the_default_detector_maximises_directed_modularity() {
    // Most arcs run upwards, so a vertex's degrees in and out differ. The last vertex has no arc.
    let arcs = arcs(90, |from, to| {
        (if from / 30 == to / 30 { 0.7 } else { 0.04 }) * if from < to { 1.0 } else { 0.2 }
    });
    let input = Input::directed(Graph::directed(91, arcs.clone()).unwrap());
    let partition = detect("multilevel", json!({}), &input, None, 1);
    assert_groups(&partition, 90, |vertex| vertex / 30);
    assert!(partition.directed && partition.communities()[90].is_none());
    assert!((partition.modularity - directed_modularity(&arcs, &partition)).abs() < 1e-12);
    let greedy = detect("modularity", json!({}), &input, None, 1);
    assert!(!greedy.directed && (greedy.modularity - partition.modularity).abs() > 1e-3);
}

#[test]
fn a_two_mode_network_gets_barbers_modularity() {
    let arcs = arcs(90, |from, to| {
        f64::from(from < 30 && to >= 30) * if from % 3 == to % 3 { 0.8 } else { 0.03 }
    });
    let sides = (0..90).map(|vertex| vertex >= 30).collect();
    let input = Input::from(Graph::undirected(90, arcs.clone()).unwrap())
        .with_sides(sides)
        .unwrap();
    let partition = detect("multilevel", json!({}), &input, None, 1);
    assert_groups(&partition, 90, |vertex| vertex % 3);
    assert!((partition.modularity - directed_modularity(&arcs, &partition)).abs() < 1e-12);
}

#[test]
fn the_mixture_groups_vertices_by_where_their_arcs_lead() {
    // Arcs run round three groups. Without direction, every vertex would link to both other groups.
    let circle = arcs(
        60,
        |from, to| if (from + 1) % 3 == to % 3 { 0.6 } else { 0.0 },
    );
    let input = Input::directed(Graph::directed(60, circle).unwrap());
    assert_groups(
        &detect("network-mixture", json!({}), &input, Some(3), 1),
        60,
        |vertex| vertex % 3,
    );

    // Odd and even vertices link to different halves, and receive links alike.
    let halves = arcs(80, |from, to| if from % 2 == to / 40 { 0.5 } else { 0.02 });
    let input = Input::directed(Graph::directed(80, halves).unwrap());
    assert_groups(
        &detect("network-mixture", json!({}), &input, Some(2), 1),
        80,
        |vertex| vertex % 2,
    );
}
