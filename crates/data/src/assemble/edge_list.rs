//! A table whose rows are edges, or that is an adjacency matrix.

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::text::quoted;

use super::ends::{self, Ends};
use super::{Job, margins, networks};
use crate::error::{Result, message, refuse};
use crate::formats::{Entry, edge_weight};
use crate::options::Scope;
use crate::table::{Cell, Table};
use crate::vocabulary::{DISTANCE, Names, TOTAL, WEIGHT, are_of_one_series, names_an_id};
use crate::{DataError, DataSet, Note, Reason, Role, limits};

/// Stands for a name that is no vertex.
const NOWHERE: u32 = u32::MAX;

/// Builds the network. A name that appears only in a labels file is a vertex without edges.
pub fn assemble(mut table: Table, ends: Option<Ends>, mut job: Job) -> Result<DataSet> {
    job.options
        .forbid(&[Scope::Columns, Scope::Features], "a network")?;
    let Some((columns, reason)) = ends::columns(&table).filter(|_| table.rows > 0) else {
        refuse!("an edge list needs at least one row with two columns: source and target");
    };
    if job.options.label.is_some() && !job.files.iter().any(|file| file.has_stated_label) {
        refuse!(label " must name a column of " labels ", since an edge list has no labels of its own");
    }
    if let Some(has_names) =
        ends::square(&table).filter(|_| ends::candidates(&table).len() + 1 >= table.width())
    {
        return adjacency(table, has_names, job);
    }
    let mut ends = ends.unwrap_or_else(|| Ends::of(&table, columns));
    if trim(&mut table, &ends, &job) {
        ends = Ends::of(&table, columns);
    }
    table.require_full_rows()?;
    columns
        .iter()
        .for_each(|&column| table.assign(column, Role::End, reason));
    let weights = weight_column(&mut table, &job)?;
    if job
        .options
        .bipartite
        .unwrap_or(ends::are_bipartite(&table, columns))
        && ends.meet()
    {
        let sides = [0, 1].map(|side| table.handle(columns[side]));
        ends.separate(if sides[0] == sides[1] {
            ["1", "2"].map(String::from)
        } else {
            sides
        });
        job.note(Note::Bipartite);
    }
    let Ends {
        mut pairs,
        mut names,
    } = ends;
    add_labelled(&mut names, &mut job)?;
    let names = in_order(names, &mut pairs);
    let edges = edges(&table, &pairs, weights)?;
    table.record(&mut job.account);
    drop((table, pairs));
    networks::finish(names.len(), edges, Some(names), None, job)
}

/// Removes a header that was read as data, and a row of totals. Returns whether there was either.
fn trim(table: &mut Table, ends: &Ends, job: &Job) -> bool {
    let rows = table.rows;
    let is_vertex = |code: u32| {
        let name = &ends.names[code as usize];
        let mut labelled = job
            .files
            .iter()
            .flat_map(|file| file.names.iter().flatten());
        let is_kin = |other: &String| are_of_one_series(name, other);
        !ends.is_lone(code) || labelled.contains(name) || ends.names.iter().skip(2).any(is_kin)
    };
    let may_have_header = !table.has_header && job.options.header.is_none();
    let counts = may_have_header && margins::starts_by_counting(table);
    let is_text = |column| matches!(table.cell(0, column), Cell::Text(_));
    // Its two names never recur and have no label. Where no name recurs, that is nothing special.
    let has_header = may_have_header
        && rows > 2
        && (counts || (0..table.width()).all(is_text))
        && !ends.pairs[0].into_iter().any(is_vertex)
        && ends.names.len() < 2 * rows;
    let [source, target] = ends.pairs[rows - 1].map(|code| &ends.names[code as usize]);
    let has_totals = rows > 1 && target.is_empty() && TOTAL.hold(source);
    table
        .notes
        .extend((counts && !has_header).then_some(Note::NumbersAsEdge));
    if has_header || has_totals {
        margins::cut(table, has_header, has_totals.into());
    }
    has_header || has_totals
}

/// The column of weights, if there is one. Numbers that may be weights or something else are an error.
fn weight_column(table: &mut Table, job: &Job) -> Result<Option<usize>> {
    const OTHER: Names =
        Names("time timestamp ts date datetime year month day since type label sign");
    if let Some(name) = &job.options.weight {
        return table.state("weight", name, Role::Weight).map(Some);
    }
    let mut others = ends::candidates(table);
    others.retain(|&column| table.role(column) != Some(Role::End));
    if let Some(&column) = others
        .iter()
        .find(|&&it| table.is_named(it, |name| WEIGHT.hold(name)))
    {
        table.columns[column]
            .role
            .get_or_insert((Role::Weight, Reason::Name))
            .0 = Role::Weight;
        return Ok(Some(column));
    }
    // Without names, only the third column can be the weight.
    others.truncate(if table.has_header { others.len() } else { 1 });
    others.retain(|&it| {
        table.profile(it).numbers > 0
            && !table.is_named(it, |name| names_an_id(name) || OTHER.hold_word_of(name))
    });
    let is_doubtful = |column| {
        let profile = table.profile(column);
        let are_unix_times =
            !table.has_header && profile.is_whole(table.rows) && profile.least > 5e8;
        are_unix_times || table.is_named(column, |name| DISTANCE.hold_word_of(name))
    };
    match others[..] {
        [] => Ok(None),
        [column] if !is_doubtful(column) => {
            table.assign(column, Role::Weight, Reason::Position);
            Ok(Some(column))
        }
        _ => {
            refuse!("it is unclear whether the edges have weights in " {if others.len() > 1 { "one of columns " } else { "column " }}
            {table.titles(others)} ". A weight grows with likeness, as a distance or a time does not; name a column in "
            weight " to use it, or in " ignore " to leave it out")
        }
    }
}

/// Adds the names that only the labels files have.
fn add_labelled(names: &mut Vec<String>, job: &mut Job) -> Result<()> {
    let known = names.len();
    for file in job.files {
        if file.names.is_none() {
            let problem = "an edge list gives its vertices no order, so this file needs two columns: node and label";
            return Err(DataError::new(problem).in_file(&file.path));
        }
        let mut extra = file.unknown_names(names);
        extra.retain(|name| !name.is_empty());
        if let Some(first) = extra.first().filter(|_| extra.len() == file.labels.len()) {
            let vertex = names
                .iter()
                .find(|name| !name.is_empty())
                .map_or("", |name| name);
            refuse!("no name in " labels ", such as " {quoted(first)} ", is a vertex here, such as "
                {quoted(vertex)} "; use the same names in both");
        }
        names.extend(
            extra
                .into_iter()
                .map(crate::spelling::plain_name)
                .unique()
                .map(String::from),
        );
    }
    job.note(Note::about(Note::AddedVertices, names[known..].to_vec()));
    Ok(())
}

/// Drops the blank names, and renumbers the `pairs` to match. Numbered vertices go in the order of
/// their numbers, named ones in order of appearance.
fn in_order(mut names: Vec<String>, pairs: &mut [[u32; 2]]) -> Vec<String> {
    let mut order = names
        .iter()
        .positions(|name| !name.is_empty())
        .collect_vec();
    let numbered = |&at: &usize| Some((names[at].parse::<i128>().ok()?, at));
    if let Some(mut numbers) = order.iter().map(numbered).collect::<Option<Vec<_>>>() {
        numbers.par_sort_unstable();
        order = numbers.into_iter().map(|(_, at)| at).collect();
    }
    if order.iter().copied().eq(0..names.len()) {
        return names;
    }
    let mut vertices = vec![NOWHERE; names.len()];
    (0..)
        .zip(&order)
        .for_each(|(vertex, &at)| vertices[at] = vertex);
    let codes = pairs.as_flattened_mut().par_iter_mut();
    codes
        .with_min_len(1 << 14)
        .for_each(|code| *code = vertices[*code as usize]);
    order
        .into_iter()
        .map(|at| std::mem::take(&mut names[at]))
        .collect()
}

fn edges(table: &Table, pairs: &[[u32; 2]], weights: Option<usize>) -> Result<Vec<Entry>> {
    let edge = |(row, &[from, to]): (usize, &[u32; 2])| {
        (from, to, weights.map_or(1.0, |it| table.number(row, it)))
    };
    let mut edges: Vec<Entry> = pairs
        .par_iter()
        .enumerate()
        .with_min_len(1 << 14)
        .map(edge)
        .collect();
    let is_plain =
        |edge: &Entry| edge.0.max(edge.1) != NOWHERE && (0.0..=limits::MAGNITUDE).contains(&edge.2);
    for (row, &(from, to, _)) in edges.iter().enumerate().filter(|(_, edge)| !is_plain(edge)) {
        match (from, to, weights) {
            (NOWHERE, ..) => {
                return Err(table.at_row(
                    row,
                    DataError::new("this edge lacks its source; complete it or remove it"),
                ));
            }
            // A name on its own declares a vertex without edges.
            (_, NOWHERE, _) | (.., None) => {}
            (.., Some(column)) => drop(weight(table, row, column, None)?),
        }
    }
    edges.retain(is_plain);
    Ok(edges)
}

/// The weight in a cell; `blank` is that of a missing one, if it may be missing.
fn weight(table: &Table, row: usize, column: usize, blank: Option<f64>) -> Result<f64> {
    match (table.cell(row, column), blank) {
        (Cell::Number(weight), _) | (Cell::Missing, Some(weight)) => {
            edge_weight(weight).map_err(|error| table.at_row(row, error))
        }
        _ => Err(table.not_a_number(
            row,
            column,
            message!("give every edge a weight, or name the column in " ignore),
        )),
    }
}

/// The network of a square table, whose first column may name the vertices. A blank is no edge.
fn adjacency(mut table: Table, has_names: bool, mut job: Job) -> Result<DataSet> {
    job.options
        .forbid(&[Scope::Edges, Scope::EdgeList], "an adjacency matrix")?;
    let (vertices, first) = (table.rows, usize::from(has_names));
    let header = table.columns[first..]
        .iter()
        .map(|column| column.name.clone());
    let header = table.has_header.then(|| header.collect_vec());
    let names = has_names.then(|| table.strings(0)).or(header.clone());
    if let Some(row) = (names.iter().flatten())
        .zip(header.iter().flatten())
        .position(|(name, above)| name != above)
    {
        return Err(table.error(
            row,
            0,
            "differs from the header's name in that place; list rows and columns in the same order",
        ));
    }
    let mut edges = Vec::new();
    for (from, to) in (0..vertices).cartesian_product(0..vertices) {
        let weight = weight(&table, from, first + to, Some(0.0))?;
        edges.extend((weight > 0.0).then_some((from as u32, to as u32, weight)));
    }
    for column in 0..table.width() {
        table.assign(
            column,
            if column < first {
                Role::Id
            } else {
                Role::Matrix
            },
            Reason::Position,
        );
    }
    table.record(&mut job.account);
    networks::from_adjacency(vertices, edges, names, None, job)
}
