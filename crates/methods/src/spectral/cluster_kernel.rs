use semigraph_core::vector::{dot, multiply};
use semigraph_graph::algebra::{Eigenpairs, Matrix};

use super::FOR_ANY_CLASSES;
use crate::kernels::smo;
use crate::prelude::*;

parameter_struct! {
    /// The cluster kernel (Chapelle, Weston and Schölkopf 2003), under which the rows of a cluster look
    /// alike.
    ///
    /// **Rule.** K is the graph's weights with 1 on the diagonal, and D^−½ K D^−½ = UΛUᵀ. A transfer
    /// function turns Λ into Φ, the rows of UΦ^½ are scaled to unit length, and a support vector machine
    /// is trained on the labelled ones.
    ///
    /// **Defaults.** The `step` function with one eigenvector per class, and `c` = 100.
    ///
    /// **Cost.** The eigenvectors, which serve every split: a few for `step`, all for `poly-step`.
    ///
    /// **Departures.** Any graph may stand for the paper's, which is `rbf`; negative eigenvalues count
    /// as zero. Each component is solved on its own.
    pub struct ClusterKernel {
        /// `step` keeps the leading eigenvectors at equal weight and drops the rest; `poly-step` takes
        /// the root of the leading eigenvalues and squares the rest.
        pub transfer: Transfer = Transfer::Step,
        /// How many eigenvectors lead; by default one per class (up to 32) for `step`, and 10 more than
        /// there are labels for `poly-step`.
        #[schemars(range(min = 1, max = 1000))]
        pub dimensions: Option<usize>,
        /// The cost of a label inside the margin.
        #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e9))]
        pub c: f64 = 100.0,
    }
}

/// The values of `transfer`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Transfer {
    /// 1, then 0.
    Step,
    /// √λ, then λ².
    PolyStep,
}

impl Parameters for ClusterKernel {}

impl Method for ClusterKernel {
    const ABOUT: About = About {
        name: "cluster-kernel",
        version: 2,
        summary: "Trains a support vector machine on a kernel, made from the graph's eigenvectors, under which the rows of a cluster look alike.",
        assumes: "The rows form a few clusters, each of one class; set `dimensions` to their number.",
        cost: "`step` takes some hundred passes over the edges per eigenvector, once for all splits. `poly-step` needs cubic time and rows × rows memory, for at most 10,000 rows.",
        source: "Chapelle, Weston and Schölkopf (2003)",
        quick_rows: |_, _| 50_000,
        ..About::DEFAULT
    };

    fn check_size(&self, problem: &Problem) -> Result<(), MethodError> {
        problem.check_labels("`cluster-kernel`", "`eigenmaps`")?;
        if self.transfer == Transfer::Step {
            return Ok(());
        }
        problem.check_rows("`poly-step`", "`transfer = \"step\"`")
    }

    fn cost(&self, problem: &Problem) -> MethodCost {
        let ((rows, labelled, classes), count) = (problem.sizes(), self.count(problem.shape.rows));
        let values = 6.0 * rows * count as f64 + 20.0 * labelled * labelled * classes;
        super::cost(problem, count, values * STREAMED)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let (method, count) = (self.clone(), self.count(setup.context.input().shape().rows));
        super::classifier(setup, (1.0, count), move |spectrum, labels, progress| {
            let leading = method.dimensions.unwrap_or(match method.transfer {
                Transfer::Step => labels.class_count(),
                Transfer::PolyStep => labels.count() + 10,
            });
            let points = method.transfer.points(&spectrum.pairs, leading);
            let labelled = points.select(labels.rows());
            let gram = labelled.times_transposed(&labelled);
            let expand = |weights: &_| points.times(&labelled.transposed_times(weights));
            Ok(smo::scores(labels, &gram, method.c, progress, &expand))
        })
    }
}

impl ClusterKernel {
    fn count(&self, rows: usize) -> usize {
        match self.transfer {
            Transfer::Step => self.dimensions.unwrap_or(FOR_ANY_CLASSES),
            Transfer::PolyStep => rows,
        }
    }
}

impl Transfer {
    /// The rows of UΦ^½ at unit length.
    fn points(self, pairs: &Eigenpairs, leading: usize) -> Matrix {
        let root = |(at, &value): (usize, &f64)| match (self, at < leading) {
            (Self::Step, kept) => kept.then_some(1.0),
            (Self::PolyStep, true) => (value > 0.0).then(|| value.sqrt().sqrt()),
            (Self::PolyStep, false) => (value > 0.0).then_some(value),
        };
        let roots: Vec<f64> = pairs.values.iter().enumerate().map_while(root).collect();
        let mut points = Matrix::from_fn(pairs.vectors.rows(), roots.len(), |row, column| {
            roots[column] * pairs.vectors[row][column]
        });
        // No row is zero, since the first eigenvector is positive.
        for point in points.iter_mut() {
            let scale = dot(point, point).sqrt().recip();
            multiply(point, scale);
        }
        points
    }
}

#[cfg(test)]
mod tests {
    use semigraph_core::Graph;

    use semigraph_graph::algebra::Spectrum;

    use super::*;

    #[test]
    fn two_points_a_sigma_apart_have_the_known_similarity() {
        let graph = Graph::undirected(2, [(0, 1, libm::exp(-0.5))]).unwrap();
        let pairs = Spectrum::new(&graph, 1.0, 2, &()).unwrap().pairs;
        for (leading, expected) in [(2, 0.337889), (1, 0.886819)] {
            let points = Transfer::PolyStep.points(&pairs, leading);
            assert!((dot(&points[0], &points[1]) - expected).abs() < 1e-6);
        }
    }
}
