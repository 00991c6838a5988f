use std::sync::{Arc, Mutex};

use semigraph_core::{Features, Input, Progress};

use crate::memo::{Memo, lock};
use crate::search::Remaining;
use crate::{GraphError, Metric, Neighbours, Search, Separations, Space, search};

/// One data set with the distances and neighbours found so far, from which graphs are built.
#[derive(Debug)]
pub struct Distances<'a> {
    input: Input,
    pub(crate) progress: &'a dyn Progress,
    /// Shared with the derived contexts.
    pub(crate) lowest_recall: Arc<Mutex<Option<f64>>>,
    spaces: Memo<Metric, Arc<Space>>,
    separations: Memo<Metric, Arc<Separations>>,
    /// Exact lists stand under `None`, approximate ones under their length.
    neighbours: Memo<(Metric, Option<usize>), Neighbours>,
}

impl<'a> Distances<'a> {
    pub(crate) fn new(input: Input) -> Self {
        Self {
            input,
            progress: &(),
            lowest_recall: Arc::default(),
            spaces: Memo::default(),
            separations: Memo::default(),
            neighbours: Memo::default(),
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

    /// The features under `metric`, which gives exact distances between rows.
    pub fn space(&self, metric: Metric) -> Result<Arc<Space>, GraphError> {
        self.spaces.get_or_try(metric, || {
            Space::new(self.features()?.clone(), metric).map(Arc::new)
        })
    }

    /// The separation of every pair of rows, for at most [`Separations::MOST_ROWS`].
    pub fn separations(&self, metric: Metric) -> Result<Arc<Separations>, GraphError> {
        self.separations.get_or_try(metric, || {
            Separations::new(&*self.space(metric)?, self.progress).map(Arc::new)
        })
    }

    /// [`Self::separations`], if they have been computed.
    pub(crate) fn known_separations(&self, metric: Metric) -> Option<Arc<Separations>> {
        self.separations.get(&metric)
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
        let progress = Remaining::all(self.progress);
        let found = search::neighbours(&space, length.unwrap_or(k), length.is_some(), progress);
        self.neighbours
            .forget(|other, known| *other == key && known.k() < k);
        self.neighbours.put(key, found.clone());
        let mut lowest = lock(&self.lowest_recall);
        *lowest = lowest.into_iter().chain(found.recall()).reduce(f64::min);
        Ok(found.first(k))
    }

    /// The lowest sampled recall of the approximate searches so far; `None` if all were exact.
    pub fn recall(&self) -> Option<f64> {
        *lock(&self.lowest_recall)
    }
}
