//! The kinds of one thing that a user can name: methods, graphs or generators.

use std::borrow::Cow;

use crate::parameters::{Parameter, ParameterError, Settings, suggest};

/// One kind of `T` whose parameters are not set yet.
#[derive(Debug, Clone)]
pub struct Kind<T, About = ()> {
    /// What a file or a command calls it.
    pub name: &'static str,
    /// One sentence on what it does.
    pub summary: &'static str,
    /// Whatever else is known before its parameters are.
    pub about: About,
    /// Its keys.
    pub parameters: fn() -> Vec<Parameter>,
    /// Checks settings and fills in the defaults.
    pub configure: fn(&Settings) -> Result<T, ParameterError>,
}

impl<T, About> Kind<T, About> {
    /// Whether it has a parameter of this name.
    pub fn has_key(&self, key: &str) -> bool {
        (self.parameters)().iter().any(|known| known.key == key)
    }
}

/// Kinds with distinct names. It dereferences to them, in the order in which they were added.
#[derive(Debug, Clone)]
pub struct Catalogue<T: Clone + 'static, About: Clone + 'static = ()> {
    noun: &'static str,
    key: &'static str,
    kinds: Cow<'static, [Kind<T, About>]>,
}

impl<T: Clone, About: Clone> Catalogue<T, About> {
    /// Errors call a kind a `noun`, and blame the `key` under which a file names it.
    pub const fn new(
        noun: &'static str,
        key: &'static str,
        kinds: &'static [Kind<T, About>],
    ) -> Self {
        Self {
            noun,
            key,
            kinds: Cow::Borrowed(kinds),
        }
    }

    /// The kind with this name.
    pub fn find(&self, name: &str) -> Result<&Kind<T, About>, ParameterError> {
        self.iter().find(|kind| kind.name == name).ok_or_else(|| {
            let advice = suggest(name, self.iter().map(|kind| kind.name));
            self.error(format!("there is no {} `{name}`", self.noun), advice)
        })
    }

    /// Adds a kind. A name that is taken is refused, since stored results go by it.
    pub fn add(&mut self, kind: Kind<T, About>) -> Result<(), ParameterError> {
        if self.find(kind.name).is_ok() {
            let problem = format!("there is already a {} `{}`", self.noun, kind.name);
            return Err(self.error(problem, "choose another name".into()));
        }
        self.kinds.to_mut().push(kind);
        Ok(())
    }

    fn error(&self, problem: String, advice: String) -> ParameterError {
        ParameterError::new(self.key, problem, advice)
    }
}

impl<T: Clone, About: Clone> std::ops::Deref for Catalogue<T, About> {
    type Target = [Kind<T, About>];

    fn deref(&self) -> &Self::Target {
        &self.kinds
    }
}
