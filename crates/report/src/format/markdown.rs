//! GitHub-flavoured Markdown.

use itertools::Itertools;

use crate::document::{
    BOLD_IS_BEST, Block, Document, Entry, Note, ReportTable, Row, RowKind, visible,
};

pub(crate) fn render(document: &Document) -> String {
    let title = (!document.title.is_empty()).then(|| format!("# {}", escape(&document.title)));
    let blocks = document.blocks.iter().filter_map(|block| match block {
        Block::Heading(text) => Some(format!("## {text}")),
        Block::Paragraph(text) => Some(escape_line(text)),
        Block::Quote(text) => Some(format!("> {}", escape_line(text))),
        Block::List(items) => Some(
            items
                .iter()
                .map(|item| format!("- {}", escape_line(item)))
                .join("\n"),
        ),
        Block::Table(table) => Some(render_table(table)),
        Block::Code(_) | Block::Figure(_) => None,
    });
    title.into_iter().chain(blocks).join("\n\n") + "\n"
}

fn render_table(table: &ReportTable) -> String {
    let headers = table
        .headers
        .iter()
        .map(|header| escape(&header.text))
        .join(" | ");
    let rule = table
        .headers
        .iter()
        .map(|header| if header.numeric { "--:" } else { ":--" })
        .join(" | ");
    let lines = [headers, rule]
        .into_iter()
        .chain(table.rows.iter().map(render_row));
    let note = |note: &Note| format!("- {}{}", note.bracketed_mark(), escape_line(&note.text));
    let parts = [
        escape_line(&table.caption),
        lines.map(|line| format!("| {line} |")).join("\n"),
        table.legend(BOLD_IS_BEST, true).iter().map(note).join("\n"),
    ];
    parts.iter().filter(|part| !part.is_empty()).join("\n\n")
}

fn render_row(row: &Row) -> String {
    let entry = |entry: &Entry| {
        let text = escape(&entry.text);
        let text = if entry.best {
            format!("**{text}**")
        } else {
            text
        };
        let spread = entry
            .spread
            .as_ref()
            .map_or(String::new(), |spread| format!(" ± {spread}"));
        format!("{text}{spread} {}", entry.bracketed_marks())
            .trim_end()
            .to_owned()
    };
    let indent = if row.kind == RowKind::Detail {
        "&emsp;"
    } else {
        ""
    };
    format!("{indent}{}", row.entries.iter().map(entry).join(" | "))
}

/// Text within a line. Besides markup, this disarms what GitHub would turn into a link or a formula.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in visible(text).chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '@' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}

/// Text that starts a line, where it could also open a list or a rule.
fn escape_line(text: &str) -> String {
    let mut line = escape(text.trim_start());
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let openers = if digits == 0 { ['-', '+'] } else { ['.', ')'] };
    if line[digits..].starts_with(openers) {
        line.insert(digits, '\\');
    }
    line
}
