//! A k-d tree, for exact search among many rows with few columns.

use rayon::prelude::*;

use super::{offer, places};
use crate::{Neighbour, Space};

/// Beyond this many columns a tree rules out too little.
pub(super) const MOST_COLUMNS: usize = 8;
const LEAF: usize = 16;

type Position = [f64; MOST_COLUMNS];

/// Whether a tree beats comparing all pairs.
pub(super) fn suits(rows: usize, columns: usize) -> bool {
    columns <= MOST_COLUMNS && rows > 500 << columns
}

/// A balanced tree: node i has the children 2i and 2i + 1, each with half of its points.
pub(super) struct Tree<'a> {
    space: &'a Space,
    points: Vec<(Position, u32)>,
    /// The lowest and the highest corner around each node's points.
    boxes: Vec<[Position; 2]>,
}

/// Steers a walk through the tree.
pub(super) trait Visitor {
    /// The largest separation that still matters.
    fn limit(&self) -> f64;

    fn take(&mut self, other: Neighbour);

    fn ignores(&self, _node: usize) -> bool {
        false
    }
}

impl<'a> Tree<'a> {
    pub(super) fn new(space: &'a Space, rows: &[u32]) -> Self {
        let point = |&row: &u32| (position(space, row), row);
        let mut points: Vec<_> = rows.iter().map(point).collect();
        arrange(&mut points);
        let mut tree = Self {
            space,
            points,
            boxes: Vec::new(),
        };
        tree.boxes = tree.summaries(|point| [point.0; 2], enclosing);
        tree
    }

    /// Its rows, in an order that keeps close ones together.
    pub(super) fn rows(&self) -> impl IndexedParallelIterator<Item = u32> {
        self.points.par_iter().map(|point| point.1)
    }

    /// The `k` nearest others of each of its `rows` (ascending), list after list.
    pub(super) fn nearest(&self, rows: &[u32], k: usize) -> Vec<Neighbour> {
        let mut lists = vec![Neighbour::NONE; rows.len() * k];
        let order: Vec<u32> = self.points.iter().map(|point| point.1).collect();
        let ranks = places(self.space.rows(), &order);
        let mut queries: Vec<_> = rows.iter().zip(lists.chunks_mut(k)).collect();
        queries.sort_unstable_by_key(|query| ranks[*query.0 as usize]);
        queries
            .into_par_iter()
            .for_each(|(&row, list)| self.visit(row, &mut Nearest(list)));
        lists
    }

    /// Hands `visitor` every other row within its limit of `row`, and perhaps a few more.
    pub(super) fn visit(&self, row: u32, visitor: &mut impl Visitor) {
        let mut reach = self.space.squared_span(visitor.limit());
        let query = (position(self.space, row), row);
        self.descend(1, &self.points, &query, &mut reach, visitor);
    }

    /// By node: the `merge` of the `summary` of each of its points.
    pub(super) fn summaries<T: Copy + Default>(
        &self,
        summary: impl Fn(&(Position, u32)) -> T,
        merge: impl Fn(T, T) -> T,
    ) -> Vec<T> {
        let leaves = self.points.len().div_ceil(LEAF).next_power_of_two();
        let mut summaries = vec![T::default(); 2 * leaves];
        let mut spans = vec![&self.points[..0]; 2 * leaves];
        spans[1] = &self.points;
        for node in 1..leaves {
            if spans[node].len() > LEAF {
                (spans[2 * node], spans[2 * node + 1]) =
                    spans[node].split_at(spans[node].len() / 2);
            }
        }
        for (node, points) in spans.iter().enumerate().rev() {
            let own = points.iter().map(&summary);
            summaries[node] = match points.len() > LEAF {
                true => merge(summaries[2 * node], summaries[2 * node + 1]),
                false => own.reduce(&merge).unwrap_or_default(),
            };
        }
        summaries
    }

    fn descend(
        &self,
        node: usize,
        points: &[(Position, u32)],
        query: &(Position, u32),
        reach: &mut f64,
        visitor: &mut impl Visitor,
    ) {
        if visitor.ignores(node) {
            return;
        }
        if points.len() <= LEAF {
            for &(position, row) in points {
                if squared_length(|axis| position[axis] - query.0[axis]) <= *reach && row != query.1
                {
                    let separation = self.space.separation(query.1 as usize, row as usize);
                    visitor.take(Neighbour { separation, row });
                    *reach = self.space.squared_span(visitor.limit());
                }
            }
            return;
        }
        let (left, right) = points.split_at(points.len() / 2);
        let mut children = [(2 * node, left), (2 * node + 1, right)].map(|(node, points)| {
            let ([low, high], at) = (&self.boxes[node], &query.0);
            let gap =
                squared_length(|axis| at[axis] - lesser(greater(at[axis], low[axis]), high[axis]));
            (gap, node, points)
        });
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (gap, node, points) in children {
            if gap <= *reach {
                self.descend(node, points, query, reach, visitor);
            }
        }
    }
}

struct Nearest<'a>(&'a mut [Neighbour]);

impl Visitor for Nearest<'_> {
    fn limit(&self) -> f64 {
        self.0[self.0.len() - 1].separation
    }

    fn take(&mut self, other: Neighbour) {
        offer(self.0, other);
    }
}

fn position(space: &Space, row: u32) -> Position {
    let mut position = Position::default();
    space.coordinates(row as usize, |column, value| position[column] = value);
    position
}

/// Halves `points` along their widest axis, and so on down to the leaves.
fn arrange(points: &mut [(Position, u32)]) {
    if points.len() <= LEAF {
        return;
    }
    let [low, high] = points.iter().fold([points[0].0; 2], |around, point| {
        enclosing(around, [point.0; 2])
    });
    let widest =
        (0..MOST_COLUMNS).max_by(|&a, &b| (high[a] - low[a]).total_cmp(&(high[b] - low[b])));
    let (axis, middle) = (widest.unwrap_or(0), points.len() / 2);
    points.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (left, right) = points.split_at_mut(middle);
    rayon::join(|| arrange(left), || arrange(right));
}

fn enclosing([a_low, a_high]: [Position; 2], [b_low, b_high]: [Position; 2]) -> [Position; 2] {
    [
        std::array::from_fn(|axis| lesser(a_low[axis], b_low[axis])),
        std::array::from_fn(|axis| greater(a_high[axis], b_high[axis])),
    ]
}

#[inline(always)]
fn squared_length(along: impl Fn(usize) -> f64) -> f64 {
    let [a, b, c, d, e, f, g, h]: Position = std::array::from_fn(|axis| along(axis) * along(axis));
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

// One instruction each, unlike `f64::min` and `f64::max`, which must look out for NaN.
#[inline(always)]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
