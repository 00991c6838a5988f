//! A single-precision copy of the features whose estimates never exceed the true separations.
//!
//! With u = 2⁻²⁴, an overlap of m terms is off by at most m·u·(|x|² + |y|²)/2 in any order of
//! summation, rounding the coordinates moves a squared distance by at most 4u·(|x|² + |y|²), and the
//! last three operations add less than 8u·(|x|² + |y|²). The same holds of minima and 1-norms. Each
//! offset is therefore lowered by (m + 16)·2u of itself, twice what is needed. Centring on the median
//! keeps the norms, and so the slack, small, whatever outliers there are; it also keeps zeros zero.
//!
//! On a [`Grid`] the same holds of the rounded points, and [`Sketch::bound`] allows for the rounding.

use rayon::prelude::*;
use semigraph_core::vector::InstructionSet;
use semigraph_core::{Buckets, Row};

use super::grid::Grid;
use super::points::{Form, Layout, Points};
use super::spread;
use crate::{Metric, Space};

/// Values are scaled to reach about this size, and dropped below its inverse. No product then
/// overflows or is subnormal.
const RANGE: f64 = (1_u64 << 40) as f64;

#[derive(Debug, Clone)]
pub(crate) struct Sketch {
    pub(super) points: Points,
    /// Whether estimates are the separations themselves, as they are for small whole numbers.
    pub(super) is_exact: bool,
    /// The estimate that stands for a (squared) distance of 1; a power of two if exact.
    pub(super) unit: f64,
    /// The farthest that a [`Grid`] has moved a point.
    blur: f64,
}

impl Sketch {
    pub(crate) fn new(space: &Space) -> Self {
        // The kernel has tables by column, and hashed features can have billions of empty ones.
        if let Some(narrower) = space.without_empty_columns() {
            return Self::new(&narrower);
        }
        let (centre, density) = Centre::of(space);
        let form = match space.metric() {
            Metric::MANHATTAN => Form::SparseMinima,
            _ if density < 0.35 || space.features().is_sparse() => Form::SparseProducts,
            _ => Form::DenseProducts,
        };
        let by_sign = form == Form::SparseMinima;
        let layout = Layout {
            columns: space.features().columns() * if by_sign { 2 } else { 1 },
            form,
            paired: false,
            instructions: InstructionSet::new(),
        };
        let scale = libm::scalbn(RANGE, -libm::frexp(space.largest_coordinate()).1);
        let mut points = Points::new(layout, space.rows(), |row, entries| {
            centre.subtract(space, row, scale, entries);
            if form != Form::DenseProducts {
                drop_zeros(entries);
            }
            if by_sign {
                for (column, value) in entries {
                    (*column, *value) = (2 * *column + u32::from(*value < 0.0), value.abs());
                }
            }
        });
        let mut unit = if by_sign { scale } else { scale * scale };
        // Every sum stays a whole number below 2²⁴.
        let small = |&offset: &f32| f64::from(offset) <= unit * f64::from(1 << 22);
        let whole = |values: &[f64]| values.iter().all(|&value| f64::from(value as i32) == value);
        let is_exact = matches!(space.metric(), Metric::EUCLIDEAN | Metric::MANHATTAN)
            && points.offsets.iter().all(small)
            && space.features().values().par_chunks(1 << 16).all(whole);
        let mut blur = 0.0;
        if let Some(grid) = Grid::of(&points, is_exact) {
            (points, blur) = (grid.points, grid.blur);
            unit *= grid.stretch * grid.stretch;
        }
        if !is_exact {
            lower_offsets(&mut points);
        }
        Self {
            points,
            is_exact,
            unit,
            blur,
        }
    }

    /// An estimate that no pair of at most this separation exceeds.
    pub(super) fn bound(&self, space: &Space, separation: f64) -> f32 {
        let length = match self.points.layout.form {
            Form::SparseMinima => separation,
            _ => space.squared_span(separation),
        };
        let blurred = (length * self.unit).sqrt() + 2.0 * self.blur;
        ((blurred * blurred) as f32).next_up()
    }
}

fn lower_offsets(points: &mut Points) {
    // Covers the values that were dropped for being tiny.
    let floor = points.layout.columns as f64 * 4.0 / RANGE;
    for point in 0..points.count() {
        let terms = points.words(point as u32).len() as f64;
        let kept = 1.0 - (terms + 16.0) * f64::from(f32::EPSILON);
        points.offsets[point] = (f64::from(points.offsets[point]) * kept - floor) as f32;
    }
}

/// Without a branch, which half-empty rows would mispredict.
fn drop_zeros(entries: &mut Vec<(u32, f32)>) {
    let mut kept = 0;
    for at in 0..entries.len() {
        let entry = entries[at];
        entries[kept] = entry;
        kept += usize::from(entry.1 != 0.0);
    }
    entries.truncate(kept);
}

/// The median of each coordinate over a sample of rows.
struct Centre {
    medians: Vec<f64>,
    /// The columns whose median is not zero.
    shifted: Vec<u32>,
}

impl Centre {
    /// The centre, and the share of the sample's coordinates that differ from it.
    fn of(space: &Space) -> (Self, f64) {
        let columns = space.features().columns();
        let (mut entries, mut sampled) = (Vec::new(), 0);
        for row in spread(space.rows(), 63) {
            space.coordinates(row, |column, value| entries.push((column as u32, value)));
            sampled += 1;
        }
        let mut by_column = Buckets::new(columns, entries.into_iter());
        let mut differing = 0;
        let median = |stored: &mut [f64]| {
            let middle = stored.len() / 2;
            // A column that is mostly left out stays as it is.
            let median = match 2 * stored.len() > sampled {
                true => *stored.select_nth_unstable_by(middle, f64::total_cmp).1,
                false => 0.0,
            };
            differing += stored.iter().filter(|&&value| value != median).count();
            median
        };
        let medians: Vec<f64> = by_column.all_mut().into_iter().map(median).collect();
        let shifted = (0..columns as u32)
            .filter(|&column| medians[column as usize] != 0.0)
            .collect();
        let density = differing as f64 / (columns * sampled).max(1) as f64;
        (Self { medians, shifted }, density)
    }

    /// Writes a row's coordinates, centred and scaled, in ascending columns.
    fn subtract(&self, space: &Space, row: usize, scale: f64, entries: &mut Vec<(u32, f32)>) {
        let stretch = space.stretch(row);
        let entry = |column: u32, value: f64, median: f64| {
            let value = (value * stretch - median) * scale;

            let is_tiny = value.abs() < 1.0 / RANGE;
            (column, if is_tiny { 0.0 } else { value as f32 })
        };
        match space.features().row(row) {
            Row::Dense(values) => {
                let cells = values.iter().zip(&self.medians).enumerate();
                entries.extend(
                    cells.map(|(column, (&value, &median))| entry(column as u32, value, median)),
                );
            }
            stored @ Row::Sparse(columns, _) => {
                let shifted = self.shifted.iter();
                let absent = shifted.filter(|column| columns.binary_search(column).is_err());
                let cells = stored.entries().chain(absent.map(|&at| (at as usize, 0.0)));
                entries.extend(cells.map(|(at, value)| entry(at as u32, value, self.medians[at])));
                entries.sort_unstable_by_key(|entry| entry.0);
            }
        }
    }
}
