//! What a run still has to do: for a dry run, for progress, and refusing what cannot fit.

use itertools::Itertools;

use super::Runner;
use crate::ExperimentError;

/// The size of a run, known before it starts.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Forecast {
    /// Each row's name, number of candidates and number of trials.
    pub rows: Vec<(String, usize, u64)>,
    /// The trials that the store does not hold yet.
    pub missing: u64,
    /// Roughly how long those take on one core.
    pub seconds: f64,
    /// Roughly the peak memory, in bytes.
    pub bytes: f64,
}

impl Forecast {
    /// All trials, stored or not.
    pub fn trials(&self) -> u64 {
        self.rows.iter().map(|&(_, _, trials)| trials).sum()
    }
}

impl Runner<'_> {
    /// What remains to be done, or a refusal if a candidate cannot fit in memory.
    pub fn forecast(&self) -> Result<Forecast, ExperimentError> {
        let (experiment, store, estimates) = (self.experiment, &self.store, &self.estimates);
        let rows = experiment
            .rows
            .iter()
            .map(|row| (row.name.clone(), row.candidates(), 0))
            .collect();
        let mut forecast = Forecast {
            rows,
            ..Forecast::default()
        };
        for search in &self.searches {
            let (row, column) = experiment.cell_of(&search.selection);
            // Until the search is complete, the best so far stands in for the winner.
            let winner = search.choose(experiment, store, self.earlier).unwrap_or(0);
            let reported = match experiment.search_covers_report(row, column) {
                true => Vec::new(),
                false => experiment.report_trials(&search.selection, winner),
            };
            forecast.rows[search.selection.row].2 += (search.trials.len() + reported.len()) as u64;
            let missing = search
                .trials
                .iter()
                .chain(&reported)
                .filter(|trial| !store.holds(trial.key))
                .collect_vec();
            forecast.missing += missing.len() as u64;
            forecast.seconds += estimates.seconds(missing.iter().copied());
            let Some(trial) = missing.first() else {
                continue;
            };
            let workers = estimates.workers(experiment, trial, self.memory);
            let needed = estimates.bytes(experiment, trial, workers);
            let advice = "use a `knn` graph, a smaller `k` or fewer rows";
            let job = || format!("`{}` on {}", row.name, column.summary.name);
            self.memory.check(needed, || (job(), advice.into()))?;
            forecast.bytes = forecast.bytes.max(needed);
        }
        Ok(forecast)
    }
}
