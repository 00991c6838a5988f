//! `trials.parquet`: one row per run, in an order that no schedule affects.

use std::io;
use std::path::Path;

use super::Decided;
use super::parquet::{self, Column};
use super::trial::{Stage, Trial};
use crate::results::Score;
use crate::scoring::TrialScore;
use crate::{Experiment, ExperimentError, OutputFile, Store};

const NAME: &str = "trials.parquet";

pub(super) fn write(
    experiment: &Experiment,
    decided: &[Decided<'_>],
    store: &Store,
) -> Result<OutputFile, ExperimentError> {
    let mut trials: Vec<&Trial> = Vec::new();
    for Decided {
        search,
        winner,
        reported,
    } in decided
    {
        let (row, column) = (
            &experiment.rows[search.selection.row],
            &experiment.columns[search.selection.column],
        );
        let listed_as_report = winner
            .as_ref()
            .ok()
            .filter(|_| experiment.search_covers_report(row, column));
        trials.extend(
            search
                .trials
                .iter()
                .filter(|trial| Some(&trial.candidate) != listed_as_report)
                .chain(reported),
        );
    }
    let bytes = parquet::write(&trials, |trials| columns(experiment, trials, store))
        .map_err(|error| ExperimentError::writing(Path::new(NAME))(io::Error::other(error)))?;
    Ok(OutputFile {
        name: NAME.into(),
        bytes,
    })
}

fn columns(experiment: &Experiment, trials: &[&Trial], store: &Store) -> Vec<Column> {
    let results: Vec<Result<&TrialScore, &str>> =
        trials.iter().map(|trial| store.result(trial.key)).collect();
    let column_of = |trial: &Trial| &experiment.columns[trial.column].summary;
    let count = |name, of: fn(&TrialScore) -> u64| {
        Column::new(name, &results, |result| {
            result.ok().map(|scored| of(scored) as i64)
        })
    };
    let score = |name, score: Score| {
        Column::new(name, &results, |result| {
            result.ok().and_then(|scored| scored.score(score))
        })
    };
    vec![
        Column::new("column", trials, |trial| {
            Some(column_of(trial).name.as_str())
        }),
        Column::new("data_set", trials, |trial| {
            Some(experiment.data[column_of(trial).data].summary.name.as_str())
        }),
        Column::new("labelled", trials, |trial| {
            Some(column_of(trial).labelled as i64)
        }),
        Column::new("wrong_labels", trials, |trial| {
            Some(column_of(trial).wrong as i64)
        }),
        Column::new("split", trials, |trial| Some(trial.split as i64 + 1)),
        Column::new("method", trials, |trial| {
            Some(experiment.rows[trial.row].name.as_str())
        }),
        Column::new("kind", trials, |trial| {
            Some(experiment.rows[trial.row].about.name)
        }),
        Column::new("parameters", trials, |trial| {
            Some(experiment.point_of(trial).text.as_str())
        }),
        Column::new("stage", trials, |trial| {
            Some(match trial.stage {
                Stage::Search => "search",
                Stage::Validation(_) => "validation",
                Stage::Report => "report",
            })
        }),
        Column::new("fold", trials, |trial| match trial.stage {
            Stage::Validation(fold) => Some(fold as i64 + 1),
            Stage::Search | Stage::Report => None,
        }),
        Column::new("repeat", trials, |trial| Some(i64::from(trial.repeat) + 1)),
        Column::new("seed", trials, |trial| trial.seed),
        count("tested", |scored| scored.tested),
        count("wrong", |scored| scored.wrong),
        count("unreached", |scored| scored.unreached),
        Column::new("brier", &results, |result| {
            result.ok().and_then(|scored| scored.brier)
        }),
        Column::new("collapsed", &results, |result| {
            result.ok().map(|scored| scored.collapsed)
        }),
        Column::new("communities", &results, |result| {
            Some(result.ok()?.grouping?.count as i64)
        }),
        score("nmi", Score::Nmi),
        score("ari", Score::Ari),
        score("modularity", Score::Modularity),
        score("seconds", Score::Seconds),
        count("iterations", |scored| scored.iterations),
        Column::new("stop", &results, |result| {
            Some(result.map_or("failed", |scored| scored.stop.name()))
        }),
        Column::new("failure", &results, |result| result.err()),
    ]
}
