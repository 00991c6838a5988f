//! Advice that names options, which each interface spells in its own way.

use std::fmt;
use std::ops::Add;

/// Something that a user can set.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mention {
    /// An option, by the name of its field.
    Option(&'static str),
    /// An option with a value.
    OptionValue(&'static str, String),
    /// A parameter of a method or its graph, with a value.
    Setting(&'static str, String),
}

/// Text with [`Mention`]s in it, put together with `+`.
///
/// ```
/// use semigraph_core::{Mention, Message};
///
/// let advice = Message::from("name the column with ") + Mention::Option("label");
/// assert_eq!(advice.to_string(), "name the column with `label`");
/// assert_eq!(advice.spelled(|_| "--label".into()), "name the column with --label");
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Message(Vec<Part>);

#[derive(Debug, Clone, PartialEq, Eq)]
enum Part {
    Text(String),
    Mention(Mention),
}

impl Message {
    /// The text, with each mention as `spell` writes it.
    pub fn spelled(&self, spell: impl Fn(&Mention) -> String) -> String {
        let write = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Mention(mention) => spell(mention),
        };
        self.0.iter().map(write).collect()
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Mention> for Message {
    fn from(mention: Mention) -> Self {
        Self(vec![Part::Mention(mention)])
    }
}

impl<T: Into<Message>> Add<T> for Message {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self.0.append(&mut more.into().0);
        self
    }
}

/// As a program or an experiment file would write it.
impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Option(name) => write!(f, "`{name}`"),
            Self::OptionValue(name, value) | Self::Setting(name, value) => {
                match value.parse::<f64>().is_ok() || value.parse::<bool>().is_ok() {
                    true => write!(f, "`{name} = {value}`"),
                    false => write!(f, "`{name} = {value:?}`"),
                }
            }
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(Mention::to_string))
    }
}
