//! Who is solved in a panel, and when each is done.
//!
//! A small global residual says nothing about rows whose values are 10⁻⁵⁰. So each round starts
//! from the true residual, drops the rows on which that is mere rounding, and scales up the rest.
//! What is left belongs to ever fainter rows, which so get their turn.
//!
//! Several solves can stand side by side in one panel. One that has ended its round waits, unchanged,
//! for the others, so it goes through the very same arithmetic as it would alone.

use std::ops::Range;

use semigraph_core::Progress;

use super::walk::Walk;
use crate::algebra::conjugate::Approximation;
use crate::algebra::panel::{PanelRow, add_scaled, each, gather, magnitude};

/// The true residual, whose rounding the running one does not see, gets this much more room.
const DRIFT: f64 = 10.0;
/// A round has used up double precision when its squared residual has fallen by this factor.
const EXHAUSTED: f64 = 1e-30;

/// The matrix of a panel, and what hears of the work.
#[derive(Clone, Copy)]
pub(super) struct System<'a> {
    pub walk: &'a Walk,
    pub pinned: &'a [bool],
    pub progress: &'a dyn Progress,
}

/// One solve in a panel.
pub(super) struct Member {
    pub lanes: Range<usize>,
    /// Smaller rows are held to the accuracy of a row of this size.
    pub floor: f64,
    pub tolerance: f64,
    pub iterations: u64,
    pub state: State,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Running,
    /// Its running residual is small, but that drifts away from the true one.
    Converged,
    /// Further progress needs a fresh residual.
    Exhausted,
    /// It reached its cap or broke down.
    GaveUp,
    /// Every row is accurate.
    Done,
}

/// A panel of up to `W` columns on its way to the solution.
pub(super) struct Iterate<'a, const W: usize> {
    pub system: System<'a>,
    pub members: Vec<Member>,
    pub now: Approximation<'a, W>,
    /// The nonzero rows of B.
    sources: Vec<(usize, PanelRow<W>)>,
    /// Until the first residual, the pinned rows: the only ones whose values are not zero.
    fresh: Option<Vec<usize>>,
}

impl<'a, const W: usize> Iterate<'a, W> {
    /// Seeds on pinned rows are values; the others are sources.
    pub fn new(
        system: System<'a>,
        members: Vec<Member>,
        mut seeds: Vec<(usize, PanelRow<W>)>,
    ) -> Self {
        let (mut now, mut pins) = (Approximation::new(&system.walk.degrees), Vec::new());
        for (row, given) in seeds.extract_if(.., |seed| system.pinned[seed.0]) {
            now.values[row] = given;
            pins.push(row);
        }
        Self {
            system,
            members,
            now,
            sources: seeds,
            fresh: Some(pins),
        }
    }

    /// Repeats `round` until every member is done or has given up. Those that have are then running
    /// again, for the next attempt. Tells whether all are done.
    pub fn in_rounds(&mut self, round: &dyn Fn(&mut Self)) -> bool {
        self.refresh_residual();
        while self.any(State::Running) {
            round(self);
            if !self.any(State::Converged) && !self.any(State::Exhausted) {
                break;
            }
            let small = self.refresh_residual();
            for (member, small) in self.members.iter_mut().zip(small) {
                member.state = match member.state {
                    State::Converged if small => State::Done,
                    State::Converged | State::Exhausted => State::Running,
                    other => other,
                };
            }
        }
        let failed = self.members.iter_mut().filter(|it| it.state != State::Done);
        failed.for_each(|member| member.state = State::Running);
        !self.any(State::Running)
    }

    pub fn any(&self, state: State) -> bool {
        self.members.iter().any(|member| member.state == state)
    }

    /// `values`, with zero for the members that are not running.
    pub fn running(&self, mut values: PanelRow<W>) -> PanelRow<W> {
        for member in self.members.iter().filter(|it| it.state != State::Running) {
            values[member.lanes.clone()].fill(0.0);
        }
        values
    }

    /// `energy`, with zero for the columns that have nothing more to gain from a round that began at `first`.
    pub fn live(&self, energy: PanelRow<W>, first: PanelRow<W>) -> PanelRow<W> {
        let is_live = |lane: usize| energy[lane] > EXHAUSTED * first[lane];
        self.running(each(|lane| if is_live(lane) { energy[lane] } else { 0.0 }))
    }

    /// Computes the true residual without its rounding noise, and tells for each member whether it
    /// is small on every row.
    pub fn refresh_residual(&mut self) -> Vec<bool> {
        let System { walk, pinned, .. } = self.system;
        let (values, residual) = (&*self.now.values, &mut *self.now.residual);
        if let Some(pins) = self.fresh.take() {
            let mut is_known = pinned.to_vec();
            for row in pins.iter().flat_map(|&pin| walk.arcs(pin).0) {
                if !std::mem::replace(&mut is_known[*row as usize], true) {
                    let around = gather(walk.arcs(*row as usize), values);
                    add_scaled(&mut residual[*row as usize], -1.0, &around);
                }
            }
        } else {
            walk.multiply(pinned, values, residual);
        }
        for (row, source) in &self.sources {
            add_scaled(&mut residual[*row], -1.0, source);
        }
        let mut units = [1e-300; W];
        let clean = |member: &Member| {
            let (mut small, lanes) = (true, member.lanes.clone());
            for (row, excess) in residual.iter_mut().enumerate() {
                let size = magnitude(&values[row][lanes.clone()]).max(member.floor);
                let noise = size * f64::EPSILON * (32 + 2 * walk.arcs(row).0.len()) as f64;
                let scale = walk.degrees[row].sqrt();
                for (value, unit) in excess[lanes.clone()]
                    .iter_mut()
                    .zip(&mut units[lanes.clone()])
                {
                    *value = if value.abs() <= noise { 0.0 } else { *value };
                    small &= value.abs() <= DRIFT * member.tolerance * size;
                    *unit = (value.abs() * scale).max(*unit);
                }
            }
            small
        };
        let small = self.members.iter().map(clean).collect();
        self.now.units = units;
        let factors: PanelRow<W> = each(|lane| -1.0 / units[lane]);
        for excess in residual {
            *excess = each(|lane| excess[lane] * factors[lane]);
        }
        small
    }

    /// Whether each member is running and has every row of its `error` within the tolerance.
    /// Costs next to nothing until the end is near, since it stops at the first inaccurate row.
    pub fn accurate(&self, error: impl Fn(usize, usize) -> f64) -> Vec<bool> {
        let Approximation { values, units, .. } = &self.now;
        let is_accurate = |member: &Member| {
            let is_within = |(row, values): (usize, &PanelRow<W>)| {
                let size = magnitude(&values[member.lanes.clone()]).max(member.floor);
                let is_small =
                    |lane| error(row, lane).abs() * units[lane] <= member.tolerance * size;
                member.lanes.clone().all(is_small)
            };
            member.state == State::Running && values.iter().enumerate().all(is_within)
        };
        self.members.iter().map(is_accurate).collect()
    }

    /// Counts one more iteration for each running member, and ends its round instead if need be.
    /// Tells whether any still runs.
    pub fn count_iteration(
        &mut self,
        accurate: Vec<bool>,
        energy: PanelRow<W>,
        first: PanelRow<W>,
        cap: u64,
    ) -> bool {
        self.system.progress.stop_if_cancelled();
        let (live, mut share) = (self.live(energy, first), 1.0);
        let members = self.members.iter_mut().zip(accurate);
        for (member, accurate) in members.filter(|it| it.0.state == State::Running) {
            let lanes = member.lanes.clone();
            member.iterations += 1;
            if member.iterations > cap || !energy[lanes.clone()].iter().all(|it| it.is_finite()) {
                member.state = State::GaveUp;
            } else if accurate {
                member.state = State::Converged;
            } else if live[lanes.clone()].iter().all(|&energy| energy == 0.0) {
                member.state = State::Exhausted;
            }
            // The residual falls about evenly, to a hundredth of the tolerance or so.
            let fallen = magnitude(&energy[lanes.clone()]) / magnitude(&first[lanes]);
            share = (fallen.ln() / (2.0 * (0.01 * member.tolerance).ln())).min(share);
        }
        self.system.progress.advance(share.clamp(0.0, 0.99));
        self.any(State::Running)
    }
}
