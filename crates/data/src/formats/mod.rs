//! From bytes to a table, arrays or a network. A file's content tells its format, not its name.

mod arff;
mod array;
mod delimited;
mod gml;
mod graphml;
mod idx;
mod json;
mod libsvm;
mod matlab;
mod matrix_market;
mod network;
mod networkx;
mod numpy;
mod pajek;
pub mod parquet;
mod records;
mod source;
mod unsupported;
mod xlsx;

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

pub use array::{Array, Entry, Values};
pub use network::{Network, edge_weight};
pub use source::load;
use zip::ZipArchive;

use crate::error::{Result, refuse};
use crate::limits::Allowance;
use crate::options::Scope::{self, Arrays, Grid, Text, TextTable, Workbook};
use crate::table::Table;
use crate::{DataError, ReadOptions};

/// What a file holds.
pub enum Content {
    /// Columns of numbers and text.
    Table(Table),
    /// Named matrices and vectors.
    Arrays(Vec<Array>),
    /// Vertices with attributes, and edges.
    Network(Network),
}

/// A file's content, and what the file has no use for.
pub struct Parsed {
    pub content: Content,
    /// The file in a message.
    kind: &'static str,
    idle: &'static [Scope],
}

const ALL: [Scope; 5] = [Arrays, Workbook, Grid, TextTable, Text];

impl Parsed {
    fn new(content: Content, kind: &'static str, idle: &'static [Scope]) -> Self {
        Self {
            content,
            kind,
            idle,
        }
    }

    /// The content, unless an option is set that is for other files.
    pub fn alone(self, options: &ReadOptions) -> Result<Content> {
        options.forbid(self.idle, self.kind).map(|()| self.content)
    }

    /// The content, and that of a second file. An option has to apply to one of the two.
    pub fn beside(self, path: &Path, options: &ReadOptions) -> Result<(Content, Content)> {
        let read = |bytes: Vec<u8>| {
            let options = ReadOptions {
                encoding: side_encoding(&bytes, options),
                sheet: options
                    .sheet
                    .clone()
                    .filter(|_| self.idle.contains(&Workbook)),
                weight: None,
                ..options.clone()
            };
            parse(bytes, &options)
        };
        let other = load(path)
            .and_then(read)
            .map_err(|error| error.in_file(path))?;
        let mut idle = self.idle.to_vec();
        idle.retain(|scope| other.idle.contains(scope));
        options.forbid(&idle, &format!("{} or {}", self.kind, other.kind))?;
        Ok((self.content, other.content))
    }
}

impl From<Table> for Parsed {
    fn from(table: Table) -> Self {
        Self::new(Content::Table(table), "a table in memory", &ALL)
    }
}

/// The encoding of a file beside the data. An earlier output is UTF-8, whatever the data are.
pub fn side_encoding(bytes: &[u8], options: &ReadOptions) -> Option<String> {
    (options.encoding.clone()).filter(|_| str::from_utf8(bytes).is_err())
}

/// Reads any supported format.
pub fn parse(bytes: Vec<u8>, options: &ReadOptions) -> Result<Parsed> {
    unsupported::refuse(&bytes)?;
    let arrays = if bytes.starts_with(b"PK\x03\x04") {
        return parse_zip(&bytes, options);
    } else if parquet::recognises(&bytes) {
        let table = contain("Parquet", || parquet::read(bytes, options))?;
        return Ok(Parsed::new(Content::Table(table), "a Parquet file", &ALL));
    } else if bytes.starts_with(numpy::MAGIC) {
        vec![numpy::read_npy("array", &bytes)?]
    } else if matlab::recognises(&bytes) {
        matlab::read(&bytes)?
    } else if idx::recognises(&bytes) {
        vec![idx::read(&bytes)?]
    } else {
        return parse_text(source::decode(bytes, options.encoding.as_deref())?, options);
    };
    Ok(Parsed::new(
        Content::Arrays(arrays),
        "a binary file",
        &ALL[1..],
    ))
}

fn parse_zip(bytes: &[u8], options: &ReadOptions) -> Result<Parsed> {
    let damaged = |cause| DataError::damaged("zip", cause);
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut allowance = Allowance::for_file(bytes.len());
    let (mut arrays, mut is_workbook) = (Vec::new(), false);
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(member.name_raw()).replace('\\', "/");
        unsupported::refuse_member(&name)?;
        is_workbook |= name == "xl/workbook.xml";
        // A workbook's members are unpacked here only to measure them: its reader has no limit.
        let unpacked = allowance.unpack("zip", member)?;
        if let Some(name) = name.strip_suffix(".npy") {
            arrays.push(numpy::read_npy(name, &unpacked)?);
        }
    }
    if is_workbook {
        let sheet = Content::Table(contain("Excel", || xlsx::read(bytes, options))?);
        return Ok(Parsed::new(sheet, "a workbook", &[Arrays, TextTable, Text]));
    }
    if arrays.is_empty() {
        refuse!(
            "this zip archive is neither .xlsx nor .npz; unpack it, or save it as one of those"
        );
    }
    let arrays = Content::Arrays(numpy::join_sparse_parts(arrays)?);
    Ok(Parsed::new(arrays, "a .npz file", &ALL[1..]))
}

fn parse_text(text: String, options: &ReadOptions) -> Result<Parsed> {
    let start = text.trim_start();
    let content = if matrix_market::recognises(start) {
        Content::Arrays(vec![matrix_market::read(&text)?])
    } else if graphml::recognises(start) {
        Content::Network(graphml::read(&text, options)?)
    } else if gml::recognises(&text) {
        Content::Network(gml::read(&text, options)?)
    } else if pajek::recognises(&text) {
        Content::Network(pajek::read(&text, options)?)
    } else if arff::recognises(&text) {
        Content::Table(arff::read(&text)?)
    } else if json::recognises(start) {
        Content::Table(json::read(&text)?)
    } else if libsvm::recognises(&text) {
        Content::Arrays(libsvm::read(&text)?)
    } else {
        let table = match networkx::separator(start) {
            Some(separator) => networkx::read(&text, separator, options)?,
            None => delimited::read(text, options)?,
        };
        return Ok(Parsed::new(Content::Table(table), "a text file", &ALL[..2]));
    };
    Ok(Parsed::new(
        content,
        "a format that declares its own layout",
        &ALL[..4],
    ))
}

/// Turns a panic inside another crate's reader into an error. Those readers trust their input.
pub fn contain<T>(format: &str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(read));
    outcome.unwrap_or_else(|_| Err(DataError::damaged(format, "its parts do not fit together")))
}
