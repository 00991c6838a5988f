use semigraph_experiment::results::{Figure, Results};
use semigraph_experiment::{Finished, Manifest, OutputFile};
use semigraph_stats::{Analysis, StatsError};

/// A finished experiment with its ranks and tests.
#[derive(Debug)]
pub struct Report {
    finished: Finished,
    analysis: Analysis,
}

impl Report {
    /// The names that are known before a run; those of the other figures depend on the results.
    pub const FIXED_FILES: [&str; 11] = [
        "errors.csv",
        "stats.json",
        "table.md",
        "table.tex",
        "report.html",
        "intervals.csv",
        "critical-difference.svg",
        "critical-difference.pdf",
        "critical-difference.tex",
        "trials.parquet",
        Manifest::NAME,
    ];

    /// Ranks and tests the rows.
    pub fn new(finished: Finished) -> Result<Self, StatsError> {
        Ok(Self {
            analysis: finished.results.analysis()?,
            finished,
        })
    }

    /// The table and how it came about.
    pub fn results(&self) -> &Results {
        &self.finished.results
    }

    /// What the experiment's `[[figure]]` tables show.
    pub fn figures(&self) -> &[Figure] {
        &self.finished.figures
    }

    /// The ranks and tests.
    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// The table, the deciding test and the conclusion, for a terminal.
    pub fn text(&self) -> String {
        semigraph_report::experiment_text(self.results(), self.figures(), &self.analysis)
    }

    /// Every table and test, for a terminal.
    pub fn details(&self) -> String {
        semigraph_report::experiment_details(self.results(), self.figures(), &self.analysis)
    }

    /// Everything that a results folder holds, the manifest last.
    pub fn files(&self) -> Vec<OutputFile> {
        let mut files =
            semigraph_report::experiment_files(self.results(), self.figures(), &self.analysis);
        files.push(self.finished.trial_table.clone());
        files.extend(self.finished.predictions.clone());
        files.push(Manifest::new(self.results().clone(), &files).to_file());
        files
    }
}
