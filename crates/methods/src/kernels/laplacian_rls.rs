use schemars::JsonSchema;
use semigraph_core::parameters::{ParameterError, Parameters};
use semigraph_core::{Cost, Graph};
use semigraph_graph::algebra::{Kernel, KernelName, Lu, Matrix, SparseMatrix, product};
use serde::{Deserialize, Serialize};

use crate::reduce::{
    Scores, {self},
};
use crate::{
    About, Classifier, GraphUse, Labels, Method, MethodCost, MethodError, Problem, Setup, linear,
    problem,
};

/// Laplacian regularised least squares (Belkin, Niyogi and Sindhwani 2006).
///
/// **Rule.** f = Kα fits the labels, is smooth in the kernel's sense, and varies little along the
/// graph: it minimises Σ (yᵢ − fᵢ)² + a‖f‖²_K + b fᵀLᵖf. So (JK + aI + bLᵖK)α = Y, where J marks the
/// labelled rows. In the paper's terms a = γ_A l and b = γ_I l/n².
///
/// **Defaults.** The normalised Laplacian, whose size does not depend on that of the weights.
///
/// **Cost.** One factorisation of aI + bLᵖK serves every split: with K̃ = K(aI + bLᵖK)⁻¹, f is the
/// ridge regression on the labels under the kernel K̃.
///
/// **Departures.** Y is 1 and 0 instead of ±1, which changes no decision.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LaplacianRls {
    /// The width of the Gaussian kernel.
    #[serde(flatten)]
    pub width: Kernel,
    /// The weight of smoothness in the space of the features.
    #[schemars(range(min = 1e-10, max = 1e6))]
    pub ambient: f64,
    /// The weight of smoothness along the graph; at 0 this is kernel ridge regression.
    #[schemars(range(min = 0, max = 1e6))]
    pub intrinsic: f64,
    /// Use I − D^−½ W D^−½ as the Laplacian, instead of D − W.
    pub normalised: bool,
    /// The power of the Laplacian; higher ones spare the smoothest functions more.
    #[schemars(range(min = 1, max = 8))]
    pub power: u32,
}

impl Default for LaplacianRls {
    fn default() -> Self {
        Self {
            width: Kernel::default(),
            ambient: 1e-6,
            intrinsic: 0.01,
            normalised: true,
            power: 1,
        }
    }
}

impl Parameters for LaplacianRls {
    fn validate(self) -> Result<Self, ParameterError> {
        let width = self.width.validate()?;
        Ok(Self { width, ..self })
    }
}

impl Method for LaplacianRls {
    const ABOUT: About = About {
        name: "laplacian-rls",
        version: 1,
        summary: "Laplacian regularised least squares: a kernel regression on the labels that also varies little along the graph.",
        assumes: "The rows lie near a manifold along which the class changes slowly.",
        cost: "Cubic time and rows × rows memory, for at most 10,000 rows; one factorisation serves all splits.",
        source: "Belkin, Niyogi and Sindhwani (2006)",
        graph: GraphUse::Weighted,
        ..About::DEFAULT
    };

    fn check_size(&self, problem: &Problem) -> Result<(), MethodError> {
        problem::needs_features(problem)?;
        problem::all_pairs(
            "`laplacian-rls`",
            problem.shape.rows,
            "rows",
            "`lgc` or `poisson`",
        )
    }

    fn cost(&self, problem: &Problem) -> MethodCost {
        let (rows, labelled, _) = problem.sizes();
        let products = 2e-10 * f64::from(self.power) * problem.arcs;
        MethodCost {
            prepare: Cost {
                bytes: 32.0 * rows * rows,
                seconds: rows * (products + 2e-11 * rows * rows),
            },
            run: problem.run_cost(
                40.0 * rows * labelled,
                rows * rows * (1e-9 + 5e-11 * labelled),
            ),
        }
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let context = setup.context;
        let kernel = context.shared(&format!("whole {:?}", self.width), None, || {
            let kernel = self.width.on(KernelName::Gaussian, context)?.whole();
            let bytes = kernel.bytes();
            Ok::<_, MethodError>((kernel, bytes))
        })?;
        let laplacian = self.laplacian(&*setup.graph()?);
        let mut penalty = laplacian.times(&kernel);
        for _ in 1..self.power {
            penalty = laplacian.times(&penalty);
        }
        for (at, row) in penalty.iter_mut().enumerate() {
            row.iter_mut().for_each(|entry| *entry *= self.intrinsic);
            row[at] += self.ambient;
        }
        let penalty = penalty.lu();
        reduce::classifier(move |labels| scores(&kernel, &penalty, labels))
    }
}

impl LaplacianRls {
    fn laplacian(&self, graph: &Graph) -> SparseMatrix {
        let degrees = graph.degrees();
        if !self.normalised {
            return SparseMatrix::new(graph, |_, _, weight| -weight, |at| degrees[at]);
        }
        let entry = |a: usize, b: usize, weight: f64| -weight / (degrees[a] * degrees[b]).sqrt();
        SparseMatrix::new(graph, entry, |at| f64::from(degrees[at] > 0.0))
    }
}

fn scores(kernel: &Matrix, penalty: &Lu, labels: &Labels) -> Result<Scores, MethodError> {
    let (rows, count) = (labels.rows(), labels.count());
    let mut units = Matrix::zeros(labels.row_count(), count);
    for (label, &row) in rows.iter().enumerate() {
        units[row as usize][label] = 1.0;
    }
    let responses = penalty.solve(units.view());
    let mut ridged = product(kernel.select(rows).view(), responses.view());
    (0..count).for_each(|at| ridged[at][at] += 1.0);
    let targets = Matrix::new(
        count,
        labels.class_count(),
        linear::one_hot(labels, |_| 1.0),
    );
    let alpha = product(responses.view(), ridged.lu().solve(targets.view()).view());
    let scores = product(kernel.view(), alpha.view());
    if scores.values.iter().all(|score| score.is_finite()) {
        return Ok(Scores::solved(scores));
    }
    Err(MethodError::Unsuitable(
        "the linear system is singular in double precision; raise `ambient` or set `normalised`"
            .into(),
    ))
}
