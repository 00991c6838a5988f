//! The direct route: a dense factorisation without pivoting.
//!
//! I − αP is an M-matrix. Off the diagonal its elimination only adds terms of one sign, so tiny
//! entries keep their relative accuracy and structural zeros stay exact. Row exchanges would
//! destroy both.

use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place as solve_lower,
    solve_unit_upper_triangular_in_place as solve_unit_upper,
    solve_upper_triangular_in_place as solve_upper,
};
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Mat, MatMut, MatRef, Par};
use semigraph_core::memory::Aligned;
use semigraph_core::{Graph, Progress};

use super::factorise::{add_product, cholesky, lu};
use super::{LIFT, Role, Seeds};
use crate::GraphError;

/// The factors of I − αS for an undirected graph, or of (I − αP)ᵀ for a directed one.
/// Both sides of the system are multiplied by [`LIFT`].
#[derive(Debug)]
pub(super) struct Dense {
    factors: Aligned,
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
        let stride = column_stride(order);
        let mut factors = Aligned::zeros(stride * order);
        for (vertex, column) in factors.chunks_exact_mut(stride).enumerate() {
            let (targets, weights) = (graph.neighbours(vertex), graph.weights(vertex));
            // Cholesky reads the lower triangle only.
            let first = targets.partition_point(|&target| !directed && (target as usize) < vertex);
            let factor = -alpha * LIFT * (scales[vertex] / degrees[vertex]);
            for (&target, weight) in targets[first..].iter().zip(&weights[first..]) {
                column[target as usize] = weight * inverse_scales[target as usize] * factor;
            }
            column[vertex] = LIFT;
        }
        let matrix =
            MatMut::from_column_major_slice_mut(&mut factors, stride, order).get_mut(..order, ..);
        if directed {
            lu(matrix, progress);
        } else {
            cholesky(matrix, progress)?;
        }
        Ok(Self {
            factors,
            scales,
            directed,
        })
    }

    pub(super) fn solve(&self, seeds: Seeds<'_>, role: Role) -> Result<Vec<f64>, GraphError> {
        let given = Mat::from_fn(seeds.rows.len(), seeds.columns, |seed, column| {
            seeds.values[seed * seeds.columns + column]
                * self.scales[seeds.rows[seed] as usize]
                * LIFT
        });
        let mut unknown = Mat::zeros(self.scales.len(), seeds.columns);
        let factors = self.factors();
        if role == Role::Pins {
            assert!(!self.directed, "pins need an undirected graph");
            self.forward_from_pins(seeds.rows, given.as_ref(), unknown.as_mut())?;
        } else {
            for (&row, values) in seeds.rows.iter().zip(given.row_iter()) {
                unknown.row_mut(row as usize).copy_from(values);
            }
            let lower = if self.directed {
                factors.transpose()
            } else {
                factors
            };
            solve_lower(lower, unknown.as_mut(), Par::Seq);
        }
        if self.directed {
            solve_unit_upper(factors.transpose(), unknown.as_mut(), Par::Seq);
        } else {
            solve_upper(factors.transpose(), unknown.as_mut(), Par::Seq);
        }
        let rows = unknown.row_iter().zip(&self.scales);
        let mut values: Vec<f64> = rows
            .flat_map(|(row, scale)| row.iter().map(move |value| value / scale))
            .collect();
        if role == Role::Pins {
            for (row, pinned) in seeds.iter() {
                values[row * seeds.columns..][..seeds.columns].copy_from_slice(pinned);
            }
        }
        Ok(values)
    }

    fn factors(&self) -> MatRef<'_, f64> {
        let order = self.scales.len();
        MatRef::from_column_major_slice(&self.factors, column_stride(order), order).get(..order, ..)
    }

    /// The forward substitution for those sources on the pinned rows that give them their values.
    ///
    /// With LLᵀ the system, M its inverse and V = L⁻¹ restricted to the pinned columns, VᵀV is M on
    /// the pins, and the solution is L⁻ᵀ V (VᵀV)⁻¹ `given`.
    fn forward_from_pins(
        &self,
        pins: &[u32],
        given: MatRef<'_, f64>,
        mut forward: MatMut<'_, f64>,
    ) -> Result<(), GraphError> {
        let responses = self.unit_responses(pins);
        let responses = responses.as_ref();
        let mut gram = Mat::zeros(pins.len(), pins.len());
        add_product(gram.as_mut(), responses.transpose(), responses, 1.0);
        cholesky(gram.as_mut(), &())?;
        // VᵀV squares the condition of V; the second pass wins the lost digits back.
        for _ in 0..2 {
            let mut missing = given.to_owned();
            add_product(missing.as_mut(), responses.transpose(), forward.rb(), -1.0);
            solve_lower(gram.as_ref(), missing.as_mut(), Par::Seq);
            solve_upper(gram.transpose(), missing.as_mut(), Par::Seq);
            add_product(forward.rb_mut(), responses, missing.as_ref(), 1.0);
        }
        Ok(())
    }

    /// The columns `pins` of L⁻¹. Each is zero above its pin, which saves two thirds of the work.
    fn unit_responses(&self, pins: &[u32]) -> Mat<f64> {
        const PANEL: usize = 128;
        let order = self.scales.len();
        let mut responses = Mat::zeros(order, pins.len());
        for (column, &pin) in pins.iter().enumerate() {
            responses[(pin as usize, column)] = LIFT;
        }
        for start in (0..order).step_by(PANEL) {
            let width = PANEL.min(order - start);
            let begun = pins.partition_point(|&pin| (pin as usize) < start + width);
            let panel = self.factors().get(start.., start..start + width);
            let (diagonal, below) = panel.split_at_row(width);
            let (mut head, tail) = responses.get_mut(start.., ..begun).split_at_row_mut(width);
            solve_lower(diagonal, head.rb_mut(), Par::Seq);
            add_product(tail, below, head.rb(), -1.0);
        }
        responses
    }
}

/// An odd number of cache lines, so that columns are aligned and do not compete for cache sets.
fn column_stride(order: usize) -> usize {
    8 * (order.div_ceil(8) | 1)
}
