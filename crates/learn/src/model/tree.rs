//! A regression tree on the scores. It follows thresholds, whatever the scale of their columns.

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::vector::{add_scaled, dot, normalise};
use semigraph_core::{Features, Measure, Progress, Row};
use semigraph_graph::algebra::Matrix;
use semigraph_graph::pca::spread_sample;
use serde::{Deserialize, Serialize};

/// Among more columns than this, few thresholds say much.
const MOST_COLUMNS: usize = 300;
/// The tree grows on a sample whose rows × columns × classes stay within this.
const BUDGET: usize = 1 << 21;
const FEWEST_IN_LEAF: usize = 5;
const DEEPEST: usize = 14;

/// Each split is followed by the nodes for the rows at or below its threshold.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Tree(Vec<Node>);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Node {
    Split {
        column: usize,
        threshold: f64,
        above: usize,
    },
    Leaf(Vec<f64>),
}

struct Growth<'a> {
    features: &'a Features,
    columns: Vec<usize>,
    shares: &'a Matrix,
    progress: &'a dyn Progress,
}

impl Tree {
    /// From some of the `rows`; `None` if the columns are too many, or all are terms of a text.
    pub fn fit(
        features: &Features,
        shares: &Matrix,
        rows: &[u32],
        progress: &dyn Progress,
    ) -> Option<Self> {
        let columns =
            (0..features.columns()).filter(|&column| features.measure(column) != Measure::Term);
        let columns = columns.take(MOST_COLUMNS + 1).collect_vec();
        (1..=MOST_COLUMNS).contains(&columns.len()).then(|| {
            let sample = spread_sample(
                rows.len(),
                (BUDGET / (columns.len() * shares.columns())).clamp(1, 20_000),
            );
            let sample = sample
                .iter()
                .map(|&at| rows[at as usize] as usize)
                .collect();
            let mut nodes = Vec::new();
            Growth {
                features,
                columns,
                shares,
                progress,
            }
            .grow(sample, 0, &mut nodes);
            Self(nodes)
        })
    }

    pub fn predict(&self, features: &Features, classes: usize) -> Matrix {
        let mut shares = Matrix::zeros(features.rows(), classes);
        for (row, shares) in shares.iter_mut().enumerate() {
            shares.copy_from_slice(self.leaf(features.row(row)));
        }
        shares
    }

    /// Whether every path ends in a leaf, and all fits data of this size.
    pub fn is_sound(&self, columns: usize, classes: usize) -> bool {
        let is_sound = |(at, node): (usize, &Node)| match node {
            Node::Split { column, above, .. } => {
                *column < columns && (at + 2..self.0.len()).contains(above)
            }
            Node::Leaf(shares) => {
                shares.len() == classes && shares.iter().all(|it| (0.0..1.001).contains(it))
            }
        };
        !self.0.is_empty() && self.0.iter().enumerate().all(is_sound)
    }

    fn leaf(&self, row: Row) -> &[f64] {
        let mut at = 0;
        loop {
            at = match self.0[at] {
                Node::Leaf(ref shares) => return shares,
                Node::Split {
                    column,
                    threshold,
                    above,
                } if value(row, column) > threshold => above,
                Node::Split { .. } => at + 1,
            };
        }
    }
}

impl Growth<'_> {
    fn grow(&self, rows: Vec<usize>, depth: usize, nodes: &mut Vec<Node>) {
        self.progress.stop_if_cancelled();
        let mut total = vec![0.0; self.shares.columns()];
        rows.iter()
            .for_each(|&row| add_scaled(&mut total, 1.0, &self.shares[row]));
        let tried = self
            .columns
            .par_iter()
            .filter(|_| depth < DEEPEST && rows.len() >= 2 * FEWEST_IN_LEAF);
        let splits: Vec<_> = tried
            .filter_map(|&column| Some((self.best_split(&rows, column, &total)?, column)))
            .collect();
        let Some(((_, threshold), column)) =
            splits.into_iter().max_by(|a, b| a.0.0.total_cmp(&b.0.0))
        else {
            normalise(&mut total);
            return nodes.push(Node::Leaf(total));
        };
        let (high, low) = rows
            .into_iter()
            .partition(|&row| value(self.features.row(row), column) > threshold);
        let own = nodes.len();
        nodes.push(Node::Leaf(Vec::new()));
        self.grow(low, depth + 1, nodes);
        nodes[own] = Node::Split {
            column,
            threshold,
            above: nodes.len(),
        };
        self.grow(high, depth + 1, nodes);
    }

    /// The most that a threshold takes off the squared error, and that threshold.
    fn best_split(&self, rows: &[usize], column: usize, total: &[f64]) -> Option<(f64, f64)> {
        let mut sorted = rows
            .iter()
            .map(|&row| (value(self.features.row(row), column), row))
            .collect_vec();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (count, mut best) = (rows.len() as f64, None);
        // The sum of the rows below, less their part of the total.
        let mut excess = vec![0.0; total.len()];
        for (below, &[(low, row), (high, _)]) in (1..).zip(sorted.array_windows()) {
            add_scaled(&mut excess, 1.0, &self.shares[row]);
            add_scaled(&mut excess, -1.0 / count, total);
            if low < high && below.min(rows.len() - below) >= FEWEST_IN_LEAF {
                let gain = dot(&excess, &excess) * count / (below * (rows.len() - below)) as f64;
                if gain > best.map_or(1e-4, |(most, _)| most) {
                    best = Some((gain, low.midpoint(high).min(high.next_down())));
                }
            }
        }
        best
    }
}

fn value(row: Row, column: usize) -> f64 {
    match row {
        Row::Dense(values) => values[column],
        Row::Sparse(columns, values) => columns
            .binary_search(&(column as u32))
            .map_or(0.0, |at| values[at]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_in_a_narrow_column_is_found_beside_a_wide_one() {
        let features = Features::from_rows(
            (0..40).map(|row| [f64::from(row * row % 17), f64::from(row) * 1e-9]),
        )
        .unwrap();
        let shares = Matrix::from_fn(40, 2, |row, class| f64::from((row < 13) == (class == 0)));
        let tree = Tree::fit(&features, &shares, &Vec::from_iter(0..40), &()).unwrap();
        assert_eq!((tree.0.len(), tree.predict(&features, 2)), (3, shares));
        assert!(tree.is_sound(2, 2) && !tree.is_sound(1, 2));
    }
}
