//! The flags that say how to read a data file.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use semigraph_data::{Format, ReadOptions, Scaling, Spellings};

/// One flag for each field of [`ReadOptions`], under the same name.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Reading (a column is given by its name or its position from 1)")]
pub struct Reading {
    /// The column, array or vertex attribute with the labels [default: found by name or by its blanks]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// The column or vertex attribute that names the rows [default: found, or else the row number]
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// Further labels: a table of `id,label`, or a list with one for each row; may be repeated
    #[arg(long, value_name = "FILE")]
    labels: Vec<PathBuf>,
    /// The features of a network's vertices: a table with their names, or a matrix whose row i is vertex i
    #[arg(long, value_name = "FILE")]
    features: Option<PathBuf>,
    /// A label that means unlabelled, besides a blank; may be repeated
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    unlabelled: Vec<String>,
    /// Whether labels such as `AAA` and `Aaa` are one class: auto, keep or merge
    #[arg(long, value_name = "HOW", default_value = "auto")]
    spellings: Spellings,
    /// A column to leave out; may be repeated
    #[arg(long, value_name = "COLUMN")]
    ignore: Vec<String>,
    /// A column that is a feature, whatever it looks like; may be repeated
    #[arg(long, value_name = "COLUMN")]
    keep: Vec<String>,
    /// A column of categories, even if they are numbers; may be repeated
    #[arg(long, value_name = "COLUMN")]
    categorical: Vec<String>,
    /// A column whose words are features, even if it does not look like prose; may be repeated
    #[arg(long, value_name = "COLUMN")]
    text: Vec<String>,
    /// How numeric columns get a common scale: auto, none or standard
    #[arg(long, value_name = "HOW", default_value = "auto")]
    scaling: Scaling,
    /// What the file holds, where its content leaves that open: table or network
    #[arg(long, value_name = "KIND")]
    format: Option<Format>,
    /// The column or edge attribute that says how alike an edge's ends are
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// Keep the direction of the edges [default: as the file declares]
    #[arg(long, value_name = "false", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    directed: Option<bool>,
    /// The two ends of each edge are different kinds of thing [default: told from the file]
    #[arg(long, value_name = "false", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    bipartite: Option<bool>,
    /// Whether the first row names the columns [default: told from the content]
    #[arg(long, value_name = "true|false", hide_possible_values = true, value_parser = BoolishValueParser::new())]
    header: Option<bool>,
    /// What separates the cells: one character, tab or space [default: told from the content]
    #[arg(long, value_name = "SIGN")]
    separator: Option<String>,
    /// The decimal mark of a text file, `.` or `,` [default: told from the content]
    #[arg(long, value_name = "MARK")]
    decimal: Option<char>,
    /// The encoding of text that is not UTF-8, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The array of a MATLAB or .npz file that holds the features or the network
    #[arg(long, value_name = "NAME")]
    variable: Option<String>,
}

impl Reading {
    /// The files that are read beside the data.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.labels.iter().chain(&self.features)
    }

    pub fn options(&self) -> ReadOptions {
        let own = self.clone();
        ReadOptions {
            label: own.label,
            id: own.id,
            labels: own.labels,
            features: own.features,
            unlabelled: own.unlabelled,
            spellings: own.spellings,
            ignore: own.ignore,
            keep: own.keep,
            categorical: own.categorical,
            text: own.text,
            scaling: own.scaling,
            format: own.format,
            weight: own.weight,
            directed: own.directed,
            bipartite: own.bipartite,
            header: own.header,
            separator: own.separator,
            decimal: own.decimal,
            encoding: own.encoding,
            sheet: own.sheet,
            variable: own.variable,
        }
    }
}
