//! The library's messages, with its options written as flags or as arguments.

use semigraph_core::{Mention, Message};

/// Who reads a text, which decides how it spells an option.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// As `--suggest 10`.
    Command,
    /// As `suggest=10`.
    Python,
}

impl Audience {
    /// A message in this audience's words.
    pub fn spell(self, message: &Message) -> String {
        match self {
            Self::Command => with_flags(message),
            Self::Python => message.spelled(as_argument),
        }
    }

    /// An option with a value; without one, the option by itself.
    pub(crate) fn option(self, name: &'static str, value: &str) -> String {
        self.spell(&Message::from(match value {
            "" => Mention::Option(name),
            _ => Mention::OptionValue(name, value.into()),
        }))
    }
}

fn as_argument(mention: &Mention) -> String {
    let literal = |value: &str| match value {
        "true" => "True".into(),
        "false" => "False".into(),
        _ if value.parse::<f64>().is_ok() => value.into(),
        _ => format!("{value:?}"),
    };
    match mention {
        Mention::Option(name) => format!("`{name}`"),
        Mention::Setting(key, value) if let Some(key) = key.strip_prefix("graph.") => {
            format!("`graph={{{key:?}: {}}}`", literal(value))
        }
        Mention::OptionValue(name, value) | Mention::Setting(name, value) => {
            format!("`{name}={}`", literal(value))
        }
    }
}

/// A message as the command line says it.
pub fn with_flags(message: &Message) -> String {
    message.spelled(|mention| match mention {
        Mention::Option(name) => flag(name),
        // These flags may stand alone, so a value has to be joined to them.
        Mention::OptionValue(name @ ("directed" | "bipartite"), value) => {
            format!("`{}={value}`", flag(name))
        }
        Mention::OptionValue(name, value) => format!("`{} {}`", flag(name), quoted(value)),
        Mention::Setting(key, value) => format!("`--set {key}={}`", quoted(value)),
    })
}

fn flag(field: &str) -> String {
    format!("--{}", field.replace('_', "-"))
}

fn quoted(value: &str) -> String {
    shlex::try_quote(value).map_or_else(|_| format!("{value:?}"), String::from)
}
