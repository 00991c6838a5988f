/// Why values do not make features, a graph or an input.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum InputError {
    /// A feature is NaN or infinite. Positions count from 0; the message counts from 1.
    #[error("row {}, column {} is not a finite number", row + 1, column + 1)]
    NotFinite {
        /// The row of the value.
        row: usize,
        /// The column of the value.
        column: usize,
    },
    /// The parts do not fit together.
    #[error("{0}")]
    Malformed(String),
}
