//! The runner: for each data set, search, choose, then make the reported runs.

mod estimate;
mod execute;
mod figures;
mod forecast;
mod parquet;
mod predictions;
mod select;
mod shard;
mod solver;
mod summary;
mod trial;
mod trial_table;

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::{Cancelled, Progress, Quiet, Step};
use semigraph_graph::Context;
use semigraph_learn::memory::MemoryLimit;

use self::estimate::Estimates;
use self::execute::Executor;
pub use self::forecast::Forecast;
use self::select::GridSearch;
pub use self::shard::Shard;
use self::trial::Trial;
use crate::experiment::Draw;
use crate::folder::TrialResult;
use crate::outside::Workers;
use crate::results::{Figure, Results};
use crate::{Experiment, ExperimentError, OutputFile, Store};

/// What a complete run gives.
#[derive(Debug)]
pub struct Finished {
    /// The table and how it came about.
    pub results: Results,
    /// What its `[[figure]]` tables show.
    pub figures: Vec<Figure>,
    /// `trials.parquet`.
    pub trial_table: OutputFile,
    /// `predictions.parquet`, if the experiment asks for it.
    pub predictions: Option<OutputFile>,
}

/// Computes what a store lacks of an experiment, on rayon's current pool.
#[derive(Debug)]
pub struct Runner<'a> {
    experiment: &'a Experiment,
    store: Store,
    searches: Vec<GridSearch>,
    estimates: Estimates,
    memory: MemoryLimit,
    earlier: Option<&'a Results>,
}

/// A selection after its search: the winner and its reported runs, or why there is none.
struct Decided<'a> {
    search: &'a GridSearch,
    winner: Result<usize, String>,
    reported: Vec<Trial>,
}

impl<'a> Runner<'a> {
    /// Plans the trials.
    pub fn new(experiment: &'a Experiment, store: Store) -> Self {
        let searches = experiment
            .selections()
            .into_par_iter()
            .map(|selection| GridSearch::new(experiment, selection))
            .collect();
        Self {
            experiment,
            store,
            searches,
            estimates: Estimates::new(experiment),
            memory: MemoryLimit::of_this_process(),
            earlier: None,
        }
    }

    /// Keeps the choices of `earlier` results wherever another CPU could have swapped a near tie.
    pub fn following(self, earlier: &'a Results) -> Self {
        Self {
            earlier: Some(earlier),
            ..self
        }
    }

    /// Leaves only one shard's selections. A selection is never cut, so no shard waits for another.
    pub fn restricted_to(mut self, shard: Shard) -> Self {
        let weigh = |search: GridSearch| {
            let reported = self.experiment.report_trials(&search.selection, 0);
            let seconds = self
                .estimates
                .seconds(search.trials.iter().chain(&reported));
            (search, seconds)
        };
        self.searches = shard.take(self.searches.into_iter().map(weigh).collect());
        self
    }

    /// Computes and stores the missing trials.
    pub fn compute(&mut self, progress: &dyn Progress) -> Result<(), ExperimentError> {
        let computed = Cancelled::catch(|| self.compute_missing(progress));
        let synced = self.store.sync();
        computed.and(synced)
    }

    fn compute_missing(&mut self, progress: &dyn Progress) -> Result<(), ExperimentError> {
        let all_seconds = self.forecast()?.seconds;
        let Self {
            experiment,
            store,
            searches,
            estimates,
            memory,
            earlier,
        } = self;
        let done_seconds = Mutex::new(0.0);
        let advance = |trials: &[Trial]| {
            let mut done = done_seconds.lock().unwrap_or_else(PoisonError::into_inner);
            *done += estimates.seconds(trials);
            progress.count_runs(trials.len() as u64);
            progress.advance((*done / all_seconds).min(1.0));
        };
        let data_of =
            |search: &GridSearch| experiment.columns[search.selection.column].summary.data;
        let (mut attempted, quiet) = (HashSet::new(), Quiet(progress));
        let outside = Workers::default();
        for searches in searches.chunk_by(|a, b| data_of(a) == data_of(b)) {
            let data = &experiment.data[data_of(&searches[0])];
            progress.enter(Step::Trials {
                data_set: &data.summary.name,
            });
            let context = |draw: &Draw| Context::new(draw.set.input.clone()).with_progress(&quiet);
            let contexts = data.draws.iter().map(context).collect_vec();
            let mut execute = |store: &mut Store, wanted: Vec<Trial>| {
                let lacking = wanted.into_iter().filter(|trial| !store.holds(trial.key));
                let (fresh, twins): (Vec<Trial>, Vec<Trial>) =
                    lacking.partition(|trial| attempted.insert(trial.key));
                let workers = fresh
                    .iter()
                    .map(|trial| estimates.workers(experiment, trial, *memory));
                let Some(workers) = workers.min() else {
                    return Ok(());
                };
                let store = Mutex::new(store);
                let record = |trials: &[Trial], results: Vec<TrialResult>| {
                    let keyed = trials.iter().map(|trial| trial.key).zip(results);
                    let mut store = store.lock().unwrap_or_else(PoisonError::into_inner);
                    store.record(keyed).map(|()| advance(trials))
                };
                advance(&twins);
                Executor {
                    experiment,
                    contexts: &contexts,
                    workers,
                    outside: &outside,
                    record: &record,
                }
                .run(fresh)
            };
            let searched = searches
                .iter()
                .flat_map(|search| search.trials.iter().copied());
            execute(store, searched.collect())?;
            let reported = searches
                .iter()
                .flat_map(|search| Decided::new(search, experiment, store, *earlier).reported)
                .collect();
            execute(store, reported)?;
        }
        Ok(())
    }

    /// Why some of the planned trials failed, after [`Self::compute`].
    pub fn failures(&self) -> Vec<String> {
        let trials = self.searches.iter().flat_map(|search| {
            let reported =
                Decided::new(search, self.experiment, &self.store, self.earlier).reported;
            search.trials.iter().copied().chain(reported)
        });
        trials
            .filter_map(|trial| self.store.result(trial.key).err())
            .unique()
            .map(String::from)
            .collect()
    }

    /// Computes what is missing and summarises the whole experiment, even after [`Self::restricted_to`].
    pub fn finish(mut self, progress: &dyn Progress) -> Result<Finished, ExperimentError> {
        if self.searches.len() < self.experiment.selections().len() {
            self = Self {
                earlier: self.earlier,
                ..Self::new(self.experiment, self.store)
            };
        }
        self.compute(progress)?;
        let decide = |search| Decided::new(search, self.experiment, &self.store, self.earlier);
        let decided: Vec<Decided<'_>> = self.searches.par_iter().map(decide).collect();
        let plans = self.experiment.figures.iter();
        let figure = |plan| figures::compute(self.experiment, plan, &decided, &Quiet(progress));
        let figures = Cancelled::catch(|| Ok::<Vec<_>, Cancelled>(plans.map(figure).collect()))?;
        let (results, trial_table) = rayon::join(
            || summary::results(self.experiment, &decided, &figures, &self.store),
            || trial_table::write(self.experiment, &decided, &self.store),
        );
        let write = || predictions::write(self.experiment, &decided, &self.store);
        let predictions = self.experiment.output.predictions.then(write);
        Ok(Finished {
            results,
            figures,
            trial_table: trial_table?,
            predictions: predictions.transpose()?,
        })
    }
}

impl<'a> Decided<'a> {
    /// The row and the column of its cell.
    fn place(&self) -> (usize, usize) {
        (self.search.selection.row, self.search.selection.column)
    }

    fn new(
        search: &'a GridSearch,
        experiment: &Experiment,
        store: &Store,
        earlier: Option<&Results>,
    ) -> Self {
        let winner = search.choose(experiment, store, earlier);
        let reported = winner
            .as_ref()
            .map(|&winner| experiment.report_trials(&search.selection, winner));
        Self {
            search,
            reported: reported.unwrap_or_default(),
            winner,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ExperimentFile;

    #[test]
    fn test_labels_reach_neither_the_random_streams_nor_cross_validation() {
        let text = r#"
            data = { sets = ["Iris"], labelled = 12, splits = 1 }
            method = [{ kind = "particles", lambda = [0.1, 0.5, 0.9], visits = 20 }]
        "#;
        let mut experiment = ExperimentFile {
            path: "iris.toml".into(),
            text: text.into(),
        }
        .resolve(None)
        .unwrap();
        let observe = |experiment: &Experiment| {
            let runner = Runner::new(experiment, Store::default());
            let seeds = runner.searches[0]
                .trials
                .iter()
                .map(|trial| trial.seed)
                .collect_vec();
            let results = runner.finish(&()).unwrap().results;
            let cell = results.rows[0].cells[0].measurement().unwrap().clone();
            (cell.error.unwrap(), (seeds, cell.chosen, cell.profiles))
        };
        let (error, search) = observe(&experiment);

        let given = experiment.columns[0].splits[0]
            .test
            .given()
            .map(|(row, _)| row)
            .collect_vec();
        let mut set = experiment.draw(0, 0).set.clone();
        for row in (0..150).filter(|row| !given.contains(row)) {
            set.labels[row as usize] = set.labels[row as usize].map(|class| (class + 1) % 3);
        }
        experiment.data[0].draws[0] = Draw::new(set);
        let (scrambled_error, scrambled_search) = observe(&experiment);
        assert_eq!(scrambled_search, search);
        assert!(scrambled_error > error + 50.0);
    }
}
