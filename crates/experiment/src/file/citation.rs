//! A file of scores that were computed elsewhere, and their unit.

use super::entry::{Entry, Fault, Section};
use super::keys::Keys;
use super::values::UNITS;
use crate::results::Score;

/// A file name, or a table with its `path` and what it holds.
pub(super) struct Citation<'a> {
    entry: Entry<'a>,
    pub name: &'a str,
    pub details: Section<'a>,
}

impl<'a> Citation<'a> {
    pub fn read(entry: Entry<'a>, keys: &Keys) -> Result<Self, Fault> {
        let details = entry.section().unwrap_or(Section::empty(entry.span()));
        details.allow(keys)?;
        let path = match entry.is_table() {
            true => details.required("path", "the file")?,
            false => entry,
        };
        Ok(Self {
            entry,
            name: path.text()?,
            details,
        })
    }

    /// What turns one of these `values` of `score` into the ranked score.
    pub fn converter(
        &self,
        values: &[f64],
        score: Score,
        ranked: Score,
    ) -> Result<impl Fn(f64) -> f64 + use<>, Fault> {
        let Self {
            entry,
            name,
            details,
        } = self;
        if score == Score::Seconds || score.converted(0.0, ranked).is_none() {
            let problem = format!(
                "{name} holds `{}`, which cannot join a table of `{}`",
                score.name(),
                ranked.name()
            );
            return Err(entry.fault(
                problem,
                "rank by the score that it holds; times from elsewhere cannot be compared",
            ));
        }
        let stated = details.optional("unit", |unit| unit.one_of(&UNITS))?;
        let are_small =
            values.iter().all(|&value| value <= 1.0) && values.iter().any(|&value| value > 0.0);
        if score.is_percentage() && are_small && stated.is_none() {
            let advice = format!(
                "say which: `{} = {{ path = \"{name}\", unit = \"fraction\" }}`, or \"percent\"",
                entry.key()
            );
            return Err(entry.fault(
                format!("no score in {name} is above 1, so they may be fractions or percentages"),
                advice,
            ));
        }
        let factor = stated.map_or(1.0, |points: f64| points * score.point());
        let range = if score.is_percentage() {
            0.0..=100.0
        } else {
            -1.0..=1.0
        };
        if let Some(value) = values
            .iter()
            .find(|&value| !range.contains(&(factor * value)))
        {
            let problem = format!(
                "{name} has the score {value}, which `{}` cannot be",
                score.name()
            );
            return Err(entry.fault(problem, "check the file, and its `unit`"));
        }
        Ok(move |value: f64| {
            let value = if factor == 1.0 {
                value
            } else {
                score.rounded(factor * value)
            };
            score.converted(value, ranked).unwrap_or(value)
        })
    }
}
