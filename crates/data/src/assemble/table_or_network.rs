//! Whether a table's rows are examples or edges.

use std::cell::OnceCell;

use itertools::Itertools;

use super::ends::{
    Ends, {self},
};
use super::{Job, Labels, adjacency};
use crate::Format;
use crate::error::{Result, refuse};
use crate::table::{Profile, Table};
use crate::vocabulary::{ANSWER, ID, LABEL, SOURCE, TARGET};

/// The ends and two attributes. A wider table is more likely to hold features.
const USUAL_WIDTH: usize = 4;

/// Whether the table lists edges: by `format`, by its header, or by two columns that name the same
/// things. An unclear case is an error. `ends` keeps the numbered names, if they were needed.
pub fn describes_network(
    table: &Table,
    profiles: &[Profile],
    ends: &OnceCell<Ends>,
    job: &Job,
) -> Result<bool> {
    if let Some(format) = job.options.format {
        return Ok(format == Format::Network);
    }
    let [source, target] = ends::columns(table);
    let has_ends = table.is_named(source, |name| SOURCE.hold(name))
        && table.is_named(target, |name| TARGET.hold(name));
    let has_labels = (0..table.width)
        .filter(|&column| !has_ends || column != target)
        .any(|column| table.is_named(column, |name| LABEL.hold(name) || ANSWER.hold(name)));
    if has_ends {
        // A `target` with many blanks is a column of labels.
        let has_targets = || 4 * profiles[target].filled() > 3 * table.rows();
        return Ok(!job.needs_own_labels()
            || (job.options.label.is_none() && !has_labels && has_targets()));
    }
    let labels_go_by_name = job.labels_file.map_or(
        job.labels == Labels::Optional && job.options.label.is_none(),
        |file| file.names.is_some(),
    );
    let subject = job.labels_file.and_then(|file| file.subject);
    let is_narrow = table.width - source <= USUAL_WIDTH;
    if !labels_go_by_name
        || has_labels
        || job.options.id.is_some()
        || table.width < 2
        || table.rows() == 0
        || table.is_named(0, |name| ID.hold(name))
        || subject == Some(Format::Table)
    {
        return Ok(false);
    }
    if !is_narrow && subject.is_none() {
        return Ok(false);
    }
    if !is_narrow && adjacency::has_names(table).is_some() {
        refuse!(
            "this square table may be an adjacency matrix or features; set `format` to \"network\" or \"table\""
        );
    }
    if [source, target]
        .iter()
        .any(|&end| profiles[end].texts == 0 && profiles[end].fractional)
    {
        return Ok(false);
    }
    let ends = ends.get_or_init(|| Ends::of(table, profiles));
    let ends_meet = ends.meet();
    let has_weights = profiles
        .get(2)
        .is_none_or(|third| third.texts <= third.numbers);
    let is_plain = table.width <= 3
        && source == 0
        && has_weights
        && (ends_meet || (table.header.is_none() && table.width == 2));
    let Some((file, names)) = job
        .labels_file
        .and_then(|file| Some((file, file.names.as_ref()?)))
    else {
        return Ok(is_plain);
    };
    // A first column without repeats names the rows, and so does text before numbers.
    let is_possible = || {
        ends_meet
            && ends.sources_repeat()
            && (source == 0 || profiles[0].texts == 0)
            && 2 * file.unknown_names(&ends.names).len() < names.len()
    };
    let has_text_ends = profiles[source].texts > 0;
    if !is_plain && !is_possible() {
        return Ok(false);
    }
    if is_narrow && (subject.is_some() || has_text_ends || (is_plain && table.header.is_none())) {
        return Ok(true);
    }
    refuse!(
        "columns {} may be the ends of edges or features; set `format` to \"network\" or \"table\"",
        [source, target]
            .map(|end| table.title(end))
            .iter()
            .join(" and ")
    )
}
