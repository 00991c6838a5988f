//! Dense Cholesky and LU factorisations without pivoting, threaded over fixed panels.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor as llt;
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_unit_lower_triangular_in_place,
};
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;
use semigraph_core::Progress;

use super::breakdown;
use crate::GraphError;

/// The columns that are eliminated together.
const STEP: usize = 192;
/// The rows or columns in one task.
const TASK: usize = 1536;
/// Blocks this small are factorised directly.
const LEAF: usize = 48;

/// Overwrites the lower triangle of a positive definite matrix with L, where LLᵀ is the matrix.
pub(super) fn cholesky(
    mut matrix: MatMut<'_, f64>,
    progress: &dyn Progress,
) -> Result<(), GraphError> {
    while matrix.nrows() > LEAF {
        progress.stop_if_cancelled();
        let step = step_for(matrix.nrows());
        let (mut corner, _, mut below, mut rest) = matrix.split_at_mut(step, step);
        cholesky(corner.rb_mut(), progress)?;
        column_tasks(below.rb_mut().transpose_mut()).for_each(|(_, rows)| {
            solve_lower_triangular_in_place(corner.rb(), rows, Par::Seq);
        });
        column_tasks(rest.rb_mut()).for_each(|(first, columns)| {
            let width = columns.ncols();
            let (diagonal, under) = columns.get_mut(first.., ..).split_at_row_mut(width);
            let (level, lower) = below.rb().get(first.., ..).split_at_row(width);
            let full = BlockStructure::Rectangular;
            triangular::matmul(
                diagonal,
                BlockStructure::TriangularLower,
                Accum::Add,
                level,
                full,
                level.transpose(),
                full,
                -1.0,
                Par::Seq,
            );
            add_product(under, lower, level.transpose(), -1.0);
        });
        matrix = rest;
    }
    let scratch =
        llt::cholesky_in_place_scratch::<f64>(matrix.nrows(), Par::Seq, Default::default());
    let mut scratch = MemBuffer::new(scratch);
    let (plain, stack) = (Default::default(), MemStack::new(&mut scratch));
    let done = llt::cholesky_in_place(matrix, plain, Par::Seq, stack, Default::default());
    done.map(drop).map_err(|_| breakdown())
}

/// Overwrites a diagonally dominant matrix with L, whose unit diagonal is implied, and U.
pub(super) fn lu(mut matrix: MatMut<'_, f64>, progress: &dyn Progress) {
    while matrix.nrows() > 1 {
        progress.stop_if_cancelled();
        let step = step_for(matrix.nrows());
        let (mut corner, mut right, mut below, mut rest) = matrix.split_at_mut(step, step);
        lu(corner.rb_mut(), progress);
        column_tasks(below.rb_mut().transpose_mut()).for_each(|(_, rows)| {
            solve_lower_triangular_in_place(corner.rb().transpose(), rows, Par::Seq);
        });
        let tasks = column_tasks(right.rb_mut()).zip(column_tasks(rest.rb_mut()));
        tasks.for_each(|((_, mut top), (_, columns))| {
            solve_unit_lower_triangular_in_place(corner.rb(), top.rb_mut(), Par::Seq);
            add_product(columns, below.rb(), top.rb(), -1.0);
        });
        matrix = rest;
    }
}

/// Adds `sign` × `left` × `right` to `sum`.
pub(super) fn add_product(
    sum: MatMut<'_, f64>,
    left: MatRef<'_, f64>,
    right: MatRef<'_, f64>,
    sign: f64,
) {
    matmul(sum, Accum::Add, left, right, sign, Par::Seq);
}

fn step_for(order: usize) -> usize {
    STEP.min(order / 2)
}

/// Panels of columns, each with the number of its first column.
fn column_tasks(
    mut matrix: MatMut<'_, f64>,
) -> impl IndexedParallelIterator<Item = (usize, MatMut<'_, f64>)> {
    let mut tasks = Vec::new();
    while matrix.ncols() > 0 {
        let width = TASK.min(matrix.ncols());
        let (task, rest) = matrix.split_at_col_mut(width);
        tasks.push((tasks.len() * TASK, task));
        matrix = rest;
    }
    tasks.into_par_iter()
}
