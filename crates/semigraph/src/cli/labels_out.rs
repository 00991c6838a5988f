//! The flags that say how `label` and `predict` write their labels.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use semigraph_data::{DataSet, ReadOptions, Schema, Sheet, TableFormat, write_table};
use semigraph_learn::labelling::Labelled;
use semigraph_report::labelling::{self as report, Extras};

use super::failure::Failure;
use super::output::{Content, Output, Outputs};

#[derive(clap::Args)]
pub struct LabelsOut {
    /// The file for the labels: .csv, .tsv, .jsonl, .parquet or .xlsx [default: CSV on standard output]
    #[arg(
        long,
        value_name = "FILE",
        default_value = "-",
        hide_default_value = true
    )]
    out: PathBuf,
    /// Write your own table with its labels filled in, and the columns `confidence` and `status`
    #[arg(long, conflicts_with_all = ["no_scores", "overlap"])]
    fill: bool,
    /// Leave out the column of scores for each class
    #[arg(long)]
    no_scores: bool,
    /// Add a column with each row's second score over its first; best with `--method pcc-fuzzy`
    #[arg(long)]
    overlap: bool,
    /// Write the summary as JSON, for programs
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Replace output files that semigraph did not write, or that were edited; an input is never replaced
    #[arg(long)]
    pub force: bool,
}

impl LabelsOut {
    pub fn claim(&self, outputs: &mut Outputs) -> Result<Output, Failure> {
        outputs.claim("--out", &self.out, Content::AnyTable(report::LABEL_COLUMNS))
    }

    /// Reads the data, and keeps its cells if they are to be filled or are `wanted` otherwise.
    pub fn read(
        &self,
        path: &Path,
        options: &ReadOptions,
        schema: Option<&Schema>,
        wanted: bool,
    ) -> Result<(DataSet, Option<Sheet>), Failure> {
        let (set, sheet) = match schema {
            _ if self.fill || wanted => DataSet::read_with_sheet(path, options, schema)?,
            Some(schema) => (DataSet::read_like(path, options, schema)?, None),
            None => (DataSet::read(path, options)?, None),
        };
        if self.fill && sheet.is_none() {
            return Err(Failure::BadInput(
                "--fill needs a table with a row for each example, not a network or a sparse matrix; leave it out".into(),
            ));
        }
        Ok((set, sheet))
    }

    pub fn write(
        &self,
        rows: &dyn Labelled,
        sheet: Option<&Sheet>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let extras = Extras {
            overlap: self.overlap,
            scores: !self.no_scores,
        };
        let format = TableFormat::of(&self.out).unwrap_or(TableFormat::CSV);
        match sheet.filter(|_| self.fill) {
            Some(sheet) => write_table(
                report::filled_fields(rows, sheet),
                sheet.dialect(format),
                out,
            ),
            None if format == TableFormat::CSV => report::write_labels(rows, extras, out),
            None => write_table(report::label_fields(rows, extras), format, out),
        }
    }
}
