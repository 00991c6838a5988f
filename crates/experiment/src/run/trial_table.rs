//! `trials.parquet`: one row per run, in an order that no schedule affects.

use itertools::Itertools;

use super::Decided;
use super::parquet::{self, Series};
use super::trial::{Stage, Trial};
use crate::results::Score;
use crate::scoring::TrialScore;
use crate::{Experiment, ExperimentError, OutputFile, Store};

pub(super) fn write(
    experiment: &Experiment,
    decided: &[Decided<'_>],
    store: &Store,
) -> Result<OutputFile, ExperimentError> {
    let mut trials: Vec<&Trial> = Vec::new();
    for each in decided {
        let (row, column) = experiment.cell_of(&each.search.selection);
        let covers_report = experiment.search_covers_report(row, column);
        let is_reported = |trial: &Trial| covers_report && each.winner == Ok(trial.candidate);
        let searched = each.search.trials.iter();
        trials.extend(searched.filter(|trial| !is_reported(trial)));
        trials.extend(&each.reported);
    }
    parquet::write("trials.parquet", &trials, |trials| {
        columns(experiment, trials, store)
    })
}

fn columns(experiment: &Experiment, trials: &[&Trial], store: &Store) -> Vec<Series> {
    let results = trials
        .iter()
        .map(|trial| store.result(trial.key))
        .collect_vec();
    let summary = |trial: &Trial| &experiment.columns[trial.column].summary;
    let row = |trial: &Trial| &experiment.rows[trial.row];
    let data = |trial: &Trial| &experiment.data[summary(trial).data].summary;
    let whole = |name, of: &dyn Fn(&Trial) -> usize| {
        Series::new(name, trials, |trial| Some(of(trial) as i64))
    };
    let count = |name, of: fn(&TrialScore) -> Option<u64>| {
        Series::new(name, &results, |result| Some(of(result.ok()?)? as i64))
    };
    let score =
        |score: Score| Series::new(score.name(), &results, |result| result.ok()?.score(score));
    let stage = |trial: &Trial| match trial.stage {
        Stage::Search => ("search", None),
        Stage::Validation(fold) => ("validation", Some(fold as i64 + 1)),
        Stage::Report => ("report", None),
    };
    let mut columns = vec![
        Series::new("column", trials, |trial| Some(&*summary(trial).name)),
        Series::new("data_set", trials, |trial| Some(&*data(trial).name)),
        whole("labelled", &|trial| summary(trial).labelled),
        whole("wrong_labels", &|trial| summary(trial).wrong),
        Series::new("split", trials, |trial| {
            Some(experiment.split_of(trial).number)
        }),
        Series::new("method", trials, |trial| Some(&*row(trial).name)),
        Series::new("kind", trials, |trial| Some(row(trial).about.name)),
        Series::new("parameters", trials, |trial| {
            Some(&*experiment.point_of(trial).text)
        }),
        Series::new("stage", trials, |trial| Some(stage(trial).0)),
        Series::new("fold", trials, |trial| stage(trial).1),
        whole("repeat", &|trial| trial.repeat as usize + 1),
        Series::new("seed", trials, |trial| trial.seed),
        count("tested", |scored| Some(scored.tested)),
        count("wrong", |scored| Some(scored.wrong)),
        count("unreached", |scored| Some(scored.unreached)),
        Series::new("brier", &results, |result| result.ok()?.brier),
        Series::new("collapsed", &results, |result| Some(result.ok()?.collapsed)),
        count("communities", |scored| Some(scored.grouping?.count)),
        score(Score::Nmi),
        score(Score::Ari),
        score(Score::Modularity),
        score(Score::Seconds),
        count("iterations", |scored| Some(scored.iterations)),
        Series::new("stop", &results, |result| {
            Some(result.map_or("failed", |scored| scored.stop.name()))
        }),
        Series::new("failure", &results, |result| result.err()),
    ];
    let is_kept = |each: &Score| each.weighs_classes() && experiment.reports(Score::weighs_classes);
    columns.extend(Score::ALL.into_iter().filter(is_kept).map(score));
    columns
}
