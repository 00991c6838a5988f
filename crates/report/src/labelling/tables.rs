//! The CSV files.

use std::borrow::Cow;
use std::io::{self, Write};
use std::iter::once;

use semigraph_learn::labelling::{Labelling, Suspect};

use super::id;
use crate::spreadsheet::{field, push_share, text_cell, to_csv, write_lines};

/// The first columns of [`write_labels`].
pub const LABEL_COLUMNS: &str = "id,label,confidence,status";
/// The first columns of [`suspects_csv`].
pub const SUSPECT_COLUMNS: &str = "id,label,alternative,suspicion";
/// The columns of [`suggestions_csv`].
pub const SUGGESTION_COLUMNS: &str = "id,guess,confidence";

/// Which columns follow [`LABEL_COLUMNS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Extras {
    /// `overlap`.
    pub overlap: bool,
    /// `score_<class>` for each class.
    pub scores: bool,
}

/// Writes one line of CSV for each row of the input, in order, below a header.
pub fn write_labels(labelling: &Labelling, extras: Extras, mut out: impl Write) -> io::Result<()> {
    let classes = &labelling.set.classes;
    let scored = if extras.scores { classes.len() } else { 0 };
    let names = classes[..scored]
        .iter()
        .map(|class| format!("score_{class}").into());
    let names = extras
        .overlap
        .then_some("overlap".into())
        .into_iter()
        .chain(names);
    out.write_all(to_csv([columns(LABEL_COLUMNS).into_iter().chain(names)]).as_bytes())?;

    let labels: Vec<Cow<str>> = classes.iter().map(|class| field(class)).collect();
    write_lines(out, labelling.rows().len(), 4 + scored, |index, text| {
        let row = labelling.row(index);
        text.extend(field(&id(labelling, index)).as_bytes());
        text.push(b',');
        text.extend(row.class.map_or("", |class| &labels[class]).as_bytes());
        text.push(b',');
        push_share(text, row.confidence);
        text.push(b',');
        text.extend(row.status.name().as_bytes());
        if extras.overlap {
            text.push(b',');
            push_share(text, row.overlap());
        }
        for &score in &row.scores[..scored] {
            text.push(b',');
            push_share(text, score);
        }
    })
}

/// Every given label, the most suspect first; with a column `outlier` if the method has such a score.
pub fn suspects_csv(labelling: &Labelling) -> String {
    let record = |suspect: &Suspect| {
        let classes = &labelling.set.classes;
        let mut cells = vec![
            id_cell(labelling, suspect.row),
            text_cell(labelling.row(suspect.row).label.unwrap_or_default()),
            text_cell(suspect.alternative.map_or("", |class| &classes[class])),
            format!("{:.6}", suspect.suspicion).into(),
        ];
        cells.extend(suspect.outlier.map(|score| format!("{score:.6}").into()));
        cells
    };
    let suspects = labelling.suspects.as_deref().unwrap_or_default();
    let mut header = columns(SUSPECT_COLUMNS);
    header.extend(
        suspects
            .first()
            .and_then(|first| first.outlier)
            .map(|_| "outlier".into()),
    );
    to_csv(once(header).chain(suspects.iter().map(record)))
}

/// The rows most worth labelling next, the best first.
pub fn suggestions_csv(labelling: &Labelling) -> String {
    let record = |&index: &usize| {
        let row = labelling.row(index);
        vec![
            id_cell(labelling, index),
            text_cell(row.label.unwrap_or_default()),
            format!("{:.4}", row.confidence).into(),
        ]
    };
    let records = labelling.suggestions.iter().flatten().map(record);
    to_csv(once(columns(SUGGESTION_COLUMNS)).chain(records))
}

fn columns(header: &str) -> Vec<Cow<'_, str>> {
    header.split(',').map(Cow::from).collect()
}

fn id_cell(labelling: &Labelling, row: usize) -> Cow<'static, str> {
    text_cell(&id(labelling, row)).into_owned().into()
}
