//! Small CSV files whose columns are known by name: splits, and scores for each split.

use std::path::Path;

use semigraph_core::text::{listed, text_cell};

/// A title and a few remarks may stand above the header.
const LINES_BEFORE_HEADER: usize = 20;

/// Gives `take` the number and the cells of each line, from the columns that have one of these names
/// each, in any order and letter case. Returns the header's word for each.
pub(super) fn read<const N: usize>(
    path: &Path,
    wanted: [&[&'static str]; N],
    mut take: impl FnMut(usize, [&str; N]) -> Result<(), String>,
) -> Result<[&'static str; N], String> {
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
        let as_header = |record| Some((find_columns(&record, wanted)?, record));
        let Some((header, names)) = candidates.find_map(as_header) else {
            continue;
        };
        let filled = records.filter(|record| record.iter().any(|cell| !cell.is_empty()));
        // A record's position may lie on the line ends before it.
        let (mut line, mut counted) = (1, 0);
        for record in filled {
            let from = record.position().map_or(counted, |at| at.byte() as usize);
            let start = text.len() - text[from..].trim_start_matches(['\r', '\n']).len();
            line += text[counted..start].matches('\n').count();
            counted = start;
            let is_header = header
                .iter()
                .all(|&(at, _)| record.get(at) == names.get(at));
            // Files that were joined repeat their header.
            if is_header || record[0].starts_with('#') && record.len() == 1 {
                continue;
            }
            let cell = |at: usize| unprotected(record.get(header[at].0).unwrap_or(""));
            take(line, std::array::from_fn(cell))
                .map_err(|problem| format!("line {line}: {problem}"))?;
        }
        return Ok(std::array::from_fn(|at| header[at].1));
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
fn unprotected(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| text_cell(rest) == cell)
        .unwrap_or(cell)
}

/// A whole number without the `.0` that a column of floats gives it.
pub(super) fn as_whole(cell: &str) -> &str {
    let whole = cell.strip_suffix(".0");
    whole
        .filter(|whole| whole.parse::<u64>().is_ok())
        .unwrap_or(cell)
}
