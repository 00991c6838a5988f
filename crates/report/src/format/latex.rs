//! A booktabs table that compiles by itself and can also be `\input` into a paper.
//!
//! It needs no package but booktabs. A table a little too wide shrinks if graphicx is loaded; one that is too large
//! for a page of the `article` class is cut into several floats, each with the notes.

use std::iter::once;
use std::ops::Range;

use itertools::Itertools;

use super::latex_text::{escape, printed_length};
use crate::document::{BOLD_IS_BEST, Entry, Note, ReportTable, Row, RowKind, clipped, panels};

/// `\@nodocument` is `\relax` once a document has begun.
const OPENING: &str = r"% Compile this file by itself, or \input it in a paper that has \usepackage{booktabs}.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\semigraphbegin{}\def\semigraphend{}%
\else
  \def\semigraphbegin{\documentclass{article}\usepackage{booktabs,graphicx}\pagestyle{empty}\begin{document}}%
  \def\semigraphend{\end{document}}%
\fi
% Shrinks a wide table if graphicx is loaded, else centres it.
\def\semigraphfit{\ifdim\wd0>\ifdefined\resizebox\linewidth\else\maxdimen\fi
  \resizebox{\linewidth}{!}{\usebox0}\else\makebox[\linewidth]{\usebox0}\fi}%
\semigraphbegin
";

// The room on a page at \footnotesize. Widths are in points.
const PAGE_WIDTH: usize = 345;
/// The widest table that is still legible when shrunk to the page.
const WIDEST: usize = 430;
const PAGE_LINES: usize = 50;
/// Of the notes, in their smaller type, per height of a row.
const CHARACTERS_PER_LINE: usize = 92;
const PADDING: usize = 6;
/// Characters at which names and headers wrap.
const NAME_LINE: usize = 24;
const HEADER_LINE: usize = 8;
/// Characters past which a name, a title or a note is cut.
const LONGEST_NAME: usize = 120;
const LONGEST_PROSE: usize = 900;

pub(crate) fn render(title: &str, table: &ReportTable) -> String {
    let widths = |spreads| {
        (0..table.headers.len())
            .map(|column| width(table, column, spreads))
            .collect_vec()
    };
    let spreads = widths(true).iter().sum::<usize>() <= PAGE_WIDTH;
    let notes = table.legend(BOLD_IS_BEST, spreads);
    let note_lines = notes
        .iter()
        .map(|note| {
            note.text
                .len()
                .min(LONGEST_PROSE)
                .div_ceil(CHARACTERS_PER_LINE)
        })
        .sum();
    let pages = pages(&table.rows, PAGE_LINES.saturating_sub(note_lines).max(10));
    let notes = notes.iter().map(render_note).join("\\par\n");
    let title = clipped(title.trim_end_matches('.'), LONGEST_NAME);
    let caption = if title.is_empty() {
        table.caption.clone()
    } else {
        format!("{title}. {}", table.caption)
    };
    let parts = panels(&widths(spreads), WIDEST)
        .into_iter()
        .cartesian_product(pages)
        .collect_vec();
    let mut floats = parts.iter().enumerate().map(|(index, (columns, rows))| {
        let part = if parts.len() > 1 { format!(" Part {} of {}.", index + 1, parts.len()) } else { String::new() };
        format!(
            "\\begin{{table}}[htbp]\n\\centering\n\\caption{{{}{part}}}\n\\smallskip\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n\
             \\sbox0{{{}}}%\n\\semigraphfit\\par\\smallskip\n\\begin{{minipage}}{{\\linewidth}}\\scriptsize\\raggedright\n{notes}\n\\end{{minipage}}\n\\end{{table}}\n",
            escape(&caption),
            tabular(table, columns.clone(), rows, spreads),
        )
    });
    // LaTeX can hold only so many waiting floats.
    let between = if parts.len() > 4 { "\\clearpage\n" } else { "" };
    format!("{OPENING}{}\\semigraphend\n", floats.join(between))
}

fn tabular(table: &ReportTable, columns: Range<usize>, rows: &[Row], spreads: bool) -> String {
    let header = |column: usize| {
        stacked(
            &table.headers[column].text,
            HEADER_LINE,
            if column == 0 { "l" } else { "r" },
            'b',
        )
    };
    let hanging = columns
        .clone()
        .map(|column| hanging_width(table, column, spreads))
        .collect_vec();
    let mut lines = vec![
        format!(
            "\\begin{{tabular}}{{@{{}}l{}@{{}}}}\n\\toprule",
            "r".repeat(columns.len())
        ),
        once(0).chain(columns.clone()).map(header).join(" & ") + " \\\\\n\\midrule",
    ];
    for (index, row) in rows.iter().enumerate() {
        if row.kind == RowKind::AfterRule && index > 0 {
            lines.push("\\midrule".into());
        }
        let name =
            stacked(&row.entries[0].text, NAME_LINE, "l", 't') + &superscript(&row.entries[0]);
        let name = if row.kind == RowKind::Detail {
            format!("\\quad\\textit{{{name}}}")
        } else {
            name
        };
        let numbers = columns.clone().map(|column| {
            number(
                &row.entries[column],
                spreads,
                hanging[column - columns.start],
            )
        });
        lines.push(once(name).chain(numbers).join(" & ") + " \\\\");
    }
    lines.join("\n") + "\n\\bottomrule\n\\end{tabular}"
}

/// The spread and the marks go in a box of the column's `hanging` width, so that the digits stay in line.
fn number(entry: &Entry, spreads: bool, hanging: usize) -> String {
    let mut text = escape(&entry.text.replace('-', "−"));
    if entry.best {
        text = format!("\\textbf{{{text}}}");
    }
    let spread = entry.spread.as_ref().filter(|_| spreads);
    let spread = spread.map_or(String::new(), |spread| format!("{{\\tiny$\\pm${spread}}}"));
    match spread + &superscript(entry) {
        _ if hanging == 0 => text,
        after if after.is_empty() => format!("{text}\\hspace*{{{hanging}pt}}"),
        after => format!("{text}\\makebox[{hanging}pt][l]{{{after}}}"),
    }
}

fn superscript(entry: &Entry) -> String {
    if entry.marks.is_empty() {
        String::new()
    } else {
        format!("\\textsuperscript{{{}}}", String::from_iter(&entry.marks))
    }
}

fn render_note(note: &Note) -> String {
    let mark = note.mark.map_or(String::new(), |mark| {
        format!("\\textsuperscript{{{mark}}}\\,")
    });
    mark + &escape(&clipped(&note.text, LONGEST_PROSE))
}

/// `text` in lines of `length`, whose top or bottom one stands on the row's baseline.
fn stacked(text: &str, length: usize, align: &str, baseline: char) -> String {
    match lines(text, length).as_slice() {
        [line] => escape(line),
        lines => {
            let lines = lines.iter().map(|line| escape(line)).join("\\\\");
            format!("\\begin{{tabular}}[{baseline}]{{@{{}}{align}@{{}}}}{lines}\\end{{tabular}}")
        }
    }
}

fn lines(text: &str, length: usize) -> Vec<String> {
    let text = clipped(text, LONGEST_NAME);
    let longest_word = text
        .split(' ')
        .map(|word| word.chars().count())
        .max()
        .unwrap_or(0);
    // Characters that print as their code take more room than they seem to.
    let stretch = (printed_length(&text) / text.chars().count().max(1)).max(1);
    let length = (longest_word.clamp(length, NAME_LINE) / stretch).max(2);
    textwrap::wrap(&text, length)
        .into_iter()
        .map(String::from)
        .collect()
}

fn hanging_width(table: &ReportTable, column: usize, spreads: bool) -> usize {
    let width = |entry: &Entry| {
        let spread = entry.spread.as_ref().filter(|_| spreads);
        4 * (entry.marks.len() + spread.map_or(0, |spread| spread.len() + 1))
    };
    table.column(column).map(width).max().unwrap_or(0)
}

/// An estimate, in points: a digit takes 4.25 and an average letter a little more.
fn width(table: &ReportTable, column: usize, spreads: bool) -> usize {
    let words = |text: &str, length| {
        let lengths = lines(text, length)
            .into_iter()
            .map(|line| printed_length(&line));
        lengths.max().unwrap_or(0) * 9 / 2
    };
    let entry = |entry: &Entry| match column {
        0 => words(&entry.text, NAME_LINE),
        _ => entry.text.chars().count() * 17 / 4,
    };
    let entries =
        table.column(column).map(entry).max().unwrap_or(0) + hanging_width(table, column, spreads);
    entries.max(words(&table.headers[column].text, HEADER_LINE)) + PADDING
}

/// Runs of rows of about `room` lines each; a row keeps its details.
fn pages(rows: &[Row], room: usize) -> Vec<&[Row]> {
    let (mut pages, mut start, mut used) = (Vec::new(), 0, 0);
    for (index, row) in rows.iter().enumerate() {
        if used >= room && row.kind != RowKind::Detail {
            pages.push(&rows[start..index]);
            (start, used) = (index, 0);
        }
        used += lines(&row.entries[0].text, NAME_LINE).len();
    }
    pages.push(&rows[start..]);
    pages
}
