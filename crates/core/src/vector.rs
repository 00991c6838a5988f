//! Loops that the compiler turns into vector code, with the same bits on every CPU.

/// The vector unit that code runs on; `new` gives the widest of this CPU.
pub use pulp::Arch as InstructionSet;

/// Every instruction set of this CPU, the portable one first, for tests that compare them.
pub fn instruction_sets() -> Vec<InstructionSet> {
    let sets = [
        Some(InstructionSet::Scalar),
        #[cfg(target_arch = "x86_64")]
        pulp::x86::V3::try_new().map(InstructionSet::V3),
        #[cfg(target_arch = "x86_64")]
        pulp::x86::V4::try_new().map(InstructionSet::V4),
    ];
    sets.into_iter().flatten().collect()
}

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
    InstructionSet::new().dispatch(Work(work))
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

/// Multiplies each of `values` by `factor`.
#[inline(always)]
pub fn multiply(values: &mut [f64], factor: f64) {
    values.iter_mut().for_each(|value| *value *= factor);
}

/// Divides each of `values` by `divisor`.
#[inline(always)]
pub fn divide(values: &mut [f64], divisor: f64) {
    values.iter_mut().for_each(|value| *value /= divisor);
}

/// Divides `values` by their sum, and returns that sum.
#[inline(always)]
pub fn normalise(values: &mut [f64]) -> f64 {
    let total = values.iter().sum();
    divide(values, total);
    total
}

/// The place of the first of the largest values.
#[inline]
pub fn argmax(values: &[f64]) -> usize {
    argmax_among(values, 0, 1..values.len())
}

/// [`argmax`] over the place `first` and then the places `others`.
#[inline]
pub fn argmax_among(values: &[f64], first: usize, others: impl Iterator<Item = usize>) -> usize {
    let better = |best: usize, at: usize| if values[at] > values[best] { at } else { best };
    others.fold(first, better)
}

/// The largest and the second largest of `values`, where neither is below `floor`.
#[inline]
pub fn top_two(values: impl IntoIterator<Item = f64>, floor: f64) -> (f64, f64) {
    let keep = |(best, second): (f64, f64), value| (best.max(value), second.max(best.min(value)));
    values.into_iter().fold((floor, floor), keep)
}

/// Turns logarithms of weights into shares of one, and returns the logarithm of their sum.
pub fn softmax(values: &mut [f64]) -> f64 {
    let largest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    for value in &mut *values {
        *value = decay(largest - *value);
    }
    largest + libm::log(normalise(values))
}

/// The [`softmax`] of each row of this `width`, in vector code however short the rows are.
pub fn softmax_rows(values: &mut [f64], width: usize) {
    vectorised(
        #[inline(always)]
        || {
            for rows in values.chunks_mut(width * (1024 / width).max(1)) {
                for row in rows.chunks_exact_mut(width) {
                    let greater = |most: f64, &value: &f64| if value > most { value } else { most };
                    let largest = row.iter().fold(f64::NEG_INFINITY, greater);
                    row.iter_mut().for_each(|value| *value = largest - *value);
                }
                rows.iter_mut().for_each(|value| *value = decay(*value));
                rows.chunks_exact_mut(width)
                    .for_each(|row| _ = normalise(row));
            }
        },
    );
}

/// ln `x` to within 10⁻¹², for a positive normal `x`. Like [`decay`], it lets loops vectorise.
#[inline(always)]
pub fn logarithm(x: f64) -> f64 {
    const FRACTION: u64 = (1 << 52) - 1;
    const LEAST: u64 = std::f64::consts::FRAC_1_SQRT_2.to_bits();
    /// A whole number in its low bits adds to it.
    const BASE: f64 = (1u64 << 52) as f64;
    // x = 2^exponent × rest, with the rest between √½ and √2.
    let shifted = x.to_bits().wrapping_add(1.0_f64.to_bits() - LEAST);
    let exponent = f64::from_bits(BASE.to_bits() | shifted >> 52) - (BASE + 1023.0);
    let rest = f64::from_bits((shifted & FRACTION) + LEAST);
    let ratio = (rest - 1.0) / (rest + 1.0);
    let odd = [13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0];
    let series = odd
        .iter()
        .fold(0.0, |sum, power| sum * (ratio * ratio) + 2.0 / power);
    exponent * std::f64::consts::LN_2 + ratio * series
}

/// exp(−`x`) for `x` ≥ 0, and 0 below 10⁻¹⁰⁰. It has no branch and no call, so loops vectorise.
#[inline(always)]
pub fn decay(x: f64) -> f64 {
    decay_each([x])[0]
}

/// The [`decay`] of several values in step. One value's long chain of operations leaves most of the
/// vector unit idle.
#[inline(always)]
pub fn decay_each<const N: usize>(mut values: [f64; N]) -> [f64; N] {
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
    let (mut rounded, mut rest, mut series) = ([0.0; N], [0.0; N], [TAYLOR[12]; N]);
    for (at, x) in values.iter().enumerate() {
        rounded[at] = ROUNDER - x * std::f64::consts::LOG2_E;
        let exponent = rounded[at] - ROUNDER;
        rest[at] = (-x - exponent * LN_2_HIGH) - exponent * LN_2_LOW;
    }
    for term in TAYLOR[..12].iter().rev() {
        for at in 0..N {
            series[at] = series[at] * rest[at] + term;
        }
    }
    for (at, x) in values.iter_mut().enumerate() {
        let bits = series[at]
            .to_bits()
            .wrapping_add(rounded[at].to_bits() << 52);
        *x = if *x > VANISHED {
            0.0
        } else {
            f64::from_bits(bits)
        };
    }
    values
}

/// [`decay`] is zero beyond this.
pub const VANISHED: f64 = 231.0;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logarithm_agrees_with_libm() {
        for x in (-3000..3000).map(|at| libm::exp(f64::from(at) * 0.0137)) {
            assert!((logarithm(x) - libm::log(x)).abs() < 1e-12, "{x}");
        }
    }

    #[test]
    fn the_softmax_of_rows_is_that_of_each() {
        let mut each: Vec<f64> = (0..3003).map(|at| f64::from(at * at % 31)).collect();
        let mut together = each.clone();
        each.chunks_mut(7).for_each(|row| _ = softmax(row));
        softmax_rows(&mut together, 7);
        assert_eq!(each, together);
    }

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
