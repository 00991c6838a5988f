//! The words and limits of values, which both the readers and the JSON Schema go by.

use semigraph_core::parameters::{Domain, Limit};
use semigraph_data::{Format, Scaling, Spellings};

use crate::results::{Notes, SelectBy, Spread, TaskKind, Unreached};

pub(super) const MAX_REPEATS: u64 = 1_000_000;
pub(super) const MAX_FOLDS: u64 = 1_000;
pub(super) const TASKS: [(&str, TaskKind); 2] = [
    ("classification", TaskKind::Classification),
    ("communities", TaskKind::Communities),
];
pub(super) const SELECTIONS: [(&str, SelectBy); 4] = [
    ("cross-validation", SelectBy::CrossValidation),
    ("validation", SelectBy::Validation),
    ("test", SelectBy::Test),
    ("test-per-split", SelectBy::TestPerSplit),
];
pub(super) const UNREACHED: [(&str, Unreached); 3] = [
    ("wrong", Unreached::Wrong),
    ("majority", Unreached::Majority),
    ("nearest", Unreached::Nearest),
];
/// How many points one unit is.
pub(super) const UNITS: [(&str, f64); 2] = [("percent", 1.0), ("fraction", 100.0)];
pub(super) const SPREADS: [(&str, Spread); 4] = [
    ("auto", Spread::Auto),
    ("deviation", Spread::Deviation),
    ("interval", Spread::Interval),
    ("none", Spread::None),
];
pub(super) const NOTES: [(&str, Notes); 3] = [
    ("full", Notes::Full),
    ("brief", Notes::Brief),
    ("none", Notes::None),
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
