use semigraph_core::parameters::ParameterError;
use semigraph_core::{Cancelled, Message};
use semigraph_graph::GraphError;
use semigraph_methods::MethodError;

use crate::memory::TooLarge;

/// Why a data set could not be labelled, or parted into communities.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum LabelError {
    /// The method or one of its settings is wrong.
    #[error(transparent)]
    Setting(#[from] ParameterError),
    /// The method or its graph cannot work on this data.
    #[error(transparent)]
    Method(#[from] MethodError),
    /// Only this class has labels.
    #[error(
        "every given label is `{0}`, so there is nothing to tell apart; label at least one row of another class"
    )]
    OneClass(String),
    /// The job needs more memory than there is.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// The caller cancelled it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl LabelError {
    /// What it says, for an interface that spells options in its own way.
    pub fn message(&self) -> Message {
        match self {
            Self::Setting(error) => error.message(),
            Self::TooLarge(error) => error.message(),
            _ => self.to_string().into(),
        }
    }
}

impl From<GraphError> for LabelError {
    fn from(error: GraphError) -> Self {
        Self::Method(error.into())
    }
}
