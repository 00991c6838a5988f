//! A network as its own file has it, and the simple graph that its edges merge into.

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::{Graph, Input};

use super::Job;
use super::examples::Examples;
use crate::Note;
use crate::error::{Result, refuse};
use crate::formats::Entry;
use crate::spelling::{plain_name, positions};
use crate::table::Texts;

/// A network as its own file has it.
#[derive(Default)]
pub struct Draft {
    pub vertices: usize,
    pub edges: Vec<Entry>,
    /// In an edge list, a blank name is no vertex.
    pub names: Option<Vec<String>>,
    /// Other ways in which the file names the vertices.
    pub aliases: Vec<Vec<String>>,
    /// Whether it only lists edges, so that its vertices have no order and labels may name more.
    pub is_open: bool,
    /// Whether the file declares a direction.
    pub is_directed: bool,
    /// Whether numbers for vertices without names may count from 0.
    pub counts_from_zero: bool,
    pub sides: Option<Vec<bool>>,
    /// What stands before each side's names, if both sides use the same ones.
    pub prefixes: Vec<String>,
    pub labels: Option<Texts>,
    pub features: Option<Examples>,
}

impl Draft {
    /// From the non-zero entries of a square matrix.
    pub fn of_adjacency(vertices: usize, mut edges: Vec<Entry>, job: &mut Job) -> Self {
        job.note(Note::Adjacency);
        if is_symmetric(&edges) {
            edges.retain(|&(from, to, _)| from <= to);
            job.options.directed = None;
            return Self {
                vertices,
                edges,
                ..Self::default()
            };
        }
        let is_half = edges.iter().all(|it| it.0 <= it.1) || edges.iter().all(|it| it.0 >= it.1);
        job.note((is_half && job.options.directed.is_none()).then_some(Note::Triangular));
        Self {
            vertices,
            edges,
            is_directed: !is_half,
            ..Self::default()
        }
    }

    /// A name to show in a message.
    pub fn first_name(&self) -> &str {
        let mut names = self.names.iter().flatten();
        names.find(|name| !name.is_empty()).map_or("", |name| name)
    }

    /// Another file's `names` as the network has them: with their side's prefix if that is their
    /// `heading`, or translated from the alias that most of them use.
    pub fn spell(&self, heading: &str, mut names: Vec<String>) -> Vec<String> {
        if let Some(prefix) = self
            .prefixes
            .iter()
            .find(|it| it.eq_ignore_ascii_case(heading))
        {
            let prefix = format!("{prefix}:");
            for name in names
                .iter_mut()
                .filter(|it| !it.is_empty() && !it.starts_with(&prefix))
            {
                *name = format!("{prefix}{}", plain_name(name));
            }
        }
        let Some(own) = self.names.as_ref().filter(|_| !self.aliases.is_empty()) else {
            return names;
        };
        let found = (self.aliases.iter().chain([own])).map(|known| positions(known, &names));
        let best = found.max_by_key(|found| found.iter().flatten().count());
        for (name, vertex) in names.iter_mut().zip(best.unwrap_or_default()) {
            vertex.inspect(|&vertex| name.clone_from(&own[vertex]));
        }
        names
    }

    /// Adds the `unknown` ones among a file's `names` without edges, on the side of its known ones.
    pub fn add(&mut self, names: &[String], unknown: Vec<&str>) {
        let own = self.names.get_or_insert_default();
        let side = self.sides.as_ref().and_then(|sides| {
            positions(own, names)
                .into_iter()
                .flatten()
                .next()
                .map(|vertex| sides[vertex])
        });
        let unknown = unknown.into_iter().filter(|name| !name.is_empty());
        own.extend(unknown.map(plain_name).unique().map(String::from));
        self.vertices = own.len();
        (self.sides.iter_mut()).for_each(|sides| sides.resize(own.len(), side.unwrap_or_default()));
    }

    /// Drops the blank names. Numbered vertices go in the order of their numbers, named ones in order
    /// of appearance.
    pub fn sort(&mut self) {
        let names = self.names.get_or_insert_default();
        let mut order = names.iter().positions(|it| !it.is_empty()).collect_vec();
        let numbered = |&at: &usize| Some((names[at].parse::<i128>().ok()?, at));
        if let Some(mut numbers) = order.iter().map(numbered).collect::<Option<Vec<_>>>() {
            numbers.par_sort_unstable();
            order = numbers.into_iter().map(|(_, at)| at).collect();
        }
        if order.iter().copied().eq(0..names.len()) {
            return;
        }
        let mut vertices = vec![0; names.len()];
        (0..)
            .zip(&order)
            .for_each(|(vertex, &at)| vertices[at] = vertex);
        let edges = self.edges.par_iter_mut().with_min_len(1 << 14);
        edges.for_each(|(from, to, _)| {
            (*from, *to) = (vertices[*from as usize], vertices[*to as usize])
        });
        *names = order
            .iter()
            .map(|&at| std::mem::take(&mut names[at]))
            .collect();
        (self.sides.iter_mut())
            .for_each(|sides| *sides = order.iter().map(|&at| sides[at]).collect());
        self.vertices = order.len();
    }

    /// Makes the graph simple, and says what that changed.
    pub fn input(&mut self, job: &mut Job) -> Result<Input> {
        let mut edges = std::mem::take(&mut self.edges);
        if self.vertices == 0 {
            refuse!("the network has no vertices");
        }
        let is_directed = job.options.directed.unwrap_or(self.is_directed);
        let (mut loops, mut weightless) = (0, 0);
        for (from, to, weight) in &mut edges {
            loops += usize::from(from == to);
            weightless += usize::from((from != to) & (*weight < Graph::SMALLEST_WEIGHT));
            *weight *= [-1.0, 1.0][usize::from(is_directed | (from < to))];
        }
        let given = edges.len() - loops - weightless;
        let (input, kept, merged): (Input, _, fn(usize) -> Note) = if is_directed {
            let arcs = Graph::directed(self.vertices, edges)?;
            let count = arcs.arcs();
            (Input::directed(arcs), count, Note::MergedArcs)
        } else {
            let graph = Graph::merging(self.vertices, &edges, merged_weight);
            let count = graph.arcs() / 2;
            (graph.into(), count, Note::MergedEdges)
        };
        job.note(input.arcs().map(|_| Note::Directed));
        job.note((loops > 0).then_some(Note::Loops(loops)));
        job.note((weightless > 0).then_some(Note::Weightless(weightless)));
        job.note((given > kept).then(|| merged(given - kept)));
        let Some(sides) = self.sides.take() else {
            return Ok(input);
        };
        job.note(Note::Bipartite);
        Ok(input.with_sides(sides)?)
    }
}

/// Whether a matrix equals its transpose.
pub fn is_symmetric(entries: &[Entry]) -> bool {
    let half = |is_above: bool| {
        let half = entries
            .iter()
            .filter(|it| it.0 != it.1 && (it.0 < it.1) == is_above);
        half.map(|&(a, b, value)| (a.min(b), a.max(b), value.to_bits()))
            .sorted_unstable()
    };
    half(true).eq(half(false))
}

/// Repeats of one direction add up, and the larger direction counts. A weight's sign is its direction.
fn merged_weight(copies: &[(u32, f64)]) -> f64 {
    if let [(_, weight)] = copies {
        return weight.abs();
    }
    // Both arcs of an edge must add their copies in the same order.
    let weights = copies.iter().map(|copy| copy.1).sorted_by(f64::total_cmp);
    let add = |(up, down), weight: f64| (up + weight.max(0.0), down - weight.min(0.0));
    let (up, down): (f64, f64) = weights.fold((0.0, 0.0), add);
    up.max(down)
}
