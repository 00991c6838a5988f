//! Exact distances. Every neighbour list and weight is defined by the arithmetic in this file.

pub(crate) mod band;
pub(crate) mod search;

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use semigraph_core::memory::prefetch;
use semigraph_core::parameters::Parameters;
use semigraph_core::{Features, Row, Shape};

use self::search::Sketch;
use crate::{GraphError, Metric, MetricName};

/// Features under a metric.
///
/// Rows are compared by their *separation*, the distance before its root is taken: the squared
/// distance under `euclidean`, its p-th power under `minkowski`, and otherwise the distance itself.
/// It has the same bits on every CPU, in either order of the rows, stored dense or sparse.
#[derive(Debug)]
pub struct Space {
    features: Arc<Features>,
    metric: Metric,
    /// The power that turns a distance into a separation.
    exponent: f64,
    /// Filled under `cosine` only.
    squared_norms: Vec<f64>,
    /// The largest absolute value among the features.
    largest: f64,
    sketch: OnceLock<Sketch>,
}

impl Space {
    /// Refuses features whose distances would overflow, underflow or be undefined.
    pub fn new(features: Arc<Features>, metric: Metric) -> Result<Self, GraphError> {
        let metric = metric.validate()?;
        let exponent = match metric.metric {
            MetricName::Euclidean => 2.0,
            _ => metric.p.unwrap_or(1.0),
        };
        let pieces = features.values().par_chunks(1 << 16);
        // The bits of absolute values order as they do, and integer maxima vectorise.
        let largest = pieces
            .filter_map(|values| values.iter().map(|value| value.abs().to_bits()).max())
            .max();
        let mut space = Self {
            largest: f64::from_bits(largest.unwrap_or(0)),
            sketch: OnceLock::new(),
            features,
            metric,
            exponent,
            squared_norms: Vec::new(),
        };
        space.check_magnitude()?;
        if metric == Metric::COSINE {
            space.squared_norms = (0..space.rows())
                .map(|row| space.sum(row, row, |a, b| a * b))
                .collect();
            if let Some(row) = space.squared_norms.iter().position(|&norm| norm < 1e-150) {
                return Err(GraphError::ZeroRow { row });
            }
        }
        Ok(space)
    }

    /// The features.
    pub fn features(&self) -> &Features {
        &self.features
    }

    /// The metric.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.features.rows()
    }

    /// The distance between two rows.
    pub fn distance(&self, a: usize, b: usize) -> f64 {
        self.distance_at(self.separation(a, b))
    }

    /// The separation of two rows.
    pub fn separation(&self, a: usize, b: usize) -> f64 {
        self.inlined_separation(a, b)
    }

    /// Starts loading the beginning of a row; the processor then fetches the rest by itself.
    #[inline]
    pub(crate) fn prefetch(&self, row: usize) {
        let (Row::Dense(values) | Row::Sparse(_, values)) = self.features.row(row);
        (0..values.len().min(64))
            .step_by(8)
            .for_each(|at| prefetch(values, at));
    }

    /// For loops that are compiled once per instruction set.
    #[inline(always)]
    pub(crate) fn inlined_separation(&self, a: usize, b: usize) -> f64 {
        match self.metric.metric {
            MetricName::Euclidean => self.sum(a, b, |x, y| (x - y) * (x - y)),
            MetricName::Manhattan => self.sum(a, b, |x, y| (x - y).abs()),
            MetricName::Minkowski => self.sum(a, b, |x, y| power((x - y).abs(), self.exponent)),
            MetricName::Cosine => {
                let norms = (self.squared_norms[a] * self.squared_norms[b]).sqrt();
                (1.0 - self.sum(a, b, |x, y| x * y) / norms).max(0.0)
            }
        }
    }

    /// The distance of rows with this separation.
    #[inline]
    pub fn distance_at(&self, separation: f64) -> f64 {
        match self.metric.metric {
            MetricName::Euclidean => separation.sqrt(),
            MetricName::Manhattan | MetricName::Cosine => separation,
            MetricName::Minkowski => libm::pow(separation, 1.0 / self.exponent),
        }
    }

    /// The squared distance of rows with this separation.
    #[inline]
    pub fn squared_distance_at(&self, separation: f64) -> f64 {
        if self.metric.metric == MetricName::Euclidean {
            return separation;
        }
        let distance = self.distance_at(separation);
        distance * distance
    }

    /// The separation of rows at this distance, up to rounding.
    pub(crate) fn separation_at(&self, distance: f64) -> f64 {
        power(distance, self.exponent)
    }

    pub(crate) fn shape(&self) -> Shape {
        self.features.shape()
    }

    /// Not `get_or_init`, which would hold a lock across parallel work.
    pub(crate) fn sketch(&self) -> &Sketch {
        self.sketch.get().unwrap_or_else(|| {
            let sketch = Sketch::new(self);
            self.sketch.get_or_init(|| sketch)
        })
    }

    /// The same coordinates in fewer columns, if that saves many.
    pub(crate) fn without_empty_columns(&self) -> Option<Self> {
        Some(Self {
            features: Arc::new(self.features.without_empty_columns()?),
            squared_norms: self.squared_norms.clone(),
            sketch: OnceLock::new(),
            ..*self
        })
    }

    /// Visits a row's stored *coordinates*: its values, scaled to length 1 under `cosine`.
    pub(crate) fn coordinates(&self, row: usize, mut visit: impl FnMut(usize, f64)) {
        let stretch = self.stretch(row);
        let entries = self.features.row(row).entries();
        entries.for_each(|(column, value)| visit(column, value * stretch));
    }

    /// The factor that turns a row's values into its coordinates.
    pub(crate) fn stretch(&self, row: usize) -> f64 {
        self.squared_norms
            .get(row)
            .map_or(1.0, |norm| 1.0 / norm.sqrt())
    }

    /// No coordinate is larger than this, rounding aside.
    pub(crate) fn largest_coordinate(&self) -> f64 {
        match self.metric {
            Metric::COSINE => 1.0,
            _ => self.largest,
        }
    }

    /// The most that the squared Euclidean distance between the coordinates of two rows with this
    /// separation can be, with room for rounding and underflow.
    #[inline]
    pub(crate) fn squared_span(&self, separation: f64) -> f64 {
        let columns = self.features.columns() as f64;
        let span = match self.metric.metric {
            MetricName::Euclidean | MetricName::Manhattan => self.squared_distance_at(separation),
            MetricName::Cosine => 2.0 * separation + 8.0 * (columns + 8.0) * f64::EPSILON,
            MetricName::Minkowski => {
                let between_norms = libm::pow(columns, (1.0 - 2.0 / self.exponent).max(0.0));
                between_norms * self.squared_distance_at(separation + f64::MIN_POSITIVE)
            }
        };
        span * (1.0 + 1e-9) + f64::MIN_POSITIVE
    }

    fn check_magnitude(&self) -> Result<(), GraphError> {
        let (values, largest) = (self.features.values(), self.largest);
        // Weights square any distance, and the cosine multiplies two squared norms.
        let highest_power = match self.metric.metric {
            MetricName::Cosine => 4.0,
            _ => self.exponent.max(2.0),
        };
        if largest == 0.0 || (1e-240..=1e280).contains(&power(largest, highest_power)) {
            return Ok(());
        }
        let at = values.iter().position(|value| value.abs() == largest);
        let at = at.expect("the largest value is one of the values");
        let (row, column) = self.features.position(at);
        Err(GraphError::Magnitude {
            row,
            column,
            value: values[at],
        })
    }

    /// Sums `term` over the columns of two rows; `term(0, 0)` must be 0.
    ///
    /// Column `c` goes to lane `c % LANES`, so that the sum vectorises without being reordered.
    #[inline(always)]
    fn sum(&self, a: usize, b: usize, term: impl Fn(f64, f64) -> f64) -> f64 {
        let mut lanes = [0.0; LANES];
        match (self.features.row(a), self.features.row(b)) {
            (Row::Dense(a), Row::Dense(b)) => {
                let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
                for (a, b) in a.iter().zip(b) {
                    for lane in 0..LANES {
                        lanes[lane] += term(a[lane], b[lane]);
                    }
                }
                for (lane, (&x, &y)) in lanes.iter_mut().zip(a_rest.iter().zip(b_rest)) {
                    *lane += term(x, y);
                }
            }
            (Row::Sparse(a_columns, a), Row::Sparse(b_columns, b)) => {
                let (mut i, mut j) = (0, 0);
                while i < a.len() && j < b.len() {
                    let column = a_columns[i].min(b_columns[j]);
                    let (in_a, in_b) = (a_columns[i] == column, b_columns[j] == column);
                    // Masks, because a branch here would be mispredicted half of the time.
                    let kept = |value: f64, held: bool| {
                        f64::from_bits(value.to_bits() & u64::from(held).wrapping_neg())
                    };
                    lanes[column as usize % LANES] += term(kept(a[i], in_a), kept(b[j], in_b));
                    i += usize::from(in_a);
                    j += usize::from(in_b);
                }
                let a_rest = a_columns[i..].iter().zip(&a[i..]);
                for (&column, &value) in a_rest.chain(b_columns[j..].iter().zip(&b[j..])) {
                    lanes[column as usize % LANES] += term(value, 0.0);
                }
            }
            _ => unreachable!("the rows of one matrix are stored alike"),
        }
        sum_of_lanes(lanes)
    }
}

const LANES: usize = 8;

#[inline(always)]
fn sum_of_lanes([a, b, c, d, e, f, g, h]: [f64; LANES]) -> f64 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// `base` to the power `exponent`; whole exponents multiply, which keeps ties between integers.
#[inline]
fn power(base: f64, exponent: f64) -> f64 {
    let whole = exponent as u32;
    if f64::from(whole) == exponent {
        (1..whole).fold(base, |product, _| product * base)
    } else {
        libm::pow(base, exponent)
    }
}
