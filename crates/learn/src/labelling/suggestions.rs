//! The rows most worth labelling next.
//!
//! A label helps the rows around it, half as much with each hop, and a row is helped by its nearest
//! label only. Rows are chosen one by one for the most help that they add, weighing each helped row
//! by the doubt in its prediction. A chosen row counts as labelled, so a batch spreads out.

use std::collections::BinaryHeap;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use semigraph_core::Graph;
use semigraph_methods::Labels;

use super::hops;

/// The candidates that are drawn, beyond ten for each suggestion.
const CANDIDATES: usize = 400;
/// On a graph whose rows lie many hops from a label, help halves this often on the typical way.
const HALVINGS: f64 = 3.0;

/// The unlabelled rows, but only the first of equal ones, and none that equals a labelled row.
pub(super) fn open_rows(given: &Labels, originals: Option<&[u32]>) -> Vec<usize> {
    let original = |row: usize| originals.map_or(row, |originals| originals[row] as usize);
    let mut is_known = vec![false; given.row_count()];
    given
        .iter()
        .for_each(|(row, _)| is_known[original(row)] = true);
    (0..is_known.len())
        .filter(|&row| original(row) == row && !is_known[row])
        .collect()
}

/// Up to `count` of the `open` rows, beyond those that are `taken` already.
pub(super) fn choose(
    graph: &Graph,
    given: &Labels,
    standing: &[f64],
    (open, taken): (&[usize], &[usize]),
    count: usize,
    seed: u64,
) -> Vec<usize> {
    let mut cover = Cover::new(graph, given, standing);
    let unvisited = || vec![false; graph.vertices()];
    let (mut chosen, mut visited) = (Vec::new(), unvisited());
    taken.iter().for_each(|&row| cover.label(row, &mut visited));
    let candidates = cover.draw(
        open,
        count.saturating_mul(10).saturating_add(CANDIDATES),
        seed,
    );

    // Gains are never negative, so their bits order as they do.
    let entry = |cover: &Cover, visited: &mut Vec<bool>, row: usize| {
        (cover.gain(&cover.region(row, visited)).to_bits(), row)
    };
    let first = candidates
        .par_iter()
        .map_init(unvisited, |visited, &row| entry(&cover, visited, row));
    let mut queue: BinaryHeap<(u64, usize)> = first.collect();
    // A gain only falls as rows are chosen, so one that is fresh and still leads is the best.
    while let Some((_, row)) = queue.pop().filter(|_| chosen.len() < count) {
        let fresh = entry(&cover, &mut visited, row);
        if queue.peek().is_some_and(|&next| next > fresh) {
            queue.push(fresh);
            continue;
        }
        cover.label(row, &mut visited);
        chosen.push(row);
    }
    chosen
}

struct Cover<'a> {
    graph: &'a Graph,
    doubt: Vec<f64>,
    /// Hops to the nearest labelled or chosen row.
    distances: Vec<u32>,
    /// The help at each distance, as far as it matters.
    help: Vec<f64>,
}

impl<'a> Cover<'a> {
    fn new(graph: &'a Graph, given: &Labels, standing: &[f64]) -> Self {
        let distances = hops::distances(graph, given);
        let reached = || distances.iter().filter(|&&hops| hops < u32::MAX);
        let typical =
            reached().map(|&hops| f64::from(hops)).sum::<f64>() / reached().count() as f64;
        let half_life = (typical / HALVINGS).max(1.0);
        let help = (0..).map(|hops| (-f64::from(hops) / half_life).exp2());
        let doubt = standing.iter().zip(&distances);
        Self {
            graph,
            doubt: doubt
                .map(|(rank, &hops)| if hops == 0 { 0.0 } else { 1.0 - rank })
                .collect(),
            help: help.take_while(|&help| help > 1e-3).collect(),
            distances,
        }
    }

    fn label(&mut self, row: usize, visited: &mut [bool]) {
        for (other, distance) in self.region(row, visited) {
            self.distances[other] = distance;
        }
    }

    /// Some `open` rows, drawn with a chance that follows the doubt in and around them.
    fn draw(&self, open: &[usize], count: usize, seed: u64) -> Vec<usize> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let arrival = |row: usize| {
            let around = self.graph.neighbours(row).iter();
            let around = around.fold(1.0, |sum, &other| sum + self.doubt[other as usize]);
            let wait = -libm::log(1.0 - random.random::<f64>());
            (wait / (self.doubt[row] * around), row)
        };
        let first = (open.iter().copied())
            .map(arrival)
            .k_smallest_by(count.min(self.doubt.len()), |a, b| a.0.total_cmp(&b.0));
        first.map(|(_, row)| row).collect()
    }

    /// The rows that a label on `source` would be the nearest to, with their distances from it.
    fn region(&self, source: usize, visited: &mut [bool]) -> Vec<(usize, u32)> {
        let (mut region, mut next) = (vec![(source, 0)], 0);
        visited[source] = true;
        while let Some(&(row, hops)) = region.get(next) {
            next += 1;
            let hops = hops + 1;
            if hops as usize >= self.help.len() {
                break;
            }
            for (other, _) in self.graph.arcs_of(row) {
                if !visited[other] && hops < self.distances[other] {
                    visited[other] = true;
                    region.push((other, hops));
                }
            }
        }
        region.iter().for_each(|&(row, _)| visited[row] = false);
        region
    }

    fn gain(&self, region: &[(usize, u32)]) -> f64 {
        let help = |hops: u32| self.help.get(hops as usize).unwrap_or(&0.0);
        let added = |&(row, hops): &(usize, u32)| {
            self.doubt[row] * (help(hops) - help(self.distances[row]))
        };
        region.iter().map(added).sum()
    }
}
