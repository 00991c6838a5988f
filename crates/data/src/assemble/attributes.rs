//! A network from GML, GraphML or Pajek: which vertex attributes hold the labels, the names, the
//! sides and the features.

use itertools::Itertools;

use super::draft::Draft;
use super::examples::{self, Examples, Values};
use super::{Job, roles};
use crate::error::{Result, refuse};
use crate::formats::{Entry, Network};
use crate::table::Table;
use crate::vocabulary::{Names, may_name_labels};
use crate::{Format, Place, Reason, Role};

/// The network with its attributes.
pub fn draft(network: Network, job: &mut Job) -> Result<Draft> {
    if job.options.format == Some(Format::Table) {
        let option = if job.describes_vertices {
            "features"
        } else {
            "format"
        };
        refuse!("this is a network, and " {semigraph_core::Mention::Option(option)} " asks for a table; leave it out, or name a table");
    }
    let is_on_edges = |name: &String| {
        network.has_on_edges(name) && network.vertices.find("ignore", name).is_err()
    };
    job.options.ignore.retain(|name| !is_on_edges(name));
    let Network {
        vertices: mut table,
        edges,
        edge_attributes,
        directed,
    } = network;
    table.assign(0, Role::Unused, Reason::File);
    table.obey(&job.options)?;
    let sides = sides(&mut table, &edges, job)?;
    let label = if job.seeks_labels {
        label_attribute(&mut table, job)?
    } else {
        None
    };
    let (names, aliases) = names(&mut table, job)?;
    set_aside(&mut table, label);
    for (name, &(role, reason)) in &edge_attributes {
        job.account.add(Place::Edges, name, role, reason);
    }
    let mut network = Draft {
        vertices: table.rows,
        edges,
        names: Some(names),
        aliases,
        is_directed: directed,
        sides,
        labels: label.map(|column| table.written(column).into_owned()),
        ..Draft::default()
    };
    table.holds_attributes = true;
    if job.options.features.is_some() {
        table.record(&mut job.account);
    } else {
        network.features = Some(Examples {
            values: Values::Table(table.into()),
            id_array: None,
            labels: None,
            are_classes: false,
        });
    }
    Ok(network)
}

/// Leaves out the attributes that name, draw or classify the vertices.
fn set_aside(table: &mut Table, label: Option<usize>) {
    // Gephi saves its layout beside the red, green and blue of each vertex.
    let is_drawn = table.named(|name| Names("r g b").hold(name)).len() == 3;
    for column in table.select(|it| table.is_open(it)) {
        let is = |names| table.is_named(column, |name| Names(names).hold(name));
        let role = match () {
            _ if is("color colour shape") || (is_drawn && is("r g b x y z size")) => Role::Unused,
            _ if is("value") && roles::count_classes(table, column, table.rows - 1) > 0 => {
                Role::Answer
            }
            _ if is("name") || (is("label") && !roles::could_be_classes(table, column)) => {
                Role::Identifier
            }
            _ => continue,
        };
        table.assign(column, role, Reason::Name);
    }
    examples::set_answers_aside(table, label);
    roles::find_ids(table, true);
}

/// The side of each vertex: by an attribute of two values that every edge crosses, which NetworkX calls
/// `bipartite` and igraph `type`, or else by the option, with the sources on one side.
fn sides(table: &mut Table, edges: &[Entry], job: &Job) -> Result<Option<Vec<bool>>> {
    let option = job.options.bipartite;
    let are_crossed = |sides: &Vec<bool>| {
        edges
            .iter()
            .all(|it| sides[it.0 as usize] != sides[it.1 as usize])
    };
    let is_label =
        |column| (job.options.label.iter()).any(|it| table.find("label", it) == Ok(column));
    let may_tell = |column| {
        let is_known = table.is_named(column, |name| Names("bipartite type").hold(name));
        table.is_open(column) && !is_label(column) && option.unwrap_or(is_known)
    };
    for column in table.select(may_tell) {
        let values = table.strings(column);
        let two = values.iter().unique().take(3).sorted().collect_array();
        let sides = two.map(|[_, second]| values.iter().map(|it| it == second).collect());
        if sides.as_ref().is_some_and(are_crossed) && !edges.is_empty() {
            table.assign(column, Role::Side, Reason::File);
            return Ok(sides);
        }
    }
    let mut sides = vec![false; table.rows];
    edges.iter().for_each(|edge| sides[edge.1 as usize] = true);
    if option == Some(true) && !are_crossed(&sides) {
        refuse!(bipartite " needs a vertex attribute that tells the two sides, or edges that all lead from \
            one side to the other; add one, or leave it out");
    }
    Ok((option == Some(true)).then_some(sides))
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
    let possible =
        table.select(|it| table.is_open(it) && could_be_classes(it) && job.is_continued(table, it));
    let named = possible
        .iter()
        .copied()
        .filter(|&it| is_known(it))
        .collect_vec();
    let gappy = possible.iter().filter(|&&it| roles::is_gappy(table, it));
    let only = gappy
        .exactly_one()
        .ok()
        .or(possible.iter().exactly_one().ok());
    let (column, reason) = match (&named[..], only) {
        (&[column], _) => (column, Reason::Name),
        ([], Some(&column)) if job.options.features.is_none() && job.extras.schema.is_none() => {
            (column, Reason::Values)
        }
        _ if !job.needs_own_labels() => return Ok(None),
        _ if possible.is_empty() => {
            refuse!("no vertex attribute looks like labels; name one in " label ", or a table of node and label in " labels)
        }
        _ => {
            refuse!("it is unclear which vertex attribute holds the labels; set " label " to it. Candidates: " {table.titles(possible)})
        }
    };
    table.assign(column, Role::Label, reason);
    Ok(Some(column))
}

/// The attribute that `id` names; else the ids or unique names, whichever the labels files use, and
/// then the others of these.
fn names(table: &mut Table, job: &Job) -> Result<(Vec<String>, Vec<Vec<String>>)> {
    let columns = match job.options.id.as_deref() {
        Some("id") if table.find("id", "id").is_err() => vec![0],
        Some(name) => vec![table.state("id", name, Role::Id)?],
        None => {
            let named = ["name", "label"].map(|wanted| table.named(|name| name == wanted));
            let open = named.concat().into_iter().filter(|&it| table.is_open(it));
            open.chain([0]).collect()
        }
    };
    let is_usable = |(column, names): &(usize, Vec<String>)| {
        Some(column) == columns.last()
            || (names.iter().all_unique() && !names.contains(&String::new()))
    };
    let unmatched = |(_, names): &(usize, Vec<String>)| {
        job.files
            .iter()
            .map(|file| file.unknown_names(names).len())
            .sum::<usize>()
    };
    let all = columns
        .iter()
        .map(|&column| (column, table.strings(column)));
    let mut all = all.filter(is_usable).sorted_by_cached_key(unmatched);
    let (column, names) = all.next().unwrap_or_default();
    if job.options.id.is_none() {
        table.assign(column, Role::Id, Reason::Name);
    }
    Ok((names, all.map(|it| it.1).collect()))
}
