//! Counts, lists and users' text as they read in a sentence.

use std::borrow::Cow;

/// `12,000`.
pub fn number(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", number(count / 1000), count % 1000),
    }
}

/// `1 trial`, `12,000 trials`.
pub fn counted(count: usize, noun: &str) -> String {
    counted_as(count, noun, &format!("{noun}s"))
}

/// [`counted`], for a noun with another plural.
pub fn counted_as(count: usize, one: &str, many: &str) -> String {
    format!("{} {}", number(count), if count == 1 { one } else { many })
}

/// `A, B and C`. A list that is more than one item longer than `most` ends with a count.
pub fn listed<S: Into<String>>(items: impl IntoIterator<Item = S>, most: usize) -> String {
    let mut items = items.into_iter().map(S::into).fuse();
    let mut shown: Vec<String> = items.by_ref().take(most.saturating_add(1)).collect();
    if let rest @ 1.. = items.count() {
        shown[most] = format!("{} others", number(rest + 1));
    }
    match shown.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// A user's text in quotes: short, and without control characters.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String = text.chars().take(LONGEST).collect();
    let more = if shown.len() < text.len() { "…" } else { "" };
    format!("{:?}", shown + more)
}

/// A user's text as a CSV field, behind an apostrophe if a spreadsheet would evaluate it.
///
/// ```
/// use semigraph_core::text::text_cell;
///
/// assert_eq!(text_cell("=1+1"), "'=1+1");
/// assert_eq!(text_cell("1+1"), "1+1");
/// assert_eq!(text_cell("-1"), "-1");
/// ```
pub fn text_cell(text: &str) -> Cow<'_, str> {
    let is_harmless =
        || matches!(text, "+" | "-") || text.replace(',', ".").parse().is_ok_and(f64::is_finite);
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_harmless() {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_never_stands_for_a_single_item() {
        assert_eq!(listed(["a"], 2), "a");
        assert_eq!(listed(["a", "b", "c"], 2), "a, b and c");
        assert_eq!(listed(["a", "b", "c", "d"], 2), "a, b and 2 others");
        assert_eq!(counted(1_002_003, "row"), "1,002,003 rows");
    }
}
