//! Where the header and the data start among a file's first records.

use itertools::Itertools;

use super::header::{Shape, Verdict};
use super::sniff::{Mark, Record, is_word, plain, usual_width};
use crate::error::{Result, refuse};
use crate::table::{Column, Decimal, Table};
use crate::{Line, Note, ReadOptions};

/// The top of a text table or a sheet.
#[derive(Default)]
pub struct Layout {
    /// Their names and declared roles.
    pub columns: Vec<Column>,
    pub has_header: bool,
    /// The role of each line above the data.
    pub above: Vec<Line>,
    pub is_bipartite: bool,
    pub is_directed: bool,
    pub note: Option<Note>,
}

impl Layout {
    /// Tells titles, header and units from data by how they differ from the later records.
    pub fn find(sample: &[Record], separator: u8, options: &ReadOptions) -> Result<Self> {
        let plain = plain(sample);
        let usual = usual_width(&plain[plain.len() / 4..]);
        let width = usual + usize::from(separator == b' ' && has_rare_labels(&plain, usual));
        let is_comment = |it: &Record| it.mark == Mark::SetOff || it.is_comment(width, separator);
        let records = sample.iter().filter(|it| !is_comment(it)).collect_vec();
        let Some(&first) = records.first() else {
            refuse!("the file is empty");
        };
        let shape = Shape::of(&records, width, options);
        let (at, verdict) = shape.header(&records)?;
        let comment = sample.iter().take_while(|it| is_comment(it)).last();
        let commented = comment.and_then(|it| Some((it, commented_names(it, width, options)?)));
        let commented = commented.filter(|(it, _)| match verdict {
            Verdict::Data => options.header != Some(false),
            _ => verdict == Verdict::Unlike && shape.has_known_name(it),
        });

        let (header, names, body) = if let Some((comment, names)) = commented {
            (Some(comment), names, first.lines.start)
        } else if verdict != Verdict::Data || options.header == Some(true) {
            let below = &records[at + 1..];
            let units = below
                .first()
                .filter(|_| options.header.is_none() && shape.starts_with_units(below));
            (
                Some(records[at]),
                shape.names(records[at], below),
                units.unwrap_or(&records[at]).lines.end,
            )
        } else {
            // In a list, a blank line at the top is a blank cell.
            let start = records
                .iter()
                .find(|it| !shape.is_title(it))
                .unwrap_or(&first)
                .lines
                .start;
            let is_list = width == 1 && comment.is_none();
            (None, vec![""; width], if is_list { 0 } else { start })
        };
        let mut above = vec![Line::Blank; body];
        for record in sample.iter().take_while(|it| it.lines.start < body) {
            above[record.lines.clone()].fill(match header.map(|it| it.lines.start) {
                Some(line) if line == record.lines.start => Line::Header,
                _ if is_comment(record) => Line::Comment,
                Some(line) if line < record.lines.start => Line::Units,
                _ => Line::Title,
            });
        }
        // Without a header, rows of blank cells at the top are rows like any other.
        while header.is_none() && above.pop_if(|line| *line == Line::Blank).is_some() {}
        Ok(Self {
            columns: names.into_iter().map(Column::named).collect(),
            has_header: header.is_some(),
            above,
            note: (verdict == Verdict::Numbers).then_some(Note::NumbersAsNames),
            ..Self::default()
        })
    }

    /// Adds the top to a table of the rows below it, among which are the `other_lines`.
    pub fn complete(
        self,
        mut table: Table,
        other_lines: Vec<(usize, Line)>,
        decimal: Decimal,
    ) -> Table {
        for (column, declared) in table.columns.iter_mut().zip(self.columns) {
            (column.name, column.role) = (declared.name, declared.role);
        }
        let above = self.above.into_iter().map(|line| (0, line));
        let comma = (decimal == Decimal::Comma).then_some(Note::DecimalComma);
        Table {
            has_header: self.has_header,
            other_lines: Some(above.chain(other_lines).collect()),
            is_bipartite: self.is_bipartite,
            is_directed: self.is_directed,
            notes: self.note.into_iter().chain(comma).collect(),
            decimal,
            ..table
        }
    }
}

/// The names in a comment such as NumPy's `# x y label`, or in a header such as `% fat,size`.
fn commented_names<'a>(
    record: &'a Record,
    width: usize,
    options: &ReadOptions,
) -> Option<Vec<&'a str>> {
    let mut names = record.fields.iter().map(|name| &**name).collect_vec();
    match names[0] {
        "#" | "%" if names.len() > width => drop(names.remove(0)),
        first => names[0] = first.trim_prefix("# "),
    }
    let are_names = options.header == Some(true) || names.iter().all(|name| is_word(name));
    (width > 1 && names.len() == width && are_names).then_some(names)
}

/// Whether a few records have a label after their `usual` fields. Between spaces, a blank leaves no trace.
fn has_rare_labels(records: &[&Record], usual: usize) -> bool {
    let is_header =
        |it: &&Record| it.fields.len() == usual && it.fields.iter().all(|field| is_word(field));
    let is_longer = |it: &&&Record| {
        it.fields.len() == usual + 1 && Decimal::either_reads(&it.fields[usual - 1])
    };
    let labels = records
        .iter()
        .filter(is_longer)
        .map(|it| &it.fields[usual])
        .collect_vec();
    !records.iter().any(is_header)
        && (labels.len() > 1 || labels.iter().any(|label| is_word(label)))
}
