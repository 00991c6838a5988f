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
mod format;
pub mod labelling;
pub mod reading;
mod scores;
pub mod spreadsheet;
mod wording;

use content::Contents;
use itertools::Itertools;
use semigraph_experiment::OutputFile;
use semigraph_experiment::results::{Figure, Results, Score};
use semigraph_stats::{Analysis, ScoreTable};

/// `errors.csv` and a table for each other score, `stats.json`, `table.md`, `table.tex`, `report.html`,
/// `critical-difference.svg`, an `error-<row>-<parameter>.svg` for each searched parameter, the curves, and the
/// `figures` with their numbers.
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
    files.extend(report_files(&contents));
    if !figures.is_empty() {
        let json = serde_json::to_string(figures).expect("figures hold only numbers and text");
        files.push(OutputFile::new("figures.json", json + "\n"));
    }
    files
}

/// What `semigraph run` prints: the tables and their notes, the chosen parameters, the tests and their conclusion.
pub fn experiment_text(results: &Results, figures: &[Figure], analysis: &Analysis) -> String {
    format::text::render(&Contents::of_experiment(results, figures, analysis).summary())
}

/// `stats.json`, `table.md`, `table.tex`, `report.html` and `critical-difference.svg` for any table of scores.
pub fn comparison_files(title: &str, table: &ScoreTable, analysis: &Analysis) -> Vec<OutputFile> {
    report_files(&Contents::of_comparison(title, table, analysis))
}

/// What `semigraph stats` prints.
pub fn comparison_text(table: &ScoreTable, analysis: &Analysis) -> String {
    format::text::render(&Contents::of_comparison("", table, analysis).summary())
}

/// The contents of `stats.json`.
pub fn stats_json(analysis: &Analysis) -> String {
    let mut json = serde_json::json!(analysis);
    json["conclusion"] = content::conclude(analysis, "column").into();
    format!("{json:#}\n")
}

fn report_files(report: &Contents) -> Vec<OutputFile> {
    let (pictures, diagram, profiles) = (report.pictures(), report.diagram(), report.profiles());
    let page = report.page(&pictures, &diagram, &profiles);
    let latex = format::latex::render(report.title, &report.main_table());
    let mut files = vec![
        OutputFile::new("stats.json", stats_json(report.analysis)),
        OutputFile::new("table.md", format::markdown::render(&report.summary())),
        OutputFile::new("table.tex", latex),
        OutputFile::new("report.html", format::html::render(&page)),
        diagram,
    ];
    files.extend(pictures.into_iter().chain(profiles));
    files
}
