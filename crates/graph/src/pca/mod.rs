//! Principal components of a table.
//!
//! They come from a block iteration, which finds every copy of a repeated eigenvalue. It starts from
//! a fixed pseudo-random block, so results depend on neither a seed nor the number of threads.

mod moments;
mod principal;

pub use moments::Moments;
pub use principal::PrincipalComponents;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

/// At most `count` ascending indices below `total`, one from each of as many equal stretches.
/// The place within a stretch is pseudo-random, so that periodic data is sampled fairly.
pub fn spread_sample(total: usize, count: usize) -> Vec<u32> {
    let count = count.min(total);
    let mut random = SplitMix64::seed_from_u64(0);
    let start = |stretch: usize| (stretch as u64 * total as u64 / count as u64) as u32;
    (0..count)
        .map(|stretch| random.random_range(start(stretch)..start(stretch + 1)))
        .collect()
}
