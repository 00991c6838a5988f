//! What the data, the graph and the result look like.

use std::sync::Arc;

use rayon::prelude::*;
use semigraph_core::Graph;
use semigraph_data::DataSet;
use semigraph_graph::{Components, Context, GraphError, GraphSpec};
use semigraph_methods::Labels;

use super::novelty::Novelty;
use super::prediction::Prediction;

/// Counts that help to judge a labelling.
#[derive(Debug, Clone, PartialEq)]
pub struct Facts {
    /// The given labels of each class.
    pub given: Vec<usize>,
    /// The predicted labels of each class.
    pub predicted: Vec<usize>,
    /// The vertices with no path to a label.
    pub unreached: usize,
    /// The predicted rows that the method left open and the nearest labelled row decided.
    pub filled: usize,
    /// The rows whose features repeat an earlier row's.
    pub duplicates: usize,
    /// The groups of equal rows that were given more than one class.
    pub contradictions: usize,
    /// The predicted rows that lie far from every labelled one, the farthest first. Those in a
    /// cluster without a label are not among them.
    pub far: Vec<usize>,
    /// The method's graph or, if it takes none, a plain one; none if the method needs none.
    pub graph: Option<GraphFacts>,
}

/// The outline of a graph.
#[derive(Debug, Clone, PartialEq)]
pub struct GraphFacts {
    /// How it was built.
    pub spec: GraphSpec,
    /// Its edges, or its arcs if it is directed.
    pub edges: usize,
    /// Its connected components.
    pub components: usize,
    /// Whether the components were then joined by their shortest edges, which are not counted here.
    pub joined: bool,
    /// The components that hold no given label.
    pub unlabelled_components: usize,
    /// The rows in those components.
    pub rows_without_label: usize,
    /// The vertices without an edge.
    pub isolated: usize,
    /// After an approximate search, the share of true neighbours found for a sample of rows.
    pub recall: Option<f64>,
}

impl Facts {
    /// The labelled classes that no other row received, if any row was predicted.
    pub fn classes_that_won_nothing(&self) -> Vec<usize> {
        let any_predicted = self.predicted.iter().any(|&count| count > 0);
        (0..self.given.len())
            .filter(|&class| any_predicted && self.given[class] > 0 && self.predicted[class] == 0)
            .collect()
    }

    pub(super) fn new(
        set: &DataSet,
        given: &Labels,
        prediction: &Prediction,
        originals: Option<&[u32]>,
        novelty: &Novelty,
        graph: Option<GraphFacts>,
    ) -> Self {
        let (mut predicted, mut unreached) = (vec![0; given.class_count()], 0);
        for pair in set.labels.iter().zip(prediction.classes()) {
            match pair {
                (Some(_), _) => {}
                (None, &Some(class)) => predicted[class as usize] += 1,
                (None, None) => unreached += 1,
            }
        }
        let (duplicates, contradictions) =
            originals.map_or_default(|originals| repeats(originals, &set.labels));
        Self {
            given: given.per_class(),
            predicted,
            unreached,
            filled: prediction.filled.len(),
            duplicates,
            contradictions,
            far: novelty
                .far_rows()
                .filter(|&row| prediction.class(row).is_some())
                .collect(),
            graph,
        }
    }
}

impl GraphFacts {
    /// Also builds the graph.
    pub(super) fn with_graph(
        context: &Context,
        spec: &GraphSpec,
        given: &Labels,
    ) -> Result<(Self, Arc<Graph>), GraphError> {
        // The edges that `connect` adds would hide the islands, which a user should hear of.
        let apart = match spec {
            GraphSpec::Knn(knn) => knn.apart().into(),
            other => other.clone(),
        };
        // While this one is held, the context only has to join it.
        let unjoined = context.graph(&apart)?;
        let mut facts = Self::of(&unjoined, spec, context, given);
        facts.joined = apart != *spec && facts.components > 1;
        Ok((facts, context.graph(spec)?))
    }

    pub(super) fn of(graph: &Graph, spec: &GraphSpec, context: &Context, given: &Labels) -> Self {
        let components = Components::new(graph);
        let mut unlabelled_sizes = components.sizes().to_vec();
        for (row, _) in given.iter() {
            unlabelled_sizes[components.of(row)] = 0;
        }
        Self {
            edges: graph.arcs() / if graph.is_directed() { 1 } else { 2 },
            components: components.count(),
            joined: false,
            unlabelled_components: unlabelled_sizes.iter().filter(|&&size| size > 0).count(),
            rows_without_label: unlabelled_sizes.iter().sum(),
            isolated: graph.isolated(),
            recall: context.recall(),
            spec: spec.clone(),
        }
    }
}

/// The rows that repeat another, and the groups of equal rows whose labels differ.
fn repeats(originals: &[u32], labels: &[Option<u32>]) -> (usize, usize) {
    let mut rows: Vec<_> = originals
        .iter()
        .copied()
        .zip(labels.iter().copied())
        .collect();
    rows.par_sort_unstable();
    let (mut duplicates, mut contradictions) = (0, 0);
    for group in rows.chunk_by(|a, b| a.0 == b.0) {
        let mut classes = group.iter().filter_map(|row| row.1);
        duplicates += group.len() - 1;
        contradictions += usize::from(matches!(
            (classes.next(), classes.next_back()),
            (Some(lowest), Some(highest)) if lowest != highest
        ));
    }
    (duplicates, contradictions)
}
