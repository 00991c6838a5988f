//! The library's messages, with its options written as flags.

use semigraph_core::{Mention, Message};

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
