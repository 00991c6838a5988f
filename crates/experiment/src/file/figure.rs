//! `[[figure]]`: pictures of single runs.

use itertools::Itertools;

use super::conditions::row_named;
use super::entry::{Entry, Fault, Section};
use super::values::{ITERATIONS, MAX_REPEATS};
use super::{keys, sweep};
use crate::Experiment;
use crate::experiment::FigurePlan;
use crate::results::{FigureKind, TaskKind};

const MAX_ROWS: usize = 5_000;
const MAX_PANELS: usize = 64;
const MAX_MOMENTS: usize = 500;
/// Rows times moments, over all panels.
const MAX_MARKS: usize = 2_000_000;
const DEFAULT_RUNS: u64 = 10_000;

pub(super) fn read(
    sections: &[Section<'_>],
    experiment: &Experiment,
) -> Result<Vec<FigurePlan>, Fault> {
    let mut plans: Vec<FigurePlan> = Vec::new();
    for section in sections {
        let mut plan = read_one(section, experiment)?;
        let earlier = plans.iter().filter(|other| other.kind == plan.kind).count();
        if earlier > 0 {
            plan.name += &format!("-{}", earlier + 1);
        }
        plans.push(plan);
    }
    Ok(plans)
}

fn read_one(section: &Section<'_>, experiment: &Experiment) -> Result<FigurePlan, Fault> {
    section.allow(&keys::figure())?;
    let kind_entry = section.required("kind", "one such as `kind = \"map\"`")?;
    let (name, kind) = (kind_entry.text()?, kind_entry.one_of(&FigureKind::ALL)?);
    let shows_the_end = matches!(kind, FigureKind::Map | FigureKind::Overlap);
    if !shows_the_end && experiment.task == TaskKind::Communities {
        let problem = format!("`{name}` follows the particles of a classifier");
        return Err(kind_entry.fault(problem, "use \"map\" or \"overlap\" for communities"));
    }
    if kind != FigureKind::Distribution {
        section.refuse(
            &["rows", "runs"],
            "only a \"distribution\" takes it; remove it",
        )?;
    }
    let at = match shows_the_end {
        true => section
            .refuse(&["at"], "this figure shows the end of a run; remove it")
            .map(|()| Vec::new())?,
        false => moments(section, kind)?,
    };
    let row_names = experiment.rows.iter().map(|row| &row.name);
    let column_names = experiment.columns.iter().map(|column| &column.summary.name);
    let rows = chosen(section, "methods", "row", row_names)?;
    let columns: Vec<(usize, Vec<usize>)> = chosen(section, "columns", "column", column_names)?
        .into_iter()
        .map(|column| Ok((column, shown_rows(section, kind, experiment, column)?)))
        .try_collect()?;
    let across = match kind {
        FigureKind::Territories => at.len(),
        FigureKind::Distribution => columns[0].1.len(),
        FigureKind::Domination => experiment
            .data
            .iter()
            .map(|data| data.summary.classes)
            .max()
            .unwrap_or(1),
        _ => 1,
    };
    let panels = rows.len() * columns.len() * across;
    if panels > MAX_PANELS {
        let problem = format!("the figure has {panels} panels, past the limit of {MAX_PANELS}");
        return Err(kind_entry.fault(problem, "choose some `methods` or `columns`"));
    }
    let vertices = columns
        .iter()
        .map(|(column, _)| experiment.draw(*column, 0).set.labels.len());
    let marks = vertices.sum::<usize>() * rows.len() * at.len();
    if kind == FigureKind::Animation && marks > MAX_MARKS {
        let problem = format!("the frames hold {marks} rows in all, past the limit of {MAX_MARKS}");
        return Err(kind_entry.fault(
            problem,
            "give `at` fewer values, or choose some `methods` or `columns`",
        ));
    }
    let runs = section.optional("runs", |entry| entry.whole(1..=MAX_REPEATS))?;
    Ok(FigurePlan {
        name: name.into(),
        title: section
            .optional("title", Entry::line)?
            .unwrap_or(experiment.title.clone()),
        kind,
        rows,
        columns,
        at,
        runs: runs.unwrap_or(DEFAULT_RUNS) as u32,
    })
}

fn moments(section: &Section<'_>, kind: FigureKind) -> Result<Vec<u64>, Fault> {
    let entry = section.required("at", "the iterations to show, as in `at = [0, 100]`")?;
    let values = sweep::values(entry, &ITERATIONS)?;
    let at = values
        .iter()
        .filter_map(|value| value.as_u64())
        .sorted()
        .collect_vec();
    let (fewest, most) = match kind {
        FigureKind::Distribution => (1, 1),
        FigureKind::Territories => (1, MAX_MOMENTS),
        _ => (2, MAX_MOMENTS),
    };
    if (fewest..=most).contains(&at.len()) {
        return Ok(at);
    }
    let advice = match most {
        1 => "give one".into(),
        _ => format!("give from {fewest} to {most}"),
    };
    Err(entry.fault(format!("`at` has {} values", at.len()), advice))
}

/// The places of the names listed under `key`; by default, all.
fn chosen<'n>(
    section: &Section<'_>,
    key: &str,
    noun: &str,
    names: impl Iterator<Item = &'n String> + Clone,
) -> Result<Vec<usize>, Fault> {
    match section.get(key) {
        None => Ok((0..names.count()).collect()),
        Some(entry) => entry
            .items()?
            .into_iter()
            .map(|item| item.place_among(noun, names.clone()))
            .collect(),
    }
}

/// Refuses data too large to draw, and finds the rows whose distribution is asked for.
fn shown_rows(
    section: &Section<'_>,
    kind: FigureKind,
    experiment: &Experiment,
    column: usize,
) -> Result<Vec<usize>, Fault> {
    let (set, name) = (
        &experiment.draw(column, 0).set,
        &experiment.columns[column].summary.name,
    );
    if set.labels.len() > MAX_ROWS {
        let problem = format!(
            "{name} has {} rows, past the limit of {MAX_ROWS} for a figure",
            set.labels.len()
        );
        return Err(Fault::new(
            section.span(),
            problem,
            "choose other `columns`",
        ));
    }
    if kind != FigureKind::Distribution {
        return Ok(Vec::new());
    }
    let find = |item: Entry<'_>| {
        row_named(set, &item.word()?)
            .map_err(|(problem, advice)| item.fault(format!("{problem} in {name}"), advice))
    };
    let entry = section.required("rows", "the rows to show, as in `rows = [2, 4]`")?;
    entry.items()?.into_iter().map(find).collect()
}
