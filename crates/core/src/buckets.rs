use crate::memory::zeros;

/// Items grouped by a small number, each group in the order in which its items came.
#[derive(Debug, Clone)]
pub struct Buckets<T> {
    offsets: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    /// Sorts `(bucket, item)` pairs into `count` buckets, in two passes.
    pub fn new(count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut offsets = vec![0; count + 2];
        pairs
            .clone()
            .for_each(|(bucket, _)| offsets[bucket as usize + 2] += 1);
        for at in 2..offsets.len() {
            offsets[at] += offsets[at - 1];
        }
        let mut items = zeros(offsets[count + 1]);
        pairs.for_each(|(bucket, item)| {
            let next = &mut offsets[bucket as usize + 1];
            items[*next] = item;
            *next += 1;
        });
        offsets.pop();
        Self { offsets, items }
    }

    /// The items of one bucket.
    pub fn get(&self, bucket: usize) -> &[T] {
        &self.items[self.offsets[bucket]..self.offsets[bucket + 1]]
    }

    /// All items, bucket after bucket.
    pub fn into_items(self) -> Vec<T> {
        self.items
    }

    /// The items of each bucket, to change.
    pub fn all_mut(&mut self) -> Vec<&mut [T]> {
        let mut rest = &mut self.items[..];
        let spans = self.offsets.windows(2);
        spans
            .filter_map(|span| rest.split_off_mut(..span[1] - span[0]))
            .collect()
    }
}
