//! A dense matrix stored row after row, as scores and features are, and faer's work on it.
//!
//! The calls to faer stay in this crate, so that its generic code is compiled once.

use std::ops::{Index, IndexMut};

use faer::linalg::matmul::matmul;
use faer::linalg::solvers::{PartialPivLu, Solve};
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{Accum, MatMut, MatRef, Par, Side};

/// A dense matrix; indexing gives a row.
#[derive(Debug, Clone, PartialEq)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    /// Its entries, row after row.
    pub values: Vec<f64>,
}

/// The pivoted LU factors of a square matrix.
#[derive(Debug)]
pub struct Lu(PartialPivLu<f64>);

/// The map that gives vectors of some covariance Σ the covariance I.
#[derive(Debug, Clone)]
pub struct Whitening {
    /// Multiplies a row from the right.
    pub map: Matrix,
    /// ln det Σ.
    pub log_determinant: f64,
}

/// `left` × `right`.
pub fn product(left: MatRef<'_, f64>, right: MatRef<'_, f64>) -> Matrix {
    let mut result = Matrix::zeros(left.nrows(), right.ncols());
    matmul(
        result.view_mut(),
        Accum::Replace,
        left,
        right,
        1.0,
        Par::Seq,
    );
    result
}

impl Matrix {
    /// The most rows of a square matrix that is factorised or diagonalised, in cubic time.
    pub const MOST_ORDER: usize = 10_000;

    /// A matrix from its entries, row after row.
    pub fn new(rows: usize, columns: usize, values: Vec<f64>) -> Self {
        assert_eq!(values.len(), rows * columns, "the values fill the matrix");
        Self {
            rows,
            columns,
            values,
        }
    }

    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self::new(rows, columns, vec![0.0; rows * columns])
    }

    /// The matrix whose entries `entry` gives by row and column.
    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut entry: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        let mut values = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            values.extend((0..columns).map(|column| entry(row, column)));
        }
        Self::new(rows, columns, values)
    }

    /// A copy of one of faer's matrices.
    pub fn copy_of(view: MatRef<'_, f64>) -> Self {
        Self::from_fn(view.nrows(), view.ncols(), |row, column| {
            view[(row, column)]
        })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }

    /// Its rows.
    pub fn iter(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.columns.max(1))
    }

    /// Its rows, to be changed.
    pub fn iter_mut(&mut self) -> std::slice::ChunksExactMut<'_, f64> {
        self.values.chunks_exact_mut(self.columns.max(1))
    }

    /// A copy of some of its rows.
    pub fn select(&self, rows: &[u32]) -> Self {
        let mut values = Vec::with_capacity(rows.len() * self.columns);
        for &row in rows {
            values.extend_from_slice(&self[row as usize]);
        }
        Self::new(rows.len(), self.columns, values)
    }

    /// The mean of each column.
    pub fn column_means(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.columns];
        self.iter()
            .for_each(|row| semigraph_core::vector::add_scaled(&mut sums, 1.0, row));
        sums.iter().map(|sum| sum / self.rows as f64).collect()
    }

    /// It as faer sees it, for transposing, slicing and [`product`].
    pub fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice(&self.values, self.rows, self.columns)
    }

    /// Factorises a square matrix.
    pub fn lu(&self) -> Lu {
        Lu(self.view().partial_piv_lu())
    }

    /// The whitening of this covariance matrix; `None` unless it is positive definite.
    pub fn whitening(&self) -> Option<Whitening> {
        let cholesky = self.view().llt(Side::Lower).ok()?;
        let lower = cholesky.L();
        let mut map = Self::from_fn(self.rows, self.rows, |a, b| f64::from(a == b));
        solve_lower_triangular_in_place(lower, map.view_mut().transpose_mut(), Par::Seq);
        let logarithms = (0..self.rows).map(|at| 2.0 * libm::log(lower[(at, at)]));
        Some(Whitening {
            map,
            log_determinant: logarithms.sum(),
        })
    }

    /// Orthonormal columns that span its columns.
    pub(super) fn orthonormal(&self) -> Self {
        Self::copy_of(self.view().qr().compute_thin_Q().as_ref())
    }

    fn view_mut(&mut self) -> MatMut<'_, f64> {
        MatMut::from_row_major_slice_mut(&mut self.values, self.rows, self.columns)
    }
}

impl Lu {
    /// Solves AX = `right`.
    pub fn solve(&self, right: MatRef<'_, f64>) -> Matrix {
        Matrix::copy_of(self.0.solve(right).as_ref())
    }
}

impl Index<usize> for Matrix {
    type Output = [f64];

    #[inline(always)]
    fn index(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns..][..self.columns]
    }
}

impl IndexMut<usize> for Matrix {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.columns..][..self.columns]
    }
}
