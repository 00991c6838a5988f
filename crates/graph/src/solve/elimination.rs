//! A preconditioner: approximate Gaussian elimination (Kyng and Sachdeva 2016).
//!
//! Eliminating a vertex joins all its neighbours to each other. Here a random tree with the same
//! expectation stands in for that clique, so the number of edges never grows. The result is exact
//! on chains, and since it never subtracts, it keeps links and leaks of any weakness.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use semigraph_core::Progress;
use semigraph_core::vector::vectorised;

use super::walk::Walk;
use crate::algebra::panel::{PanelRow, add_scaled, each, gather};

/// The factors LΔLᵀ of a matrix close to D − αW on the rows that are not pinned.
#[derive(Debug)]
pub(super) struct Elimination {
    /// The rows in the order of their elimination, and the inverse of each pivot.
    pivots: Vec<(u32, f64)>,
    offsets: Vec<usize>,
    targets: Vec<u32>,
    shares: Vec<f64>,
}

/// The graph that is left to eliminate.
struct Remainder {
    /// May hold parallel edges, and edges to rows that are gone.
    edges: Vec<Vec<(u32, f64)>>,
    /// The edges of each row that lead to remaining rows.
    live_edges: Vec<u32>,
    /// By how much each diagonal entry exceeds the weights of the row's edges.
    leaks: Vec<f64>,
    gone: Vec<bool>,
}

impl Elimination {
    pub(super) fn new(walk: &Walk, pinned: &[bool], progress: &dyn Progress) -> Self {
        let mut remainder = Remainder::new(walk, pinned);
        let mut factors = Self {
            pivots: Vec::with_capacity(walk.rows()),
            offsets: vec![0],
            targets: Vec::new(),
            shares: Vec::new(),
        };
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut cumulative = Vec::new();
        // Backwards through the breadth-first order, the leaves of a tree come before their parents.
        let mut waiting: Vec<usize> = (0..walk.rows()).rev().filter(|&row| !pinned[row]).collect();
        while !waiting.is_empty() {
            progress.stop_if_cancelled();
            progress.advance(1.0 - waiting.len() as f64 / walk.rows() as f64);
            // Sweeping over the sparsest quarter comes close to minimum degree, without a queue.
            let counts = waiting.iter().map(|&row| remainder.live_edges[row]);
            let mut counts: Vec<u32> = counts.collect();
            let limit = *counts.select_nth_unstable(waiting.len() / 4).1;
            waiting.retain(|&row| {
                let stays = remainder.live_edges[row] > limit;
                if !stays {
                    let star = remainder.remove(row);
                    let pivot = remainder.reconnect(row, &star, &mut cumulative, &mut random);
                    factors.pivots.push((row as u32, pivot.recip()));
                    factors.targets.extend(star.iter().map(|edge| edge.0));
                    let shares = star.iter().map(|edge| edge.1 / pivot);
                    factors.shares.extend(shares);
                    factors.offsets.push(factors.targets.len());
                }
                stays
            });
        }
        factors
    }

    /// Replaces `values` by about (D − αW)⁻¹ `values`.
    pub(super) fn solve<const W: usize>(&self, values: &mut [PanelRow<W>]) {
        vectorised(
            #[inline(always)]
            || {
                for (step, &(row, _)) in self.pivots.iter().enumerate() {
                    let (own, (targets, shares)) = (values[row as usize], self.column(step));
                    for (&target, &share) in targets.iter().zip(shares) {
                        add_scaled(&mut values[target as usize], share, &own);
                    }
                }
                for (step, &(row, inverse)) in self.pivots.iter().enumerate().rev() {
                    let (own, later) = (values[row as usize], gather(self.column(step), values));
                    values[row as usize] = each(|lane| own[lane] * inverse + later[lane]);
                }
            },
        );
    }

    #[inline(always)]
    fn column(&self, step: usize) -> (&[u32], &[f64]) {
        let span = self.offsets[step]..self.offsets[step + 1];
        (&self.targets[span.clone()], &self.shares[span])
    }
}

impl Remainder {
    fn new(walk: &Walk, pinned: &[bool]) -> Self {
        let mut edges = vec![Vec::new(); walk.rows()];
        let mut leaks = vec![0.0; walk.rows()];
        for row in (0..walk.rows()).filter(|&row| !pinned[row]) {
            let ((targets, steps), degree) = (walk.arcs(row), walk.degrees[row]);
            let onward = if targets.is_empty() { 0.0 } else { walk.alpha };
            leaks[row] = degree * (1.0 - onward);
            edges[row].reserve(2 * targets.len());
            for (&target, step) in targets.iter().zip(steps) {
                if pinned[target as usize] {
                    leaks[row] += step * degree;
                } else {
                    edges[row].push((target, step * degree));
                }
            }
        }
        Self {
            live_edges: edges.iter().map(|edges| edges.len() as u32).collect(),
            edges,
            leaks,
            gone: pinned.to_vec(),
        }
    }

    /// Takes a row out and returns its edges, parallel ones merged, lightest first.
    fn remove(&mut self, row: usize) -> Vec<(u32, f64)> {
        self.gone[row] = true;
        let mut star = std::mem::take(&mut self.edges[row]);
        star.retain(|edge| !self.gone[edge.0 as usize]);
        for edge in &star {
            self.live_edges[edge.0 as usize] -= 1;
        }
        star.sort_unstable_by_key(|edge| edge.0);
        star.dedup_by(|next, kept| {
            let parallel = next.0 == kept.0;
            kept.1 += if parallel { next.1 } else { 0.0 };
            parallel
        });
        star.sort_by_key(|edge| edge.1.to_bits());
        star
    }

    /// Passes a removed row's leak on to its neighbours, and joins each of them to a heavier one,
    /// drawn by weight. Returns the pivot.
    fn reconnect(
        &mut self,
        row: usize,
        star: &[(u32, f64)],
        cumulative: &mut Vec<f64>,
        random: &mut Xoshiro256PlusPlus,
    ) -> f64 {
        let mut total = 0.0;
        cumulative.clear();
        cumulative.extend(star.iter().map(|edge| {
            total += edge.1;
            total
        }));
        let (leak, pivot) = (self.leaks[row], total + self.leaks[row]);
        for (place, &(neighbour, weight)) in star.iter().enumerate() {
            self.leaks[neighbour as usize] += weight * (leak / pivot);
            if place + 1 < star.len() {
                let heavier = total - cumulative[place];
                let drawn = cumulative[place] + heavier * random.random::<f64>();
                let skipped =
                    cumulative[place + 1..star.len() - 1].partition_point(|&sum| sum < drawn);
                let (partner, weight) = (star[place + 1 + skipped].0, weight * (heavier / pivot));
                self.add_arc(neighbour, partner, weight);
                self.add_arc(partner, neighbour, weight);
            }
        }
        pivot
    }

    fn add_arc(&mut self, from: u32, to: u32, weight: f64) {
        let edges = &mut self.edges[from as usize];
        let live = &mut self.live_edges[from as usize];
        if edges.len() == edges.capacity() && 3 * *live as usize <= 2 * edges.len() {
            edges.retain(|edge| !self.gone[edge.0 as usize]);
        }
        edges.push((to, weight));
        *live += 1;
    }
}
