//! When two spellings mean the same label, category or name.

use std::borrow::Cow;
use std::collections::HashMap;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::Spellings;
use crate::numbering::Numbering;

/// Text without the spaces and invisible marks that stray around a value.
#[inline]
pub fn tidy(text: &str) -> &str {
    if let ([first, ..], [.., last]) = (text.as_bytes(), text.as_bytes())
        && first.is_ascii_graphic()
        && last.is_ascii_graphic()
    {
        return text;
    }
    text.trim_matches(|letter: char| {
        letter.is_whitespace() || matches!(letter, '\0' | '\u{200b}' | '\u{feff}')
    })
}

/// Without the apostrophe that keeps a spreadsheet from running text as a formula.
pub fn unprotected(text: &str) -> &str {
    text.strip_prefix('\'')
        .filter(|rest| rest.starts_with(['=', '+', '-', '@', '\t', '\r']))
        .unwrap_or(text)
}

/// What is left of a value without differences of spacing, Unicode form, letter case, a final
/// full stop, or `1.0` for `1`.
///
/// Case always counts in one or two letters, as in `a` and `A`.
pub fn fold(value: &str, spellings: Spellings) -> String {
    if spellings == Spellings::Keep {
        return value.into();
    }
    let text = value
        .nfkc()
        .collect::<String>()
        .split_whitespace()
        .join(" ");
    let unsigned = text.strip_prefix('+');
    let unsigned =
        unsigned.filter(|digits| digits.starts_with(|first: char| first.is_ascii_digit()));
    let text = without_zero_fraction(unsigned.unwrap_or(&text));
    if text.chars().count() <= 2 && !text.eq_ignore_ascii_case("no") {
        return text.into();
    }
    match text.trim_end_matches('.') {
        code if spellings == Spellings::Auto && is_code(code) => code.into(),
        word => word.to_lowercase(),
    }
}

/// Whether case may carry meaning, as in the rating `Aaa` and the genotype `AaBbCcDd`: few letters
/// recur, or the case changes inside a word.
fn is_code(text: &str) -> bool {
    let letters = text.chars().filter(|letter| letter.is_alphabetic());
    let distinct = letters
        .clone()
        .flat_map(char::to_lowercase)
        .unique()
        .count();
    let is_mixed = |word: &str| !word.chars().skip(1).map(char::is_uppercase).all_equal();
    2 * distinct <= letters.count().min(6)
        || text
            .split(|letter: char| !letter.is_alphabetic())
            .any(is_mixed)
}

/// `7` for `7.0`, which is what pandas makes of a column of integers with blanks.
fn without_zero_fraction(text: &str) -> &str {
    match text.trim_end_matches('0').strip_suffix('.') {
        Some(whole) if text.ends_with('0') && whole.parse::<i64>().is_ok() => whole,
        _ => text,
    }
}

/// The plain spelling of a whole number: `7` for `7.0` and for NumPy's `7.000e+00`.
pub fn plain_name(name: &str) -> Cow<'_, str> {
    if let [.., b'e' | b'E', b'+', _, _] = name.as_bytes()
        && let Ok(number) = name.parse::<f64>()
        && number.fract() == 0.0
        && number.abs() < 1e15
    {
        return number.to_string().into();
    }
    without_zero_fraction(name).into()
}

/// The position of each `wanted` name among the `known`: as it is written, or else by [`plain_name`].
pub fn positions(known: &[String], wanted: &[String]) -> Vec<Option<usize>> {
    let name = |at: usize| known.get(at).unwrap_or_else(|| &wanted[at - known.len()]);
    let find = |spell: fn(&str) -> Cow<str>| {
        let Numbering { codes, firsts } =
            Numbering::of(known.len() + wanted.len(), &|at| spell(name(at)));
        let firsts = codes[known.len()..]
            .iter()
            .map(|&code| firsts[code as usize]);
        firsts
            .map(|at| (at < known.len()).then_some(at))
            .collect_vec()
    };
    let mut found = find(|name| name.into());
    if found.contains(&None) {
        let pairs = found.iter_mut().zip(find(plain_name));
        pairs.for_each(|(exact, plain)| *exact = exact.or(plain));
    }
    found
}

/// The position of the first name that repeats an earlier one.
pub fn first_repeat(names: &[String]) -> Option<usize> {
    let Numbering { codes, .. } = Numbering::of(names.len(), &|at| names[at].as_str().into());
    (0..).zip(codes).position(|(at, code)| at != code)
}

/// A column as numbered values, where slips of typing do not make new ones.
#[derive(Default)]
pub struct Levels {
    /// The level of each written value, numbered in order of appearance.
    pub codes: Vec<Option<u32>>,
    /// The rows that have a level.
    pub filled: usize,
    /// Each level's commonest spelling.
    pub names: Vec<String>,
    /// The spellings that stand for no level.
    pub left_out: Vec<String>,
    /// Each spelling that was taken for another, with that one.
    pub merges: Vec<(String, String)>,
}

impl Levels {
    /// Merges the `written` values of the rows, and leaves out those that `is_absent` picks.
    pub fn of<'a>(
        written: &Numbering,
        value: &dyn Fn(usize) -> Cow<'a, str>,
        is_absent: &dyn Fn(&str) -> bool,
        spellings: Spellings,
    ) -> Self {
        let mut uses = vec![0_usize; written.distinct()];
        for &spelling in &written.codes {
            uses[spelling as usize] += 1;
        }
        let mut levels = Self::default();
        let (mut by_key, mut most_uses, mut codes) = (HashMap::new(), Vec::new(), Vec::new());
        let texts = written.firsts.iter().copied().map(value).collect_vec();
        for (text, uses) in texts.iter().zip(uses) {
            if is_absent(text) {
                levels.left_out.push(text.to_string());
                codes.push(None);
                continue;
            }
            let level = *by_key.entry(fold(text, spellings)).or_insert_with(|| {
                levels.names.push(String::new());
                most_uses.push(0);
                most_uses.len() - 1
            });
            if uses > most_uses[level] {
                (most_uses[level], levels.names[level]) = (uses, text.to_string());
            }
            levels.filled += uses;
            codes.push(Some(level as u32));
        }
        for (text, code) in texts.into_iter().zip(&codes) {
            let name = code.map(|code| &levels.names[code as usize]);
            let merge = name.filter(|name| **name != text);
            levels
                .merges
                .extend(merge.map(|name| (text.into(), name.clone())));
        }
        Self { codes, ..levels }
    }

    /// How many levels there are, if being left out is one more.
    pub fn count(&self) -> usize {
        self.names.len() + usize::from(!self.left_out.is_empty())
    }
}
