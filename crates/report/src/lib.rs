//! Tables, figures and HTML from stored results. Everything here returns strings and writes no file.
//!
//! `content` decides what a report says and builds a `document`; `format` spells any document as text, Markdown,
//! LaTeX or HTML, and is the only place that escapes; [`figure`] draws. The same input always gives the same bytes.
//!
//! Each function expects the [`Analysis`] of the very table that it is given, and may panic on another.

pub mod communities;
mod content;
mod document;
pub mod figure;
mod format;
pub mod labelling;
mod scores;
pub mod spreadsheet;

use content::Report;
use itertools::Itertools;
use semigraph_experiment::OutputFile;
use semigraph_experiment::results::{Figure, Results, Score};
use semigraph_stats::{Analysis, ScoreTable};

/// A file of a report.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Artifact {
    /// Its name: lower-case ASCII letters, digits and hyphens, then an extension.
    pub name: String,
    /// Its text.
    pub contents: String,
}

/// `errors.csv` and a table for each other score, `stats.json`, `table.md`, `table.tex`, `report.html`,
/// `critical-difference.svg`, an `error-<row>-<parameter>.svg` for each searched parameter, the curves, and the
/// `figures` with their numbers.
pub fn experiment_files(
    results: &Results,
    figures: &[Figure],
    analysis: &Analysis,
) -> Vec<Artifact> {
    let scores = [Score::Error].into_iter().chain(results.scores()).unique();
    let table = |score: Score| {
        Artifact::new(
            &score.file(),
            spreadsheet::scores_csv(&results.table_of(score), score.decimals()),
        )
    };
    let mut files = scores.map(table).collect_vec();
    files.extend(report_files(&Report::of_experiment(
        results, figures, analysis,
    )));
    if !figures.is_empty() {
        let json = serde_json::to_string(figures).expect("figures hold only numbers and text");
        files.push(Artifact::new("figures.json", json + "\n"));
    }
    files
}

/// What `semigraph run` prints: the tables and their notes, the chosen parameters, the tests and their conclusion.
pub fn experiment_text(results: &Results, figures: &[Figure], analysis: &Analysis) -> String {
    format::text::render(&Report::of_experiment(results, figures, analysis).summary())
}

/// `stats.json`, `table.md`, `table.tex`, `report.html` and `critical-difference.svg` for any table of scores.
pub fn comparison_files(title: &str, table: &ScoreTable, analysis: &Analysis) -> Vec<Artifact> {
    report_files(&Report::of_comparison(title, table, analysis))
}

/// What `semigraph stats` prints.
pub fn comparison_text(table: &ScoreTable, analysis: &Analysis) -> String {
    format::text::render(&Report::of_comparison("", table, analysis).summary())
}

/// The contents of `stats.json`.
pub fn stats_json(analysis: &Analysis) -> String {
    serde_json::to_string_pretty(analysis).expect("an analysis has only string keys") + "\n"
}

impl Artifact {
    fn new(name: &str, contents: String) -> Self {
        Self {
            name: name.into(),
            contents,
        }
    }
}

impl From<Artifact> for OutputFile {
    fn from(Artifact { name, contents }: Artifact) -> Self {
        Self {
            name,
            bytes: contents.into_bytes(),
        }
    }
}

fn report_files(report: &Report) -> Vec<Artifact> {
    let (pictures, diagram, profiles) = (report.pictures(), report.diagram(), report.profiles());
    let mut files = vec![
        Artifact::new("stats.json", stats_json(report.analysis)),
        Artifact::new("table.md", format::markdown::render(&report.summary())),
        Artifact::new(
            "table.tex",
            format::latex::render(report.title, &report.main_table()),
        ),
        Artifact::new(
            "report.html",
            format::html::render(&report.page(&pictures, &diagram, &profiles)),
        ),
        diagram,
    ];
    files.extend(pictures.into_iter().chain(profiles));
    files
}
