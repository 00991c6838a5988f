use semigraph_graph::GraphSpec;
use semigraph_methods::classifiers::Auto;
use semigraph_methods::{Choice, ClassifierSpec, Method};

use crate::Setting;

/// How to label a data set. The default needs no tuning.
#[derive(Debug, Clone, PartialEq)]
pub struct LabelOptions {
    /// The method: `"lgc".into()`, `Lgc { alpha: 0.9, ..Lgc::default() }.into()`, or a value of
    /// your own type that implements [`Method`].
    pub method: Choice<ClassifierSpec>,
    /// Its graph, as in `Some(Knn { k: 7, ..Knn::default() }.into())`; by default the method's usual one.
    pub graph: Option<GraphSpec>,
    /// Parameters of the method and its graph by name. They override those above.
    pub settings: Vec<Setting>,
    /// Starts every random stream.
    pub seed: u64,
    /// How the error is estimated.
    pub folds: Folds,
    /// Whether every class counts alike, however rare: in the decision, the estimate and the suggestions.
    pub balanced: bool,
    /// Whether to look for given labels that seem wrong.
    pub suspects: bool,
    /// How many rows to suggest for labelling next.
    pub suggest: usize,
    /// Whether to place the rows in a plane, for a picture.
    pub view: bool,
}

/// The cross-validation behind the error estimate.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Folds {
    /// Up to ten folds where runs are quick, and fewer runs where they are not. `auto` needs none, as it
    /// hides labels itself.
    #[default]
    Auto,
    /// This many folds, all of them run.
    Count(usize),
    /// No estimate.
    Skip,
}

impl Default for LabelOptions {
    fn default() -> Self {
        Self {
            method: Self::DEFAULT_METHOD.into(),
            graph: None,
            settings: Vec::new(),
            seed: 1,
            folds: Folds::Auto,
            balanced: false,
            suspects: false,
            suggest: 0,
            view: false,
        }
    }
}

impl LabelOptions {
    /// The method that is used unless another is named.
    pub const DEFAULT_METHOD: &str = Auto::ABOUT.name;
}
