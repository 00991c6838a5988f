//! Tables, figures and HTML from stored results. Everything here returns text or bytes and writes no file.
//!
//! `content` decides what a report says and builds a `document`; `format` spells any document as text, Markdown,
//! LaTeX or HTML, and is the only place that escapes; [`figure`] draws. The same input always gives the same bytes.
//!
//! Each function expects the [`Analysis`] of the very table that it is given, and may panic on another.

pub mod communities;
mod content;
mod document;
pub mod figure;
mod files;
mod flags;
mod format;
pub mod labelling;
pub mod reading;
mod scores;
pub mod spreadsheet;
mod steps;
mod wording;

use content::Contents;
pub use flags::{Audience, with_flags};
use itertools::Itertools;
use semigraph_experiment::OutputFile;
use semigraph_experiment::results::{Figure, Results, Score};
use semigraph_stats::{Analysis, ScoreTable};
pub use steps::StepLine;

/// `errors.csv` and a CSV file for each other score, `intervals.csv`, `stats.json`, `table.md`, `report.html`,
/// the LaTeX tables, every figure as SVG and as PDF with its float, and the numbers of the `figures`.
pub fn experiment_files(
    results: &Results,
    figures: &[Figure],
    analysis: &Analysis,
) -> Vec<OutputFile> {
    let scores = [Score::Error].into_iter().chain(results.scores()).unique();
    let table = |score: Score| {
        let csv = spreadsheet::scores_csv(&results.table_of(score), score.decimals());
        OutputFile::new(score.file(), csv)
    };
    let mut files = scores.map(table).collect_vec();
    let contents = Contents::of_experiment(results, figures, analysis);
    files.push(OutputFile::new(
        "intervals.csv",
        content::intervals_csv(results),
    ));
    files.extend(report_files(&contents));
    if !figures.is_empty() {
        let json = serde_json::to_string(figures).expect("figures hold only numbers and text");
        files.push(OutputFile::new("figures.json", json + "\n"));
    }
    files
}

/// What `semigraph run` prints: one screen with the table, the deciding test and the conclusion.
pub fn experiment_text(results: &Results, figures: &[Figure], analysis: &Analysis) -> String {
    format::text::render(&Contents::of_experiment(results, figures, analysis).glance())
}

/// What `semigraph run --details` prints: every table with its notes, the chosen parameters and every test.
pub fn experiment_details(results: &Results, figures: &[Figure], analysis: &Analysis) -> String {
    format::text::render(&Contents::of_experiment(results, figures, analysis).summary())
}

/// `stats.json`, `table.md`, `table.tex`, `report.html` and the critical-difference diagram for any table of scores.
pub fn comparison_files(title: &str, table: &ScoreTable, analysis: &Analysis) -> Vec<OutputFile> {
    report_files(&Contents::of_comparison(title, table, analysis))
}

/// What `semigraph stats` prints.
pub fn comparison_text(table: &ScoreTable, analysis: &Analysis) -> String {
    format::text::render(&Contents::of_comparison("", table, analysis).glance())
}

/// What `semigraph stats --details` prints.
pub fn comparison_details(table: &ScoreTable, analysis: &Analysis) -> String {
    format::text::render(&Contents::of_comparison("", table, analysis).summary())
}

/// The contents of `stats.json`.
pub fn stats_json(analysis: &Analysis) -> String {
    let mut json = serde_json::json!(analysis);
    json["conclusion"] = content::conclude(analysis, "column").into();
    format!("{json:#}\n")
}

fn report_files(contents: &Contents) -> Vec<OutputFile> {
    let mut files = vec![OutputFile::new("stats.json", stats_json(contents.analysis))];
    files.extend(files::of(contents));
    files
}
