//! The visit counts, and the domination and ownership that follow from them. A *side* is whoever
//! counts visits: a particle or a team.

use super::Reanimation;
use crate::walk::{Appeal, BySite, Product, Rng, filled, prefetch, with_room};

/// An unsigned integer that counts one side's visits to one site.
pub(super) trait Count: Copy + From<bool> + std::ops::AddAssign {
    fn widen(self) -> u64;
}

impl<C: Copy + From<bool> + std::ops::AddAssign + Into<u64>> Count for C {
    #[inline(always)]
    fn widen(self) -> u64 {
        self.into()
    }
}

const NOBODY: u32 = u32::MAX;

pub(super) struct VisitCounts<C> {
    /// Side after side, one count per site and one for the padding site.
    counts: Vec<C>,
    /// One over each site's total; zero for the padding site.
    reciprocals: Vec<f32>,
    standings: Vec<Standing>,
    /// The sites that each side owns, in no order; only the homes if nobody is reanimated there.
    territories: Vec<Vec<u32>>,
    reanimation: Reanimation,
}

#[derive(Clone, Copy)]
struct Standing {
    total: u64,
    /// The largest count, or `FIXED` on a labelled site.
    lead: u64,
    owner: u32,
    /// The site's place in its owner's territory.
    place: u32,
}

const FIXED: u64 = u64::MAX;

impl<C: Count> VisitCounts<C> {
    /// Every count is 1, except that each of `homes`, a site and a side, is that side's for good.
    pub fn new(sites: usize, sides: usize, homes: &[(u32, u32)], reanimation: Reanimation) -> Self {
        let mut reciprocals = filled(1.0 / sides as f32, sites + 1);
        reciprocals[sites] = 0.0;
        let unvisited = Standing {
            total: sides as u64,
            lead: 1,
            owner: NOBODY,
            place: 0,
        };
        let mut standings = filled(unvisited, sites);
        let mut territories = vec![Vec::new(); sides];
        let mut first_counts = vec![C::from(true); sites + 1];
        for &(home, side) in homes {
            first_counts[home as usize] = C::from(false);
            reciprocals[home as usize] = 1.0;
            standings[home as usize] = Standing {
                total: 1,
                lead: FIXED,
                owner: side,
                place: territories[side as usize].len() as u32,
            };
            territories[side as usize].push(home);
        }
        let mut counts = with_room(sides * (sites + 1));
        (0..sides).for_each(|_| counts.extend_from_slice(&first_counts));
        for &(home, side) in homes {
            counts[side as usize * (sites + 1) + home as usize] = C::from(true);
        }
        Self {
            counts,
            reciprocals,
            standings,
            territories,
            reanimation,
        }
    }

    pub fn sides(&self) -> u32 {
        self.territories.len() as u32
    }

    /// One side's count on each site.
    #[inline(always)]
    pub fn counts(&self, side: u32) -> &[C] {
        let stride = self.reciprocals.len();
        &self.counts[side as usize * stride..][..stride]
    }

    /// The sum of all sides' counts.
    pub fn total(&self, site: u32) -> u64 {
        self.standings[site as usize].total
    }

    pub fn is_labelled(&self, site: u32) -> bool {
        self.standings[site as usize].lead == FIXED
    }

    pub fn is_reached(&self, site: u32) -> bool {
        self.standings[site as usize].lead > 1
    }

    #[inline(always)]
    pub fn owns(&self, side: u32, site: u32) -> bool {
        self.standings[site as usize].owner == side
    }

    /// A side's share of each site's counts.
    #[inline(always)]
    pub fn domination(&self, side: u32) -> impl Appeal {
        let counts = BySite(self.counts(side), 1, |count: C| count.widen() as i64 as f32);
        Product(
            counts,
            BySite(&self.reciprocals, 1, |reciprocal| reciprocal),
        )
    }

    /// The memory that a run reads.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.counts[..]) + size_of_val(&self.standings[..])
    }

    /// Prefetches what [`Self::domination`] reads.
    #[inline(always)]
    pub fn prefetch_domination(&self, side: u32, site: u32) {
        let first = side as usize * self.reciprocals.len();
        prefetch(&self.counts, first + site as usize);
        prefetch(&self.reciprocals, site as usize);
    }

    /// Prefetches what [`Self::visit`] reads.
    #[inline(always)]
    pub fn prefetch_visit(&self, side: u32, site: u32) {
        self.prefetch_domination(side, site);
        prefetch(&self.standings, site as usize);
    }

    /// A uniformly drawn site of a side's territory.
    #[inline(always)]
    pub fn draw_owned(&self, side: u32, uniform: u32) -> &u32 {
        let territory = &self.territories[side as usize];
        &territory[Rng::index(uniform, territory.len() as u32).0]
    }

    /// Counts one arrival. The owner afterwards does not depend on the order of arrivals.
    #[inline(always)]
    pub fn visit(&mut self, side: u32, site: u32) {
        let standing = &mut self.standings[site as usize];
        let count = &mut self.counts[side as usize * self.reciprocals.len() + site as usize];
        let lead = standing.lead;
        *count += C::from(lead != FIXED);
        standing.total += u64::from(lead != FIXED);
        self.reciprocals[site as usize] = 1.0 / standing.total as i64 as f32;
        let count = count.widen();
        standing.lead = lead.max(count);
        // One rare branch; testing the owner and the count in turn would be two erratic ones.
        if std::hint::select_unpredictable(standing.owner == side, 0, count) >= lead {
            self.hand_over(site, if count > lead { side } else { NOBODY });
        }
    }

    #[inline(always)]
    fn hand_over(&mut self, site: u32, owner: u32) {
        let former = self.standings[site as usize];
        self.standings[site as usize].owner = owner;
        if self.reanimation == Reanimation::Home {
            return;
        }
        if let Some(territory) = self.territories.get_mut(former.owner as usize) {
            territory.swap_remove(former.place as usize);
            if let Some(&moved) = territory.get(former.place as usize) {
                self.standings[moved as usize].place = former.place;
            }
        }
        if let Some(territory) = self.territories.get_mut(owner as usize) {
            self.standings[site as usize].place = territory.len() as u32;
            territory.push(site);
        }
    }
}
