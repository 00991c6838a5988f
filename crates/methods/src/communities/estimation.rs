//! The number of communities, for detectors that must be told it.

use super::{Alternative, Detection, Evidence, Found, Job, Multilevel};
use crate::MethodError;

/// Runs `detect` with the count, or else with the one that the default detector estimates.
pub(super) fn with_default_count(
    job: Job<'_>,
    detect: impl FnOnce(usize) -> Result<Found, MethodError>,
) -> Result<Found, MethodError> {
    if let Some(count) = job.count {
        return detect(count);
    }
    let evidence = Multilevel::default().detect(job)?.evidence;
    let evidence = Evidence {
        rule: "The count is that of `multilevel`, and these are its partitions: they merge where that saves bits, and split where that saves bits and the parts are linked no more than by chance.",
        ..evidence.expect("an estimated count has evidence")
    };
    let mut found = detect(evidence.alternatives[evidence.chosen].count)?;
    found.evidence = Some(evidence);
    Ok(found)
}

/// The best-scoring of the counts that were tried.
#[derive(Default)]
pub(super) struct Selection {
    tried: Vec<Alternative>,
    best: Option<(Alternative, Found)>,
}

impl Selection {
    /// Enters a run, and tells whether it leads now. The earlier one wins a tie.
    pub fn enter(&mut self, count: usize, score: f64, found: Found) -> bool {
        let entry = Alternative {
            count,
            score,
            origin: "",
        };
        self.tried.push(entry);
        let leads = self.best.as_ref().is_none_or(|best| score > best.0.score);
        if leads {
            self.best = Some((entry, found));
        }
        leads
    }

    /// The count halfway along the wider of the two untried stretches beside the best, if any is left.
    pub fn next_to_best(&self) -> Option<usize> {
        let best = self.best.as_ref()?.0.count;
        let counts = self.tried.iter().map(|entry| entry.count);
        let below = counts.clone().filter(|&count| count < best).max();
        let below = below.unwrap_or(best);
        let above = counts.filter(|&count| count > best).min().unwrap_or(best);
        let is_wider_below = best - below >= above - best;
        let far = if is_wider_below { below } else { above };
        (far.abs_diff(best) > 1).then_some(far.midpoint(best))
    }

    pub fn winner(self, score: &'static str, rule: &'static str) -> Found {
        let (chosen, mut found) = self.best.expect("a run has entered");
        found.evidence = Some(Evidence::new(score, rule, chosen, self.tried));
        found
    }
}
