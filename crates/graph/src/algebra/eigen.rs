//! Eigenpairs of symmetric matrices: all of them by faer, or the leading few by subspace iteration
//! with Chebyshev filters (Zhou and Saad 2007), which unlike Lanczos finds repeated values.

use faer::Side;
use semigraph_core::vector::{divide, vectorised};

use super::Matrix;
use crate::GraphError;

/// Eigenvalues in descending order, and their orthonormal eigenvectors.
#[derive(Debug, Clone, PartialEq)]
pub struct Eigenpairs {
    /// The eigenvalues.
    pub values: Vec<f64>,
    /// One column per eigenvalue.
    pub vectors: Matrix,
    /// False if the cap on iterations came first.
    pub converged: bool,
}

/// Multiplies a symmetric matrix by a tall one.
pub(super) type Operator<'a> = &'a dyn Fn(&Matrix) -> Matrix;

/// The residual, relative to the width of the spectrum, at which an eigenpair is accepted.
const TOLERANCE: f64 = 1e-8;
/// So is this one, relative to the gap below the wanted values: it bounds the sine of the angle by
/// which a vector strays from the block's true eigenvectors.
const ANGLE: f64 = 1e-4;
const MOST_ROUNDS: usize = 200;

impl Eigenpairs {
    /// The `count` leading pairs of a symmetric matrix, of which the lower triangle is read.
    pub fn of(matrix: &Matrix, count: usize) -> Result<Self, GraphError> {
        let failure = |_| {
            GraphError::Unsolvable(
                "the eigenvalues could not be computed in double precision; rescale the data"
                    .into(),
            )
        };
        let eigen = matrix.view().self_adjoint_eigen(Side::Lower);
        let eigen = eigen.map_err(failure)?;
        let count = count.min(matrix.rows());
        let values = eigen.S().column_vector().iter().rev().take(count);
        Ok(Self {
            values: values.copied().collect(),
            vectors: Matrix::copy_of(eigen.U().reverse_cols().subcols(0, count)),
            converged: true,
        })
    }

    /// Classical scaling: the pairs of a matrix of inner products once its points are centred,
    /// without those whose value is lost in rounding.
    pub fn of_centred(mut gram: Matrix) -> Result<Self, GraphError> {
        let means = gram.column_means();
        let overall = means.iter().sum::<f64>() / means.len() as f64;
        for (row, own) in gram.iter_mut().zip(&means) {
            for (entry, other) in row.iter_mut().zip(&means) {
                *entry += overall - own - other;
            }
        }
        let mut pairs = Self::of(&gram, gram.rows())?;
        pairs.values.truncate(pairs.rank(1e-10));
        Ok(pairs)
    }

    /// Points whose inner products the `count` leading pairs give: √λ times each vector.
    pub fn points(&self, count: usize) -> Matrix {
        let roots: Vec<f64> = self.values.iter().map(|value| value.sqrt()).collect();
        Matrix::from_fn(self.vectors.rows(), count, |row, column| {
            roots[column] * self.vectors[row][column]
        })
    }

    /// How many values exceed this share of the largest.
    pub(super) fn rank(&self, share: f64) -> usize {
        let least = (share * self.values[0]).max(0.0);
        self.values.partition_point(|&value| value > least)
    }

    /// The columns that [`Self::leading`] iterates on; the spare ones speed it up.
    pub(super) fn block_for(count: usize) -> usize {
        (count + (count / 4).max(6)).next_multiple_of(8)
    }

    /// Whether a matrix is so small, for this many pairs, that [`Self::of`] is quicker.
    pub(super) fn is_small(order: usize, count: usize) -> bool {
        order <= (6 * Self::block_for(count)).max(300)
    }

    /// The `count` leading pairs of a matrix that is not small and has no value below `floor`.
    pub(super) fn leading(
        order: usize,
        count: usize,
        floor: f64,
        times: Operator<'_>,
    ) -> Result<Self, GraphError> {
        let block = Self::block_for(count);
        let mut basis = Matrix::from_fn(order, block, |row, column| scatter(row * block + column));
        let mut round = 0;
        loop {
            let (mut pairs, images) = Self::within(&basis.orthonormal(), times)?;
            let width = pairs.values[0] - floor;
            let residual = pairs.largest_residual(&images, count);
            let (last, mut cut) = (pairs.values[count - 1], pairs.values[block - 1]);
            let accepted = (TOLERANCE * width).max(ANGLE * (last - cut));
            pairs.converged = residual <= accepted;
            round += 1;
            if pairs.converged || round == MOST_ROUNDS {
                pairs.values.truncate(count);
                pairs.vectors = pairs.vectors.column_range(0, count);
                return Ok(pairs);
            }
            // A value that is repeated beyond the block would sit on the cut and never grow.
            if round % 2 == 0 && last - cut < 0.1 * residual {
                cut = last - 0.01 * (last - floor);
            }
            let damped = (floor, cut.max(floor + 1e-6 * width));
            let top = (pairs.values[0] + residual).max(damped.1);
            let filter = Filter::new(damped, last, top, residual / accepted);
            basis = filter.apply(pairs.vectors, images, times);
        }
    }

    /// The best pairs within the span of an orthonormal `basis`, and the matrix times their vectors.
    fn within(basis: &Matrix, times: Operator<'_>) -> Result<(Self, Matrix), GraphError> {
        let images = times(basis);
        let projected = basis.transposed_times(&images);
        let mut pairs = Self::of(&projected, basis.columns())?;
        let images = images.times(&pairs.vectors);
        pairs.vectors = basis.times(&pairs.vectors);
        Ok((pairs, images))
    }

    fn largest_residual(&self, images: &Matrix, count: usize) -> f64 {
        let mut squares = vec![0.0; count];
        for (vector, image) in self.vectors.iter().zip(images.iter()) {
            for (column, square) in squares.iter_mut().enumerate() {
                *square += (image[column] - self.values[column] * vector[column]).powi(2);
            }
        }
        squares.into_iter().fold(0.0, f64::max).sqrt()
    }
}

/// The Chebyshev polynomial that stays within ±1 on an interval and grows fastest above it.
struct Filter {
    centre: f64,
    radius: f64,
    degree: usize,
}

impl Filter {
    /// Amplifies `last` by about `wanted`, unless `top` would then drown it in rounding.
    fn new((low, high): (f64, f64), last: f64, top: f64, wanted: f64) -> Self {
        const MOST_GAIN: f64 = 1e8;
        const MOST_DEGREE: f64 = 400.0;
        let (centre, radius) = (low.midpoint(high), (high - low) / 2.0);
        let growth = |value: f64| libm::acosh(((value - centre) / radius).max(1.0));
        let enough = libm::log(4.0 * wanted) / growth(last);
        let safe = libm::log(MOST_GAIN) / growth(top);
        Self {
            centre,
            radius,
            degree: enough.min(safe).clamp(1.0, MOST_DEGREE).ceil() as usize,
        }
    }

    /// The polynomial of the matrix times `vectors`, given the matrix times `vectors`.
    fn apply(&self, vectors: Matrix, images: Matrix, times: Operator<'_>) -> Matrix {
        let (mut previous, mut current) = (vectors, images);
        current.add_scaled(-self.centre, &previous);
        divide(&mut current.values, self.radius);
        let factor = 2.0 / self.radius;
        for _ in 1..self.degree {
            let images = times(&current);
            let terms = images.values.iter().zip(&current.values);
            let centre = self.centre;
            vectorised(
                #[inline(always)]
                || {
                    for (next, (image, value)) in previous.values.iter_mut().zip(terms) {
                        *next = factor * (image - centre * value) - *next;
                    }
                },
            );
            std::mem::swap(&mut previous, &mut current);
        }
        current
    }
}

/// A fixed number from −1 to 1 that shows no pattern from one `place` to the next.
fn scatter(place: usize) -> f64 {
    let mix = |bits: u64| (bits ^ (bits >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(mix(mix(place as u64 + 1))) as i64 as f64 / i64::MAX as f64
}
