use super::{Decimal, Profile};
use crate::spelling::tidy;
use crate::{Reason, Role};

/// A named column, from which a [`Table`](crate::Table) is made.
#[derive(Debug, Clone, Default)]
pub struct Column {
    pub(crate) name: String,
    /// Its numbers, until a table takes them. Missing ones are NaN, or are left off the end.
    pub(crate) numbers: Vec<f64>,
    /// How many numbers each row has, if that is more than one.
    pub(crate) length: Option<usize>,
    /// The cells that are no numbers, and perhaps the spelling of those that are.
    pub(crate) texts: Texts,
    /// Whether a number in it is written otherwise than `-12` is.
    pub(crate) is_spelled: bool,
    pub(crate) profile: Profile,
    pub(crate) role: Option<(Role, Reason)>,
    /// Whether the user wants it as a feature.
    pub(crate) is_kept: bool,
}

impl Column {
    /// Numbers; NaN is missing.
    pub fn numbers(name: &str, numbers: impl IntoIterator<Item = f64>) -> Self {
        Self {
            numbers: numbers.into_iter().collect(),
            ..Self::named(name)
        }
    }

    /// Text; a blank is missing. Its values decide whether it holds categories, quantities or prose.
    pub fn texts(name: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self {
            texts: texts.into_iter().collect(),
            ..Self::named(name)
        }
    }

    pub(crate) fn named(name: &str) -> Self {
        Self {
            name: tidy(name).into(),
            ..Self::default()
        }
    }

    /// With the role that its file gives it.
    pub(crate) fn declared(self, role: impl Into<Option<Role>>) -> Self {
        Self {
            role: role.into().map(|role| (role, Reason::File)),
            ..self
        }
    }

    /// Fills a row, unless it or a later one has a number.
    pub(crate) fn set_number(&mut self, row: usize, number: f64) {
        if self.numbers.len() <= row {
            self.numbers.resize(row, f64::NAN);
            self.numbers.push(number);
        }
    }

    /// Fills a row with text that may be a number.
    pub(crate) fn set(&mut self, row: usize, text: &str, decimal: Decimal) {
        let number = decimal.parse(tidy(text));
        self.is_spelled |= number.is_some();
        self.set_number(row, number.unwrap_or(f64::NAN));
        self.texts.set(row, text);
    }
}

/// A tidy string for each row, all in one allocation. Rows past the last that was set are blank.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Texts {
    text: String,
    /// Where each row starts, then where the last one ends.
    bounds: Vec<usize>,
}

impl Texts {
    /// The rows up to the last that was set.
    pub fn rows(&self) -> usize {
        self.bounds.len().saturating_sub(1)
    }

    /// The size of all rows together.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// One row.
    #[inline]
    pub fn get(&self, row: usize) -> &str {
        match self.bounds.get(row..row + 2) {
            Some(&[start, end]) => &self.text[start..end],
            _ => "",
        }
    }

    /// Fills a row, unless it or a later one is filled.
    #[inline]
    pub fn set(&mut self, row: usize, text: &str) {
        if self.rows() <= row {
            self.bounds.resize(row + 1, self.text.len());
            self.text.push_str(tidy(text));
            self.bounds.push(self.text.len());
        }
    }

    /// Puts `later` rows from `row` on.
    pub fn append(&mut self, row: usize, later: &Self) {
        if !later.text.is_empty() {
            let start = self.text.len();
            self.bounds.resize(row, start);
            self.bounds.extend(later.bounds.iter().map(|at| start + at));
            self.text.push_str(&later.text);
        }
    }

    /// Drops the first rows.
    pub fn skip(&mut self, rows: usize) {
        self.bounds.drain(..rows.min(self.rows()));
    }
}

impl<S: AsRef<str>> FromIterator<S> for Texts {
    fn from_iter<I: IntoIterator<Item = S>>(rows: I) -> Self {
        let mut texts = Self::default();
        for (row, text) in rows.into_iter().enumerate() {
            texts.set(row, text.as_ref());
        }
        texts
    }
}
