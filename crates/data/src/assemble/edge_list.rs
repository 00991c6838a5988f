//! A table whose rows are edges, or that is an adjacency matrix.

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::memory::with_room;

use super::draft::Draft;
use super::ends::{self, Ends};
use super::{Job, margins};
use crate::error::{Result, message, refuse};
use crate::formats::{Entry, edge_weight};
use crate::limits::MAGNITUDE;
use crate::options::Scope;
use crate::table::{Cell, Profile, Table};
use crate::vocabulary::{DISTANCE, Names, TOTAL, WEIGHT, are_of_one_series, names_an_id};
use crate::{DataError, Note, Reason, Role};

/// The network of a table.
pub fn draft(mut table: Table, ends: Option<Ends>, job: &mut Job) -> Result<Draft> {
    (job.options).forbid(
        &[Scope::Columns, Scope::Features],
        "a network without features",
    )?;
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
    if trim(&mut table, &ends, job) {
        ends = Ends::of(&table, columns);
    }
    table.require_full_rows()?;
    columns
        .iter()
        .for_each(|&column| table.assign(column, Role::End, reason));
    let weights = weight_column(&mut table, job)?;
    let (mut sides, mut prefixes) = (None, Vec::new());
    if (job.options.bipartite).unwrap_or(ends::are_bipartite(&table, columns)) {
        if ends.meet() {
            let names = columns.map(|column| table.handle(column));
            prefixes = if names[0] == names[1] {
                ["1", "2"].map(String::from)
            } else {
                names
            }
            .into();
            job.note(Note::Prefixed);
        }
        sides = Some(ends.separate(&prefixes));
    }
    // Gephi says of each edge whether it has a direction.
    let says_directed = |&column: &usize| {
        (0..table.rows).all(|row| table.value(row, column).eq_ignore_ascii_case("directed"))
    };
    let types = table.named(|name| name.eq_ignore_ascii_case("type"));
    let network = Draft {
        vertices: ends.names.len(),
        edges: edges(&table, &ends, weights)?,
        names: Some(ends.names),
        is_open: true,
        is_directed: table.is_directed || types.iter().any(says_directed),
        sides,
        prefixes,
        ..Draft::default()
    };
    table.record(&mut job.account);
    Ok(network)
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

fn edges(table: &Table, ends: &Ends, weights: Option<usize>) -> Result<Vec<Entry>> {
    let edge = |(row, &[from, to]): (usize, &[u32; 2])| {
        (from, to, weights.map_or(1.0, |it| table.number(row, it)))
    };
    let pairs = ends.pairs.par_iter().enumerate().with_min_len(1 << 14);
    let mut edges = with_room(table.rows);
    edges.par_extend(pairs.map(edge));
    let blanks = ends.names.iter().positions(String::is_empty).collect_vec();
    let are_sound =
        |it: &Profile| it.numbers == table.rows && it.least >= 0.0 && it.most <= MAGNITUDE;
    if blanks.is_empty() && weights.is_none_or(|column| are_sound(table.profile(column))) {
        return Ok(edges);
    }
    let is_blank = |code: u32| blanks.contains(&(code as usize));
    let is_plain = |&(from, to, weight): &Entry| {
        !is_blank(from) && !is_blank(to) && (0.0..=MAGNITUDE).contains(&weight)
    };
    for (row, &(from, to, _)) in edges.iter().enumerate().filter(|(_, edge)| !is_plain(edge)) {
        if is_blank(from) {
            let problem = "this edge lacks its source; complete it or remove it";
            return Err(table.at_row(row, DataError::new(problem)));
        }
        // A name on its own declares a vertex without edges.
        if let Some(column) = weights.filter(|_| !is_blank(to)) {
            weight(table, row, column, None)?;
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
fn adjacency(mut table: Table, has_names: bool, job: &mut Job) -> Result<Draft> {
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
        let role = if column < first {
            Role::Id
        } else {
            Role::Matrix
        };
        table.assign(column, role, Reason::Position);
    }
    table.record(&mut job.account);
    Ok(Draft {
        names,
        ..Draft::of_adjacency(vertices, edges, job)
    })
}
