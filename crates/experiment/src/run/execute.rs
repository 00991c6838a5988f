//! Computes trials on all threads, sharing graphs and preparations, and stores each as it finishes.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::parameters::Value;
use semigraph_core::{Cancelled, Graph};
use semigraph_graph::{Context, GraphSpec};

use super::solver::Solver;
use super::trial::Trial;
use crate::folder::TrialResult;
use crate::outside::Workers;
use crate::scoring::TrialScore;
use crate::{Experiment, ExperimentError};

/// Runs trials of one data set.
pub(super) struct Executor<'a> {
    pub experiment: &'a Experiment,
    /// One for each draw.
    pub contexts: &'a [Context<'a>],
    /// How many candidates may be prepared at once.
    pub workers: usize,
    pub outside: &'a Workers,
    pub record: &'a Recorder<'a>,
}

/// Receives each batch with its results.
type Recorder<'a> = dyn Fn(&[Trial], Vec<TrialResult>) -> Result<(), ExperimentError> + Sync + 'a;

/// The trials of one candidate on one draw, which one preparation serves.
struct Job {
    trials: Vec<Trial>,
    graph: Arc<HeldGraph>,
}

/// Keeps a graph in the context's memory until the last job that needs it is done.
struct HeldGraph {
    draw: usize,
    spec: Option<GraphSpec>,
    built: OnceLock<Result<Option<Arc<Graph>>, String>>,
}

impl Executor<'_> {
    pub fn run(&self, trials: Vec<Trial>) -> Result<(), ExperimentError> {
        let mut admitted = Vec::new();
        let point_of = |trial: &Trial| self.experiment.point_of(trial);
        for trials in group_in_order(trials, |trial| (point_of(trial).digest, trial.column)) {
            let column = &self.experiment.columns[trials[0].column];
            match self.experiment.cost(point_of(&trials[0]), column) {
                Ok(_) => admitted.extend(trials),
                Err(reason) => self.fail(&trials, &reason.to_string())?,
            }
        }
        let is_timed = admitted
            .iter()
            .any(|trial| self.experiment.extras(trial.stage).seconds);
        let jobs = self.schedule(admitted);
        if is_timed {
            return jobs.iter().try_for_each(|job| self.time_job(job));
        }
        let graphs = jobs
            .iter()
            .map(|job| &job.graph)
            .unique_by(|&graph| Arc::as_ptr(graph));
        let specs = graphs.filter_map(|graph| Some((graph.draw, graph.spec.clone()?)));
        for (draw, specs) in specs.into_group_map() {
            self.contexts[draw].anticipate(&specs);
        }
        // Built now, on all threads: a worker that waits for another's graph cannot help to build it.
        for job in jobs.iter().take(self.workers) {
            let _ = job.graph.build(self.contexts);
        }
        let parts = rayon::current_num_threads().div_ceil(jobs.len().max(1));
        let queue = Mutex::new(jobs.into_iter());
        let locked_queue = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        // A queue instead of a parallel iterator bounds the memory: idle threads steal batches, never jobs.
        let work = |thread: rayon::BroadcastContext<'_>| {
            let mut jobs = std::iter::from_fn(|| {
                (thread.index() < self.workers)
                    .then(|| locked_queue().next())
                    .flatten()
            });
            jobs.try_for_each(|job| self.run_job(&job, parts))
                .inspect_err(|_| *locked_queue() = Vec::new().into_iter())
        };
        rayon::broadcast(work).into_iter().collect()
    }

    /// Orders the jobs so that few graphs are alive at once and workers start on different ones.
    fn schedule(&self, trials: Vec<Trial>) -> Vec<Job> {
        let spec_of = |trials: &[Trial]| self.experiment.point_of(&trials[0]).candidate.graph();
        let draw_of = |trial: &Trial| self.experiment.split_of(trial).draw;
        let by_candidate = group_in_order(trials, |trial| {
            (draw_of(trial), self.experiment.point_of(trial).digest)
        });
        let by_graph = group_in_order(by_candidate, |trials| {
            (
                draw_of(&trials[0]),
                spec_of(trials).map(|spec| Value::from(spec.settings())),
            )
        });
        let mut jobs = Vec::new();
        for (place, candidates) in by_graph.into_iter().enumerate() {
            let graph = Arc::new(HeldGraph {
                draw: draw_of(&candidates[0][0]),
                spec: spec_of(&candidates[0]).cloned(),
                built: OnceLock::new(),
            });
            for (turn, trials) in candidates.into_iter().enumerate() {
                let graph = graph.clone();
                jobs.push(((place / self.workers, turn), Job { trials, graph }));
            }
        }
        jobs.into_iter()
            .sorted_by_key(|&(order, _)| order)
            .map(|(_, job)| job)
            .collect()
    }

    /// Cuts the job into at least `parts` batches, so that a lone job still fills every thread.
    fn run_job(&self, job: &Job, parts: usize) -> Result<(), ExperimentError> {
        let context = &self.contexts[job.graph.draw];
        let prepare = || Solver::new(self.experiment, &job.trials[0], context, self.outside);
        let solver = match job
            .graph
            .build(self.contexts)
            .and_then(|()| guarded(prepare))
        {
            Ok(solver) => solver,
            Err(reason) => return self.fail(&job.trials, &reason),
        };
        let size = solver
            .batch_size()
            .clamp(1, job.trials.len().div_ceil(parts));
        job.trials
            .par_chunks(size)
            .with_max_len(1)
            .try_for_each(|batch| self.run_batch(&solver, batch, None))
    }

    /// Runs one trial at a time, from a context that holds nothing yet. Some methods build their own
    /// graph, so each is charged for its graph, and none gains from another's work.
    fn time_job(&self, job: &Job) -> Result<(), ExperimentError> {
        let shared = &self.contexts[job.graph.draw];
        let context = Context::new(shared.input().clone()).with_progress(shared.progress());
        let started = Instant::now();
        let prepare = || Solver::new(self.experiment, &job.trials[0], &context, self.outside);
        let (solver, preparation) = match guarded(prepare) {
            Ok(solver) => (solver, started.elapsed()),
            Err(reason) => return self.fail(&job.trials, &reason),
        };
        let mut one_by_one = job.trials.chunks(1);
        one_by_one.try_for_each(|trial| self.run_batch(&solver, trial, Some(preparation)))
    }

    /// A timed batch is told how long its `preparation` took.
    fn run_batch(
        &self,
        solver: &Solver,
        batch: &[Trial],
        preparation: Option<Duration>,
    ) -> Result<(), ExperimentError> {
        let runs = batch
            .iter()
            .map(|trial| self.experiment.run_of(trial))
            .collect_vec();
        let started = Instant::now();
        let answers = match guarded(|| Ok::<_, String>(solver.solve(&runs))) {
            Ok(answers) => answers,
            Err(reason) => return self.fail(batch, &reason),
        };
        let elapsed = started.elapsed().as_secs_f64();
        let extras = self.experiment.extras(batch[0].stage);
        let truth = &self
            .experiment
            .draw(batch[0].column, batch[0].split)
            .set
            .labels;
        let scored = answers.into_iter().map(|answer| match answer {
            Ok(answer) => Ok(TrialScore {
                seconds: preparation
                    .map(|earlier| earlier.as_secs_f64() + answer.seconds().unwrap_or(elapsed)),
                ..answer.score(truth, extras)
            }),
            Err(error) => Err(error.to_string()),
        });
        (self.record)(batch, scored.collect())
    }

    fn fail(&self, trials: &[Trial], reason: &str) -> Result<(), ExperimentError> {
        (self.record)(trials, vec![Err(reason.to_owned()); trials.len()])
    }
}

impl HeldGraph {
    fn build(&self, contexts: &[Context]) -> Result<(), String> {
        let built = self.built.get_or_init(|| {
            self.spec
                .as_ref()
                .map(|spec| guarded(|| contexts[self.draw].graph(spec)))
                .transpose()
        });
        built.as_ref().map(drop).map_err(String::clone)
    }
}

/// A fault in one method must cost one cell, not hours of other work.
pub(super) fn guarded<T, E: ToString>(work: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(cause) if cause.is::<Cancelled>() => resume_unwind(cause),
        Err(panic) => {
            let message = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Err(format!(
                "internal error: {}",
                message.unwrap_or("unknown cause")
            ))
        }
    }
}

/// Groups in the order of their first items.
fn group_in_order<T, K: Eq + std::hash::Hash>(items: Vec<T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut places = HashMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(item);
    }
    groups
}
