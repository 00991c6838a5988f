use std::fmt::Debug;
use std::sync::Arc;

use semigraph_core::parameters::Parameters;
use semigraph_core::{Cost, Graph};
use semigraph_graph::{Context, GraphSpec};

use crate::{About, Classifier, MethodCost, MethodError, Problem};

/// A classifier's parameter struct, and through it the classifier.
///
/// Its fields are the keys of an experiment file, its doc comments the help, and its `schemars`
/// ranges the checks.
pub trait Method: Parameters + PartialEq + Debug + Send + Sync + 'static {
    /// Its name and description.
    const ABOUT: About;

    /// Refuses, before any work, a problem that the method cannot take.
    fn check_size(&self, _problem: &Problem) -> Result<(), MethodError> {
        Ok(())
    }

    /// What it will need for a problem of this size. The default is for a method that holds little
    /// more than its scores.
    fn cost(&self, problem: &Problem) -> MethodCost {
        problem.cost(problem.copy_of_graph(), Cost::default())
    }

    /// Does the work that no label affects, such as a factorisation.
    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError>;
}

/// What a method prepares from. It holds no labels.
#[derive(Debug, Clone, Copy)]
pub struct Setup<'a> {
    /// The data set, and the work that methods share on it.
    pub context: &'a Context<'a>,
    /// The recipe of the method's graph, if it takes one.
    pub recipe: Option<&'a GraphSpec>,
}

impl Setup<'_> {
    /// Builds or recalls the method's graph.
    pub fn graph(self) -> Result<Arc<Graph>, MethodError> {
        let missing = || MethodError::Unsuitable("the method was given no graph".into());
        Ok(self.context.graph(self.recipe.ok_or_else(missing)?)?)
    }
}
