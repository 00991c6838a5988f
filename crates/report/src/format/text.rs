//! Plain text for a terminal.

use std::iter::once;

use itertools::Itertools;
use textwrap::{Options, WordSeparator, WordSplitter};
use unicode_width::UnicodeWidthStr;

use crate::document::{Block, Document, Note, ReportTable, RowKind, panels, visible};

const PROSE_WIDTH: usize = 100;
const TABLE_WIDTH: usize = 130;
const GAP: &str = "  ";

pub(crate) fn render(document: &Document) -> String {
    let title = (!document.title.is_empty()).then(|| underlined(&document.title, "="));
    let blocks = document.blocks.iter().filter_map(|block| match block {
        Block::Heading(text) => Some(underlined(text, "-")),
        Block::Paragraph(text) | Block::Quote(text) => Some(wrapped("", text)),
        Block::List(items) => Some(items.iter().map(|item| wrapped("- ", item)).join("\n")),
        Block::Table(table) => Some(render_table(table)),
        Block::Code(_) | Block::Figure(_) => None,
    });
    title.into_iter().chain(blocks).join("\n\n") + "\n"
}

fn render_table(table: &ReportTable) -> String {
    let columns: Vec<_> = (0..table.headers.len())
        .map(|column| padded_column(table, column))
        .collect();
    let widths: Vec<_> = columns
        .iter()
        .map(|lines| lines[0].width() + GAP.len())
        .collect();
    let panel = |range: std::ops::Range<usize>| {
        let line = |line: usize| {
            let mut cells = once(0)
                .chain(range.clone())
                .map(|column| &columns[column][line]);
            cells.join(GAP).trim_end().to_owned()
        };
        (0..=table.rows.len()).map(line).join("\n")
    };
    let caption = (!table.caption.is_empty()).then(|| wrapped("", &table.caption));
    let notes = table.paragraphs("* marks the best of each column.", false);
    let marked = |note: &Note| note.bracketed_mark() + &note.text;
    let paragraph = |notes: &Vec<Note>| match notes.as_slice() {
        [note] => wrapped(&note.bracketed_mark(), &note.text),
        notes => wrapped("", &notes.iter().map(marked).join(" ")),
    };
    let notes = (!notes.is_empty()).then(|| notes.iter().map(paragraph).join("\n"));
    caption
        .into_iter()
        .chain(panels(&widths, TABLE_WIDTH).into_iter().map(panel))
        .chain(notes)
        .join("\n\n")
}

/// The header and the entries at one width. Numbers end in line, and their marks hang to the right.
fn padded_column(table: &ReportTable, column: usize) -> Vec<String> {
    let header = &table.headers[column];
    let entries = table.rows.iter().map(|row| {
        let entry = &row.entries[column];
        if header.numeric {
            return (
                visible(&entry.text),
                if entry.best { "*" } else { "" }.to_owned() + &entry.bracketed_marks(),
            );
        }
        let indent = if column == 0 && row.kind == RowKind::Detail {
            GAP
        } else {
            ""
        };
        (
            String::new(),
            format!("{indent}{}", visible(&entry.marked())),
        )
    });
    let name = visible(&header.text);
    let heading = if header.numeric {
        (name, String::new())
    } else {
        (String::new(), name)
    };
    let cells: Vec<_> = once(heading).chain(entries).collect();
    let (before, after) = cells.iter().fold((0, 0), |(before, after), (left, right)| {
        (left.width().max(before), right.width().max(after))
    });
    let pad = |(left, right): &(String, String)| {
        format!(
            "{}{left}{right}{}",
            " ".repeat(before - left.width()),
            " ".repeat(after - right.width())
        )
    };
    cells.iter().map(pad).collect()
}

fn underlined(text: &str, rule: &str) -> String {
    let text = visible(text);
    format!("{text}\n{}", rule.repeat(text.width().min(PROSE_WIDTH)))
}

fn wrapped(bullet: &str, text: &str) -> String {
    let indent = " ".repeat(bullet.len());
    let options = Options::new(PROSE_WIDTH)
        .initial_indent(bullet)
        .subsequent_indent(&indent)
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(&visible(text), options)
}
