//! Labels to learn from, and the folds that hide some of them.

use semigraph_data::deal_folds;
use semigraph_methods::{Labels, MethodError};

use crate::digest::Digest;

/// Labels to learn from, and the rows to score.
#[derive(Debug, Clone)]
pub struct Task {
    /// All that a method is told.
    pub given: Labels,
    /// The labels that a fold hides; `None` scores every other row whose class is known.
    hidden: Option<Vec<(u32, u32)>>,
    /// Covers the given and the hidden labels, and no test label.
    pub digest: Digest,
}

impl Task {
    /// A task that is scored on the rows without a given label.
    pub fn test(given: Labels) -> Self {
        Self::new(given, None)
    }

    /// One task per fold, each hiding some of the given labels while the graph keeps every row.
    pub fn folds(&self, count: usize, seed: u64) -> Result<Vec<Self>, MethodError> {
        self.first_folds(count, count, seed)
    }

    /// The first `wanted` of [`Self::folds`]. Each holds a copy of the labels.
    pub fn first_folds(
        &self,
        wanted: usize,
        count: usize,
        seed: u64,
    ) -> Result<Vec<Self>, MethodError> {
        let given = &self.given;
        let pair = |(row, class)| (row as u32, class as u32);
        let pairs: Vec<(u32, u32)> = given.iter().map(pair).collect();
        let seed = Digest::of(&[b"folds", &seed.to_le_bytes(), &self.digest.bytes()]).seed();
        let hide = |fold: Vec<u32>| {
            let (hidden, kept): (Vec<_>, Vec<_>) = pairs
                .iter()
                .partition(|(row, _)| fold.binary_search(row).is_ok());
            let kept = Labels::new(given.row_count(), given.class_count(), kept)?;
            Ok(Self::new(kept, Some(hidden)))
        };
        let folds = deal_folds(&pairs, count, seed).into_iter();
        folds.take(wanted).map(hide).collect()
    }

    /// The `(row, class)` pairs that a fold hides.
    pub fn hidden(&self) -> Option<&[(u32, u32)]> {
        self.hidden.as_deref()
    }

    fn new(given: Labels, hidden: Option<Vec<(u32, u32)>>) -> Self {
        let shown = given.rows().iter().chain(given.classes()).copied();
        let withheld = hidden.iter().flatten().flat_map(|it| [it.0, it.1]);
        let labels = shown.chain(withheld).map(u64::from);
        let sizes = [given.count() as u64, given.class_count() as u64];
        let digest = Digest::of_numbers(sizes.into_iter().chain(labels));
        Self {
            given,
            hidden,
            digest,
        }
    }
}
