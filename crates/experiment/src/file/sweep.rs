//! Values, lists and ranges, and the grid of their combinations.

use std::ops::Range;

use itertools::Itertools;
use semigraph_core::parameters::{Domain, Parameter, Settings, Value};

use super::entry::{Entry, Fault, Section};
use super::keys;

pub(super) const MAX_CANDIDATES: usize = 100_000;
const MAX_COLUMNS: usize = 2_000;

/// Every combination of the values that `section` gives for `parameters`.
pub(super) fn grid<'a>(
    section: &Section<'a>,
    parameters: &[Parameter],
) -> Result<Vec<Settings>, Fault> {
    let axis = |entry: Entry<'a>| {
        let parameter = parameters.iter().find(|each| each.key == entry.key())?;
        Some(values(entry, &parameter.domain).map(|values| (entry, values)))
    };
    combinations(section.entries().filter_map(axis))
}

/// Every combination of one value for each key; the last key varies fastest.
pub(super) fn combinations<'a>(
    keys: impl Iterator<Item = Result<(Entry<'a>, Vec<Value>), Fault>>,
) -> Result<Vec<Settings>, Fault> {
    let mut axes: Vec<Vec<(String, Value)>> = Vec::new();
    let mut size = 1;
    for key in keys {
        let (entry, values) = key?;
        size = values.len().saturating_mul(size);
        if size > MAX_CANDIDATES {
            return Err(too_many(entry));
        }
        axes.push(
            values
                .into_iter()
                .map(|value| (entry.key().into(), value))
                .collect(),
        );
    }
    Ok(axes
        .into_iter()
        .multi_cartesian_product()
        .map(Settings::from_iter)
        .collect())
}

pub(super) fn too_many(entry: Entry<'_>) -> Fault {
    entry.fault(
        format!("the row has more than {MAX_CANDIDATES} candidates"),
        "use a coarser grid",
    )
}

pub(super) fn limit_columns(columns: usize, place: Range<usize>) -> Result<(), Fault> {
    if columns <= MAX_COLUMNS {
        return Ok(());
    }
    let problem = format!("the table would have more than {MAX_COLUMNS} columns");
    Err(Fault::new(
        place,
        problem,
        "use fewer data sets or a coarser sweep",
    ))
}

pub(super) fn values(entry: Entry<'_>, domain: &Domain) -> Result<Vec<Value>, Fault> {
    let mut values = Vec::new();
    for item in entry.items()? {
        let written = match domain {
            Domain::Number { whole, .. } if item.is_table() => {
                range(item, *whole)?.into_iter().map(Value::from).collect()
            }
            _ => vec![
                item.scalar()
                    .ok_or_else(|| item.expected(&domain.to_string()))?,
            ],
        };
        for value in written {
            values.push(
                domain
                    .check(item.key(), &value)
                    .map_err(|error| item.fault(error.problem, error.advice.to_string()))?,
            );
        }
        if values.len() > MAX_CANDIDATES {
            return Err(too_many(entry));
        }
    }
    Ok(values.into_iter().unique().collect())
}

pub(super) fn range(entry: Entry<'_>, whole: bool) -> Result<Vec<f64>, Fault> {
    let section = entry.section()?;
    section.allow(&keys::range())?;
    let from = section
        .required("from", "`from`, the first value")?
        .number()?;
    let to = section.required("to", "`to`, the last value")?.number()?;
    let step = section.optional("step", Entry::number)?;
    let points = section.optional("points", |points| points.whole(2..=MAX_CANDIDATES as u64))?;
    let log = section.optional("log", Entry::switch)?.unwrap_or(false);
    if to < from {
        return Err(entry.fault(
            format!("the range runs backwards, from {from} to {to}"),
            "swap `from` and `to`",
        ));
    }
    match (step, points) {
        (Some(_), Some(_)) => {
            Err(entry.fault("a range has both `step` and `points`", "keep one of them"))
        }
        (_, Some(_)) if log && from <= 0.0 => {
            Err(entry.fault("a `log` range cannot reach 0", "start it above 0"))
        }
        (_, Some(points)) => Ok(spread(from, to, points, log)
            .map(|x| if whole { x.round() } else { x })
            .collect()),
        _ if log => Err(entry.fault(
            "a `log` range needs `points`",
            "say how many, as in `points = 10`",
        )),
        (None, _) if !whole => Err(entry.fault(
            "the range does not say how fine it is",
            "add `step` or `points`",
        )),
        (Some(step), _) if step <= 0.0 => {
            Err(entry.fault(format!("`step` cannot be {step}"), "use a number above 0"))
        }
        (step, _) => {
            let step = step.unwrap_or(1.0);
            let steps = tidy((to - from) / step).floor();
            if steps >= MAX_CANDIDATES as f64 {
                return Err(too_many(entry));
            }
            Ok((0..=steps as u32)
                .map(|at| tidy(from + f64::from(at) * step))
                .collect())
        }
    }
}

fn spread(from: f64, to: f64, points: u64, log: bool) -> impl Iterator<Item = f64> {
    (0..points).map(move |at| {
        let share = at as f64 / (points - 1) as f64;
        tidy(if log {
            from * libm::pow(to / from, share)
        } else {
            from + (to - from) * share
        })
    })
}

/// Rounds to 12 digits, so that 0.5 + 7 × 0.01 is the 0.57 that a user would type, and the same trial.
pub(super) fn tidy(value: f64) -> f64 {
    format!("{value:.11e}").parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use toml::de::DeTable;

    use super::*;

    fn expand(range_text: &str, whole: bool) -> Vec<f64> {
        let text = format!("x = {range_text}");
        let document = DeTable::parse(&text).unwrap();
        range(Section::top(document.get_ref()).get("x").unwrap(), whole).unwrap()
    }

    #[test]
    fn ranges_hold_both_ends() {
        assert_eq!(expand("{ from = 1, to = 4 }", true), [1.0, 2.0, 3.0, 4.0]);
        assert_eq!(
            expand("{ from = 0, to = 1, step = 0.4 }", false),
            [0.0, 0.4, 0.8]
        );
        assert_eq!(
            expand("{ from = 0, to = 1, points = 3 }", false),
            [0.0, 0.5, 1.0]
        );
        assert_eq!(
            expand("{ from = 0.01, to = 10, points = 4, log = true }", false),
            [0.01, 0.1, 1.0, 10.0]
        );
        assert_eq!(
            expand("{ from = 1, to = 10, points = 3, log = true }", true),
            [1.0, 3.0, 10.0]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn steps_land_on_the_decimals_that_a_user_would_type(from in 0..1000u32, step in 1..50u32, steps in 0..60u32) {
            let typed = |thousandths: u32| f64::from(thousandths) / 1000.0;
            let text = format!("{{ from = {}, to = {}, step = {} }}", typed(from), typed(from + steps * step), typed(step));
            let expected: Vec<f64> = (0..=steps).map(|at| typed(from + at * step)).collect();
            prop_assert_eq!(expand(&text, false), expected);
        }
    }
}
