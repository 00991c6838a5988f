//! From bytes to a table, arrays or a network. A file's content tells its format, not its name.

mod arff;
mod array;
mod delimited;
mod element;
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
mod parquet;
mod records;
mod source;
mod unsupported;
mod xlsx;

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use array::{Array, Entry, Values};
pub use network::{Network, edge_weight};
pub use source::load;
use zip::ZipArchive;

use crate::error::{Result, refuse};
use crate::limits::Allowance;
use crate::options::Scope::{Arrays, Grid, Text, TextTable, Workbook};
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

/// Reads any supported format.
pub fn parse(bytes: Vec<u8>, options: &ReadOptions) -> Result<Content> {
    unsupported::refuse(&bytes)?;
    if bytes.starts_with(b"PK\x03\x04") {
        return parse_zip(&bytes, options);
    }
    let content = if bytes.starts_with(b"PAR1") && bytes.contains(&0) {
        options.forbid(&[Arrays], "a Parquet file")?;
        Content::Table(contain("Parquet", || parquet::read(&bytes, options))?)
    } else if bytes.starts_with(numpy::MAGIC) {
        Content::Arrays(vec![numpy::read_npy("array", &bytes)?])
    } else if matlab::recognises(&bytes) {
        Content::Arrays(matlab::read(&bytes)?)
    } else if idx::recognises(&bytes) {
        Content::Arrays(vec![idx::read(&bytes)?])
    } else {
        options.forbid(&[Workbook, Arrays], "a text file")?;
        return parse_text(source::decode(bytes, options.encoding.as_deref())?, options);
    };
    options.forbid(&[Workbook, Grid, TextTable, Text], "a binary file")?;
    Ok(content)
}

fn parse_zip(bytes: &[u8], options: &ReadOptions) -> Result<Content> {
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
        options.forbid(&[Arrays, TextTable, Text], "a workbook")?;
        return contain("Excel", || xlsx::read(bytes, options)).map(Content::Table);
    }
    if arrays.is_empty() {
        refuse!(
            "this zip archive is neither .xlsx nor .npz; unpack it, or save it as one of those"
        );
    }
    options.forbid(&[Workbook, Grid, TextTable, Text], "a .npz file")?;
    Ok(Content::Arrays(numpy::join_sparse_parts(arrays)?))
}

fn parse_text(text: String, options: &ReadOptions) -> Result<Content> {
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
    } else if let Some(separator) = networkx::separator(start) {
        return networkx::read(&text, separator, options).map(Content::Table);
    } else {
        return delimited::read(text, options).map(Content::Table);
    };
    options.forbid(&[Grid, TextTable], "a format that declares its own layout")?;
    Ok(content)
}

/// Turns a panic inside another crate's reader into an error. Those readers trust their input.
fn contain<T>(format: &str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(read));
    outcome.unwrap_or_else(|_| Err(DataError::damaged(format, "its parts do not fit together")))
}
