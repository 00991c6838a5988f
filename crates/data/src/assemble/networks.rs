//! The last steps of every network: its vertices get their labels and features.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use semigraph_core::text::quoted;

use super::draft::Draft;
use super::examples::{Encoded, Examples};
use super::labels_file::Rows;
use super::{Job, features_file};
use crate::classes::Classes;
use crate::error::{Result, refuse};
use crate::options::Scope;
use crate::spelling::{fold, positions};
use crate::{DataError, DataSet, Note, Spellings};

impl Draft {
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
