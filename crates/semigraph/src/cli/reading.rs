//! The flags that say how to read a data file.

use std::path::{Path, PathBuf};

use clap::Args;
use semigraph_data::{DataError, DataSet, Format, ReadOptions, Scaling};

use crate::failure::Failure;

type Reader = fn(&Path, &ReadOptions) -> Result<DataSet, DataError>;

/// One flag for each field of [`ReadOptions`], under the same name.
#[derive(Args)]
#[command(next_help_heading = "Reading (a column is given by its name or its position from 1)")]
pub struct Reading {
    /// The column, array or vertex attribute with the labels [default: found by name or by its blanks]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// The column or vertex attribute that names the rows [default: found, or else the row number]
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// A separate table of `node,label`, or a list with one label for each row
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,
    /// A label that means unlabelled, besides a blank; may be repeated
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    unlabelled: Vec<String>,
    /// A column that must not become a feature; may be repeated
    #[arg(long, value_name = "COLUMN")]
    ignore: Vec<String>,
    /// How numeric columns get a common scale: auto, none or standard
    #[arg(long, value_name = "HOW", default_value = "auto")]
    scaling: Scaling,
    /// What the file holds, where its content leaves that open: table or network
    #[arg(long, value_name = "KIND")]
    format: Option<Format>,
    /// Whether the first row names the columns [default: told from the content]
    #[arg(long, value_name = "true|false", hide_possible_values = true, value_parser = clap::builder::BoolishValueParser::new())]
    header: Option<bool>,
    /// The decimal mark of a text file, `.` or `,` [default: told from the content]
    #[arg(long, value_name = "MARK")]
    decimal: Option<char>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The array of a MATLAB or .npz file that holds the features or the network
    #[arg(long, value_name = "NAME")]
    variable: Option<String>,
}

impl Reading {
    /// Reads with `read`, such as [`DataSet::read`], and words its notes and errors in terms of flags.
    pub fn read(&self, path: &Path, read: Reader) -> Result<DataSet, Failure> {
        let mut set = read(path, &self.options())
            .map_err(|error| Failure::BadInput(with_flags(&error.to_string())))?;
        set.notes = set.notes.iter().map(|note| with_flags(note)).collect();
        Ok(set)
    }

    fn options(&self) -> ReadOptions {
        ReadOptions {
            label: self.label.clone(),
            id: self.id.clone(),
            labels: self.labels.clone(),
            unlabelled: self.unlabelled.clone(),
            format: self.format,
            sheet: self.sheet.clone(),
            variable: self.variable.clone(),
            header: self.header,
            decimal: self.decimal,
            ignore: self.ignore.clone(),
            scaling: self.scaling,
        }
    }
}

/// The readers name an option as `label`; here it is `--label`.
fn with_flags(message: &str) -> String {
    let flags = Reading::augment_args(clap::Command::default());
    let names = flags.get_arguments().filter_map(clap::Arg::get_long);
    names.fold(message.into(), |message, name| {
        message.replace(&format!("`{name}`"), &format!("--{name}"))
    })
}
