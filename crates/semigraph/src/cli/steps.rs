//! The progress of a job that goes in steps: a live line on a terminal, a line every few seconds in a log.
use std::sync::mpsc::{
    RecvTimeoutError, {self},
};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use semigraph_core::{Progress, Step};

use crate::console;

/// A job that ends sooner than this shows nothing.
const TERMINAL_PERIOD: Duration = Duration::from_millis(200);
const LOG_PERIOD: Duration = Duration::from_secs(5);

/// The current step, and the share of it that is done if that is known.
#[derive(Default)]
pub struct Steps(Mutex<(String, Option<f64>)>);

impl Steps {
    /// Does `job`, and meanwhile shows what it reports.
    pub fn show<T>(job: impl FnOnce(&Self) -> T) -> T {
        let steps = &Self::default();
        let (running, ended) = mpsc::channel::<()>();
        let watch = move || {
            let (bar, start) = (ProgressBar::new_spinner(), Instant::now());
            let period = if bar.is_hidden() {
                LOG_PERIOD
            } else {
                TERMINAL_PERIOD
            };
            while ended.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                let line = steps.line(start.elapsed());
                match bar.is_hidden() {
                    true => console::note(line),
                    false => bar.set_message(line),
                }
            }
            bar.finish_and_clear();
        };
        std::thread::scope(|scope| {
            scope.spawn(watch);
            let _running = running;
            job(steps)
        })
    }

    /// A step of the command's own begins.
    pub fn announce(&self, step: impl Into<String>) {
        *self.current() = (step.into(), None);
    }

    fn line(&self, elapsed: Duration) -> String {
        let (step, share) = &*self.current();
        let share = share.map_or(String::new(), |share| format!(": {:.0}%", 100.0 * share));
        format!("[{} s] {step}{share}", elapsed.as_secs())
    }

    fn current(&self) -> MutexGuard<'_, (String, Option<f64>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Steps {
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
