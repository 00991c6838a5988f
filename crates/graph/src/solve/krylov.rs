//! The iterations on a graph. Each column has its own coefficients; all share the passes.

use std::ops::Range;

use super::elimination::Elimination;
use super::rounds::{Iterate, State, System};
use crate::algebra::conjugate::{Direction, inner_product, ratio};
use crate::algebra::panel::{Panel, PanelRow, each, pass};

/// An approximate inverse of I − αP.
#[derive(Clone, Copy)]
pub(super) enum Preconditioner<'a> {
    /// The identity, which equals Jacobi preconditioning of D − αW, plus perhaps a level.
    Plain(&'a Level),
    Elimination(&'a Elimination),
}

/// The vector that is 1 on the free rows of a component. With few pins and little leak, I − αP hardly
/// changes it, and plain iterations spend half their time on finding how much of it there is.
#[derive(Default)]
pub(super) struct Level {
    rows: Range<usize>,
    /// One over its inner product with its image.
    gain: f64,
}

impl Level {
    /// That of the largest component, or none if it is easily found.
    pub(super) fn new(System { walk, pinned, .. }: System<'_>) -> Self {
        const SLOW: f64 = 0.05;
        let rows = walk.largest_component.clone();
        let (mut volume, mut to_pins) = (0.0, 0.0);
        for row in rows.clone() {
            if pinned[row] {
                let (targets, steps) = walk.arcs(row);
                let free = targets
                    .iter()
                    .zip(steps)
                    .filter(|arc| !pinned[*arc.0 as usize]);
                to_pins += walk.degrees[row] * free.map(|arc| arc.1).sum::<f64>();
            } else {
                volume += walk.degrees[row];
            }
        }
        let gain = (to_pins + (1.0 - walk.alpha) * volume).recip();
        match rows.len() > 1 && gain * volume * SLOW > 1.0 {
            true => Self { rows, gain },
            false => Self::default(),
        }
    }

    #[inline(always)]
    fn at(&self, row: usize, pinned: &[bool]) -> f64 {
        f64::from(self.rows.contains(&row) && !pinned[row])
    }
}

impl<const W: usize> Iterate<'_, W> {
    /// One round of conjugate gradients, in the inner product ⟨x, y⟩ = xᵀDy in which I − αP is symmetric.
    pub(super) fn conjugate_gradients(&mut self, preconditioner: Preconditioner<'_>, cap: u64) {
        let System { walk, pinned, .. } = self.system;
        let (degrees, no_level) = (&walk.degrees[..], Level::default());
        let (mut direction, mut scratch) = (Direction::new(walk.rows()), self.panel());
        let (mut energy, mut first) = (self.now.energy(), None);
        loop {
            // The preconditioned residual is `error` plus `shift` times the level.
            let (error, level, shift) = match preconditioner {
                Preconditioner::Plain(level) => {
                    let rows = &mut self.now.residual[level.rows.clone()];
                    let total = weighted_sum(rows, &degrees[level.rows.clone()]);
                    energy = each(|lane| energy[lane] + level.gain * total[lane] * total[lane]);
                    (&self.now.residual, level, total.map(|it| level.gain * it))
                }
                Preconditioner::Elimination(elimination) => {
                    let residual = &*self.now.residual;
                    pass(
                        [&mut scratch],
                        #[inline(always)]
                        |row, [out]| {
                            *out = each(|lane| degrees[row] * residual[row][lane]);
                            [0.0; W]
                        },
                    );
                    elimination.solve(&mut scratch);
                    energy = inner_product(degrees, &mut scratch, Some(residual));
                    (&scratch, &no_level, [0.0; W])
                }
            };
            let (error, residual) = (&**error, &*self.now.residual);
            let first = *first.get_or_insert(energy);
            let accurate = self.accurate(|row, lane| {
                let error = error[row][lane] + level.at(row, pinned) * shift[lane];
                error.abs().max(residual[row][lane].abs())
            });
            if !self.count_iteration(accurate, energy, first, cap) {
                return;
            }
            let error = match preconditioner {
                Preconditioner::Plain(_) => &*self.now.residual,
                Preconditioner::Elimination(_) => &*scratch,
            };
            direction.turn(
                self.live(energy, first),
                #[inline(always)]
                |row| {
                    let level = level.at(row, pinned);
                    each(|lane| error[row][lane] + level * shift[lane])
                },
            );
            let operator = |input: &[_], image: &mut [_]| walk.multiply(pinned, input, image);
            energy = direction.descend(&mut self.now, &operator, &mut scratch);
        }
    }

    /// One round of BiCGSTAB (van der Vorst 1992), preconditioned by Gauss–Seidel sweeps.
    pub(super) fn bicgstab(&mut self, cap: u64) {
        let System { walk, pinned, .. } = self.system;
        let degrees = &walk.degrees[..];
        let [mut direction, mut image, mut relaxed, mut scratch] = [(); 4].map(|()| self.panel());
        let first = self.now.energy();
        let (mut energy, mut smoothing, mut slope) = (first, [0.0; W], [0.0; W]);
        loop {
            let residual = &*self.now.residual;
            let accurate = self.accurate(|row, lane| residual[row][lane]);
            if !self.count_iteration(accurate, energy, first, cap) {
                return;
            }
            let live = self.live(energy, first);
            let overlap = shadow_product(&mut self.now.residual);
            let overlap = each(|lane| if live[lane] > 0.0 { overlap[lane] } else { 0.0 });
            let turn = ratio(ratio(overlap, slope), smoothing);
            let (residual, last_image) = (&*self.now.residual, &*image);
            pass(
                [&mut direction],
                #[inline(always)]
                |row, [direction]| {
                    let kept: PanelRow<W> =
                        each(|lane| direction[lane] - smoothing[lane] * last_image[row][lane]);
                    *direction = each(|lane| residual[row][lane] + turn[lane] * kept[lane]);
                    [0.0; W]
                },
            );
            walk.relax(&direction, &mut relaxed);
            walk.multiply(pinned, &relaxed, &mut image);
            slope = shadow_product(&mut image);
            let halfway = self.now.advance(ratio(overlap, slope), &relaxed, &image);

            walk.relax(&self.now.residual, &mut relaxed);
            walk.multiply(pinned, &relaxed, &mut scratch);
            let along = inner_product(degrees, &mut scratch, Some(&self.now.residual));
            let length = inner_product(degrees, &mut scratch, None);
            let live = self.live(halfway, first);
            let along = each(|lane| if live[lane] > 0.0 { along[lane] } else { 0.0 });
            smoothing = ratio(along, length);
            energy = self.now.advance(smoothing, &relaxed, &scratch);
        }
    }

    /// Gauss–Seidel sweeps, from zero, for the members that are running.
    pub(super) fn gauss_seidel(&mut self, cap: u64) {
        for member in self.members.iter().filter(|it| it.state == State::Running) {
            (self.now.values.iter_mut()).for_each(|row| row[member.lanes.clone()].fill(0.0));
        }
        let mut relaxed = self.panel();
        loop {
            let small = self.refresh_residual();
            let members = self.members.iter_mut().zip(small);
            for (member, small) in members.filter(|it| it.0.state == State::Running) {
                match small {
                    true => member.state = State::Done,
                    false if member.iterations >= cap => member.state = State::GaveUp,
                    false => member.iterations += 1,
                }
            }
            if !self.any(State::Running) {
                return;
            }
            self.system.progress.stop_if_cancelled();
            self.system.walk.relax(&self.now.residual, &mut relaxed);
            self.now.advance(self.running([1.0; W]), &relaxed, &relaxed);
        }
    }

    fn panel(&self) -> Panel<W> {
        Panel::zeros(self.system.walk.rows())
    }
}

fn weighted_sum<const W: usize>(panel: &mut [PanelRow<W>], weights: &[f64]) -> PanelRow<W> {
    pass(
        [panel],
        #[inline(always)]
        |row, [values]| each(|lane| weights[row] * values[lane]),
    )
}

/// The product with BiCGSTAB's shadow vector. The usual choice, the first residual, is so sparse
/// here that it breaks down at once; this one is pseudo-random.
fn shadow_product<const W: usize>(panel: &mut [PanelRow<W>]) -> PanelRow<W> {
    pass(
        [panel],
        #[inline(always)]
        |row, [values]| {
            let hash = (row as u32 + 1).wrapping_mul(0x9E37_79B9);
            let shadow = f64::from((hash ^ (hash >> 15)).wrapping_mul(0x85EB_CA6B) as i32);
            each(|lane| shadow * values[lane])
        },
    )
}
