//! The temperature at which the uniform posteriors stop attracting.
//!
//! About them, an iteration at inverse temperature β multiplies each group's perturbation by β·M,
//! where M = A·diag(1/d)·Aᵀ − k·kᵀ/Σk + 1·1ᵀ/n, for the degrees k out and d in.
//! So structure first grows at β = 1/ρ(M).

use semigraph_core::vector::{divide, dot};
use semigraph_core::{Graph, Progress};

use crate::communities::network::Links;
use crate::walk::Rng;

const MOST_STEPS: usize = 10_000;
const TOLERANCE: f64 = 1e-10;

/// ρ(M), by power iteration. M is positive semidefinite, and the all-ones vector has eigenvalue 1,
/// so the start is random.
pub(super) fn spectral_radius(links: Links<'_>, rng: &mut Rng, progress: &dyn Progress) -> f64 {
    let entry = |_| f64::from(Rng::unit(rng.pair().0)) - 0.5;
    let mut vector: Vec<f64> = links.out_degrees.iter().map(entry).collect();
    let mut radius = 0.0;
    for _ in 0..MOST_STEPS {
        let length = dot(&vector, &vector).sqrt();
        progress.stop_if_cancelled();
        divide(&mut vector, length);
        let image = apply(links, &vector);
        let before = std::mem::replace(&mut radius, dot(&vector, &image));
        if (radius - before).abs() <= TOLERANCE * radius {
            break;
        }
        vector = image;
    }
    radius
}

/// M times `vector`.
pub(super) fn apply(links: Links<'_>, vector: &[f64]) -> Vec<f64> {
    let degrees = links.out_degrees;
    let gather = |graph: &Graph, vertex, values: &[f64]| -> f64 {
        let arcs = graph.arcs_of(vertex);
        arcs.map(|(to, weight)| weight * values[to]).sum()
    };
    let mean_at = |vertex: usize| {
        gather(links.into, vertex, vector) / links.in_degrees[vertex].max(f64::MIN_POSITIVE)
    };
    let means: Vec<f64> = (0..degrees.len()).map(mean_at).collect();
    let weighted_mean = dot(degrees, vector) / degrees.iter().sum::<f64>();
    let mean = vector.iter().sum::<f64>() / vector.len() as f64;
    let entry =
        |vertex: usize| gather(links.out, vertex, &means) - degrees[vertex] * weighted_mean + mean;
    (0..degrees.len()).map(entry).collect()
}
