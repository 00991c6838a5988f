use schemars::JsonSchema;
use semigraph_core::parameters::Parameters;
use semigraph_core::vector::dot;
use semigraph_graph::algebra::{Eigenpairs, Matrix, product};
use serde::{Deserialize, Serialize};

use super::FOR_ANY_CLASSES;
use crate::kernels::smo;
use crate::{
    About, Classifier, GraphUse, Method, MethodCost, MethodError, Problem, Setup, problem,
};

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
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ClusterKernel {
    /// `step` keeps the leading eigenvectors at equal weight and drops the rest; `poly-step` takes
    /// the root of the leading eigenvalues and squares the rest.
    pub transfer: Transfer,
    /// How many eigenvectors lead; by default one per class (up to 32) for `step`, and 10 more than
    /// there are labels for `poly-step`.
    #[schemars(range(min = 1, max = 1000))]
    pub dimensions: Option<usize>,
    /// The cost of a label inside the margin.
    #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e9))]
    pub c: f64,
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

impl Default for ClusterKernel {
    fn default() -> Self {
        Self {
            transfer: Transfer::Step,
            dimensions: None,
            c: 100.0,
        }
    }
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
        graph: GraphUse::Weighted,
        ..About::DEFAULT
    };

    fn check_size(&self, problem: &Problem) -> Result<(), MethodError> {
        problem::all_pairs(
            "`cluster-kernel`",
            problem.labelled,
            "labels",
            "`eigenmaps`",
        )?;
        if self.transfer == Transfer::Step {
            return Ok(());
        }
        problem::all_pairs(
            "`poly-step`",
            problem.shape.rows,
            "rows",
            "`transfer = \"step\"`",
        )
    }

    fn cost(&self, problem: &Problem) -> MethodCost {
        let ((rows, labelled, classes), count) = (problem.sizes(), self.count(problem.shape.rows));
        super::cost(
            problem,
            count,
            3e-9 * rows * count as f64 + 1e-8 * labelled * labelled * classes,
        )
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let (graph, method) = (setup.graph()?, self.clone());
        let count = self.count(graph.vertices());
        super::classifier(
            setup.context,
            &graph,
            (1.0, count),
            move |spectrum, labels| {
                let leading = method.dimensions.unwrap_or(match method.transfer {
                    Transfer::Step => labels.class_count(),
                    Transfer::PolyStep => labels.count() + 10,
                });
                let points = method.transfer.points(&spectrum.pairs, leading);
                let labelled = points.select(labels.rows());
                let gram = product(labelled.view(), labelled.view().transpose());
                Ok(smo::scores(labels, &gram, method.c, |coefficients| {
                    let normals = product(labelled.view().transpose(), coefficients.view());
                    product(points.view(), normals.view())
                }))
            },
        )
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
            point.iter_mut().for_each(|entry| *entry *= scale);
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
        let pairs = Spectrum::new(&graph, 1.0, 2).unwrap().pairs;
        for (leading, expected) in [(2, 0.337889), (1, 0.886819)] {
            let points = Transfer::PolyStep.points(&pairs, leading);
            assert!((dot(&points[0], &points[1]) - expected).abs() < 1e-6);
        }
    }
}
