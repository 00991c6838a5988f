//! CSV that a spreadsheet cannot mistake for formulas.

use std::borrow::Cow;
use std::io::{self, Write};
use std::iter::once;

use rayon::prelude::*;
pub use semigraph_core::text::text_cell;
use semigraph_stats::ScoreTable;

/// The fields that one thread formats at a time.
const FIELDS_PER_BLOCK: usize = 1 << 16;

/// Records of equal length as CSV, quoted where needed.
pub fn to_csv<'a>(
    records: impl IntoIterator<Item = impl IntoIterator<Item = Cow<'a, str>>>,
) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for record in records {
        writer
            .write_record(record.into_iter().map(Cow::into_owned))
            .expect("records have equal lengths");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("the fields are UTF-8")
}

pub(crate) fn scores_csv(table: &ScoreTable, decimals: usize) -> String {
    let header: Vec<_> = once("method".into())
        .chain(table.columns.iter().map(|name| text_cell(name)))
        .collect();
    let rows = table
        .methods
        .iter()
        .zip(&table.scores)
        .map(|(name, scores)| {
            let scores = scores
                .iter()
                .map(|score| score.map_or("".into(), |score| format!("{score:.decimals$}").into()));
            once(text_cell(name)).chain(scores).collect()
        });
    to_csv(once(header).chain(rows))
}

/// Writes `lines` lines of about `fields` fields, which `line` formats on all threads.
pub(crate) fn write_lines(
    mut out: impl Write,
    lines: usize,
    fields: usize,
    line: impl Fn(usize, &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    let block = FIELDS_PER_BLOCK.div_ceil(fields);
    let format = |&start: &usize| {
        let mut text = Vec::with_capacity(9 * FIELDS_PER_BLOCK.min(lines * fields));
        for index in start..lines.min(start + block) {
            line(index, &mut text);
            text.push(b'\n');
        }
        text
    };
    let starts: Vec<usize> = (0..lines).step_by(block).collect();
    for wave in starts.chunks(4 * rayon::current_num_threads()) {
        for text in wave.par_iter().map(format).collect::<Vec<_>>() {
            out.write_all(&text)?;
        }
    }
    out.flush()
}

/// A user's text as it stands between two commas.
pub(crate) fn field(text: &str) -> Cow<'_, str> {
    let cell = text_cell(text);
    if cell.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", cell.replace('"', "\"\"")).into()
    } else {
        cell
    }
}

/// A number from 0 to 1 to six decimals, without trailing zeros. `write!` takes ten times as long.
pub(crate) fn push_share(text: &mut Vec<u8>, share: f64) {
    match (share * 1e6 + 0.5) as u32 {
        0 => text.push(b'0'),
        1_000_000.. => text.push(b'1'),
        mut millionths => {
            let mut written = *b"0.000000";
            for digit in written[2..].iter_mut().rev() {
                *digit += (millionths % 10) as u8;
                millionths /= 10;
            }
            let zeros = written.iter().rev().take_while(|&&it| it == b'0').count();
            text.extend_from_slice(&written);
            text.truncate(text.len() - zeros);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_read_back_to_six_decimals() {
        for share in (0..=7000).map(|step| (f64::from(step) / 7000.0).powi(3)) {
            let mut text = Vec::new();
            push_share(&mut text, share);
            let read: f64 = str::from_utf8(&text).unwrap().parse().unwrap();
            assert!((read - share).abs() < 5.001e-7, "{share} became {read}");
        }
    }
}
