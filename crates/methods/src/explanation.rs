/// What a method decided in one run.
#[derive(Debug, Clone, PartialEq)]
pub enum Explanation {
    /// `auto` averaged these views.
    Views {
        /// The name and the weight of each view that counts, the heaviest first.
        weights: Vec<(String, f64)>,
        /// The labels that the average got wrong without seeing them.
        wrong: usize,
        /// The labels that it was tested on; 0 if no class has a second label.
        tested: usize,
    },
    /// `auto` had labels of one class only.
    OneClass,
    /// `auto` found no column that tells the rows apart.
    EqualRows,
    /// `gaussian-mixture` fitted its model.
    Mixture {
        /// The principal components that it used.
        dimensions: usize,
        /// Its log-likelihood there, in the units of the data.
        log_likelihood: f64,
    },
    /// `mvu` pulled the rows apart.
    Unfolding {
        /// The pairs of rows that kept their distance.
        rods: usize,
        /// The rows' mean squared distance from their centre afterwards, in the units of the data.
        variance: f64,
    },
    /// `naive-bayes` chose its columns.
    Columns {
        /// The groups of joined columns that it kept, as indices.
        kept: Vec<Vec<usize>>,
        /// The labels that it gets right when each is left out in turn.
        correct: usize,
        /// All labels.
        labels: usize,
        /// Whether its tests of independence had enough labels.
        reliable: bool,
    },
    /// A line or two from a caller's own method, shown as they are.
    Note(String),
}
