//! The last steps of every network.

use itertools::Itertools;
use semigraph_core::Graph;

use super::Job;
use super::labels_file::Rows;
use crate::error::{Result, refuse};
use crate::formats::Entry;
use crate::table::Texts;
use crate::{DataSet, Note};

/// A network from the non-zero entries of a square matrix.
pub fn from_adjacency(
    vertices: usize,
    mut entries: Vec<Entry>,
    names: Option<Vec<String>>,
    labels: Option<Texts>,
    mut job: Job,
) -> Result<DataSet> {
    job.note(Note::Adjacency);
    match is_symmetric(&entries) {
        true => entries.retain(|&(from, to, _)| from <= to),
        false => job.note(Note::Directed),
    }
    finish(vertices, entries, names, labels, job)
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

/// Makes the graph simple and undirected, and says what that changed.
pub fn finish(
    vertices: usize,
    mut edges: Vec<Entry>,
    names: Option<Vec<String>>,
    labels: Option<Texts>,
    mut job: Job,
) -> Result<DataSet> {
    if vertices == 0 {
        refuse!("the network has no vertices");
    }
    if labels.is_none() && job.needs_own_labels() {
        refuse!("this is a network without labels; name a table of node and label in " labels
            ", or set " (format = "table") " if it is one");
    }
    let (mut loops, mut weightless) = (0, 0);
    for (from, to, weight) in &mut edges {
        loops += usize::from(from == to);
        weightless += usize::from(from != to && *weight < Graph::SMALLEST_WEIGHT);
        *weight = if from < to { *weight } else { -*weight };
    }
    let graph = Graph::merging(vertices, &edges, merged_weight);
    let merged = (edges.len() - loops - weightless).saturating_sub(graph.arcs() / 2);
    job.note((loops > 0).then_some(Note::Loops(loops)));
    job.note((weightless > 0).then_some(Note::Weightless(weightless)));
    job.note((merged > 0).then_some(Note::MergedEdges(merged)));
    let classes = job.classes(&Rows::new(vertices, names.as_deref()), labels, false)?;
    Ok(job.finish(graph.into(), classes, names, None))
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
