//! The run on all labels, and the runs that each hide a fold of them.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use itertools::izip;
use rayon::prelude::*;
use semigraph_core::vector::argmax;
use semigraph_core::{Graph, Part, Progress};
use semigraph_methods::{Classifier, Explanation, Labels, MethodError, Outcome, Run, Stop};

use super::confidence;
use super::estimate::NoEstimate;
use super::held_out::HeldOut;
use super::nearest::Nearest;
use super::plan::Plan;
use super::prediction::Prediction;
use crate::digest::Digest;
use crate::task::Task;

/// What the runs share.
pub(super) struct Runs<'a> {
    pub classifier: &'a dyn Classifier,
    /// The graph that helps to rank the rows; `None` if the scores do so alone.
    pub graph: Option<&'a Graph>,
    pub nearest: &'a Nearest,
    pub plan: &'a Plan,
    pub seed: u64,
    pub balanced: bool,
    pub progress: &'a dyn Progress,
}

/// One finished run.
pub(super) struct Judged {
    pub prediction: Prediction,
    /// Each row's [`confidence::standing`]; empty under a calibrated method, which seldom needs it.
    pub standing: Vec<f64>,
    pub corrections: Vec<(u32, u32)>,
    pub explanation: Option<Explanation>,
    pub stop: Stop,
    unseen: Vec<(u32, Vec<f64>)>,
}

/// The hidden labels that got a prediction, or why there are none.
pub(super) type Validation = Result<Vec<HeldOut>, NoEstimate>;

/// Of a fold, only its hidden rows are kept, so that memory does not grow with the folds.
enum Kept {
    Whole(Box<Judged>),
    Hidden(Vec<HeldOut>),
}

/// Adds how far one batch of runs has come to how far all have.
struct Tally<'a> {
    whole: &'a dyn Progress,
    /// The batch's share of the runs.
    weight: f64,
    own_ticks: AtomicU64,
    all_ticks: &'a AtomicU64,
}

impl Progress for Tally<'_> {
    fn advance(&self, share: f64) {
        const TICKS: f64 = (1u64 << 40) as f64;
        let ticks = (share * self.weight * TICKS).ceil() as u64;
        let more = ticks.saturating_sub(self.own_ticks.fetch_max(ticks, Relaxed));
        let all = more + self.all_ticks.fetch_add(more, Relaxed);
        self.whole.advance((all as f64 / TICKS).min(1.0));
    }

    fn is_cancelled(&self) -> bool {
        self.whole.is_cancelled()
    }
}

/// The start of a run's random stream.
pub(super) fn seed_of(task: &Task, seed: u64) -> u64 {
    Digest::of(&[b"label", &seed.to_le_bytes(), &task.digest.bytes()]).seed()
}

impl Runs<'_> {
    pub fn perform(&self, given: &Labels) -> Result<(Judged, Validation), MethodError> {
        let whole = Task::test(given.clone());
        let mut tasks = whole.first_folds(self.plan.folds_to_run, self.plan.folds, self.seed)?;
        tasks.insert(0, whole);

        let (to_run, spared) = tasks.split_at(if self.plan.is_self_validated {
            1
        } else {
            tasks.len()
        });
        let mut results = self.run_all(to_run)?;
        if let Ok(Kept::Whole(whole)) = &results[0] {
            let recall = |task: &Task| Ok(Kept::Hidden(self.unseen(whole, task)));
            results.extend(spared.iter().map(recall).collect::<Vec<_>>());
        }

        let (mut judged, mut held_out, mut failure) = (None, Vec::new(), None);
        for result in results {
            match result {
                Ok(Kept::Whole(whole)) => judged = Some(*whole),
                Ok(Kept::Hidden(rows)) => held_out.extend(rows),
                Err(error) => failure = Some(NoEstimate::Failed(error)),
            }
        }
        let validation = match failure {
            Some(failure) => Err(failure),
            None if self.plan.folds == 0 => Err(NoEstimate::Skipped),
            None if tasks.len() == 1 => Err(NoEstimate::OneLabelPerClass),
            None => Ok(held_out),
        };
        Ok((judged.expect("the first run has all labels"), validation))
    }

    /// Starts no further run once the first has failed.
    fn run_all(&self, tasks: &[Task]) -> Result<Vec<Result<Kept, MethodError>>, MethodError> {
        let per_batch = tasks.len().div_ceil(self.plan.at_once);
        let per_batch = per_batch.min(self.classifier.batch_size()).max(1);
        let batches: Vec<&[Task]> = tasks.chunks(per_batch).collect();
        let results: Vec<OnceLock<Vec<Result<Kept, MethodError>>>> =
            batches.iter().map(|_| OnceLock::new()).collect();
        let failure = || results[0].get()?[0].as_ref().err();
        let (next, all_ticks) = (AtomicUsize::new(0), AtomicU64::new(0));
        // A queue bounds the memory, and no thread waits for a run that takes longer than its own.
        (0..self.plan.at_once).into_par_iter().for_each(|_| {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for at in places.take_while(|&at| at < batches.len() && failure().is_none()) {
                self.progress.stop_if_cancelled();
                let tally = Tally {
                    whole: self.progress,
                    weight: batches[at].len() as f64 / tasks.len() as f64,
                    own_ticks: AtomicU64::new(0),
                    all_ticks: &all_ticks,
                };
                let _ = results[at].set(self.run_batch(batches[at], &tally));
                self.progress.count_runs(batches[at].len() as u64);
                tally.advance(1.0);
            }
        });
        match failure() {
            Some(error) => Err(error.clone()),
            None => Ok(results
                .into_iter()
                .filter_map(OnceLock::into_inner)
                .flatten()
                .collect()),
        }
    }

    fn run_batch(&self, tasks: &[Task], progress: &dyn Progress) -> Vec<Result<Kept, MethodError>> {
        // The walks that rank the rows take about a third of a linear method's run.
        let progress = Part::of(progress, 0..2, if self.graph.is_some() { 3 } else { 2 });
        let runs = tasks.iter().map(|task| Run {
            labels: &task.given,
            seed: seed_of(task, self.seed),
            progress: &progress,
        });
        let outcomes = self.classifier.classify_batch(&runs.collect::<Vec<_>>());
        let keep = |(outcome, task): (Result<Outcome, MethodError>, &Task)| {
            let judged = self.judge(outcome?, task);
            Ok(match task.hidden() {
                None => Kept::Whole(judged.into()),
                Some(hidden) => Kept::Hidden(self.held_out(&judged, &task.given, hidden)),
            })
        };
        outcomes.into_iter().zip(tasks).map(keep).collect()
    }

    fn judge(&self, outcome: Outcome, task: &Task) -> Judged {
        let given = &task.given;
        let mut prediction = Prediction::new(&outcome, given, self.nearest);
        if self.balanced {
            prediction.balance(given);
        }
        let standing = match task.hidden() {
            _ if self.plan.method.about().calibrated => Vec::new(),
            None => confidence::standing(&prediction, self.graph, given),
            Some(hidden) => confidence::standing_of_hidden(&prediction, self.graph, given, hidden),
        };
        Judged {
            standing,
            prediction,
            corrections: outcome.corrections().to_vec(),
            explanation: outcome.explanation,
            stop: outcome.stop,
            unseen: outcome.unseen,
        }
    }

    /// What the run on all labels says of a fold's, which the baseline still has to do without.
    fn unseen(&self, whole: &Judged, fold: &Task) -> Vec<HeldOut> {
        let with_chances = |&(row, class): &(u32, u32)| {
            let at = whole.unseen.binary_search_by_key(&row, |it| it.0).ok()?;
            Some((row as usize, (class, &whole.unseen[at].1)))
        };
        let hidden = fold.hidden().unwrap_or_default().iter();
        let (rows, found): (Vec<_>, Vec<_>) = hidden.filter_map(with_chances).unzip();
        let describe = |(&row, (given, chances), baseline): (&usize, (u32, &Vec<f64>), _)| {
            let mut shares = chances.clone();
            if let Some(masses) = &whole.prediction.masses {
                masses.even_out(&mut shares);
            }
            let predicted = argmax(&shares);
            HeldOut {
                row,
                given,
                predicted: predicted as u32,
                baseline,
                given_share: chances[given as usize],
                predicted_share: chances[predicted],
                standing: 0.0,
            }
        };
        izip!(&rows, found, self.nearest.classes(&fold.given, &rows))
            .map(describe)
            .collect()
    }

    /// A vertex that is unreached without its label says nothing about the predicted ones.
    fn held_out(&self, judged: &Judged, given: &Labels, hidden: &[(u32, u32)]) -> Vec<HeldOut> {
        let rows: Vec<usize> = hidden.iter().map(|&(row, _)| row as usize).collect();
        let baselines = self.nearest.classes(given, &rows);
        let describe = |((&row, &(_, given)), baseline): ((&usize, &(u32, u32)), _)| {
            let predicted = judged.prediction.class(row)?;
            Some(HeldOut {
                row,
                given,
                predicted,
                baseline,
                given_share: judged.prediction.chance(row, given as usize),
                predicted_share: judged.prediction.chance(row, predicted as usize),
                standing: judged.standing.get(row).copied().unwrap_or_default(),
            })
        };
        let hidden = rows.iter().zip(hidden).zip(baselines);
        hidden.filter_map(describe).collect()
    }
}
