//! A call's keyword arguments, which arrive as JSON.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use semigraph::data::ReadOptions;
use semigraph::learn::Setting;
use semigraph_core::parameters::{Settings, settings_of, suggest};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::failure::{Failure, Outcome};

/// Without an argument, a picture is drawn of up to this many rows.
const QUICKLY_DRAWN: usize = 5000;

pub struct Arguments(Settings);

impl FromPyObject<'_, '_> for Arguments {
    type Error = PyErr;

    fn extract(text: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let read = serde_json::from_str(text.extract()?);
        read.map(Self)
            .map_err(|error| PyValueError::new_err(error.to_string()))
    }
}

impl Arguments {
    /// One that is absent is `None`.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Outcome<T> {
        let value = self.0.get(key).unwrap_or(&Value::Null);
        T::deserialize(value).map_err(|error| unfit(key, value, &error))
    }

    pub fn settings(&self) -> Outcome<Vec<Setting>> {
        let all = self.get::<Settings>("settings")?.into_iter();
        Ok(all.map(|(key, value)| Setting { key, value }).collect())
    }

    pub fn wants_picture(&self, rows: usize) -> Outcome<bool> {
        Ok(self
            .get::<Option<bool>>("picture")?
            .unwrap_or(rows <= QUICKLY_DRAWN))
    }

    /// All of them as options for reading. One name may stand for a list, and a number for a name.
    pub fn reading(&self) -> Outcome<ReadOptions> {
        let defaults = json!(ReadOptions::default());
        let as_name = |value: &Value| match value {
            Value::Number(number) => number.to_string().into(),
            other => other.clone(),
        };
        let mut options = settings_of(&ReadOptions::default());
        for (key, given) in &self.0 {
            let value = match (defaults.get(key), given) {
                (None, _) => {
                    let known = defaults.as_object().into_iter().flat_map(Settings::keys);
                    let advice = suggest(key, known.map(String::as_str));
                    return Err(Failure::bad_input(format!(
                        "there is no option `{key}`; {advice}"
                    )));
                }
                (_, Value::Null) => continue,
                (Some(Value::Array(_)), Value::Array(items)) => items.iter().map(as_name).collect(),
                (Some(Value::Array(_)), _) => json!([as_name(given)]),
                _ => as_name(given),
            };
            options.insert(key.clone(), value);
            serde_json::from_value::<ReadOptions>(options.clone().into())
                .map_err(|error| unfit(key, given, &error))?;
        }
        Ok(serde_json::from_value(options.into()).expect("each option was tried"))
    }
}

fn unfit(key: &str, value: &Value, error: &serde_json::Error) -> Failure {
    let error = error.to_string();
    let wanted = match error
        .split_once("expected ")
        .map_or(&*error, |parts| parts.1)
    {
        "usize" | "u64" => "a whole number from 0",
        "f64" => "a number",
        "a boolean" => "True or False",
        other => other,
    };
    Failure::bad_input(format!("`{key}` cannot be {value}; use {wanted}"))
}
