//! A booktabs table that compiles by itself and can also be `\input` into a paper.
//!
//! It needs no package but booktabs. A table too wide for one of two columns spans both, and shrinks if need be and
//! graphicx is loaded; one that is too large for a page is cut into several floats, each with the notes.

use std::iter::once;
use std::ops::Range;

use itertools::Itertools;
use semigraph_experiment::results::{Notes, Output, Spread};

use super::latex_text::{escape, printed_length};
use crate::document::{BOLD_IS_BEST, Entry, Note, ReportTable, Row, RowKind, clipped, panels};
use crate::figure::canvas::Drawing;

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
const COLUMN_WIDTH: usize = 240;
const PAGE_WIDTH: usize = 345;
/// The widest table that is still legible when shrunk to the page, and to a two-column one.
const WIDEST: [usize; 2] = [430, 560];
/// A figure up to this width is shrunk into a column.
const WIDEST_COLUMN_FIGURE: f64 = 260.0;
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

/// `label` is plain ASCII.
pub(crate) fn render(title: &str, label: &str, table: &ReportTable, output: Output) -> String {
    let mut table = match output.notes {
        Notes::Brief => table.clone().abridged(),
        Notes::Full | Notes::None => table.clone(),
    };
    if output.notes == Notes::None {
        let entries = table.rows.iter_mut().flat_map(|row| &mut row.entries);
        entries.for_each(|entry| entry.marks.clear());
    }
    let table = &table;
    let widths = |spreads| {
        (0..table.headers.len())
            .map(|column| width(table, column, spreads))
            .collect_vec()
    };
    let are_spreads_asked_for = matches!(output.spread, Spread::Deviation | Spread::Interval);
    let spreads = are_spreads_asked_for || widths(true).iter().sum::<usize>() <= PAGE_WIDTH;
    let float = match widths(spreads).iter().sum() {
        ..=COLUMN_WIDTH => "table",
        _ => "table*",
    };
    let mut notes = table.paragraphs(BOLD_IS_BEST, spreads);
    notes.retain(|_| output.notes != Notes::None);
    let length = |note: &Note| note.text.len().min(LONGEST_PROSE);
    let lengths = notes
        .iter()
        .map(|notes| notes.iter().map(length).sum::<usize>());
    let note_lines = lengths
        .map(|length| length.div_ceil(CHARACTERS_PER_LINE))
        .sum();
    let pages = pages(&table.rows, PAGE_LINES.saturating_sub(note_lines).max(10));
    let paragraph = |notes: &Vec<Note>| notes.iter().map(render_note).join(" ");
    let notes = notes.iter().map(paragraph).join("\\par\n");
    let caption = caption(title, &table.caption);
    let parts = panels(&widths(spreads), WIDEST[usize::from(are_spreads_asked_for)])
        .into_iter()
        .cartesian_product(pages)
        .collect_vec();
    let mut floats = parts.iter().enumerate().map(|(index, (columns, rows))| {
        let part = if parts.len() > 1 { format!(" Part {} of {}.", index + 1, parts.len()) } else { String::new() };
        let suffix = if index > 0 { format!("-{}", index + 1) } else { String::new() };
        format!(
            "\\begin{{{float}}}[htbp]\n\\centering\n\\caption{{{caption}{part}}}\\label{{tab:{label}{suffix}}}\n\\smallskip\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n\
             \\sbox0{{{}}}%\n\\semigraphfit\\par\\smallskip\n\\begin{{minipage}}{{\\linewidth}}\\scriptsize\\raggedright\n{notes}\n\\end{{minipage}}\n\\end{{{float}}}\n",
            tabular(table, columns.clone(), rows, spreads),
        )
    });
    // LaTeX can hold only so many waiting floats.
    let between = if parts.len() > 4 { "\\clearpage\n" } else { "" };
    format!("{OPENING}{}\\semigraphend\n", floats.join(between))
}

/// The float of the figure `<stem>.pdf`, which lies beside this file.
pub(crate) fn figure(stem: &str, label: &str, drawing: &Drawing) -> String {
    let float = if drawing.width <= WIDEST_COLUMN_FIGURE {
        "figure"
    } else {
        "figure*"
    };
    let (width, caption) = (
        drawing.width.ceil(),
        caption(&drawing.title, &drawing.caption),
    );
    format!(
        r"% \input this file in a paper that has \usepackage{{graphicx}}.
\begin{{{float}}}[htbp]
\centering
\edef\semigraphfolder{{\ifdefined\CurrentFilePath\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi\fi}}%
\def\semigraphwidth{{\ifdim\linewidth<{width}pt\linewidth\else{width}pt\fi}}%
\includegraphics[width=\semigraphwidth,height=0.8\textheight,keepaspectratio]{{\semigraphfolder {stem}.pdf}}
\caption{{{caption}}}\label{{fig:{label}}}
\end{{{float}}}
"
    )
}

fn caption(title: &str, text: &str) -> String {
    match clipped(title.trim_end_matches('.'), LONGEST_NAME).as_str() {
        "" => escape(text),
        title => escape(&format!("{title}. {text}")),
    }
}

fn tabular(table: &ReportTable, columns: Range<usize>, rows: &[Row], spreads: bool) -> String {
    let hanging = columns
        .clone()
        .map(|column| hanging_width(table, column, spreads))
        .collect_vec();
    let header = |column: usize| {
        let stacked = |align| stacked(&table.headers[column].text, HEADER_LINE, align, 'b');
        match column {
            0 => stacked("l"),
            _ if hanging[column - columns.start] == 0 => stacked("r"),
            // Flush right, it would stand over the spreads and marks, not the numbers.
            _ => format!("\\hfill {}\\hspace*{{\\fill}}", stacked("c")),
        }
    };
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
