//! NetworkX's default edge list, whose attributes are Python dictionaries: `a b {'weight': 2.0}`.

use rayon::prelude::*;

use super::delimited;
use crate::error::Result;
use crate::table::Table;
use crate::{ReadOptions, lines};

/// The separator, if the first line that is no comment is two names and a dictionary.
pub fn separator(text: &str) -> Option<char> {
    let (ends, _) = split(lines::first_content(text, '#'), "")?;
    let separator = ends.chars().next_back()?;
    (" \t,;|".contains(separator) && ends.matches(separator).count() == 2).then_some(separator)
}

/// Rewrites each line with its weight in place of the dictionary, so that lines keep their numbers.
pub fn read(text: &str, separator: char, options: &ReadOptions) -> Result<Table> {
    // Where no edge has the attribute, the column keeps a name that the option will not find.
    let names = options
        .weight
        .as_deref()
        .into_iter()
        .chain(["weight", "value"]);
    let name = { names }
        .find(|name| text.contains(&format!("'{name}':")))
        .unwrap_or("weight");
    let key = format!("'{name}':");
    let rewrite = |block: std::ops::Range<usize>| {
        let mut plain = String::with_capacity(block.len());
        for (_, line) in lines::numbered(&text[block]) {
            let (ends, weight) = split(line, &key).unwrap_or((line, ""));
            plain.extend([ends, weight, "\n"]);
        }
        plain
    };
    let blocks = lines::blocks(text.as_bytes(), 0, lines::BLOCK);
    let plain: String = blocks.into_par_iter().map(rewrite).collect();
    let options = ReadOptions {
        header: Some(false),
        decimal: Some('.'),
        separator: Some(separator.into()),
        ..ReadOptions::default()
    };
    let mut table = delimited::read(plain, &options)?;
    for (column, name) in table.columns.iter_mut().zip(["source", "target", name]) {
        column.name = name.into();
    }
    table.has_header = true;
    Ok(table)
}

/// What stands before the dictionary, and the weight in it; 1 if it has none, as in NetworkX.
fn split<'a>(line: &'a str, key: &str) -> Option<(&'a str, &'a str)> {
    let (ends, attributes) = line.trim_end().strip_suffix('}')?.split_once('{')?;
    if !attributes.is_empty() && !attributes.starts_with('\'') {
        return None;
    }
    let mut pairs = attributes.split(',');
    let weight = pairs
        .find_map(|pair| pair.trim_start().strip_prefix(key))
        .unwrap_or("1");
    // NumPy's numbers are written as `np.float64(2.0)`.
    let weight = weight.rsplit('(').next()?.trim_matches([' ', ')', '\'']);
    Some((ends, weight))
}
