//! `[curve]`: which columns are points of one curve. A method's parameter first becomes columns.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use semigraph_core::parameters::{Value, suggest};

use super::entry::{Entry, Fault, Section};
use super::{keys, sweep};
use crate::candidate::GridPoint;
use crate::experiment::{Coordinate, Row, SplitColumn};
use crate::results::{Curve, Sweep};

pub(super) fn read(
    section: &Section<'_>,
    rows: &mut [Row],
    columns: &mut Vec<SplitColumn>,
) -> Result<Curve, Fault> {
    section.allow(&keys::curve())?;
    let entry = section.required("over", "the key to sweep, as in `over = \"lambda\"`")?;
    let wanted = entry.text()?;
    let coordinates = columns.iter().flat_map(|column| &column.coordinates);
    let of_columns = coordinates
        .map(|each| each.key.clone())
        .unique()
        .collect_vec();
    let of_rows = rows.iter().flat_map(searched_keys).unique().collect_vec();
    let keys = || of_columns.iter().chain(&of_rows).map(String::as_str);
    let named = |name: &str| keys().find(|key| *key == name);
    let Some(over) = named(wanted).or(named(&format!("graph.{wanted}"))) else {
        let advice = match keys().next() {
            Some(_) => suggest(wanted, keys()),
            None => "give it a list or a range, under `[data]` or in a `[[method]]`".into(),
        };
        return Err(entry.fault(format!("`{wanted}` does not take several values"), advice));
    };
    if of_columns.iter().all(|key| key != over) {
        spread_over_columns(entry, over, rows, columns)?;
    }
    Ok(Curve {
        over: over.into(),
        sweeps: sweeps(over, columns),
    })
}

fn values_of<'a>(grid: &'a [GridPoint], key: &str) -> Vec<&'a Value> {
    let values = grid.iter().filter_map(|point| point.settings.get(key));
    values.unique().collect()
}

fn searched_keys(row: &Row) -> Vec<String> {
    let in_grid = |grid: &Arc<[GridPoint]>| {
        let keys = grid.iter().flat_map(|point| point.settings.keys()).unique();
        keys.filter(|key| values_of(grid, key).len() > 1)
            .cloned()
            .collect_vec()
    };
    row.grids
        .iter()
        .dedup_by(|a, b| Arc::ptr_eq(a, b))
        .flat_map(in_grid)
        .collect()
}

/// Each value of `key` gets columns of its own. A row that does not vary it is the same in all of them.
fn spread_over_columns(
    entry: Entry<'_>,
    key: &str,
    rows: &mut [Row],
    columns: &mut Vec<SplitColumn>,
) -> Result<(), Fault> {
    let grids = rows.iter().flat_map(|row| {
        row.grids
            .iter()
            .map(move |grid| (row, values_of(grid, key)))
    });
    let varied = grids.filter(|(_, values)| values.len() > 1).collect_vec();
    let (first, values) = &varied[0];
    let is_alike = |others: &[&Value]| {
        others.len() == values.len() && others.iter().all(|other| values.contains(other))
    };
    if let Some((other, _)) = varied.iter().find(|(_, others)| !is_alike(others)) {
        let problem = format!(
            "`{}` and `{}` give `{key}` different values",
            first.name, other.name
        );
        return Err(entry.fault(problem, "use the same list or range in both"));
    }
    let values = values.iter().copied().cloned().collect_vec();
    sweep::limit_columns(columns.len() * values.len(), entry.span())?;
    for row in rows {
        let slice = |(grid, value): (&Arc<[GridPoint]>, &Value)| match values_of(grid, key).len() {
            0 | 1 => grid.clone(),
            _ => grid
                .iter()
                .filter(|point| point.settings.get(key) == Some(value))
                .cloned()
                .collect(),
        };
        row.grids = iproduct!(&row.grids, &values).map(slice).collect();
    }
    let at_value = |(column, (place, value)): (&SplitColumn, (usize, &Value))| {
        let mut column = column.clone();
        column.coordinates.push(Coordinate::new(key, value.clone()));
        column.summary.name = column.heading(None);
        column.grid = column.grid * values.len() + place;
        column
    };
    *columns = iproduct!(&*columns, values.iter().enumerate())
        .map(at_value)
        .collect();
    Ok(())
}

fn sweeps(over: &str, columns: &[SplitColumn]) -> Vec<Sweep> {
    let mut sweeps: Vec<Sweep> = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        let Some(swept) = column.coordinates.iter().find(|each| each.key == over) else {
            continue;
        };
        let (name, point) = (column.heading(Some(over)), (swept.value.clone(), index));
        match sweeps.iter_mut().find(|sweep| sweep.name == name) {
            Some(sweep) => sweep.points.push(point),
            None => sweeps.push(Sweep {
                name,
                points: vec![point],
            }),
        }
    }
    let number = |(value, _): &(Value, usize)| value.as_f64().unwrap_or(f64::INFINITY);
    for sweep in &mut sweeps {
        sweep.points.sort_by(|a, b| number(a).total_cmp(&number(b)));
    }
    sweeps
}
