//! Methods with their parameters set, in a form that hides their types.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use semigraph_core::parameters::{self, ParameterError, Settings};
use semigraph_core::{Kind, Shape};
use semigraph_graph::{Context, GraphError, GraphSpec};

use crate::communities::{self, Detection};
use crate::{About, Classifier, Detector, Method, MethodCost, MethodError, Problem, Setup};

/// A classifier whose parameters are not set yet.
pub type ClassifierKind = Kind<ClassifierSpec, &'static About>;
/// A community detector whose parameters are not set yet.
pub type DetectorKind = Kind<DetectorSpec, &'static About>;
/// A classifier with its parameters set.
pub type ClassifierSpec = Spec<dyn Classifier>;
/// A community detector with its parameters set.
pub type DetectorSpec = Spec<dyn Detector>;

/// What can be said of any method whose parameters are set.
#[derive(Clone)]
pub struct MethodSpec {
    about: &'static About,
    settings: Settings,
    graph: Option<GraphSpec>,
    cost: Arc<Estimator>,
}

/// A [`MethodSpec`] that prepares a `P`.
pub struct Spec<P: ?Sized> {
    common: MethodSpec,
    prepare: Arc<Preparer<P>>,
}

type Estimator = dyn Fn(&Problem) -> Result<MethodCost, MethodError> + Send + Sync;
type Preparer<P> = dyn Fn(Setup<'_>) -> Result<Box<P>, MethodError> + Send + Sync;

impl MethodSpec {
    /// The method's name and description.
    pub fn about(&self) -> &'static About {
        self.about
    }

    /// Its graph, if it takes one.
    pub fn graph(&self) -> Option<&GraphSpec> {
        self.graph.as_ref()
    }

    /// Every resolved parameter; those of the graph come first, as `graph.kind`, `graph.k` and so on.
    pub fn settings(&self) -> Settings {
        let of_graph = self.graph.iter().flat_map(GraphSpec::settings);
        let of_graph = of_graph.map(|(key, value)| (format!("graph.{key}"), value));
        of_graph.chain(self.settings.clone()).collect()
    }

    /// What the method needs, its graph aside, or why it or its graph cannot take such a problem.
    /// For a detector, `labelled` is 0 and `classes` the count, or 0 if that is to be estimated.
    pub fn cost(
        &self,
        shape: Shape,
        labelled: usize,
        classes: usize,
    ) -> Result<MethodCost, MethodError> {
        if let Some(graph) = &self.graph {
            graph.check_size(shape)?;
        }
        if self.about.needs_features && !shape.has_features() {
            return Err(GraphError::NeedsFeatures.into());
        }
        let arcs = self.graph().map_or(0.0, |graph| graph.expected_arcs(shape));
        (self.cost)(&Problem {
            shape,
            arcs,
            labelled,
            classes,
        })
    }
}

impl<P: ?Sized> Spec<P> {
    fn new(
        about: &'static About,
        settings: Settings,
        cost: Arc<Estimator>,
        prepare: Arc<Preparer<P>>,
    ) -> Self {
        let common = MethodSpec {
            about,
            settings,
            graph: None,
            cost,
        };
        Self { common, prepare }
    }

    /// The method on this graph, if that suits it.
    pub fn on(mut self, graph: Option<GraphSpec>) -> Result<Self, ParameterError> {
        if let Some((problem, advice)) = self.about.graph.misfit(graph.as_ref()) {
            let problem = format!("`{}` {problem}", self.about.name);
            return Err(ParameterError::new("graph", problem, advice));
        }
        self.common.graph = graph;
        Ok(self)
    }

    /// Builds the graph, and does the work that all runs on this data set share.
    pub fn prepare(&self, context: &Context<'_>) -> Result<Box<P>, MethodError> {
        (self.prepare)(Setup {
            context,
            recipe: self.graph(),
        })
    }
}

impl ClassifierSpec {
    /// The kind whose parameter struct is `M`.
    pub const fn kind<M: Method>() -> ClassifierKind {
        Kind {
            name: M::ABOUT.name,
            summary: M::ABOUT.summary,
            about: &M::ABOUT,
            parameters: parameters::describe::<M>,
            configure: |given| {
                let method = Arc::new(parameters::resolve::<M>(given)?);
                let sized = method.clone();
                let settings = parameters::settings_of(&*method);
                let cost =
                    Arc::new(move |it: &Problem| sized.check_size(it).map(|()| sized.cost(it)));
                let prepare = Arc::new(move |setup: Setup<'_>| method.prepare(setup));
                Ok(Self::new(&M::ABOUT, settings, cost, prepare))
            },
        }
    }
}

impl DetectorSpec {
    pub(crate) const fn kind<D: Detection>() -> DetectorKind {
        Kind {
            name: D::ABOUT.name,
            summary: D::ABOUT.summary,
            about: &D::ABOUT,
            parameters: parameters::describe::<D>,
            configure: |given| {
                let rules = parameters::resolve::<D>(given)?;
                let cost = Arc::new(move |problem: &Problem| communities::cost(&rules, problem));
                let prepare = Arc::new(move |setup: Setup<'_>| communities::prepare(rules, setup));
                let settings = parameters::settings_of(&rules);
                Ok(Self::new(&D::ABOUT, settings, cost, prepare))
            },
        }
    }
}

impl<P: ?Sized> Deref for Spec<P> {
    type Target = MethodSpec;

    fn deref(&self) -> &MethodSpec {
        &self.common
    }
}

impl<P: ?Sized> Clone for Spec<P> {
    fn clone(&self) -> Self {
        Self {
            common: self.common.clone(),
            prepare: self.prepare.clone(),
        }
    }
}

impl<P: ?Sized> fmt::Debug for Spec<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.common.fmt(f)
    }
}

impl fmt::Debug for MethodSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.about.name, self.settings())
    }
}
