//! The vector operations that the kernel needs beyond pulp's own, for each instruction set.

use pulp::{Scalar128b, Simd, cast};

/// Every operation works lane by lane and rounds as IEEE 754 says, so all sets give the same bits.
pub(super) trait SearchSimd: Simd {
    /// Adds to each 32-bit integer of `sums` the two products of the 16-bit halves of `a` and `b`.
    fn add_pair_products(self, a: Self::f32s, b: Self::f32s, sums: Self::f32s) -> Self::f32s;
    /// Such integers as floats.
    fn to_floats(self, sums: Self::f32s) -> Self::f32s;
    /// A bit for each lane in which a ≤ b; never for a NaN.
    fn at_most(self, a: Self::f32s, b: Self::f32s) -> u64;
}

/// Plain Rust, which the compiler vectorises for the target's baseline, such as NEON.
impl SearchSimd for Scalar128b {
    #[inline(always)]
    fn add_pair_products(self, a: Self::f32s, b: Self::f32s, sums: Self::f32s) -> Self::f32s {
        let (a, b, sums): ([i16; 8], [i16; 8], [i32; 4]) = (cast(a), cast(b), cast(sums));
        let product = |half: usize| i32::from(a[half]) * i32::from(b[half]);
        let sum = |lane: usize| sums[lane] + product(2 * lane) + product(2 * lane + 1);
        cast(std::array::from_fn::<i32, 4, _>(sum))
    }
    #[inline(always)]
    fn to_floats(self, sums: Self::f32s) -> Self::f32s {
        cast(cast::<_, [i32; 4]>(sums).map(|sum| sum as f32))
    }
    #[inline(always)]
    fn at_most(self, a: Self::f32s, b: Self::f32s) -> u64 {
        let (a, b): ([f32; 4], [f32; 4]) = (cast(a), cast(b));
        (0..4).map(|at| u64::from(a[at] <= b[at]) << at).sum()
    }
}

#[cfg(target_arch = "x86_64")]
impl SearchSimd for pulp::x86::V3 {
    #[inline(always)]
    fn add_pair_products(self, a: Self::f32s, b: Self::f32s, sums: Self::f32s) -> Self::f32s {
        let products = self.avx2._mm256_madd_epi16(cast(a), cast(b));
        cast(self.wrapping_add_i32x8(cast(sums), cast(products)))
    }
    #[inline(always)]
    fn to_floats(self, sums: Self::f32s) -> Self::f32s {
        self.convert_i32x8_to_f32x8(cast(sums))
    }
    #[inline(always)]
    fn at_most(self, a: Self::f32s, b: Self::f32s) -> u64 {
        let lanes = cast(self.cmp_le_f32x8(a, b));
        self.avx._mm256_movemask_ps(lanes) as u64
    }
}

#[cfg(target_arch = "x86_64")]
impl SearchSimd for pulp::x86::V4 {
    #[inline(always)]
    fn add_pair_products(self, a: Self::f32s, b: Self::f32s, sums: Self::f32s) -> Self::f32s {
        let products = self.avx512bw._mm512_madd_epi16(cast(a), cast(b));
        cast(self.wrapping_add_i32x16(cast(sums), cast(products)))
    }
    #[inline(always)]
    fn to_floats(self, sums: Self::f32s) -> Self::f32s {
        self.convert_i32x16_to_f32x16(cast(sums))
    }
    #[inline(always)]
    fn at_most(self, a: Self::f32s, b: Self::f32s) -> u64 {
        self.cmp_le_f32x16(a, b).0.into()
    }
}
