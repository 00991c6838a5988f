use rand::{Rng as _, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The random stream of one run.
#[derive(Debug, Clone)]
pub(crate) struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// The number of values that one of [`Self::pair`] can take.
    pub const RANGE: f64 = (1u64 << 32) as f64;

    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Two independent uniform numbers.
    #[inline(always)]
    pub fn pair(&mut self) -> (u32, u32) {
        Self::halves(self.bits())
    }

    /// The next [`Self::pair`] in one number.
    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Overwrites each of `numbers` with [`Self::bits`].
    #[inline(always)]
    pub fn fill<'a>(&mut self, numbers: impl Iterator<Item = &'a mut u64>) {
        // A local copy stays in registers.
        let mut rng = self.clone();
        numbers.for_each(|number| *number = rng.bits());
        *self = rng;
    }

    /// The pair in some [`Self::bits`].
    #[inline(always)]
    pub fn halves(bits: u64) -> (u32, u32) {
        (bits as u32, (bits >> 32) as u32)
    }

    /// The bound below which a uniform number falls with this probability.
    pub fn threshold(probability: f64) -> u64 {
        (probability * Self::RANGE).round() as u64
    }

    /// A uniform number as an index below `count`, and the uniform remainder.
    #[inline(always)]
    pub fn index(uniform: u32, count: u32) -> (usize, u32) {
        let scaled = u64::from(uniform) * u64::from(count);
        ((scaled >> 32) as usize, scaled as u32)
    }

    /// A uniform number strictly between 0 and 1. Its product with an `f32` that is far from
    /// underflow stays below that `f32`.
    #[inline(always)]
    pub fn unit(uniform: u32) -> f32 {
        (uniform >> 8 | 1) as f32 / (1 << 24) as f32
    }
}
