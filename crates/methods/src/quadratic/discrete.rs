use crate::lgc::Lgc;
use crate::linear;
use crate::prelude::*;

parameter_struct! {
    /// Discrete regularisation (Zhou and Schölkopf 2006), in its quadratic case.
    ///
    /// **Rule.** F minimises ½ Σ Wᵢⱼ‖Fᵢ/√dᵢ − Fⱼ/√dⱼ‖² + μ‖F − Y‖². That is [`Lgc`] with α = 1/(1 + μ),
    /// whose cost and departures it shares.
    ///
    /// **Defaults.** `mu` = 0.05.
    pub struct DiscreteRegularisation {
        /// The weight of fitting the labels against smoothness; labels carry farther near 0.
        #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e6))]
        pub mu: f64 = 0.05,
        /// Rescale each class's scores to its share of the labels.
        pub class_mass: bool,
    }
}

impl Parameters for DiscreteRegularisation {}

impl Method for DiscreteRegularisation {
    const ABOUT: About = About {
        name: "discrete-regularisation",
        version: 1,
        summary: "Trades fitting the labels against smoothness on the degree-normalised graph; it is `lgc` with alpha = 1/(1 + mu).",
        assumes: Lgc::ABOUT.assumes,
        cost: linear::COST,
        source: "Zhou and Schölkopf (2006)",
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        self.as_lgc().cost(problem)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        self.as_lgc().prepare(setup)
    }
}

impl DiscreteRegularisation {
    fn as_lgc(&self) -> Lgc {
        Lgc {
            alpha: 1.0 / (1.0 + self.mu),
            class_mass: self.class_mass,
        }
    }
}
