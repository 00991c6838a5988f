use semigraph_core::parameters::{
    ParameterError, Parameters, Settings, describe, finite_settings_of, resolve, settings_of,
};
use semigraph_core::{Catalogue, Cost, Kind, Shape};

use crate::build::{Builder, Need};
use crate::{Epsilon, Given, GraphError, Knn, Lnp, Rbf, Separations};

/// A kind of graph whose parameters are not set yet.
pub type GraphKind = Kind<GraphSpec>;

/// Every kind of graph.
pub static GRAPHS: Catalogue<GraphSpec> = Catalogue::new(
    "graph",
    "kind",
    &[
        kind::<Knn>("knn", "Joins each row to its k nearest rows."),
        kind::<Epsilon>("epsilon", "Joins rows no farther apart than a radius."),
        kind::<Rbf>("rbf", "Joins all rows, with Gaussian weights."),
        kind::<Lnp>(
            "lnp",
            "Points each row to the neighbours whose convex combination comes closest to it.",
        ),
        kind::<Given>("given", "The edges of a data set that is a network."),
    ],
);

const fn kind<P: Parameters + Into<GraphSpec>>(
    name: &'static str,
    summary: &'static str,
) -> GraphKind {
    Kind {
        name,
        summary,
        about: (),
        parameters: describe::<P>,
        configure: |given| resolve(given).map(P::into),
    }
}

/// A recipe for a graph. The parameter structs convert into it.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum GraphSpec {
    /// Joins each row to its k nearest rows.
    Knn(Knn),
    /// Joins rows no farther apart than a radius.
    Epsilon(Epsilon),
    /// Joins all rows, with Gaussian weights.
    Rbf(Rbf),
    /// Points each row to the neighbours whose convex combination comes closest to it.
    Lnp(Lnp),
    /// The data set is a network.
    Given,
}

impl GraphSpec {
    /// Raise this whenever a builder's output changes: stored trials depend on it.
    pub const VERSION: u32 = 1;

    /// `kind`, then every resolved parameter. Equal settings mean equal graphs.
    pub fn settings(&self) -> Settings {
        settings_of(self)
    }

    /// Whether the graph may have one-way arcs.
    pub fn is_directed(&self) -> bool {
        matches!(self, Self::Lnp(_))
    }

    /// A recipe that was filled in by code, checked like one that was read from a file.
    pub fn validated(&self) -> Result<Self, ParameterError> {
        let settings = match self {
            Self::Knn(knn) => finite_settings_of(knn),
            Self::Epsilon(epsilon) => finite_settings_of(epsilon),
            Self::Rbf(rbf) => finite_settings_of(rbf),
            Self::Lnp(lnp) => finite_settings_of(lnp),
            Self::Given => Ok(Settings::new()),
        };
        (GRAPHS.find(self.kind())?.configure)(&settings?)
    }

    /// Refuses, before any work, data of a shape that this graph cannot be built on.
    pub fn check_size(&self, shape: Shape) -> Result<(), GraphError> {
        match self.builder() {
            Some(builder) if shape.has_features() => builder.check_size(shape.rows),
            Some(_) => Err(GraphError::NeedsFeatures),
            None if shape.has_network() => Ok(()),
            None => Err(GraphError::NeedsNetwork),
        }
    }

    /// About how many arcs the graph will have.
    pub fn expected_arcs(&self, shape: Shape) -> f64 {
        self.builder().map_or(shape.arcs() as f64, |builder| {
            builder.expected_arcs(shape.rows)
        })
    }

    /// The cost of building and holding this graph, beyond [`Self::shared_cost`].
    pub fn cost(&self, shape: Shape) -> Cost {
        self.builder().map_or_default(|builder| builder.cost(shape))
    }

    /// The cost of [`Context::anticipate`](crate::Context::anticipate) for these graphs.
    pub fn shared_cost(specs: &[GraphSpec], shape: Shape) -> Cost {
        let cost = |need| match need {
            Need::Separations(_) => Separations::cost(shape),
            Need::Neighbours(_, search, k) => search.cost(shape, k),
        };
        let costs = Self::shared_needs(specs, shape).into_iter().map(cost);
        costs.fold(Cost::default(), |total, cost| total + cost)
    }

    /// The value of `kind`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Knn(_) => "knn",
            Self::Epsilon(_) => "epsilon",
            Self::Rbf(_) => "rbf",
            Self::Lnp(_) => "lnp",
            Self::Given => "given",
        }
    }

    /// How to build it from features; `None` for `given`.
    pub(crate) fn builder(&self) -> Option<&dyn Builder> {
        match self {
            Self::Knn(knn) => Some(knn),
            Self::Epsilon(epsilon) => Some(epsilon),
            Self::Rbf(rbf) => Some(rbf),
            Self::Lnp(lnp) => Some(lnp),
            Self::Given => None,
        }
    }

    /// The least work that serves all of `specs` that can be built.
    pub(crate) fn shared_needs(specs: &[GraphSpec], shape: Shape) -> Vec<Need> {
        let feasible = specs.iter().filter(|spec| spec.check_size(shape).is_ok());
        let builders = feasible.filter_map(Self::builder);
        let mut needs: Vec<Need> = Vec::new();
        for need in builders.flat_map(|builder| builder.needs(shape)) {
            if !needs.iter().any(|other| other.serves(need, shape)) {
                needs.retain(|&other| !need.serves(other, shape));
                needs.push(need);
            }
        }
        needs
    }
}

macro_rules! into_spec {
    ($($kind:ident),*) => {$(
        impl From<$kind> for GraphSpec {
            fn from(parameters: $kind) -> Self {
                Self::$kind(parameters)
            }
        }
    )*};
}
into_spec!(Knn, Epsilon, Rbf, Lnp);

impl From<Given> for GraphSpec {
    fn from(Given {}: Given) -> Self {
        Self::Given
    }
}
