/// Sums by a small key, which can be listed and cleared in time proportional to the keys used.
pub(crate) struct Sums<T> {
    values: Vec<T>,
    /// One longer than `values`, so that adding needs no branch.
    keys: Vec<u32>,
    used: usize,
}

impl<T: Copy + Default + PartialEq + std::ops::AddAssign> Sums<T> {
    pub fn new(keys: usize) -> Self {
        Self {
            values: vec![T::default(); keys],
            keys: vec![0; keys + 1],
            used: 0,
        }
    }

    /// The values must be positive.
    #[inline(always)]
    pub fn add_all(&mut self, terms: impl Iterator<Item = (u32, T)>) {
        let (values, keys, mut used) = (&mut self.values[..], &mut self.keys[..], self.used);
        for (key, value) in terms {
            let sum = &mut values[key as usize];
            keys[used] = key;
            used += usize::from(*sum == T::default());
            *sum += value;
        }
        self.used = used;
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u32) {
        crate::walk::prefetch(&self.values, key as usize);
    }

    #[inline(always)]
    pub fn get(&self, key: u32) -> T {
        self.values[key as usize]
    }

    /// Hands over the sums, in the order in which their keys first came, and forgets them.
    #[inline(always)]
    pub fn drain(&mut self, mut each: impl FnMut(u32, T)) {
        for &key in &self.keys[..std::mem::take(&mut self.used)] {
            each(key, std::mem::take(&mut self.values[key as usize]));
        }
    }
}
