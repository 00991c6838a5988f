//! Where the particles go. All of a run read the same counts, so a group takes each stage together, and
//! a bit mask says who is still undecided: a mispredicted branch would cost as much as a whole step.
//!
//! Every active particle draws a neighbour by weight alone. That is the random step. For the
//! preferential step it is a proposal: accepted with the particle's domination there as probability,
//! it has exactly the preferential distribution. Only after a rejection are all neighbours weighed.

use std::hint::select_unpredictable;

use super::count::Count;
use super::group::Group;
use super::visit_counts::{Readings, Roster};
use super::{Domination, Particles};
use crate::walk::{
    Appeal, GroupScanner, LANES, Numbers, Rng, WalkGraph, WalkSimd, Walkers, members, select,
};

#[repr(C, align(64))]
pub(super) struct Mover<'a, C: Count> {
    readings: Readings<C>,
    /// The latest from the streams.
    numbers: Numbers,
    scanner: GroupScanner<'a>,
    /// One for each run.
    streams: Vec<Rng>,
    /// A coin below this makes a step preferential.
    preferential: u64,
    /// Whether to propose again after a rejection. A lone particle dominates too little for that.
    persist: bool,
    prefetch: bool,
}

/// Sets of members.
#[derive(Default)]
struct Verdicts {
    active: u64,
    /// Those whose coin makes the step preferential, and those whose coin accepts the proposal.
    preferential: u64,
    accepted: u64,
}

impl<'a, C: Count> Mover<'a, C> {
    pub fn new(walk: &'a WalkGraph, rules: Particles, streams: Vec<Rng>, prefetch: bool) -> Self {
        Self {
            readings: Readings::new(),
            numbers: [0; _],
            scanner: GroupScanner::new(walk),
            streams,
            preferential: Rng::threshold(rules.lambda),
            persist: rules.domination == Domination::Team,
            prefetch,
        }
    }

    /// Settles each member's energy for its last step, and takes it to its next site.
    #[inline(always)]
    pub fn step(&mut self, lanes: impl WalkSimd, roster: &Roster<'_, C>, group: &mut Group<'_>) {
        for (run, stream) in self.streams.iter_mut().enumerate() {
            stream.fill(
                self.numbers[run * group.share..][..group.share]
                    .iter_mut()
                    .rev(),
            );
        }
        if self.prefetch {
            prefetch_proposals(roster, &group.walkers, &self.numbers);
        }
        roster.propose(&mut group.walkers, &self.numbers, &mut self.readings);
        // Vector code waits until the readings are stored, which a few members do not repay.
        let Verdicts {
            active,
            preferential,
            accepted,
        } = match group.walkers.size() <= LANES / 2 {
            true => self.judge_each(roster, group),
            false => self.judge_blocks(lanes, roster, group),
        };
        for member in members(group.everyone() & !active) {
            let owned = roster.draw_owned(member, Rng::halves(self.numbers[member]).1);
            group
                .walkers
                .place(member, owned.unwrap_or(group.homes[member]));
        }
        let proposing = active & preferential;
        let mut undecided = proposing & !accepted;
        if self.persist && undecided != 0 {
            undecided = lanes.apart(
                #[inline(always)]
                || self.retry(roster, group, proposing, undecided),
            );
        }
        if undecided != 0 {
            if self.prefetch {
                prefetch_neighbours(roster, &group.walkers, undecided);
            }
            self.deal(group, undecided);
            self.scanner.pick(
                lanes,
                &mut group.walkers,
                undecided,
                &self.numbers,
                roster.dominations(),
            );
        }
    }

    #[inline(always)]
    fn judge_each(&self, roster: &Roster<'_, C>, group: &mut Group<'_>) -> Verdicts {
        let (
            Readings {
                counts,
                totals,
                owners,
            },
            mut verdicts,
        ) = (&self.readings, Verdicts::default());
        // A coin below `preferential` is uniform below it, so it also decides the first acceptance.
        let range = self.preferential as i64 as f32;
        for member in 0..group.walkers.size() {
            let active = group.update_energy(member, roster.sides[member] == owners[member]);
            let coin = Rng::halves(self.numbers[member]).0;
            let bar = counts[member].share(totals[member]) * range;
            verdicts.active |= u64::from(active) << member;
            verdicts.preferential |= u64::from(u64::from(coin) < self.preferential) << member;
            verdicts.accepted |= u64::from((coin as f32) < bar) << member;
        }
        verdicts
    }

    /// [`Self::judge_each`] in vectors.
    #[inline(always)]
    fn judge_blocks(
        &self,
        lanes: impl WalkSimd,
        roster: &Roster<'_, C>,
        group: &mut Group<'_>,
    ) -> Verdicts {
        let Readings {
            counts,
            totals,
            owners,
        } = &self.readings;
        let active = group.update_energies(lanes, &roster.sides, owners);
        let Some(largest) = self.preferential.checked_sub(1) else {
            return Verdicts {
                active,
                ..Verdicts::default()
            };
        };
        let (range, mut random) = ([self.preferential as i64 as f32; LANES], 0);
        let accepted = select(
            group.walkers.size(),
            #[inline(always)]
            |block| {
                let [coins, _] = lanes.halves(self.numbers.as_chunks().0[block]);
                random |= u64::from(lanes.exceed(coins, largest as u32)) << (block * LANES);
                let shares = C::shares(
                    lanes,
                    counts.as_chunks().0[block],
                    totals.as_chunks().0[block],
                );
                lanes.below(lanes.of_u32(coins), lanes.mul(shares, range))
            },
        );
        Verdicts {
            active,
            preferential: !random,
            accepted,
        }
    }

    /// Lets the rejected of each run propose again, while a quarter of its proposals are accepted.
    /// Returns those who remain undecided.
    #[inline(always)]
    fn retry(
        &mut self,
        roster: &Roster<'_, C>,
        group: &mut Group<'_>,
        mut tried: u64,
        mut rejected: u64,
    ) -> u64 {
        let mut undecided = 0;
        while rejected != 0 {
            for run in 0..self.streams.len() {
                let [tried, rejected] = [tried, rejected].map(|bits| bits & group.members_of(run));
                let gives_up = 4 * rejected.count_ones() > 3 * tried.count_ones();
                undecided |= select_unpredictable(gives_up, rejected, 0);
            }
            (tried, rejected) = (rejected & !undecided, 0);
            self.deal(group, tried);
            if self.prefetch {
                for (member, &number) in members(tried).zip(&self.numbers) {
                    let site = group.walkers.redraw(member, Rng::halves(number).1);
                    roster.dominations()(member).prefetch(site);
                }
            }
            for (member, &number) in members(tried).zip(&self.numbers) {
                let (coin, uniform) = Rng::halves(number);
                let domination =
                    roster.dominations()(member).of(group.walkers.redraw(member, uniform));
                rejected |= u64::from(coin as f32 >= domination * Rng::RANGE as f32) << member;
            }
        }
        undecided
    }

    /// Takes a number for each of `those` from the stream of its run.
    #[inline(always)]
    fn deal(&mut self, group: &Group<'_>, those: u64) {
        let mut dealt = 0;
        for (run, stream) in self.streams.iter_mut().enumerate() {
            let count = (those & group.members_of(run)).count_ones() as usize;
            stream.fill(self.numbers[dealt..][..count].iter_mut());
            dealt += count;
        }
    }
}

/// Prefetches what [`Roster::propose`] reads, one link of the chain after the other.
#[inline(never)]
fn prefetch_proposals<C: Count>(roster: &Roster<'_, C>, walkers: &Walkers<'_>, numbers: &Numbers) {
    let rows = walkers.rows();
    (0..walkers.size()).for_each(|member| rows.prefetch_row(walkers.site(member)));
    for (member, &number) in numbers[..walkers.size()].iter().enumerate() {
        let site = rows.random_neighbour(walkers.site(member), Rng::halves(number).1);
        roster.dominations()(member).prefetch(site);
        rows.prefetch_site(site);
    }
}

/// Prefetches what weighing the rows of `those` reads.
#[inline(never)]
fn prefetch_neighbours<C: Count>(roster: &Roster<'_, C>, walkers: &Walkers<'_>, those: u64) {
    for member in members(those) {
        for &site in walkers.rows().first_neighbours(walkers.origin(member)) {
            roster.dominations()(member).prefetch(site);
        }
    }
}
