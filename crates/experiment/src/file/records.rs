//! Small CSV files whose columns are known by name: splits, and scores for each split.

use std::path::Path;

use semigraph_core::text::{listed, text_cell};

/// A title and a few remarks may stand above the header.
const LINES_BEFORE_HEADER: usize = 20;

/// The wanted cells of one line.
pub(super) struct Record<const N: usize> {
    pub line: u64,
    pub cells: [String; N],
}

pub(super) struct Records<const N: usize> {
    /// The header's word for each wanted column.
    pub names: [&'static str; N],
    pub lines: Vec<Record<N>>,
}

/// Reads the columns that have one of these names each, in any order and letter case; others are passed over.
pub(super) fn read<const N: usize>(
    path: &Path,
    wanted: [&[&'static str]; N],
) -> Result<Records<N>, String> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
    let text =
        String::from_utf8(bytes).map_err(|_| "it is not UTF-8 text; save it as CSV in UTF-8")?;
    for delimiter in *b",;\t" {
        let mut builder = csv::ReaderBuilder::new();
        builder
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All);
        let mut records = builder
            .from_reader(text.as_bytes())
            .into_records()
            .map_while(Result::ok);
        let mut candidates = records.by_ref().take(LINES_BEFORE_HEADER);
        let Some(header) = candidates.find_map(|record| find_columns(&record, wanted)) else {
            continue;
        };
        let filled = records.filter(|record| record.iter().any(|cell| !cell.is_empty()));
        // A record's position may lie on the line ends before it.
        let (mut line, mut counted) = (1, 0);
        let lines = filled.map(|record| {
            let from = record.position().map_or(counted, |at| at.byte() as usize);
            let start = text.len() - text[from..].trim_start_matches(['\r', '\n']).len();
            line += text[counted..start].matches('\n').count() as u64;
            counted = start;
            let cells =
                std::array::from_fn(|at| unprotected(record.get(header[at].0).unwrap_or("")));
            Record { line, cells }
        });
        return Ok(Records {
            names: std::array::from_fn(|at| header[at].1),
            lines: lines.collect(),
        });
    }
    let names = listed(wanted.map(|names| format!("`{}`", names[0])), N);
    Err(format!("it needs a header with the columns {names}"))
}

fn find_columns<const N: usize>(
    header: &csv::StringRecord,
    wanted: [&[&'static str]; N],
) -> Option<Vec<(usize, &'static str)>> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let place = |&name: &&'static str| {
        Some((
            header.iter().position(|cell| plain(cell) == plain(name))?,
            name,
        ))
    };
    wanted
        .iter()
        .map(|names| names.iter().find_map(place))
        .collect()
}

/// Without the apostrophe that keeps a spreadsheet from running a name.
fn unprotected(cell: &str) -> String {
    cell.strip_prefix('\'')
        .filter(|rest| text_cell(rest) == cell)
        .unwrap_or(cell)
        .into()
}
