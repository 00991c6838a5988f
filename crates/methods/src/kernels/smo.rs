//! Trains support vector machines by sequential minimal optimisation, choosing each pair with
//! second-order information (Fan, Chen and Lin 2005).

use semigraph_core::Progress;
use semigraph_graph::algebra::Matrix;

use crate::Labels;
use crate::reduce::{Scores, against_the_rest};

/// The largest violation of the optimality conditions that is accepted.
const TOLERANCE: f64 = 1e-4;

/// Trains each class against the rest on `gram`, the kernel among the labels. `expand` multiplies
/// the kernel between all rows and the labels by a matrix of coefficients.
pub(crate) fn scores(
    labels: &Labels,
    gram: &Matrix,
    c: f64,
    progress: &dyn Progress,
    expand: &dyn Fn(&Matrix) -> Matrix,
) -> Scores {
    let machines = against_the_rest(labels, |signs| Machine::train(gram, signs, c, progress));
    let entry = |label: usize, fit: usize| machines[fit].coefficients[label];
    let outputs = expand(&Matrix::from_fn(labels.count(), machines.len(), entry));
    let scores = Scores::of_margins(labels, |row, fit| outputs[row][fit] + machines[fit].bias);
    machines.iter().fold(scores, |scores, machine| {
        scores.after(machine.steps, machine.converged)
    })
}

struct Machine {
    /// yᵢαᵢ, which lies between 0 and yᵢC.
    coefficients: Vec<f64>,
    bias: f64,
    steps: u64,
    converged: bool,
}

impl Machine {
    fn train(gram: &Matrix, signs: &[f64], c: f64, progress: &dyn Progress) -> Self {
        let count = signs.len();
        let most_steps = 100_000 + 1_000 * count as u64;
        let diagonal: Vec<f64> = (0..count).map(|at| gram[at][at]).collect();
        let ceilings: Vec<f64> = signs.iter().map(|sign| (sign * c).max(0.0)).collect();
        let floors: Vec<f64> = signs.iter().map(|sign| (sign * c).min(0.0)).collect();
        let mut coefficients = vec![0.0; count];
        // Each label less its output without the bias: the gradient of the dual.
        let mut residuals = signs.to_vec();
        let mut steps = 0;
        loop {
            progress.stop_if_cancelled();
            let (mut raised, mut highest) = (0, f64::NEG_INFINITY);
            for at in 0..count {
                if (residuals[at] > highest) & (coefficients[at] < ceilings[at]) {
                    (raised, highest) = (at, residuals[at]);
                }
            }
            let similar = &gram[raised];
            let curvature =
                |at: usize| (diagonal[raised] + diagonal[at] - 2.0 * similar[at]).max(1e-12);
            let (mut lowered, mut best, mut widest) = (0, 0.0, f64::NEG_INFINITY);
            for at in 0..count {
                let movable = coefficients[at] > floors[at];
                let gap = if movable {
                    highest - residuals[at]
                } else {
                    f64::NEG_INFINITY
                };
                widest = if gap > widest { gap } else { widest };
                if gap * gap.abs() > best * curvature(at) {
                    (lowered, best) = (at, gap * gap / curvature(at));
                }
            }
            if widest < TOLERANCE || steps == most_steps {
                return Self {
                    coefficients,
                    bias: highest - widest / 2.0,
                    steps,
                    converged: widest < TOLERANCE,
                };
            }
            let step = ((highest - residuals[lowered]) / curvature(lowered))
                .min(ceilings[raised] - coefficients[raised])
                .min(coefficients[lowered] - floors[lowered]);
            coefficients[raised] = (coefficients[raised] + step).min(ceilings[raised]);
            coefficients[lowered] = (coefficients[lowered] - step).max(floors[lowered]);
            for ((residual, up), down) in residuals.iter_mut().zip(similar).zip(&gram[lowered]) {
                *residual -= step * (up - down);
            }
            steps += 1;
        }
    }
}
