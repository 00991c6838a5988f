//! The class of the nearest labelled row: the supervised baseline, and the answer for rows that a
//! method leaves open.

use std::sync::Arc;

use rayon::prelude::*;
use semigraph_core::Graph;
use semigraph_graph::{Context, GraphError, Metric, Neighbour, Space};
use semigraph_methods::Labels;

use super::hops;

pub(super) enum Nearest {
    ByDistance(Arc<Space>),
    ByHops(Arc<Graph>),
}

/// A blocked search is several times quicker, but setting it up costs about so many distances per row.
const BLOCKED_SETUP: usize = 20;

impl Nearest {
    pub fn new(context: &Context, metric: Metric) -> Result<Self, GraphError> {
        match (context.input().features(), context.input().network()) {
            (None, Some(graph)) => Ok(Self::ByHops(graph.clone())),
            _ => context.space(metric).map(Self::ByDistance),
        }
    }

    /// The features under the method's distance, if there are any.
    pub fn space(&self) -> Option<&Space> {
        match self {
            Self::ByDistance(space) => Some(space),
            Self::ByHops(_) => None,
        }
    }

    /// The class for each of `rows`; `None` for a vertex with no path to a label.
    pub fn classes(&self, given: &Labels, rows: &[usize]) -> Vec<Option<u32>> {
        let class_of = |found: Neighbour| {
            let at = given.rows().binary_search(&found.row).ok()?;
            Some(given.classes()[at])
        };
        match self {
            _ if rows.is_empty() => Vec::new(),
            Self::ByHops(graph) => hops::classes(graph, given, rows),
            Self::ByDistance(space)
                if rows.len() * given.count() > BLOCKED_SETUP * space.rows() =>
            {
                let rows: Vec<u32> = rows.iter().map(|&row| row as u32).collect();
                let found = space.nearest_among(&rows, given.rows(), 1);
                found.into_iter().map(class_of).collect()
            }
            Self::ByDistance(space) => {
                let nearest = |&row: &usize| {
                    let measured = given.rows().iter().map(|&other| Neighbour {
                        separation: space.separation(row, other as usize),
                        row: other,
                    });
                    measured.min_by(Neighbour::order).and_then(class_of)
                };
                rows.par_iter().map(nearest).collect()
            }
        }
    }
}
