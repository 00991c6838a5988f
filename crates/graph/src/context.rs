use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use semigraph_core::{Features, Graph, Input, Progress};

use crate::build::Need;
use crate::memo::Memo;
use crate::search::Remaining;
use crate::shared::Shared;
use crate::{GraphError, GraphSpec, Metric, Neighbours, Search, Separations, Space, search};

/// One data set and the work that its graphs and methods share.
///
/// No call waits for another, so two threads that ask for the same new thing both compute it.
/// [`Self::anticipate`] prevents that for the costly parts.
pub struct Context<'a> {
    input: Input,
    progress: &'a dyn Progress,
    /// Shared with the derived contexts.
    lowest_recall: Arc<Mutex<Option<f64>>>,
    spaces: Memo<Metric, Arc<Space>>,
    separations: Memo<Metric, Arc<Separations>>,
    /// Exact lists stand under `None`, approximate ones under their length.
    neighbours: Memo<(Metric, Option<usize>), Neighbours>,
    graphs: Memo<GraphSpec, Weak<Graph>>,
    shared: Shared,
}

impl<'a> Context<'a> {
    /// A context in which nothing has been computed yet.
    pub fn new(input: impl Into<Input>) -> Self {
        Self {
            input: input.into(),
            progress: &(),
            lowest_recall: Arc::default(),
            spaces: Memo::default(),
            separations: Memo::default(),
            neighbours: Memo::default(),
            graphs: Memo::default(),
            shared: Shared::default(),
        }
    }

    /// Has each neighbour search tell `progress` its share, from 0 to 1. A caller that may cancel
    /// uses the context inside [`Cancelled::catch`](semigraph_core::Cancelled::catch).
    pub fn with_progress(self, progress: &'a dyn Progress) -> Self {
        Self { progress, ..self }
    }

    /// A context for another form of the same rows, whose searches count in this one's progress and recall.
    pub fn derived(&self, input: impl Into<Input>) -> Self {
        Self {
            progress: self.progress,
            lowest_recall: self.lowest_recall.clone(),
            ..Self::new(input)
        }
    }

    /// The data set.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The features, if the rows have any.
    pub fn features(&self) -> Result<&Arc<Features>, GraphError> {
        self.input.features().ok_or(GraphError::NeedsFeatures)
    }

    /// What hears of the work, and may cancel it.
    pub fn progress(&self) -> &'a dyn Progress {
        self.progress
    }

    /// Does once, on all threads, what these graphs share: neighbours for the largest k, distances.
    /// It only saves time; a failure here comes back from [`Self::graph`].
    pub fn anticipate(&self, specs: &[GraphSpec]) {
        for need in GraphSpec::shared_needs(specs, self.input.shape()) {
            match need {
                Need::Separations(metric) => drop(self.separations(metric)),
                Need::Neighbours(metric, search, k) => drop(self.neighbours(metric, search, k)),
            }
        }
    }

    /// The graph for `spec`. It is remembered for as long as a caller holds it.
    pub fn graph(&self, spec: &GraphSpec) -> Result<Arc<Graph>, GraphError> {
        spec.check_size(self.input.shape())?;
        let Some(builder) = spec.builder() else {
            return self
                .input
                .network()
                .cloned()
                .ok_or(GraphError::NeedsNetwork);
        };
        if let Some(graph) = self.graphs.get(spec).as_ref().and_then(Weak::upgrade) {
            return Ok(graph);
        }
        let graph = Arc::new(builder.build(self)?);
        self.graphs.forget(|_, graph| graph.strong_count() == 0);
        self.graphs.put(spec.clone(), Arc::downgrade(&graph));
        Ok(graph)
    }

    /// The features under `metric`, which gives exact distances between rows.
    pub fn space(&self, metric: Metric) -> Result<Arc<Space>, GraphError> {
        self.spaces.get_or_try(metric, || {
            Space::new(self.features()?.clone(), metric).map(Arc::new)
        })
    }

    /// The separation of every pair of rows, for at most [`Separations::MOST_ROWS`].
    pub fn separations(&self, metric: Metric) -> Result<Arc<Separations>, GraphError> {
        self.separations.get_or_try(metric, || {
            Separations::new(&*self.space(metric)?).map(Arc::new)
        })
    }

    /// The `k` nearest other rows of every row.
    pub fn neighbours(
        &self,
        metric: Metric,
        search: Search,
        k: usize,
    ) -> Result<Neighbours, GraphError> {
        let space = self.space(metric)?;
        search::check_size(k, space.rows())?;
        let length = search.approximate_length(space.shape(), metric, k);
        let key = (metric, length);
        if let Some(known) = self.neighbours.get(&key).filter(|known| known.k() >= k) {
            return Ok(known.first(k));
        }
        let found = search::neighbours(
            &space,
            length.unwrap_or(k),
            length.is_some(),
            Remaining::all(self.progress),
        );
        self.neighbours
            .forget(|other, known| *other == key && known.k() < k);
        self.neighbours.put(key, found.clone());
        let mut lowest = self.lowest_recall();
        *lowest = lowest
            .iter()
            .copied()
            .chain(found.recall())
            .reduce(f64::min);
        Ok(found.first(k))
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

    /// The lowest sampled recall of the approximate searches so far; `None` if all were exact.
    pub fn recall(&self) -> Option<f64> {
        *self.lowest_recall()
    }

    fn lowest_recall(&self) -> MutexGuard<'_, Option<f64>> {
        self.lowest_recall
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = self.input.shape();
        f.debug_struct("Context")
            .field("shape", &shape)
            .finish_non_exhaustive()
    }
}
