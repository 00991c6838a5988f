//! The experiment that `run`, `check` and `export` work on.

use std::path::PathBuf;

use semigraph_experiment::{Experiment, ExperimentFile};

use super::console::{self, note};
use super::failure::Failure;

#[derive(clap::Args)]
pub struct Source {
    /// A TOML file, or the name of a shipped experiment such as `quick`
    pub experiment: PathBuf,
    /// Use this seed instead of the file's
    #[arg(long)]
    pub seed: Option<u64>,
}

impl Source {
    pub fn resolve(&self) -> Result<Experiment, Failure> {
        resolve(&ExperimentFile::open(&self.experiment)?, self.seed)
    }
}

/// Also says what the user should hear first.
pub fn resolve(file: &ExperimentFile, seed: Option<u64>) -> Result<Experiment, Failure> {
    let experiment = file.resolve(seed)?;
    for remark in semigraph_report::reading::remarks(&experiment) {
        let lines = textwrap::Options::new(console::WIDTH).subsequent_indent("  ");
        note(textwrap::fill(&remark, lines.break_words(false)));
    }
    Ok(experiment)
}
