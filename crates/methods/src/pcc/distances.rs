//! The tables of the hops from home, as far as they have been found: one per particle, or per team.

use crate::walk::{Appeal, BySite, Rng, prefetch, zeros};

/// Larger tables stay off huge pages, which would make all of their memory resident.
const MOST_RESIDENT_BYTES: usize = 256 << 20;

pub(super) struct Distances {
    /// Table after table, by how many hops each site is closer than the starting distance.
    /// That starts at zero, so memory that a particle never comes near is never touched.
    closeness: Vec<u8>,
    /// The length of one table: every site, and the padding site.
    stride: usize,
    /// (1 + distance)⁻² for each closeness.
    nearness: [f32; 256],
    /// For each closeness, the largest uniform number at which the sampler accepts a site.
    bars: [u32; 256],
}

/// The tables of a group of particles.
pub(super) struct GroupDistances<'a> {
    closeness: &'a mut [u8],
    stride: usize,
    nearness: &'a [f32; 256],
    bars: &'a [u32; 256],
}

impl Distances {
    /// GroupDistances in which each of `homes`, a site and a table, is at distance zero.
    pub fn new(sites: usize, homes: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let (farthest, stride) = ((sites - 1).min(255), sites + 1);
        let tables = homes.clone().map(|(_, table)| table as usize + 1).max();
        let mut closeness = match tables.unwrap_or(0) * stride {
            bytes @ ..=MOST_RESIDENT_BYTES => zeros(bytes),
            bytes => vec![0; bytes],
        };
        for (home, table) in homes {
            closeness[table as usize * stride + home as usize] = farthest as u8;
        }
        let nearness: [f32; 256] = std::array::from_fn(|closeness| {
            1.0 / (1 + farthest.saturating_sub(closeness)).pow(2) as f32
        });
        Self {
            closeness,
            stride,
            nearness,
            bars: nearness
                .map(|nearness| (Rng::threshold((4.0 * nearness).min(1.0).into()) - 1) as u32),
        }
    }

    #[cfg(test)]
    pub fn hops(&self, table: usize, site: u32) -> usize {
        let closeness = self.closeness[table * self.stride + site as usize];
        self.nearness[usize::from(closeness)].powf(-0.5).round() as usize - 1
    }

    pub fn bytes(&self) -> usize {
        self.closeness.len()
    }

    /// The tables from `first` on.
    #[inline(always)]
    pub fn tables(&mut self, first: usize) -> GroupDistances<'_> {
        GroupDistances {
            closeness: &mut self.closeness[first * self.stride..],
            stride: self.stride,
            nearness: &self.nearness,
            bars: &self.bars,
        }
    }
}

impl GroupDistances<'_> {
    /// (1 + distance)⁻² for each site.
    #[inline(always)]
    pub fn nearness(&self, member: usize) -> impl Appeal {
        let nearness = self.nearness;
        BySite(self.table(member), 1, move |closeness: u8| {
            nearness[usize::from(closeness)]
        })
    }

    /// The largest uniform number at which the sampler accepts each site.
    #[inline(always)]
    pub fn bars(&self, member: usize) -> impl Fn(usize) -> u32 {
        let (table, bars) = (self.table(member), self.bars);
        move |site| bars[usize::from(table[site])]
    }

    #[inline(always)]
    fn table(&self, member: usize) -> &[u8] {
        &self.closeness[member * self.stride..][..self.stride]
    }

    /// Notes that `to` is at most one hop farther than `from`.
    #[inline(always)]
    pub fn relax(&mut self, member: usize, from: u32, to: u32) {
        let start = member * self.stride;
        let via = self.closeness[start + from as usize].saturating_sub(1);
        let known = &mut self.closeness[start + to as usize];
        *known = via.max(*known);
    }

    #[inline(always)]
    pub fn prefetch(&self, member: usize, site: u32) {
        prefetch(self.closeness, member * self.stride + site as usize);
    }
}
