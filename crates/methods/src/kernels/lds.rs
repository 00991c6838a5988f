use rayon::prelude::*;
use semigraph_core::vector::divide;
use semigraph_graph::algebra::{Eigenpairs, Matrix, shorten_paths};
use semigraph_graph::{Context, GraphError, Metric};

use super::tsvm::{self, Margin};
use crate::prelude::*;

parameter_struct! {
    /// Low-density separation (Chapelle and Zien 2005, equations 2 and 6).
    ///
    /// **Rule.** Distances δ are divided by their mean. A step of length δ costs exp(ρδ) − 1, and two
    /// rows whose cheapest path costs s lie ln(1 + s)/ρ apart: many short steps through a dense region
    /// beat one across a gap. Classical scaling turns these distances into coordinates, which are cut
    /// off once an eigenvalue is below a tenth of the first and the rest below a tenth of the sum.
    /// [`Tsvm`](super::Tsvm) separates the classes there.
    ///
    /// **Defaults.** `rho` = 4, and the transductive SVM's.
    ///
    /// **Cost.** Shortest paths and eigenvectors for all pairs, once for each ρ.
    ///
    /// **Departures.** ρδ is capped at 700, where exp would overflow.
    pub struct Lds {
        /// How much a gap outweighs a long path: near 0 distances stay Euclidean, and at large values
        /// only the widest gap on the way counts.
        #[schemars(range(min = 1e-6, max = 1000))]
        pub rho: f64 = 4.0,
        /// The costs of rows inside the margin.
        #[serde(flatten)]
        pub margin: Margin,
    }
}

impl Parameters for Lds {}

impl Method for Lds {
    const ABOUT: About = About {
        name: "lds",
        version: 1,
        summary: "Low-density separation: shrinks distances within dense regions, then trains a transductive SVM.",
        assumes: "The classes are clusters of any shape with gaps between them, and the labels show their true shares.",
        cost: "Cubic time and rows × rows memory, for at most 10,000 rows.",
        source: "Chapelle and Zien (2005)",
        graph: GraphUse::None,
        needs_features: true,
        quick_rows: |_, _| 400,
        ..About::DEFAULT
    };

    fn check_size(&self, problem: &Problem) -> Result<(), MethodError> {
        problem.check_rows("`lds`", "`tsvm` or `poisson`")
    }

    fn cost(&self, problem: &Problem) -> MethodCost {
        let rows = problem.shape.rows;
        tsvm::cost(problem, Eigenpairs::cost(rows), (rows as f64).powi(2) / 2.0)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let context = setup.context;
        let points = tsvm::embedded(context, &format!("lds {}", self.rho), || {
            let mut gram = path_distances(distances(context)?, self.rho, context.progress());
            for entry in &mut gram.values {
                *entry = -0.5 * entry.powi(2);
            }
            let pairs = Eigenpairs::of_centred(gram)?;
            Ok((kept(&pairs.values), pairs))
        });
        self.margin.classifier(points?)
    }
}

/// Euclidean distances over their mean.
fn distances(context: &Context) -> Result<Matrix, GraphError> {
    let rows = context.input().shape().rows;
    let squares = context.separations(Metric::EUCLIDEAN)?;
    let mut distances = Matrix::from_fn(rows, rows, |a, b| squares.row(a)[b].sqrt());
    let mean = distances.column_means().iter().sum::<f64>() / rows as f64;
    divide(&mut distances.values, mean.max(f64::MIN_POSITIVE));
    Ok(distances)
}

fn path_distances(mut lengths: Matrix, rho: f64, progress: &dyn Progress) -> Matrix {
    let cost = |length: &mut f64| *length = libm::expm1((rho * *length).min(700.0));
    lengths.values.par_iter_mut().for_each(cost);
    shorten_paths(&mut lengths, progress);
    let distance = |cost: &mut f64| *cost = libm::log1p(*cost) / rho;
    lengths.values.par_iter_mut().for_each(distance);
    lengths
}

/// How many of the descending eigenvalues are kept.
fn kept(values: &[f64]) -> usize {
    let total: f64 = values.iter().sum();
    let mut rest = total;
    let is_minor = |&value: &f64| {
        rest -= value;
        value < 0.1 * values[0] && rest < 0.1 * total
    };
    values.iter().position(is_minor).unwrap_or(values.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_short_steps_beat_one_long_one() {
        let line = Matrix::from_fn(3, 3, |a, b| a.abs_diff(b) as f64);
        let distances = path_distances(line, 1.0, &());
        assert!((distances[0][2] - 1.489880).abs() < 1e-6);
        assert!((distances[0][1] - 1.0).abs() < 1e-12);
    }

    #[test]
    fn the_cut_needs_a_small_value_and_a_small_rest() {
        assert_eq!(kept(&[10.0, 5.0, 0.5, 0.1]), 2);
        assert_eq!(kept(&[10.0, 0.9, 0.9, 0.9, 0.9]), 3);
        assert_eq!(kept(&[10.0, 5.0]), 2);
    }
}
