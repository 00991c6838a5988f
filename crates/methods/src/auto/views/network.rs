//! The views of a network's edges.

use std::sync::Arc;

use rayon::prelude::*;
use semigraph_core::{Features, Graph, Input};
use semigraph_graph::Context;

use super::{GAUSSIAN, Kind, LINEAR, OUT, View};
use crate::MethodError;
use crate::auto::learners::{GraphKernel, Reach, linear_model};
use crate::auto::space::{Averaging, Columns, Coordinates, Points};

/// Each diffusion, with its prior in a network without features and in one with them.
const DIFFUSIONS: [(Reach, &str, [f64; 2]); 3] = [
    (Reach::Long, "the whole network", [1.0, OUT]),
    (Reach::Short, "nearby vertices", [0.0, 0.0]),
    (
        Reach::Alternating,
        "edges that join unlike vertices",
        [1.5, OUT],
    ),
];
const SHARED_NEIGHBOURS: f64 = -0.5;
const DEGREES: f64 = -2.5;

pub(super) fn views(
    context: &Context,
    graph: &Graph,
    has_features: bool,
) -> Result<Vec<View>, MethodError> {
    let (input, progress, case) = (
        context.input(),
        context.progress(),
        usize::from(has_features),
    );
    let diffusion = |&(reach, subject, priors): &(Reach, &str, [f64; 2])| {
        let kernel = Arc::new(GraphKernel::new(graph, reach, progress));
        View::new(Kind::Network, subject, [priors[case], OUT], kernel)
    };
    let diffusions = DIFFUSIONS.par_iter().filter(|it| it.2[case] > OUT);
    let mut views: Vec<View> = diffusions.map(diffusion).collect();
    if !has_features {
        let rows = adjacency_rows(input, graph)?;
        let weights = vec![1.0; rows.features.columns()];
        let kernel = linear_model(rows.into(), weights);
        views.push(View::new(
            LINEAR,
            "shared neighbours",
            [SHARED_NEIGHBOURS, OUT],
            kernel,
        ));
        let degrees = Coordinates::new(&degrees(input, graph).into(), usize::MAX);
        views.push(View::on(GAUSSIAN, degrees, "degrees", [DEGREES, OUT]));
    }
    Ok(views)
}

/// The network or, if it has direction, its arcs out and its arcs in.
pub(super) fn directions(input: &Input) -> Vec<Arc<Graph>> {
    match input.arcs() {
        Some(arcs) => vec![arcs.clone(), arcs.reversed().into()],
        None => input.network().into_iter().cloned().collect(),
    }
}

/// Standardised: the log of each degree, its mean over the neighbours, and a vertex's side.
pub(super) fn degrees(input: &Input, graph: &Graph) -> Points {
    let directions = directions(input);
    let own = Points::from_fn(graph.vertices(), directions.len(), &|vertex, slots| {
        for (slot, arcs) in slots.iter_mut().zip(&directions) {
            *slot = (arcs.neighbours(vertex).len() as f32).ln_1p();
        }
    });
    let around = Averaging::mean(graph).times(&own);
    let sides = input.sides().unwrap_or_default();
    let side = Points::from_fn(graph.vertices(), sides.len().min(1), &|vertex, slots| {
        slots.fill(sides[vertex].into())
    });
    Points::joined(&[&own, &around, &side].map(|part| (part, usize::MAX))).standardised()
}

/// A table with a column for each possible neighbour in each direction, and rows of unit length.
fn adjacency_rows(input: &Input, graph: &Graph) -> Result<Columns, MethodError> {
    let (directions, vertices) = (directions(input), graph.vertices());
    let (mut offsets, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for vertex in 0..vertices {
        for (turn, arcs) in directions.iter().enumerate() {
            indices.extend(
                arcs.neighbours(vertex)
                    .iter()
                    .map(|to| to + (turn * vertices) as u32),
            );
            values.extend(arcs.weights(vertex));
        }
        offsets.push(values.len());
    }
    let rows = Features::sparse(directions.len() * vertices, offsets, indices, values)?;
    Columns::with_unit_rows(&rows, &vec![1.0; rows.columns()])
}
