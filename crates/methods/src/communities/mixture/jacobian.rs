//! The temperature at which the uniform posteriors stop attracting.
//!
//! About them, an iteration at inverse temperature β multiplies each group's perturbation by β·M,
//! where M = A·diag(1/k)·A − k·kᵀ/Σk + 1·1ᵀ/n. So structure first grows at β = 1/ρ(M).

use semigraph_core::Graph;
use semigraph_core::vector::dot;

use crate::walk::Chance;

const MOST_STEPS: usize = 10_000;
const TOLERANCE: f64 = 1e-10;

/// ρ(M), by power iteration. M is positive semidefinite, and the all-ones vector has eigenvalue 1,
/// so the start is random.
pub(super) fn spectral_radius(graph: &Graph, degrees: &[f64], chance: &mut Chance) -> f64 {
    let mut vector: Vec<f64> = degrees
        .iter()
        .map(|_| f64::from(Chance::unit(chance.pair().0)) - 0.5)
        .collect();
    let mut radius = 0.0;
    for _ in 0..MOST_STEPS {
        let length = dot(&vector, &vector).sqrt();
        vector.iter_mut().for_each(|entry| *entry /= length);
        let image = apply(graph, degrees, &vector);
        let before = std::mem::replace(&mut radius, dot(&vector, &image));
        if (radius - before).abs() <= TOLERANCE * radius {
            break;
        }
        vector = image;
    }
    radius
}

/// M times `vector`.
pub(super) fn apply(graph: &Graph, degrees: &[f64], vector: &[f64]) -> Vec<f64> {
    let gather = |vertex, values: &[f64]| {
        graph
            .arcs_of(vertex)
            .map(|(to, weight)| weight * values[to])
            .sum::<f64>()
    };
    let means: Vec<f64> = (0..)
        .zip(degrees)
        .map(|(vertex, degree)| gather(vertex, vector) / degree)
        .collect();
    let weighted_mean = dot(degrees, vector) / degrees.iter().sum::<f64>();
    let mean = vector.iter().sum::<f64>() / vector.len() as f64;
    (0..)
        .zip(degrees)
        .map(|(vertex, degree)| gather(vertex, &means) - degree * weighted_mean + mean)
        .collect()
}
