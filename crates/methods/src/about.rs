use semigraph_core::Shape;
use semigraph_core::parameters::{ParameterError, Settings};
use semigraph_graph::{GRAPHS, GraphKind, GraphSpec};

use crate::Problem;

/// The fixed facts about a method. Fill in the rest with `..About::DEFAULT`.
#[derive(Debug, Clone, Copy)]
pub struct About {
    /// The value of `kind`.
    pub name: &'static str,
    /// Raise this whenever the method's output changes: stored trials depend on it.
    pub version: u32,
    /// One sentence on what it does.
    pub summary: &'static str,
    /// What must hold of the data for it to work well.
    pub assumes: &'static str,
    /// Its time and memory, in words.
    pub cost: &'static str,
    /// The paper that defines it.
    pub source: &'static str,
    /// The graph that it works on.
    pub graph: GraphUse,
    /// Whether its outcome depends on the seed.
    pub stochastic: bool,
    /// Whether every CPU gives the same bits on the same graph; linear algebra does not.
    pub exact: bool,
    /// Whether its scores are the chances of the classes, so that they can serve as confidences.
    pub calibrated: bool,
    /// For how many labels at most a run gives [`Outcome::unseen`](crate::Outcome::unseen), which spares
    /// labelling its folds.
    pub most_validated: usize,
    /// Whether it does better on a graph whose components stay apart. For other methods, labelling
    /// a table joins them.
    pub prefers_components_apart: bool,
    /// Whether it refuses a network without features.
    pub needs_features: bool,
    /// The most rows on which its runs are quick, given the data's size and the number of labels.
    /// Up to there, labelling cross-validates in ten folds.
    pub quick_rows: fn(Shape, usize) -> usize,
    /// What labelling uses in place of the defaults; those of the usual graph stand under `graph`.
    /// Experiments keep the defaults, which are the source's.
    pub labelling_defaults: fn(&Problem) -> Settings,
}

impl About {
    /// A deterministic method of version 1 on a weighted graph, without a name or a description.
    pub const DEFAULT: Self = Self {
        name: "",
        version: 1,
        summary: "",
        assumes: "",
        cost: "",
        source: "",
        graph: GraphUse::Weighted,
        stochastic: false,
        exact: false,
        calibrated: false,
        most_validated: 0,
        prefers_components_apart: false,
        needs_features: false,
        quick_rows: |_, _| 5000,
        labelling_defaults: |_| Settings::new(),
    };
}

/// Which graphs a method takes, and which it gets by default on a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GraphUse {
    /// It takes no `graph`.
    None,
    /// Undirected graphs; by default kNN with `local` weights.
    Weighted,
    /// Undirected graphs; by default kNN with `binary` weights.
    Binary,
    /// Any graph; by default `lnp`.
    Directed,
}

impl GraphUse {
    /// The kind of graph and the settings that a user's own then adjust; `None` if it takes no graph.
    ///
    /// A kind that the user has `named` starts from that kind's defaults. Otherwise a network is
    /// its own graph, and a table gets the method's usual one.
    pub fn base(
        self,
        shape: Shape,
        named: Option<&str>,
    ) -> Result<Option<(&'static GraphKind, Settings)>, ParameterError> {
        let (name, weights) = match (self, named) {
            (Self::None, _) => return Ok(None),
            (_, Some(name)) => (name, None),
            _ if shape.has_network() => ("given", None),
            (Self::Weighted, None) => ("knn", None),
            (Self::Binary, None) => ("knn", Some("binary")),
            (Self::Directed, None) => ("lnp", None),
        };
        let settings = weights.map(|weights| ("weights".into(), weights.into()));
        Ok(Some((GRAPHS.find(name)?, settings.into_iter().collect())))
    }

    /// What is wrong with giving such a method this graph, and what to do.
    pub(crate) fn misfit(self, graph: Option<&GraphSpec>) -> Option<(&'static str, &'static str)> {
        match (self, graph) {
            (Self::None, Some(_)) => Some(("takes no graph", "remove `graph`")),
            (Self::None, None) | (Self::Directed, Some(_)) => None,
            (_, None) => Some(("needs a graph", "give one, such as `knn`")),
            (_, Some(graph)) => graph
                .is_directed()
                .then_some(("needs an undirected graph", "use `knn`, `epsilon` or `rbf`")),
        }
    }
}
