//! libsvm's text format: a label, then `index:value` pairs.

use super::array::{Array, Values};
use crate::error::{Result, refuse};
use crate::lines;
use semigraph_core::text::quoted;

/// Whether the first line with more than a label is all pairs.
pub fn recognises(text: &str) -> bool {
    let mut lines = lines::numbered(text).take(100).map(|(_, line)| split(line));
    lines
        .find(|(_, pairs)| pairs.clone().next().is_some())
        .is_some_and(|(label, pairs)| {
            // A comma marks CSV with a time of day, as in `2024-01-02,a 12:30`.
            !label.contains([',', ';']) && pairs.take(100).all(|token| pair(token).is_some())
        })
}

/// Reads the features as `X` and the labels as `y`. A row without a label is unlabelled.
pub fn read(text: &str) -> Result<Vec<Array>> {
    let (mut labels, mut entries) = (Vec::new(), Vec::new());
    for (number, line) in lines::numbered(text) {
        let (label, pairs) = split(line);
        let start = entries.len();
        for token in pairs {
            let Some((column, value)) = pair(token) else {
                refuse!(at number, "{} is not an index, a colon and a finite number, as in 3:0.5", quoted(token));
            };
            entries.push((labels.len() as u32, column, value));
        }
        let row = &mut entries[start..];
        row.sort_by_key(|entry| entry.1);
        if let Some(twins) = row.windows(2).find(|twins| twins[0].1 == twins[1].1) {
            refuse!(at number, "index {} appears twice; keep one", twins[0].1);
        }
        if !label.is_empty() || !row.is_empty() {
            labels.push(label.to_owned());
        }
    }
    // Indices start at 1, but scikit-learn writes them from 0.
    if entries.iter().all(|entry| entry.1 > 0) {
        entries.iter_mut().for_each(|entry| entry.1 -= 1);
    }
    let columns = entries
        .iter()
        .map(|entry| entry.1 as usize + 1)
        .max()
        .unwrap_or(0);
    let rows = labels.len();
    Ok(vec![
        Array::new("X", rows, columns, Values::Sparse(entries)),
        Array::new("y", rows, 1, Values::Text(labels)),
    ])
}

/// A line's label, which may be empty, and its pairs.
fn split(line: &str) -> (&str, impl Iterator<Item = &str> + Clone) {
    let content = line.split_once('#').map_or(line, |(content, _)| content);
    let mut tokens = content.split_ascii_whitespace().peekable();
    let label = tokens
        .next_if(|token| !token.contains(':'))
        .unwrap_or_default();
    (label, tokens.filter(|token| !token.starts_with("qid:")))
}

fn pair(token: &str) -> Option<(u32, f64)> {
    let (index, value) = token.split_once(':')?;
    Some((
        index.parse().ok()?,
        fast_float2::parse(value)
            .ok()
            .filter(|value: &f64| value.is_finite())?,
    ))
}
