//! Greedy modularity against its rule, written out plainly.

use rand::RngExt;
use semigraph_core::Graph;
use serde_json::json;

use super::{detect, karate};
use crate::{network, random};

/// Recomputes every gain before each merge.
fn by_the_rule(graph: &Graph, count: Option<usize>) -> Vec<usize> {
    let vertices = graph.vertices();
    let mut community: Vec<usize> = (0..vertices).collect();
    for _ in count.unwrap_or(1)..vertices {
        let mut between = vec![vec![0.0; vertices]; vertices];
        for from in 0..vertices {
            graph
                .arcs_of(from)
                .for_each(|(to, weight)| between[community[from]][community[to]] += weight);
        }
        let volumes: Vec<f64> = between.iter().map(|row| row.iter().sum()).collect();
        let total: f64 = volumes.iter().sum();
        let loss =
            |(low, high): (usize, usize)| volumes[low] * volumes[high] - between[low][high] * total;
        let pairs = (0..vertices).flat_map(|low| (low + 1..vertices).map(move |high| (low, high)));
        let adjacent = pairs.filter(|&(low, high)| between[low][high] > 0.0);
        let (low, high) = adjacent
            .min_by(|&a, &b| loss(a).total_cmp(&loss(b)))
            .unwrap();
        if count.is_none() && loss((low, high)) >= 0.0 {
            break;
        }
        community
            .iter_mut()
            .filter(|name| **name == high)
            .for_each(|name| *name = low);
    }
    community
}

#[test]
fn merges_and_ties_follow_the_rule() {
    for seed in 0..200 {
        let mut random = random(seed);
        let vertices = random.random_range(2..50u32);
        let ends = (1..vertices).chain((0..seed as u32).map(|at| 1 + at % (vertices - 1)));
        let edge = |to| {
            (
                random.random_range(0..to),
                to,
                random.random_range(1..=1 + seed % 3) as f64,
            )
        };
        let input = network(vertices as usize, ends.map(edge).collect::<Vec<_>>());
        let Some(graph) = input.network() else {
            unreachable!()
        };
        for count in [None, Some(random.random_range(1..=vertices as usize))] {
            let partition = detect("modularity", json!({}), &input, count, 1);
            let found = partition.communities();
            let lowest: Vec<usize> = found
                .iter()
                .map(|own| found.iter().position(|other| other == own).unwrap())
                .collect();
            assert_eq!(lowest, by_the_rule(graph, count), "seed {seed}");
        }
    }
}

/// The figures are those of igraph's `community_fastgreedy`.
#[test]
fn the_karate_club_has_its_known_three_communities() {
    let partition = detect("modularity", json!({}), &karate(), None, 1);
    assert_eq!(partition.sizes(), [17, 9, 8]);
    assert!((partition.modularity - 0.380_670_6).abs() < 1e-7);
    let evidence = partition.evidence.unwrap();
    assert!((evidence.alternatives[evidence.chosen].score - partition.modularity).abs() < 1e-12);
    assert!((evidence.alternatives[evidence.chosen - 1].score - 0.371_794_9).abs() < 1e-7);
}
