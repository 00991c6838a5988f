//! `semigraph.stats` and `semigraph.run`.

use std::path::PathBuf;

use pyo3::prelude::*;
use semigraph::Report;
use semigraph::data::ScoreOptions;
use semigraph::experiment::results::Cell;
use semigraph::experiment::{ExperimentFile, Folder, OutputFile, Runner, Store};
use semigraph::stats::{Comparison, ScoreTable, analyse_with_rope};
use semigraph_core::parameters::suggest;
use semigraph_data::{parse_scores, read_scores};
use semigraph_report::{self as report, Audience};
use serde_json::json;

use crate::arguments::Arguments;
use crate::failure::{Failure, Outcome};
use crate::work::Watch;

#[derive(IntoPyObject)]
pub struct Compared {
    /// The [`ScoreTable`], as JSON.
    table: String,
    text: String,
    details: String,
    notes: Vec<String>,
    failures: usize,
    files: Vec<(String, Vec<u8>)>,
}

#[derive(FromPyObject)]
pub enum Scores {
    File(PathBuf),
    Csv(Vec<u8>),
}

#[pyfunction]
pub fn stats(scores: Scores, arguments: Arguments, watch: Watch) -> PyResult<Compared> {
    watch.over(move |_| {
        let options = ScoreOptions {
            methods: arguments.get("methods")?,
            score: arguments.get("score")?,
            ignore: arguments.get("ignore")?,
            decimal: arguments.get("decimal")?,
            encoding: arguments.get("encoding")?,
        };
        let (table, account) = match scores {
            Scores::File(path) => read_scores(&path, &options),
            Scores::Csv(bytes) => parse_scores(bytes, &options),
        }?;
        let control = arguments.get::<Option<String>>("control")?;
        let comparison = Comparison {
            control: control.map(|name| row_of(&name, &table)).transpose()?,
            alpha: arguments.get("alpha")?,
            higher_is_better: arguments.get("higher_is_better")?,
            seed: arguments.get("seed")?,
        };
        let analysis = analyse_with_rope(&table, &comparison, arguments.get("rope")?)?;
        Ok(Compared {
            text: report::comparison_text(&table, &analysis),
            details: report::comparison_details(&table, &analysis),
            notes: report::reading::notes_for(&account, Audience::Python),
            failures: 0,
            files: named(report::comparison_files("scores", &table, &analysis)),
            table: json!(table).to_string(),
        })
    })
}

#[pyfunction]
pub fn run(
    file: PathBuf,
    out: Option<PathBuf>,
    arguments: Arguments,
    watch: Watch,
) -> PyResult<Compared> {
    watch.over(move |progress| {
        let experiment = ExperimentFile::open(&file)?.resolve(arguments.get("seed")?)?;
        let folder = out
            .as_deref()
            .map(|out| Folder::for_results(out, || {}))
            .transpose()?;
        folder
            .iter()
            .try_for_each(|folder| folder.ensure_free(Report::FIXED_FILES))?;
        let store = match &out {
            None => Store::default(),
            Some(out) if arguments.get("fresh")? => Store::fresh(out),
            Some(out) => Store::open(out)?,
        };
        let report = Report::new(Runner::new(&experiment, store).finish(progress)?)?;
        let (files, mut notes) = (report.files(), report::reading::remarks(&experiment));
        if let Some(folder) = folder {
            let kept = folder.publish(&files)?;
            notes.extend(
                kept.iter()
                    .map(|path| format!("An edited file is kept as {}.", path.display())),
            );
        }
        let cells = report.results().rows.iter().flat_map(|row| &row.cells);
        Ok(Compared {
            table: json!(report.results().table()).to_string(),
            text: report.text(),
            details: report.details(),
            notes,
            failures: cells.filter_map(Cell::failure).count(),
            files: named(files),
        })
    })
}

fn row_of(name: &str, table: &ScoreTable) -> Outcome<usize> {
    table
        .methods
        .iter()
        .position(|method| method == name)
        .ok_or_else(|| {
            let advice = suggest(name, table.methods.iter().map(String::as_str));
            Failure::bad_input(format!(
                "`control` names no method of the table: `{name}`; {advice}"
            ))
        })
}

fn named(files: Vec<OutputFile>) -> Vec<(String, Vec<u8>)> {
    files
        .into_iter()
        .map(|file| (file.name, file.bytes))
        .collect()
}
