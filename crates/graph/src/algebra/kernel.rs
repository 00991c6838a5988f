//! Kernels between rows, computed in blocks from matrix products.

use std::sync::Arc;

use rayon::prelude::*;
use schemars::JsonSchema;
use semigraph_core::parameter_struct;
use semigraph_core::parameters::{ParameterError, Parameters};
use semigraph_core::vector::{VANISHED, decay, vectorised};
use serde::{Deserialize, Serialize};

use super::{Coordinates, Matrix};
use crate::{Context, GraphError, Metric, Search};

parameter_struct! {
    /// The width of a Gaussian kernel: the keys `sigma` and `width`, of which one is set once validated.
    ///
    /// Put it into a parameter struct with `#[serde(flatten)]`, and validate it there.
    #[derive(Copy)]
    pub struct Kernel {
        /// The σ of the Gaussian kernel exp(−d²/2σ²), in the units of the features.
        #[schemars(extend("exclusiveMinimum" = 0))]
        pub sigma: Option<f64>,
        /// Sets σ to this multiple of the root mean square distance between rows; 0.5 unless `sigma` is
        /// given.
        #[schemars(extend("exclusiveMinimum" = 0), range(max = 1000))]
        pub width: Option<f64>,
    }
}

/// The values of `kernel`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum KernelName {
    /// exp(−d²/2σ²).
    Gaussian,
    /// The inner product of the [`Coordinates`].
    Linear,
}

/// A kernel on one data set. It holds no matrix, but computes the blocks that are asked for.
#[derive(Debug, Clone)]
pub struct KernelMatrix {
    coordinates: Arc<Coordinates>,
    /// 1/2σ², in the units of the coordinates; `None` for the linear kernel.
    rate: Option<f64>,
}

impl Parameters for Kernel {
    fn validate(self) -> Result<Self, ParameterError> {
        match (self.sigma, self.width) {
            (Some(_), Some(_)) => Err(ParameterError::new(
                "width",
                "`sigma` and `width` both set the kernel's σ",
                "remove one of them",
            )),
            (sigma, width) => Ok(Self {
                sigma,
                width: width.or(sigma.is_none().then_some(Self::DEFAULT_WIDTH)),
            }),
        }
    }
}

impl Kernel {
    /// Makes 2σ² the total variance, as scikit-learn's default does for centred columns.
    const DEFAULT_WIDTH: f64 = 0.5;

    /// Validates it for the kernel `name`; the linear one has no width.
    pub fn validate_for(self, name: KernelName) -> Result<Self, ParameterError> {
        match name {
            KernelName::Gaussian => self.validate(),
            KernelName::Linear => Ok(Self::default()),
        }
    }

    /// The kernel `name` on the context's features. Refuses a σ under which most rows resemble no
    /// other.
    pub fn on(self, name: KernelName, context: &Context) -> Result<KernelMatrix, GraphError> {
        let coordinates = context.coordinates()?;
        // The mean square distance is twice the total variance.
        let spread = std::f64::consts::SQRT_2 * coordinates.unit();
        let width = self.width.unwrap_or(Self::DEFAULT_WIDTH);
        let width = self.sigma.map_or(width, |sigma| sigma / spread);
        let gaussian = name == KernelName::Gaussian;
        // At a greater width, few pairs can be far enough apart to vanish.
        if gaussian && width < 0.1 {
            refuse_if_vanishing(width * spread, context)?;
        }
        Ok(KernelMatrix {
            coordinates,
            rate: gaussian.then(|| (0.25 / (width * width)).min(f64::MAX)),
        })
    }
}

impl KernelMatrix {
    /// The kernel between every two of `rows`.
    pub fn among(&self, rows: &[u32]) -> Matrix {
        self.by_bands(rows, rows, rows.len(), |band| band)
    }

    /// The kernel between all rows.
    pub fn whole(&self) -> Matrix {
        self.among(&self.all_rows())
    }

    /// The kernel between all rows and `support`, times `coefficients`.
    pub fn expand(&self, support: &[u32], coefficients: &Matrix) -> Matrix {
        self.by_bands(&self.all_rows(), support, coefficients.columns(), |band| {
            band.times(coefficients)
        })
    }

    fn all_rows(&self) -> Vec<u32> {
        (0..self.coordinates.rows() as u32).collect()
    }

    /// Stacks what `finish` makes of each band of the kernel between `rows` and `others`.
    fn by_bands(
        &self,
        rows: &[u32],
        others: &[u32],
        columns: usize,
        finish: impl Fn(Matrix) -> Matrix + Sync,
    ) -> Matrix {
        const BAND: usize = 128;
        let norms = self.coordinates.squared_norms();
        let other_norms: Vec<f64> = others.iter().map(|&other| norms[other as usize]).collect();
        let inner_products = self.coordinates.inner_products(others);
        let mut result = Matrix::zeros(rows.len(), columns);
        let bands = result.values.par_chunks_mut(BAND * columns.max(1));
        bands.zip(rows.par_chunks(BAND)).for_each(|(result, rows)| {
            let mut band = inner_products(rows);
            if let Some(rate) = self.rate {
                for (entries, &row) in band.iter_mut().zip(rows) {
                    gaussian(entries, norms[row as usize], &other_norms, rate, f64::MAX);
                }
            }
            result.copy_from_slice(&finish(band).values);
        });
        result
    }
}

/// Turns one row's inner products with other rows into exp(−`rate` × squared distance), given the
/// squared norms. The exponent stops at `cap`.
pub fn gaussian(entries: &mut [f64], norm: f64, other_norms: &[f64], rate: f64, cap: f64) {
    vectorised(
        #[inline(always)]
        move || {
            for (entry, other) in entries.iter_mut().zip(other_norms) {
                // Not `clamp`, whose check of its bounds keeps the loop from vectorising.
                let exponent = rate * (norm + other - 2.0 * *entry).max(0.0);
                *entry = decay(exponent.min(cap));
            }
        },
    );
}

fn refuse_if_vanishing(sigma: f64, context: &Context) -> Result<(), GraphError> {
    let nearest = context.neighbours(Metric::EUCLIDEAN, Search::Auto, 1)?;
    let rows = nearest.rows();
    let mut squares: Vec<f64> = (0..rows).map(|row| nearest.of(row)[0].separation).collect();
    squares.sort_unstable_by(f64::total_cmp);
    let lost = rows - squares.partition_point(|&square| square <= 2.0 * VANISHED * sigma * sigma);
    if 2 * lost <= rows {
        return Ok(());
    }
    Err(GraphError::WeightsVanished {
        sigma,
        lost,
        rows,
        suggested: squares[rows / 2].sqrt(),
    })
}
