//! A report before it has a format. All its strings are plain text, never markup.

use serde_json::Value;
use std::collections::BTreeSet;
use std::ops::Range;

pub(crate) struct Document {
    /// Empty for none.
    pub title: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone)]
pub(crate) enum Block {
    Heading(&'static str),
    Paragraph(String),
    /// A paragraph meant to be copied whole.
    Quote(String),
    List(Vec<String>),
    Table(ReportTable),
    /// Lines to be shown as they are, which only HTML shows.
    Code(String),
    /// An SVG from [`crate::figure`], which only HTML shows.
    Figure(String),
}

#[derive(Clone, Default)]
pub(crate) struct ReportTable {
    pub caption: String,
    /// The first column names the rows.
    pub headers: Vec<Header>,
    pub rows: Vec<Row>,
    /// What the marks mean, and what else a reader must know.
    pub notes: Vec<Note>,
    /// Explains [`Entry::spread`].
    pub spread_note: String,
    is_abridged: bool,
}

#[derive(Clone)]
pub(crate) struct Header {
    pub text: String,
    /// Whether the column is aligned right.
    pub numeric: bool,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub kind: RowKind,
    /// One per header.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RowKind {
    Plain,
    /// Says more about the row above.
    Detail,
    /// The first row of another sort.
    AfterRule,
}

#[derive(Clone, Default)]
pub(crate) struct Entry {
    pub text: String,
    /// Follows "±" where there is room.
    pub spread: Option<String>,
    pub best: bool,
    /// The notes that apply.
    pub marks: BTreeSet<char>,
}

#[derive(Clone)]
pub(crate) struct Note {
    pub mark: Option<char>,
    pub text: String,
    /// What an abridged table says instead, which may be nothing; `None` keeps the note whole.
    pub brief: Option<String>,
}

/// What an empty cell shows.
pub(crate) const MISSING: &str = "–";
/// How the formats that have bold type explain it.
pub(crate) const BOLD_IS_BEST: &str = "The best of each column is in bold.";

impl ReportTable {
    /// A table whose first column holds names and whose others hold numbers.
    pub fn new<S: Into<String>>(
        caption: impl Into<String>,
        headers: impl IntoIterator<Item = S>,
    ) -> Self {
        let header = |(column, text): (usize, S)| Header {
            text: text.into(),
            numeric: column > 0,
        };
        Self {
            caption: caption.into(),
            headers: headers.into_iter().enumerate().map(header).collect(),
            ..Self::default()
        }
    }

    /// Its last column holds words.
    pub fn end_with_words(&mut self) {
        let last = self.headers.len() - 1;
        self.headers[last].numeric = false;
    }

    /// Adds a row; cells that `values` does not reach stay blank.
    pub fn push<E: Into<Entry>>(
        &mut self,
        kind: RowKind,
        name: impl Into<Entry>,
        values: impl IntoIterator<Item = E>,
    ) {
        let mut entries = vec![name.into()];
        entries.extend(values.into_iter().map(Into::into));
        entries.resize_with(self.headers.len(), Entry::default);
        self.rows.push(Row { kind, entries });
    }

    /// Adds a note that every version of the table shows.
    pub fn note(&mut self, mark: impl Into<Option<char>>, text: impl Into<String>) {
        self.notes.push(Note {
            mark: mark.into(),
            text: text.into(),
            brief: None,
        });
    }

    /// Adds a note that an abridged table cuts to `brief`.
    pub fn detail(
        &mut self,
        mark: impl Into<Option<char>>,
        text: impl Into<String>,
        brief: impl Into<String>,
    ) {
        self.notes.push(Note {
            mark: mark.into(),
            text: text.into(),
            brief: Some(brief.into()),
        });
    }

    /// With its details cut down to their briefs.
    pub fn abridged(mut self) -> Self {
        self.notes.retain_mut(|note| {
            if let Some(brief) = &note.brief {
                note.text.clone_from(brief);
            }
            !note.text.is_empty()
        });
        self.is_abridged = true;
        self
    }

    /// Its columns as rows; the last `summaries` of them follow a rule.
    pub fn transposed(&self, corner: &str, summaries: usize) -> Self {
        let names = self.column(0).map(Entry::marked);
        let mut table = Self::new(
            self.caption.clone(),
            [corner.into()].into_iter().chain(names),
        );
        for (column, header) in self.headers.iter().enumerate().skip(1) {
            let is_summary = column + summaries == self.headers.len();
            let kind = if is_summary {
                RowKind::AfterRule
            } else {
                RowKind::Plain
            };
            table.push(kind, header.text.as_str(), self.column(column).cloned());
        }
        table.notes.clone_from(&self.notes);
        table.spread_note.clone_from(&self.spread_note);
        table
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &Entry> {
        self.rows.iter().map(move |row| &row.entries[column])
    }

    /// The notes, after those that explain how a format shows the best entries and whether it shows spreads.
    pub fn legend(&self, best: &str, spreads: bool) -> Vec<Note> {
        let mut table = Self {
            notes: self.notes.clone(),
            ..Self::default()
        };
        table.notes.sort_by_key(|note| note.mark.is_none());
        let entries = || self.rows.iter().flat_map(|row| &row.entries);
        if entries().any(|entry| entry.best) {
            table.detail(None, best, best);
        }
        if spreads && entries().any(|entry| entry.spread.is_some()) {
            table.detail(None, &self.spread_note, &self.spread_note);
        }
        table.notes
    }

    /// The [`Self::legend`], a paragraph for each note, except that the briefs of an abridged table share the first.
    pub fn paragraphs(&self, best: &str, spreads: bool) -> Vec<Vec<Note>> {
        let notes = self.legend(best, spreads).into_iter();
        let (briefs, whole): (Vec<_>, Vec<_>) =
            notes.partition(|note| self.is_abridged && note.brief.is_some());
        let first = (!briefs.is_empty()).then_some(briefs).into_iter();
        first
            .chain(whole.into_iter().map(|note| vec![note]))
            .collect()
    }
}

impl Note {
    /// Its mark as plain text that leads a line: `[u] `, or nothing.
    pub fn bracketed_mark(&self) -> String {
        self.mark.map_or_default(|mark| format!("[{mark}] "))
    }
}

impl Entry {
    /// The marks as plain text: `[cu]`, or nothing.
    pub fn bracketed_marks(&self) -> String {
        if self.marks.is_empty() {
            String::new()
        } else {
            format!("[{}]", String::from_iter(&self.marks))
        }
    }

    /// The text, then its marks.
    pub fn marked(&self) -> String {
        format!("{} {}", self.text, self.bracketed_marks())
            .trim_end()
            .into()
    }
}

impl From<String> for Entry {
    fn from(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }
}

impl From<&str> for Entry {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// Splits the columns after the first into runs that fit in `limit` beside it.
pub(crate) fn panels(widths: &[usize], limit: usize) -> Vec<Range<usize>> {
    let (mut panels, mut start, mut used) = (Vec::new(), 1, widths[0]);
    for (column, width) in widths.iter().enumerate().skip(1) {
        if column > start && used + width > limit {
            panels.push(start..column);
            (start, used) = (column, widths[0]);
        }
        used += width;
    }
    panels.push(start..widths.len());
    panels
}

/// One line without the characters that steer a terminal, reverse the text around them or are illegal in XML.
pub(crate) fn visible(text: &str) -> String {
    let shown = |character: char| match character {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(shown).collect()
}

/// `text`, cut to `length` characters with an ellipsis.
pub(crate) fn clipped(text: &str, length: usize) -> String {
    if text.chars().count() <= length {
        text.into()
    } else {
        text.chars().take(length - 1).chain(['…']).collect()
    }
}

/// `value` to at most so many significant digits.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// The value of a parameter; fractions are cut to four significant digits.
pub(crate) fn setting(value: &Value) -> String {
    match value {
        Value::String(word) => word.clone(),
        Value::Number(number) if number.is_f64() => {
            significant(number.as_f64().unwrap_or_default(), 4)
        }
        Value::Null => MISSING.into(),
        other => other.to_string(),
    }
}
