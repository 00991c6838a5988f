//! The words of a text in any script, and whether a column has enough of them to be prose.

use unicode_normalization::char::is_combining_mark;

use crate::vocabulary::{Names, THING};

/// The runs of letters and digits. Each Chinese character or hiragana is a word of its own, as in
/// Unicode's rules for word boundaries.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_part = |letter: char| is_letter(letter) || letter.is_numeric();
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[rest.find(is_part)?..];
        let length = match rest.chars().next()? {
            first if stands_alone(first) => Some(first.len_utf8()),
            _ => rest.find(|letter| !is_part(letter) || stands_alone(letter)),
        };
        rest.split_at_checked(length.unwrap_or(rest.len()))
            .map(|(word, later)| {
                rest = later;
                word
            })
    })
}

/// How wordy the different values of a column are.
#[derive(Default)]
pub struct Wording {
    texts: f64,
    /// Whatever stands between spaces.
    tokens: f64,
    /// Tokens of letters alone, which codes, addresses and hashes lack.
    words: f64,
    /// Words such as `Smith`.
    capitalised: f64,
}

impl Wording {
    /// Counts the words of a sample.
    pub fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = Self::default();
        for text in texts {
            counts.texts += 1.0;
            for token in text.split_whitespace() {
                let word = token.trim_matches(|letter: char| !letter.is_alphanumeric());
                let is_word = !word.is_empty()
                    && (word.chars()).all(|letter| is_letter(letter) || "-'’".contains(letter));
                let unspaced = word.chars().filter(|&letter| is_unspaced(letter)).count();
                counts.tokens += 1.0;
                counts.words += (unspaced as f64 / 2.0).max(is_word.into());
                counts.capitalised += f64::from(
                    is_word
                        && word.starts_with(char::is_uppercase)
                        && word.ends_with(char::is_lowercase),
                );
            }
        }
        counts
    }

    /// Whether the texts have at least so many words on average.
    pub fn reaches(&self, words: f64) -> bool {
        self.words > 0.0 && self.words >= words * self.texts && 3.0 * self.words >= self.tokens
    }

    /// Whether they are prose in a column of this name. Names of people and places are none: they
    /// identify a row, and a model that leans on them has learnt someone's sex or origin.
    pub fn is_prose(&self, name: &str) -> bool {
        const TEXT: Names = Names(
            "text texts sentence title headline description comment comments message review query \
             question utterance body content summary abstract tweet note notes remark remarks",
        );
        const PERSONAL: Names =
            Names("name names surname firstname lastname fullname passenger address street");
        self.reaches(if TEXT.hold_word_of(name) {
            1.5
        } else if PERSONAL.hold_word_of(name) && !THING.hold_word_of(name) {
            7.0
        } else if self.capitalised >= 0.75 * self.words {
            4.0
        } else {
            2.5
        })
    }
}

fn is_letter(letter: char) -> bool {
    letter.is_alphabetic() || (!letter.is_ascii() && is_combining_mark(letter))
}

fn stands_alone(letter: char) -> bool {
    matches!(letter, '\u{3041}'..='\u{3096}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
}

/// Chinese, Japanese, Thai, Lao, Tibetan, Burmese and Khmer put no space between words.
fn is_unspaced(letter: char) -> bool {
    stands_alone(letter)
        || matches!(letter, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{30a0}'..='\u{30ff}')
}
