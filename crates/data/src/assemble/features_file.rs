//! The features of a network's vertices, when they come in a file of their own.

use itertools::Itertools;
use semigraph_core::text::{counted, counted_as, quoted};

use super::draft::Draft;
use super::examples::{Examples, Values};
use crate::error::{Result, message, refuse};
use crate::formats::{Array, Content};
use crate::spelling::{first_repeat, positions};
use crate::table::Table;
use crate::vocabulary::{NODE, is_unnamed, names_an_id};
use crate::{Format, Matching, ReadOptions, Reason, Role};

/// Takes out of the `options` those that are meant for the `features`.
pub fn take_options(
    options: &mut ReadOptions,
    network: &Content,
    features: &Content,
) -> ReadOptions {
    let has = |content: &Content, name: &str| match content {
        Content::Table(table) => table.find("ignore", name).is_ok(),
        Content::Arrays(arrays) => Array::find(arrays, "ignore", name).is_ok(),
        Content::Network(network) => {
            network.vertices.find("ignore", name).is_ok() || network.has_on_edges(name)
        }
    };
    // An edge list has neither labels nor ids.
    let is_for_features = |name: &mut String| {
        matches!(network, Content::Table(_)) || has(features, name) || !has(network, name)
    };
    let is_ignored_here = |name: &&String| {
        !has(network, name) || (has(features, name) && name.parse::<usize>().is_err())
    };
    let ignore = options
        .ignore
        .iter()
        .filter(is_ignored_here)
        .cloned()
        .collect();
    options.ignore.retain(|name| has(network, name));
    ReadOptions {
        label: options.label.take_if(is_for_features),
        id: options.id.take_if(is_for_features),
        ignore,
        keep: std::mem::take(&mut options.keep),
        categorical: std::mem::take(&mut options.categorical),
        text: std::mem::take(&mut options.text),
        scaling: std::mem::take(&mut options.scaling),
        variable: options
            .variable
            .take_if(|_| !matches!(network, Content::Arrays(_))),
        unlabelled: options.unlabelled.clone(),
        spellings: options.spellings,
        header: options.header,
        format: Some(Format::Table),
        ..ReadOptions::default()
    }
}

/// The name of each row's vertex, and how it was found. Without names, row `i` is vertex `i`.
pub fn place(
    examples: &mut Examples,
    network: &mut Draft,
) -> Result<(Option<Vec<String>>, Matching)> {
    let (rows, vertices) = (examples.rows(), network.vertices);
    let ids = match (&network.names, &examples.id_array, &mut examples.values) {
        (None, ..) => examples.ids(),
        (_, Some(ids), _) => Some(network.spell("", ids.clone())),
        (_, _, Values::Table(table)) => id_column(table, network)?,
        _ => None,
    };
    let all = ids.as_deref().unwrap_or_default();
    let blank = all.iter().position(String::is_empty);
    if let Some(row) = blank.into_iter().chain(first_repeat(all)).min() {
        return Err(examples.at_row(
            row,
            message!("this row's id is blank or repeats an earlier one; give \
            each vertex one row, or name the column in " keep " if it is a feature"),
        ));
    }
    if let Some((ids, names)) = ids.as_ref().zip(network.names.as_ref()) {
        if positions(names, ids).iter().all(Option::is_none) {
            refuse!("no id here, such as " {quoted(&ids[0])} ", is a vertex, such as "
                {quoted(network.first_name())} "; use the same names in both files");
        }
        return Ok((Some(ids.clone()), Matching::Name));
    }

    let numbers = |first: usize| (first..first + rows).map(|it| it.to_string()).collect();
    let first = match network
        .names
        .as_ref()
        .or(ids.as_ref())
        .and_then(|names| span(names))
    {
        _ if !network.is_open && rows != vertices => {
            refuse!("it has " {counted(rows, "row")} " for " {counted_as(vertices, "vertex", "vertices")}
                "; give each vertex a row, or name the rows in a column and set " id " to it")
        }
        // The vertices of a matrix have only their numbers.
        Some((first @ ..=1, last)) if ids.is_some() && last + 1 == first + rows => {
            network.names = Some(numbers(first));
            return Ok((ids, Matching::Name));
        }
        Some((first @ ..=1, last)) if last + 1 == first + rows => first,
        _ if !network.is_open => {
            network.names = network.names.take().or(ids);
            return Ok((None, Matching::Order));
        }
        Some((0, last)) if last < rows => 0,
        Some((least, last)) if least > 0 && last == rows => 1,
        Some((_, last)) if last < rows => {
            refuse!(
                "its first row may be vertex 0 or vertex 1, as the network has neither vertex 0 nor vertex \
                {rows}; add the one that exists to the edges or the labels, alone in a row"
            )
        }
        Some((_, last)) => {
            refuse!("it has " {counted(rows, "row")} ", but the network has a vertex {last}; give each vertex a \
                row, or name the rows in a column and set " id " to it")
        }
        None => {
            refuse!("no column names vertices such as " {quoted(network.first_name())} ", and an edge list gives \
                them no order; name the rows in a column and set " id " to it")
        }
    };
    Ok((Some(numbers(first)), Matching::Number(first)))
}

/// The least and the greatest name, if all are plain whole numbers.
fn span(names: &[String]) -> Option<(usize, usize)> {
    let number = |name: &String| match name.as_bytes() {
        [b'0' | b'+', _, ..] => None,
        _ => name.parse::<u32>().ok().map(|number| number as usize),
    };
    let numbers: Vec<_> = names
        .iter()
        .filter(|it| !it.is_empty())
        .map(number)
        .collect::<Option<_>>()?;
    numbers.into_iter().minmax().into_option()
}

/// The names in the column that stands for the vertices, as the network spells them.
fn id_column(table: &mut Table, network: &Draft) -> Result<Option<Vec<String>>> {
    let vertices = network.names.as_deref().unwrap_or_default();
    let stated = table.select(|it| match table.columns[it].role {
        Some((Role::Id, reason)) => {
            reason == Reason::Option || table.is_named(it, |name| NODE.hold(name))
        }
        _ => false,
    });
    let is_sure = !stated.is_empty();
    let is_id = |column| matches!(table.role(column), Some(Role::Id | Role::Identifier));
    let first = (0..table.width()).find(|&it| !table.is_named(it, is_unnamed));
    let may_name = |column| {
        let profile = table.profile(column);
        let may_name =
            profile.texts == table.rows || (Some(column) == first && !profile.is_measured());
        is_id(column) || (table.is_open(column) && may_name)
    };
    let candidates = if is_sure {
        stated
    } else {
        table.select(may_name)
    };
    let mut found = Vec::new();
    for column in candidates {
        let names = network.spell(&table.columns[column].name, table.strings(column));
        let matches = positions(vertices, &names)
            .into_iter()
            .flatten()
            .unique()
            .count();
        let names_most = 2 * matches > table.rows.min(network.vertices);
        let hardly_repeats = || 10 * names.iter().unique().count() >= 9 * table.rows - 9;
        if is_sure || (matches > 0 && (names_most || is_id(column)) && hardly_repeats()) {
            let rank = (!table.is_named(column, is_unnamed), matches);
            found.push((rank, column, names_most, names));
        }
    }
    let best = found.into_iter().max_set_by_key(|it| it.0);
    for (role, _) in table.columns.iter_mut().flat_map(|own| &mut own.role) {
        if *role == Role::Id {
            *role = Role::Identifier;
        }
    }
    let Some((_, column, names_most, names)) = best.first().cloned() else {
        return Ok(None);
    };
    // A count of the rows from 1 names all but one of the vertices that count from 0, and ages may name many.
    let spans = span(&names).zip(span(vertices));
    let is_shifted = spans.is_some_and(|(own, other)| {
        let is_astray =
            own.0 != other.0 && (own.0 < other.0) == (own.1 < other.1) && own.1 != other.1;
        is_astray && (own.0 + other.0 == 1 || !table.is_named(column, names_an_id))
    });
    if !is_sure && (is_shifted || !names_most || best.iter().any(|other| other.3 != names)) {
        refuse!("it is unclear whether the vertices are named in " {table.titles(best.iter().map(|it| it.1))}
            "; set " id " to the column that names them, or name a column that does not in " keep " or " ignore);
    }
    let role = &mut table.columns[column].role;
    role.get_or_insert((Role::Id, Reason::Values)).0 = Role::Id;
    Ok(Some(names))
}
