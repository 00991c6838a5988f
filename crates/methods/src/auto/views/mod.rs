//! Which views a data set gets. Each is a learner on one notion of which rows are alike.

mod attributed;
mod neighbours;
mod network;
mod table;

use std::sync::Arc;

pub(super) use attributed::Attributed;
use itertools::Itertools;
pub(super) use neighbours::{graph_budget, recipe, search_dimensions};
use semigraph_core::Graph;
use semigraph_graph::{Context, GraphSpec};
pub(super) use table::MOST_NARROW;
use table::Table;

use super::learners::{Discriminant, FeatureKernel, Forest, Learner, Likeness, Selection};
use super::probe::Probe;
use super::space::{Columns, Coordinates};
use crate::MethodError;

/// A learner, with what is known of it before any label is seen.
#[derive(Clone)]
pub(super) struct View {
    /// What the explanation calls it.
    pub name: String,
    pub kind: Kind,
    pub priors: Priors,
    pub reliance: Reliance,
    /// Where its graph will be built, if that waits for the labels to show it worthwhile.
    pub deferred: Option<Coordinates>,
    pub learner: Arc<dyn Learner>,
}

/// What a view of a network with features goes by, in shares of one.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Reliance {
    /// That an edge joins like vertices.
    pub edges: f64,
    /// A vertex's own features.
    pub features: f64,
}

/// The log of a view's weight in each committee; a network has only the first.
pub(super) type Priors = [f64; 2];
/// The prior of a view that is no member.
pub(super) const OUT: f64 = f64::NEG_INFINITY;

/// The sorts of learner.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Diffusion on a network.
    Network,
    /// Diffusion among so many nearest neighbours.
    Graph(usize),
    Kernel(Likeness),
    Forest,
    Selection,
    Discriminant,
}

impl Kind {
    pub fn is_diffusion(self) -> bool {
        matches!(self, Self::Network | Self::Graph(_))
    }

    pub fn is_curved_kernel(self) -> bool {
        matches!(self, Self::Kernel(likeness) if likeness != Likeness::Linear)
    }
}

const LINEAR: Kind = Kind::Kernel(Likeness::Linear);
const GAUSSIAN: Kind = Kind::Kernel(Likeness::Gaussian(1.0));
const NARROW: Kind = Kind::Kernel(Likeness::Gaussian(4.0));

/// What sort of data it is, which decides how the views are weighed.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Sort {
    /// Columns in one unit, or text.
    #[default]
    Even,
    /// Columns that measure different things.
    Mixed,
    Network,
}

/// What is built once for a data set.
#[derive(Default)]
pub(super) struct Catalogue {
    views: Vec<View>,
    pub attributed: Option<Attributed>,
    pub sort: Sort,
    pub probe: Probe,
    /// The first graph that was built from a table.
    pub main_graph: Option<(GraphSpec, Arc<Graph>)>,
}

impl Catalogue {
    pub fn new(context: &Context) -> Result<Self, MethodError> {
        let input = context.input();
        let features = input
            .features()
            .map(|features| match features.without_empty_columns() {
                Some(narrower) => narrower.into(),
                None => features.clone(),
            });
        let columns = features.map(|features| Arc::new(Columns::new(features)));
        let columns =
            columns.filter(|columns| columns.moments.deviations.iter().any(|&it| it > 0.0));
        let network = input.network().filter(|graph| graph.arcs() > 0);
        match (columns, network) {
            (None, None) => Ok(Self::default()),
            (Some(columns), None) => Self::of_table(context, &columns),
            (columns, Some(graph)) => Ok(Self {
                views: network::views(context, graph, columns.is_some())?,
                attributed: columns
                    .map(|columns| Attributed::new(context, graph, columns))
                    .transpose()?,
                sort: Sort::Network,
                probe: Probe::of_network(graph),
                main_graph: None,
            }),
        }
    }

    /// Whether nothing tells the rows apart.
    pub fn is_empty(&self) -> bool {
        self.views.is_empty()
    }

    /// The views for labels of so many classes.
    pub fn views(&self, classes: usize) -> Vec<View> {
        let attributed = self.attributed.iter().flat_map(|it| it.views(classes));
        self.views.iter().cloned().chain(attributed).collect()
    }

    /// Text and the other columns each get their views, and the latter also see the text's topics.
    fn of_table(context: &Context, columns: &Arc<Columns>) -> Result<Self, MethodError> {
        let [terms, others] = [true, false].map(|terms| columns.varying(terms));
        let text = (!terms.is_empty()).then(|| Table::new(context, columns, &terms, None));
        let text = text.transpose()?;
        let topics = text.as_ref().map(Table::topics).transpose()?;
        let rest =
            (!others.is_empty()).then(|| Table::new(context, columns, &others, topics.as_ref()));
        let tables = rest.transpose()?.into_iter().chain(text).collect_vec();
        Ok(Self {
            sort: if tables[0].is_mixed {
                Sort::Mixed
            } else {
                Sort::Even
            },
            probe: Probe::of_table(context, &tables[0].reference())?,
            main_graph: tables[tables.len() - 1].main_graph.clone(),
            views: tables.into_iter().flat_map(|table| table.views).collect(),
            attributed: None,
        })
    }
}

impl View {
    fn new(kind: Kind, subject: &str, priors: Priors, learner: Arc<dyn Learner>) -> Self {
        let learner_name = match kind {
            Kind::Network => "diffusion",
            Kind::Graph(k) => &format!("{k}-neighbour graph"),
            Kind::Kernel(Likeness::Linear) => "linear model",
            GAUSSIAN => "Gaussian kernel",
            Kind::Kernel(Likeness::Gaussian(_)) => "narrow Gaussian kernel",
            Kind::Kernel(Likeness::Laplace) => "Laplace kernel",
            Kind::Forest => "forest",
            Kind::Selection => "sparse linear model",
            Kind::Discriminant => "refitted discriminant",
        };
        Self {
            name: format!("{learner_name} on {subject}"),
            kind,
            priors,
            reliance: Reliance::default(),
            deferred: None,
            learner,
        }
    }

    /// Roughly how long it takes to fit, beside the others.
    pub fn effort(&self) -> usize {
        match (self.kind.is_diffusion(), &self.deferred) {
            (false, _) => 1,
            (true, None) => 10,
            (true, Some(_)) => 30,
        }
    }

    /// A view of any kind but a diffusion.
    fn on(kind: Kind, coordinates: Coordinates, subject: &str, priors: Priors) -> Self {
        let learner: Arc<dyn Learner> = match kind {
            Kind::Kernel(likeness) => Arc::new(FeatureKernel {
                coordinates,
                likeness,
            }),
            Kind::Forest => Arc::new(Forest(coordinates.source().clone())),
            Kind::Selection => Arc::new(Selection(coordinates)),
            Kind::Discriminant => Arc::new(Discriminant(coordinates)),
            Kind::Network | Kind::Graph(_) => unreachable!("a diffusion needs a graph"),
        };
        Self::new(kind, subject, priors, learner)
    }
}
