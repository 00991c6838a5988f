use std::cmp::Ordering;
use std::sync::Arc;

/// A row, and how far it is from another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Neighbour {
    /// Its [separation](crate::Space) from the other row: the squared distance under `euclidean`.
    pub separation: f64,
    /// Its index.
    pub row: u32,
}

impl Neighbour {
    /// Stands for no row, and comes after every real one.
    pub const NONE: Self = Self {
        separation: f64::INFINITY,
        row: u32::MAX,
    };

    /// The order of neighbours: by distance, then by index.
    #[inline]
    pub fn order(&self, other: &Self) -> Ordering {
        // Separations are never negative, so their bits order as they do.
        (self.separation.to_bits(), self.row).cmp(&(other.separation.to_bits(), other.row))
    }
}

/// The k nearest other rows of every row. A clone shares the lists.
#[derive(Debug, Clone)]
pub struct Neighbours {
    lists: Arc<Vec<Neighbour>>,
    /// The length of the stored lists, of which the first `k` show.
    width: usize,
    k: usize,
    recall: Option<f64>,
}

impl Neighbours {
    /// The most that rows × k may be.
    pub const MOST_ENTRIES: usize = crate::limits::MOST_NEIGHBOURS;

    /// The neighbours of `row`, nearest first.
    pub fn of(&self, row: usize) -> &[Neighbour] {
        &self.lists[row * self.width..][..self.k]
    }

    /// The length of each list.
    pub fn k(&self) -> usize {
        self.k
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.lists.len() / self.width
    }

    /// After an approximate search, the share of true neighbours found for a sample of rows.
    pub fn recall(&self) -> Option<f64> {
        self.recall
    }

    pub(crate) fn new(lists: Vec<Neighbour>, k: usize, recall: Option<f64>) -> Self {
        Self {
            lists: Arc::new(lists),
            width: k,
            k,
            recall,
        }
    }

    /// The first `k` of each list.
    pub(crate) fn first(&self, k: usize) -> Self {
        debug_assert!(k <= self.width);
        Self { k, ..self.clone() }
    }
}
