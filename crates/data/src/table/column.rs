use rayon::prelude::*;

use super::{Decimal, Profile, Texts};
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
    /// Whether its cells were passed over, since nothing has a use for them.
    pub(crate) is_unread: bool,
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

    pub(crate) fn unread(name: &str, role: Option<Role>) -> Self {
        Self {
            is_unread: true,
            ..Self::named(name).declared(role)
        }
    }

    /// With the role that its file gives it.
    pub(crate) fn declared(self, role: impl Into<Option<Role>>) -> Self {
        Self {
            role: role.into().map(|role| (role, Reason::File)),
            ..self
        }
    }

    /// The columns of stretches of rows, each from its row on, without their numbers.
    pub(crate) fn joined(mut stretches: Vec<(usize, Vec<Self>)>) -> Vec<Self> {
        if let [_] = stretches[..] {
            return stretches.remove(0).1;
        }
        let join = |at: usize| {
            let parts = stretches.iter().map(|(row, columns)| (*row, &columns[at]));
            let first = &stretches[0].1[at];
            Self {
                length: first.length,
                role: first.role,
                is_unread: first.is_unread,
                texts: Texts::joined(parts.clone().map(|(row, part)| (row, &part.texts))),
                is_spelled: parts.clone().any(|(_, part)| part.is_spelled),
                ..Self::named(&first.name)
            }
        };
        let columns = (0..stretches[0].1.len()).into_par_iter();
        columns.map(join).collect()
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
