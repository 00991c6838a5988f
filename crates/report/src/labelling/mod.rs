//! What `semigraph label` prints and writes.

mod explanation;
pub(crate) mod picture;
mod summary;
mod tables;
pub(crate) mod wording;

use std::borrow::Cow;

pub use picture::picture;
use semigraph_learn::labelling::Labelling;
pub use summary::summary;
pub use tables::{
    Extras, LABEL_COLUMNS, SUGGESTION_COLUMNS, SUSPECT_COLUMNS, suggestions_csv, suspects_csv,
    write_labels,
};

fn id(labelling: &Labelling, row: usize) -> Cow<'_, str> {
    id_among(labelling.set.ids.as_deref(), row)
}

/// The id of a row, or else its number from 1.
pub(crate) fn id_among(ids: Option<&[String]>, row: usize) -> Cow<'_, str> {
    ids.map_or_else(
        || (row + 1).to_string().into(),
        |ids| ids[row].as_str().into(),
    )
}
