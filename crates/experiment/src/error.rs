use std::io;
use std::path::{Path, PathBuf};

use semigraph_core::{Cancelled, Message};
use semigraph_learn::memory::TooLarge;

use crate::Mistake;

/// Why an experiment could not be run, stored or checked.
#[derive(Debug, thiserror::Error)]
pub enum ExperimentError {
    /// The experiment file has a mistake.
    #[error(transparent)]
    Mistake(#[from] Box<Mistake>),
    /// A file that the command needs is absent or unfit.
    #[error("{}", self.message())]
    Unusable {
        /// The file.
        path: PathBuf,
        /// The cause, and the fix if one is known.
        reason: Message,
    },
    /// The job needs more memory than there is.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// The caller cancelled the run. The store keeps the trials that were finished.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// Writing failed, as on a full disk.
    #[error("cannot write {}: {source}", path.display())]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
}

impl ExperimentError {
    /// What it says, for an interface that spells options in its own way.
    pub fn message(&self) -> Message {
        match self {
            Self::Unusable { path, reason } => {
                Message::from(format!("cannot use {}: ", path.display())) + reason.clone()
            }
            _ => self.to_string().into(),
        }
    }

    pub(crate) fn unusable(path: &Path, reason: impl Into<Message>) -> Self {
        Self::Unusable {
            path: path.into(),
            reason: reason.into(),
        }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write {
            path: path.into(),
            source,
        }
    }
}
