//! A dense matrix stored row after row, as scores and features are, and faer's work on it.
//!
//! The calls to faer stay in this crate, so that its generic code is compiled once.

use std::ops::{Index, IndexMut};

use faer::linalg::matmul::triangular::BlockStructure::{Rectangular, TriangularLower};
use faer::linalg::matmul::{matmul, triangular};
use faer::linalg::solvers::{DenseSolveCore, PartialPivLu, Solve};
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{Accum, MatMut, MatRef, Par, Side};
use semigraph_core::vector::{add_scaled, dot, multiply};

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
fn product(left: MatRef<'_, f64>, right: MatRef<'_, f64>) -> Matrix {
    let mut result = Matrix::zeros(left.nrows(), right.ncols());
    let target = result.view_mut();
    matmul(target, Accum::Replace, left, right, 1.0, Par::Seq);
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

    /// The identity matrix.
    pub fn identity(order: usize) -> Self {
        Self::from_fn(order, order, |a, b| f64::from(a == b))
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
    pub(crate) fn copy_of(view: MatRef<'_, f64>) -> Self {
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
        self.iter().for_each(|row| add_scaled(&mut sums, 1.0, row));
        sums.iter().map(|sum| sum / self.rows as f64).collect()
    }

    /// Its transpose.
    pub fn transposed(&self) -> Self {
        Self::copy_of(self.view().transpose())
    }

    /// A copy of `count` columns from `first` on.
    pub fn column_range(&self, first: usize, count: usize) -> Self {
        Self::copy_of(self.view().subcols(first, count))
    }

    /// The sum of its diagonal.
    pub fn trace(&self) -> f64 {
        (0..self.rows).map(|at| self[at][at]).sum()
    }

    /// It times `factor`.
    pub fn scaled(mut self, factor: f64) -> Self {
        multiply(&mut self.values, factor);
        self
    }

    /// Adds `factor` × `term`.
    pub fn add_scaled(&mut self, factor: f64, term: &Self) {
        assert_eq!((self.rows, self.columns), (term.rows, term.columns));
        add_scaled(&mut self.values, factor, &term.values);
    }

    /// It with `shifts` added to every row.
    pub fn shifted(mut self, shifts: &[f64]) -> Self {
        self.iter_mut().for_each(|row| add_scaled(row, 1.0, shifts));
        self
    }

    /// It with each column's mean taken from that column.
    pub fn centred(self) -> Self {
        let mut means = self.column_means();
        multiply(&mut means, -1.0);
        self.shifted(&means)
    }

    /// Adds `amount` to each entry of its diagonal.
    pub fn add_to_diagonal(&mut self, amount: f64) {
        (0..self.rows).for_each(|at| self[at][at] += amount);
    }

    /// It × `right`.
    pub fn times(&self, right: &Self) -> Self {
        product(self.view(), right.view())
    }

    /// Its transpose × `right`.
    pub fn transposed_times(&self, right: &Self) -> Self {
        product(self.view().transpose(), right.view())
    }

    /// It × the transpose of `right`.
    pub fn times_transposed(&self, right: &Self) -> Self {
        product(self.view(), right.view().transpose())
    }

    /// The lower triangle of its transpose × itself, in half the time of the whole.
    pub fn lower_gram(&self) -> Self {
        let mut gram = Self::zeros(self.columns, self.columns);
        triangular::matmul(
            gram.view_mut(),
            TriangularLower,
            Accum::Replace,
            self.view().transpose(),
            Rectangular,
            self.view(),
            Rectangular,
            1.0,
            Par::Seq,
        );
        gram
    }

    /// Solves AX = `right` from the lower triangle of this symmetric A; `None` unless it is positive definite.
    pub fn solve_definite(&self, right: &Self) -> Option<Self> {
        let cholesky = self.view().llt(Side::Lower).ok()?;
        Some(Self::copy_of(cholesky.solve(right.view()).as_ref()))
    }

    /// The inverse of this symmetric matrix, from its lower triangle; `None` unless it is positive definite.
    pub fn definite_inverse(&self) -> Option<Self> {
        let inverse = self.view().llt(Side::Lower).ok()?.inverse();
        Some(Self::copy_of(inverse.transpose()))
    }

    /// xᵀA⁻¹x for each row x of `rows`, from the lower triangle of this symmetric A; `None` unless it is
    /// positive definite.
    pub fn leverages(&self, mut rows: Self) -> Option<Vec<f64>> {
        let cholesky = self.view().llt(Side::Lower).ok()?;
        solve_lower_triangular_in_place(cholesky.L(), rows.view_mut().transpose_mut(), Par::Seq);
        Some(rows.iter().map(|row| dot(row, row)).collect())
    }

    /// It as faer sees it.
    pub(crate) fn view(&self) -> MatRef<'_, f64> {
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
        let mut map = Self::identity(self.rows);
        solve_lower_triangular_in_place(lower, map.view_mut().transpose_mut(), Par::Seq);
        let logarithms = (0..self.rows).map(|at| 2.0 * libm::log(lower[(at, at)]));
        Some(Whitening {
            map,
            log_determinant: logarithms.sum(),
        })
    }

    /// Orthonormal columns that span its columns.
    pub(crate) fn orthonormal(&self) -> Self {
        Self::copy_of(self.view().qr().compute_thin_Q().as_ref())
    }

    fn view_mut(&mut self) -> MatMut<'_, f64> {
        MatMut::from_row_major_slice_mut(&mut self.values, self.rows, self.columns)
    }
}

impl Lu {
    /// Solves AX = `right`.
    pub fn solve(&self, right: &Matrix) -> Matrix {
        Matrix::copy_of(self.0.solve(right.view()).as_ref())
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
