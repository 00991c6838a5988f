//! What kind of columns a table has, and how they are made comparable.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::{Features, Measure};
use semigraph_graph::pca::{Moments, PrincipalComponents};

use super::Points;
use crate::MethodError;

/// A table with the moments of its columns. Weights, one per column, select and scale them.
#[derive(Debug)]
pub(in crate::auto) struct Columns {
    pub features: Arc<Features>,
    pub moments: Moments,
}

/// Two rows that differ in a two-valued column are as far apart as two random values of a
/// standardised one. Standardising it instead would make its rare value an outlier.
const TWO_VALUED_RANGE: f64 = std::f64::consts::SQRT_2;
/// Columns in one unit, such as pixels, have ranges within this factor of each other.
const EVEN_RANGES: f64 = 4.0;

impl Columns {
    pub fn new(features: Arc<Features>) -> Self {
        let moments = Moments::of(&features);
        Self { features, moments }
    }

    /// The columns that vary, and that are or are not the terms of a text.
    pub fn varying(&self, terms: bool) -> Vec<usize> {
        let is_wanted = |&column: &usize| {
            self.moments.deviations[column] > 0.0
                && (self.features.measure(column) == Measure::Term) == terms
        };
        (0..self.features.columns()).filter(is_wanted).collect()
    }

    /// Whether these columns count words or the like: they are many, never negative and mostly zero.
    pub fn are_counts(&self, columns: &[usize], most_stored: f64) -> bool {
        let stored: f64 = columns.iter().map(|&at| self.moments.stored[at]).sum();
        let is_count = |&column: &usize| {
            self.moments.extremes[column].0 >= 0.0
                && self.features.measure(column) != Measure::Indicator
        };
        columns.len() > 100
            && stored < most_stored * (columns.len() * self.features.rows()) as f64
            && columns.iter().all(is_count)
    }

    /// Whether these columns measure different things, as a business table's do and pixels do not.
    pub fn are_mixed(&self, columns: &[usize]) -> bool {
        let range = |&column: &usize| self.half_range(column) * self.unit(column);
        let ranges = columns.iter().map(range).sorted_by(f64::total_cmp);
        let ranges = ranges.collect_vec();
        let two_valued = columns.iter().filter(|&&at| self.moments.two_valued[at]);
        let are_uneven = |widest: &f64| *widest > EVEN_RANGES * ranges[(ranges.len() - 1) / 4];
        10 * two_valued.count() > columns.len() || ranges.last().is_some_and(are_uneven)
    }

    /// Weights that restore the units of the user's file, with the widest column at unit variance.
    pub fn raw_weights(&self, columns: &[usize]) -> Vec<f64> {
        let deviation = |&column: &usize| self.moments.deviations[column] * self.unit(column);
        let widest = columns.iter().map(deviation).fold(0.0, f64::max);
        self.weights(columns, |column| self.unit(column) / widest)
    }

    /// Weights that standardise.
    pub fn standard_weights(&self, columns: &[usize]) -> Vec<f64> {
        self.weights(columns, |column| match self.moments.two_valued[column] {
            true => TWO_VALUED_RANGE / 2.0 / self.half_range(column),
            false => self.moments.deviations[column].recip(),
        })
    }

    /// Of these columns, the `most` that vary most under `weights`, in their order.
    pub fn widest(&self, columns: &[usize], weights: &[f64], most: usize) -> Vec<usize> {
        let deviation = |column: usize| (self.moments.deviations[column] * weights[column]) as f32;
        let descending = |&&a: &&usize, &&b: &&usize| deviation(b).total_cmp(&deviation(a));
        let widest = columns.iter().sorted_by(descending).take(most);
        widest.copied().sorted().collect()
    }

    /// A centred and weighted copy of some columns.
    pub fn points(&self, columns: &[usize], weights: &[f64]) -> Points {
        let mut places = vec![None; weights.len()];
        (columns.iter().enumerate()).for_each(|(place, &column)| places[column] = Some(place));
        let scale = |column: usize, value: f64| {
            (value * weights[column] - self.moments.means[column] * weights[column]) as f32
        };
        let blank = columns.iter().map(|&at| scale(at, 0.0)).collect_vec();
        Points::from_fn(self.features.rows(), columns.len(), &|row, slots| {
            slots.copy_from_slice(&blank);
            self.features
                .row(row)
                .entries()
                .for_each(|(column, value)| {
                    if let Some(place) = places[column] {
                        slots[place] = scale(column, value);
                    }
                });
        })
    }

    /// About the first `most` principal components of a table that is too wide to copy.
    pub fn components(&self, weights: &[f64], most: usize) -> Result<Arc<Points>, MethodError> {
        // The axes may take 400 MB.
        let most = most.min((50_000_000 / weights.len()).max(8));
        let found = PrincipalComponents::new(&self.features, &self.moments, weights, most)?;
        let count = found.variances().len();
        let points = match count {
            0 => Points::from_fn(self.features.rows(), 1, &|_, _| ()),
            _ => Points::from_blocks(self.features.rows(), count, &|rows| found.project(rows)),
        };
        Ok(points.into())
    }

    /// The table under the root of each column's inverse document frequency, with rows of unit length.
    pub fn by_rarity(&self) -> Result<Self, MethodError> {
        let rows = self.features.rows() as f64;
        let rarity = |stored: &f64| ((2.0 + rows) / (1.0 + stored)).ln().sqrt();
        Self::with_unit_rows(
            &self.features,
            &self.moments.stored.iter().map(rarity).collect_vec(),
        )
    }

    /// A table under `weights`, with rows of unit length.
    pub fn with_unit_rows(features: &Features, weights: &[f64]) -> Result<Self, MethodError> {
        let mut values = Vec::with_capacity(features.values().len());
        for row in 0..features.rows() {
            let (start, entries) = (values.len(), features.row(row).entries());
            entries.for_each(|(column, value)| values.push(value * weights[column]));
            let own = &mut values[start..];
            let largest = own.iter().fold(1e-290, |most, value| value.abs().max(most));
            let squares: f64 = own.iter().map(|value| (value / largest).powi(2)).sum();
            let length = largest * squares.max(1.0).sqrt();
            own.iter_mut().for_each(|value| *value /= length);
        }
        Ok(Self::new(features.with_values(values)?.into()))
    }

    fn weights(&self, columns: &[usize], weight: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut weights = vec![0.0; self.features.columns()];
        (columns.iter()).for_each(|&column| weights[column] = weight(column));
        weights
    }

    fn half_range(&self, column: usize) -> f64 {
        let (low, high) = self.moments.extremes[column];
        high / 2.0 - low / 2.0
    }

    fn unit(&self, column: usize) -> f64 {
        match self.features.measure(column) {
            Measure::Quantity { unit } => unit,
            Measure::Indicator | Measure::Term => 1.0,
        }
    }
}

/// Each column's standardised mid-ranks, which no skew or outlier can distort. Two-valued columns stay.
pub(in crate::auto) fn ranked(points: &Points) -> Points {
    let rows = points.rows();
    let of_column = |column: usize| {
        let mut values = (0..rows).map(|row| points.row(row)[column]).collect_vec();
        // Whole numbers sort twice as fast as pairs: the value's bits in their order, and then the row.
        let key = |(value, row): (&f32, u64)| {
            let bits = (value + 0.0).to_bits();
            u64::from(if bits >> 31 == 1 {
                !bits
            } else {
                bits | 1 << 31
            }) << 32
                | row
        };
        let mut order = values.iter().zip(0..).map(key).collect_vec();
        order.sort_unstable();
        let ties = || order.chunk_by(|a, b| a >> 32 == b >> 32);
        if ties().nth(2).is_some() {
            let cubes = ties().map(|tied| (tied.len() as f64).powi(3)).sum::<f64>();
            let deviation = (((rows as f64).powi(3) - cubes) / (12.0 * rows as f64)).sqrt();
            let mut below = 0;
            for tied in ties() {
                let rank = (below as f64 + (tied.len() as f64 - rows as f64) / 2.0) / deviation;
                tied.iter()
                    .for_each(|&key| values[key as u32 as usize] = rank as f32);
                below += tied.len();
            }
        }
        values
    };
    let columns: Vec<Vec<f32>> = (0..points.width()).into_par_iter().map(of_column).collect();
    Points::from_fn(rows, points.width(), &|row, slots| {
        (slots.iter_mut().zip(&columns)).for_each(|(slot, column)| *slot = column[row]);
    })
}
