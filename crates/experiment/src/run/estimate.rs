//! The time and memory of a trial, before any work.

use itertools::Itertools;
use semigraph_graph::GraphSpec;
use semigraph_learn::memory::MemoryLimit;

use super::trial::{Stage, Trial};
use crate::Experiment;
use crate::experiment::{Row, SplitColumn};

/// The program itself, its threads and its output buffers.
const PROGRAM_BYTES: f64 = 30e6;
/// A planned trial, its stored result and its line in `trials.parquet`.
const TRIAL_BYTES: f64 = 500.0;
/// A stored class, and its line in `predictions.parquet`.
const PREDICTION_BYTES: f64 = 40.0;

#[derive(Debug)]
pub(crate) struct Estimates {
    /// By row, then column.
    cells: Vec<Vec<CellEstimate>>,
    /// By data set: what stays in memory while its trials run.
    resident_bytes: Vec<f64>,
}

/// Times are means over the candidates, since the winner is not known yet; sizes are the largest.
#[derive(Debug, Clone, Copy, Default)]
struct CellEstimate {
    search_seconds: f64,
    report_seconds: f64,
    /// One prepared candidate, with its graph and the next one.
    worker_bytes: f64,
    /// One batch of runs.
    batch_bytes: f64,
}

impl Estimates {
    pub fn new(experiment: &Experiment) -> Self {
        let cells = experiment.rows.iter().map(|row| {
            experiment
                .columns
                .iter()
                .map(|column| CellEstimate::new(experiment, row, column))
                .collect()
        });
        let cell_trials = |(row, column)| experiment.trials_in_cell(row, column);
        let trials: f64 = experiment
            .rows
            .iter()
            .cartesian_product(&experiment.columns)
            .map(cell_trials)
            .sum();
        let inputs: f64 = experiment
            .data
            .iter()
            .map(|data| data.shape().bytes() * data.draws.len() as f64)
            .sum();
        let shared = |(index, data): (usize, &crate::experiment::Data)| {
            let shape = data.shape();
            let columns = experiment
                .columns
                .iter()
                .filter(|column| column.summary.data == index);
            let cells = experiment
                .rows
                .iter()
                .cartesian_product(columns.unique_by(|column| column.grid));
            let points = cells.flat_map(|(row, column)| row.grid(column));
            let specs = points
                .filter_map(|point| point.candidate.graph())
                .filter(|spec| spec.check_size(shape).is_ok());
            GraphSpec::shared_cost(&specs.dedup().cloned().collect_vec(), shape).bytes
                * data.draws.len() as f64
        };
        let fixed = PROGRAM_BYTES
            + inputs
            + trials * TRIAL_BYTES
            + experiment.predictions() * PREDICTION_BYTES;
        let resident_bytes = experiment
            .data
            .iter()
            .enumerate()
            .map(|data| fixed + shared(data))
            .collect();
        Self {
            cells: cells.collect(),
            resident_bytes,
        }
    }

    pub fn seconds<'a>(&self, trials: impl IntoIterator<Item = &'a Trial>) -> f64 {
        let of_trial = |trial: &Trial| match trial.stage {
            Stage::Report => self.cells[trial.row][trial.column].report_seconds,
            _ => self.cells[trial.row][trial.column].search_seconds,
        };
        trials.into_iter().map(of_trial).sum()
    }

    /// The peak while `workers` candidates like this trial's are prepared at once.
    pub fn bytes(&self, experiment: &Experiment, trial: &Trial, workers: usize) -> f64 {
        let cell = &self.cells[trial.row][trial.column];
        let resident = self.resident_bytes[experiment.columns[trial.column].summary.data];
        resident
            + workers as f64 * cell.worker_bytes
            + rayon::current_num_threads() as f64 * cell.batch_bytes
    }

    /// How many such candidates to prepare at once; one if they are timed.
    pub fn workers(&self, experiment: &Experiment, trial: &Trial, memory: MemoryLimit) -> usize {
        let each = self.cells[trial.row][trial.column].worker_bytes;
        match experiment.extras(trial.stage).seconds {
            true => 1,
            false => memory.at_once(self.bytes(experiment, trial, 0), each),
        }
    }
}

impl CellEstimate {
    fn new(experiment: &Experiment, row: &Row, column: &SplitColumn) -> Self {
        let data = &experiment.data[column.summary.data];
        let (shape, draws) = (data.shape(), data.draws.len() as f64);
        let (grid, splits) = (row.grid(column), column.splits.len() as f64);
        let tasks = column.searched_tasks() as f64;
        let mut estimate = Self::default();
        for point in grid {
            let Ok(cost) = experiment.cost(point, column) else {
                continue;
            };
            let graph = point
                .candidate
                .graph()
                .map(|spec| spec.cost(shape))
                .unwrap_or_default();
            let per_trial = |trials: f64| {
                (cost.run.seconds + (graph.seconds + cost.prepare.seconds) * draws / trials)
                    / grid.len() as f64
            };
            estimate.search_seconds += per_trial(tasks * f64::from(experiment.search_repeats(row)));
            estimate.report_seconds += per_trial(splits * f64::from(row.repeats));
            estimate.worker_bytes = estimate
                .worker_bytes
                .max(2.0 * graph.bytes + cost.prepare.bytes);
            estimate.batch_bytes = estimate.batch_bytes.max(cost.run.bytes);
        }
        estimate
    }
}
