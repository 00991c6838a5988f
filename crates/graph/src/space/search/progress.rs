use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use semigraph_core::Progress;

/// The part of a search that is left. Each report is also a chance to cancel.
#[derive(Clone, Copy)]
pub(crate) struct Remaining<'a> {
    progress: &'a dyn Progress,
    start: f64,
}

impl<'a> Remaining<'a> {
    pub(crate) fn all(progress: &'a dyn Progress) -> Self {
        Self {
            progress,
            start: 0.0,
        }
    }

    pub(super) fn report(self, share: f64) {
        self.progress.stop_if_cancelled();
        self.progress.advance(self.after(share).start);
    }

    /// What is left once `share` of this part is done.
    pub(super) fn after(self, share: f64) -> Self {
        let start = 1.0 - (1.0 - self.start) * (1.0 - share);
        Self { start, ..self }
    }

    /// A function that counts finished steps out of `total`.
    pub(super) fn counter(self, total: usize) -> impl Fn(usize) + Sync {
        let done = AtomicUsize::new(0);
        move |steps| self.report((done.fetch_add(steps, Relaxed) + steps) as f64 / total as f64)
    }
}
