//! Errors, as messages and exit statuses.

use std::io::{IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use semigraph_data::DataError;
use semigraph_experiment::{ExperimentError, Mistake};
use semigraph_learn::LabelError;
use semigraph_learn::model::ModelError;
use semigraph_report::with_flags;
use semigraph_stats::StatsError;

pub enum Failure {
    /// The work failed or its results differ: status 1.
    Failed(String),
    /// Bad input or usage: status 2.
    BadInput(String),
    /// Bad input at a place in an experiment file: status 2.
    Mistake(Box<Mistake>),
}

impl Failure {
    pub fn report(self) -> u8 {
        let (message, status) = match self {
            Self::Failed(message) => (format!("error: {message}"), 1),
            Self::BadInput(message) => (format!("error: {message}"), 2),
            Self::Mistake(mistake) => (show_in_place(&mistake), 2),
        };
        let _ = writeln!(std::io::stderr(), "{message}");
        status
    }
}

fn show_in_place(mistake: &Mistake) -> String {
    let place = Snippet::source(&mistake.text)
        .path(mistake.path.to_string_lossy())
        .annotation(AnnotationKind::Primary.span(mistake.span.clone()));
    let report = Level::ERROR
        .primary_title(&mistake.problem)
        .element(place)
        .element(Level::HELP.message(&mistake.advice));
    let coloured = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    if coloured {
        Renderer::styled()
    } else {
        Renderer::plain()
    }
    .render(&[report])
}

impl From<Box<Mistake>> for Failure {
    fn from(mistake: Box<Mistake>) -> Self {
        Self::Mistake(mistake)
    }
}

impl From<ExperimentError> for Failure {
    fn from(error: ExperimentError) -> Self {
        match error {
            ExperimentError::Mistake(mistake) => Self::Mistake(mistake),
            ExperimentError::Write { .. } => Self::Failed(format!(
                "{error}. Once that is mended, the same command does only what is missing."
            )),
            _ => Self::BadInput(with_flags(&error.message())),
        }
    }
}

impl From<DataError> for Failure {
    fn from(error: DataError) -> Self {
        Self::BadInput(with_flags(&error.message()))
    }
}

impl From<LabelError> for Failure {
    fn from(error: LabelError) -> Self {
        Self::BadInput(with_flags(&error.message()))
    }
}

impl From<ModelError> for Failure {
    fn from(error: ModelError) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl From<StatsError> for Failure {
    fn from(error: StatsError) -> Self {
        Self::BadInput(error.to_string())
    }
}
