//! Dense Cholesky and LU factorisations without pivoting, and substitution for many columns at once.
//!
//! Both are A = LRᵀ, where L and R are lower triangular and have the same diagonal. For a symmetric
//! matrix they are one triangle, and only that is stored.

use rayon::prelude::*;
use semigraph_core::Progress;
use semigraph_core::vector::{InstructionSet, add_scaled, multiply};

use super::tiles::{Column, HEIGHT, Update};
use crate::algebra::Matrix;
use crate::algebra::panel::Panel;

/// The columns that are eliminated together.
const STEP: usize = 5 * HEIGHT;
/// The strips in one task, which share each strip that they load.
const TASK: usize = 8;

/// A square matrix, and later its factors.
#[derive(Debug)]
pub(super) struct Factors {
    instructions: InstructionSet,
    /// The rows, filled up to whole strips by a part of the identity.
    order: usize,
    /// L, then R unless it is the same. Each strip ends with its tile on the diagonal.
    sides: Vec<Panel<HEIGHT>>,
}

/// Right-hand sides, and later solutions. Each is one row of a strip.
pub(super) struct Columns {
    strips: Panel<HEIGHT>,
    order: usize,
    /// By strip: all its entries before this one are zero.
    starts: Vec<usize>,
}

impl Factors {
    /// A matrix with this `diagonal` and zeros elsewhere.
    pub(super) fn new(order: usize, symmetric: bool, diagonal: f64) -> Self {
        let order = order.next_multiple_of(HEIGHT);
        let side = |_| Panel::zeros(columns_before(order));
        let mut matrix = Self {
            instructions: InstructionSet::new(),
            order,
            sides: (0..if symmetric { 1 } else { 2 }).map(side).collect(),
        };
        (0..order).for_each(|row| matrix.set_lower(0, row, [(row, diagonal)]));
        matrix
    }

    /// Sets `(column, value)` entries left of the diagonal: of the matrix on side 0, and of its
    /// transpose on side 1.
    #[inline]
    pub(super) fn set_lower(
        &mut self,
        side: usize,
        row: usize,
        entries: impl IntoIterator<Item = (usize, f64)>,
    ) {
        let strip = &mut self.sides[side][columns_before(row)..];
        for (column, value) in entries {
            strip[column][row % HEIGHT] = value;
        }
    }

    /// Replaces the matrix by its factors; `None` if a pivot is not positive.
    pub(super) fn factorise(mut self, progress: &dyn Progress) -> Option<Self> {
        let (instructions, count) = (self.instructions, self.order / HEIGHT);
        // By side, what is left of each strip.
        let mut rest: Vec<Vec<&mut [Column]>> = Vec::new();
        for side in &mut self.sides {
            let mut side = &mut side[..];
            let strips = (1..=count).filter_map(|tiles| side.split_off_mut(..tiles * HEIGHT));
            rest.push(strips.collect());
        }
        while !rest[0].is_empty() {
            progress.stop_if_cancelled();
            progress.advance(1.0 - (rest[0].len() as f64 / count as f64).powi(3));
            let step = rest[0].len().min(STEP / HEIGHT);
            let corner = rest.iter_mut().map(|side| side.drain(..step).collect());
            let corner = factorise_corner(instructions, corner.collect())?;
            let mut heads = Vec::new();
            for (side, pivots) in rest.iter_mut().zip(corner.iter().rev()) {
                let own = side.iter_mut().filter_map(|it| it.split_off_mut(..STEP));
                let mut own: Vec<_> = own.collect();
                let tasks = own.par_chunks_mut(TASK);
                tasks.for_each(|strips| substitute(instructions, strips, &[0; TASK], pivots));
                heads.push(own);
            }
            for ((side, left), right) in rest.iter_mut().zip(&heads).zip(heads.iter().rev()) {
                let tasks = side.par_chunks_mut(TASK).zip(left.par_chunks(TASK));
                tasks.with_max_len(1).for_each(|(strips, left)| {
                    for (first, right) in (0..).step_by(HEIGHT).zip(right) {
                        for (strip, left) in strips.iter_mut().zip(left) {
                            if let Some(tile) = strip.get_mut(first..first + HEIGHT) {
                                Update::Subtract(left, right).apply(instructions, tile);
                            }
                        }
                    }
                });
            }
        }
        Some(self)
    }

    /// Room for so many right-hand sides, all zero.
    pub(super) fn columns(&self, count: usize) -> Columns {
        let strips = count.div_ceil(HEIGHT);
        Columns {
            strips: Panel::zeros(strips * self.order),
            order: self.order,
            starts: vec![self.order; strips],
        }
    }

    /// Multiplies `columns` by L⁻¹. Leading zeros that a whole strip has cost nothing.
    pub(super) fn forward(&self, columns: &mut Columns) {
        let pivots = self.strips(0);
        columns.in_tasks(&|strips, starts| substitute(self.instructions, strips, starts, &pivots));
    }

    /// Multiplies `columns` by R⁻ᵀ.
    pub(super) fn backward(&self, columns: &mut Columns) {
        let pivots = self.strips(self.sides.len() - 1);
        columns.in_tasks(&|strips, _| {
            for pivots in pivots.iter().rev() {
                let (right, triangle) = pivots.split_at(pivots.len() - HEIGHT);
                for strip in strips.iter_mut() {
                    let (earlier, own) = strip[..pivots.len()].split_at_mut(right.len());
                    Update::DivideBack(triangle).apply(self.instructions, own);
                    Update::SubtractBack(own, right).apply(self.instructions, earlier);
                }
            }
        });
    }

    /// Solves for each row of `rows` as a right-hand side.
    pub(super) fn solve_rows(&self, rows: &mut Matrix) {
        let mut columns = self.columns(rows.rows());
        for (at, row) in rows.iter().enumerate() {
            columns.set(at, row.iter().copied().enumerate());
        }
        self.forward(&mut columns);
        self.backward(&mut columns);
        for (at, row) in rows.iter_mut().enumerate() {
            (row.iter_mut().zip(columns.get(at))).for_each(|(slot, value)| *slot = value);
        }
    }

    fn strips(&self, side: usize) -> Vec<&[Column]> {
        let strip = |first| &self.sides[side][columns_before(first)..][..first + HEIGHT];
        (0..self.order).step_by(HEIGHT).map(strip).collect()
    }
}

impl Columns {
    /// Sets `(row, value)` entries of one column.
    pub(super) fn set(&mut self, column: usize, entries: impl IntoIterator<Item = (usize, f64)>) {
        let strip = &mut self.strips[column / HEIGHT * self.order..][..self.order];
        let start = &mut self.starts[column / HEIGHT];
        for (row, value) in entries {
            strip[row][column % HEIGHT] = value;
            *start = row.min(*start);
        }
    }

    /// The entries of one column, and perhaps a few zeros more.
    pub(super) fn get(&self, column: usize) -> impl Iterator<Item = f64> + '_ {
        let strip = &self.strips[column / HEIGHT * self.order..][..self.order];
        strip.iter().map(move |entries| entries[column % HEIGHT])
    }

    fn in_tasks(&mut self, work: Task) {
        let mut strips: Vec<_> = self.strips.chunks_exact_mut(self.order).collect();
        let tasks = strips
            .par_chunks_mut(TASK)
            .zip(self.starts.par_chunks(TASK));
        tasks.for_each(|(strips, starts)| work(strips, starts));
    }
}

/// Work on a few strips, given their starts.
type Task<'a> = &'a (dyn Fn(&mut [&mut [Column]], &[usize]) + Sync);

/// The length of the strips of a triangle that lie above this row's.
fn columns_before(row: usize) -> usize {
    let strips = row / HEIGHT;
    strips * (strips + 1) / 2 * HEIGHT
}

/// Factorises a few strips of each side, one after the other.
fn factorise_corner(
    instructions: InstructionSet,
    mut sides: Vec<Vec<&mut [Column]>>,
) -> Option<Vec<Vec<&[Column]>>> {
    let mut done: Vec<Vec<&[Column]>> = vec![Vec::new(); sides.len()];
    while !sides[0].is_empty() {
        let mut strips: Vec<_> = sides.iter_mut().map(|side| side.remove(0)).collect();
        for (strip, pivots) in strips.iter_mut().zip(done.iter().rev()) {
            substitute(instructions, &mut [&mut **strip], &[0], pivots);
        }
        let split = strips[0].len() - HEIGHT;
        let parts = strips.iter_mut().map(|strip| strip.split_at_mut(split));
        let (heads, mut diagonal): (Vec<_>, Vec<_>) = parts.unzip();
        for ((tile, left), right) in diagonal.iter_mut().zip(&heads).zip(heads.iter().rev()) {
            Update::Subtract(left, right).apply(instructions, tile);
        }
        factorise_tile(&mut diagonal)?;
        for (done, strip) in done.iter_mut().zip(strips) {
            done.push(strip);
        }
    }
    Some(done)
}

/// Turns each side's tile on the diagonal into a triangle. Side 0 holds the pivots.
fn factorise_tile(sides: &mut [&mut [Column]]) -> Option<()> {
    for at in 0..HEIGHT {
        let scale = Some(sides[0][at][at])
            .filter(|&it| it > 0.0)?
            .sqrt()
            .recip();
        for side in sides.iter_mut() {
            multiply(&mut side[at][at..], scale);
            side[at][at] = scale;
        }
        let columns = [sides[0][at], sides[sides.len() - 1][at]];
        for (side, own) in sides.iter_mut().zip(0..) {
            for later in at + 1..HEIGHT {
                let factor = -columns[1 - own][later];
                add_scaled(&mut side[later][later..], factor, &columns[own][later..]);
            }
        }
    }
    Some(())
}

/// Multiplies each of `strips` by the inverse of the transpose of the finished strips `pivots`.
fn substitute(
    instructions: InstructionSet,
    strips: &mut [&mut [Column]],
    starts: &[usize],
    pivots: &[&[Column]],
) {
    for pivots in pivots {
        let (right, triangle) = pivots.split_at(pivots.len() - HEIGHT);
        let strips = strips.iter_mut().zip(starts);
        for (strip, start) in strips.filter(|(_, start)| **start < pivots.len()) {
            let (left, own) = strip[..pivots.len()].split_at_mut(right.len());
            // The steps are cut at fixed places, so that skipping zeros changes no bit.
            for (left, right) in left.chunks(STEP).zip(right.chunks(STEP)).skip(start / STEP) {
                Update::Subtract(left, right).apply(instructions, own);
            }
            Update::Divide(triangle).apply(instructions, own);
        }
    }
}

#[cfg(test)]
mod tests {
    use semigraph_core::vector::instruction_sets;

    use super::*;

    const ORDER: usize = 2 * STEP + 31;

    #[test]
    fn every_instruction_set_inverts_both_kinds_of_matrix() {
        for instructions in instruction_sets() {
            check_inverse(instructions, true);
            check_inverse(instructions, false);
        }
    }

    fn check_inverse(instructions: InstructionSet, symmetric: bool) {
        let entry = |row: usize, column: usize| match row == column {
            true => 2.0 * ORDER as f64,
            false => ((row * column + if symmetric { 0 } else { row }) as f64).sin(),
        };
        let mut matrix = Factors::new(ORDER, symmetric, entry(0, 0));
        matrix.instructions = instructions;
        for row in 0..ORDER {
            matrix.set_lower(0, row, (0..row).map(|at| (at, entry(row, at))));
            if !symmetric {
                matrix.set_lower(1, row, (0..row).map(|at| (at, entry(at, row))));
            }
        }
        let factors = matrix.factorise(&()).unwrap();
        let mut inverse = Matrix::identity(ORDER);
        factors.solve_rows(&mut inverse);
        for at in (0..ORDER * ORDER).step_by(7) {
            let (row, column) = (at / ORDER, at % ORDER);
            let terms = inverse[column].iter().enumerate();
            let product: f64 = terms.map(|(at, value)| entry(row, at) * value).sum();
            assert!((product - f64::from(row == column)).abs() < 1e-13);
        }
    }

    #[test]
    fn an_indefinite_matrix_is_refused() {
        let mut matrix = Factors::new(2, true, 1.0);
        matrix.set_lower(0, 1, [(0, 2.0)]);
        assert!(matrix.factorise(&()).is_none());
    }
}
