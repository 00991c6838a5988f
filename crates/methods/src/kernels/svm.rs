use schemars::JsonSchema;
use semigraph_core::parameters::{ParameterError, Parameters};
use semigraph_graph::algebra::{Kernel, KernelName};
use serde::{Deserialize, Serialize};

use super::smo;
use crate::{
    About, Classifier, GraphUse, Method, MethodCost, MethodError, Problem, Setup, problem, reduce,
};

/// The support vector machine (Cortes and Vapnik 1995), a supervised baseline.
///
/// **Rule.** For each class against the rest, f(x) = w·φ(x) + b minimises
/// ½‖w‖² + C Σ max(0, 1 − yᵢf(xᵢ)) over the labelled rows. A class scores (1 + f)/2.
///
/// **Defaults.** A Gaussian kernel whose width follows the data, and `c` = 100: with few labels a
/// small C gives every row to the commonest class.
///
/// **Cost.** The kernel among the labels, then between them and all rows, a band at a time.
///
/// **Departures.** The linear kernel is divided by the total variance, so that C has no units.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Svm {
    /// The similarity between rows.
    pub kernel: KernelName,
    /// The width of the `gaussian` kernel.
    #[serde(flatten)]
    pub width: Kernel,
    /// The cost of a label inside the margin; larger values fit the labels more closely.
    #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e9))]
    pub c: f64,
}

impl Default for Svm {
    fn default() -> Self {
        Self {
            kernel: KernelName::Gaussian,
            width: Kernel::default(),
            c: 100.0,
        }
    }
}

impl Parameters for Svm {
    fn validate(self) -> Result<Self, ParameterError> {
        let width = self.width.validate_for(self.kernel)?;
        Ok(Self { width, ..self })
    }
}

impl Method for Svm {
    const ABOUT: About = About {
        name: "svm",
        version: 1,
        summary: "Support vector machine: separates the labelled rows of each class from the rest by the widest margin.",
        assumes: "The labels alone outline a smooth boundary; the unlabelled rows only set the kernel's width.",
        cost: "Time in proportion to rows × labels × columns; labels × labels memory, for at most 10,000 labels.",
        source: "Cortes and Vapnik (1995)",
        graph: GraphUse::None,
        ..About::DEFAULT
    };

    fn check_size(&self, problem: &Problem) -> Result<(), MethodError> {
        problem::needs_features(problem)?;
        problem::all_pairs(
            "`svm`",
            problem.labelled,
            "labels",
            "`nearest-neighbour` or `poisson`",
        )
    }

    fn cost(&self, problem: &Problem) -> MethodCost {
        let (rows, labelled, classes) = problem.sizes();
        let kernel = labelled * (4e-11 * problem.shape.entries() as f64 + 2e-9 * rows);
        let pairs = labelled * labelled;
        MethodCost {
            prepare: problem.copy_of_features(),
            run: problem.run_cost(8.0 * pairs, kernel + 1e-8 * pairs * classes),
        }
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let (kernel, c) = (self.width.on(self.kernel, setup.context)?, self.c);
        reduce::classifier(move |labels| {
            let expand = |coefficients: &_| kernel.expand(labels.rows(), coefficients);
            Ok(smo::scores(labels, &kernel.among(labels.rows()), c, expand))
        })
    }
}
