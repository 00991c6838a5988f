//! Eight floats at a time, in portable code and in AVX2. Both do the same operations in the same
//! order, so they give the same bits.

use std::array::from_fn;

#[cfg(target_arch = "x86_64")]
use pulp::cast;
use semigraph_core::vector::InstructionSet;

use super::Rng;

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
    fn div(self, a: Floats, b: Floats) -> Floats;
    fn min(self, a: Floats, b: Floats) -> Floats;
    fn max(self, a: Floats, b: Floats) -> Floats;

    // The nearest floats.
    fn of_u16(self, values: [u16; LANES]) -> Floats;
    fn of_i32(self, values: [i32; LANES]) -> Floats;
    fn of_u32(self, values: [u32; LANES]) -> Floats;

    // A bit for each lane where it holds.
    fn below(self, values: Floats, bounds: Floats) -> u8;
    fn exceed(self, values: [u32; LANES], bound: u32) -> u8;
    fn exceed_wide(self, values: [i64; LANES], bound: i64) -> u8;

    /// Runs `work` as a function of its own, whose loops then have all registers to themselves.
    fn apart<R>(self, work: impl FnOnce() -> R) -> R;

    /// [`Rng::halves`] of each: the first halves, and the second ones.
    #[inline(always)]
    fn halves(self, numbers: [u64; LANES]) -> [[u32; LANES]; 2] {
        [
            numbers.map(|it| Rng::halves(it).0),
            numbers.map(|it| Rng::halves(it).1),
        ]
    }

    /// [`Rng::unit`] of each.
    #[inline(always)]
    fn units(self, uniforms: [u32; LANES]) -> Floats {
        let odd = uniforms.map(|uniform| (uniform >> 8 | 1) as i32);
        self.mul(self.of_i32(odd), [1.0 / (1 << 24) as f32; LANES])
    }

    /// How many of `rows` are at most `limits`, lane by lane.
    fn count_up_to(self, rows: &[Floats], limits: Floats) -> [u32; LANES];

    fn sum(self, values: Floats) -> f32;

    fn largest(self, values: Floats) -> f32;

    /// The lane that holds the point `unit` × total when the weights are laid end to end, and the
    /// total. A lane of weight zero is never chosen while the total is a normal number.
    fn locate(self, weights: Floats, unit: f32) -> (usize, f32);

    /// [`Self::locate`] for each of `rows`, as long as its total is a normal number.
    #[inline(always)]
    fn locate_each(self, rows: &[Floats; LANES], units: Floats) -> ([u32; LANES], Floats) {
        let mut sums = self.columns(rows);
        for (lane, earlier) in SKLANSKY {
            sums[lane] = self.add(sums[lane], sums[earlier]);
        }
        let [earlier @ .., totals] = sums;
        (self.count_up_to(&earlier, self.mul(units, totals)), totals)
    }

    fn columns(self, rows: &[Floats; LANES]) -> [Floats; LANES];
}

/// Sklansky's prefix sum, as the lanes that receive and give in turn. Unlike other parallel ones,
/// rounding cannot make it decrease.
#[rustfmt::skip]
const SKLANSKY: [(usize, usize); 12] = [
    (1, 0), (3, 2), (5, 4), (7, 6),
    (2, 1), (3, 1), (6, 5), (7, 5),
    (4, 3), (5, 3), (6, 3), (7, 3),
];

#[derive(Clone, Copy)]
struct Portable;

/// Implements the operations that take one line. `$this` names `self`.
macro_rules! one_liners {
    ($this:pat_param => $(fn $name:ident($($argument:ident: $kind:ty),*) -> $output:ty = $result:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $kind),*) -> $output {
            let $this = self;
            $result
        }
    )*};
}

#[inline(always)]
fn bits(is_set: impl Fn(usize) -> bool) -> u8 {
    (0..LANES).fold(0, |bits, lane| bits | u8::from(is_set(lane)) << lane)
}

impl WalkSimd for Portable {
    one_liners! { _ =>
        fn add(a: Floats, b: Floats) -> Floats = from_fn(|i| a[i] + b[i]);
        fn sub(a: Floats, b: Floats) -> Floats = from_fn(|i| a[i] - b[i]);
        fn mul(a: Floats, b: Floats) -> Floats = from_fn(|i| a[i] * b[i]);
        fn div(a: Floats, b: Floats) -> Floats = from_fn(|i| a[i] / b[i]);
        fn min(a: Floats, b: Floats) -> Floats = from_fn(|i| if a[i] < b[i] { a[i] } else { b[i] });
        fn max(a: Floats, b: Floats) -> Floats = from_fn(|i| if a[i] > b[i] { a[i] } else { b[i] });
        fn columns(rows: &[Floats; LANES]) -> [Floats; LANES] = from_fn(|i| rows.map(|row| row[i]));


        fn of_u16(values: [u16; LANES]) -> Floats = values.map(f32::from);
        fn of_i32(values: [i32; LANES]) -> Floats = values.map(|value| value as f32);
        fn of_u32(values: [u32; LANES]) -> Floats = values.map(|value| value as f32);

        fn below(values: Floats, bounds: Floats) -> u8 = bits(|i| values[i] < bounds[i]);
        fn exceed(values: [u32; LANES], bound: u32) -> u8 = bits(|i| values[i] > bound);
        fn exceed_wide(values: [i64; LANES], bound: i64) -> u8 = bits(|i| values[i] > bound);
    }

    #[inline(never)]
    fn apart<R>(self, work: impl FnOnce() -> R) -> R {
        work()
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
        let mut sums = weights;
        for (lane, earlier) in SKLANSKY {
            sums[lane] += sums[earlier];
        }
        let total = sums[LANES - 1];
        let passed = sums.iter().filter(|&&sum| sum <= unit * total).count();
        (passed % LANES, total)
    }
}

#[cfg(target_arch = "x86_64")]
impl WalkSimd for pulp::x86::V3 {
    one_liners! { v3 =>
        fn add(a: Floats, b: Floats) -> Floats = cast(v3.add_f32x8(cast(a), cast(b)));
        fn sub(a: Floats, b: Floats) -> Floats = cast(v3.sub_f32x8(cast(a), cast(b)));
        fn mul(a: Floats, b: Floats) -> Floats = cast(v3.mul_f32x8(cast(a), cast(b)));
        fn div(a: Floats, b: Floats) -> Floats = cast(v3.div_f32x8(cast(a), cast(b)));
        fn min(a: Floats, b: Floats) -> Floats = cast(v3.min_f32x8(cast(a), cast(b)));
        fn max(a: Floats, b: Floats) -> Floats = cast(v3.max_f32x8(cast(a), cast(b)));


        fn of_u16(values: [u16; LANES]) -> Floats = v3.of_i32(cast(v3.avx2._mm256_cvtepu16_epi32(cast(values))));
        fn of_i32(values: [i32; LANES]) -> Floats = cast(v3.avx._mm256_cvtepi32_ps(cast(values)));

        fn below(values: Floats, bounds: Floats) -> u8 =
            v3.avx._mm256_movemask_ps(cast(v3.cmp_lt_f32x8(cast(values), cast(bounds)))) as u8;
        fn exceed(values: [u32; LANES], bound: u32) -> u8 =
            v3.avx._mm256_movemask_ps(cast(v3.cmp_gt_u32x8(cast(values), v3.splat_u32x8(bound)))) as u8;
    }

    #[inline(never)]
    fn apart<R>(self, work: impl FnOnce() -> R) -> R {
        self.vectorize(work)
    }

    #[inline(always)]
    fn of_u32(self, values: [u32; LANES]) -> Floats {
        // Both halves are exact, so only their sum is rounded.
        let high = self.of_i32(cast(self.shr_const_u32x8::<16>(cast(values))));
        let low = self.of_i32(cast(self.and_u32x8(cast(values), self.splat_u32x8(0xffff))));
        cast(self.mul_add_f32x8(cast(high), self.splat_f32x8(65536.0), cast(low)))
    }

    #[inline(always)]
    fn exceed_wide(self, values: [i64; LANES], bound: i64) -> u8 {
        let ([low, high], bound) = (cast(values), self.splat_i64x4(bound));
        let low = self
            .avx
            ._mm256_movemask_pd(cast(self.cmp_gt_i64x4(low, bound)));
        let high = self
            .avx
            ._mm256_movemask_pd(cast(self.cmp_gt_i64x4(high, bound)));
        (low | high << 4) as u8
    }

    #[inline(always)]
    fn columns(self, rows: &[Floats; LANES]) -> [Floats; LANES] {
        let (avx, halves): (_, [[_; 2]; LANES]) = (self.avx, cast(*rows));
        let mut columns = [[avx._mm256_setzero_ps(); 4]; 2];
        for (half, columns) in columns.iter_mut().enumerate() {
            for (row, both) in columns.iter_mut().enumerate() {
                *both = avx._mm256_set_m128(halves[row + 4][half], halves[row][half]);
            }
            let [a, b, c, d] = *columns;
            let (low, later_low) = (avx._mm256_unpacklo_ps(a, b), avx._mm256_unpacklo_ps(c, d));
            let (high, later_high) = (avx._mm256_unpackhi_ps(a, b), avx._mm256_unpackhi_ps(c, d));
            *columns = [
                avx._mm256_shuffle_ps::<0x44>(low, later_low),
                avx._mm256_shuffle_ps::<0xee>(low, later_low),
                avx._mm256_shuffle_ps::<0x44>(high, later_high),
                avx._mm256_shuffle_ps::<0xee>(high, later_high),
            ];
        }
        cast(columns)
    }

    #[inline(always)]
    fn count_up_to(self, rows: &[Floats], limits: Floats) -> [u32; LANES] {
        let mut counts = self.splat_u32x8(0);
        for &row in rows {
            // True is all ones, which is −1.
            let within = self.cmp_le_f32x8(cast(row), cast(limits));
            counts = self.wrapping_sub_u32x8(counts, cast(within));
        }
        cast(counts)
    }

    #[inline(always)]
    fn sum(self, values: Floats) -> f32 {
        let [low, high] = cast(values);
        let four = self.sse._mm_add_ps(low, high);
        let two = self
            .sse
            ._mm_add_ps(four, self.sse._mm_movehl_ps(four, four));
        let [a, b, ..]: [f32; 4] = cast(two);
        a + b
    }

    #[inline(always)]
    fn largest(self, values: Floats) -> f32 {
        pulp::Simd::reduce_max_f32s(self, cast(values))
    }

    #[inline(always)]
    fn locate(self, weights: Floats, unit: f32) -> (usize, f32) {
        use std::arch::x86_64::_CMP_LE_OQ;
        let Self { avx, avx2, .. } = self;
        let zero = avx._mm256_setzero_ps();
        let odd = cast(avx2._mm256_slli_epi64::<32>(cast(weights)));
        let pairs = avx._mm256_add_ps(cast(weights), odd);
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
