//! The last steps of every network: its vertices get their labels and features, and its edges merge.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::text::quoted;
use semigraph_core::{Graph, Input};

use super::examples::{Encoded, Examples};
use super::labels_file::Rows;
use super::{Job, features_file};
use crate::classes::Classes;
use crate::error::{Result, refuse};
use crate::formats::Entry;
use crate::options::Scope;
use crate::spelling::{fold, plain_name, positions};
use crate::table::Texts;
use crate::{DataError, DataSet, Note, Spellings};

/// A network as its own file has it.
#[derive(Default)]
pub struct Draft {
    pub vertices: usize,
    pub edges: Vec<Entry>,
    /// In an edge list, a blank name is no vertex.
    pub names: Option<Vec<String>>,
    /// Other ways in which the file names the vertices.
    pub aliases: Vec<Vec<String>>,
    /// Whether it only lists edges, so that its vertices have no order and labels may name more.
    pub is_open: bool,
    /// Whether the file declares a direction.
    pub is_directed: bool,
    /// Whether numbers for vertices without names may count from 0.
    pub counts_from_zero: bool,
    pub sides: Option<Vec<bool>>,
    /// What stands before each side's names, if both sides use the same ones.
    pub prefixes: Vec<String>,
    pub labels: Option<Texts>,
    pub features: Option<Examples>,
}

impl Draft {
    /// From the non-zero entries of a square matrix.
    pub fn of_adjacency(vertices: usize, mut edges: Vec<Entry>, job: &mut Job) -> Self {
        job.note(Note::Adjacency);
        if is_symmetric(&edges) {
            edges.retain(|&(from, to, _)| from <= to);
            job.options.directed = None;
            return Self {
                vertices,
                edges,
                ..Self::default()
            };
        }
        let is_half = edges.iter().all(|it| it.0 <= it.1) || edges.iter().all(|it| it.0 >= it.1);
        job.note((is_half && job.options.directed.is_none()).then_some(Note::Triangular));
        Self {
            vertices,
            edges,
            is_directed: !is_half,
            ..Self::default()
        }
    }

    /// The data set. `file` has the features, if they are not the network's own.
    pub fn finish(
        mut self,
        file: Option<(Examples, &Path, &mut Job)>,
        job: Job,
    ) -> Result<DataSet> {
        let mut files = Cow::from(job.files);
        if !self.prefixes.is_empty() {
            (files.to_mut().iter_mut())
                .for_each(|file| file.rename(|heading, names| self.spell(heading, names)));
        }
        let known = self.vertices;
        for file in files.iter().filter(|it| it.names.is_some()) {
            let (true, Some(names)) = (self.is_open, &self.names) else {
                break;
            };
            let unknown = file.unknown_names(names);
            if let Some(first) = unknown
                .first()
                .filter(|_| unknown.len() == file.labels.len())
            {
                refuse!("no name in " labels ", such as " {quoted(first)} ", is a vertex here, such as "
                    {quoted(self.first_name())} "; use the same names in both");
            }
            self.add(file.names.as_deref().unwrap_or_default(), unknown);
        }
        let (mut examples, mut described, mut keys) = (self.features.take(), None, None);
        let mut notes = Vec::new();
        if let Some((mut rows, path, job)) = file {
            let placed = features_file::place(&mut rows, &mut self);
            let (names, matching) = placed.map_err(|error| error.in_file(path))?;
            notes.push(Note::Features(
                path.display().to_string(),
                rows.rows(),
                matching,
            ));
            if let Some((names, vertices)) = names.as_ref().zip(self.names.as_ref()) {
                let unknown = positions(vertices, names)
                    .into_iter()
                    .positions(|it| it.is_none());
                self.add(names, unknown.map(|at| &*names[at]).collect());
            }
            (examples, described, keys) = (Some(rows), Some((path, job)), names);
        }
        let added = self.names.iter().flat_map(|names| &names[known..]);
        notes.extend(Note::about(Note::AddedVertices, added.cloned()));
        if self.is_open {
            self.sort();
            for at in (0..files.len()).filter(|&at| job.files[at].names.is_none()) {
                files.to_mut()[at].name_after(keys.as_deref())?;
            }
        }
        let mut job = Job {
            files: &files,
            ..job
        };
        job.account.notes.append(&mut notes);

        // The vertex of each row of the features.
        let rows = examples.as_ref().map_or(0, Examples::rows);
        let owners = match self.names.as_ref().zip(keys) {
            Some((names, keys)) => positions(names, &keys).into_iter().flatten().collect(),
            None => (0..rows).collect_vec(),
        };
        let mut row_of = vec![rows; self.vertices];
        (0..)
            .zip(&owners)
            .for_each(|(row, &vertex)| row_of[vertex] = row);
        let own = examples.as_mut().and_then(|it| it.labels.take());
        let own = own.map(|labels| row_of.iter().map(|&row| labels.get(row)).collect());
        let labels = self.labels.take().or(own);
        if labels.is_none() && job.needs_own_labels() {
            refuse!("this is a network without labels; name a table of node and label in " labels
                ", or set " (format = "table") " if it is one");
        }
        job.note(Note::about(
            Note::AlikeNames,
            alike(self.names.as_deref().unwrap_or_default()),
        ));
        let mut input = self.input(&mut job)?;
        let mut vertices = Rows::new(self.vertices, self.names.as_deref());
        vertices.counts_from_zero = self.counts_from_zero || described.is_some();
        let are_classes = examples.as_ref().is_some_and(|it| it.are_classes);
        let classes = job.classes(&vertices, labels, are_classes)?;

        let Some(examples) = examples else {
            (job.options).forbid(
                &[Scope::Columns, Scope::Features],
                "a network without features",
            )?;
            return Ok(job.finish(input, classes, self.names, None));
        };
        let of_rows = Classes {
            labels: owners
                .iter()
                .map(|&vertex| classes.labels[vertex])
                .collect(),
            names: classes.names.clone(),
        };
        let extra = usize::from(row_of.contains(&rows));
        let Encoded {
            mut features,
            encoder,
            blank,
        } = match described {
            None => examples.encode(&of_rows, extra, &mut job)?,
            Some((path, own_job)) => {
                let encoded = examples.encode(&of_rows, extra, own_job);
                job.account.features = Some(std::mem::take(&mut own_job.account).into());
                encoded.map_err(|error: DataError| error.in_file(path))?
            }
        };
        let encoder = (features.columns() > 0).then_some(encoder);
        if encoder.is_some() {
            if !row_of.iter().copied().eq(0..features.rows()) {
                features = features.select(&row_of);
            }
            let lacking = row_of
                .iter()
                .positions(|&row| blank[row])
                .map(|it| it as u32);
            input = input
                .with_features(features)?
                .with_featureless(lacking.collect())?;
            let count = input.featureless().len();
            job.note((count > 0).then_some(Note::Featureless(count)));
        }
        Ok(job.finish(input, classes, self.names, encoder))
    }

    /// A name to show in a message.
    pub fn first_name(&self) -> &str {
        let mut names = self.names.iter().flatten();
        names.find(|name| !name.is_empty()).map_or("", |name| name)
    }

    /// Another file's `names` as the network has them: with their side's prefix if that is their
    /// `heading`, or translated from the alias that most of them use.
    pub fn spell(&self, heading: &str, mut names: Vec<String>) -> Vec<String> {
        if let Some(prefix) = self
            .prefixes
            .iter()
            .find(|it| it.eq_ignore_ascii_case(heading))
        {
            let prefix = format!("{prefix}:");
            for name in names
                .iter_mut()
                .filter(|it| !it.is_empty() && !it.starts_with(&prefix))
            {
                *name = format!("{prefix}{}", plain_name(name));
            }
        }
        let Some(own) = self.names.as_ref().filter(|_| !self.aliases.is_empty()) else {
            return names;
        };
        let found = (self.aliases.iter().chain([own])).map(|known| positions(known, &names));
        let best = found.max_by_key(|found| found.iter().flatten().count());
        for (name, vertex) in names.iter_mut().zip(best.unwrap_or_default()) {
            vertex.inspect(|&vertex| name.clone_from(&own[vertex]));
        }
        names
    }

    /// Adds the `unknown` ones among a file's `names` without edges, on the side of its known ones.
    fn add(&mut self, names: &[String], unknown: Vec<&str>) {
        let own = self.names.get_or_insert_default();
        let side = self.sides.as_ref().and_then(|sides| {
            positions(own, names)
                .into_iter()
                .flatten()
                .next()
                .map(|vertex| sides[vertex])
        });
        let unknown = unknown.into_iter().filter(|name| !name.is_empty());
        own.extend(unknown.map(plain_name).unique().map(String::from));
        self.vertices = own.len();
        (self.sides.iter_mut()).for_each(|sides| sides.resize(own.len(), side.unwrap_or_default()));
    }

    /// Drops the blank names. Numbered vertices go in the order of their numbers, named ones in order
    /// of appearance.
    fn sort(&mut self) {
        let names = self.names.get_or_insert_default();
        let mut order = names.iter().positions(|it| !it.is_empty()).collect_vec();
        let numbered = |&at: &usize| Some((names[at].parse::<i128>().ok()?, at));
        if let Some(mut numbers) = order.iter().map(numbered).collect::<Option<Vec<_>>>() {
            numbers.par_sort_unstable();
            order = numbers.into_iter().map(|(_, at)| at).collect();
        }
        if order.iter().copied().eq(0..names.len()) {
            return;
        }
        let mut vertices = vec![0; names.len()];
        (0..)
            .zip(&order)
            .for_each(|(vertex, &at)| vertices[at] = vertex);
        let edges = self.edges.par_iter_mut().with_min_len(1 << 14);
        edges.for_each(|(from, to, _)| {
            (*from, *to) = (vertices[*from as usize], vertices[*to as usize])
        });
        *names = order
            .iter()
            .map(|&at| std::mem::take(&mut names[at]))
            .collect();
        (self.sides.iter_mut())
            .for_each(|sides| *sides = order.iter().map(|&at| sides[at]).collect());
        self.vertices = order.len();
    }

    /// Makes the graph simple, and says what that changed.
    fn input(&mut self, job: &mut Job) -> Result<Input> {
        let mut edges = std::mem::take(&mut self.edges);
        if self.vertices == 0 {
            refuse!("the network has no vertices");
        }
        let loops = edges.iter().filter(|it| it.0 == it.1).count();
        let is_weightless = |it: &&Entry| it.0 != it.1 && it.2 < Graph::SMALLEST_WEIGHT;
        let weightless = edges.iter().filter(is_weightless).count();
        let given = edges.len() - loops - weightless;
        let (input, kept, merged): (Input, _, fn(usize) -> Note) =
            if job.options.directed.unwrap_or(self.is_directed) {
                let arcs = Graph::directed(self.vertices, edges)?;
                let count = arcs.arcs();
                (Input::directed(arcs), count, Note::MergedArcs)
            } else {
                (edges.iter_mut()).for_each(|it| it.2 = if it.0 < it.1 { it.2 } else { -it.2 });
                let graph = Graph::merging(self.vertices, &edges, merged_weight);
                let count = graph.arcs() / 2;
                (graph.into(), count, Note::MergedEdges)
            };
        job.note(input.arcs().map(|_| Note::Directed));
        job.note((loops > 0).then_some(Note::Loops(loops)));
        job.note((weightless > 0).then_some(Note::Weightless(weightless)));
        job.note((given > kept).then(|| merged(given - kept)));
        let Some(sides) = self.sides.take() else {
            return Ok(input);
        };
        job.note(Note::Bipartite);
        Ok(input.with_sides(sides)?)
    }
}

/// The names that may be slips for earlier ones. They stay apart, since ids may differ only in case.
fn alike(names: &[String]) -> Vec<(String, String)> {
    // Nobody has typed the names of a larger network.
    const MOST: usize = 10_000;
    let (mut firsts, are_few) = (HashMap::new(), names.len() <= MOST);
    let words = names
        .iter()
        .filter(|name| are_few && name.contains(char::is_alphabetic));
    let pairs = words.map(|name| {
        (
            name,
            *firsts.entry(fold(name, Spellings::Auto)).or_insert(name),
        )
    });
    pairs
        .filter(|(name, first)| name != first)
        .map(|(name, first)| (name.clone(), first.clone()))
        .collect()
}

/// Whether a matrix equals its transpose.
pub fn is_symmetric(entries: &[Entry]) -> bool {
    let half = |is_above: bool| {
        let half = entries
            .iter()
            .filter(|it| it.0 != it.1 && (it.0 < it.1) == is_above);
        half.map(|&(a, b, value)| (a.min(b), a.max(b), value.to_bits()))
            .sorted_unstable()
    };
    half(true).eq(half(false))
}

/// Repeats of one direction add up, and the larger direction counts. A weight's sign is its direction.
fn merged_weight(copies: &[(u32, f64)]) -> f64 {
    if let [(_, weight)] = copies {
        return weight.abs();
    }
    // Both arcs of an edge must add their copies in the same order.
    let weights = copies.iter().map(|copy| copy.1).sorted_by(f64::total_cmp);
    let add = |(up, down), weight: f64| (up + weight.max(0.0), down - weight.min(0.0));
    let (up, down): (f64, f64) = weights.fold((0.0, 0.0), add);
    up.max(down)
}
