//! How a caller says which method to use: by its name, or by a value of its parameter struct.

use semigraph_core::parameters::{ParameterError, Settings, finite_settings_of};
use semigraph_core::{Catalogue, Kind};

use crate::communities::Detection;
use crate::{About, ClassifierSpec, DetectorSpec, Method};

/// A method by name, as in `"lgc".into()`, or by value, as in `Lgc::default().into()`.
#[derive(Debug, Clone)]
pub struct Choice<S>(Source<S>);

#[derive(Debug, Clone)]
enum Source<S> {
    Name(String),
    Value(Kind<S, &'static About>, Result<Settings, ParameterError>),
}

impl<S: Clone> Choice<S> {
    /// The method's name.
    pub fn name(&self) -> &str {
        match &self.0 {
            Source::Name(name) => name,
            Source::Value(kind, _) => kind.name,
        }
    }

    /// Its kind. A name is looked up in `catalogue`.
    pub fn kind<'a>(
        &'a self,
        catalogue: &'a Catalogue<S, &'static About>,
    ) -> Result<&'a Kind<S, &'static About>, ParameterError> {
        match &self.0 {
            Source::Name(name) => catalogue.find(name),
            Source::Value(kind, _) => Ok(kind),
        }
    }

    /// The parameters of a value; a name has none.
    pub fn settings(&self) -> Result<Option<Settings>, ParameterError> {
        match &self.0 {
            Source::Name(_) => Ok(None),
            Source::Value(_, settings) => settings.clone().map(Some),
        }
    }
}

impl<S: Clone> PartialEq for Choice<S> {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name() && self.settings() == other.settings()
    }
}

impl<S> From<&str> for Choice<S> {
    fn from(name: &str) -> Self {
        name.to_owned().into()
    }
}

impl<S> From<String> for Choice<S> {
    fn from(name: String) -> Self {
        Self(Source::Name(name))
    }
}

impl<M: Method> From<M> for Choice<ClassifierSpec> {
    fn from(method: M) -> Self {
        let settings = finite_settings_of(&method);
        Self(Source::Value(ClassifierSpec::kind::<M>(), settings))
    }
}

impl<D: Detection> From<D> for Choice<DetectorSpec> {
    fn from(detector: D) -> Self {
        let settings = finite_settings_of(&detector);
        Self(Source::Value(DetectorSpec::kind::<D>(), settings))
    }
}
