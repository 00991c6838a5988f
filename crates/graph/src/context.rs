use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, Weak};

use semigraph_core::{Graph, Input, Progress};

use crate::build::Need;
use crate::memo::Memo;
use crate::shared::Shared;
use crate::{Distances, GraphError, GraphSpec};

/// One data set and the work that its graphs and methods share. It dereferences to its [`Distances`].
///
/// No call waits for another, so two threads that ask for the same new thing both compute it.
/// [`Self::anticipate`] prevents that for the costly parts.
pub struct Context<'a> {
    distances: Distances<'a>,
    graphs: Memo<GraphSpec, Weak<Graph>>,
    shared: Shared,
}

impl<'a> Context<'a> {
    /// A context in which nothing has been computed yet.
    pub fn new(input: impl Into<Input>) -> Self {
        Self {
            distances: Distances::new(input.into()),
            graphs: Memo::default(),
            shared: Shared::default(),
        }
    }

    /// Has each neighbour search tell `progress` its share, from 0 to 1. A caller that may cancel
    /// uses the context inside [`Cancelled::catch`](semigraph_core::Cancelled::catch).
    pub fn with_progress(mut self, progress: &'a dyn Progress) -> Self {
        self.distances.progress = progress;
        self
    }

    /// A context for another form of the same rows, whose searches count in this one's progress and recall.
    pub fn derived(&self, input: impl Into<Input>) -> Self {
        let mut derived = Self::new(input).with_progress(self.progress);
        derived.distances.lowest_recall = self.lowest_recall.clone();
        derived
    }

    /// Does once, on all threads, what these graphs share: neighbours for the largest k, distances.
    /// It only saves time; a failure here comes back from [`Self::graph`].
    pub fn anticipate(&self, specs: &[GraphSpec]) {
        for need in GraphSpec::shared_needs(specs, self.input().shape()) {
            match need {
                Need::Separations(metric) => drop(self.separations(metric)),
                Need::Neighbours(metric, search, k) => drop(self.neighbours(metric, search, k)),
            }
        }
    }

    /// The graph for `spec`. It is remembered for as long as a caller holds it.
    pub fn graph(&self, spec: &GraphSpec) -> Result<Arc<Graph>, GraphError> {
        spec.check_size(self.input().shape())?;
        let Some(builder) = spec.builder() else {
            let network = self.input().network().ok_or(GraphError::NeedsNetwork)?;
            return Ok(network.clone());
        };
        let held = |spec: &GraphSpec| self.graphs.get(spec).as_ref().and_then(Weak::upgrade);
        if let Some(graph) = held(spec) {
            return Ok(graph);
        }
        let graph = Arc::new(match spec {
            GraphSpec::Knn(knn) if let Some(apart) = held(&knn.apart().into()) => {
                knn.joined(Graph::clone(&apart), self)?
            }
            _ => builder.build(self)?,
        });
        self.graphs.forget(|_, graph| graph.strong_count() == 0);
        self.graphs.put(spec.clone(), Arc::downgrade(&graph));
        Ok(graph)
    }

    /// A method's costly work that other candidates can use too. `name` and `graph` must determine
    /// it; `compute` returns it with its size in bytes. The latest 256 MB are remembered.
    pub fn shared<T: Send + Sync + 'static, E>(
        &self,
        name: &str,
        graph: Option<&Arc<Graph>>,
        compute: impl FnOnce() -> Result<(T, usize), E>,
    ) -> Result<Arc<T>, E> {
        self.shared.get_or_try(name, graph, compute)
    }
}

impl<'a> Deref for Context<'a> {
    type Target = Distances<'a>;

    fn deref(&self) -> &Distances<'a> {
        &self.distances
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Context({:?})", self.input().shape())
    }
}
