use super::count::Count;
use super::visit_counts::VisitCounts;

/// The stopping rule of `tolerance`: no domination changes by that much, many iterations in a row.
pub(super) struct StoppingRule {
    tolerance: f64,
    needed: u64,
    streak: u64,
    /// The sites and sides of the arrivals that could make a change of that size.
    suspects: Vec<(u32, u32)>,
    /// The arrivals on each site; all zero between calls.
    crowds: Vec<u32>,
}

impl StoppingRule {
    /// One still iteration proves nothing, as all particles may be on labelled sites; so it takes as
    /// many as give one step per site.
    pub fn new(tolerance: f64, sites: usize, particles: usize) -> Self {
        Self {
            tolerance,
            needed: sites.div_ceil(particles) as u64,
            streak: 0,
            suspects: Vec::new(),
            crowds: vec![0; sites],
        }
    }

    /// Whether the rule is met once these arrivals, each a site and a side, are added to `visits`.
    pub fn is_met_by<C: Count>(
        &mut self,
        visits: &VisitCounts<C>,
        arrivals: impl Iterator<Item = (u32, u32)> + Clone,
    ) -> bool {
        for (site, _) in arrivals.clone() {
            self.crowds[site as usize] += 1;
        }
        self.suspects.clear();
        self.suspects.extend(arrivals.clone().filter(|&(site, _)| {
            let crowd = f64::from(self.crowds[site as usize]);
            !visits.is_labelled(site) && crowd >= self.tolerance * visits.total(site) as f64
        }));
        for (site, _) in arrivals {
            self.crowds[site as usize] = 0;
        }
        self.suspects.sort_unstable();
        let still = (self.suspects.chunk_by(|a, b| a.0 == b.0))
            .all(|crowd| largest_change(visits, crowd) < self.tolerance);
        self.streak = if still { self.streak + 1 } else { 0 };
        self.streak >= self.needed
    }
}

/// The largest change of a domination that `crowd`, the sorted arrivals on one site, will make.
fn largest_change<C: Count>(visits: &VisitCounts<C>, crowd: &[(u32, u32)]) -> f64 {
    let (site, first_side) = crowd[0];
    let total = visits.total(site) as f64;
    let change = |side: u32| {
        let count = visits.counts(side)[site as usize].get().widen() as f64;
        let gained = crowd.iter().filter(|arrival| arrival.1 == side).count() as f64;
        ((count + gained) / (total + crowd.len() as f64) - count / total).abs()
    };
    if crowd[crowd.len() - 1].1 == first_side {
        // A lone side gains what all others lose together.
        change(first_side)
    } else {
        (0..visits.sides()).map(change).fold(0.0, f64::max)
    }
}
