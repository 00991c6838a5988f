//! What every community detector must do, and then each against its own known results.

mod contract;
mod direction;
mod greedy;
mod multilevel;
mod walkers;

use std::collections::BTreeMap;

use blake3::Hasher;
use rand::RngExt;
use semigraph_core::parameters::Value;
use semigraph_core::{Graph, Input};
use semigraph_graph::Context;
use semigraph_methods::{DETECTORS, Detector, DetectorKind, MethodError, Partition};
use serde_json::json;

use crate::{blobs, default_graph, graph_spec, object, random, unweighted};

/// The faction of each member of the karate club.
const FACTIONS: &[u8] = b"0000000011000011001010111111111111";

pub fn digest(kind: &'static DetectorKind) -> Hasher {
    let mut digest = Hasher::new();
    let cases = [
        (karate(), None),
        (blobs(60, 3, 3.0), Some(3)),
        (planted(&[60, 30, 15, 15], 10.0, 0.25, 1), Some(5)),
    ];
    for (input, count) in cases {
        let partition = detect(kind.name, json!({}), &input, count, 1);
        for (community, overlap) in partition.communities().iter().zip(partition.overlap()) {
            digest.update(&community.unwrap_or(u32::MAX).to_le_bytes());
            digest.update(&overlap.to_le_bytes());
        }
        digest.update(&partition.saving.to_le_bytes());
    }
    digest
}

fn prepare(name: &str, settings: Value, input: &Input) -> Result<Box<dyn Detector>, MethodError> {
    let (kind, shape) = (DETECTORS.find(name).unwrap(), input.shape());
    let candidate = (kind.configure)(&object(settings))
        .unwrap()
        .on(default_graph(kind.about, shape).map(graph_spec))
        .unwrap();
    let cost = candidate.cost(shape, 0, 0)?.run;
    assert!(
        cost.bytes.is_finite() && cost.seconds.is_finite(),
        "{name}: {cost:?}"
    );
    candidate.prepare(&Context::new(input.clone()))
}

/// Runs a detector, and checks what must hold of any partition.
fn detect(
    name: &str,
    settings: Value,
    input: &Input,
    count: Option<usize>,
    seed: u64,
) -> Partition {
    let partition = prepare(name, settings, input)
        .unwrap()
        .detect(count, seed, &())
        .unwrap();
    let rows = input.shape().rows;
    assert_eq!(
        (partition.communities().len(), partition.overlap().len()),
        (rows, rows),
        "{name}"
    );
    let mut sizes = vec![0; partition.count()];
    for (community, overlap) in partition.communities().iter().zip(partition.overlap()) {
        assert!((0.0..=1.0).contains(overlap), "{name}: {overlap}");
        community.inspect(|&community| sizes[community as usize] += 1);
    }
    assert_eq!(sizes, partition.sizes(), "{name}");
    assert!(
        sizes.is_sorted_by(|a, b| a >= b) && !sizes.contains(&0),
        "{name}"
    );
    assert!(
        count.is_none_or(|count| partition.count() <= count),
        "{name}"
    );
    assert_eq!(partition.evidence.is_some(), count.is_none(), "{name}");
    assert!(partition.saving.is_finite(), "{name}");
    if let Some(graph) = input.network().filter(|_| !partition.directed) {
        let expected = modularity(graph, partition.communities());
        assert!(
            (partition.modularity - expected).abs() < 1e-9,
            "{name}: {} against {expected}",
            partition.modularity
        );
    }
    partition
}

/// By its definition; a vertex without a community stands alone.
fn modularity(graph: &Graph, communities: &[Option<u32>]) -> f64 {
    let vertices = 0..graph.vertices();
    let heaviest = vertices
        .clone()
        .flat_map(|vertex| graph.weights(vertex))
        .fold(0.0, |most, &weight| weight.max(most));
    let (mut inside, mut volumes) = (0.0, BTreeMap::<_, f64>::new());
    let name = |vertex: usize| communities[vertex].ok_or(vertex);
    for from in vertices {
        for (to, weight) in graph.arcs_of(from) {
            *volumes.entry(name(from)).or_default() += weight / heaviest;
            inside += weight / heaviest * f64::from(name(from) == name(to));
        }
    }
    let total: f64 = volumes.values().sum();
    inside / total
        - volumes
            .values()
            .map(|volume| (volume / total).powi(2))
            .sum::<f64>()
}

fn karate() -> Input {
    let pairs = include_str!("../classifiers/karate.csv")
        .lines()
        .map(|line| line.split_once(',').unwrap());
    let edges: Vec<_> = pairs
        .map(|(from, to)| (from.parse().unwrap(), to.parse().unwrap()))
        .collect();
    unweighted(34, &edges)
}

fn factions() -> Vec<usize> {
    FACTIONS
        .iter()
        .map(|digit| usize::from(digit - b'0'))
        .collect()
}

/// The group of each vertex, for groups of these sizes.
fn groups(sizes: &[usize]) -> Vec<usize> {
    (0..sizes.len())
        .flat_map(|group| vec![group; sizes[group]])
        .collect()
}

/// Independent edges: a vertex expects `degree`, of which about the share `mixing` leave its group.
fn planted(sizes: &[usize], degree: f64, mixing: f64, seed: u64) -> Input {
    let (groups, mut random) = (groups(sizes), random(seed));
    let vertices = groups.len();
    let pairs = (0..vertices).flat_map(|from| (0..from).map(move |to| (from, to)));
    let is_edge = |&(from, to): &(usize, usize)| {
        let chance = match groups[from] == groups[to] {
            true => (1.0 - mixing) / (sizes[groups[from]] - 1) as f64,
            false => mixing / (vertices - vertices / sizes.len()) as f64,
        };
        random.random::<f64>() < degree * chance
    };
    let edges: Vec<_> = pairs
        .filter(is_edge)
        .map(|(from, to)| (from as u32, to as u32))
        .collect();
    unweighted(vertices, &edges)
}

/// The share of vertices in the right community, when the largest overlaps are matched first.
fn accuracy(partition: &Partition, truth: &[usize]) -> f64 {
    let mut cells = BTreeMap::<_, usize>::new();
    for (community, group) in partition.communities().iter().zip(truth) {
        community.inspect(|&community| *cells.entry((community, *group)).or_default() += 1);
    }
    let mut matched = 0;
    while let Some((&(community, group), &count)) = cells.iter().max_by_key(|cell| cell.1) {
        matched += count;
        cells.retain(|other, _| other.0 != community && other.1 != group);
    }
    matched as f64 / truth.len() as f64
}
