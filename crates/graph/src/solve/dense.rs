//! The direct route: a dense factorisation without pivoting.
//!
//! I − αP is an M-matrix. Off the diagonal its elimination only adds terms of one sign, so tiny
//! entries keep their relative accuracy and structural zeros stay exact. Row exchanges would
//! destroy both.

use std::collections::BTreeSet;

use semigraph_core::vector::divide;
use semigraph_core::{Graph, Progress};

use super::factorise::{Columns, Factors};
use super::{LIFT, Role, Seeds, breakdown};
use crate::GraphError;
use crate::algebra::Matrix;

/// Solves share their responses to this many pins, or to twice as many as one of them has.
const SHARED_PINS: usize = 256;

/// The factors of I − αS for an undirected graph, or of I − αP for a directed one.
/// Both sides of the system are multiplied by [`LIFT`].
#[derive(Debug)]
pub(super) struct Dense {
    factors: Factors,
    /// X is the factorised system's solution with its rows divided by these: √d, or 1 if directed.
    scales: Vec<f64>,
    directed: bool,
}

impl Dense {
    pub(super) fn new(
        graph: &Graph,
        degrees: &[f64],
        alpha: f64,
        progress: &dyn Progress,
    ) -> Result<Self, GraphError> {
        let (order, directed) = (graph.vertices(), graph.is_directed());
        let scale = |degree: &f64| if directed { 1.0 } else { degree.sqrt() };
        let scales: Vec<f64> = degrees.iter().map(scale).collect();
        let inverse_scales: Vec<f64> = scales.iter().map(|scale| scale.recip()).collect();
        let mut matrix = Factors::new(order, !directed, LIFT);
        for vertex in 0..order {
            progress.stop_if_cancelled();
            let factor = -alpha * LIFT * (scales[vertex] / degrees[vertex]);
            let entry = |(to, weight): (usize, f64)| (to, weight * inverse_scales[to] * factor);
            let (targets, weights) = (graph.neighbours(vertex), graph.weights(vertex));
            let split = targets.partition_point(|&to| (to as usize) < vertex);
            let lower = targets[..split].iter().zip(weights);
            matrix.set_lower(
                0,
                vertex,
                lower.map(|(&to, &weight)| entry((to as usize, weight))),
            );
            if directed {
                for (to, value) in graph.arcs_of(vertex).skip(split).map(entry) {
                    matrix.set_lower(1, to, [(vertex, value)]);
                }
            }
        }
        Ok(Self {
            factors: matrix.factorise(progress).ok_or_else(breakdown)?,
            scales,
            directed,
        })
    }

    /// Each solution, row after row. All share the passes over the factors.
    pub(super) fn solve(&self, all: &[Seeds<'_>], role: Role) -> Result<Vec<Vec<f64>>, GraphError> {
        let mut unknown = (self.factors).columns(all.iter().map(|seeds| seeds.columns).sum());
        let mut places = 0..;
        if role == Role::Pins {
            assert!(!self.directed, "pins need an undirected graph");
            let mut rest = all;
            while !rest.is_empty() {
                let (pins, group) = next_group(&mut rest);
                let responses = self.unit_responses(&pins);
                for &seeds in group {
                    let forward = self.forward_from_pins(seeds, &pins, &responses)?;
                    for (column, place) in forward.iter().zip(&mut places) {
                        unknown.set(place, column.iter().copied().enumerate());
                    }
                }
            }
        } else {
            for &seeds in all {
                let rows = seeds.rows.iter().map(|&row| row as usize);
                for (column, place) in self.right_side(seeds).iter().zip(&mut places) {
                    unknown.set(place, rows.clone().zip(column.iter().copied()));
                }
            }
            self.factors.forward(&mut unknown);
        }
        self.factors.backward(&mut unknown);

        let mut places = 0..;
        let solution = |seeds: &Seeds<'_>| {
            let mut values = Matrix::zeros(self.scales.len(), seeds.columns);
            for (column, place) in (0..seeds.columns).zip(&mut places) {
                let entries = values.iter_mut().zip(unknown.get(place));
                entries.for_each(|(row, value)| row[column] = value);
            }
            (values.iter_mut().zip(&self.scales)).for_each(|(row, &scale)| divide(row, scale));
            for (row, pinned) in seeds.iter().filter(|_| role == Role::Pins) {
                values[row].copy_from_slice(pinned);
            }
            values.values
        };
        Ok(all.iter().map(solution).collect())
    }

    /// The seeds as the factorised system takes them, with a row for each of their columns.
    fn right_side(&self, seeds: Seeds<'_>) -> Matrix {
        Matrix::from_fn(seeds.columns, seeds.rows.len(), |column, seed| {
            let scale = self.scales[seeds.rows[seed] as usize];
            seeds.values[seed * seeds.columns + column] * scale * LIFT
        })
    }

    /// The columns `pins` of L⁻¹. Each is zero above its pin, which saves two thirds of the work.
    fn unit_responses(&self, pins: &[u32]) -> Columns {
        let mut responses = self.factors.columns(pins.len());
        for (column, &pin) in pins.iter().enumerate() {
            responses.set(column, [(pin as usize, LIFT)]);
        }
        self.factors.forward(&mut responses);
        responses
    }

    /// The transposed forward substitution for those sources on the pinned rows that give them their
    /// values. `responses` are those to `pins`, which include these.
    ///
    /// With LLᵀ the system, M its inverse and V = L⁻¹ restricted to the pinned columns, VᵀV is M on
    /// the pins, and the solution is L⁻ᵀ V (VᵀV)⁻¹ × the pins' values.
    fn forward_from_pins(
        &self,
        seeds: Seeds<'_>,
        pins: &[u32],
        responses: &Columns,
    ) -> Result<Matrix, GraphError> {
        let (order, count) = (self.scales.len(), seeds.rows.len());
        let mut forward = Matrix::zeros(seeds.columns, order);
        if count == 0 {
            return Ok(forward);
        }
        let mut own = Matrix::zeros(count, order);
        for (response, row) in own.iter_mut().zip(seeds.rows) {
            let known = responses.get(pins.partition_point(|pin| pin < row));
            (response.iter_mut().zip(known)).for_each(|(slot, value)| *slot = value);
        }
        let mut gram = Factors::new(count, true, 1.0);
        for (row, products) in own.times_transposed(&own).iter().enumerate() {
            gram.set_lower(0, row, products[..=row].iter().copied().enumerate());
        }
        let gram = gram.factorise(&()).ok_or_else(breakdown)?;
        // VᵀV squares the condition of V; the second pass wins the lost digits back.
        for _ in 0..2 {
            let mut missing = self.right_side(seeds);
            missing.add_scaled(-1.0, &forward.times_transposed(&own));
            gram.solve_rows(&mut missing);
            forward.add_scaled(1.0, &missing.times(&own));
        }
        Ok(forward)
    }
}

/// Splits off some solves that can share their responses, and gives all their pins.
fn next_group<'a, 's>(rest: &mut &'a [Seeds<'s>]) -> (Vec<u32>, &'a [Seeds<'s>]) {
    let (mut pins, most) = (BTreeSet::new(), SHARED_PINS.max(2 * rest[0].rows.len()));
    let joins = |seeds: &&Seeds<'_>| {
        let new = seeds.rows.iter().filter(|&row| !pins.contains(row)).count();
        let fits = pins.len() + new <= most;
        pins.extend(seeds.rows.iter().copied().filter(|_| fits));
        fits
    };
    let group;
    (group, *rest) = rest.split_at(rest.iter().take_while(joins).count());
    (pins.into_iter().collect(), group)
}
