//! Text tables whose first lines declare their layout: those of KONECT, word2vec and Orange.

use itertools::Itertools;

use super::layout::Layout;
use super::sniff::{Record, plain, usual_width};
use crate::table::Column;
use crate::{Line, Role, lines};

/// The layout, if the file declares one.
pub fn layout(text: &str, sample: &[Record]) -> Option<Layout> {
    konect(text, sample)
        .or_else(|| word2vec(text, sample))
        .or_else(|| orange(text))
}

/// `% sym unweighted` or the like, then edges with an optional weight and time.
fn konect(text: &str, sample: &[Record]) -> Option<Layout> {
    let kind = text.strip_prefix('%')?.split_whitespace().next()?;
    let names = match kind {
        "sym" | "asym" => ["source", "target", "weight", "time"],
        "bip" => ["left", "right", "weight", "time"],
        _ => return None,
    };
    let roles = [Role::End, Role::End, Role::Weight, Role::Unused];
    let columns = names
        .into_iter()
        .zip(roles)
        .map(|(name, role)| Column::named(name).declared(role));
    Some(Layout {
        columns: columns.take(usual_width(&plain(sample)).max(2)).collect(),
        has_header: true,
        above: vec![Line::Header],
        is_bipartite: kind == "bip",
        is_directed: kind == "asym",
        ..Layout::default()
    })
}

/// The numbers of rows and of dimensions, then a name and its vector on each line.
fn word2vec(text: &str, sample: &[Record]) -> Option<Layout> {
    let [first, second, ..] = sample else {
        return None;
    };
    let [rows, dimensions] = first
        .fields
        .as_array()?
        .each_ref()
        .map(|it| it.parse::<usize>().ok());
    let width = second.fields.len();
    let fits =
        width > 3 && dimensions? == width - 1 && rows? == lines::breaks(text.trim_end().as_bytes());
    fits.then(|| Layout {
        columns: (0..width)
            .map(|at| Column::default().declared((at == 0).then_some(Role::Identifier)))
            .collect(),
        above: vec![Line::Header],
        ..Layout::default()
    })
}

/// Three lines: names, types, and flags such as `class` or `meta`.
fn orange(text: &str) -> Option<Layout> {
    let rows = lines::numbered(text).map(|(_, line)| line.split('\t').map(str::trim).collect_vec());
    let [names, types, flags] = { rows }.next_array()?;
    let is_type = |kind: &&str| {
        [
            "continuous",
            "discrete",
            "string",
            "time",
            "c",
            "d",
            "s",
            "t",
        ]
        .contains(kind)
    };
    let is_flag =
        |flag: &&str| ["", "class", "meta", "ignore", "weight", "c", "m", "i", "w"].contains(flag);
    let is_orange = names.len() > 1
        && types.len() == names.len()
        && types.iter().any(is_type)
        && types
            .iter()
            .all(|kind| is_type(kind) || kind.is_empty() || kind.contains(' '))
        && flags.iter().all(|flag| is_flag(flag) || flag.contains('='))
        && flags.iter().any(|flag| flag.len() != 1);
    let column = |(at, name)| {
        Column::named(name).declared(
            match (types[at], flags.get(at).copied().unwrap_or_default()) {
                (_, "class" | "c") => Some(Role::Label),
                ("string" | "s", "" | "meta" | "m") => Some(Role::Codes),
                (_, "meta" | "m" | "ignore" | "i" | "weight" | "w") => Some(Role::Unused),
                ("time" | "t", _) => Some(Role::Time),
                ("continuous" | "c" | "", _) => None,
                _ => Some(Role::Categories(0)),
            },
        )
    };
    is_orange.then(|| Layout {
        columns: names.into_iter().enumerate().map(column).collect(),
        has_header: true,
        above: vec![Line::Header; 3],
        ..Layout::default()
    })
}
