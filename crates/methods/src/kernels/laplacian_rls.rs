use semigraph_core::vector::multiply;
use semigraph_graph::algebra::{Kernel, KernelName, Lu, Matrix, SparseMatrix};

use crate::linear;
use crate::prelude::*;
use crate::reduce::{self, Scores};

parameter_struct! {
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
    pub struct LaplacianRls {
        /// The width of the Gaussian kernel.
        #[serde(flatten)]
        pub width: Kernel,
        /// The weight of smoothness in the space of the features.
        #[schemars(range(min = 1e-10, max = 1e6))]
        pub ambient: f64 = 1e-6,
        /// The weight of smoothness along the graph; at 0 this is kernel ridge regression.
        #[schemars(range(min = 0, max = 1e6))]
        pub intrinsic: f64 = 0.01,
        /// Use I − D^−½ W D^−½ as the Laplacian, instead of D − W.
        pub normalised: bool = true,
        /// The power of the Laplacian; higher ones spare the smoothest functions more.
        #[schemars(range(min = 1, max = 8))]
        pub power: u32 = 1,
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
        needs_features: true,
        quick_rows: |_, _| 1500,
        ..About::DEFAULT
    };

    fn check_size(&self, problem: &Problem) -> Result<(), MethodError> {
        problem.check_rows("`laplacian-rls`", "`lgc` or `poisson`")
    }

    fn cost(&self, problem: &Problem) -> MethodCost {
        let (rows, labelled, _) = problem.sizes();
        let products = 15.0 * f64::from(self.power) * problem.arcs + 1.5 * rows * rows;
        let prepare = rows * (32.0 * rows * BYTE + products * FLOP);
        let run = 40.0 * labelled * BYTE + rows * (2.0 * STREAMED + 4.0 * labelled * FLOP);
        problem.cost(prepare, rows * run)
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
        multiply(&mut penalty.values, self.intrinsic);
        penalty.add_to_diagonal(self.ambient);
        context.progress().stop_if_cancelled();
        let penalty = penalty.lu();
        reduce::classifier(move |labels, _| scores(&kernel, &penalty, labels))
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
    let responses = penalty.solve(&units);
    let mut ridged = kernel.select(rows).times(&responses);
    ridged.add_to_diagonal(1.0);
    let weights = ridged.lu().solve(&linear::one_hot(labels, |_| 1.0));
    let scores = kernel.times(&responses.times(&weights));
    if scores.values.iter().all(|score| score.is_finite()) {
        return Ok(Scores::solved(scores));
    }
    Err(MethodError::Unsuitable(
        "the linear system is singular in double precision; raise `ambient` or set `normalised`"
            .into(),
    ))
}
