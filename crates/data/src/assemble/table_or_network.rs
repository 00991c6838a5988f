//! Whether a table's rows are examples or edges.

use super::ends::{self, Ends};
use super::{Job, roles};
use crate::error::{Result, refuse};
use crate::table::Table;
use crate::vocabulary::{ANSWER, ID, may_name_labels};
use crate::{Format, Reason};

/// The ends and two attributes. A wider table is more likely to hold features.
const USUAL_WIDTH: usize = 4;

/// Whether the table lists edges: by an option, by its header, or by two columns that name the same
/// things. An unclear case is an error. `ends` keeps the numbered names, if they were needed.
pub fn describes_network(table: &Table, ends: &mut Option<Ends>, job: &Job) -> Result<bool> {
    let options = &job.options;
    if let Some(format) = options.format {
        return Ok(format == Format::Network);
    }
    let Some((columns @ [source, target], reason)) = ends::columns(table) else {
        return Ok(false);
    };
    if reason == Reason::File || options.implies_network() || options.weight.is_some() {
        return Ok(true);
    }
    let (candidates, file) = (ends::candidates(table), job.files.first());
    let is_narrow = candidates.len() <= USUAL_WIDTH;
    let is_label = |name: &str| may_name_labels(name) || ANSWER.hold(name);
    let is_partial = |column| (1..table.rows).contains(&table.profile(column).filled());
    if reason == Reason::Name && (candidates.len() <= 3 || candidates.starts_with(&columns)) {
        // Labels worth completing have blanks, and may well be called `target`.
        let has_labels = (roles::is_gappy(table, target)
            && table.profile(target).filled() + 1 < table.rows)
            || table
                .named(is_label)
                .into_iter()
                .any(|it| it != target && is_partial(it));
        return Ok(file.is_some() || (options.label.is_none() && !has_labels));
    }
    let labels_go_by_name = file.map_or(options.label.is_none(), |file| file.names.is_some());
    let subject = file.and_then(|file| file.subject());
    if !labels_go_by_name
        || !table.named(is_label).is_empty()
        || options.id.is_some()
        || table.rows == 0
        || table.is_named(0, |name| ID.hold(name))
        || subject == Some(Format::Table)
        || (!is_narrow && subject.is_none())
    {
        return Ok(false);
    }
    if !is_narrow && ends::square(table).is_some() {
        refuse!("this square table may be an adjacency matrix or features; set " format " to \"network\" or \"table\"");
    }
    let profiles = columns.map(|column| table.profile(column));
    if profiles.iter().any(|it| it.is_measured())
        || (file.is_none() && candidates.iter().any(|&it| is_partial(it)))
    {
        return Ok(false);
    }
    let ends = ends.insert(Ends::of(table, columns));
    if is_narrow && ends::are_bipartite(table, columns) && ends.sources_repeat() {
        return Ok(true);
    }
    let ends_meet = ends.meet();
    let has_weights = candidates
        .get(2)
        .map(|&it| table.profile(it))
        .is_none_or(|it| it.texts <= it.numbers);
    let is_bare_pair = !table.has_header
        && table.width() == 2
        && (profiles[0].texts > 0) == (profiles[1].texts > 0)
        && !columns.iter().any(|&column| table.is_prose(column, 0.0));
    let is_plain =
        candidates.len() <= 3 && source == 0 && has_weights && (ends_meet || is_bare_pair);
    let Some(file) = file else {
        return Ok(is_plain);
    };
    // A first column without repeats names the rows, and so does text before numbers.
    let is_possible = || {
        ends_meet
            && ends.sources_repeat()
            && (source == 0 || table.profile(0).texts == 0)
            && 2 * file.unknown_names(&ends.names).len() < file.labels.len()
    };
    if !is_plain && !is_possible() {
        return Ok(false);
    }
    if is_narrow && (subject.is_some() || profiles[0].texts > 0 || (is_plain && !table.has_header))
    {
        return Ok(true);
    }
    refuse!("columns " {table.titles(columns)} " may be the ends of edges or features; set " format " to \"network\" or \"table\"")
}
