//! Each test row's class in each reported run: `predictions.parquet`, and the confusion matrices.

use itertools::Itertools;

use super::Decided;
use super::parquet::{self, Series};
use super::trial::Trial;
use crate::{Experiment, ExperimentError, OutputFile, Store};

#[derive(Clone, Copy)]
struct Predicted<'a> {
    trial: &'a Trial,
    row: u32,
    truth: u32,
    class: Option<u32>,
}

pub(super) fn write(
    experiment: &Experiment,
    decided: &[Decided<'_>],
    store: &Store,
) -> Result<OutputFile, ExperimentError> {
    let lines = listed(experiment, decided, store).collect_vec();
    let draw = |line: Predicted<'_>| experiment.draw(line.trial.column, line.trial.split);
    let name = |line: Predicted<'_>, class: u32| draw(line).set.classes[class as usize].as_str();
    parquet::write("predictions.parquet", &lines, |lines| {
        let ids = lines
            .iter()
            .map(|&line| draw(line).id(line.row as usize))
            .collect_vec();
        let column = |line: Predicted<'_>| &experiment.columns[line.trial.column].summary;
        vec![
            Series::new("column", lines, |line| Some(&*column(line).name)),
            Series::new("method", lines, |line| {
                Some(&*experiment.rows[line.trial.row].name)
            }),
            Series::new("split", lines, |line| {
                Some(experiment.split_of(line.trial).number)
            }),
            Series::new("repeat", lines, |line| {
                Some(i64::from(line.trial.repeat) + 1)
            }),
            Series::new("id", &ids.iter().map(String::as_str).collect_vec(), Some),
            Series::new("label", lines, |line| Some(name(line, line.truth))),
            Series::new("predicted", lines, |line| Some(name(line, line.class?))),
        ]
    })
}

/// How often each true class met each predicted one; empty if predictions are not kept.
pub(super) fn confusion(
    experiment: &Experiment,
    decided: &[Decided<'_>],
    store: &Store,
) -> Vec<(u32, Option<u32>, u64)> {
    let counts = listed(experiment, decided, store).counts_by(|line| (line.truth, line.class));
    let cell = |((truth, class), count)| (truth, class, count as u64);
    counts.into_iter().map(cell).sorted().collect()
}

fn listed<'a>(
    experiment: &'a Experiment,
    decided: &'a [Decided<'_>],
    store: &'a Store,
) -> impl Iterator<Item = Predicted<'a>> {
    let of_trial = |trial: &'a Trial| {
        let classes = store.result(trial.key).ok()?.predicted.as_ref()?;
        let truth = &experiment.draw(trial.column, trial.split).set.labels;
        let rows = experiment.run_of(trial).0.scored(truth).into_iter();
        Some(
            rows.zip(classes)
                .map(move |((row, truth), &class)| Predicted {
                    trial,
                    row,
                    truth,
                    class,
                }),
        )
    };
    let trials = decided.iter().flat_map(|each| &each.reported);
    trials.filter_map(of_trial).flatten()
}
