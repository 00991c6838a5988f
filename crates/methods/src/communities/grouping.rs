use semigraph_core::Buckets;

/// A group for each vertex, numbered from 0 without gaps.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Grouping {
    pub of: Vec<u32>,
    pub count: usize,
}

impl Grouping {
    pub fn singletons(vertices: usize) -> Self {
        Self {
            of: (0..vertices as u32).collect(),
            count: vertices,
        }
    }

    /// Numbers the groups in the order of their first vertices. Memory follows the largest name.
    pub fn new(mut names: Vec<u32>) -> Self {
        let room = names.iter().max().map_or(0, |&last| last as usize + 1);
        let (mut numbers, mut count) = (vec![u32::MAX; room], 0);
        for name in &mut names {
            let number = &mut numbers[*name as usize];
            if *number == u32::MAX {
                *number = count as u32;
                count += 1;
            }
            *name = *number;
        }
        Self { of: names, count }
    }

    /// The coarser grouping in which each of these groups is replaced by its entry in `names`.
    pub fn then(&self, names: &[u32]) -> Self {
        Self::new(self.of.iter().map(|&group| names[group as usize]).collect())
    }

    /// For each of these groups, the group of `coarser` that holds it.
    pub fn within(&self, coarser: &Self) -> Vec<u32> {
        let mut holders = vec![0; self.count];
        for (&group, &holder) in self.of.iter().zip(&coarser.of) {
            holders[group as usize] = holder;
        }
        holders
    }

    /// The vertices of each group, ascending.
    pub fn members(&self) -> Buckets<u32> {
        Buckets::new(self.count, self.of.iter().copied().zip(0..))
    }
}
