//! Pieces of notes and error messages.

use itertools::Itertools;
pub use semigraph_core::text::{counted, quoted};

/// The note for a header such as `0,1,2`.
pub const NUMBERS_AS_NAMES: &str =
    "Read the first row's numbers as column names; set `header` to false if they are data.";

/// The first few items, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 8;
    let mut items = items.into_iter().fuse();
    let shown = items.by_ref().take(MOST).join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
