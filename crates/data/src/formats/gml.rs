//! The Graph Modelling Language: keys with values, where a value may be a list in brackets.

use crate::vocabulary::Names;
use semigraph_core::text::quoted;
use std::borrow::Cow;

use super::network::{Builder, Network};
use crate::error::{Result, refuse};
use crate::lines::line_at;
use crate::{DataError, ReadOptions, limits};

/// Whether `graph [` follows at most a few keys such as `Creator`.
pub fn recognises(text: &str) -> bool {
    let mut tokens = Tokens { text, at: 0 };
    let mut pairs = std::iter::from_fn(|| tokens.next().zip(tokens.next())).take(8);
    pairs.any(|(key, value)| key.eq_ignore_ascii_case("graph") && value == "[")
}

/// Reads its one graph.
pub fn read(text: &str, options: &ReadOptions) -> Result<Network> {
    let mut tokens = Tokens { text, at: 0 };
    let mut network = None;
    while let Some((key, value)) = tokens.pair(false)? {
        if value == "[" && key.eq_ignore_ascii_case("graph") {
            if network.replace(read_graph(&mut tokens, options)?).is_some() {
                refuse!("the file holds several graphs; save each on its own");
            }
        } else if value == "[" {
            tokens.list(1)?;
        }
    }
    network.ok_or_else(|| DataError::damaged("GML", "it has no graph"))
}

fn read_graph(tokens: &mut Tokens, options: &ReadOptions) -> Result<Network> {
    let text = tokens.text;
    let (mut network, mut elements) = (Builder::new(text, options), Vec::new());
    while let Some((key, value)) = tokens.pair(true)? {
        match value {
            "[" => elements.push((key.to_lowercase(), tokens.at, tokens.list(2)?)),
            _ => network.directed |= key == "directed" && value == "1",
        }
    }
    // Edges may come before their nodes.
    elements.sort_by_key(|(kind, ..)| kind != "node");
    for (kind, start, list) in &elements {
        let pairs = list.iter().map(|(key, value)| (*key, &**value));
        let get = |name| {
            pairs
                .clone()
                .find(|(key, _)| key.eq_ignore_ascii_case(name))
                .map(|it| it.1)
        };
        let others = |own: Names| pairs.clone().filter(move |(key, _)| !own.hold(key));
        let added = match (&**kind, get("id")) {
            ("node", Some(id)) => {
                let attributes = numbered(others(Names("id")).collect());
                network.add_vertex(id, attributes.iter().map(|(key, value)| (&**key, *value)))
            }
            ("node", None) => Err(DataError::new("this node has no id")),
            ("edge", _) => network.add_edge(
                [get("source"), get("target")],
                others(Names("source target")),
            ),
            _ => Ok(()),
        };
        added.map_err(|error| error.at(line_at(text, *start)))?;
    }
    network.finish()
}

/// NetworkX writes a list by repeating its key. The items become `key[0]` and so on.
fn numbered<'a>(pairs: Vec<(&'a str, &'a str)>) -> Vec<(Cow<'a, str>, &'a str)> {
    let items = pairs.chunk_by(|a, b| a.0 == b.0).flat_map(|list| {
        list.iter()
            .enumerate()
            .map(|(at, &(key, value))| match list.len() {
                1 => (key.into(), value),
                _ => (format!("{key}[{at}]").into(), value),
            })
    });
    items.collect()
}

struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Tokens<'a> {
    /// The next bracket, word or string with its quotes.
    fn next(&mut self) -> Option<&'a str> {
        let mut rest = self.text[self.at..].trim_start();
        while rest.starts_with('#') {
            rest = rest
                .trim_start_matches(|letter| !matches!(letter, '\n' | '\r'))
                .trim_start();
        }
        let length = match rest.chars().next()? {
            '[' | ']' => Some(1),
            '"' => rest[1..].find('"').map(|inside| inside + 2),
            _ => rest
                .find(|letter: char| letter.is_whitespace() || matches!(letter, '[' | ']' | '"')),
        };
        let token = &rest[..length.unwrap_or(rest.len())];
        self.at = self.text.len() - rest.len() + token.len();
        Some(token)
    }

    /// The next key and the first token of its value, or `None` at the end of the list or file.
    fn pair(&mut self, in_list: bool) -> Result<Option<(&'a str, &'a str)>> {
        let key = match (self.next(), in_list) {
            (None, false) | (Some("]"), true) => return Ok(None),
            (None, true) => return Err(DataError::damaged("GML", "a bracket is never closed")),
            (Some(key), _) => key,
        };
        let end = self.at;
        match self.next() {
            Some(value)
                if value != "]"
                    && key.starts_with(|first: char| first.is_alphabetic() || first == '_') =>
            {
                Ok(Some((key, value)))
            }
            _ => {
                refuse!(at line_at(self.text, end), "expected a key and its value at {}; check the quotes and brackets", quoted(key))
            }
        }
    }

    /// The plain values of a list whose bracket was just opened. Inner lists are passed over.
    fn list(&mut self, depth: usize) -> Result<Vec<(&'a str, Cow<'a, str>)>> {
        if depth > limits::NESTING {
            refuse!(at line_at(self.text, self.at), "brackets are nested more than {} deep", limits::NESTING);
        }
        let mut values = Vec::new();
        while let Some((key, value)) = self.pair(true)? {
            if value == "[" {
                self.list(depth + 1)?;
            } else {
                values.push((
                    key,
                    html_escape::decode_html_entities(value.trim_matches('"')),
                ));
            }
        }
        Ok(values)
    }
}
