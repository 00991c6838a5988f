//! The experiment that `run` and `check` work on.

use std::path::PathBuf;

use semigraph_experiment::{Experiment, ExperimentFile};

use crate::console::{self, note};
use crate::failure::Failure;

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
        let experiment = ExperimentFile::open(&self.experiment)?.resolve(self.seed)?;
        let reading = experiment.accounts().flat_map(|(name, account)| {
            let notes = semigraph_report::reading::notes(account).into_iter();
            notes.map(move |note| format!("{name}: {note}"))
        });
        for remark in reading.chain(experiment.notes()) {
            let lines = textwrap::Options::new(console::WIDTH).subsequent_indent("  ");
            note(textwrap::fill(&remark, lines.break_words(false)));
        }
        Ok(experiment)
    }
}
