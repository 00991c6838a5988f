//! Numbers as people and spreadsheets write them.

use crate::error::{Result, refuse};

/// From here on an `f64` may round an integer, which is then an identifier whose digits must survive.
pub const LONG_INTEGER: f64 = (1_u64 << 53) as f64;

/// What separates a number's whole part from its fraction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
    /// Nothing has shown which. `1.234` is read with a point, and `1,234` is not read at all.
    #[default]
    Unknown,
}

impl Decimal {
    /// The mark that the option names, if it is set.
    pub fn stated(mark: Option<char>) -> Result<Option<Self>> {
        match mark {
            None => Ok(None),
            Some('.') => Ok(Some(Self::Point)),
            Some(',') => Ok(Some(Self::Comma)),
            Some(other) => refuse!(decimal " is {other:?}, but must be \".\" or \",\""),
        }
    }

    /// The mark that most of the cells which leave no doubt use.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let reads = |mark: Self, cell| i64::from(mark.parse(cell).is_some());
        match cells
            .map(|cell| reads(Self::Point, cell) - reads(Self::Comma, cell))
            .sum()
        {
            1.. => Self::Point,
            0 => Self::Unknown,
            _ => Self::Comma,
        }
    }

    /// Whether `text` is a number under either mark.
    pub fn either_reads(text: &str) -> bool {
        Self::parse_either(text).is_some()
    }

    /// The number with a decimal point, or else with a comma.
    pub fn parse_either(text: &str) -> Option<f64> {
        Self::Point.parse(text).or_else(|| Self::Comma.parse(text))
    }

    /// A finite number, perhaps with thousands marks, a currency sign, `%`, or brackets for a minus.
    pub fn parse(self, text: &str) -> Option<f64> {
        if text.as_bytes().first().is_none_or(u8::is_ascii_alphabetic) {
            return None;
        }
        let plain = |text: &[u8]| {
            fast_float2::parse(text)
                .ok()
                .filter(|value: &f64| value.is_finite())
        };
        if self != Self::Comma
            && let Some(value) = plain(text.as_bytes())
        {
            return Some(value);
        }
        // Spares the millions of plain numbers in a large file an allocation each.
        let mut pointed = [0; 32];
        if self == Self::Comma
            && !text.contains('.')
            && !text.ends_with(',')
            && let Some(pointed) = pointed.get_mut(..text.len())
        {
            pointed.copy_from_slice(text.as_bytes());
            memchr::memchr(b',', pointed).inspect(|&mark| pointed[mark] = b'.');
            if let Some(value) = plain(pointed) {
                return Some(value);
            }
        }
        let is_ornament = |letter: char| letter.is_whitespace() || "$€£¥%".contains(letter);
        let text = text.trim_matches(is_ornament);
        let negated = text
            .strip_prefix(['-', '−'])
            .or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
        let digits = negated
            .or(text.strip_prefix('+'))
            .unwrap_or(text)
            .trim_matches(is_ornament);
        let (mark, thousands) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
            Self::Unknown => ('.', ' '),
        };
        if !digits.starts_with(|first: char| first.is_ascii_digit() || first == mark)
            || digits.ends_with(',')
        {
            return None;
        }
        // Dates and times, of which a file may hold millions.
        if let Some(sign) = digits
            .bytes()
            .position(|byte| matches!(byte, b'-' | b'/' | b':'))
            && !matches!(digits.as_bytes()[sign - 1], b'e' | b'E')
        {
            return None;
        }
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let mut groups = whole.split([thousands, '\u{a0}', '\u{202f}', '\'', '’', ' ']);
        let mut clean = String::with_capacity(digits.len());
        clean.push_str(groups.next()?);
        let may_group = (1..=3).contains(&clean.len()) && !clean.starts_with('0');
        for group in groups {
            if !may_group || group.len() != 3 {
                return None;
            }
            clean.push_str(group);
        }
        if whole.len() < digits.len() {
            clean.extend([".", fraction]);
        }
        plain(clean.as_bytes()).map(|value| if negated.is_some() { -value } else { value })
    }
}

/// The mean alone of `65.1 ± 0.9`, `65.1 +/- 0.9` or `65.1 (0.9)`; any other text as it is.
pub fn without_spread(text: &str) -> &str {
    let split = |mark| {
        let (mean, spread) = text.split_once(mark)?;
        let (mean, spread) = (
            mean.trim_end_matches([' ', '(']),
            spread.trim_matches([' ', ')']),
        );
        (Decimal::either_reads(mean) && Decimal::either_reads(spread)).then_some(mean)
    };
    let marks = ["±", "+/-", "+-", "\\pm", "("];
    marks.into_iter().find_map(split).unwrap_or(text)
}

/// Half a unit in a number's last decimal place.
pub fn rounding(number: f64) -> f64 {
    let written = number.to_string();
    let places = written
        .split_once('.')
        .map_or(0, |(_, fraction)| fraction.len());
    0.5 / 10_f64.powi(places as i32)
}
