use std::fmt;
use std::path::{Path, PathBuf};

use semigraph_core::text::{self, quoted};
use semigraph_core::{InputError, Message};

pub(crate) type Result<T, E = DataError> = std::result::Result<T, E>;

/// A [`Message`], from the arguments of `format!` or from a run of pieces: format strings, names of
/// options, `(option = value)` and `{expression}`.
macro_rules! message {
    (@ $text:literal) => { format!($text) };
    (@ $option:ident) => { semigraph_core::Mention::Option(stringify!($option)) };
    (@ ($option:ident = $value:expr)) => {
        semigraph_core::Mention::OptionValue(stringify!($option), $value.to_string())
    };
    (@ {$piece:expr}) => { $piece };
    ($format:literal $(, $argument:expr)+) => {
        semigraph_core::Message::from(format!($format $(, $argument)+))
    };
    ($($piece:tt)+) => { semigraph_core::Message::default() $(+ $crate::error::message!(@ $piece))+ };
}

/// Returns a [`DataError`] with a [`message!`], optionally `at` a line.
macro_rules! refuse {
    (at $line:expr, $($message:tt)+) => {
        return Err($crate::DataError::new($crate::error::message!($($message)+)).at($line))
    };
    ($($message:tt)+) => {
        return Err($crate::DataError::new($crate::error::message!($($message)+)))
    };
}
pub(crate) use {message, refuse};

/// The first few of a user's names, in quotes.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    text::listed(names.into_iter().map(|name| quoted(name.as_ref())), 8)
}

/// Why a file cannot be used: the place, the cause and the fix.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub struct DataError {
    /// The file at fault, if there is one.
    pub file: Option<PathBuf>,
    /// The line of a text file or the row of a sheet, counted from 1.
    pub line: Option<usize>,
    /// What was found and what to do about it.
    pub problem: Message,
}

impl DataError {
    /// The place and the problem, with options that an interface can spell in its own way.
    pub fn message(&self) -> Message {
        let place = match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{}, line {line}: ", file.display()),
            (Some(file), None) => format!("{}: ", file.display()),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        };
        Message::from(place) + self.problem.clone()
    }

    pub(crate) fn new(problem: impl Into<Message>) -> Self {
        Self {
            file: None,
            line: None,
            problem: problem.into(),
        }
    }

    pub(crate) fn damaged(format: &str, cause: impl fmt::Display) -> Self {
        Self::new(format!(
            "this {format} file is damaged or cut short ({cause}); save it again"
        ))
    }

    pub(crate) fn at(mut self, line: impl Into<Option<usize>>) -> Self {
        self.line = line.into();
        self
    }

    /// Names the file, unless the error is about another one.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        let shown = if path == "-" {
            Path::new("standard input")
        } else {
            path
        };
        self.file.get_or_insert_with(|| shown.into());
        self
    }
}

impl From<InputError> for DataError {
    fn from(error: InputError) -> Self {
        Self::new(error.to_string())
    }
}
