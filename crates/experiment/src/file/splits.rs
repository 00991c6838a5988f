//! A file of splits: which rows each one trains on, validates on and tests on.

use std::collections::HashMap;
use std::path::Path;

use semigraph_core::text::quoted;

use super::conditions::no_such_row;
use super::records::{self, as_whole};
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
    let labels = &draw.set.labels;
    let rows: HashMap<String, u32> = (0..labels.len())
        .map(|row| (draw.id(row), row as u32))
        .collect();
    let (mut splits, mut places) = (Vec::<Supplied>::new(), HashMap::<String, usize>::new());
    let mut lines = HashMap::new();
    let wanted: [&[&str]; 3] = [&["split", "fold"], &["id", "node", "row"], &["role"]];
    records::read(path, wanted, |line, [name, id, role]| {
        let name = as_whole(name);
        if name.is_empty() {
            return Err("`split` is blank; name or number the split on every line".into());
        }
        let &row = rows
            .get(id)
            .or_else(|| rows.get(as_whole(id)))
            .ok_or_else(|| {
                let (problem, advice) = no_such_row(&draw.set, id);
                format!("{problem}; {advice}")
            })?;
        let place = *places.entry(name.into()).or_insert(splits.len());
        if place == MAX_DRAWS as usize {
            return Err(format!("it passes the limit of {MAX_DRAWS} splits"));
        }
        if place == splits.len() {
            splits.push(Supplied {
                name: name.into(),
                ..Supplied::default()
            });
        }
        if let Some(earlier) = lines.insert((place as u32, row), line) {
            return Err(format!(
                "row `{id}` is in split {name} already, on line {earlier}; give it one role"
            ));
        }
        if labels[row as usize].is_none() {
            return Err(format!(
                "row `{id}` has no class; leave it out of the splits"
            ));
        }
        let split = &mut splits[place];
        match role.to_lowercase().as_str() {
            "train" | "training" => split.train.push(row),
            "validation" | "valid" | "val" => split.validation.push(row),
            "test" | "testing" => split.test.push(row),
            _ => {
                let role = quoted(role);
                return Err(format!("{role} is no role; use train, validation or test"));
            }
        }
        Ok(())
    })?;
    if splits.is_empty() {
        return Err("it has a header but no splits".into());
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
