//! Estimates of time and memory, from the same size rules that the method follows.

use semigraph_core::{Cost, Shape};
use semigraph_graph::Search;
use semigraph_graph::pca::PrincipalComponents;
use semigraph_graph::solve::Size;

use super::feature_view::{MOST_CENTRES, MOST_FITTED, reference_rows};
use super::graph_view::variance_columns;
use super::smoother::{LANES, USUAL_STEPS};
use super::{catalogue, gaussian, probe};
use crate::{MethodCost, Problem};

const SECONDS_PER_FLOP: f64 = 3e-11;
const SECONDS_PER_EXPONENTIAL: f64 = 6e-9;
/// One arc in one sweep of a panel; a vertex costs about as much as eight.
const SECONDS_PER_ARC: f64 = 1e-9;
/// Sweeps need three panels, and a batch of their columns is copied out.
const PANEL_BYTES_PER_ROW: f64 = 4.0 * 4.0 * LANES as f64;

pub(super) fn estimate(problem: &Problem) -> MethodCost {
    let shape = problem.shape;
    let rows = shape.rows as f64;
    let (mut arcs, mut of_table) = (Vec::new(), MethodCost::default());
    if shape.has_features() {
        let graphs = catalogue::graphs_for(shape);
        arcs.extend(graphs.iter().map(|graph| 1.5 * rows * graph.1 as f64));
        of_table = table_cost(problem);
    }
    if shape.has_network() {
        arcs.extend([shape.arcs() as f64; 2]);
    }
    let (graphs, all_arcs) = (arcs.len() as f64, arcs.iter().sum::<f64>());
    let smoothing = |columns: usize| {
        (columns.div_ceil(LANES) * USUAL_STEPS) as f64
            * (all_arcs + 8.0 * graphs * rows)
            * SECONDS_PER_ARC
    };
    let (labels, classes) = (problem.labelled as f64, problem.classes as f64);
    let (fitting, for_folds) = if gaussian::is_affordable(shape.rows, problem.labelled) {
        let views = graphs + catalogue::KERNELS.len() as f64;
        let probed = rows.min(probe::MOST_ROWS as f64) + labels;
        let flops = views * labels * (5.0 * labels * labels + 8.0 * probed * classes);
        let for_folds = 4.0 * views * probed * labels;
        let cost = Cost {
            bytes: 8.0 * labels * (2.0 * probed + 5.0 * labels + 8.0 * views * classes),
            seconds: 2.0 * (smoothing(problem.labelled) + smoothing(problem.classes))
                + flops * SECONDS_PER_FLOP,
        };
        (cost, for_folds)
    } else {
        let size = Size {
            vertices: rows,
            arcs: all_arcs / graphs,
            directed: false,
        };
        let (system, solve) = (
            size.preparation(),
            size.solve(problem.classes, problem.labelled),
        );
        let cost = Cost {
            bytes: system.bytes + solve.bytes,
            seconds: 1.5 * graphs * (system.seconds + solve.seconds),
        };
        (cost, 0.0)
    };
    MethodCost {
        prepare: Cost {
            bytes: of_table.prepare.bytes
                + 20.0 * all_arcs
                + 28.0 * graphs * rows
                + for_folds
                + PANEL_BYTES_PER_ROW * rows,
            seconds: of_table.prepare.seconds
                + smoothing(variance_columns(shape.rows))
                + 5e-8 * all_arcs,
        },
        run: Cost {
            bytes: of_table.run.bytes
                + fitting.bytes
                + (PANEL_BYTES_PER_ROW + 48.0 * classes) * rows,
            seconds: of_table.run.seconds + fitting.seconds + 1e-7 * rows * classes,
        },
    }
}

/// Principal components, neighbour searches, and the views that need no graph.
fn table_cost(problem: &Problem) -> MethodCost {
    let shape = problem.shape;
    let (rows, entries) = (shape.rows as f64, shape.entries() as f64);
    let components = catalogue::components(shape) as f64;
    let sample = rows.min(PrincipalComponents::SAMPLE as f64);
    let dimensions = catalogue::search_dimensions(shape);
    let placed = Shape::dense(shape.rows, dimensions);
    let search = Search::Auto.cost(placed, 20);
    let searches = catalogue::graphs_for(shape).len().min(8) as f64;
    let projection = 2.0 * entries * components * SECONDS_PER_FLOP;
    let axes = 30.0 * projection * sample / rows.max(1.0)
        + 60.0 * sample * components.powi(2) * SECONDS_PER_FLOP;
    let kernel_column = rows * (SECONDS_PER_EXPONENTIAL + 2.0 * components * SECONDS_PER_FLOP);
    let ranked = if shape.entries() <= catalogue::MOST_RANKED_ENTRIES {
        entries
    } else {
        0.0
    };
    let axis_bytes = 8.0 * components * (shape.columns() as f64 + sample);
    let gaussians = catalogue::KERNELS
        .iter()
        .filter(|kernel| kernel.1.is_some())
        .count() as f64;
    let centres = problem.labelled.min(MOST_CENTRES) as f64;
    let fitted = problem.labelled.min(MOST_FITTED) as f64;
    MethodCost {
        prepare: Cost {
            bytes: 9.0 * axis_bytes
                + 20.0 * ranked
                + 8.0 * (placed.entries() as f64 + gaussians * rows)
                + search.bytes,
            seconds: axes
                + 1e-7 * ranked
                + searches * (projection + search.seconds)
                + gaussians * (projection + reference_rows(shape.rows) as f64 * kernel_column),
        },
        run: Cost {
            bytes: 8.0 * centres * (2.0 * fitted + 5.0 * centres),
            seconds: gaussians
                * (projection
                    + centres * kernel_column
                    + 3.0 * fitted * centres * centres * SECONDS_PER_FLOP),
        },
    }
}
