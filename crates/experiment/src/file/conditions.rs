//! What a column's runs are told: which labels and how many wrong ones, or the number of communities.

use std::fmt;

use itertools::Itertools;
use semigraph_core::parameters::{Value, suggest};
use semigraph_data::{DataSet, draw_per_class, draw_split};

use super::entry::{Entry, Fault, Section};
use super::sweep;
use crate::results::{Count, TaskKind};

/// Each data set gets one column for each of these.
#[derive(Clone, PartialEq)]
pub(super) enum Condition {
    Labels {
        budget: Budget,
        wrong_percent: f64,
    },
    /// A file lists the labelled rows.
    Supplied {
        wrong_percent: f64,
    },
    Communities(Count),
}

#[derive(Clone, PartialEq)]
pub(super) enum Budget {
    Count(u64),
    Percent(f64),
    PerClass(u64),
    /// The ids of the rows.
    Given(Vec<String>),
}

/// The conditions of a data set that brings its own splits.
pub(super) fn supplied<'a>(
    section: &Section<'a>,
) -> Result<Vec<(Option<Entry<'a>>, Condition)>, Fault> {
    let shares = distinct_or(section, "wrong", 0.0, wrong_percentages)?;
    let condition = |(entry, wrong_percent)| (entry, Condition::Supplied { wrong_percent });
    Ok(shares.into_iter().map(condition).collect())
}

/// The conditions of any other, each with the value to blame if it does not suit the data set.
pub(super) fn read<'a>(
    section: &Section<'a>,
    task: TaskKind,
) -> Result<Vec<(Option<Entry<'a>>, Condition)>, Fault> {
    if task == TaskKind::Communities {
        let advice = "communities are found without labels; remove it";
        section.refuse(&["labelled", "given", "wrong"], advice)?;
        let counts = distinct_or(section, "count", Count::Known, |entry| {
            Ok(vec![count(entry)?])
        })?;
        let condition = |(entry, count)| (entry, Condition::Communities(count));
        return Ok(counts.into_iter().map(condition).collect());
    }
    section.refuse(
        &["count"],
        "add `task = \"communities\"` at the top of the file",
    )?;
    let budgets = match section.get("given") {
        Some(entry) => {
            section.refuse(
                &["labelled"],
                "`given` names the labelled rows already; keep one of them",
            )?;
            let ids = entry.items()?.into_iter().map(Entry::word).try_collect()?;
            vec![(Some(entry), Budget::Given(ids))]
        }
        None => {
            section.required(
                "labelled",
                "the number of labelled rows, such as `labelled = 10`",
            )?;
            distinct_or(section, "labelled", Budget::Count(0), Budget::read)?
        }
    };
    let shares = distinct_or(section, "wrong", 0.0, wrong_percentages)?;
    let condition = |((entry, budget), (_, wrong_percent))| {
        (
            entry,
            Condition::Labels {
                budget,
                wrong_percent,
            },
        )
    };
    Ok(budgets
        .into_iter()
        .cartesian_product(shares)
        .map(condition)
        .collect())
}

/// The values that the items under `key` stand for.
fn distinct_or<'a, T: PartialEq>(
    section: &Section<'a>,
    key: &str,
    default: T,
    expand: impl Fn(Entry<'a>) -> Result<Vec<T>, Fault>,
) -> Result<Vec<(Option<Entry<'a>>, T)>, Fault> {
    let Some(entry) = section.get(key) else {
        return Ok(vec![(None, default)]);
    };
    let mut values: Vec<(Option<Entry<'a>>, T)> = Vec::new();
    for item in entry.items()? {
        for value in expand(item)? {
            if values.iter().any(|(_, earlier)| *earlier == value) {
                return Err(item.fault(
                    format!("this value of `{key}` is listed twice"),
                    "remove one",
                ));
            }
            values.push((Some(item), value));
            sweep::limit_columns(values.len(), entry.span())?;
        }
    }
    Ok(values)
}

fn count(entry: Entry<'_>) -> Result<Count, Fault> {
    match entry.text() {
        Ok(_) => entry.one_of(&[("known", Count::Known), ("estimated", Count::Estimated)]),
        Err(_) => Ok(Count::Fixed(entry.whole(1..=u32::MAX.into())? as usize)),
    }
}

fn wrong_percentages(entry: Entry<'_>) -> Result<Vec<f64>, Fault> {
    let of_share = |share: f64| sweep::tidy(100.0 * share);
    let percentages = match entry.scalar() {
        _ if entry.is_table() => Some(
            sweep::range(entry, false)?
                .into_iter()
                .map(of_share)
                .collect(),
        ),
        Some(Value::String(text)) => number_before(&text, "%").map(|percent| vec![percent]),
        other => other.and_then(|share| Some(vec![of_share(share.as_f64()?)])),
    };
    let are_shares = |all: &Vec<f64>| all.iter().all(|percent| (0.0..=100.0).contains(percent));
    (percentages.filter(are_shares))
        .ok_or_else(|| entry.expected("a share from 0 to 1, or a percentage such as \"20%\""))
}

fn number_before<T: std::str::FromStr>(text: &str, unit: &str) -> Option<T> {
    text.trim().strip_suffix(unit)?.trim().parse().ok()
}

/// The row with this id, or with this number if rows have no ids.
pub(super) fn row_named(set: &DataSet, id: &str) -> Result<usize, (String, String)> {
    let rows = set.labels.len();
    let found = match &set.ids {
        Some(ids) => ids.iter().position(|other| other == id),
        None => id
            .parse()
            .ok()
            .filter(|number| (1..=rows).contains(number))
            .map(|number: usize| number - 1),
    };
    found.ok_or_else(|| no_such_row(set, id))
}

/// The problem and its fix.
pub(super) fn no_such_row(set: &DataSet, id: &str) -> (String, String) {
    let rows = set.labels.len();
    let advice = match &set.ids {
        Some(ids) if rows <= 100 => suggest(id, ids.iter().map(String::as_str)),
        Some(ids) => format!("use an id such as `{}`", ids[0]),
        None => format!("use a number from 1 to {rows}"),
    };
    (format!("there is no row `{id}`"), advice)
}

impl Budget {
    fn read(entry: Entry<'_>) -> Result<Vec<Self>, Fault> {
        if entry.is_table() {
            let counts = sweep::range(entry, true)?
                .into_iter()
                .map(|count| count as u64);
            return Ok(counts.dedup().map(Self::Count).collect());
        }
        let budget = match entry.scalar() {
            Some(Value::String(text)) => number_before(&text, "%")
                .filter(|&percent| percent > 0.0 && percent < 100.0)
                .map(Self::Percent)
                .or(number_before(&text, "per class").map(Self::PerClass)),
            other => other.and_then(|value| value.as_u64()).map(Self::Count),
        };
        budget.map(|budget| vec![budget]).ok_or_else(|| {
            entry.expected(
                "a count such as 10, a share below 100% such as \"1%\", or \"5 per class\"",
            )
        })
    }

    /// How many labels it means, or the problem and its fix.
    pub fn count_in(&self, set: &DataSet, name: &str) -> Result<usize, (String, String)> {
        let (known, classes) = (set.labels.iter().flatten().count(), set.classes.len());
        let count = match self {
            Self::Count(count) => *count as usize,
            Self::Percent(percent) => (percent / 100.0 * known as f64).round() as usize,
            Self::PerClass(count) => (*count as usize).saturating_mul(classes),
            Self::Given(ids) => ids.len(),
        };
        if count >= known {
            let problem = format!(
                "{count} labels leave no row to test: {name} has {known} rows of known class"
            );
            Err((problem, "label fewer rows".into()))
        } else if count < classes {
            Err((
                format!("{count} labels cannot hold the {classes} classes of {name}"),
                format!("label at least {classes} rows"),
            ))
        } else {
            Ok(count)
        }
    }

    /// The `count` rows that one split labels.
    pub fn rows(&self, set: &DataSet, count: usize, seed: u64) -> Result<Vec<u32>, String> {
        let drawn = match self {
            Self::Count(_) | Self::Percent(_) => draw_split(&set.labels, count, seed),
            Self::PerClass(each) => draw_per_class(&set.labels, *each as usize, seed),
            Self::Given(ids) => return ids.iter().map(|id| labelled_row(set, id)).collect(),
        };
        drawn.map_err(|error| error.to_string())
    }
}

fn labelled_row(set: &DataSet, id: &str) -> Result<u32, String> {
    let row = row_named(set, id).map_err(|(problem, advice)| format!("{problem}; {advice}"))?;
    let known = set.labels[row].map(|_| row as u32);
    known.ok_or_else(|| format!("row `{id}` has no class; choose another"))
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(f, "{count}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
            Self::PerClass(count) => write!(f, "{count} per class"),
            Self::Given(ids) => write!(f, "{}", ids.len()),
        }
    }
}
