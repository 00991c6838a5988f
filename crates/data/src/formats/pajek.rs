//! Pajek's networks: `*Vertices`, then any sections of edges, arcs, lists of them or a matrix.

use itertools::Itertools;
use semigraph_core::text::quoted;

use super::network::{Builder, Network};
use crate::error::{Result, refuse};
use crate::table::Fields;
use crate::{ReadOptions, limits, lines};

/// Whether the first line that is no comment starts a network.
pub fn recognises(text: &str) -> bool {
    let first = lines::first_content(text, '%').split_whitespace().next();
    first.is_some_and(|word| ["*vertices", "*network"].contains(&&*word.to_lowercase()))
}

/// Reads all its relations as one network.
pub fn read(text: &str, options: &ReadOptions) -> Result<Network> {
    let mut network = Builder::new(text, options);
    let mut fields = Fields::new(text, b' ');
    let (mut section, mut names, mut edges) = (String::new(), Vec::new(), Vec::new());
    let (mut line, mut matrix_row, mut first_mode) = (0, 0, 0);
    while fields.at < text.len() {
        line += 1 + fields.breaks;
        let words = fields.record(fields.at).collect_vec();
        let number = |at: usize| words.get(at).and_then(|word| word.parse::<usize>().ok());
        let is_arc = !section.starts_with("*edges") && !(section == "*matrix" && first_mode > 0);
        let mut add = |from: &str, to: &str, weight: Option<&str>| {
            edges.push((
                line,
                is_arc,
                [from, to].map(String::from),
                weight.map(String::from),
            ))
        };
        match (&*section, &words[..]) {
            (_, [first, ..]) if first.is_empty() || first.starts_with('%') => {}
            (_, [first, ..]) if first.starts_with('*') => {
                (section, matrix_row) = (first.to_lowercase(), 0);
                if section == "*vertices" {
                    let Some(count) = number(1).filter(|_| names.is_empty()) else {
                        refuse!(at line, "expected one network, and the number of its vertices")
                    };
                    limits::check_sparse_side(count, text.len()).map_err(|error| error.at(line))?;
                    (names, first_mode) = (vec![None; count], number(2).unwrap_or(0).min(count));
                }
            }
            ("*vertices", _) => match number(0).and_then(|id| names.get_mut(id.checked_sub(1)?)) {
                Some(name) => *name = words.get(1).cloned(),
                None => {
                    refuse!(at line, "{} is not a vertex from 1 to {}", quoted(&words[0]), names.len())
                }
            },
            ("*edges" | "*arcs", [from, to, rest @ ..]) => {
                // Colours and the like follow the weight, and may stand in its place.
                let weight = rest
                    .first()
                    .filter(|word| !word.starts_with(char::is_alphabetic));
                add(from, to, weight.map(|word| &**word))
            }
            ("*edgeslist" | "*arcslist", [from, rest @ ..]) => {
                rest.iter().for_each(|to| add(from, to, None))
            }
            ("*matrix", weights) => {
                matrix_row += 1;
                for (to, weight) in (first_mode + 1..)
                    .zip(weights)
                    .filter(|(_, it)| it.parse() != Ok(0.0))
                {
                    add(&matrix_row.to_string(), &to.to_string(), Some(weight));
                }
            }
            _ => {
                refuse!(at line, "expected a vertex, an edge or a row of a matrix under {}", quoted(&section))
            }
        }
    }
    for (id, name) in (1..).zip(&names) {
        let side =
            (first_mode > 0).then_some(("bipartite", if id > first_mode { "1" } else { "0" }));
        let name = name.as_deref().map(|name| ("name", name));
        network.add_vertex(&format!("{id}"), name.into_iter().chain(side))?;
    }
    for (line, is_arc, [from, to], weight) in &edges {
        network.directed = *is_arc;
        let ends = [Some(&**from), Some(to)];
        let added = network.add_edge(ends, weight.as_deref().map(|weight| ("weight", weight)));
        added.map_err(|error| error.at(*line))?;
    }
    network.finish()
}
