//! What the particle models share: a graph laid out for walking, the two ways of picking a
//! neighbour, and the teams that the labels form.

mod cache;
mod chain;
mod group_scan;
mod locality;
mod rng;
mod scan;
mod simd;
mod teams;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod vote;
mod walk_graph;

pub(crate) use cache::{filled, overflows_cache, prefetch, slowdown, with_room, zeros};
pub(crate) use chain::{Chain, step_probabilities};
pub(crate) use group_scan::GroupScanner;
pub(crate) use rng::Rng;
pub(crate) use scan::{Appeal, BySite, Product, Scanner, WeighedRow};
pub(crate) use simd::{Floats, LANES, SimdTask, WalkSimd};
pub(crate) use teams::{Teams, check_fit};
pub(crate) use vote::neighbour_vote;
pub(crate) use walk_graph::{Adjacency, Blocks, WalkGraph, Walkers};

use semigraph_core::Progress;
pub(crate) use semigraph_core::vector::InstructionSet;

use crate::MethodError;

/// The particles that are moved together, one for each bit of a `u64`.
pub(crate) const GROUP: usize = u64::BITS as usize;

/// Numbers of [`Rng::bits`] for the members of a group.
pub(crate) type Numbers = [u64; GROUP];

/// The positions of the set bits, ascending. Going through them takes no branch per particle.
#[inline(always)]
pub(crate) fn members(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (bits != 0).then_some(bits.trailing_zeros() as usize % GROUP);
        bits &= bits.wrapping_sub(1);
        member
    })
}

/// A bit for each of the first `size` members, from `test`, which gives those of a block of [`LANES`].
#[inline(always)]
pub(crate) fn select(size: usize, mut test: impl FnMut(usize) -> u8) -> u64 {
    let mut bits = 0;
    for block in 0..size.min(GROUP).div_ceil(LANES) {
        bits |= u64::from(test(block)) << (block * LANES);
    }
    bits & u64::MAX.unbounded_shr((GROUP - size) as u32)
}

/// The iterations in which `particles` make `visits` steps per vertex.
pub(crate) fn iterations_for(visits: u32, vertices: usize, particles: usize) -> u64 {
    u64::from(visits)
        .saturating_mul(vertices as u64)
        .div_ceil(particles.max(1) as u64)
}

/// Cuts `iterations` into stretches of some tens of thousands of steps, between which `progress`
/// may cancel.
#[inline]
pub(crate) fn cancellable(
    mut iterations: u64,
    particles: usize,
    progress: &dyn Progress,
) -> impl Iterator<Item = u64> {
    let longest = (1_u64 << 14 >> particles.max(1).ilog2()).max(1);
    std::iter::from_fn(move || {
        let length = Some(iterations.min(longest)).filter(|&length| length > 0)?;
        progress.stop_if_cancelled();
        iterations -= length;
        Some(length)
    })
}

/// Each of the ascending `iterations`, after the number of iterations that lead to it from the last.
pub(crate) fn stretches(iterations: &[u64]) -> Result<Vec<(u64, u64)>, MethodError> {
    let starts = std::iter::once(&0).chain(iterations);
    let stretch = |(&start, &end): (&u64, &u64)| {
        let length = end.checked_sub(start).ok_or_else(|| {
            MethodError::Unsuitable(format!(
                "the iterations to watch must ascend, but {end} follows {start}"
            ))
        })?;
        Ok((length, end))
    };
    starts.zip(iterations).map(stretch).collect()
}
