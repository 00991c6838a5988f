//! Counts, rates and lists as they read in a sentence.

use itertools::Itertools;
use semigraph_core::text::number;
use semigraph_learn::labelling::ErrorRate;
use serde_json::{Map, Value};

use crate::document::{setting, visible};

const WIDTH: usize = 100;

/// The classes or suspects that a line spells out.
const SPELLED_OUT: usize = 6;

pub(crate) fn with_settings(name: &str, settings: &Map<String, Value>) -> String {
    let mut pairs = settings
        .iter()
        .map(|(key, value)| format!("{key}={}", setting(value)));
    match settings.is_empty() {
        true => name.into(),
        false => format!("{name} ({})", pairs.join(", ")),
    }
}

/// Whole percentages, unless the interval is narrow enough to deserve a decimal; it is rounded outwards.
pub(crate) fn rate(rate: ErrorRate, lead: &str) -> String {
    let (low, high) = rate.interval;
    let decimals = usize::from(high - low < 0.05);
    let unit = if decimals == 0 { 100.0 } else { 1000.0 };
    let (low, high) = ((low * unit).floor() / unit, (high * unit).ceil() / unit);
    let [share, low, high] =
        [rate.share(), low, high].map(|share| format!("{:.decimals$}%", 100.0 * share));
    format!("{share} ({lead}{low} to {high})")
}

/// A whole percentage that never rounds a little to nothing, or most to all.
pub(crate) fn percent(share: f64) -> String {
    let is_near_end = (0.0 < share && share < 0.01) || (0.99 < share && share < 1.0);
    format!("{:.*}%", usize::from(is_near_end), 100.0 * share)
}

pub(crate) fn first_few(mut items: impl ExactSizeIterator<Item = String>, rest: &str) -> String {
    match items.len().saturating_sub(SPELLED_OUT) {
        0 | 1 => items.join(", "),
        more => format!(
            "{} and {} {rest}",
            items.take(SPELLED_OUT).join(", "),
            number(more)
        ),
    }
}

/// A wrapped paragraph for a terminal, with its topic in the margin.
pub(crate) fn paragraph((topic, text): (&str, String)) -> String {
    let (lead, indent) = (format!("{:10}", format!("{topic}:")), " ".repeat(10));
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(&lead)
        .subsequent_indent(&indent)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&visible(&text), options) + "\n"
}
