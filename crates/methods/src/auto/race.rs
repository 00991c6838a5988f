//! Drops weak views before they cost much: graphs if the rows are many, the others if the labels are.

use itertools::Itertools;
use semigraph_core::Progress;
use semigraph_core::vector::dot;
use semigraph_graph::pca::spread_sample;

use super::blend::Blend;
use super::committee::{CLUSTERS, COLUMNS};
use super::learners::Task;
use super::space::Coordinates;
use super::views::{Catalogue, Kind, Sort, View, graph_budget};
use crate::{Labels, MethodError};

/// About how many labels try the views that need no graph.
const HEAT: usize = 256;
/// How many of those views go on, however many the labels.
const FEWEST: usize = 5;
/// About how many labels try the spaces in which graphs could be built.
const GRAPH_HEAT: usize = 600;
/// A graph's log weight falls by this × √labels × the error of the nearest labels in its space.
const ERROR_WEIGHT: f64 = 6.0;

/// How many of the views that need no graph are fitted to so many labels. The cost of each is cubic in them.
pub(super) fn finalists(labels: usize) -> usize {
    ((24.0 * (HEAT as f64 / labels as f64).powi(2)) as usize).max(FEWEST)
}

/// The views that are worth fitting to all `labels`.
pub(super) fn survivors(
    catalogue: &Catalogue,
    labels: &Labels,
    progress: &dyn Progress,
) -> Result<Vec<View>, MethodError> {
    let views = catalogue.views(labels.class_count()).into_iter();
    let (graphs, others): (Vec<_>, Vec<_>) = views.partition(|view| view.kind.is_diffusion());
    let mut views = best_graphs(graphs, catalogue.sort, labels);
    let room = finalists(labels.count());
    if others.len() <= room + 2 {
        views.extend(others);
        return Ok(views);
    }
    let heat = sample(labels, HEAT);
    let task = Task::new(&heat, &catalogue.probe.rows, progress);
    let weights = Blend::new(&others, catalogue, &task)?.weights;
    let ranked = others
        .into_iter()
        .zip(weights)
        .sorted_by(|a, b| b.1.total_cmp(&a.1));
    let mut ranked = ranked.map(|(view, _)| view).collect_vec();
    let rest = ranked.split_off(room);
    // Flexible learners gain most from further labels, so the best of each sort goes on as well.
    for is_of_sort in [|kind| kind == Kind::Forest, Kind::is_curved_kernel] {
        if !ranked.iter().any(|view| is_of_sort(view.kind)) {
            views.extend(rest.iter().find(|view| is_of_sort(view.kind)).cloned());
        }
    }
    views.extend(ranked);
    Ok(views)
}

/// The graphs that are built, and the most promising others that the budget allows.
fn best_graphs(graphs: Vec<View>, sort: Sort, labels: &Labels) -> Vec<View> {
    let (deferred, mut built): (Vec<_>, Vec<_>) =
        graphs.into_iter().partition(|view| view.deferred.is_some());
    if deferred.is_empty() {
        return built;
    }
    let (heat, seat) = (
        sample(labels, GRAPH_HEAT),
        if sort == Sort::Mixed {
            COLUMNS.seat
        } else {
            CLUSTERS.seat
        },
    );
    let promise = |view: View| {
        let error = neighbour_error(view.deferred.as_ref()?, &heat);
        Some((
            view.priors[seat] - ERROR_WEIGHT * (heat.count() as f64).sqrt() * error,
            view,
        ))
    };
    let ranked = deferred
        .into_iter()
        .filter_map(promise)
        .sorted_by(|a, b| b.0.total_cmp(&a.0));
    let room = graph_budget(labels.row_count()).saturating_sub(built.len());
    built.extend(ranked.take(room).map(|(_, view)| view));
    built
}

/// How often a label differs from the three nearest others, the nearer counting more.
fn neighbour_error(coordinates: &Coordinates, labels: &Labels) -> f64 {
    let (points, classes) = (coordinates.of(labels.rows()), labels.classes());
    let norms = points.iter().map(|point| dot(point, point)).collect_vec();
    let products = points.times_transposed(&points);
    let error = |at: usize| -> f64 {
        let distance = |other: usize| norms[other] - 2.0 * products[at][other];
        let others = (0..classes.len()).filter(|&other| other != at);
        let nearest = others.k_smallest_by(3, |&a, &b| distance(a).total_cmp(&distance(b)));
        let votes = nearest.zip([0.5, 0.3, 0.2]);
        votes
            .map(|(other, vote)| vote * f64::from(classes[other] != classes[at]))
            .sum()
    };
    (0..classes.len()).map(error).sum::<f64>() / classes.len() as f64
}

/// About `size` of the labels. Where that would leave a class under four, it takes fewer classes.
fn sample(labels: &Labels, size: usize) -> Labels {
    const PER_CLASS: usize = 4;
    let by_class =
        (0..labels.count() as u32).into_group_map_by(|&at| labels.classes()[at as usize]);
    let classes = spread_sample(labels.class_count(), size / PER_CLASS);
    let total: usize = classes.iter().map(|class| by_class[class].len()).sum();
    let of_class = |class: &u32| {
        let members = &by_class[class];
        let chosen = spread_sample(
            members.len(),
            (members.len() * size).div_ceil(total).max(PER_CLASS),
        );
        chosen.into_iter().map(|at| members[at as usize])
    };
    labels
        .select(&classes.iter().flat_map(of_class).sorted().collect_vec())
        .compacted()
        .1
}
