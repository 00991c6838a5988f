//! Estimates of time and memory, from the same size rules that the method follows.

use semigraph_core::Shape;

use super::learners::{
    LANES, MOST_FITTED, MOST_LABELS, MOST_VALIDATED, USUAL_STEPS, coarse_vertices, variance_columns,
};
use super::probe::MOST_ROWS;
use super::race::finalists;
use super::space::component_budget;
use super::views::{MOST_NARROW, graph_budget, recipe, search_dimensions};
use crate::prelude::*;

/// About how many views a small table gets, and how many of them are graphs.
const VIEWS: usize = 27;
const GRAPHS: usize = 9;

pub(super) fn estimate(problem: &Problem) -> MethodCost {
    let (shape, (rows, labels, classes)) = (problem.shape, problem.sizes());
    let (graphs, arcs) = match shape.has_network() {
        true => (
            if shape.has_features() { 1.0 } else { 3.0 },
            shape.arcs() as f64,
        ),
        false => (graph_budget(shape.rows).min(GRAPHS) as f64, 15.0 * rows),
    };
    // In one sweep of a panel, a vertex costs about as much as eight arcs.
    let coarse = match shape.has_network() {
        true => 1.0,
        false => coarse_vertices(shape.rows, problem.labelled) as f64 / rows,
    };
    let smoothing = |columns: f64| {
        graphs
            * coarse
            * (columns / LANES as f64).ceil()
            * USUAL_STEPS as f64
            * (arcs + 8.0 * rows)
            * LOOKUP
    };
    let held = graphs * (14.0 * arcs + 80.0 * rows) * BYTE + 32.0 * arcs * BYTE;
    let diffusions =
        held + smoothing(variance_columns(shape.rows) as f64) + 2.5 * graphs * arcs * SCATTERED;

    let views = finalists(problem.labelled.max(1)).min(VIEWS) as f64;
    let (exact, fitted) = (
        labels.min(MOST_LABELS as f64),
        labels.min(MOST_FITTED as f64),
    );
    let probed = rows.min(MOST_ROWS as f64) + labels.min(MOST_VALIDATED as f64);
    let fitting = views * exact * (exact * (7.0 * exact + fitted) + 12.0 * probed * classes) * FLOP;
    let fits = 8.0
        * (exact * (4.0 * probed + 12.0 * exact) + 12.0 * (views + graphs) * probed * classes)
        * BYTE;
    let panels =
        8.0 * 4.0 * LANES as f64 * rows * BYTE + smoothing(2.0 * labels.min(60.0 * classes));
    let expansions = 4.0 * rows * exact * (EXPONENTIAL + 2.0 * (classes + 64.0) * FLOP);
    let scores = rows * classes * ((48.0 + 8.0 * graphs) * BYTE + 4.0 * EXPONENTIAL);
    MethodCost {
        prepare: diffusions + placements(shape, graphs),
        run: fitting + fits + panels + expansions + scores,
    }
}

/// Copies of the features, their principal components, and the neighbour searches.
fn placements(shape: Shape, searches: f64) -> Cost {
    if !shape.has_features() {
        return Cost::default();
    }
    let (rows, entries) = (shape.rows as f64, shape.entries() as f64);
    let copied = shape.columns().min(component_budget(shape.rows));
    let width = copied.min(MOST_NARROW) as f64;
    let placed = Shape::dense(shape.rows, copied.min(search_dimensions(shape.rows)));
    let search = recipe(10, shape.rows.max(2)).search.cost(placed, 10)
        + 8.0 * placed.entries() as f64 * BYTE;
    let axes = 32.0 * width * (shape.columns() as f64 + 8192.0) * BYTE
        + 6.0 * (entries + 10.0 * width * width) * width * FLOP;
    let ranks = rows * width * 3.0 * SCATTERED;
    let copies = 4.0 * rows * (3.0 * copied as f64 + 4.0 * width) * BYTE;
    let averages = match shape.has_network() {
        true => {
            24.0 * entries * BYTE
                + 16.0 * rows * width * BYTE
                + 5.0 * width * (shape.arcs() as f64 + 16.0 * rows) * LOOKUP
        }
        false => Cost::default(),
    };
    copies + axes + ranks + averages + search.repeated(searches)
}
