//! How far a job has come, in a line.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use semigraph_core::{Progress, Step};

/// The current step, and the share of it that is done if that is known.
#[derive(Debug, Default)]
pub struct StepLine(Mutex<(String, Option<f64>)>);

impl StepLine {
    /// A step of the caller's own begins.
    pub fn announce(&self, step: impl Into<String>) {
        *self.current() = (step.into(), None);
    }

    /// The line, after this much time.
    pub fn after(&self, elapsed: Duration) -> String {
        let (step, share) = &*self.current();
        let share = share.map_or(String::new(), |share| format!(": {:.0}%", 100.0 * share));
        format!("[{} s] {step}{share}", elapsed.as_secs())
    }

    fn current(&self) -> MutexGuard<'_, (String, Option<f64>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for StepLine {
    fn begin(&self, step: Step<'_>) {
        self.announce(match step {
            Step::Graph => "Building the graph",
            Step::Preparation => "Preparing the method",
            Step::Runs => "Spreading the labels",
            Step::Confidence => "Weighing the result",
            Step::Suggestions => "Choosing rows to label next",
            Step::Layout => "Laying out the picture",
            Step::Detection {
                seconds: ..120.0, ..
            } => "Finding communities",
            Step::Detection { method, seconds } => {
                let minutes = (seconds / 60.0) as u64;
                return self.announce(format!(
                    "Finding communities, which may take some {minutes} minutes with `{method}`"
                ));
            }
            Step::Rewiring => "Comparing with rewired networks",
            Step::Trials { data_set } => data_set,
        });
    }

    fn advance(&self, share: f64) {
        self.current().1 = Some(share).filter(|&share| share > 0.0 && share < 1.0);
    }
}
