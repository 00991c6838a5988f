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

/// Declares a struct of parameters with the supertraits of [`Parameters`]. A field's default follows
/// its type, as in `pub alpha: f64 = 0.99`; without one it is that of the type.
#[macro_export]
macro_rules! parameter_struct {
    (
        $(#[$($attribute:tt)*])*
        pub struct $name:ident {
            $($(#[$($note:tt)*])* pub $field:ident: $type:ty $(= $default:expr)?,)*
        }
    ) => {
        $(#[$($attribute)*])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default)]
        pub struct $name {
            $($(#[$($note)*])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::parameter_struct!(@default $($default)?),)* }
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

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
    described(generator.into_generator().into_root_schema_for::<P>())
}

fn described(schema: schemars::Schema) -> Vec<Parameter> {
    let properties = schema.get("properties").and_then(Value::as_object);
    let describe_one = |(key, schema): (&String, &Value)| Parameter {
        key: key.clone(),
        help: schema["description"]
            .as_str()
            .map_or_default(|help| help.replace('\n', " ")),
        domain: Domain::of(schema),
        default: Some(schema["default"].clone()).filter(|value| !value.is_null()),
    };
    properties.into_iter().flatten().map(describe_one).collect()
}

/// Checks `given` against the description of `P` and fills in the defaults.
pub fn resolve<P: Parameters>(given: &Settings) -> Result<P, ParameterError> {
    let parameters: P = serde_json::from_value(checked(given, &describe::<P>())?)
        .map_err(|error| ParameterError::new("", error.to_string(), "use a smaller value"))?;
    parameters.validate()
}

fn checked(given: &Settings, known: &[Parameter]) -> Result<Value, ParameterError> {
    let check = |(key, value): (&String, &Value)| {
        let Some(parameter) = known.iter().find(|parameter| parameter.key == *key) else {
            let problem = format!("there is no parameter `{key}`");
            let advice = suggest(key, known.iter().map(|parameter| parameter.key.as_str()));
            return Err(ParameterError::new(key, problem, advice));
        };
        Ok((key.clone(), parameter.domain.check(key, value)?))
    };
    given.iter().map(check).collect()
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
    let keys = lost.join(" ");
    Err(ParameterError::new(&keys, problem, "use a finite number"))
}

/// Advice for a word that is none of `known`: the closest one, or else all of them.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let word = word.to_lowercase();
    let likeness = |other: &str| strsim::jaro_winkler(&word, &other.to_lowercase());
    let last_first = known.iter().rev();
    match last_first.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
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
                .filter(|&x| low.is_none_or(|low| x > low.value || low.includes(x)))
                .filter(|&x| high.is_none_or(|high| x < high.value || high.includes(x)))
                .filter(|x| !whole || x.fract() == 0.0)
                .map(|x| match whole {
                    true => Value::from(x as i64),
                    // Adding zero turns -0.0 into 0.0.
                    false => Value::from(x + 0.0),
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
        let types = || listed(schema, "type").chain([&schema["type"]]);
        let has_type = |name: &str| types().any(|known| known == name);
        let at =
            |key: &str, inclusive| schema[key].as_f64().map(|value| Limit { value, inclusive });
        let limit = |exclusive, inclusive| at(exclusive, false).or(at(inclusive, true));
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

impl Limit {
    fn includes(self, value: f64) -> bool {
        self.inclusive && value == self.value
    }
}

fn listed<'a>(schema: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    schema[key].as_array().into_iter().flatten()
}

fn collect_words(schema: &Value, words: &mut Vec<String>) {
    let own = listed(schema, "enum").chain([&schema["const"]]);
    words.extend(own.filter_map(Value::as_str).map(String::from));
    for choice in listed(schema, "oneOf").chain(listed(schema, "anyOf")) {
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
            Some(high) if high.inclusive => write!(f, " up to {}", high.value),
            Some(high) => write!(f, " and below {}", high.value),
            None => Ok(()),
        }
    }
}
