//! A table whose rows are edges.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::memory::zeros;

use super::ends::{
    Ends, is_index, {self},
};
use super::{Job, adjacency, margins, networks};
use crate::error::{Result, refuse};
use crate::formats::{Entry, edge_weight};
use crate::table::{Cell, Profile, Table};
use crate::vocabulary::{TOTAL, WEIGHT, are_of_one_series, names_an_id};
use crate::wording::{counted, quoted};
use crate::{DataError, DataSet, limits};

/// Stands for a name that is no vertex.
const NOWHERE: u32 = u32::MAX;

/// Builds the network. A name that appears only in the labels file is a vertex without edges.
pub fn assemble(
    table: Table,
    profiles: &[Profile],
    ends: Option<Ends>,
    mut job: Job,
) -> Result<DataSet> {
    if table.width < 2 || table.rows() == 0 {
        refuse!("an edge list needs at least one row with two columns: source and target");
    }
    if let Some(has_names) = adjacency::has_names(&table) {
        return adjacency::assemble(&table, has_names, job);
    }
    let mut ends = ends.unwrap_or_else(|| Ends::of(&table, profiles));
    let rows = rows_of_edges(&table, &ends, &mut job);
    let weights = weight_column(&table, profiles);
    job.notes.push(match weights {
        Some(column) => format!(
            "Read as a list of edges, with weights in column {}.",
            table.title(column)
        ),
        None => "Read as a list of edges.".into(),
    });

    let margins = (0..rows.start).chain(rows.end..table.rows());
    for code in margins.flat_map(|row| ends.pairs[row]).collect_vec() {
        if ends.is_lone(code) {
            ends.names[code as usize].clear();
        }
    }
    let Ends {
        mut pairs,
        mut names,
    } = ends;
    names.extend(only_labelled(&names, &mut job)?);
    let names = in_order(names, &mut pairs);
    let edges = edges(&table, rows, &pairs, weights)?;
    drop((table, pairs));
    networks::finish(names.len(), edges, Some(names), None, job)
}

/// All rows but a header that was read as data, and a row of totals.
fn rows_of_edges(table: &Table, ends: &Ends, job: &mut Job) -> Range<usize> {
    let last = table.rows() - 1;
    let [first_row, last_row] =
        [0, last].map(|row| ends.pairs[row].map(|code| &ends.names[code as usize]));
    let [source, target] = first_row.map(|name| quoted(name));
    let may_have_header = table.header.is_none() && job.options.header.is_none();
    let has_header = may_have_header && starts_with_header(table, ends, job);
    if has_header {
        job.notes.push(format!("Read {source} and {target} as the header, since neither occurs again; set `header` to false if they are an edge."));
    } else if may_have_header && margins::starts_by_counting(table) {
        job.notes.push("Read the first row as an edge; set `header` to true if it is pandas's default column names.".into());
    }
    let has_totals = last > 0 && last_row[1].is_empty() && TOTAL.hold(last_row[0]);
    usize::from(has_header)..table.rows() - usize::from(has_totals)
}

/// Whether the first row's two names are unlike the vertices: they never recur and have no label.
fn starts_with_header(table: &Table, ends: &Ends, job: &Job) -> bool {
    let is_text = |row, column| matches!(table.cell(row, column), Cell::Text(_));
    let labelled = job
        .labels_file
        .and_then(|file| file.names.as_deref())
        .unwrap_or_default();
    let is_vertex = |code: u32| {
        let name = &ends.names[code as usize];
        let is_kin = |other: &String| are_of_one_series(name, other);
        !ends.is_lone(code) || labelled.contains(name) || ends.names.iter().skip(2).any(is_kin)
    };
    table.rows() > 2
        && ((0..table.width).all(|column| is_text(0, column)) || margins::starts_by_counting(table))
        && !ends.pairs[0].into_iter().any(is_vertex)
        // Where no name recurs, the first two are nothing special.
        && ends.names.len() < 2 * table.rows()
}

/// The names in the labels file that are not among `names`.
fn only_labelled(names: &[String], job: &mut Job) -> Result<Vec<String>> {
    let Some(file) = job.labels_file else {
        return Ok(Vec::new());
    };
    let Some(listed) = &file.names else {
        let problem = "an edge list gives its vertices no order, so this file needs two columns: node and label";
        return Err(DataError::new(problem).in_file(&file.path));
    };
    let mut extra = file.unknown_names(names);
    extra.retain(|name| !name.is_empty());
    if extra.len() == listed.len() && !extra.is_empty() {
        refuse!(
            "no name in `labels`, such as {}, is a vertex here, such as {}; use the same names in both",
            quoted(&extra[0]),
            quoted(
                names
                    .iter()
                    .find(|name| !name.is_empty())
                    .map_or("", |name| name)
            )
        );
    }
    let extra = extra.into_iter().unique().map(String::from).collect_vec();
    job.note_list(
        &format!(
            "Added {} that only the labels file names, without edges",
            counted(extra.len(), "node")
        ),
        extra.iter().map(|name| quoted(name)),
    );
    Ok(extra)
}

/// Drops the blank names, and renumbers the `pairs` to match. Numbered vertices go in the order of
/// their numbers, named ones in order of appearance.
fn in_order(mut names: Vec<String>, pairs: &mut [[u32; 2]]) -> Vec<String> {
    let mut order = (0..names.len())
        .filter(|&at| !names[at].is_empty())
        .collect_vec();
    let numbered = |&at: &usize| Some((names[at].parse::<i128>().ok()?, at));
    if let Some(mut numbers) = order.iter().map(numbered).collect::<Option<Vec<_>>>() {
        numbers.par_sort_unstable();
        order = numbers.into_iter().map(|(_, at)| at).collect();
    }
    if order.iter().copied().eq(0..names.len()) {
        return names;
    }
    let mut vertices = zeros(names.len());
    vertices.fill(NOWHERE);
    (0..)
        .zip(&order)
        .for_each(|(vertex, &at)| vertices[at] = vertex);
    let codes = pairs
        .as_flattened_mut()
        .par_iter_mut()
        .with_min_len(1 << 14);
    codes.for_each(|code| *code = vertices[*code as usize]);
    order
        .into_iter()
        .map(|at| std::mem::take(&mut names[at]))
        .collect()
}

fn edges(
    table: &Table,
    rows: Range<usize>,
    pairs: &[[u32; 2]],
    weights: Option<usize>,
) -> Result<Vec<Entry>> {
    let mut edges: Vec<Entry> = zeros(rows.len());
    let slots = (rows.clone(), &mut edges)
        .into_par_iter()
        .with_min_len(1 << 14);
    slots.for_each(|(row, edge)| {
        let weight = weights.map_or(1.0, |column| table.cells[row * table.width + column]);
        *edge = (pairs[row][0], pairs[row][1], weight);
    });
    let is_plain =
        |edge: &Entry| edge.0.max(edge.1) != NOWHERE && (0.0..=limits::MAGNITUDE).contains(&edge.2);
    let mut has_lone_names = false;
    for (row, &(from, to, _)) in rows.zip(&edges).filter(|(_, edge)| !is_plain(edge)) {
        let is_complete = table.place(row).is_none_or(|place| place.last.is_some());
        if from == NOWHERE || (to == NOWHERE && !is_complete) {
            refuse!(at table.line(row), "edge {} lacks its source or target; complete it or remove it", row + 1);
        }
        // A name on its own declares a vertex without edges.
        has_lone_names |= to == NOWHERE;
        if let Some(column) = weights.filter(|_| to != NOWHERE) {
            weight(table, row, column, None)?;
        }
    }
    if has_lone_names {
        edges.retain(is_plain);
    }
    Ok(edges)
}

fn weight_column(table: &Table, profiles: &[Profile]) -> Option<usize> {
    let is_numeric = |&column: &usize| profiles[column].numbers > 0;
    let ends = ends::columns(table);
    let others =
        (0..table.width).filter(|&column| !ends.contains(&column) && !is_index(table, column));
    if let Some(column) = others
        .clone()
        .find(|&column| table.is_named(column, |name| WEIGHT.hold(name)))
    {
        return Some(column);
    }
    // A lone third column is the weight, unless its name says that it is something else.
    let is_other = |name: &str| {
        names_an_id(name)
            || ["time", "date", "year", "type", "label"]
                .iter()
                .any(|word| name.to_lowercase().contains(word))
    };
    let third = others
        .clone()
        .next()
        .filter(|_| table.header.is_none() || others.filter(is_numeric).count() == 1);
    third.filter(|column| is_numeric(column) && !table.is_named(*column, is_other))
}

/// The weight in a cell; `blank` is that of a missing one, if it may be missing.
pub fn weight(table: &Table, row: usize, column: usize, blank: Option<f64>) -> Result<f64> {
    match (table.cell(row, column), blank) {
        (Cell::Number(weight), _) | (Cell::Missing(_), Some(weight)) => {
            edge_weight(weight).map_err(|error| table.at_row(row, error))
        }
        _ => Err(table.not_a_number(row, column, "give every edge a weight")),
    }
}
