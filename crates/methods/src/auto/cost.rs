//! Estimates of time and memory, from the same size rules that the method follows.

use semigraph_core::Shape;
use semigraph_graph::Search;
use semigraph_graph::pca::PrincipalComponents;
use semigraph_graph::solve::Size;

use super::feature_view::{MOST_CENTRES, MOST_FITTED, reference_rows};
use super::graph_view::variance_columns;
use super::smoother::{LANES, USUAL_STEPS};
use super::{catalogue, gaussian, probe};
use crate::prelude::*;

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
        // In one sweep of a panel, a vertex costs about as much as eight arcs.
        let sweeps = (columns.div_ceil(LANES) * USUAL_STEPS) as f64;
        sweeps * (all_arcs + 8.0 * graphs * rows) * LOOKUP
    };
    let (labels, classes) = (problem.labelled as f64, problem.classes as f64);
    let (fitting, for_folds) = if gaussian::is_affordable(shape.rows, problem.labelled) {
        let views = graphs + catalogue::KERNELS.len() as f64;
        let probed = rows.min(probe::MOST_ROWS as f64) + labels;
        let flops = views * labels * (5.0 * labels * labels + 8.0 * probed * classes);
        let for_folds = 4.0 * views * probed * labels;
        let held = 8.0 * labels * (2.0 * probed + 5.0 * labels + 8.0 * views * classes);
        let sweeps = smoothing(problem.labelled) + smoothing(problem.classes);
        (held * BYTE + 2.0 * (sweeps + flops * FLOP), for_folds)
    } else {
        let size = Size {
            vertices: rows,
            arcs: all_arcs / graphs,
            directed: false,
        };
        let system = size.preparation() + size.solve(problem.classes, problem.labelled);
        (system.repeated(1.5 * graphs), 0.0)
    };
    let panels = PANEL_BYTES_PER_ROW * rows * BYTE;
    let held = (20.0 * all_arcs + 28.0 * graphs * rows + for_folds) * BYTE;
    let variances = smoothing(variance_columns(shape.rows));
    let prepare = of_table.prepare + panels + held + variances + 2.5 * all_arcs * SCATTERED;
    let scores = rows * classes * (48.0 * BYTE + 16.0 * EXPONENTIAL);
    let run = of_table.run + fitting + panels + scores;
    MethodCost { prepare, run }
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
    let projection = 4.0 * entries * components * FLOP;
    let axes =
        30.0 * sample / rows.max(1.0) * projection + 140.0 * sample * components.powi(2) * FLOP;
    let kernel_column = rows * (EXPONENTIAL + 4.0 * components * FLOP);
    let ranked = f64::from(shape.entries() <= catalogue::MOST_RANKED_ENTRIES) * entries;
    let ranks = ranked * (20.0 * BYTE + 5.0 * SCATTERED);
    let kernels = catalogue::KERNELS.iter();
    let gaussians = kernels.filter(|kernel| kernel.1.is_some()).count() as f64;
    let centring = projection + reference_rows(shape.rows) as f64 * kernel_column;
    let held = 72.0 * components * (shape.columns() as f64 + sample)
        + 8.0 * (placed.entries() as f64 + gaussians * rows);
    let searches = (projection + search).repeated(searches);
    let prepare = held * BYTE + axes + ranks + searches + gaussians * centring;

    let centres = problem.labelled.min(MOST_CENTRES) as f64;
    let fitted = problem.labelled.min(MOST_FITTED) as f64;
    let fit = projection + centres * (kernel_column + 7.0 * fitted * centres * FLOP);
    let run = 8.0 * centres * (2.0 * fitted + 5.0 * centres) * BYTE + gaussians * fit;
    MethodCost { prepare, run }
}
