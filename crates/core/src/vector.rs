//! Loops that the compiler turns into vector code, with the same bits on every CPU.

/// Runs `work` compiled for the widest vector unit of this CPU. Mark it `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    struct Work<F>(F);
    impl<R, F: FnOnce() -> R> pulp::WithSimd for Work<F> {
        type Output = R;
        #[inline(always)]
        fn with_simd<S: pulp::Simd>(self, _: S) -> R {
            (self.0)()
        }
    }
    pulp::Arch::new().dispatch(Work(work))
}

/// The inner product, summed in a fixed order of lanes.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    const LANES: usize = 16;
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    let quarters: [f64; 4] =
        std::array::from_fn(|at| (lanes[at] + lanes[at + 8]) + (lanes[at + 4] + lanes[at + 12]));
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    rest.fold(0.0, |sum, term| sum + term)
        + ((quarters[0] + quarters[2]) + (quarters[1] + quarters[3]))
}

/// Adds `factor` × `term` to `sum`.
#[inline(always)]
pub fn add_scaled(sum: &mut [f64], factor: f64, term: &[f64]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum += factor * term;
    }
}

/// exp(−`x`) for `x` ≥ 0, and 0 below 10⁻¹⁰⁰. It has no branch and no call, so loops vectorise.
#[inline(always)]
pub fn decay(x: f64) -> f64 {
    /// Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
    const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
    const TAYLOR: [f64; 13] = {
        let (mut terms, mut power) = ([1.0; 13], 1);
        while power < terms.len() {
            terms[power] = terms[power - 1] / power as f64;
            power += 1;
        }
        terms
    };
    let rounded = ROUNDER - x * std::f64::consts::LOG2_E;
    let exponent = rounded - ROUNDER;
    let rest = (-x - exponent * LN_2_HIGH) - exponent * LN_2_LOW;
    let series = TAYLOR.iter().rev().fold(0.0, |sum, term| sum * rest + term);
    let value = f64::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 52));
    if x > VANISHED { 0.0 } else { value }
}

/// [`decay`] is zero beyond this.
pub const VANISHED: f64 = 231.0;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decay_has_the_same_bits_in_vector_code() {
        let points: Vec<f64> = (0..25_000).map(|at| f64::from(at) / 100.0).collect();
        let mut together = points.clone();
        vectorised(
            #[inline(always)]
            || together.iter_mut().for_each(|x| *x = decay(*x)),
        );
        for (&x, together) in points.iter().zip(together) {
            assert_eq!(decay(std::hint::black_box(x)).to_bits(), together.to_bits());
        }
    }
}
