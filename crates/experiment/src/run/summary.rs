//! From decided selections to [`Results`].

use itertools::Itertools;
use semigraph_core::parameters::Value;
use semigraph_graph::GraphSpec;
use semigraph_methods::Stop;

use super::{Decided, figures};
use crate::candidate::GridPoint;
use crate::results::{
    Cell, Choice, ComputedRow, Dropped, Figure, Mean, Measurement, Profile, Results, Score,
    Versions,
};
use crate::scoring::{SCORING_VERSION, TrialScore, percent};
use crate::{Experiment, Store};

pub(super) fn results(
    experiment: &Experiment,
    decided: &[Decided<'_>],
    figures: &[Figure],
    store: &Store,
) -> Results {
    let mut cells: Vec<Vec<Cell>> = vec![Vec::new(); experiment.rows.len()];
    for selections in decided.chunk_by(|a, b| a.place() == b.place()) {
        let (row, column) = selections[0].place();
        let grid = experiment.rows[row].grid(&experiment.columns[column]);
        cells[row].push(
            measure(selections, grid, store)
                .map_or_else(|reason| Cell::Failed { reason }, Cell::Measured),
        );
    }
    let rows = experiment
        .rows
        .iter()
        .zip(cells)
        .map(|(row, cells)| ComputedRow {
            name: row.name.clone(),
            note: row.note.clone(),
            kind: row.about.name.into(),
            candidates: row.candidates(),
            grid: row.values_by_parameter(),
            grid_hash: row.grid_digest().to_string(),
            repeats: row.repeats,
            exact: row.about.exact,
            printed: row.printed.clone(),
            cells,
        });
    let digest = |figure: &Figure| (figure.name.clone(), figures::digest(experiment, figure));
    Results {
        product_version: env!("CARGO_PKG_VERSION").into(),
        versions: Versions {
            scoring: SCORING_VERSION,
            graphs: GraphSpec::VERSION,
            methods: (experiment.rows.iter())
                .map(|row| (row.about.name.into(), row.about.version))
                .collect(),
        },
        name: experiment.name.clone(),
        title: experiment.title.clone(),
        source: experiment.source.clone(),
        seed: experiment.seed,
        task: experiment.task,
        data: experiment
            .data
            .iter()
            .map(|data| data.summary.clone())
            .collect(),
        columns: experiment
            .columns
            .iter()
            .map(|column| column.summary.clone())
            .collect(),
        selection: experiment.selection_rule,
        rows: rows.collect(),
        published: experiment.published.clone(),
        quoted: experiment.quoted.clone(),
        comparison: experiment.comparison,
        score: experiment.score,
        curve: experiment.curve.clone(),
        figures: figures.iter().map(digest).collect(),
    }
}

fn measure(
    selections: &[Decided<'_>],
    grid: &[GridPoint],
    store: &Store,
) -> Result<Measurement, String> {
    let mut by_split: Vec<Vec<&TrialScore>> = Vec::new();
    let mut winners = Vec::new();
    for selection in selections {
        let winner = selection.winner.clone()?;
        for trials in selection.reported.chunk_by(|a, b| a.split == b.split) {
            by_split.push(
                trials
                    .iter()
                    .map(|trial| store.result(trial.key))
                    .try_collect()?,
            );
            winners.push((winner, trials[0].split + 1));
        }
    }
    let total = |count: fn(&TrialScore) -> u64| {
        by_split
            .iter()
            .flatten()
            .map(|scored| count(scored))
            .sum::<u64>()
    };
    let (tested, wrong) = (total(|scored| scored.tested), total(|scored| scored.wrong));
    let split_error = |trials: &Vec<&TrialScore>| {
        percent(trials.iter().map(|scored| (scored.wrong, scored.tested)))
    };
    let chosen = winners.into_iter().into_group_map().into_iter();
    let chosen =
        chosen.sorted_by_key(|(winner, splits)| (std::cmp::Reverse(splits.len()), *winner));
    let searched = search_errors(selections, grid.len(), store);
    let mut reasons = searched.iter().filter_map(|error| error.err());
    Ok(Measurement {
        // Whole counts are summed before dividing, so that equal errors are equal bits and tie.
        error: (tested > 0).then(|| rounded(percent([(wrong, tested)]))),
        spread: deviation(&by_split.iter().map(split_error).collect_vec())
            .filter(|_| tested > 0)
            .map(rounded),
        scores: Score::ALL
            .into_iter()
            .filter_map(|score| Some((score, mean(&by_split, score)?)))
            .collect(),
        runs: total(|_| 1),
        tested,
        wrong,
        unreached: total(|scored| scored.unreached),
        not_converged: total(|scored| u64::from(scored.stop == Stop::NotConverged)),
        collapsed: total(|scored| u64::from(scored.collapsed)),
        chosen: chosen
            .map(|(winner, splits)| Choice {
                settings: grid[winner].settings.clone(),
                splits,
            })
            .collect(),
        dropped: reasons.next().map(|reason| Dropped {
            candidates: 1 + reasons.count(),
            reason: reason.into(),
        }),
        profiles: profiles(grid, &searched),
    })
}

/// Every split has equally many runs, so the mean of their means is that of the runs.
fn mean(by_split: &[Vec<&TrialScore>], score: Score) -> Option<Mean> {
    let of_split = |trials: &Vec<&TrialScore>| {
        let sum: Option<f64> = trials.iter().map(|scored| scored.score(score)).sum();
        Some(sum? / trials.len() as f64)
    };
    let means: Vec<f64> = by_split.iter().map(of_split).collect::<Option<_>>()?;
    Some(Mean {
        value: score.rounded(means.iter().sum::<f64>() / means.len() as f64),
        spread: deviation(&means).map(|spread| score.rounded(spread)),
    })
}

/// Each candidate's error over all the searches of a cell; empty if nothing was searched.
fn search_errors<'a>(
    selections: &[Decided<'_>],
    candidates: usize,
    store: &'a Store,
) -> Vec<Result<f64, &'a str>> {
    let standings = selections
        .iter()
        .map(|selection| selection.search.standings(store))
        .filter(|all| !all.is_empty())
        .collect_vec();
    let error = |candidate: usize| {
        let counts = standings
            .iter()
            .map(|all| all[candidate].map(|standing| (standing.wrong, standing.tested)));
        counts.process_results(|counts| rounded(percent(counts)))
    };
    (0..candidates)
        .filter(|_| !standings.is_empty())
        .map(error)
        .collect()
}

fn profiles(grid: &[GridPoint], errors: &[Result<f64, &str>]) -> Vec<Profile> {
    let profile = |parameter: &String| {
        let pairs = || {
            grid.iter()
                .zip(errors)
                .filter_map(|(point, error)| Some((point.settings.get(parameter)?, error.ok())))
        };
        let lowest = pairs()
            .filter_map(|(value, error)| Some((value, error?)))
            .into_grouping_map()
            .min_by(|_, a, b| a.total_cmp(b));
        let number = |value: &Value| value.as_f64().unwrap_or(0.0);
        let values = pairs()
            .map(|(value, _)| value)
            .unique()
            .sorted_by(|a, b| number(a).total_cmp(&number(b)))
            .collect_vec();
        (values.len() > 1).then(|| Profile {
            parameter: parameter.clone(),
            errors: values
                .iter()
                .map(|value| lowest.get(value).copied())
                .collect(),
            values: values.into_iter().cloned().collect(),
        })
    };
    grid.iter()
        .flat_map(|point| point.settings.keys())
        .unique()
        .filter_map(profile)
        .collect()
}

fn rounded(percent: f64) -> f64 {
    Score::Error.rounded(percent)
}

fn deviation(values: &[f64]) -> Option<f64> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values
        .iter()
        .map(|value| (value - mean) * (value - mean))
        .sum();
    (values.len() > 1).then(|| (squares / (count - 1.0)).sqrt())
}
