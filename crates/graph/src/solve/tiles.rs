//! The arithmetic of the direct route, on strips of a matrix.
//!
//! A *strip* is [`HEIGHT`] rows, stored column after column, so that no product has to copy its
//! operands first. A *tile* is a square part of a strip. The rows of a strip never mix, so each gets
//! the same bits whatever the others hold.

use pulp::{Simd, WithSimd};
use semigraph_core::memory::prefetch;
use semigraph_core::vector::InstructionSet;

/// The rows of a strip.
pub(super) const HEIGHT: usize = 24;
/// The columns of a sum that are held in registers together.
const HELD: usize = 6;

/// One column of a strip.
pub(super) type Column = [f64; HEIGHT];

/// What is done to a strip. A triangle is a lower triangular tile with its diagonal inverted.
pub(super) enum Update<'a> {
    /// Takes left × rightᵀ, for two strips, from a tile.
    Subtract(&'a [Column], &'a [Column]),
    /// Takes a tile × a strip from a strip.
    SubtractBack(&'a [Column], &'a [Column]),
    /// Multiplies a tile by the inverse of a triangle's transpose.
    Divide(&'a [Column]),
    /// Multiplies a tile by the inverse of a triangle.
    DivideBack(&'a [Column]),
}

impl Update<'_> {
    pub(super) fn apply(self, instructions: InstructionSet, strip: &mut [Column]) {
        struct Work<'a>(Update<'a>, &'a mut [Column]);
        impl WithSimd for Work<'_> {
            type Output = ();
            #[inline(always)]
            fn with_simd<S: Simd>(self, simd: S) {
                // So many vectors of each held column about fill the registers.
                match const { S::F64_LANES } {
                    8 => self.0.run::<S, 3>(simd, self.1),
                    2 => self.0.run::<S, 4>(simd, self.1),
                    _ => self.0.run::<S, 2>(simd, self.1),
                }
            }
        }
        instructions.dispatch(Work(self, strip));
    }

    #[inline(always)]
    fn run<S: Simd, const V: usize>(self, simd: S, strip: &mut [Column]) {
        let parts = 0..HEIGHT / (V * S::F64_LANES);
        match self {
            Self::Subtract(left, right) => {
                for part in parts {
                    for (held, at) in strip.as_chunks_mut().0.iter_mut().zip(0..HEIGHT / HELD) {
                        let factors = right.iter().map(|column| column.as_chunks().0[at]);
                        subtract::<S, V>(simd, held, part, left, factors);
                    }
                }
            }
            Self::SubtractBack(left, right) => {
                let right = right.as_chunks::<HELD>().0;
                for (held, [a, b, c, d, e, f]) in strip.as_chunks_mut().0.iter_mut().zip(right) {
                    for part in parts.clone() {
                        let row = |at: usize| [a[at], b[at], c[at], d[at], e[at], f[at]];
                        subtract::<S, V>(simd, held, part, left, (0..HEIGHT).map(row));
                    }
                }
            }
            Self::Divide(triangle) => {
                for (at, column) in triangle.iter().enumerate() {
                    let (earlier, rest) = strip.split_at_mut(at);
                    let row = triangle.iter().map(|column| column[at]);
                    finish(simd, &mut rest[0], earlier, row, column[at]);
                }
            }
            Self::DivideBack(triangle) => {
                for (at, column) in triangle.iter().enumerate().rev() {
                    let (rest, later) = strip.split_at_mut(at + 1);
                    let below = column[at + 1..].iter().copied();
                    finish(simd, &mut rest[at], later, below, column[at]);
                }
            }
        }
    }
}

/// In one `part` of the rows, takes from each `held` column those of `left`, times their `factors`.
#[inline(always)]
fn subtract<S: Simd, const V: usize>(
    simd: S,
    held: &mut [Column; HELD],
    part: usize,
    left: &[Column],
    factors: impl Iterator<Item = [f64; HELD]>,
) {
    for column in held.iter() {
        prefetch(column, part * V * S::F64_LANES);
    }
    let mut sums = [[simd.splat_f64s(0.0); V]; HELD];
    for (column, factors) in left.iter().zip(factors) {
        let column = S::as_simd_f64s(column).0.as_chunks::<V>().0[part];
        for (sums, factor) in sums.iter_mut().zip(factors) {
            for at in 0..V {
                sums[at] = simd.mul_add_e_f64s(column[at], simd.splat_f64s(factor), sums[at]);
            }
        }
    }
    for (held, sums) in held.iter_mut().zip(sums) {
        let held = &mut S::as_mut_simd_f64s(held).0.as_chunks_mut::<V>().0[part];
        for at in 0..V {
            held[at] = simd.sub_f64s(held[at], sums[at]);
        }
    }
}

/// Takes multiples of the `others` from `own`, and scales what is left.
#[inline(always)]
fn finish<S: Simd>(
    simd: S,
    own: &mut Column,
    others: &[Column],
    factors: impl Iterator<Item = f64>,
    scale: f64,
) {
    let mut left = *own;
    for (other, factor) in others.iter().zip(factors) {
        let vectors = S::as_mut_simd_f64s(&mut left).0.iter_mut();
        for (left, &other) in vectors.zip(S::as_simd_f64s(other).0) {
            *left = simd.mul_add_e_f64s(other, simd.splat_f64s(-factor), *left);
        }
    }
    for (own, left) in own.iter_mut().zip(left) {
        *own = left * scale;
    }
}
