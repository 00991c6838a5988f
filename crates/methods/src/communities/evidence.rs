/// Why a detector chose its number of communities.
#[derive(Debug, Clone, PartialEq)]
pub struct Evidence {
    /// The name of [`Alternative::score`], of which more is better.
    pub score: &'static str,
    /// The rule that chose, in a sentence.
    pub rule: &'static str,
    /// The partitions that were weighed, by ascending count.
    pub alternatives: Vec<Alternative>,
    /// The position of the chosen one.
    pub chosen: usize,
}

/// One partition that was weighed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Alternative {
    /// Its number of communities.
    pub count: usize,
    /// What [`Evidence::score`] names.
    pub score: f64,
    /// How it came about, if the count does not say it all.
    pub origin: &'static str,
}

impl Evidence {
    /// `chosen` among `others`, of which only the first of each count is kept.
    pub(super) fn new(
        score: &'static str,
        rule: &'static str,
        chosen: Alternative,
        others: impl IntoIterator<Item = Alternative>,
    ) -> Self {
        let mut alternatives: Vec<_> = std::iter::once(chosen).chain(others).collect();
        alternatives.sort_by_key(|alternative| alternative.count);
        alternatives.dedup_by_key(|alternative| alternative.count);
        Self {
            score,
            rule,
            chosen: alternatives.partition_point(|other| other.count < chosen.count),
            alternatives,
        }
    }
}
