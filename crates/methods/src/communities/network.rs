use std::sync::Arc;

use rayon::prelude::*;
use semigraph_core::{Graph, Input};

use crate::MethodError;

/// The graph that a detector sees: no isolated vertex, and weights that are safe to multiply.
pub struct Network {
    /// With direction, two opposite arcs add up to one edge.
    pub(super) graph: Arc<Graph>,
    pub(super) degrees: Vec<f64>,
    /// The sum of the degrees.
    pub(super) volume: f64,
    /// The weight that counts as one independent observation: the variance of a pair's weight about
    /// what the degrees predict, over its mean. It is near 1 on a sparse unweighted graph.
    pub(super) dispersion: f64,
    /// The same if every edge weighed 1.
    pub(super) bare_dispersion: f64,
    /// The graph as it was given.
    given: Arc<Graph>,
    pub(super) direction: Option<Direction>,
}

/// The arcs of a directed network, or those that lead from the first side of a two-mode one.
pub(super) struct Direction {
    pub out: Graph,
    into: Graph,
    out_degrees: Vec<f64>,
    in_degrees: Vec<f64>,
    pub is_two_mode: bool,
}

/// Where the links of each vertex lead, and where those to it come from.
#[derive(Clone, Copy)]
pub(super) struct Links<'a> {
    pub out: &'a Graph,
    pub into: &'a Graph,
    pub out_degrees: &'a [f64],
    pub in_degrees: &'a [f64],
}

impl Network {
    pub(super) fn new(given: Arc<Graph>) -> Result<Self, MethodError> {
        if given.arcs() == 0 {
            return Err(MethodError::Unsuitable(
                "the graph has no edge between two vertices, so it has no communities".into(),
            ));
        }
        let mut graph = match given.isolated() {
            0 => given.clone(),
            _ => Arc::new(given.without_isolated()),
        };
        let weights = (0..graph.vertices()).flat_map(|vertex| graph.weights(vertex));
        let (lightest, heaviest) = weights.fold((f64::MAX, 0.0_f64), |(low, high), &weight| {
            (weight.min(low), weight.max(high))
        });
        if !(1e-30..=1e30).contains(&heaviest) {
            let scaled = |weight: f64| (weight / heaviest).max(Graph::SMALLEST_WEIGHT);
            let edges = graph
                .weighted_edges()
                .map(|(from, to, weight)| (from, to, scaled(weight)));
            graph = Arc::new(Graph::undirected(graph.vertices(), edges)?);
        }
        let degrees = graph.degrees();
        let volume: f64 = degrees.iter().sum();
        let weighted = dispersion(&graph, &degrees, |weight| weight);
        let bare_dispersion = if lightest == heaviest {
            weighted * graph.arcs() as f64 / volume
        } else {
            let counts = (0..graph.vertices()).map(|vertex| graph.neighbours(vertex).len() as f64);
            dispersion(&graph, &counts.collect::<Vec<_>>(), |_| 1.0)
        };
        Ok(Self {
            graph,
            degrees,
            volume,
            dispersion: weighted,
            bare_dispersion,
            given,
            direction: None,
        })
    }

    /// The network of an input, with its direction or its sides.
    pub(super) fn of_input(input: &Input, given: Arc<Graph>) -> Result<Self, MethodError> {
        let arcs: Vec<_> = match (input.sides(), input.arcs()) {
            (Some(sides), _) => given
                .all_arcs()
                .filter(|arc| !sides[arc.0 as usize])
                .collect(),
            (None, Some(arcs)) => arcs.all_arcs().collect(),
            (None, None) => return Self::new(given),
        };
        let mut kept = 0..;
        let number = |vertex| (!given.neighbours(vertex).is_empty()).then(|| kept.next());
        let numbers: Vec<Option<u32>> = (0..given.vertices())
            .map(number)
            .map(Option::flatten)
            .collect();
        let heaviest = arcs.iter().map(|arc| arc.2).fold(0.0, f64::max);
        let renumbered = arcs.into_iter().filter_map(|(from, to, weight)| {
            Some((
                numbers[from as usize]?,
                numbers[to as usize]?,
                (weight / heaviest).max(Graph::SMALLEST_WEIGHT),
            ))
        });
        let out = Graph::directed(given.vertices() - given.isolated(), renumbered)?;
        Ok(Self {
            given,
            ..Self::directed(out, input.sides().is_some())?
        })
    }

    /// From arcs that touch every vertex.
    pub(super) fn directed(out: Graph, is_two_mode: bool) -> Result<Self, MethodError> {
        let into = out.reversed();
        let sum = Graph::directed(out.vertices(), out.all_arcs().chain(into.all_arcs()))?;
        let undirected = Self::new(sum.symmetrised().into())?;
        let (out_degrees, in_degrees) = (out.degrees(), into.degrees());
        let direction = Direction {
            out,
            into,
            out_degrees,
            in_degrees,
            is_two_mode,
        };
        Ok(Self {
            direction: Some(direction),
            ..undirected
        })
    }

    /// The weight of a vertex's arcs out less that of its arcs in.
    pub(super) fn surplus(&self, vertex: usize) -> f64 {
        (self.direction.as_ref()).map_or(0.0, |it| it.out_degrees[vertex] - it.in_degrees[vertex])
    }

    /// An edge without direction, as in a two-mode network, is a link each way.
    pub(super) fn links(&self) -> Links<'_> {
        match self.direction.as_ref().filter(|it| !it.is_two_mode) {
            Some(it) => Links {
                out: &it.out,
                into: &it.into,
                out_degrees: &it.out_degrees,
                in_degrees: &it.in_degrees,
            },
            None => Links {
                out: &self.graph,
                into: &self.graph,
                out_degrees: &self.degrees,
                in_degrees: &self.degrees,
            },
        }
    }

    pub(super) fn vertices(&self) -> usize {
        self.graph.vertices()
    }

    /// One value for each given vertex: the next of `values`, or `isolated`.
    pub(super) fn with_isolated<T: Copy>(
        &self,
        mut values: impl Iterator<Item = T>,
        isolated: T,
    ) -> Vec<T> {
        let value = |vertex| match self.given.neighbours(vertex) {
            [] => isolated,
            _ => values.next().expect("one value per vertex"),
        };
        (0..self.given.vertices()).map(value).collect()
    }
}

fn dispersion(graph: &Graph, degrees: &[f64], weigh: impl Fn(f64) -> f64 + Sync) -> f64 {
    let volume: f64 = degrees.iter().sum();
    let squares: f64 = degrees.iter().map(|degree| degree * degree).sum();
    let of_row = |vertex: usize| {
        let (mut observed, mut crossed) = (0.0, 0.0);
        for (to, weight) in graph.arcs_of(vertex) {
            let weight = weigh(weight);
            observed += weight * weight;
            crossed += weight * degrees[to];
        }
        let share = degrees[vertex] / volume;
        let expected = share * share * (squares - degrees[vertex] * degrees[vertex]);
        (observed, observed - 2.0 * share * crossed + expected)
    };
    let rows = (0..graph.vertices()).into_par_iter().with_min_len(4096);
    let rows: Vec<(f64, f64)> = rows.map(of_row).collect();
    let observed: f64 = rows.iter().map(|row| row.0).sum();
    let residual: f64 = rows.iter().map(|row| row.1).sum();
    // Hubs inflate the residual, and a complete graph leaves next to none.
    residual.clamp(0.01 * observed, observed) / volume
}
