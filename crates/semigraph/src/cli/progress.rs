//! The progress of a run: a bar on a terminal, a line per data set in a log.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use indicatif::{
    HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle,
};
use semigraph_core::{Progress, Step};
use semigraph_experiment::Forecast;

use super::console;

/// The bar shows the share of the expected time, since trials differ a thousandfold in length.
const TICKS: u64 = 1_000_000;

pub struct RunProgress {
    bar: ProgressBar,
    done: AtomicU64,
    total: u64,
}

impl RunProgress {
    pub fn new(forecast: &Forecast) -> Self {
        let style = ProgressStyle::with_template("{prefix:12!} [{wide_bar}] {msg}  {left}")
            .expect("the template is valid")
            .progress_chars("=> ")
            .with_key(
                "left",
                |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                    let _ = out.write_str(&time_left(state.elapsed(), state.pos(), state.len()));
                },
            );
        let bar = ProgressBar::new(TICKS)
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        if forecast.missing > 0 {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        Self {
            bar,
            done: AtomicU64::new(0),
            total: forecast.missing,
        }
    }

    fn count(&self, more: u64) -> String {
        let done = more + self.done.fetch_add(more, Ordering::Relaxed);
        format!(
            "{}/{} trials",
            HumanCount(done.min(self.total)),
            HumanCount(self.total)
        )
    }
}

impl Progress for RunProgress {
    fn begin(&self, step: Step<'_>) {
        let Step::Trials { data_set } = step else {
            return;
        };
        self.bar.set_prefix(data_set.to_owned());
        self.bar.set_message(self.count(0));
        if self.bar.is_hidden() && self.total > 0 {
            let left = time_left(self.bar.elapsed(), self.bar.position(), self.bar.length());
            console::note(
                format!("{data_set}: starting, {} done  {left}", self.count(0)).trim_end(),
            );
        }
    }

    fn advance(&self, share: f64) {
        self.bar.set_position((share * TICKS as f64) as u64);
    }

    fn count_runs(&self, runs: u64) {
        self.bar.set_message(self.count(runs));
    }
}

/// From the pace of the whole run so far, which is steadier than that of its last seconds.
fn time_left(elapsed: Duration, done: u64, total: Option<u64>) -> String {
    let remaining = total.unwrap_or(0).saturating_sub(done);
    let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * remaining as f64 / done as f64);
    let left = left.ok().filter(|left| left.as_secs() > 0);
    left.map(|left| format!("about {} left", HumanDuration(left)))
        .unwrap_or_default()
}
