//! From bytes to a table, arrays or a network. A file's content tells its format, not its name.

mod array;
mod delimited;
mod element;
mod gml;
mod graphml;
mod guard;
mod idx;
mod libsvm;
mod matlab;
mod matrix_market;
mod network;
mod networkx;
mod numpy;
mod parquet;
mod source;
mod xlsx;

use std::borrow::Cow;
use std::io::Cursor;

pub use array::{Array, Entry, Values};
pub use network::{Attribute, Network, edge_weight};
pub use source::load;
use zip::ZipArchive;

use crate::error::{Result, refuse};
use crate::limits::Allowance;
use crate::table::Table;
use crate::{DataError, ReadOptions};

/// What a file holds.
pub enum Content<'a> {
    /// Columns of numbers and text.
    Table(Table<'a>),
    /// Named matrices and vectors.
    Arrays(Vec<Array>),
    /// Vertices with attributes, and edges.
    Network(Network),
}

/// Reads any supported format.
pub fn parse<'a>(
    bytes: &'a [u8],
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Content<'a>> {
    let starts = |magic: &[u8]| bytes.starts_with(magic);
    if let Some((_, format, advice)) = UNSUPPORTED.iter().find(|(magic, ..)| starts(magic)) {
        refuse!("this is {format}, which cannot be read; {advice}");
    }
    Ok(if starts(b"PAR1") && bytes.contains(&0) {
        Content::Table(guard::contain("Parquet", || {
            parquet::read(bytes, options, notes)
        })?)
    } else if starts(b"PK\x03\x04") {
        parse_zip(bytes, options, notes)?
    } else if starts(numpy::MAGIC) {
        Content::Arrays(vec![numpy::read_npy("array", bytes)?])
    } else if matlab::recognises(bytes) {
        Content::Arrays(matlab::read(bytes)?)
    } else if idx::recognises(bytes) {
        Content::Arrays(vec![idx::read(bytes)?])
    } else {
        parse_text(source::decode(bytes)?, options, notes)?
    })
}

const UNSUPPORTED: [(&[u8], &str, &str); 7] = [
    (
        b"\xd0\xcf\x11\xe0",
        "an old or password-protected Excel file",
        "save it as plain .xlsx or CSV",
    ),
    (
        b"MATLAB 7.3",
        "a MATLAB 7.3 file",
        "save it with the option -v7",
    ),
    (b"\x89HDF", "an HDF5 file", "save it as .npz or Parquet"),
    (b"BZh91AY", "a bzip2 file", "unpack it first"),
    (b"\xfd7zXZ", "an xz file", "unpack it first"),
    (b"\x28\xb5\x2f\xfd", "a zstd file", "unpack it first"),
    (b"@relation", "an ARFF file", "save it as CSV"),
];

fn parse_zip(
    bytes: &[u8],
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Content<'static>> {
    let damaged = |cause| DataError::damaged("zip", cause);
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let is_workbook = archive.index_for_name("xl/workbook.xml").is_some();
    let mut allowance = Allowance::for_file(bytes.len());
    let mut arrays = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        // A workbook's members are unpacked here only to measure them: its reader has no limit.
        let unpacked = allowance.unpack("zip", member)?;
        if let Some(name) = name.strip_suffix(".npy") {
            arrays.push(numpy::read_npy(name, &unpacked)?);
        }
    }
    if is_workbook {
        return Ok(Content::Table(xlsx::read(bytes, options, notes)?));
    }
    if arrays.is_empty() {
        refuse!(
            "this zip archive is neither .xlsx nor .npz; unpack it, or save it as one of those"
        );
    }
    Ok(Content::Arrays(numpy::join_sparse_parts(arrays)?))
}

fn parse_text<'a>(
    text: Cow<'a, str>,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Content<'a>> {
    let start = text.trim_start();
    Ok(if matrix_market::recognises(start) {
        Content::Arrays(vec![matrix_market::read(&text)?])
    } else if ["<?xml", "<graphml", "<!"]
        .iter()
        .any(|opening| start.starts_with(opening))
    {
        Content::Network(graphml::read(&text)?)
    } else if gml::recognises(&text) {
        Content::Network(gml::read(&text)?)
    } else if libsvm::recognises(&text) {
        Content::Arrays(libsvm::read(&text)?)
    } else if start.starts_with("{\"") || start.starts_with("[{") {
        refuse!("this is JSON, which cannot be read; save it as CSV");
    } else if let Some(separator) = networkx::separator(start) {
        Content::Table(networkx::read(&text, separator, notes)?)
    } else {
        Content::Table(delimited::read(text, None, options, notes)?)
    })
}
