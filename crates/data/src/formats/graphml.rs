//! GraphML. Nested graphs are flattened into one.

use std::collections::HashMap;

use roxmltree::{Document, Node, ParsingOptions};
use semigraph_core::text::quoted;

use super::network::{Builder, Network};
use crate::ReadOptions;
use crate::error::{Result, refuse};
use crate::lines::line_at;

/// Whether the text starts like XML.
pub fn recognises(text: &str) -> bool {
    let openings = ["<?xml", "<graphml", "<gexf", "<html", "<!"];
    openings.iter().any(|opening| text.starts_with(opening))
}

/// Reads its one graph.
pub fn read(text: &str, options: &ReadOptions) -> Result<Network> {
    // Entities of the file's own could make a few bytes stand for gigabytes.
    let allow_dtd = !text.contains("<!ENTITY");
    let parsing = ParsingOptions {
        allow_dtd,
        ..ParsingOptions::default()
    };
    let document = match Document::parse_with_options(text.trim_start(), parsing) {
        Ok(document) => document,
        Err(cause) => {
            refuse!("this is not well-formed GraphML without entities: {cause}; save it again")
        }
    };
    let root = document.root_element();
    if !root.has_tag_name("graphml") || children(root, "graph").count() != 1 {
        refuse!(
            "this XML file holds {}, not GraphML with exactly one graph; save the network as \
            GraphML or an edge list",
            quoted(root.tag_name().name())
        );
    }
    let margin = text.len() - text.trim_start().len();
    let line = |element: Node| line_at(text, margin + element.range().start);
    let all = |tag| {
        root.descendants()
            .filter(move |it| it.has_tag_name::<&str>(tag))
    };
    if let Some(element) = all("hyperedge").next() {
        refuse!(at line(element), "hyperedges cannot be read; replace them by edges");
    }

    // NetworkX declares a key for each type, so several keys can have one name.
    let (mut names, mut defaults) = (HashMap::new(), Vec::new());
    for key in children(root, "key") {
        let Some(id) = key.attribute("id") else {
            refuse!(at line(key), "this key has no id")
        };
        let name = key.attribute("attr.name").unwrap_or(id);
        names.insert(id, name);
        let default = children(key, "default").find_map(|default| default.text());
        defaults
            .extend(default.map(|value| (key.attribute("for").unwrap_or("all"), (name, value))));
    }
    let attributes = |element, kind: &'static str| {
        let own = children(element, "data").filter_map(|data| {
            let key = data.attribute("key")?;
            Some((
                *names.get(key).unwrap_or(&key),
                data.text().unwrap_or_default(),
            ))
        });
        let defaults = defaults
            .iter()
            .filter(move |it| [kind, "all"].contains(&it.0));
        own.chain(defaults.map(|it| it.1))
    };

    let mut network = Builder::new(text, options);
    for node in all("node") {
        let Some(id) = node.attribute("id") else {
            refuse!(at line(node), "this node has no id")
        };
        let added = network.add_vertex(id, attributes(node, "node"));
        added.map_err(|error| error.at(line(node)))?;
    }
    for edge in all("edge") {
        let default = edge
            .parent()
            .and_then(|graph| graph.attribute("edgedefault"));
        let direction = edge.attribute("directed").or(default);
        network.directed = matches!(direction, Some("directed" | "true" | "1"));
        let ends = [edge.attribute("source"), edge.attribute("target")];
        let added = network.add_edge(ends, attributes(edge, "edge"));
        added.map_err(|error| error.at(line(edge)))?;
    }
    network.finish()
}

fn children<'a, 'text>(
    parent: Node<'a, 'text>,
    tag: &'static str,
) -> impl Iterator<Item = Node<'a, 'text>> {
    parent
        .children()
        .filter(move |child| child.has_tag_name(tag))
}
