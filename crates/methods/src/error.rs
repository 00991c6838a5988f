use semigraph_core::InputError;
use semigraph_graph::GraphError;

/// Why a method gave no result.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum MethodError {
    /// Its graph could not be built, or a solver failed.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The labels do not fit the data or the method.
    #[error("{0}")]
    Labels(String),
    /// The method cannot work on this data or graph; the text says what would.
    #[error("{0}")]
    Unsuitable(String),
    /// A figure asked for the states of a run, and the method has none to show.
    #[error("this method's run cannot be watched; use `particles` or `pcc`")]
    Unwatchable,
}

impl From<InputError> for MethodError {
    fn from(error: InputError) -> Self {
        Self::Graph(error.into())
    }
}
