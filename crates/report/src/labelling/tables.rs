//! The tables.

use std::borrow::Cow;
use std::io::{self, Write};
use std::iter::once;

use itertools::Itertools;
use semigraph_data::{Field, Role, SUGGESTIONS, Sheet, TableFormat, write_table};
use semigraph_learn::labelling::{Labelled, LabelledRow, Labelling, Suspect};

use super::id;
use crate::spreadsheet::{field, push_share, text_cell, to_csv, write_lines};

/// The first columns of [`write_labels`].
pub const LABEL_COLUMNS: &str = "id,label,confidence,status";
/// The first columns of [`suspects_csv`].
pub const SUSPECT_COLUMNS: &str = "id,label,alternative,suspicion";
/// The first columns of [`suggestion_fields`].
pub const SUGGESTION_COLUMNS: &str = "id,guess,confidence";

/// Of a table with more columns, suggestions leave out the numeric ones.
const MOST_SHOWN: usize = 100;

/// Which columns follow [`LABEL_COLUMNS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Extras {
    /// `overlap`.
    pub overlap: bool,
    /// `score_<class>` for each class.
    pub scores: bool,
}

/// Writes one line of CSV for each row of the input, in order, below a header.
pub fn write_labels(
    labelling: &dyn Labelled,
    extras: Extras,
    mut out: impl Write,
) -> io::Result<()> {
    let classes = &labelling.set().classes;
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
    write_lines(
        out,
        labelling.set().labels.len(),
        4 + scored,
        |index, text| {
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
        },
    )
}

/// The columns of [`write_labels`], for any format.
pub fn label_fields(labelling: &dyn Labelled, extras: Extras) -> Vec<Field> {
    let (all, classes) = (0..labelling.set().labels.len(), &labelling.set().classes);
    let rows = all.clone().map(|row| labelling.row(row)).collect_vec();
    let mut fields = vec![
        Field::names("id", Role::Id, all.map(|row| id(labelling, row))),
        label_field("label", &rows),
    ];
    fields.extend(judgements(&rows));
    fields.extend((extras.overlap).then(|| share_field("overlap", &rows, &|row| row.overlap())));
    for (class, name) in classes.iter().enumerate().filter(|_| extras.scores) {
        fields.push(share_field(&format!("score_{name}"), &rows, &|row| {
            row.scores[class]
        }));
    }
    fields
}

/// The user's own table with its labels filled in, then `confidence` and `status`.
pub fn filled_fields(labelling: &dyn Labelled, sheet: &Sheet) -> Vec<Field> {
    let all = (0..labelling.set().labels.len()).collect_vec();
    let rows = all.iter().map(|&row| labelling.row(row)).collect_vec();
    let mut fields = sheet.fields(&all);
    fields.retain(|field| field.role != Some(Role::Output));
    match fields
        .iter_mut()
        .find(|field| field.role == Some(Role::Label))
    {
        Some(own) => *own = label_field(&own.name, &rows),
        None => fields.push(label_field("label", &rows)),
    }
    fields.extend(judgements(&rows));
    fields
}

fn label_field(name: &str, rows: &[LabelledRow]) -> Field {
    Field::names(
        name,
        Role::Label,
        rows.iter().map(|row| row.label.unwrap_or_default()),
    )
}

fn judgements(rows: &[LabelledRow]) -> [Field; 2] {
    [
        share_field("confidence", rows, &|row| row.confidence),
        Field::texts("status", rows.iter().map(|row| row.status.name())),
    ]
}

/// To six decimals, as in [`write_labels`].
fn share_field(name: &str, rows: &[LabelledRow], share: &dyn Fn(&LabelledRow) -> f64) -> Field {
    Field::numbers(
        name,
        rows.iter().map(|row| (share(row) * 1e6).round() / 1e6),
    )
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

/// The rows most worth labelling next, the best first: each with a blank `label` to fill in, and
/// then its own columns if there is a `sheet`.
pub fn suggestion_fields(labelling: &Labelling, sheet: Option<&Sheet>) -> Vec<Field> {
    let chosen = labelling.suggestions.as_deref().unwrap_or_default();
    let rows = chosen.iter().map(|&row| labelling.row(row)).collect_vec();
    let [id_name, guess, confidence, label] = SUGGESTIONS;
    let mut fields = vec![
        Field::texts(id_name, chosen.iter().map(|&row| id(labelling, row))),
        label_field(guess, &rows),
        Field::numbers(
            confidence,
            rows.iter().map(|row| (row.confidence * 1e4).round() / 1e4),
        ),
        Field::texts(label, chosen.iter().map(|_| "")),
    ];
    let own = sheet.map_or_default(|sheet| sheet.fields(chosen));
    let is_wide = own.len() > MOST_SHOWN;
    fields.extend(own.into_iter().filter(|field| match field.role {
        Some(Role::Id | Role::Label | Role::Output) => false,
        Some(Role::Numbers | Role::Constant) => !is_wide,
        _ => true,
    }));
    fields
}

/// [`suggestion_fields`] without a sheet, as CSV.
pub fn suggestions_csv(labelling: &Labelling) -> String {
    let mut bytes = Vec::new();
    write_table(
        suggestion_fields(labelling, None),
        TableFormat::CSV,
        &mut bytes,
    )
    .expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("the fields are UTF-8")
}

fn columns(header: &str) -> Vec<Cow<'_, str>> {
    header.split(',').map(Cow::from).collect()
}

fn id_cell(labelling: &Labelling, row: usize) -> Cow<'static, str> {
    text_cell(&id(labelling, row)).into_owned().into()
}
