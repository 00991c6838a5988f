//! The unchecked reads of the graph are all here. They rest on two facts that
//! [`WalkGraph::new`] establishes and nothing changes: every row lies within the targets, with a block
//! to spare after it; and its arcs lead to real sites, its padding to the padding site.

use std::ops::Range;
use std::sync::Arc;

use semigraph_core::cost::{BYTE, SCATTERED};
use semigraph_core::{Cost, Graph};

use super::locality::local_order;
use super::{
    Floats, GROUP, LANES, Numbers, Rng, WalkSimd, filled, members, prefetch, select, with_room,
};
use crate::{MethodError, Problem};

/// A graph laid out for walking.
///
/// Its vertices are renumbered as *sites*, so that neighbours lie close in memory. A row keeps the
/// order of its arcs, so the numbering never affects a result. Rows are padded to whole blocks with
/// one extra site, [`Adjacency::padding`], and an isolated vertex is its own neighbour.
#[derive(Debug)]
pub(crate) struct WalkGraph {
    graph: Arc<Graph>,
    site_of: Vec<u32>,
    vertex_of: Vec<u32>,
    rows: Vec<Row>,
    targets: Vec<[u32; LANES]>,
    /// Relative to the row's largest. Empty, like `aliases`, if all weights are equal.
    weights: Vec<[f32; LANES]>,
    aliases: Vec<Alias>,
    longest_row: usize,
}

/// The rows of a [`WalkGraph`], by value, so that a loop can keep them in registers.
#[derive(Clone, Copy)]
pub(crate) struct Adjacency<'a> {
    rows: &'a [Row],
    targets: &'a [[u32; LANES]],
    weights: &'a [[f32; LANES]],
    aliases: &'a [Alias],
}

/// A padded row, whose sites are known not to exceed `padding`. One check of a table's length
/// therefore serves all reads at them.
#[derive(Clone, Copy)]
pub(crate) struct Blocks<'a> {
    sites: &'a [[u32; LANES]],
    weights: Option<&'a [[f32; LANES]]>,
    padding: usize,
}

#[derive(Debug, Clone, Copy)]
#[repr(align(8))]
struct Row {
    first_block: u32,
    degree: u32,
}

/// One column of Walker's alias table: `own` below the threshold, otherwise `other`.
#[derive(Debug, Clone, Copy, Default)]
struct Alias {
    threshold: u32,
    own: u32,
    other: u32,
}

impl WalkGraph {
    /// Lighter arcs get weight zero in a block, which keeps slow subnormal numbers out of a scan.
    const LIGHTEST: f64 = 1e-20;

    pub fn new(graph: Arc<Graph>) -> Result<Self, MethodError> {
        let vertices = graph.vertices();
        if vertices + graph.arcs() / LANES >= u32::MAX as usize {
            return Err(MethodError::Unsuitable(format!(
                "a graph of {} arcs is too large for particles; use a `knn` graph",
                graph.arcs()
            )));
        }
        let vertex_of = local_order(&graph);
        let mut site_of = vec![0; vertices];
        for (site, &vertex) in (0..).zip(&vertex_of) {
            site_of[vertex as usize] = site;
        }
        let mut all_weights = (0..vertices).flat_map(|vertex| graph.weights(vertex));
        let first = all_weights.next();
        let weighted = all_weights.any(|weight| Some(weight) != first);
        let blocks_of = |vertex| graph.neighbours(vertex).len().max(1).div_ceil(LANES);
        let blocks = (0..vertices).map(blocks_of).sum::<usize>() + 1;
        let weighted_blocks = if weighted { blocks } else { 0 };

        let mut rows = with_room(vertices);
        let mut targets = filled([vertices as u32; LANES], blocks);
        let mut weights = filled([0.0; LANES], weighted_blocks);
        let mut aliases = filled(Alias::default(), weighted_blocks * LANES);
        let mut first_block = 0;
        for &vertex in &vertex_of {
            let itself = [vertex];
            let (neighbours, strengths) = match graph.neighbours(vertex as usize) {
                [] => (&itself[..], &[1.0][..]),
                neighbours => (neighbours, graph.weights(vertex as usize)),
            };
            let slots = first_block * LANES..first_block * LANES + neighbours.len();
            let sites = &mut targets.as_flattened_mut()[slots.clone()];
            for (site, &neighbour) in sites.iter_mut().zip(neighbours) {
                *site = site_of[neighbour as usize];
            }
            if weighted {
                let shares: Vec<f64> = relative(strengths).collect();
                let narrow = &mut weights.as_flattened_mut()[slots.clone()];
                for (weight, &share) in narrow.iter_mut().zip(&shares) {
                    *weight = if share < Self::LIGHTEST { 0.0 } else { share } as f32;
                }
                fill_aliases(&mut aliases[slots], sites, shares);
            }
            rows.push(Row {
                first_block: first_block as u32,
                degree: neighbours.len() as u32,
            });
            first_block += blocks_of(vertex as usize);
        }
        Ok(Self {
            longest_row: (0..vertices).map(blocks_of).max().unwrap_or(0),
            graph,
            site_of,
            vertex_of,
            rows,
            targets,
            weights,
            aliases,
        })
    }

    /// What [`Self::new`] needs for a weighted graph.
    pub fn cost(problem: &Problem) -> Cost {
        let vertices = problem.shape.rows as f64;
        let slots = problem.arcs + vertices * (LANES - 1) as f64;
        16.0 * vertices * BYTE + slots * (20.0 * BYTE + SCATTERED)
    }

    /// The memory that a walk reads.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.targets[..]) + size_of_val(&self.aliases[..])
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn sites(&self) -> usize {
        self.rows.len()
    }

    pub fn site_of(&self, vertex: usize) -> u32 {
        self.site_of[vertex]
    }

    /// The vertex at each site.
    pub fn vertices(&self) -> &[u32] {
        &self.vertex_of
    }

    /// The blocks of the longest row.
    pub(super) fn longest_row(&self) -> usize {
        self.longest_row
    }

    #[inline(always)]
    pub fn rows(&self) -> Adjacency<'_> {
        Adjacency {
            rows: &self.rows,
            targets: &self.targets,
            weights: &self.weights,
            aliases: &self.aliases,
        }
    }

    /// The neighbours of `site` with their weights in full precision, the largest being 1.
    pub(super) fn arcs(&self, site: u32) -> impl Iterator<Item = (u32, f64)> + Clone {
        let weights = self.graph.weights(self.vertex_of[site as usize] as usize);
        let sites = self.rows().blocks(site).sites().as_flattened();
        sites.iter().copied().zip(relative(weights))
    }
}

impl<'a> Adjacency<'a> {
    /// The site that pads the rows; it follows the real ones.
    #[inline(always)]
    pub fn padding(self) -> usize {
        self.rows.len()
    }

    /// Whether the arcs differ in weight.
    pub fn is_weighted(self) -> bool {
        !self.weights.is_empty()
    }

    /// The row of `site` without its padding.
    #[inline(always)]
    pub fn neighbours(self, site: u32) -> &'a [u32] {
        let row = self.rows[site as usize];
        let first = row.first_block as usize * LANES;
        &self.targets.as_flattened()[first..first + row.degree as usize]
    }

    /// A neighbour of `site`, drawn in proportion to the weight of its arc.
    #[inline(always)]
    pub fn random_neighbour(self, site: u32, uniform: u32) -> u32 {
        self.draw(self.rows[site as usize], uniform)
    }

    /// `row` is one of this graph's.
    #[inline(always)]
    fn draw(self, row: Row, uniform: u32) -> u32 {
        let (column, remainder) = Rng::index(uniform, row.degree);
        let slot = row.first_block as usize * LANES + column;
        if self.weights.is_empty() {
            // SAFETY: the column is below the row's degree, and the row lies within the targets.
            unsafe { *self.targets.as_flattened().get_unchecked(slot) }
        } else {
            // SAFETY: likewise, as a weighted graph has an alias for each target.
            let alias = unsafe { self.aliases.get_unchecked(slot) };
            std::hint::select_unpredictable(remainder < alias.threshold, alias.own, alias.other)
        }
    }

    /// Prefetches where the row of `site` is.
    #[inline(always)]
    pub fn prefetch_site(self, site: u32) {
        prefetch(self.rows, site as usize);
    }

    /// Prefetches both ends of the row of `site`, which for most rows is all of it.
    #[inline(always)]
    pub fn prefetch_row(self, site: u32) {
        let row = self.rows[site as usize];
        let first = row.first_block as usize * LANES;
        for slot in [first, first + row.degree as usize - 1] {
            prefetch(self.targets.as_flattened(), slot);
            if !self.weights.is_empty() {
                prefetch(self.aliases, slot);
                prefetch(self.weights.as_flattened(), slot);
            }
        }
    }

    /// The first neighbours of `site` and perhaps some padding: as many as are worth prefetching.
    #[inline(always)]
    pub fn first_neighbours(self, site: u32) -> &'a [u32] {
        let blocks = self.blocks(site).sites();
        blocks[..blocks.len().min(4)].as_flattened()
    }

    /// The padded row of `site`, never empty.
    #[inline(always)]
    pub(super) fn blocks(self, site: u32) -> Blocks<'a> {
        let row = self.rows[site as usize];
        let first = row.first_block as usize;
        // SAFETY: every row lies within the targets.
        unsafe { self.blocks_at(first..first + (row.degree as usize - 1) / LANES + 1) }
    }

    /// # Safety
    ///
    /// `blocks` lie within the targets.
    #[inline(always)]
    unsafe fn blocks_at(self, blocks: Range<usize>) -> Blocks<'a> {
        // SAFETY: a weighted graph has a weight for each target.
        unsafe {
            Blocks {
                sites: self.targets.get_unchecked(blocks.clone()),
                weights: (self.is_weighted()).then(|| self.weights.get_unchecked(blocks)),
                padding: self.padding(),
            }
        }
    }
}

impl<'a> Blocks<'a> {
    /// `values` times the weight of each arc of one block.
    #[inline(always)]
    pub fn weighted(self, lanes: impl WalkSimd, block: usize, values: Floats) -> Floats {
        match self.weights {
            Some(weights) => lanes.mul(values, weights[block]),
            None => values,
        }
    }

    #[inline(always)]
    pub fn sites(self) -> &'a [[u32; LANES]] {
        self.sites
    }

    /// `read` of `table[site × stride]` for each site of one block.
    #[inline(always)]
    pub fn gather<T, U>(
        self,
        block: usize,
        table: &[T],
        stride: u32,
        read: impl Fn(&T) -> U,
    ) -> [U; LANES] {
        assert!(u64::from(self.padding as u32) * u64::from(stride) < table.len() as u64);
        // Separate loads beat the gather instruction, by 2 to 1 on AMD.
        let sites = &self.sites[block];
        std::array::from_fn(|lane| {
            // SAFETY: no site exceeds the padding site, whose place was just checked.
            read(unsafe { table.get_unchecked(sites[lane] as usize * stride as usize) })
        })
    }
}

/// Where the members of a group stand, always on real sites, and where they came from.
#[repr(C, align(64))]
pub(crate) struct Walkers<'a> {
    sites: [u32; GROUP],
    origins: [u32; GROUP],
    /// The rows of the origins.
    left: [Row; GROUP],
    size: usize,
    rows: Adjacency<'a>,
}

impl<'a> Walkers<'a> {
    pub fn new(walk: &'a WalkGraph, sites: &[u32]) -> Self {
        let mut walkers = Self {
            sites: [0; GROUP],
            origins: [0; GROUP],
            left: [walk.rows[0]; GROUP],
            size: sites.len(),
            rows: walk.rows(),
        };
        for (member, &site) in sites.iter().enumerate() {
            walkers.place(member, site);
        }
        walkers
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.size.min(GROUP)
    }

    #[inline(always)]
    pub fn rows(&self) -> Adjacency<'a> {
        self.rows
    }

    #[inline(always)]
    pub fn site(&self, member: usize) -> u32 {
        self.sites[member]
    }

    #[inline(always)]
    pub fn origin(&self, member: usize) -> u32 {
        self.origins[member]
    }

    #[inline(always)]
    pub fn place(&mut self, member: usize, site: u32) {
        assert!((site as usize) < self.rows.padding());
        self.sites[member] = site;
    }

    /// Moves each member to a neighbour drawn by weight, with the second half of its number. Tells
    /// `moved` the member, and the sites that it left and reached.
    #[inline(always)]
    pub fn wander(&mut self, numbers: &Numbers, mut moved: impl FnMut(usize, u32, u32)) {
        let rows = self.rows;
        for (member, &number) in numbers[..self.size()].iter().enumerate() {
            let from = self.sites[member];
            // SAFETY: a member stands on a real site.
            let row = unsafe { *rows.rows.get_unchecked(from as usize) };
            let to = rows.draw(row, Rng::halves(number).1);
            (self.origins[member], self.left[member], self.sites[member]) = (from, row, to);
            moved(member, from, to);
        }
    }

    /// Draws a neighbour of a member's origin once more, and moves it there.
    #[inline(always)]
    pub fn redraw(&mut self, member: usize, uniform: u32) -> u32 {
        self.sites[member] = self.rows.draw(self.left[member], uniform);
        self.sites[member]
    }

    /// Each of `those` takes an arc of its origin, or the last if there are fewer. `arc` is told how many
    /// of them came before.
    #[inline(always)]
    pub fn follow(&mut self, those: u64, arc: impl Fn(usize) -> usize) {
        let targets = self.rows.targets.as_flattened();
        for (place, member) in members(those).enumerate() {
            let row = self.left[member];
            let arc = arc(place % GROUP).min(row.degree as usize - 1);
            // SAFETY: the arc is below the row's degree, and the row lies within the targets.
            self.sites[member] =
                unsafe { *targets.get_unchecked(row.first_block as usize * LANES + arc) };
        }
    }

    /// The members whose origin has a row of more than so many blocks.
    #[inline(always)]
    pub fn left_more_than(&self, lanes: impl WalkSimd, blocks: usize) -> u64 {
        select(
            self.size,
            #[inline(always)]
            |block| {
                let degrees = self.left.as_chunks().0[block].map(|row| row.degree);
                lanes.exceed(degrees, (blocks * LANES) as u32)
            },
        )
    }

    /// For each member, the first `N` blocks at the row of its origin.
    #[inline(always)]
    pub fn left_blocks<const N: usize>(&self) -> impl Fn(usize) -> Blocks<'a> {
        const { assert!(N <= 2) };
        let rows = self.rows;
        move |member| {
            let first = self.left[member].first_block as usize;
            // SAFETY: a row has a block, and another follows it.
            unsafe { rows.blocks_at(first..first + N) }
        }
    }
}

/// Weights over the largest, so that their sum cannot overflow.
fn relative(weights: &[f64]) -> impl Iterator<Item = f64> + Clone {
    let largest = weights.iter().copied().fold(0.0, f64::max);
    weights.iter().map(move |weight| weight / largest)
}

/// Vose's construction: each light column is topped up from a heavy one.
fn fill_aliases(aliases: &mut [Alias], sites: &[u32], mut heights: Vec<f64>) {
    let mean = heights.iter().sum::<f64>() / heights.len() as f64;
    for ((alias, height), &site) in aliases.iter_mut().zip(&mut heights).zip(sites) {
        *height /= mean;
        (alias.own, alias.other) = (site, site);
    }
    let (mut light, mut heavy): (Vec<usize>, Vec<usize>) =
        (0..sites.len()).partition(|&column| heights[column] < 1.0);
    while let (Some(column), Some(&donor)) = (light.pop(), heavy.last()) {
        aliases[column].threshold = (heights[column] * Rng::RANGE) as u32;
        aliases[column].other = sites[donor];
        heights[donor] -= 1.0 - heights[column];
        if heights[donor] < 1.0 {
            light.extend(heavy.pop());
        }
    }
}
