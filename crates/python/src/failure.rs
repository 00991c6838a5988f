//! Errors as Python's exceptions, with options spelled as its arguments.

use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};
use semigraph::data::DataError;
use semigraph::experiment::{ExperimentError, Mistake};
use semigraph::learn::{Message, ModelError};
use semigraph::stats::StatsError;
use semigraph::temporal::TemporalError;
use semigraph::{InputError, LabelError};
use semigraph_report::Audience;

pub type Outcome<T> = Result<T, Failure>;

/// An exception that is yet to be raised. Making one needs no GIL.
pub struct Failure(PyErr);

impl Failure {
    pub fn bad_input(message: impl Into<Message>) -> Self {
        Self(PyValueError::new_err(
            Audience::Python.spell(&message.into()),
        ))
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<DataError> for Failure {
    fn from(error: DataError) -> Self {
        Self::bad_input(error.message())
    }
}

impl From<LabelError> for Failure {
    fn from(error: LabelError) -> Self {
        match error {
            LabelError::TooLarge(_) => Self(PyMemoryError::new_err(
                Audience::Python.spell(&error.message()),
            )),
            _ => Self::bad_input(error.message()),
        }
    }
}

impl From<ExperimentError> for Failure {
    fn from(error: ExperimentError) -> Self {
        match error {
            ExperimentError::Write { .. } => Self(PyOSError::new_err(error.to_string())),
            ExperimentError::TooLarge(error) => LabelError::from(error).into(),
            _ => Self::bad_input(error.message()),
        }
    }
}

macro_rules! bad_input {
    ($($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::bad_input(error.to_string())
            }
        }
    )*};
}
bad_input!(
    InputError,
    ModelError,
    StatsError,
    TemporalError,
    Box<Mistake>
);
