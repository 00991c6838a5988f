use bytesize::ByteSize;
use semigraph_core::parameters::ParameterError;
use semigraph_core::{Graph, InputError};

use crate::limits::{MOST_EDGES, MOST_NEIGHBOURS, MOST_PAIRED_ROWS};

/// Why features or a graph could not be made or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum GraphError {
    /// Values do not make features or a graph.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A linear system has no usable solution; the text says what would help.
    #[error("{0}")]
    Unsolvable(String),
    /// Features were asked of a network.
    #[error(
        "the data set is a network and has no features; use a method that works on the `given` graph, such as `poisson` or `lgc`"
    )]
    NeedsFeatures,
    /// The `given` graph was asked of a table.
    #[error("the data set is a table, so there is no `given` graph; build one, such as `knn`")]
    NeedsNetwork,
    /// A recipe that was put together in code has a parameter missing or out of range.
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    /// There are not enough other rows to choose from.
    #[error("{}", match rows {
        0 | 1 => format!("a graph needs at least 2 rows, and the data set has {rows}"),
        _ => format!("`k` cannot be {k} with {rows} rows; use a `k` from 1 to {}", rows - 1),
    })]
    TooFewRows {
        /// The neighbours asked for.
        k: usize,
        /// The rows of the data set.
        rows: usize,
    },
    /// All pairs of rows were asked for, and there are too many.
    #[error(
        "a complete graph on {rows} rows needs {}, and the limit is {} rows; use a `knn` graph, with `weights = \"gaussian\"` for the same weights",
        ByteSize(((Graph::BYTES_PER_ARC + 8.0) * *rows as f64 * *rows as f64) as u64).display().si(),
        MOST_PAIRED_ROWS
    )]
    TooManyPairs {
        /// The rows of the data set.
        rows: usize,
    },
    /// The neighbour lists would not fit in memory.
    #[error(
        "{k} neighbours for each of {rows} rows pass the limit of {} in all; use a `k` up to {}",
        MOST_NEIGHBOURS,
        MOST_NEIGHBOURS / rows
    )]
    TooManyNeighbours {
        /// The neighbours asked for.
        k: usize,
        /// The rows of the data set.
        rows: usize,
    },
    /// An `epsilon` graph would not fit in memory.
    #[error(
        "more than {} pairs of rows lie within `radius = {radius:?}`; use a smaller radius, or a `knn` graph",
        MOST_EDGES
    )]
    TooManyEdges {
        /// The radius.
        radius: f64,
    },
    /// The largest feature is so large or so small that distances leave the range of `f64`.
    #[error(
        "row {}, column {} holds {value:e}, the largest value, so distances would {}; rescale the features{}",
        row + 1,
        column + 1,
        if value.abs() > 1.0 { "overflow" } else { "vanish" },
        if value.abs() > 1.0 { ", or blank the value if it stands for a missing one" } else { "" }
    )]
    Magnitude {
        /// The row of the value.
        row: usize,
        /// The column of the value.
        column: usize,
        /// The value.
        value: f64,
    },
    /// A row has no direction.
    #[error(
        "row {} is all zeros, so its cosine distance is undefined; remove the row or use another `metric`",
        row + 1
    )]
    ZeroRow {
        /// The row.
        row: usize,
    },
    /// `scale` multiplies a distance of zero.
    #[error(
        "most rows have an exact duplicate, so the median distance to the nearest neighbour is 0 and `scale` gives no width; set `sigma` instead, such as {}, or use a `knn` graph with `local` weights",
        rounded(*suggested)
    )]
    MostlyDuplicates {
        /// A σ that suits the other rows.
        suggested: f64,
    },
    /// Gaussian weights are too narrow for the distances.
    #[error(
        "the weights vanished: at sigma = {}, {lost} of {rows} rows lose every edge; try `sigma = {}`, the typical distance to the nearest neighbour",
        rounded(*sigma),
        rounded(*suggested)
    )]
    WeightsVanished {
        /// The σ that was used.
        sigma: f64,
        /// The rows left without an edge.
        lost: usize,
        /// The rows of the data set.
        rows: usize,
        /// A σ that suits the data.
        suggested: f64,
    },
}

/// `value` to three significant digits.
fn rounded(value: f64) -> String {
    let rounded: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    format!("{rounded:?}")
}
