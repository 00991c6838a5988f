//! The visit counts of one run, and the domination and ownership that follow from them. A *side* is
//! whoever counts visits: a particle or a team.
//!
//! The unchecked reads here rest on two facts: each member of a [`Roster`] points to a row of counts
//! and a row of standings of the roster's `stride`, and [`Walkers`] stand on real sites.

use std::cell::{Cell, RefCell};
use std::hint::select_unpredictable;
use std::slice;

use super::Reanimation;
use super::count::{Count, Whole};
use crate::walk::{
    Appeal, Blocks, Floats, GROUP, Numbers, Rng, WalkSimd, Walkers, filled, prefetch, with_room,
};

/// Its parts are cells, since the members of a [`Roster`] hold on to their rows.
pub(super) struct VisitCounts<C: Count> {
    /// Side after side, one count per site and one for the padding site.
    counts: Vec<Cell<C>>,
    standings: Vec<Standing<C>>,
    /// Kept only if particles are reanimated there.
    territories: Option<RefCell<Territories>>,
}

#[derive(Clone)]
struct Standing<C: Count> {
    total: Cell<C::Total>,
    /// The largest count, or [`Count::NONE`] on a labelled site.
    lead: Cell<C>,
    owner: Cell<C>,
}

impl<C: Count> VisitCounts<C> {
    /// Every count is 1, except that each of `homes`, a site and a side, is that side's for good.
    pub fn new(sites: usize, sides: usize, homes: &[(u32, u32)], reanimation: Reanimation) -> Self {
        let [zero, one] = [0, 1].map(C::narrow);
        let unvisited = Standing {
            total: Cell::new(Whole::narrow(sides as u64)),
            lead: Cell::new(one),
            owner: Cell::new(C::NONE),
        };
        let first_counts = vec![Cell::new(one); sites + 1];
        for site in homes.iter().map(|home| home.0 as usize).chain([sites]) {
            first_counts[site].set(zero);
        }
        let mut counts = with_room(sides * (sites + 1));
        (0..sides).for_each(|_| counts.extend_from_slice(&first_counts));
        let territories = || Territories {
            sites: vec![Vec::new(); sides],
            places: filled(0, sites),
        };
        let visits = Self {
            counts,
            standings: filled(unvisited, sites + 1),
            territories: (reanimation == Reanimation::Territory).then(|| territories().into()),
        };
        for &(home, side) in homes {
            let standing = &visits.standings[home as usize];
            visits.counts(side)[home as usize].set(one);
            standing.total.set(Whole::narrow(1));
            standing.lead.set(C::NONE);
            visits.hand_over(home, C::narrow(side.into()));
        }
        visits
    }

    pub fn sides(&self) -> u32 {
        (self.counts.len() / self.standings.len()) as u32
    }

    /// One side's count on each site.
    pub fn counts(&self, side: u32) -> &[Cell<C>] {
        let stride = self.standings.len();
        &self.counts[side as usize * stride..][..stride]
    }

    /// The sum of all sides' counts.
    pub fn total(&self, site: u32) -> u64 {
        self.standings[site as usize].total.get().widen()
    }

    pub fn is_labelled(&self, site: u32) -> bool {
        self.standings[site as usize].lead.get() == C::NONE
    }

    pub fn is_reached(&self, site: u32) -> bool {
        self.standings[site as usize].lead.get().widen() > 1
    }

    /// The memory that a run reads.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.counts[..]) + size_of_val(&self.standings[..])
    }

    #[inline(never)]
    fn hand_over(&self, site: u32, owner: C) {
        let former = self.standings[site as usize].owner.replace(owner);
        let Some(territories) = &self.territories else {
            return;
        };
        let Territories { sites, places } = &mut *territories.borrow_mut();
        if let Some(territory) = sites.get_mut(former.widen() as usize) {
            let place = places[site as usize];
            territory.swap_remove(place as usize);
            if let Some(&moved) = territory.get(place as usize) {
                places[moved as usize] = place;
            }
        }
        if let Some(territory) = sites.get_mut(owner.widen() as usize) {
            places[site as usize] = territory.len() as u32;
            territory.push(site);
        }
    }
}

struct Territories {
    /// The sites that each side owns, in no order.
    sites: Vec<Vec<u32>>,
    /// Each site's place in its owner's territory.
    places: Vec<u32>,
}

/// The side of each member of a group, and the counts of its run.
pub(super) struct Roster<'a, C: Count> {
    counts: [*const Cell<C>; GROUP],
    standings: [*const Standing<C>; GROUP],
    pub sides: [C; GROUP],
    runs: [&'a VisitCounts<C>; GROUP],
    stride: usize,
}

/// What the members of a group have read, laid out for vector code.
#[repr(C, align(64))]
pub(super) struct Readings<C: Count> {
    /// Its side's count on the site that it proposes, and the total there.
    pub counts: [C; GROUP],
    pub totals: [C::Total; GROUP],
    /// The owner of the site that it left.
    pub owners: [C; GROUP],
}

impl<C: Count> Readings<C> {
    pub fn new() -> Self {
        Self {
            counts: [C::NONE; GROUP],
            totals: [Whole::narrow(1); GROUP],
            owners: [C::NONE; GROUP],
        }
    }
}

impl<'a, C: Count> Roster<'a, C> {
    /// Each of `members` is the counts of a run, and one of its sides.
    pub fn new(members: &[(&'a VisitCounts<C>, u32)]) -> Self {
        let members: [_; GROUP] =
            std::array::from_fn(|member| *members.get(member).unwrap_or(&members[0]));
        Self {
            counts: members.map(|(run, side)| run.counts(side).as_ptr()),
            standings: members.map(|(run, _)| run.standings.as_ptr()),
            sides: members.map(|(_, side)| C::narrow(side.into())),
            runs: members.map(|(run, _)| run),
            stride: members
                .iter()
                .fold(usize::MAX, |least, (run, _)| least.min(run.standings.len())),
        }
    }

    pub fn side(&self, member: usize) -> u32 {
        self.sides[member].widen() as u32
    }

    /// A member's count and standing on a site.
    ///
    /// # Safety
    ///
    /// The site is below the `stride`.
    #[inline(always)]
    unsafe fn at(&self, member: usize, site: u32) -> (&'a Cell<C>, &'a Standing<C>) {
        let (counts, standings) = (self.counts[member], self.standings[member]);
        // SAFETY: the site lies within both rows, which live for `'a`.
        unsafe { (&*counts.add(site as usize), &*standings.add(site as usize)) }
    }

    /// The domination of each member's side.
    #[inline(always)]
    pub fn dominations(&self) -> impl Fn(usize) -> Shares<'a, C> + Copy {
        let stride = self.stride;
        // SAFETY: both rows are this long, and live for `'a`.
        move |member| unsafe {
            Shares {
                counts: slice::from_raw_parts(self.counts[member], stride),
                standings: slice::from_raw_parts(self.standings[member], stride),
            }
        }
    }

    /// A uniformly drawn site of its side's territory, if territories are kept.
    #[inline(always)]
    pub fn draw_owned(&self, member: usize, uniform: u32) -> Option<u32> {
        let territories = self.runs[member].territories.as_ref()?.borrow();
        let territory = &territories.sites[self.side(member) as usize];
        Some(territory[Rng::index(uniform, territory.len() as u32).0])
    }

    /// Moves each member to a neighbour drawn by weight, and reads what judging that takes.
    #[inline(always)]
    pub fn propose(
        &self,
        walkers: &mut Walkers<'_>,
        numbers: &Numbers,
        readings: &mut Readings<C>,
    ) {
        assert!(walkers.rows().padding() <= self.stride);
        walkers.wander(numbers, |member, from, to| {
            // SAFETY: walkers stand below the padding site.
            let ((_, left), (count, reached)) =
                unsafe { (self.at(member, from), self.at(member, to)) };
            let read = (left.owner.get(), count.get(), reached.total.get());
            (
                readings.owners[member],
                readings.counts[member],
                readings.totals[member],
            ) = read;
        });
    }

    /// Counts each member's arrival. The owner afterwards does not depend on the order of arrivals.
    #[inline(always)]
    pub fn visit(&self, walkers: &Walkers<'_>) {
        assert!(walkers.rows().padding() <= self.stride);
        for member in 0..walkers.size() {
            // SAFETY: walkers stand below the padding site.
            let (cell, standing) = unsafe { self.at(member, walkers.site(member)) };
            let (lead, side) = (standing.lead.get().widen(), self.sides[member]);
            let gain = u64::from(lead != C::NONE.widen());
            let count = cell.get().widen() + gain;
            cell.set(C::narrow(count));
            standing
                .total
                .update(|total| Whole::narrow(total.widen() + gain));
            standing.lead.set(C::narrow(lead.max(count)));
            // One rare branch; testing the owner and the count in turn would be two erratic ones.
            if select_unpredictable(standing.owner.get() == side, 0, count) >= lead {
                std::hint::cold_path();
                let owner = if count > lead { side } else { C::NONE };
                self.runs[member].hand_over(walkers.site(member), owner);
            }
        }
    }
}

/// A side's share of each site's counts.
#[derive(Clone, Copy)]
pub(super) struct Shares<'a, C: Count> {
    counts: &'a [Cell<C>],
    standings: &'a [Standing<C>],
}

impl<C: Count> Shares<'_, C> {
    /// Prefetches what is read on a site, for the share or for a visit.
    #[inline(always)]
    pub fn prefetch(self, site: u32) {
        prefetch(self.counts, site as usize);
        prefetch(self.standings, site as usize);
    }
}

impl<C: Count> Appeal for Shares<'_, C> {
    #[inline(always)]
    fn of(self, site: u32) -> f32 {
        let total = self.standings[site as usize].total.get();
        self.counts[site as usize].get().share(total)
    }

    #[inline(always)]
    fn of_block(self, lanes: impl WalkSimd, blocks: Blocks<'_>, block: usize) -> Floats {
        let counts = blocks.gather(block, self.counts, 1, Cell::get);
        let totals = blocks.gather(block, self.standings, 1, |it| it.total.get());
        C::shares(lanes, counts, totals)
    }
}
