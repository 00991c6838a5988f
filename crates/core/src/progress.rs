//! Hearing how long work advances, and stopping it.

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::{fmt, hint};

/// Hears how work advances, and may cancel it. It is called often and from any thread. `()` hears
/// nothing and never cancels.
pub trait Progress: Sync {
    /// A step begins.
    fn begin(&self, _step: Step<'_>) {}

    /// This share of the current step is done. Shares from several threads may arrive out of order.
    fn advance(&self, _share: f64) {}

    /// This many more runs of a method have ended.
    fn count_runs(&self, _runs: u64) {}

    /// Once this is true, the work ends soon with [`Cancelled`].
    ///
    /// Cancelling unwinds the stack, so a program built with `panic = "abort"` must not use it.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Progress for () {}

impl dyn Progress + '_ {
    /// Leaves for the nearest [`Cancelled::catch`] if the work is cancelled. Unwinding spares every
    /// numerical loop in between an error path, and rayon carries it across threads.
    #[inline]
    pub fn stop_if_cancelled(&self) {
        if self.is_cancelled() {
            hint::cold_path();
            panic::resume_unwind(Box::new(Cancelled));
        }
    }

    /// Begins a step, unless the work is cancelled.
    pub fn enter(&self, step: Step<'_>) {
        self.stop_if_cancelled();
        self.begin(step);
    }
}

impl fmt::Debug for dyn Progress + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Progress")
    }
}

/// Passes on a cancellation and nothing else, for work whose shares are not those of the current step.
#[derive(Debug, Clone, Copy)]
pub struct Quiet<'a>(pub &'a dyn Progress);

impl Progress for Quiet<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

/// Passes on a cancellation, and the shares of one part of some work as shares of the whole.
#[derive(Debug, Clone)]
pub struct Part<'a> {
    whole: &'a dyn Progress,
    shares: Range<f64>,
}

impl<'a> Part<'a> {
    /// The part that takes these of `all` equal units of the work.
    pub fn of(whole: &'a dyn Progress, units: Range<usize>, all: usize) -> Self {
        let shares = units.start as f64 / all as f64..units.end as f64 / all as f64;
        Self { whole, shares }
    }
}

impl Progress for Part<'_> {
    fn advance(&self, share: f64) {
        let Range { start, end } = self.shares;
        self.whole.advance(start + share * (end - start));
    }

    fn is_cancelled(&self) -> bool {
        self.whole.is_cancelled()
    }
}

/// A stretch of work.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Step<'a> {
    /// Building the graph.
    Graph,
    /// A method's work that no label affects.
    Preparation,
    /// The run on all labels, and those that each hide some.
    Runs,
    /// Confidences and the error estimate.
    Confidence,
    /// Choosing rows to label next.
    Suggestions,
    /// Placing the rows in a plane.
    Layout,
    /// Finding communities.
    Detection {
        /// The name of the detector.
        method: &'a str,
        /// Roughly how long it takes.
        seconds: f64,
    },
    /// Comparing a network with rewired copies.
    Rewiring,
    /// An experiment's trials on one data set. The shares are those of the whole experiment.
    Trials {
        /// The name of the data set.
        data_set: &'a str,
    },
}

/// The work was stopped by [`Progress::is_cancelled`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the work was cancelled")]
pub struct Cancelled;

impl Cancelled {
    /// Does `work`, and turns its cancellation into an error. A panic passes through.
    pub fn catch<T, E: From<Self>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|cause| {
            match cause.is::<Self>() {
                true => Err(Self.into()),
                false => panic::resume_unwind(cause),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    struct Always;

    impl Progress for Always {
        fn is_cancelled(&self) -> bool {
            true
        }
    }

    #[test]
    fn a_cancellation_crosses_threads_and_a_panic_is_not_one() {
        let work = |progress: &dyn Progress| {
            Cancelled::catch(|| {
                (0..100)
                    .into_par_iter()
                    .for_each(|_| progress.stop_if_cancelled());
                Ok(7)
            })
        };
        assert_eq!(work(&()), Ok(7));
        assert_eq!(work(&Quiet(&Always)), Err(Cancelled));
        let faulty = || Cancelled::catch::<(), Cancelled>(|| panic!("a fault"));
        assert!(panic::catch_unwind(faulty).is_err());
    }
}
