//! Eight floats at a time, in portable code and in AVX2. Both do the same operations in the same
//! order, so they give the same bits.

use std::array::from_fn;

use semigraph_core::vector::InstructionSet;

/// The neighbours that are weighed together.
pub(crate) const LANES: usize = 8;

pub(crate) type Floats = [f32; LANES];

/// Work that is compiled once per instruction set. `run` and all that it calls in its inner loops
/// must be `#[inline(always)]`, or they are compiled without the set.
pub(crate) trait SimdTask: Sized {
    type Output;

    fn run(self, lanes: impl WalkSimd) -> Self::Output;

    /// Runs on `set`. Nothing here gains from more than AVX2.
    fn run_on(self, set: InstructionSet) -> Self::Output {
        #[cfg(target_arch = "x86_64")]
        {
            let avx2 = match set {
                InstructionSet::V3(avx2) => avx2,
                InstructionSet::V4(wider) => *wider,
                _ => return self.run(Portable),
            };
            avx2.vectorize(
                #[inline(always)]
                move || self.run(avx2),
            )
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            let _ = set;
            self.run(Portable)
        }
    }
}

/// The vector operations of one instruction set.
pub(crate) trait WalkSimd: Copy {
    fn add(self, a: Floats, b: Floats) -> Floats;
    fn sub(self, a: Floats, b: Floats) -> Floats;
    fn mul(self, a: Floats, b: Floats) -> Floats;
    fn min(self, a: Floats, b: Floats) -> Floats;
    fn max(self, a: Floats, b: Floats) -> Floats;

    /// How many of `rows` are at most `limits`, lane by lane.
    fn count_up_to(self, rows: &[Floats], limits: Floats) -> [u32; LANES];

    fn sum(self, values: Floats) -> f32;

    fn largest(self, values: Floats) -> f32;

    /// The lane that holds the point `unit` × total when the weights are laid end to end, and the
    /// total. A lane of weight zero is never chosen while the total is a normal number.
    fn locate(self, weights: Floats, unit: f32) -> (usize, f32);
}

#[derive(Clone, Copy)]
struct Portable;

/// Implements the operations that work lane by lane.
macro_rules! lanewise {
    ($($name:ident => |$this:pat_param, $a:ident, $b:ident| $result:expr,)*) => {$(
        #[inline(always)]
        fn $name(self, $a: Floats, $b: Floats) -> Floats {
            let $this = self;
            $result
        }
    )*};
}

impl WalkSimd for Portable {
    lanewise! {
        add => |_, a, b| from_fn(|i| a[i] + b[i]),
        sub => |_, a, b| from_fn(|i| a[i] - b[i]),
        mul => |_, a, b| from_fn(|i| a[i] * b[i]),
        min => |_, a, b| from_fn(|i| if a[i] < b[i] { a[i] } else { b[i] }),
        max => |_, a, b| from_fn(|i| if a[i] > b[i] { a[i] } else { b[i] }),
    }

    #[inline(always)]
    fn count_up_to(self, rows: &[Floats], limits: Floats) -> [u32; LANES] {
        rows.iter().fold([0; LANES], |counts, row| {
            from_fn(|i| counts[i] + u32::from(row[i] <= limits[i]))
        })
    }

    #[inline(always)]
    fn sum(self, [a, b, c, d, e, f, g, h]: Floats) -> f32 {
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    #[inline(always)]
    fn largest(self, values: Floats) -> f32 {
        values.into_iter().fold(f32::MIN, f32::max)
    }

    #[inline(always)]
    fn locate(self, weights: Floats, unit: f32) -> (usize, f32) {
        // Sklansky's prefix sum: unlike other parallel ones, rounding cannot make it decrease.
        let mut sums = weights;
        for half in [1, 2, 4] {
            for lane in (0..LANES).filter(|lane| lane & half != 0) {
                sums[lane] += sums[lane / half * half - 1];
            }
        }
        let total = sums[LANES - 1];
        let passed = sums.iter().filter(|&&sum| sum <= unit * total).count();
        (passed % LANES, total)
    }
}

#[cfg(target_arch = "x86_64")]
impl WalkSimd for pulp::x86::V3 {
    lanewise! {
        add => |v3, a, b| pulp::cast(v3.add_f32x8(pulp::cast(a), pulp::cast(b))),
        sub => |v3, a, b| pulp::cast(v3.sub_f32x8(pulp::cast(a), pulp::cast(b))),
        mul => |v3, a, b| pulp::cast(v3.mul_f32x8(pulp::cast(a), pulp::cast(b))),
        min => |v3, a, b| pulp::cast(v3.min_f32x8(pulp::cast(a), pulp::cast(b))),
        max => |v3, a, b| pulp::cast(v3.max_f32x8(pulp::cast(a), pulp::cast(b))),
    }

    #[inline(always)]
    fn count_up_to(self, rows: &[Floats], limits: Floats) -> [u32; LANES] {
        let mut counts = self.splat_u32x8(0);
        for &row in rows {
            // True is all ones, which is −1.
            let within = self.cmp_le_f32x8(pulp::cast(row), pulp::cast(limits));
            counts = self.wrapping_sub_u32x8(counts, pulp::cast(within));
        }
        pulp::cast(counts)
    }

    #[inline(always)]
    fn sum(self, values: Floats) -> f32 {
        let [low, high] = pulp::cast(values);
        let four = self.sse._mm_add_ps(low, high);
        let two = self
            .sse
            ._mm_add_ps(four, self.sse._mm_movehl_ps(four, four));
        let [a, b, ..]: [f32; 4] = pulp::cast(two);
        a + b
    }

    #[inline(always)]
    fn largest(self, values: Floats) -> f32 {
        pulp::Simd::reduce_max_f32s(self, pulp::cast(values))
    }

    #[inline(always)]
    fn locate(self, weights: Floats, unit: f32) -> (usize, f32) {
        use std::arch::x86_64::_CMP_LE_OQ;
        let Self { avx, avx2, .. } = self;
        let zero = avx._mm256_setzero_ps();
        let odd = pulp::cast(avx2._mm256_slli_epi64::<32>(pulp::cast(weights)));
        let pairs = avx._mm256_add_ps(pulp::cast(weights), odd);
        let fours = avx._mm256_add_ps(pairs, avx._mm256_shuffle_ps::<0b0101_0000>(zero, pairs));
        let ends = avx._mm256_permute_ps::<0xff>(fours);
        let sums = avx._mm256_add_ps(fours, avx._mm256_permute2f128_ps::<0x08>(ends, ends));
        let total = avx._mm256_add_ps(ends, avx._mm256_permute2f128_ps::<0x01>(ends, ends));
        let point = avx._mm256_mul_ps(total, avx._mm256_set1_ps(unit));
        let passed = avx._mm256_movemask_ps(avx._mm256_cmp_ps::<_CMP_LE_OQ>(sums, point));
        (
            passed.count_ones() as usize % LANES,
            avx._mm256_cvtss_f32(total),
        )
    }
}
