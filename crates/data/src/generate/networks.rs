//! The classical random networks, each in time linear in its edges.

use std::collections::HashSet;
use std::ops::Range;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;
use schemars::JsonSchema;
use semigraph_core::parameters::{ParameterError, Parameters};
use serde::{Deserialize, Serialize};

use super::{Edge, Model, Random, Sample, at_most};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Clustered {
    /// The number of vertices.
    #[schemars(range(min = 4))]
    size: u32,
    /// The number of groups; their sizes differ by at most one.
    #[schemars(range(min = 2))]
    groups: u32,
    /// The mean degree, k.
    #[schemars(extend("exclusiveMinimum" = 0))]
    degree: f64,
    /// The expected share of a vertex's edges that leave its group, z_out/k.
    #[schemars(range(min = 0, max = 1))]
    mixing: f64,
}

impl Default for Clustered {
    fn default() -> Self {
        Self {
            size: 128,
            groups: 4,
            degree: 16.0,
            mixing: 0.2,
        }
    }
}

impl Clustered {
    /// The chance of an edge inside a group, and between two.
    fn chances(&self) -> (f64, f64) {
        let size = f64::from(self.size);
        let group = size / f64::from(self.groups);
        (
            self.degree * (1.0 - self.mixing) / (group - 1.0),
            self.degree * self.mixing / (size - group),
        )
    }
}

impl Parameters for Clustered {
    fn validate(self) -> Result<Self, ParameterError> {
        at_most("groups", self.groups, self.size / 2)?;
        let (inside, between) = self.chances();
        at_most("degree", self.degree, self.degree / inside.max(between))?;
        Ok(self)
    }
}

impl Model for Clustered {
    const NAME: &str = "clustered";
    const SUMMARY: &str = "A random network with equal groups that link more inside than out (Girvan and Newman 2002).";

    fn entries(&self) -> f64 {
        f64::from(self.size) * (self.degree + 1.0)
    }

    fn draw(&self, random: &mut Random) -> Sample {
        let (inside, between) = self.chances();
        let start =
            |group: u32| (u64::from(group) * u64::from(self.size) / u64::from(self.groups)) as u32;
        // Shuffled, so that a vertex's number says nothing about its group.
        let mut vertex_at = (0..self.size).collect_vec();
        vertex_at.shuffle(random);
        let (mut edges, mut classes) = (Vec::new(), vec![0; self.size as usize]);
        for group in 0..self.groups {
            let end = start(group + 1);
            for place in start(group)..end {
                classes[vertex_at[place as usize] as usize] = group;
                join_by_chance(place, place + 1..end, inside, random, &mut edges);
                join_by_chance(place, end..self.size, between, random, &mut edges);
            }
        }
        let renumber = |(from, to): Edge| (vertex_at[from as usize], vertex_at[to as usize]);
        Sample::network(self.size, edges.into_iter().map(renumber), classes)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct ErdosRenyi {
    /// The number of vertices.
    #[schemars(range(min = 2))]
    size: u32,
    /// The mean degree.
    #[schemars(extend("exclusiveMinimum" = 0))]
    degree: f64,
}

impl Default for ErdosRenyi {
    fn default() -> Self {
        Self {
            size: 1000,
            degree: 16.0,
        }
    }
}

impl Parameters for ErdosRenyi {
    fn validate(self) -> Result<Self, ParameterError> {
        at_most("degree", self.degree, self.size - 1).map(|()| self)
    }
}

impl Model for ErdosRenyi {
    const NAME: &str = "erdos-renyi";
    const SUMMARY: &str =
        "A network that joins every pair with the same chance. It has no classes.";

    fn entries(&self) -> f64 {
        f64::from(self.size) * (self.degree + 1.0)
    }

    fn draw(&self, random: &mut Random) -> Sample {
        let chance = self.degree / f64::from(self.size - 1);
        let mut edges = Vec::new();
        for from in 0..self.size {
            join_by_chance(from, from + 1..self.size, chance, random, &mut edges);
        }
        Sample::network(self.size, edges, Vec::new())
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct WattsStrogatz {
    /// The number of vertices.
    #[schemars(range(min = 4))]
    size: u32,
    /// The nearest vertices on the ring that each one starts with; even.
    #[schemars(range(min = 2))]
    degree: u32,
    /// The chance that an edge's far end moves to a random vertex.
    #[schemars(range(min = 0, max = 1))]
    rewiring: f64,
}

impl Default for WattsStrogatz {
    fn default() -> Self {
        Self {
            size: 1000,
            degree: 16,
            rewiring: 0.1,
        }
    }
}

impl Parameters for WattsStrogatz {
    fn validate(self) -> Result<Self, ParameterError> {
        if !self.degree.is_multiple_of(2) {
            let problem = format!("`degree` cannot be {}", self.degree);
            return Err(ParameterError::new("degree", problem, "use an even number"));
        }
        at_most("degree", self.degree, self.size / 2).map(|()| self)
    }
}

impl Model for WattsStrogatz {
    const NAME: &str = "watts-strogatz";
    const SUMMARY: &str = "A small world: a ring with some edges rewired. It has no classes.";

    fn entries(&self) -> f64 {
        f64::from(self.size) * f64::from(self.degree + 1)
    }

    fn draw(&self, random: &mut Random) -> Sample {
        let ring = (1..=self.degree / 2).cartesian_product(0..self.size);
        let mut edges = ring
            .map(|(step, from)| (from, (from + step) % self.size))
            .collect_vec();
        let mut present: HashSet<Edge> = edges.iter().copied().map(ordered).collect();
        for edge in &mut edges {
            if random.random::<f64>() >= self.rewiring {
                continue;
            }
            // Bounded, because a vertex may have come to neighbour all others.
            let mut offers = (0..100).map(|_| (edge.0, random.random_range(0..self.size)));
            if let Some(new) = offers.find(|&new| new.0 != new.1 && present.insert(ordered(new))) {
                present.remove(&ordered(*edge));
                *edge = new;
            }
        }
        Sample::network(self.size, edges, Vec::new())
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct BarabasiAlbert {
    /// The number of vertices.
    #[schemars(range(min = 2))]
    size: u32,
    /// The edges that each new vertex brings; the mean degree is about twice this.
    #[schemars(range(min = 1))]
    links: u32,
}

impl Default for BarabasiAlbert {
    fn default() -> Self {
        Self {
            size: 1000,
            links: 8,
        }
    }
}

impl Parameters for BarabasiAlbert {
    fn validate(self) -> Result<Self, ParameterError> {
        at_most("links", self.links, self.size / 2).map(|()| self)
    }
}

impl Model for BarabasiAlbert {
    const NAME: &str = "barabasi-albert";
    const SUMMARY: &str =
        "A scale-free network, grown from a star by preferential attachment. It has no classes.";

    fn entries(&self) -> f64 {
        f64::from(self.size) * (2.0 * f64::from(self.links) + 1.0)
    }

    fn draw(&self, random: &mut Random) -> Sample {
        let mut edges = (1..=self.links).map(|leaf| (leaf, 0)).collect_vec();
        let mut last_chooser = vec![0; self.size as usize];
        for new in self.links + 1..self.size {
            let earlier = edges.len() as u32;
            while edges.len() < (earlier + self.links) as usize {
                // A random end of a random edge is a vertex drawn by degree.
                let (a, b) = edges[random.random_range(0..earlier) as usize];
                let old = if random.random() { a } else { b };
                if std::mem::replace(&mut last_chooser[old as usize], new) != new {
                    edges.push((new, old));
                }
            }
        }
        Sample::network(self.size, edges, Vec::new())
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Barbell {
    /// The vertices of each clique.
    #[schemars(range(min = 2))]
    clique: u32,
    /// The vertices on the path between the cliques.
    path: u32,
}

impl Default for Barbell {
    fn default() -> Self {
        Self { clique: 3, path: 0 }
    }
}

impl Parameters for Barbell {}

impl Model for Barbell {
    const NAME: &str = "barbell";
    const SUMMARY: &str =
        "Two cliques joined by a path, numbered from end to end; each half is a class.";

    fn entries(&self) -> f64 {
        2.0 * f64::from(self.clique) * f64::from(self.clique) + 3.0 * f64::from(self.path)
    }

    fn draw(&self, _: &mut Random) -> Sample {
        let (second, size) = (self.clique + self.path, 2 * self.clique + self.path);
        let clique = |first: u32| {
            let end = first + self.clique;
            (first..end).flat_map(move |from| (from + 1..end).map(move |to| (from, to)))
        };
        let path = (self.clique - 1..=second).tuple_windows();
        let halves = (0..size).map(|vertex| u32::from(vertex >= size.div_ceil(2)));
        Sample::network(
            size,
            clique(0).chain(path).chain(clique(second)),
            halves.collect(),
        )
    }
}

pub(super) fn ordered((a, b): Edge) -> Edge {
    (a.min(b), a.max(b))
}

/// Joins `from` to each of `others` with the given chance, by drawing the gaps between the hits.
fn join_by_chance(
    from: u32,
    mut others: Range<u32>,
    chance: f64,
    random: &mut Random,
    edges: &mut Vec<Edge>,
) {
    let log_of_miss = libm::log1p(-chance.min(1.0));
    while chance > 0.0
        && let Some(to) = others.nth((libm::log1p(-random.random::<f64>()) / log_of_miss) as usize)
    {
        edges.push((from, to));
    }
}
