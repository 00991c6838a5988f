//! The last steps of every network, and the choice among a file's vertex attributes.

use std::borrow::Cow;

use itertools::Itertools;
use semigraph_core::{Graph, Input};

use super::Job;
use crate::DataSet;
use crate::error::{Result, refuse};
use crate::formats::{Attribute, Entry, Network};
use crate::vocabulary::{LABEL, LIKELY_LABEL};
use crate::wording::{counted, listed, quoted};

/// A network from GML or GraphML.
pub fn assemble(mut network: Network, mut job: Job) -> Result<DataSet> {
    let vertices = network.ids.len();
    let edges = std::mem::take(&mut network.edges);
    let label = label_attribute(&network, &mut job)?;
    let names = vertex_names(&network, label, &job)?;
    if network.directed {
        job.notes.push(DIRECTIONS_DROPPED.into());
    }
    finish(
        vertices,
        edges,
        Some(names),
        label.map(|name| network.attributes[name].column(vertices)),
        job,
    )
}

/// A network from the non-zero entries of a square matrix.
pub fn from_adjacency(
    vertices: usize,
    mut entries: Vec<Entry>,
    names: Option<Vec<String>>,
    labels: Option<Vec<Cow<str>>>,
    mut job: Job,
) -> Result<DataSet> {
    job.notes.push("Read as an adjacency matrix.".into());
    if is_symmetric(&entries) {
        entries.retain(|&(from, to, _)| from <= to);
    } else {
        job.notes.push(DIRECTIONS_DROPPED.into());
    }
    finish(vertices, entries, names, labels, job)
}

/// Whether a matrix equals its transpose.
pub fn is_symmetric(entries: &[Entry]) -> bool {
    let above = entries
        .iter()
        .filter(|entry| entry.0 < entry.1)
        .map(|&(row, column, value)| (row, column, value.to_bits()));
    let below = entries
        .iter()
        .filter(|entry| entry.0 > entry.1)
        .map(|&(row, column, value)| (column, row, value.to_bits()));
    above.sorted_unstable().eq(below.sorted_unstable())
}

/// Makes the graph simple and undirected, and says what that changed.
pub fn finish(
    vertices: usize,
    edges: Vec<Entry>,
    names: Option<Vec<String>>,
    labels: Option<Vec<Cow<str>>>,
    mut job: Job,
) -> Result<DataSet> {
    if vertices == 0 {
        refuse!("the network has no vertices");
    }
    if labels.is_none() && job.needs_own_labels() {
        refuse!(
            "this is a network without labels; name a table of node and label in `labels`, or set `format` to \"table\" if it is one"
        );
    }
    let (mut loops, mut weightless) = (0, 0);
    for &(from, to, weight) in &edges {
        loops += usize::from(from == to);
        weightless += usize::from(from != to && weight < Graph::SMALLEST_WEIGHT);
    }
    let proper = edges.len() - loops - weightless;
    let graph = Graph::undirected(vertices, edges)?;
    let dropped = [(loops, "self-loop"), (weightless, "zero-weight edge")];
    job.note_list(
        "Left out",
        dropped
            .into_iter()
            .filter(|&(count, _)| count > 0)
            .map(|(count, noun)| counted(count, noun)),
    );
    if proper > graph.arcs() / 2 {
        job.notes.push(format!(
            "Merged {}, keeping the larger weight.",
            counted(proper - graph.arcs() / 2, "repeated or reversed edge")
        ));
    }
    let classes = job.classes_of_rows(vertices, names.as_deref(), labels)?;
    Ok(job.finish(Input::from(graph), classes, names))
}

const DIRECTIONS_DROPPED: &str = "The network is directed; every edge is used in both directions.";

fn label_attribute<'a>(network: &'a Network, job: &mut Job) -> Result<Option<&'a str>> {
    if job.labels_file.is_some() {
        return Ok(None);
    }
    if let Some(wanted) = &job.options.label {
        return find(network, "label", wanted).map(Some);
    }
    let is_known = |name: &str| {
        LABEL.hold(name) || name == "value" || (name.len() > 1 && LIKELY_LABEL.hold(name))
    };
    // An attribute called `label` is usually the vertex's name, so the values have to repeat or be absent.
    let could_be_classes = |name: &str, attribute: &Attribute| {
        let most = if name != "label" && is_known(name) {
            network.ids.len().saturating_sub(1)
        } else {
            network.ids.len() / 2
        };
        let values = attribute
            .values
            .iter()
            .map(|(_, value)| value.trim())
            .filter(|value| !value.is_empty());
        let distinct = values.clone().unique().count();
        (1..=most).contains(&distinct)
            && !values
                .clone()
                .any(|value| value.parse().is_ok_and(|number: f64| number.fract() > 0.0))
    };
    let possible = network
        .attributes
        .iter()
        .filter(|(name, attribute)| could_be_classes(name, attribute))
        .map(|(name, _)| &**name)
        .collect_vec();

    let named = possible
        .iter()
        .copied()
        .filter(|name| is_known(name))
        .collect_vec();
    match (&named[..], &possible[..]) {
        (&[name], _) | ([], &[name]) => {
            job.notes.push(format!(
                "The labels are in the vertex attribute {}.",
                quoted(name)
            ));
            Ok(Some(name))
        }
        _ if !job.needs_own_labels() => Ok(None),
        (_, []) => refuse!(
            "no vertex attribute looks like labels; name one in `label`, or a table of node and label in `labels`"
        ),
        _ => refuse!(
            "it is unclear which vertex attribute holds the labels; set `label` to it. Candidates: {}",
            listed(possible.into_iter().map(quoted))
        ),
    }
}

/// The attribute that `id` names; else the ids or unique names, whichever the labels file uses.
fn vertex_names(network: &Network, label: Option<&str>, job: &Job) -> Result<Vec<String>> {
    let column = |name: &str| {
        network.attributes[name]
            .column(network.ids.len())
            .into_iter()
            .map(Cow::into_owned)
            .collect_vec()
    };
    match job.options.id.as_deref() {
        Some("id") if !network.attributes.contains_key("id") => return Ok(network.ids.clone()),
        Some(wanted) => return find(network, "id", wanted).map(column),
        None => {}
    }
    let attributes = ["name", "label"]
        .into_iter()
        .filter(|&name| network.attributes.contains_key(name) && label != Some(name));
    let unique = attributes
        .map(column)
        .filter(|names| names.iter().all_unique() && !names.contains(&String::new()));
    let unmatched = |names: &Vec<String>| {
        job.labels_file
            .map_or(0, |file| file.unknown_names(names).len())
    };
    Ok(unique
        .chain([network.ids.clone()])
        .min_by_key(unmatched)
        .unwrap_or_default())
}

fn find<'a>(network: &'a Network, option: &str, wanted: &str) -> Result<&'a str> {
    let names = || network.attributes.keys();
    match names()
        .find(|name| *name == wanted)
        .or_else(|| names().find(|name| name.eq_ignore_ascii_case(wanted)))
    {
        Some(name) => Ok(name),
        None if network.attributes.is_empty() => refuse!(
            "`{option}` is {}, but the vertices have no attributes",
            quoted(wanted)
        ),
        None => refuse!(
            "`{option}` is {}, but the vertex attributes are {}",
            quoted(wanted),
            listed(names().map(|name| quoted(name)))
        ),
    }
}
