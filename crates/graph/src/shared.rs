use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use semigraph_core::Graph;

use crate::memo::lock;

/// The latest results of costly work that several candidates need, within a budget of memory.
/// As in `Memo`, the lock is never held while a value is computed.
#[derive(Debug, Default)]
pub(crate) struct Shared(Mutex<VecDeque<Entry>>);

#[derive(Debug)]
struct Entry {
    name: String,
    graph: Option<Arc<Graph>>,
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

impl Shared {
    const BUDGET: usize = 256 << 20;

    pub(crate) fn get_or_try<T: Any + Send + Sync, E>(
        &self,
        name: &str,
        graph: Option<&Arc<Graph>>,
        compute: impl FnOnce() -> Result<(T, usize), E>,
    ) -> Result<Arc<T>, E> {
        let is_it = |entry: &&Entry| entry.name == name && entry.graph.as_ref() == graph;
        let known = lock(&self.0).iter().find(is_it).map(|it| it.value.clone());
        if let Some(value) = known.and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let (value, bytes) = compute()?;
        let value = Arc::new(value);
        let bytes = bytes + graph.map_or(0, |graph| graph.arcs() * Graph::BYTES_PER_ARC as usize);
        let mut entries = lock(&self.0);
        if bytes <= Self::BUDGET && !entries.iter().any(|entry| is_it(&entry)) {
            entries.push_back(Entry {
                name: name.into(),
                graph: graph.cloned(),
                value: value.clone(),
                bytes,
            });
            while entries.iter().map(|entry| entry.bytes).sum::<usize>() > Self::BUDGET {
                entries.pop_front();
            }
        }
        Ok(value)
    }
}
