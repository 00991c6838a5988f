//! One struct describes the parameters of a graph or a method.
//!
//! Its field names are the keys, its doc comments the help, its `Default` the defaults, and its
//! `#[schemars(range(..))]` attributes the checks. Everything else is read from that schema.

use std::fmt;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use serde_json::Value;

use crate::Message;

/// Parameter values by key, as a user gave them or as they were resolved.
pub type Settings = serde_json::Map<String, Value>;

/// A struct of parameters. Derive its supertraits with `#[serde(default)]`.
pub trait Parameters: Serialize + DeserializeOwned + JsonSchema + Default {
    /// Checks what no single range can, and clears the optional values that have no effect, so that
    /// equivalent settings compare equal.
    fn validate(self) -> Result<Self, ParameterError> {
        Ok(self)
    }
}

/// What is wrong with one key, and what to do about it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub struct ParameterError {
    /// The key at fault.
    pub key: String,
    /// What was found.
    pub problem: String,
    /// The likely fix.
    pub advice: Message,
}

impl ParameterError {
    /// The `problem` of `key`, and the `advice` that mends it.
    pub fn new(key: &str, problem: impl Into<String>, advice: impl Into<Message>) -> Self {
        Self {
            key: key.into(),
            problem: problem.into(),
            advice: advice.into(),
        }
    }

    /// The problem and the advice as one sentence.
    pub fn message(&self) -> Message {
        Message::from(format!("{}; ", self.problem)) + self.advice.clone()
    }
}

/// The description of one key.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    /// Its name.
    pub key: String,
    /// What it means.
    pub help: String,
    /// What it accepts.
    pub domain: Domain,
    /// Its value when left out, if it has one.
    pub default: Option<Value>,
}

/// The values that a parameter accepts.
#[derive(Debug, Clone, PartialEq)]
pub enum Domain {
    /// `true` or `false`.
    Switch,
    /// One of these words.
    Words(Vec<String>),
    /// Any text, which the parameter struct checks in [`Parameters::validate`].
    Text,
    /// A number between two limits.
    Number {
        /// Whether it must be whole.
        whole: bool,
        /// The lower limit.
        low: Option<Limit>,
        /// The upper limit.
        high: Option<Limit>,
    },
}

/// One end of a range of numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limit {
    /// Where the range ends.
    pub value: f64,
    /// Whether that value itself is allowed.
    pub inclusive: bool,
}

/// The keys of `P`, in the order of its fields.
pub fn describe<P: Parameters>() -> Vec<Parameter> {
    let generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let schema = generator.into_generator().into_root_schema_for::<P>();
    let properties = schema.get("properties").and_then(Value::as_object);
    let describe_one = |(key, schema): (&String, &Value)| Parameter {
        key: key.clone(),
        help: schema["description"]
            .as_str()
            .unwrap_or_default()
            .replace('\n', " "),
        domain: Domain::of(schema),
        default: schema
            .get("default")
            .filter(|value| !value.is_null())
            .cloned(),
    };
    properties.into_iter().flatten().map(describe_one).collect()
}

/// Checks `given` against the description of `P` and fills in the defaults.
pub fn resolve<P: Parameters>(given: &Settings) -> Result<P, ParameterError> {
    let known = describe::<P>();
    let mut checked = Settings::new();
    for (key, value) in given {
        let Some(parameter) = known.iter().find(|parameter| parameter.key == *key) else {
            return Err(ParameterError::new(
                key,
                format!("there is no parameter `{key}`"),
                suggest(key, known.iter().map(|parameter| parameter.key.as_str())),
            ));
        };
        checked.insert(key.clone(), parameter.domain.check(key, value)?);
    }
    let parameters: P = serde_json::from_value(checked.into())
        .map_err(|error| ParameterError::new("", error.to_string(), "use a smaller value"))?;
    parameters.validate()
}

/// Every value of `parameters` that is set, defaults included, in the order of the fields.
pub fn settings_of(parameters: &impl Serialize) -> Settings {
    let Ok(Value::Object(mut settings)) = serde_json::to_value(parameters) else {
        unreachable!("parameters are structs of plain values")
    };
    settings.retain(|_, value| !value.is_null());
    settings
}

/// [`settings_of`] a struct that was filled in by code. JSON has no NaN or infinity, so such a value
/// would otherwise give way to the default unnoticed.
pub fn finite_settings_of<P: Parameters + PartialEq>(
    parameters: &P,
) -> Result<Settings, ParameterError> {
    let settings = settings_of(parameters);
    if serde_json::from_value(settings.clone().into()).is_ok_and(|read: P| read == *parameters) {
        return Ok(settings);
    }
    let lost = describe::<P>().into_iter().map(|parameter| parameter.key);
    let lost: Vec<String> = lost.filter(|key| !settings.contains_key(key)).collect();
    let problem = format!("`{}` is NaN or infinite", lost.join("` or `"));
    Err(ParameterError::new(
        &lost.join(" "),
        problem,
        "use a finite number",
    ))
}

/// Advice for a word that is none of `known`: the closest one, or else all of them.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let word = word.to_lowercase();
    let likeness = |other: &str| strsim::jaro_winkler(&word, &other.to_lowercase());
    match known
        .iter()
        .rev()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    {
        None => "remove it".into(),
        Some(closest) if likeness(closest) >= 0.82 => format!("did you mean `{closest}`?"),
        Some(_) => format!("use one of `{}`", known.join("`, `")),
    }
}

impl Domain {
    /// `value` in its canonical form (3.0 becomes 3 where a whole number is due), if it is allowed.
    pub fn check(&self, key: &str, value: &Value) -> Result<Value, ParameterError> {
        let allowed = match (self, value) {
            (Self::Switch, Value::Bool(_)) | (Self::Text, Value::String(_)) => Some(value.clone()),
            (Self::Words(words), Value::String(word)) => {
                words.contains(word).then(|| value.clone())
            }
            (&Self::Number { whole, low, high }, Value::Number(number)) => number
                .as_f64()
                .filter(|&x| {
                    low.is_none_or(|low| x > low.value || (low.inclusive && x == low.value))
                })
                .filter(|&x| {
                    high.is_none_or(|high| x < high.value || (high.inclusive && x == high.value))
                })
                .filter(|x| !whole || x.fract() == 0.0)
                // Adding zero turns -0.0 into 0.0.
                .map(|x| {
                    if whole {
                        Value::from(x as i64)
                    } else {
                        Value::from(x + 0.0)
                    }
                }),
            _ => None,
        };
        allowed.ok_or_else(|| {
            let advice = match (self, value) {
                (Self::Words(words), Value::String(word)) => {
                    suggest(word, words.iter().map(String::as_str))
                }
                (_, Value::String(_)) => format!("use {self}, without quotes"),
                _ => format!("use {self}"),
            };
            ParameterError::new(key, format!("`{key}` cannot be {value}"), advice)
        })
    }

    fn of(schema: &Value) -> Self {
        let mut words = Vec::new();
        collect_words(schema, &mut words);
        let has_type = |name: &str| {
            schema["type"] == name
                || schema["type"]
                    .as_array()
                    .is_some_and(|types| types.contains(&name.into()))
        };
        let limit = |exclusive: &str, inclusive: &str| {
            let open = schema[exclusive].as_f64().map(|value| Limit {
                value,
                inclusive: false,
            });
            open.or(schema[inclusive].as_f64().map(|value| Limit {
                value,
                inclusive: true,
            }))
        };
        if has_type("boolean") {
            Self::Switch
        } else if words.is_empty() && has_type("string") {
            Self::Text
        } else if words.is_empty() {
            Self::Number {
                whole: has_type("integer"),
                low: limit("exclusiveMinimum", "minimum"),
                high: limit("exclusiveMaximum", "maximum"),
            }
        } else {
            Self::Words(words)
        }
    }
}

fn collect_words(schema: &Value, words: &mut Vec<String>) {
    let listed = |key: &str| schema[key].as_array().into_iter().flatten();
    words.extend(
        listed("enum")
            .chain([&schema["const"]])
            .filter_map(Value::as_str)
            .map(String::from),
    );
    for choice in listed("oneOf").chain(listed("anyOf")) {
        collect_words(choice, words);
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, low, high) = match self {
            Self::Switch => return f.write_str("true or false"),
            Self::Text => return f.write_str("text in quotes"),
            Self::Words(words) => return write!(f, "\"{}\"", words.join("\" or \"")),
            &Self::Number { whole, low, high } => (whole, low, high),
        };
        f.write_str(if whole { "a whole number" } else { "a number" })?;
        if let Some(Limit { value, inclusive }) = low {
            write!(f, " {} {value}", if inclusive { "from" } else { "above" })?;
        }
        match high {
            Some(Limit {
                value,
                inclusive: true,
            }) => write!(f, " up to {value}"),
            Some(Limit {
                value,
                inclusive: false,
            }) => write!(f, " and below {value}"),
            None => Ok(()),
        }
    }
}
