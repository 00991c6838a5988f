//! Each team's level on each site, and what a visit does to them.

use crate::walk::{Appeal, BySite, LANES, Teams, WalkSimd, filled, prefetch, zeros};

pub(super) struct Levels {
    /// Site after site, the padding site included, each filled up with zeros to `width`.
    levels: Vec<f32>,
    width: usize,
    /// The [`Site::rate`] of an unlabelled site.
    rate: f32,
    sites: Vec<Site>,
    /// Ones around a single zero: some window of it is one for each rival of any team.
    rivals: Vec<f32>,
    certainty: Option<u64>,
}

/// [`Levels`] by value, so that a loop can keep it in registers. `WIDTH` is the width, or [`ANY`].
pub(super) struct LevelsView<'a, const WIDTH: usize> {
    levels: &'a mut [f32],
    width: usize,
    sites: &'a mut [Site],
    rivals: &'a [f32],
    certainty: Option<&'a mut u64>,
}

pub(super) const ANY: usize = 0;

/// The visits after which a site's levels are made to sum to 1 again, lest rounding errors pile up.
const RESCALE_AFTER: u32 = 1024;

#[derive(Clone, Copy)]
struct Site {
    /// What a visit of full strength takes from each rival; zero where a label is fixed.
    rate: f32,
    /// The site's part of the certainty.
    top: u32,
    /// Its visits since it was last rescaled; zero only if it was never reached.
    visits: u32,
}

/// The floats that hold one site's levels.
pub(super) fn width(teams: usize) -> usize {
    match teams {
        ..=2 => 2,
        _ => teams.next_multiple_of(LANES),
    }
}

impl Levels {
    /// Equal levels, except that a home belongs wholly to its team.
    pub fn new(sites: usize, teams: &Teams, step: f64, track_certainty: bool) -> Self {
        let count = teams.classes.len();
        let (width, even) = (width(count), 1.0 / count as f32);
        let mut levels = zeros((sites + 1) * width);
        for row in levels.chunks_exact_mut(width).take(sites) {
            row[..count].fill(even);
        }
        let unlabelled = Site {
            rate: (step / (count - 1).max(1) as f64) as f32,
            top: fixed_point(even),
            visits: 0,
        };
        let mut sites = filled(unlabelled, sites);
        for &(home, team) in &teams.members {
            let row = &mut levels[home as usize * width..][..width];
            row.fill(0.0);
            row[team as usize] = 1.0;
            sites[home as usize] = Site {
                rate: 0.0,
                top: fixed_point(1.0),
                visits: 1,
            };
        }
        Self {
            levels,
            width,
            rate: unlabelled.rate,
            rivals: (0..2 * width)
                .map(|index| f32::from(index != width))
                .collect(),
            certainty: track_certainty.then(|| sites.iter().map(|site| u64::from(site.top)).sum()),
            sites,
        }
    }

    /// Lets visits change the levels of labelled sites too.
    pub fn contest_homes(&mut self) {
        self.sites.iter_mut().for_each(|site| site.rate = self.rate);
    }

    pub fn row(&self, site: u32) -> &[f32] {
        &self.levels[site as usize * self.width..][..self.width]
    }

    #[cfg(test)]
    pub fn row_mut(&mut self, site: usize) -> &mut [f32] {
        &mut self.levels[site * self.width..][..self.width]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.levels[..]) + size_of_val(&self.sites[..])
    }

    pub fn is_reached(&self, site: u32) -> bool {
        self.sites[site as usize].visits > 0
    }

    /// The sum of every site's largest level, in fixed point so that it can be kept without drift;
    /// nothing unless it is tracked.
    pub fn certainty(&self) -> Option<u64> {
        self.certainty
    }

    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn field<const WIDTH: usize>(&mut self) -> LevelsView<'_, WIDTH> {
        assert!(WIDTH == ANY || WIDTH == self.width);
        LevelsView {
            levels: &mut self.levels,
            width: self.width,
            sites: &mut self.sites,
            rivals: &self.rivals,
            certainty: self.certainty.as_mut(),
        }
    }
}

impl<const WIDTH: usize> LevelsView<'_, WIDTH> {
    #[inline(always)]
    fn width(&self) -> usize {
        if WIDTH == ANY { self.width } else { WIDTH }
    }

    /// A team's level on each site.
    #[inline(always)]
    pub fn of_team(&self, team: u32) -> impl Appeal {
        let levels = &self.levels[team as usize..];
        BySite(levels, self.width() as u32, |level| level)
    }

    /// Prefetches what [`Self::visit`] reads, if a row is at most two cache lines.
    #[inline(always)]
    pub fn prefetch_visit(&self, site: u32) {
        let first = site as usize * self.width();
        prefetch(self.levels, first);
        prefetch(self.levels, first + self.width() - 1);
        prefetch(self.sites, site as usize);
    }

    /// Shifts level from the rivals to `team`. Returns its new level, and whether no rival's is higher.
    #[inline(always)]
    pub fn visit(
        &mut self,
        lanes: impl WalkSimd,
        site: u32,
        team: u32,
        strength: f32,
    ) -> (f32, bool) {
        let (site, team, width) = (site as usize, team as usize, self.width());
        let state = &mut self.sites[site];
        let row = &mut self.levels[site * width..][..width];
        state.visits += 1;
        if state.visits > RESCALE_AFTER {
            state.visits = 1;
            rescale(row);
        }
        let (own, loss) = (row[team], strength * state.rate);
        let (taken, rival) = if WIDTH == 2 {
            let rival = &mut row[team ^ 1];
            let taken = smaller(*rival, loss);
            *rival -= taken;
            (taken, *rival)
        } else {
            let (mut taken, mut left) = ([0.0; LANES], [0.0; LANES]);
            let rivals = self.rivals[width - team..][..width].as_chunks().0;
            for (block, &rivals) in row.as_chunks_mut().0.iter_mut().zip(rivals) {
                let parts = lanes.min(*block, lanes.mul(rivals, [loss; LANES]));
                *block = lanes.sub(*block, parts);
                taken = lanes.add(taken, parts);
                left = lanes.max(left, *block);
            }
            // The team's old level is among those left, but cannot exceed its new one.
            (lanes.sum(taken), lanes.largest(left))
        };
        let own = smaller(own + taken, 1.0);
        row[team] = own;
        if let Some(certainty) = &mut self.certainty {
            let top = fixed_point(larger(own, rival));
            **certainty = **certainty + u64::from(top) - u64::from(state.top);
            state.top = top;
        }
        (own, own >= rival)
    }
}

#[cold]
fn rescale(row: &mut [f32]) {
    let sum: f32 = row.iter().sum();
    row.iter_mut().for_each(|level| *level /= sum);
}

// Unlike `f32::min` and `f32::max`, which look out for NaN, these are one instruction each.
#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// A level in units of 2⁻²³: the mantissa of one more than it.
#[inline(always)]
fn fixed_point(level: f32) -> u32 {
    (level + 1.0).to_bits() - 1f32.to_bits()
}
