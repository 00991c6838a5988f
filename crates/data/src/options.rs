use std::path::PathBuf;
use std::str::FromStr;

use semigraph_core::Mention;
use serde::de::IntoDeserializer;
use serde::de::value::Error as NameError;
use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};

/// What a user may say about a file; everything has a default. An option that cannot apply is an error.
///
/// Error messages name these fields, so a command line or settings file should use the same names.
/// A column is given by its name or by its position, counted from 1.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// The column, array or vertex attribute that holds the labels.
    pub label: Option<String>,
    /// The column, array or vertex attribute that names the rows.
    pub id: Option<String>,
    /// Files of further labels: tables of `id,label`, or lists with one label for each row.
    pub labels: Vec<PathBuf>,
    /// The features of a network's vertices: a table with their names, or a matrix whose row `i` is vertex `i`.
    pub features: Option<PathBuf>,
    /// Labels that mean unlabelled, besides a blank.
    pub unlabelled: Vec<String>,
    /// Which spellings of a label or category count as one.
    pub spellings: Spellings,
    /// Columns, attributes or arrays to leave out.
    pub ignore: Vec<String>,
    /// Columns that are features, whatever they look like.
    pub keep: Vec<String>,
    /// Columns whose values are categories, even if they are numbers.
    pub categorical: Vec<String>,
    /// Columns whose words are features, even if they do not look like prose.
    pub text: Vec<String>,
    /// How numeric columns are brought to a common scale.
    pub scaling: Scaling,
    /// Whether the file is a table or a network, where its content leaves that open.
    pub format: Option<Format>,
    /// The column or edge attribute that says how alike an edge's ends are.
    pub weight: Option<String>,
    /// Whether edges keep their direction.
    pub directed: Option<bool>,
    /// Whether the two ends of each edge are different kinds of thing.
    pub bipartite: Option<bool>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// The array of a MATLAB or `.npz` file that holds the features or the network.
    pub variable: Option<String>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// What separates the cells of a text table: one character, `tab` or `space`.
    pub separator: Option<String>,
    /// The decimal mark of a text file: `.` or `,`.
    pub decimal: Option<char>,
    /// The encoding of text that is not UTF-8, such as `windows-1252`.
    pub encoding: Option<String>,
}

/// What a user may say about a table of scores.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ScoreOptions {
    /// Where the methods are.
    pub methods: Option<Methods>,
    /// The column with the scores, in a table with one score per line.
    pub score: Option<String>,
    /// Columns to leave out.
    pub ignore: Vec<String>,
    /// As [`ReadOptions::decimal`].
    pub decimal: Option<char>,
    /// As [`ReadOptions::encoding`].
    pub encoding: Option<String>,
}

/// What a file describes. How it is encoded is told from its content.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// A row for each example.
    Table,
    /// A list of edges or an adjacency matrix.
    Network,
}

/// How numeric columns are brought to a common scale.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scaling {
    /// Standardise if the columns seem to be in different units.
    #[default]
    Auto,
    /// Use the numbers as they are.
    None,
    /// Give every numeric column a standard deviation of 1.
    Standard,
}

/// Which spellings of a label or category count as one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Spellings {
    /// Plain slips, such as `cat` and `Cat`. Labels such as `AAA` and `Aaa` are an error.
    #[default]
    Auto,
    /// None.
    Keep,
    /// Slips, and all that differ only in case, from three letters on.
    Merge,
}

/// Where a table of scores has its methods.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Methods {
    /// Each row is a method; with one score per line, the first column of names has them.
    Rows,
    /// Each column is a method; with one score per line, the second column of names has them.
    Columns,
}

macro_rules! parsed_by_name {
    ($($choice:ty),+) => {$(
        impl FromStr for $choice {
            type Err = NameError;

            fn from_str(name: &str) -> Result<Self, NameError> {
                Self::deserialize(name.into_deserializer())
            }
        }
    )+};
}
parsed_by_name!(Format, Scaling, Spellings, Methods);

/// The options that only some inputs have a use for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Workbook,
    Arrays,
    /// A text table or a sheet.
    Grid,
    TextTable,
    Text,
    Columns,
    Features,
    Edges,
    EdgeList,
    Network,
}

impl ReadOptions {
    /// Whether an option is set that only a network has a use for.
    pub(crate) fn implies_network(&self) -> bool {
        self.format == Some(Format::Network)
            || self.features.is_some()
            || self.directed.or(self.bipartite).is_some()
    }

    /// Refuses any option of the `scopes`, which `what` has no use for.
    pub(crate) fn forbid(&self, scopes: &[Scope], what: &str) -> Result<()> {
        let has_own_encoding = self.encoding.is_some() && self.labels.is_empty();
        let options = [
            (Scope::Workbook, "sheet", self.sheet.is_some()),
            (Scope::Arrays, "variable", self.variable.is_some()),
            (Scope::Grid, "header", self.header.is_some()),
            (Scope::Grid, "decimal", self.decimal.is_some()),
            (Scope::TextTable, "separator", self.separator.is_some()),
            (Scope::Text, "encoding", has_own_encoding),
            (Scope::Columns, "keep", !self.keep.is_empty()),
            (Scope::Columns, "categorical", !self.categorical.is_empty()),
            (Scope::Columns, "text", !self.text.is_empty()),
            (
                Scope::Features,
                "scaling",
                self.scaling == Scaling::Standard,
            ),
            (Scope::Edges, "weight", self.weight.is_some()),
            (Scope::EdgeList, "bipartite", self.bipartite.is_some()),
            (Scope::Network, "directed", self.directed.is_some()),
        ];
        for (scope, name, is_set) in options {
            if is_set && scopes.contains(&scope) {
                refuse!({Mention::Option(name)} " does not apply to {what}; leave it out");
            }
        }
        Ok(())
    }
}
