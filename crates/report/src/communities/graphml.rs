//! The network with its communities, as GraphML.

use std::io::{self, BufWriter, Write};

use semigraph_learn::communities::Communities;

use crate::labelling::id_among;

/// Writes each vertex with its `label`, `community` and `overlap`, and each edge with its `weight`.
/// Gephi, Cytoscape, NetworkX and igraph read these names.
pub fn write_graphml(found: &Communities, out: impl Write) -> io::Result<()> {
    let (mut out, input) = (BufWriter::new(out), &found.set.input);
    let graph = input.arcs().unwrap_or(&found.graph);
    let direction = if graph.is_directed() {
        "directed"
    } else {
        "undirected"
    };
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#
    )?;
    let keys = [
        ("label", "node", "string"),
        ("community", "node", "int"),
        ("overlap", "node", "double"),
        ("weight", "edge", "double"),
    ];
    for (name, owner, kind) in keys
        .into_iter()
        .chain(input.sides().map(|_| ("side", "node", "int")))
    {
        writeln!(
            out,
            r#"<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>"#
        )?;
    }
    writeln!(out, r#"<graph edgedefault="{direction}">"#)?;
    let communities = found.partition.communities().iter();
    for (row, (community, overlap)) in communities.zip(found.partition.overlap()).enumerate() {
        let name = escaped(&id_among(found.set.ids.as_deref(), row));
        write!(out, r#"<node id="n{row}"><data key="label">{name}</data>"#)?;
        if let Some(community) = community {
            write!(out, r#"<data key="community">{}</data>"#, community + 1)?;
        }
        if let Some(sides) = input.sides() {
            write!(
                out,
                r#"<data key="side">{}</data>"#,
                1 + u8::from(sides[row])
            )?;
        }
        writeln!(out, r#"<data key="overlap">{overlap:.4}</data></node>"#)?;
    }
    for (from, to, weight) in graph
        .all_arcs()
        .filter(|arc| graph.is_directed() || arc.0 < arc.1)
    {
        writeln!(
            out,
            r#"<edge source="n{from}" target="n{to}"><data key="weight">{weight:?}</data></edge>"#
        )?;
    }
    writeln!(out, "</graph>\n</graphml>")?;
    out.flush()
}

/// XML has no way to write most control characters.
fn escaped(text: &str) -> String {
    let is_illegal =
        |letter| matches!(letter, '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}');
    maud::html! { (text.replace(is_illegal, "\u{fffd}")) }.into_string()
}
