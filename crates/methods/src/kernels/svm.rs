use semigraph_graph::algebra::{Kernel, KernelName};

use super::smo;
use crate::prelude::*;
use crate::reduce;

parameter_struct! {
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
    pub struct Svm {
        /// The similarity between rows.
        pub kernel: KernelName = KernelName::Gaussian,
        /// The width of the `gaussian` kernel.
        #[serde(flatten)]
        pub width: Kernel,
        /// The cost of a label inside the margin; larger values fit the labels more closely.
        #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e9))]
        pub c: f64 = 100.0,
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
        needs_features: true,
        quick_rows: |_, _| 40_000,
        ..About::DEFAULT
    };

    fn check_size(&self, problem: &Problem) -> Result<(), MethodError> {
        problem.check_labels("`svm`", "`nearest-neighbour` or `poisson`")
    }

    fn cost(&self, problem: &Problem) -> MethodCost {
        let (rows, labelled, classes) = problem.sizes();
        let column = 3.0 * problem.shape.entries() as f64 * FLOP + rows / 3.0 * EXPONENTIAL;
        let training = labelled * labelled * (8.0 * BYTE + 20.0 * classes * STREAMED);
        problem.cost(problem.copy_of_features(), labelled * column + training)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let (kernel, c) = (self.width.on(self.kernel, setup.context)?, self.c);
        reduce::classifier(move |labels, progress| {
            let expand = |coefficients: &_| kernel.expand(labels.rows(), coefficients);
            let gram = kernel.among(labels.rows());
            Ok(smo::scores(labels, &gram, c, progress, &expand))
        })
    }
}
