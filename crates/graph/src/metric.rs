use schemars::JsonSchema;
use semigraph_core::parameter_struct;
use semigraph_core::parameters::{ParameterError, Parameters};
use serde::{Deserialize, Serialize};

parameter_struct! {
    /// How the distance between two rows is measured: the keys `metric` and `p`.
    ///
    /// Put it into a parameter struct with `#[serde(flatten)]`, and validate it there.
    #[derive(Copy)]
    pub struct Metric {
        /// The distance between rows; `cosine` is 1 minus the cosine of their angle.
        pub metric: MetricName,
        /// The exponent of the `minkowski` metric.
        #[schemars(range(min = 1, max = 32))]
        pub p: Option<f64>,
    }
}

/// The values of `metric`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MetricName {
    /// The root of the summed squared differences.
    #[default]
    Euclidean,
    /// 1 minus the cosine of the angle.
    Cosine,
    /// The summed absolute differences.
    Manhattan,
    /// The p-th root of the summed p-th powers of the absolute differences.
    Minkowski,
}

impl Metric {
    /// The Euclidean distance.
    pub const EUCLIDEAN: Self = Self::named(MetricName::Euclidean);
    /// The cosine distance.
    pub const COSINE: Self = Self::named(MetricName::Cosine);
    /// The Manhattan distance.
    pub const MANHATTAN: Self = Self::named(MetricName::Manhattan);

    /// The Minkowski distance of exponent `p`, from 1 to 32.
    pub const fn minkowski(p: f64) -> Self {
        Self {
            metric: MetricName::Minkowski,
            p: Some(p),
        }
    }

    const fn named(metric: MetricName) -> Self {
        Self { metric, p: None }
    }
}

impl Parameters for Metric {
    fn validate(self) -> Result<Self, ParameterError> {
        match (self.metric, self.p) {
            (MetricName::Minkowski, Some(1.0)) => Ok(Self::MANHATTAN),
            (MetricName::Minkowski, Some(2.0)) => Ok(Self::EUCLIDEAN),
            (MetricName::Minkowski, Some(p)) if (1.0..=32.0).contains(&p) => Ok(self),
            (MetricName::Minkowski, _) => Err(ParameterError::new(
                "metric",
                "the `minkowski` metric needs an exponent from 1 to 32",
                "give one, such as `p = 3`",
            )),
            (name, _) => Ok(Self::named(name)),
        }
    }
}
