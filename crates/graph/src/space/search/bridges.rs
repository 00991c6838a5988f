//! The shortest edges that join sets of rows, by Borůvka's method: in each round every set but the
//! largest takes its shortest way out, which at least halves their number.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::cells::Cells;
use super::duplicates::Duplicates;
use super::shortlists::Exclude;
use super::tree::{self, Tree, Visitor};
use super::{Search, Searcher, is_quick, scrambled};
use crate::components::DisjointSets;
use crate::{Components, Neighbour, Neighbours, Space};

/// The edges that join `sets` into one: the shortest where an exact search is quick or asked for,
/// and otherwise short ones, first among the `known` neighbours.
pub(crate) fn bridges(
    space: &Space,
    sets: DisjointSets,
    search: Search,
    known: Option<&Neighbours>,
) -> Vec<(u32, u32)> {
    let mut forest = Forest {
        sets,
        bridges: Vec::new(),
    };
    if forest.is_whole() {
        return forest.bridges;
    }
    let duplicates = Duplicates::of(space.features());
    for (row, original) in (0..).zip(duplicates.originals) {
        forest.join(original, row);
    }
    let distinct = duplicates.distinct;
    if tree::suits(distinct.len(), space.features().columns()) {
        let tree = Tree::new(space, &distinct);
        while forest.grow(|components| exits_in_tree(&tree, components)) {}
        return forest.bridges;
    }
    let searcher = Searcher::new(space);
    let is_affordable = |forest: &Forest| {
        let outside = outside_largest(&distinct, &forest.sets.components()).len();
        match search {
            Search::Exact => true,
            Search::Auto => is_quick(space.shape(), 4 * outside),
            Search::Approximate => outside <= 1000,
        }
    };
    if let Some(known) = known {
        let listed = |components: &Components| exits_in_lists(known, components);
        while !is_affordable(&forest) && forest.grow(listed) {}
    }
    if !is_affordable(&forest) {
        let cells = Cells::new(&searcher.sketch.points, &distinct, 1);
        let near = |components: &Components| searcher.exits_in_cells(&cells, &distinct, components);
        while !is_affordable(&forest) && forest.grow(near) {}
    }
    let rows = match is_affordable(&forest) {
        true => distinct,
        false => thinned(distinct, &forest.sets.components()),
    };
    while forest.grow(|components| searcher.exits_among(&rows, components)) {}
    forest.bridges
}

/// Rows, each with a row of another component.
type Exits = Vec<(u32, Neighbour)>;

struct Forest {
    sets: DisjointSets,
    bridges: Vec<(u32, u32)>,
}

impl Forest {
    fn is_whole(&self) -> bool {
        self.sets.count() <= 1
    }

    fn join(&mut self, a: u32, b: u32) {
        if self.sets.join(a as usize, b as usize) {
            self.bridges.push((a, b));
        }
    }

    /// Adds each component's shortest exit, and tells whether there was one.
    fn grow(&mut self, find: impl FnOnce(&Components) -> Exits) -> bool {
        if self.is_whole() {
            return false;
        }
        let components = self.sets.components();
        let mut shortest = vec![None; components.count()];
        let exits = find(&components).into_iter();
        for (row, other) in exits.filter(|exit| exit.1 != Neighbour::NONE) {
            let length = other.separation.to_bits();
            let edge = (length, row.min(other.row), row.max(other.row));
            let held = shortest[components.of(row as usize)].get_or_insert(edge);
            *held = edge.min(*held);
        }
        for (_, a, b) in shortest.into_iter().flatten() {
            self.join(a, b);
        }
        self.sets.count() < components.count()
    }
}

fn outside_largest(rows: &[u32], components: &Components) -> Vec<u32> {
    let largest = components.largest();
    let rows = rows.iter().copied();
    rows.filter(|&row| components.of(row as usize) != largest)
        .collect()
}

/// A sample of `rows` that holds every component.
fn thinned(rows: Vec<u32>, components: &Components) -> Vec<u32> {
    const SAMPLE: usize = 20_000;
    let mut seen = vec![false; components.count()];
    let mut is_new = |row: u32| !std::mem::replace(&mut seen[components.of(row as usize)], true);
    let rows = scrambled(rows, 3).into_iter().enumerate();
    rows.filter(|&(place, row)| is_new(row) || place < SAMPLE)
        .map(|(_, row)| row)
        .collect()
}

fn exits_in_lists(lists: &Neighbours, components: &Components) -> Exits {
    let exit = |row: usize| {
        let is_foreign =
            |other: &&Neighbour| components.of(other.row as usize) != components.of(row);
        Some((row as u32, *lists.of(row).iter().find(is_foreign)?))
    };
    (0..lists.rows()).into_par_iter().filter_map(exit).collect()
}

impl Searcher<'_> {
    fn exits_among(&self, rows: &[u32], components: &Components) -> Exits {
        // With each component in one piece, the kernel skips the pairs within it.
        let mut rows = rows.to_vec();
        rows.sort_by_key(|&row| components.of(row as usize));
        let queries = outside_largest(&rows, components);
        let nearest =
            self.exact_between(&queries, &rows, 1, Exclude::OwnGroup(components.numbers()));
        queries.into_iter().zip(nearest).collect()
    }

    fn exits_in_cells(&self, cells: &Cells, rows: &[u32], components: &Components) -> Exits {
        let shortlists = self.shortlists(rows, 1, Exclude::OwnGroup(components.numbers()));
        self.sweep_cells(cells, &shortlists);
        let nearest = self.measured(rows, 1, &shortlists);
        rows.iter().copied().zip(nearest).collect()
    }
}

fn exits_in_tree(tree: &Tree, components: &Components) -> Exits {
    let numbers = components.numbers();
    let owners = tree.summaries(
        |point| Some(numbers[point.1 as usize]),
        |a, b| a.filter(|_| a == b),
    );
    let shortest: Vec<AtomicU64> = (0..components.count())
        .map(|_| f64::INFINITY.to_bits().into())
        .collect();
    let largest = components.largest() as u32;
    let rows = tree.rows().filter(|&row| numbers[row as usize] != largest);
    rows.map(|row| {
        let own = numbers[row as usize];
        let mut exit = Exit {
            own,
            numbers,
            owners: &owners,
            shortest: &shortest[own as usize],
            found: Neighbour::NONE,
        };
        tree.visit(row, &mut exit);
        (row, exit.found)
    })
    .collect()
}

/// Seeks one row's way out of its component, if that can be the component's shortest.
struct Exit<'a> {
    own: u32,
    /// By row, its component; by node, the component that holds all of it.
    numbers: &'a [u32],
    owners: &'a [Option<u32>],
    /// The bits of the least separation that any row of the component has found.
    shortest: &'a AtomicU64,
    found: Neighbour,
}

impl Visitor for Exit<'_> {
    fn limit(&self) -> f64 {
        f64::from_bits(self.shortest.load(Relaxed))
    }

    fn take(&mut self, other: Neighbour) {
        if self.numbers[other.row as usize] != self.own && other.order(&self.found).is_lt() {
            self.found = other;
            self.shortest.fetch_min(other.separation.to_bits(), Relaxed);
        }
    }

    fn ignores(&self, node: usize) -> bool {
        self.owners[node] == Some(self.own)
    }
}
