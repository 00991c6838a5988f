use rayon::prelude::*;
use semigraph_core::cost::{BYTE, FLOP, STREAMED};
use semigraph_core::memory::zeros;
use semigraph_core::vector::vectorised;
use semigraph_core::{Cost, Progress, Shape};

use crate::space::band::{BAND, Band};
use crate::{GraphError, Metric, Space};

/// The [separation](Space) of every pair of rows: squared distances under `euclidean`.
#[derive(Debug, Clone, PartialEq)]
pub struct Separations {
    rows: usize,
    values: Vec<f64>,
}

impl Separations {
    /// The most rows for which all pairs are held, here or as a complete graph.
    pub const MOST_ROWS: usize = crate::limits::MOST_PAIRED_ROWS;

    /// The separations of one row from every row, itself included.
    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.rows..][..self.rows]
    }

    /// Refuses more than [`Self::MOST_ROWS`].
    pub fn check_size(rows: usize) -> Result<(), GraphError> {
        if rows > Self::MOST_ROWS {
            return Err(GraphError::TooManyPairs { rows });
        }
        Ok(())
    }

    /// The cost of computing and holding them.
    pub fn cost(shape: Shape) -> Cost {
        let (rows, entries) = (shape.rows as f64, shape.entries() as f64);
        rows * rows * (8.0 * BYTE + 10.0 * STREAMED) + 15.0 * rows * entries * FLOP
    }

    pub(crate) fn new(space: &Space, progress: &dyn Progress) -> Result<Self, GraphError> {
        let rows = space.rows();
        Self::check_size(rows)?;
        let mut values = zeros(rows * rows);
        let bands = values.par_chunks_mut(BAND * rows.max(1)).with_max_len(1);
        bands.enumerate().for_each(|(band, values)| {
            progress.stop_if_cancelled();
            let (first, features) = (band * BAND, space.features());
            let band = (space.metric() == Metric::EUCLIDEAN)
                .then(|| Band::new(features, first..rows.min(first + BAND)));
            vectorised(
                #[inline(always)]
                || {
                    for other in first..rows {
                        let earlier = (first..other).zip(values.chunks_exact_mut(rows));
                        if let Some(band) = &band {
                            let squares = band.squared_distances(features.row(other));
                            earlier.for_each(|(row, values)| values[other] = squares[row - first]);
                        } else {
                            for (row, values) in earlier {
                                values[other] = space.inlined_separation(row, other);
                            }
                        }
                    }
                },
            );
        });
        for first in (0..rows).step_by(BAND) {
            for other in first..rows {
                for row in first..other.min(first + BAND) {
                    values[other * rows + row] = values[row * rows + other];
                }
            }
        }
        Ok(Self { rows, values })
    }
}
