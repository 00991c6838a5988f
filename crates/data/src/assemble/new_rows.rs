//! A table whose columns get the roles that they had in another.

use std::collections::HashSet;

use crate::error::{Result, refuse};
use crate::table::Table;
use crate::{Encoder, ReadOptions, Reason, Role, Schema};

/// How the earlier rows were read, and what made their features.
pub type Precedent<'a> = (&'a Schema, &'a Encoder);

/// The options for text whose first line names the model's columns. A few rows of prose do not show
/// by themselves that they have a header, or what separates their cells.
pub fn headed(bytes: &[u8], schema: &Schema, options: &ReadOptions) -> Option<ReadOptions> {
    let line = str::from_utf8(bytes.split(|&byte| byte == b'\n').next()?).ok()?;
    let cells = line.split([',', ';', '\t', '|']);
    let cells: HashSet<_> = cells
        .map(|cell| cell.trim_matches([' ', '"', '\r', '\u{feff}']))
        .collect();
    let is_there = |(name, _): (&str, _)| !name.is_empty() && cells.contains(name);
    schema
        .encoder
        .as_ref()?
        .columns()
        .all(is_there)
        .then(|| ReadOptions {
            header: options.header.or(Some(true)),
            separator: options
                .separator
                .clone()
                .or((cells.len() == 1).then(|| "tab".into())),
            ..options.clone()
        })
}

/// Gives the features, and unless an option names them the labels and ids, the columns that they had.
pub fn give_roles(
    table: &mut Table,
    precedent @ (schema, _): Precedent,
    options: &ReadOptions,
) -> Result<()> {
    let (encoder, gone) = fitted_to(table, precedent)?;
    encoder.claim(table)?;
    for (stated, own, role) in [
        (&options.label, &schema.label, Role::Label),
        (&options.id, &schema.id, Role::Id),
    ] {
        let found =
            own.as_ref()
                .filter(|_| stated.is_none())
                .and_then(|(name, position)| match (&**name, gone) {
                    ("", _) if !is_unnamed(&encoder) => None,
                    ("", Some(gone)) if gone == *position => None,
                    ("", _) => position
                        .checked_sub(1 + usize::from(gone.is_some_and(|gone| gone < *position))),
                    (name, _) => table.named(|other| other == name).first().copied(),
                });
        if let Some(column) = found.filter(|&column| column < table.width()) {
            table.assign(column, role, Reason::Name);
        }
    }
    Ok(())
}

/// The encoder for a table that has its roles, or that holds the attributes of vertices.
pub fn encoder(table: &mut Table, precedent: Precedent) -> Result<Encoder> {
    let (encoder, _) = fitted_to(table, precedent)?;
    if table.holds_attributes {
        encoder.claim(table)?;
    }
    Ok(encoder)
}

/// Without names, the only column that may be missing is that of the labels. Its position comes too.
fn fitted_to(table: &Table, (schema, encoder): Precedent) -> Result<(Encoder, Option<usize>)> {
    let (mut encoder, width) = (encoder.clone(), table.width());
    if !is_unnamed(&encoder) || schema.width == 0 || width == schema.width {
        return Ok((encoder, None));
    }
    let Some(&(_, position)) = schema.label.as_ref().filter(|_| width + 1 == schema.width) else {
        refuse!(
            "the model's columns have no names, so new rows need its {} columns, but these have {width}",
            schema.width
        )
    };
    encoder.close_gap(position.saturating_sub(1));
    Ok((encoder, Some(position)))
}

fn is_unnamed(encoder: &Encoder) -> bool {
    encoder.columns().all(|(name, _)| name.is_empty())
}
