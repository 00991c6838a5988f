//! From decided selections to [`Results`].

use itertools::Itertools;
use semigraph_core::parameters::Value;
use semigraph_graph::GraphSpec;
use semigraph_methods::Stop;
use semigraph_stats::splits::{self, deviation};

use super::{Decided, figures, predictions};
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
        let cell = measure(experiment, selections, store)
            .map_or_else(|reason| Cell::Failed { reason }, Cell::Measured);
        cells[selections[0].search.selection.row].push(cell);
    }
    let rows = experiment
        .rows
        .iter()
        .zip(cells)
        .map(|(row, cells)| ComputedRow {
            name: row.name.clone(),
            note: row.note.clone(),
            kind: row.about.name.into(),
            program: row.program.as_ref().map(|program| program.name.clone()),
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
        folder: experiment.folder.clone(),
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
        imported: experiment.imported.clone(),
        quoted: experiment.quoted.clone(),
        comparison: experiment.comparison,
        score: experiment.score,
        also: experiment.also.clone(),
        rope: experiment.rope,
        unreached: experiment.unreached,
        output: experiment.output,
        curve: experiment.curve.clone(),
        figures: figures.iter().map(digest).collect(),
    }
}

fn measure(
    experiment: &Experiment,
    selections: &[Decided<'_>],
    store: &Store,
) -> Result<Measurement, String> {
    let (row, column) = experiment.cell_of(&selections[0].search.selection);
    let grid = row.grid(column);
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
    let errors = by_split_means(&by_split, Score::Error).unwrap_or_default();
    let is_uneven = column.summary.supplied.is_some()
        && !by_split.iter().map(|runs| runs[0].tested).all_equal();
    let error = match is_uneven {
        true => splits::mean(&errors),
        // Whole counts are summed before dividing, so that equal errors are equal bits and tie.
        false => percent([(wrong, tested)]),
    };
    let ranked = by_split_means(&by_split, experiment.score).unwrap_or_default();
    let chosen = winners.into_iter().into_group_map().into_iter();
    let chosen =
        chosen.sorted_by_key(|(winner, splits)| (std::cmp::Reverse(splits.len()), *winner));
    let searched = search_errors(selections, grid.len(), store);
    let mut reasons = searched.iter().filter_map(|error| error.err());
    Ok(Measurement {
        error: (tested > 0).then(|| rounded(error)),
        spread: deviation(&errors).map(rounded),
        scores: Score::ALL
            .into_iter()
            .filter(|score| !matches!(score, Score::Error | Score::Accuracy))
            .filter_map(|score| Some((score, mean(&by_split, score)?)))
            .collect(),
        by_split: ranked
            .into_iter()
            .map(|value| experiment.score.rounded(value))
            .collect(),
        confusion: predictions::confusion(experiment, selections, store),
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

/// Each split's mean over its runs, if all of them have the score.
fn by_split_means(by_split: &[Vec<&TrialScore>], score: Score) -> Option<Vec<f64>> {
    let of_split = |runs: &Vec<&TrialScore>| {
        let error = percent(runs.iter().map(|run| (run.wrong, run.tested)));
        match Score::Error.converted(error, score) {
            Some(value) => (runs[0].tested > 0).then_some(value),
            None => Some(
                runs.iter()
                    .map(|run| run.score(score))
                    .sum::<Option<f64>>()?
                    / runs.len() as f64,
            ),
        }
    };
    by_split.iter().map(of_split).collect()
}

/// Every split has equally many runs, so the mean of their means is that of the runs.
fn mean(by_split: &[Vec<&TrialScore>], score: Score) -> Option<Mean> {
    let means = by_split_means(by_split, score)?;
    Some(Mean {
        value: score.rounded(splits::mean(&means)),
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
