//! The words and limits of values, which both the readers and the JSON Schema go by.

use semigraph_core::parameters::{Domain, Limit};
use semigraph_data::{Format, Scaling, Spellings};

use crate::results::{SelectBy, TaskKind};

pub(super) const MAX_REPEATS: u64 = 1_000_000;
pub(super) const MAX_FOLDS: u64 = 1_000;
pub(super) const TASKS: [(&str, TaskKind); 2] = [
    ("classification", TaskKind::Classification),
    ("communities", TaskKind::Communities),
];
pub(super) const SELECTIONS: [(&str, SelectBy); 3] = [
    ("cross-validation", SelectBy::CrossValidation),
    ("test", SelectBy::Test),
    ("test-per-split", SelectBy::TestPerSplit),
];
pub(super) const MAX_DRAWS: u64 = 10_000;
pub(super) const FORMATS: [(&str, Format); 2] =
    [("table", Format::Table), ("network", Format::Network)];
pub(super) const DECIMALS: [(&str, char); 2] = [(".", '.'), (",", ',')];
pub(super) const SCALINGS: [(&str, Scaling); 3] = [
    ("auto", Scaling::Auto),
    ("none", Scaling::None),
    ("standard", Scaling::Standard),
];
pub(super) const SPELLINGS: [(&str, Spellings); 3] = [
    ("auto", Spellings::Auto),
    ("keep", Spellings::Keep),
    ("merge", Spellings::Merge),
];
pub(super) const ITERATIONS: Domain = Domain::Number {
    whole: true,
    low: Some(Limit {
        value: 0.0,
        inclusive: true,
    }),
    high: Some(Limit {
        value: 1e8,
        inclusive: true,
    }),
};
