//! Typed access to TOML values that remembers where each one stands.

use std::ops::{Range, RangeInclusive};

use semigraph_core::parameters::{ParameterError, Value, suggest};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::Keys;

/// A [`Mistake`](crate::Mistake) that does not know its file yet.
#[derive(Debug)]
pub(super) struct Fault {
    pub span: Range<usize>,
    pub problem: String,
    pub advice: String,
}

/// A table of the file.
#[derive(Clone)]
pub(super) struct Section<'a> {
    entries: Vec<Entry<'a>>,
    span: Range<usize>,
}

/// A value, and the key that it stands under.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    key: &'a Spanned<toml::de::DeString<'a>>,
    value: &'a Spanned<DeValue<'a>>,
}

impl Fault {
    pub fn new(span: Range<usize>, problem: impl Into<String>, advice: impl Into<String>) -> Self {
        Self {
            span,
            problem: problem.into(),
            advice: advice.into(),
        }
    }
}

impl<'a> Section<'a> {
    pub fn top(table: &'a DeTable<'a>) -> Self {
        Self::new(table, 0..0)
    }

    fn new(table: &'a DeTable<'a>, span: Range<usize>) -> Self {
        Self {
            entries: table
                .iter()
                .map(|(key, value)| Entry { key, value })
                .collect(),
            span,
        }
    }

    pub fn empty(span: Range<usize>) -> Self {
        Self {
            entries: Vec::new(),
            span,
        }
    }

    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The entries in file order.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> + '_ {
        self.entries.iter().copied()
    }

    pub fn get(&self, key: &str) -> Option<Entry<'a>> {
        self.entries().find(|entry| entry.key() == key)
    }

    /// Refuses every key but these.
    pub fn allow(&self, keys: &Keys) -> Result<(), Fault> {
        match self.entries().find(|entry| !keys.contains(entry.key())) {
            Some(entry) => Err(entry.unknown(suggest(entry.key(), keys.names()))),
            None => Ok(()),
        }
    }

    /// Refuses these keys, which mean something only in other settings.
    pub fn refuse(&self, keys: &[&str], advice: &str) -> Result<(), Fault> {
        match keys.iter().find_map(|key| self.get(key)) {
            Some(entry) => {
                Err(entry.fault(format!("`{}` has no meaning here", entry.key()), advice))
            }
            None => Ok(()),
        }
    }

    /// Places the error at the key that it names.
    pub fn locate(&self, error: ParameterError) -> Fault {
        let span = self.get(&error.key).map_or(self.span(), Entry::span);
        Fault::new(span, error.problem, error.advice.to_string())
    }

    pub fn required(&self, key: &str, example: &str) -> Result<Entry<'a>, Fault> {
        self.get(key).ok_or_else(|| {
            Fault::new(
                self.span(),
                format!("`{key}` is missing"),
                format!("add {example}"),
            )
        })
    }

    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(Entry<'a>) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        self.get(key).map(read).transpose()
    }

    pub fn section_or_empty(&self, key: &str) -> Result<Self, Fault> {
        Ok(self
            .optional(key, Entry::section)?
            .unwrap_or_else(|| Self::empty(self.span())))
    }
}

impl<'a> Entry<'a> {
    pub fn key(self) -> &'a str {
        self.key.get_ref()
    }

    pub fn span(self) -> Range<usize> {
        self.value.span()
    }

    pub fn fault(self, problem: impl Into<String>, advice: impl Into<String>) -> Fault {
        Fault::new(self.span(), problem, advice)
    }

    pub fn unknown(self, advice: impl Into<String>) -> Fault {
        Fault::new(
            self.key.span(),
            format!("unknown key `{}`", self.key()),
            advice,
        )
    }

    pub fn expected(self, what: &str) -> Fault {
        let found = match self.scalar() {
            Some(value) => value.to_string(),
            None => format!("this {}", self.value.get_ref().type_str()),
        };
        self.fault(
            format!("`{}` cannot be {found}", self.key()),
            format!("use {what}"),
        )
    }

    /// A word, a switch or a finite number.
    pub fn scalar(self) -> Option<Value> {
        match self.value.get_ref() {
            DeValue::String(text) => Some(text.as_ref().into()),
            DeValue::Boolean(switch) => Some((*switch).into()),
            DeValue::Integer(whole) => {
                let whole = i128::from_str_radix(whole.as_str(), whole.radix()).ok()?;
                serde_json::Number::from_i128(whole).map(Value::Number)
            }
            DeValue::Float(number) => {
                serde_json::Number::from_f64(number.as_str().parse().ok()?).map(Value::Number)
            }
            _ => None,
        }
    }

    /// Any value, lists and tables included.
    pub fn json(self) -> Result<Value, Fault> {
        match self.value.get_ref() {
            DeValue::Array(list) => list
                .iter()
                .map(|value| Self { value, ..self }.json())
                .collect(),
            DeValue::Table(_) => self
                .section()?
                .entries()
                .map(|entry| Ok((entry.key(), entry.json()?)))
                .collect(),
            _ => self
                .scalar()
                .ok_or_else(|| self.expected("text, a finite number, true or false")),
        }
    }

    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn text(self) -> Result<&'a str, Fault> {
        self.value
            .get_ref()
            .as_str()
            .ok_or_else(|| self.expected("text in quotes"))
    }

    /// One trimmed line of text, which can head a row or column and be read back from `errors.csv`.
    pub fn line(self) -> Result<String, Fault> {
        let name = self.text()?.trim();
        if name.is_empty() || name.contains(char::is_control) {
            return Err(self.expected("one line of text"));
        }
        Ok(name.into())
    }

    /// A column, a label or an id, which users write with or without quotes.
    pub fn word(self) -> Result<String, Fault> {
        match self.scalar() {
            Some(Value::Number(number)) => Ok(number.to_string()),
            _ => self.text().map(String::from),
        }
    }

    /// The place of this name among the `names` of rows or columns.
    pub fn place_among<'n>(
        self,
        noun: &str,
        names: impl Iterator<Item = &'n String> + Clone,
    ) -> Result<usize, Fault> {
        let wanted = self.line()?;
        names
            .clone()
            .position(|name| *name == wanted)
            .ok_or_else(|| {
                let advice = suggest(&wanted, names.map(String::as_str));
                self.fault(format!("there is no {noun} `{wanted}`"), advice)
            })
    }

    pub fn switch(self) -> Result<bool, Fault> {
        self.value
            .get_ref()
            .as_bool()
            .ok_or_else(|| self.expected("true or false"))
    }

    pub fn number(self) -> Result<f64, Fault> {
        self.scalar()
            .and_then(|value| value.as_f64())
            .ok_or_else(|| self.expected("a finite number"))
    }

    pub fn whole(self, range: RangeInclusive<u64>) -> Result<u64, Fault> {
        let whole = self
            .scalar()
            .and_then(|value| value.as_u64())
            .filter(|whole| range.contains(whole));
        whole.ok_or_else(|| {
            self.expected(&format!(
                "a whole number from {} up to {}",
                range.start(),
                range.end()
            ))
        })
    }

    pub fn one_of<T: Copy>(self, choices: &[(&str, T)]) -> Result<T, Fault> {
        let word = self.text()?;
        choices
            .iter()
            .find(|(name, _)| *name == word)
            .map(|&(_, choice)| choice)
            .ok_or_else(|| {
                let advice = suggest(word, choices.iter().map(|&(name, _)| name));
                self.fault(format!("`{}` cannot be \"{word}\"", self.key()), advice)
            })
    }

    pub fn section(self) -> Result<Section<'a>, Fault> {
        let table = self
            .value
            .get_ref()
            .as_table()
            .ok_or_else(|| self.expected("a table of keys and values"))?;
        Ok(Section::new(table, self.span()))
    }

    /// The items of a list, or the value itself.
    pub fn items(self) -> Result<Vec<Self>, Fault> {
        match self.value.get_ref().as_array() {
            None => Ok(vec![self]),
            Some(list) if list.is_empty() => Err(self.fault(
                format!("`{}` is empty", self.key()),
                "list at least one value",
            )),
            Some(list) => Ok(list
                .iter()
                .map(|value| Self {
                    key: self.key,
                    value,
                })
                .collect()),
        }
    }

    pub fn sections(self) -> Result<Vec<Section<'a>>, Fault> {
        self.items()?.into_iter().map(Self::section).collect()
    }
}
