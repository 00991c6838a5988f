//! Networks whose files declare their vertices.

use std::collections::{BTreeMap, HashMap};

use semigraph_core::text::quoted;

use super::array::{Entry, flipped};
use super::records::Records;
use crate::error::{Result, listed, refuse};
use crate::table::{Decimal, Table};
use crate::{ReadOptions, Reason, Role, limits};

/// Vertices with their attributes, and edges.
pub struct Network {
    /// A row for each vertex: its id in a column without a name, then its attributes.
    pub vertices: Table,
    /// The edges as written: perhaps repeated, looping or one-way.
    pub edges: Vec<Entry>,
    /// What became of each attribute of the edges.
    pub edge_attributes: BTreeMap<String, (Role, Reason)>,
    /// Whether the file says that edges have a direction.
    pub directed: bool,
}

impl Network {
    /// Whether some edge has an attribute of this name.
    pub fn has_on_edges(&self, name: &str) -> bool {
        let mut names = self.edge_attributes.keys();
        names.any(|own| own.eq_ignore_ascii_case(name))
    }
}

/// A [`Network`] while it is read. Of two values of one attribute, the first counts.
pub struct Builder<'a> {
    /// Whether the next edges have a direction.
    pub directed: bool,
    /// Whether each edge so far has one.
    directions: Vec<bool>,
    options: &'a ReadOptions,
    /// Python's igraph writes a missing string as `None`.
    is_from_igraph: bool,
    vertices: Records,
    numbers: HashMap<String, u32>,
    edges: Vec<Entry>,
    edge_attributes: BTreeMap<String, (Role, Reason)>,
}

impl<'a> Builder<'a> {
    /// For the network in `text`.
    pub fn new(text: &str, options: &'a ReadOptions) -> Self {
        let start = &text[..text.floor_char_boundary(1000)];
        Self {
            directed: false,
            directions: Vec::new(),
            options,
            is_from_igraph: start.contains("by igraph") || start.contains("Creator \"igraph"),
            vertices: Records::new(text.len()),
            numbers: HashMap::new(),
            edges: Vec::new(),
            edge_attributes: BTreeMap::new(),
        }
    }

    /// Declares a vertex with its attributes.
    pub fn add_vertex<'t>(
        &mut self,
        id: &str,
        attributes: impl IntoIterator<Item = (&'t str, &'t str)>,
    ) -> Result<()> {
        let row = self.vertices.rows;
        if self.numbers.insert(id.into(), row as u32).is_some() {
            refuse!("two nodes have the id {}; give each its own", quoted(id));
        }
        self.vertices.column("")?.texts.set(row, id);
        for (name, value) in attributes {
            let value = if self.is_from_igraph && value == "None" {
                ""
            } else {
                value
            };
            self.vertices
                .column(name)?
                .set(row, value, Decimal::Unknown);
        }
        self.vertices.rows += 1;
        Ok(())
    }

    /// Joins two declared vertices.
    pub fn add_edge<'t>(
        &mut self,
        ends: [Option<&str>; 2],
        attributes: impl IntoIterator<Item = (&'t str, &'t str)>,
    ) -> Result<()> {
        let [source, target] = ends.map(|id| match id.map(|id| (id, self.numbers.get(id))) {
            Some((_, Some(&vertex))) => Ok(vertex),
            Some((id, None)) => {
                refuse!("this edge ends at {}, but no node has that id", quoted(id))
            }
            None => refuse!("this edge lacks its source or target"),
        });
        let mut weights = Vec::new();
        for (name, value) in attributes {
            let is = |wanted: &str| wanted.eq_ignore_ascii_case(name);
            let role = match &self.options.weight {
                _ if self.options.ignore.iter().any(|it| is(it)) => (Role::Unused, Reason::Option),
                Some(wanted) if is(wanted) => (Role::Weight, Reason::Option),
                None if is("weight") || is("value") => (Role::Weight, Reason::Name),
                _ => (Role::Unused, Reason::Name),
            };
            weights.extend((role.0 == Role::Weight).then(|| (is("value"), value.trim())));
            self.edge_attributes.entry(name.into()).or_insert(role);
        }
        let written = weights
            .into_iter()
            .min_by_key(|it| it.0)
            .map_or("1", |it| it.1);
        // Java's programs may write a number as `0x1.8p+1`.
        let Ok(weight) = written
            .parse()
            .or_else(|_| hexf_parse::parse_hexf64(written, false))
        else {
            refuse!("the edge weight {} is not a number", quoted(written))
        };
        self.edges.push((source?, target?, edge_weight(weight)?));
        self.directions.push(self.directed);
        Ok(())
    }

    pub fn finish(self) -> Result<Network> {
        let (mut edges, edge_attributes) = (self.edges, self.edge_attributes);
        let directed = self.directions.contains(&true);
        // Among arcs, an edge leads both ways.
        if directed && self.options.directed != Some(false) {
            let mutual = edges
                .iter()
                .zip(self.directions)
                .filter(|(it, is_arc)| !is_arc && it.0 != it.1);
            edges.extend(flipped(mutual.map(|it| *it.0).collect()));
        }
        if let Some(wanted) = &self.options.weight
            && !edge_attributes.values().any(|it| it.0 == Role::Weight)
        {
            refuse!(weight " is " {quoted(wanted)} ", which no edge has; their attributes are: "
                {listed(edge_attributes.keys())});
        }
        if self.numbers.is_empty() {
            refuse!("the network has no vertices");
        }
        Ok(Network {
            vertices: self.vertices.into_table()?,
            edges,
            edge_attributes,
            directed,
        })
    }
}

/// Passes a weight that can measure how alike two vertices are.
pub fn edge_weight(weight: f64) -> Result<f64> {
    if weight < 0.0 {
        refuse!("the edge weight {weight:?} is negative; weights measure similarity, so remove the \
            edge, rescale the weights, or name them in " ignore);
    }
    if weight.is_nan() || weight > limits::MAGNITUDE {
        refuse!(
            "the edge weight {weight:?} is not a number of at most {:e}; correct it",
            limits::MAGNITUDE
        );
    }
    Ok(weight)
}
