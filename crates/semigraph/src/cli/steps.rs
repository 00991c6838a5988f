//! The progress of a job that goes in steps: a live line on a terminal, a line every few seconds in a log.
use std::sync::mpsc::{
    RecvTimeoutError, {self},
};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use semigraph_report::StepLine;

use super::console;

/// A job that ends sooner than this shows nothing.
const TERMINAL_PERIOD: Duration = Duration::from_millis(200);
const LOG_PERIOD: Duration = Duration::from_secs(5);

/// Does `job`, and meanwhile shows what it reports.
pub fn show<T>(job: impl FnOnce(&StepLine) -> T) -> T {
    let steps = &StepLine::default();
    let (running, ended) = mpsc::channel::<()>();
    let watch = move || {
        let (bar, start) = (ProgressBar::new_spinner(), Instant::now());
        let period = if bar.is_hidden() {
            LOG_PERIOD
        } else {
            TERMINAL_PERIOD
        };
        while ended.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
            let line = steps.after(start.elapsed());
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
