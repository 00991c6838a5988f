//! A forest of randomised trees (Geurts, Ernst and Wehenkel 2006), for thresholds and irrelevant columns.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use semigraph_graph::algebra::Matrix;

use super::{Fitted, Learner, Setting, Task, weighted_sum};
use crate::auto::space::{Points, every_row};
use crate::{Labels, MethodError};

/// A forest on these columns. Each fold grows its share of the trees, so validation costs nothing.
pub(in crate::auto) struct Forest(pub Arc<Points>);

/// The random thresholds that are tried in each of √columns random columns.
const THRESHOLDS: usize = 4;
const MOST_LABELS_PER_TREE: usize = 20_000;

#[derive(Default)]
struct Tree {
    nodes: Vec<Node>,
    /// The classes of each leaf, with their shares.
    shares: Vec<(u32, f32)>,
}

#[derive(Clone)]
enum Node {
    /// Rows above the threshold go to the node after `below`.
    Split {
        column: u32,
        threshold: f32,
        below: u32,
    },
    Leaf(Range<u32>),
}

/// A labelled row and its class.
type Member = (u32, u32);

impl Learner for Forest {
    fn fit<'a>(&'a self, task: &'a Task<'a>) -> Result<Fitted<'a>, MethodError> {
        let classes = task.labels.class_count();
        let trees = (100_000 / task.labels.count())
            .clamp(40, 160)
            .div_ceil(task.folds);
        let folds = task.fold_models(&|labels| {
            let fold = labels.rows().iter().map(|&row| u64::from(row)).sum::<u64>();
            let grow = |tree: usize| {
                task.progress.stop_if_cancelled();
                Grower::new(&self.0, classes, fold << 8 | tree as u64).grow(labels)
            };
            let trees: Vec<Tree> = (0..trees).into_par_iter().map(grow).collect();
            Ok(vec![Box::new(move |rows| self.vote(&trees, rows, classes))])
        })?;
        let validation = task.validation(&folds, 0);
        let whole = move |rows: &[u32]| {
            let votes = folds.iter().map(|models| models[0](rows)).collect_vec();
            weighted_sum(&votes, &vec![1.0 / votes.len() as f64; votes.len()])
        };
        Ok(task.fitted(
            &[Setting::default()],
            vec![validation],
            vec![Box::new(whole)],
        ))
    }
}

impl Forest {
    fn vote(&self, trees: &[Tree], rows: &[u32], classes: usize) -> Matrix {
        let mut votes = Matrix::from_fn(rows.len(), classes, |_, _| -1.0 / classes as f64);
        let weight = 1.0 / trees.len() as f64;
        // Column by column, so that a node reads its rows from one short stretch of memory.
        let mut columns = vec![0.0; self.0.width() * rows.len()];
        for (at, &row) in rows.iter().enumerate() {
            let slots = columns[at..].iter_mut().step_by(rows.len());
            (slots.zip(self.0.row(row as usize))).for_each(|(slot, value)| *slot = *value);
        }
        let (mut places, mut open) = (every_row(rows.len()), Vec::new());
        for tree in trees {
            open.push((0, 0..rows.len()));
            while let Some((node, span)) = open.pop() {
                let members = &mut places[span.clone()];
                match &tree.nodes[node] {
                    _ if members.is_empty() => {}
                    Node::Leaf(leaf) => {
                        for &(class, share) in &tree.shares[leaf.start as usize..leaf.end as usize]
                        {
                            for &at in &*members {
                                votes[at as usize][class as usize] += weight * f64::from(share);
                            }
                        }
                    }
                    &Node::Split {
                        column,
                        threshold,
                        below,
                    } => {
                        let values = &columns[column as usize * rows.len()..];
                        let middle =
                            span.start + partition(members, |&at| values[at as usize] <= threshold);
                        open.push((below as usize, span.start..middle));
                        open.push((below as usize + 1, middle..span.end));
                    }
                }
            }
        }
        votes
    }
}

/// Moves the items that pass to the front, and counts them. It has no branch to mispredict.
#[inline(always)]
fn partition<T>(items: &mut [T], passes: impl Fn(&T) -> bool) -> usize {
    let mut front = 0;
    for at in 0..items.len() {
        let is_passed = passes(&items[at]);
        items.swap(at, front);
        front += usize::from(is_passed);
    }
    front
}

/// The state in which one tree grows.
struct Grower<'a> {
    points: &'a Points,
    random: Xoshiro256PlusPlus,
    columns: Vec<usize>,
    /// The classes in the current node, with their counts.
    present: Vec<(u32, f32)>,
    /// By class, its place in `present`.
    places: Vec<Option<usize>>,
    values: Vec<f32>,
    /// By present class, its members between each two thresholds.
    counts: Vec<[f32; THRESHOLDS + 1]>,
}

impl<'a> Grower<'a> {
    fn new(points: &'a Points, classes: usize, seed: u64) -> Self {
        Self {
            points,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            columns: (0..points.width()).collect(),
            present: Vec::new(),
            places: vec![None; classes],
            values: Vec::new(),
            counts: Vec::new(),
        }
    }

    fn grow(mut self, labels: &Labels) -> Tree {
        let pairs = labels
            .rows()
            .iter()
            .copied()
            .zip(labels.classes().iter().copied());
        let mut members = pairs.collect_vec();
        let (members, _) = members.partial_shuffle(&mut self.random, MOST_LABELS_PER_TREE);
        let (mut tree, mut open) = (Tree::default(), vec![(0, members)]);
        tree.nodes.push(Node::Leaf(0..0));
        while let Some((at, members)) = open.pop() {
            self.count_classes(members);
            let Some((column, threshold)) = self.best_split(members) else {
                let (start, size) = (tree.shares.len() as u32, members.len() as f32);
                (tree.shares).extend(
                    self.present
                        .iter()
                        .map(|&(class, count)| (class, count / size)),
                );
                tree.nodes[at] = Node::Leaf(start..tree.shares.len() as u32);
                continue;
            };
            let is_below =
                |member: &Member| self.points.row(member.0 as usize)[column] <= threshold;
            let middle = partition(members, is_below);
            let (below, (lower, upper)) = (tree.nodes.len(), members.split_at_mut(middle));
            tree.nodes[at] = Node::Split {
                column: column as u32,
                threshold,
                below: below as u32,
            };
            tree.nodes.resize(below + 2, Node::Leaf(0..0));
            open.extend([(below, lower), (below + 1, upper)]);
        }
        tree
    }

    fn count_classes(&mut self, members: &[Member]) {
        for (class, _) in self.present.drain(..) {
            self.places[class as usize] = None;
        }
        for &(_, class) in members {
            let place = *self.places[class as usize].get_or_insert_with(|| {
                self.present.push((class, 0.0));
                self.present.len() - 1
            });
            self.present[place].1 += 1.0;
        }
    }

    /// The column and threshold that leave the purest halves; `None` if the node is pure or its rows equal.
    fn best_split(&mut self, members: &[Member]) -> Option<(usize, f32)> {
        let width = self.columns.len();
        let mut wanted =
            usize::from(self.present.len() > 1) * (width as f64).sqrt().ceil() as usize;
        let (mut best, mut purest) = (None, 0.0);
        for turn in 0..width {
            if wanted == 0 {
                break;
            }
            self.columns
                .swap(turn, self.random.random_range(turn..width));
            let column = self.columns[turn];
            if let Some((purity, threshold)) = self.best_threshold(members, column) {
                wanted -= 1;
                if purity > purest {
                    (best, purest) = (Some((column, threshold)), purity);
                }
            }
        }
        best
    }

    /// Gini's purity under the best of some random thresholds, and that threshold.
    fn best_threshold(&mut self, members: &[Member], column: usize) -> Option<(f32, f32)> {
        self.values.clear();
        (self.values).extend(
            members
                .iter()
                .map(|member| self.points.row(member.0 as usize)[column]),
        );
        let extend = |(low, high): (f32, f32), &value: &f32| (low.min(value), high.max(value));
        let (low, high) = self.values.iter().fold((f32::MAX, f32::MIN), extend);
        if low >= high {
            return None;
        }
        let draw = |()| (low + (high - low) * self.random.random::<f32>()).min(high.next_down());
        let mut thresholds = [(); THRESHOLDS].map(draw);
        thresholds.sort_unstable_by(f32::total_cmp);
        self.counts.clear();
        self.counts
            .resize(self.present.len(), [0.0; THRESHOLDS + 1]);
        for (member, value) in members.iter().zip(&self.values) {
            let stretch = thresholds
                .iter()
                .filter(|&threshold| value > threshold)
                .count();
            self.counts[self.places[member.1 as usize]?][stretch] += 1.0;
        }
        let [mut sizes, mut lower, mut upper] = [[0.0; THRESHOLDS]; 3];
        for (counts, &(_, total)) in self.counts.iter().zip(&self.present) {
            let mut below = 0.0;
            for at in 0..THRESHOLDS {
                below += counts[at];
                sizes[at] += below;
                lower[at] += below * below;
                upper[at] += (total - below) * (total - below);
            }
        }
        let purity =
            |at: usize| lower[at] / sizes[at] + upper[at] / (members.len() as f32 - sizes[at]);
        // A gap is purest everywhere, and a threshold from its middle draws generalises best.
        let order = [0, 3, 1, 2].into_iter();
        order
            .map(|at| (purity(at), thresholds[at]))
            .max_by(|a, b| a.0.total_cmp(&b.0))
    }
}
