//! A file of splits: which rows each one trains on, validates on and tests on.

use std::collections::HashMap;
use std::path::Path;

use semigraph_core::text::quoted;

use super::conditions::no_such_row;
use super::records::{self, Record};
use super::values::MAX_DRAWS;
use crate::experiment::Draw;
use crate::question::Role;

/// The rows of one split, ascending.
#[derive(Default)]
pub(super) struct Supplied {
    pub name: String,
    pub train: Vec<u32>,
    pub validation: Vec<u32>,
    pub test: Vec<u32>,
}

/// The splits in the order of their first lines, or what is wrong and where.
pub(super) fn read(path: &Path, draw: &Draw) -> Result<Vec<Supplied>, String> {
    let records = records::read(
        path,
        [&["split", "fold"], &["id", "node", "row"], &["role"]],
    )?;
    let labels = &draw.set.labels;
    let rows: HashMap<String, usize> = (0..labels.len()).map(|row| (draw.id(row), row)).collect();
    let (mut splits, mut places, mut lines) =
        (Vec::<Supplied>::new(), HashMap::new(), HashMap::new());
    for Record {
        line,
        cells: [name, id, role],
    } in &records.lines
    {
        let at_line = |problem: String| format!("line {line}: {problem}");
        if name.is_empty() {
            return Err(at_line(
                "`split` is blank; name or number the split on every line".into(),
            ));
        }
        let &row = rows.get(id).ok_or_else(|| {
            let (problem, advice) = no_such_row(&draw.set, id);
            at_line(format!("{problem}; {advice}"))
        })?;
        let place = *places.entry(name).or_insert(splits.len());
        if place == splits.len() {
            splits.push(Supplied {
                name: name.clone(),
                ..Supplied::default()
            });
        }
        if let Some(earlier) = lines.insert((place, row), line) {
            return Err(at_line(format!(
                "row `{id}` is in split {name} already, on line {earlier}; give it one role"
            )));
        }
        if labels[row].is_none() {
            return Err(at_line(format!(
                "row `{id}` has no class; leave it out of the splits"
            )));
        }
        let split = &mut splits[place];
        let members = match role.to_lowercase().as_str() {
            "train" | "training" => &mut split.train,
            "validation" | "valid" | "val" => &mut split.validation,
            "test" | "testing" => &mut split.test,
            _ => {
                return Err(at_line(format!(
                    "{} is no role; use train, validation or test",
                    quoted(role)
                )));
            }
        };
        members.push(row as u32);
    }
    if !(1..=MAX_DRAWS as usize).contains(&splits.len()) {
        return Err(format!(
            "it has {} splits; give from 1 to {MAX_DRAWS}",
            splits.len()
        ));
    }
    for split in &mut splits {
        split.validation.sort_unstable();
        for (role, rows) in [
            (Role::Train, &mut split.train),
            (Role::Test, &mut split.test),
        ] {
            rows.sort_unstable();
            if rows.is_empty() {
                return Err(format!(
                    "split {} has no {} row; list at least one",
                    split.name,
                    role.name()
                ));
            }
        }
    }
    Ok(splits)
}
