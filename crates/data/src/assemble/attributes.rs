//! A network from GML, GraphML or Pajek: which vertex attributes hold the labels and the names.

use itertools::Itertools;

use super::{Job, networks, roles};
use crate::error::{Result, refuse};
use crate::formats::Network;
use crate::options::Scope;
use crate::table::Table;
use crate::vocabulary::may_name_labels;
use crate::{DataSet, Format, Note, Place, Reason, Role};

/// Builds the network.
pub fn assemble(network: Network, mut job: Job) -> Result<DataSet> {
    let Network {
        vertices: mut table,
        edges,
        edge_attributes,
        directed,
    } = network;
    if job.options.format == Some(Format::Table) {
        refuse!("this is a network, which " (format = "table") " cannot change; leave it out");
    }
    job.options.forbid(
        &[Scope::Columns, Scope::Features, Scope::EdgeList],
        "a network file",
    )?;
    let is_on_edges = |name: &str| {
        edge_attributes
            .keys()
            .any(|own| own.eq_ignore_ascii_case(name))
    };
    for name in &job.options.ignore {
        table
            .state("ignore", name, Role::Unused)
            .map(drop)
            .or_else(|error| is_on_edges(name).ok_or(error))?;
    }
    let labels =
        label_attribute(&mut table, &job)?.map(|column| table.written(column).into_owned());
    let names = name_attribute(&mut table, &job)?;
    for column in &table.columns[1..] {
        let (role, reason) = column.role.unwrap_or((Role::Unused, Reason::Name));
        job.account.add(Place::Vertices, &column.name, role, reason);
    }
    for (name, &(role, reason)) in &edge_attributes {
        job.account.add(Place::Edges, name, role, reason);
    }
    job.note(directed.then_some(Note::Directed));
    networks::finish(table.rows, edges, Some(table.strings(names)), labels, job)
}

fn label_attribute(table: &mut Table, job: &Job) -> Result<Option<usize>> {
    if let Some(name) = &job.options.label {
        return job.stated_label(table.state("label", name, Role::Label));
    }
    let is_known = |column| table.is_named(column, |name| may_name_labels(name) || name == "value");
    // An attribute called `label` is usually the vertex's name, so the values have to repeat or be absent.
    let could_be_classes = |column| {
        let may_be_rare = is_known(column) && table.columns[column].name != "label";
        let most = if may_be_rare {
            table.rows - 1
        } else {
            table.rows / 2
        };
        roles::count_classes(table, column, most) > 0
    };
    let possible = table.select(|it| {
        it > 0 && table.is_open(it) && could_be_classes(it) && job.is_continued(table, it)
    });
    let named = possible
        .iter()
        .copied()
        .filter(|&it| is_known(it))
        .collect_vec();
    let (column, reason) = match (&named[..], &possible[..]) {
        (&[column], _) => (column, Reason::Name),
        ([], &[column]) => (column, Reason::Values),
        _ if !job.needs_own_labels() => return Ok(None),
        (_, []) => {
            refuse!("no vertex attribute looks like labels; name one in " label ", or a table of node and label in " labels)
        }
        _ => {
            refuse!("it is unclear which vertex attribute holds the labels; set " label " to it. Candidates: " {table.titles(possible)})
        }
    };
    table.assign(column, Role::Label, reason);
    Ok(Some(column))
}

/// The attribute that `id` names; else the ids or unique names, whichever the labels files use.
fn name_attribute(table: &mut Table, job: &Job) -> Result<usize> {
    match job.options.id.as_deref() {
        Some("id") if table.find("id", "id").is_err() => return Ok(0),
        Some(name) => return table.state("id", name, Role::Id),
        None => {}
    }
    let named = ["name", "label"]
        .into_iter()
        .flat_map(|wanted| table.named(|name| name == wanted));
    let unmatched = |column| {
        let names = table.strings(column);
        let is_usable =
            column == 0 || (names.iter().all_unique() && !names.contains(&String::new()));
        let unmatched = job
            .files
            .iter()
            .map(|file| file.unknown_names(&names).len());
        (!is_usable, unmatched.sum::<usize>())
    };
    let open = named.filter(|&column| table.is_open(column)).chain([0]);
    let column = open.min_by_key(|&column| unmatched(column)).unwrap_or(0);
    table.assign(column, Role::Id, Reason::Name);
    Ok(column)
}
