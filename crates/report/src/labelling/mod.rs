//! What `semigraph label` prints and writes.

mod explanation;
pub(crate) mod json;
pub(crate) mod picture;
mod summary;
mod tables;
mod trust;
pub(crate) mod wording;

use std::borrow::Cow;

pub use json::{predictions_json, summary_json};
pub use picture::picture;
use semigraph_learn::labelling::Labelled;
pub use summary::{next_round, predictions_summary, saved, summary, summary_for};
pub use tables::{
    Extras, LABEL_COLUMNS, SUGGESTION_COLUMNS, SUSPECT_COLUMNS, filled_fields, label_fields,
    suggestion_fields, suggestions_csv, suspects_csv, write_labels,
};

fn id(rows: &dyn Labelled, row: usize) -> Cow<'_, str> {
    id_among(rows.set().ids.as_deref(), row)
}

/// The id of a row, or else its number from 1.
pub(crate) fn id_among(ids: Option<&[String]>, row: usize) -> Cow<'_, str> {
    ids.map_or_else(
        || (row + 1).to_string().into(),
        |ids| ids[row].as_str().into(),
    )
}
