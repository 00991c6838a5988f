//! The iterations themselves. Each column has its own coefficients; all share the passes.

use semigraph_core::Progress;

use super::elimination::Elimination;
use super::panel::{Panel, PanelRow, add_scaled, each, magnitude, pass};
use super::walk::Walk;

/// The true residual, whose rounding the running one does not see, gets this much more room.
const DRIFT: f64 = 10.0;
/// A round has used up double precision when its squared residual has fallen by this factor.
const EXHAUSTED: f64 = 1e-30;

/// What is solved, and how accurately.
#[derive(Clone, Copy)]
pub(super) struct System<'a> {
    pub walk: &'a Walk,
    pub pinned: &'a [bool],
    /// Smaller rows are held to the accuracy of a row of this size.
    pub floor: f64,
    pub tolerance: f64,
    pub progress: &'a dyn Progress,
}

/// An approximate solution for up to `W` columns.
pub(super) struct Iterate<'a, const W: usize> {
    pub(super) values: Panel<W>,
    pub(super) iterations: u64,
    system: System<'a>,
    /// The nonzero rows of B.
    sources: Vec<(usize, PanelRow<W>)>,

    /// In multiples of `units`, so that its squares neither overflow nor underflow.
    residual: Panel<W>,
    units: PanelRow<W>,
}

/// Why a round ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Converged,
    /// Further progress needs a fresh residual.
    Exhausted,
    /// It reached its cap or broke down.
    GaveUp,
}

impl<'a, const W: usize> Iterate<'a, W> {
    /// Seeds on pinned rows are values; the others are sources.
    pub(super) fn new(system: System<'a>, mut seeds: Vec<(usize, PanelRow<W>)>) -> Self {
        let System { walk, pinned, .. } = system;
        let mut values = Panel::zeros(walk.rows());
        for (row, given) in seeds.extract_if(.., |seed| pinned[seed.0]) {
            values[row] = given;
        }
        Self {
            values,
            iterations: 0,
            system,
            sources: seeds,
            residual: Panel::zeros(walk.rows()),
            units: [1.0; W],
        }
    }

    /// Computes the true residual without its rounding noise, and tells whether it is small on
    /// every row.
    pub(super) fn refresh_residual(&mut self) -> bool {
        let (walk, pinned, values) = (self.system.walk, self.system.pinned, &*self.values);
        multiply(walk, pinned, values, &mut self.residual, |_| 0.0);
        for (row, source) in &self.sources {
            add_scaled(&mut self.residual[*row], -1.0, source);
        }
        let (mut small, mut largest) = (true, [1e-300; W]);
        for (row, excess) in self.residual.iter_mut().enumerate() {
            let size = magnitude(&values[row]).max(self.system.floor);
            let noise = size * f64::EPSILON * (32 + 2 * walk.arcs(row).0.len()) as f64;
            let scale = self.system.walk.degrees[row].sqrt();
            *excess = excess.map(|value| if value.abs() <= noise { 0.0 } else { value });
            small &= is_within(excess, &[1.0; W], DRIFT * self.system.tolerance * size);
            largest = each(|lane| (excess[lane].abs() * scale).max(largest[lane]));
        }
        self.units = largest;
        let factors: PanelRow<W> = each(|lane| -1.0 / largest[lane]);
        for excess in self.residual.iter_mut() {
            *excess = each(|lane| excess[lane] * factors[lane]);
        }
        small
    }

    /// One round of conjugate gradients, in the inner product ⟨x, y⟩ = xᵀDy in which I − αP is
    /// symmetric. Without `elimination` this equals Jacobi preconditioning of D − αW.
    pub(super) fn conjugate_gradients(
        &mut self,
        elimination: Option<&Elimination>,
        cap: u64,
    ) -> End {
        let System { walk, pinned, .. } = self.system;
        let degrees = &walk.degrees[..];
        let (mut direction, mut scratch) = (self.panel(), self.panel());
        let mut energy = inner_product(degrees, &mut self.residual, None);
        let (mut previous, mut first) = ([0.0; W], None);
        loop {
            let mut error = &*self.residual;
            if let Some(elimination) = elimination {
                pass(
                    [&mut scratch],
                    #[inline(always)]
                    |row, [out]| {
                        *out = each(|lane| degrees[row] * error[row][lane]);
                        [0.0; W]
                    },
                );
                elimination.solve(&mut scratch);
                energy = inner_product(degrees, &mut scratch, Some(error));
                error = &scratch;
            }
            let first = *first.get_or_insert(energy);
            let live = live_energy(energy, first);
            let accurate = self.is_accurate(error) && self.is_accurate(&self.residual);
            let turn = ratio(live, previous);
            pass(
                [&mut direction],
                #[inline(always)]
                |row, [direction]| {
                    *direction = each(|lane| error[row][lane] + turn[lane] * direction[lane]);
                    [0.0; W]
                },
            );
            if let Some(end) = self.count_iteration(accurate, energy, first, cap) {
                return end;
            }
            let curvature = multiply(walk, pinned, &direction, &mut scratch, |row| degrees[row]);
            let step = ratio(live, curvature);
            previous = live;
            energy = self.advance(step, &direction, &scratch);
        }
    }

    /// One round of BiCGSTAB (van der Vorst 1992), preconditioned by Gauss–Seidel sweeps.
    pub(super) fn bicgstab(&mut self, cap: u64) -> End {
        let System { walk, pinned, .. } = self.system;
        let degrees = &walk.degrees[..];
        let [mut direction, mut image, mut relaxed, mut scratch] = [(); 4].map(|()| self.panel());
        let first = inner_product(degrees, &mut self.residual, None);
        let (mut energy, mut smoothing, mut slope) = (first, [0.0; W], [0.0; W]);
        loop {
            let accurate = self.is_accurate(&self.residual);
            if let Some(end) = self.count_iteration(accurate, energy, first, cap) {
                return end;
            }
            let live = live_energy(energy, first);
            let overlap = shadow_product(&mut self.residual);
            let overlap = each(|lane| if live[lane] > 0.0 { overlap[lane] } else { 0.0 });
            let turn = ratio(ratio(overlap, slope), smoothing);
            let (residual, last_image) = (&*self.residual, &*image);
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
            multiply(walk, pinned, &relaxed, &mut image, |_| 0.0);
            slope = shadow_product(&mut image);
            let halfway = self.advance(ratio(overlap, slope), &relaxed, &image);

            walk.relax(&self.residual, &mut relaxed);
            multiply(walk, pinned, &relaxed, &mut scratch, |_| 0.0);
            let along = inner_product(degrees, &mut scratch, Some(&self.residual));
            let length = inner_product(degrees, &mut scratch, None);
            let live = live_energy(halfway, first);
            let along = each(|lane| if live[lane] > 0.0 { along[lane] } else { 0.0 });
            smoothing = ratio(along, length);
            energy = self.advance(smoothing, &relaxed, &scratch);
        }
    }

    /// Gauss–Seidel sweeps; tells whether they made every row accurate.
    pub(super) fn gauss_seidel(&mut self, cap: u64) -> bool {
        let mut relaxed = self.panel();
        while !self.refresh_residual() {
            if self.iterations >= cap {
                return false;
            }
            self.system.progress.stop_if_cancelled();
            self.iterations += 1;
            self.system.walk.relax(&self.residual, &mut relaxed);
            self.advance([1.0; W], &relaxed, &relaxed);
        }
        true
    }

    fn panel(&self) -> Panel<W> {
        Panel::zeros(self.system.walk.rows())
    }

    /// Costs next to nothing until the end is near, since it stops at the first inaccurate row.
    fn is_accurate(&self, error: &[PanelRow<W>]) -> bool {
        error.iter().zip(self.values.iter()).all(|(error, values)| {
            let size = magnitude(values).max(self.system.floor);
            is_within(error, &self.units, self.system.tolerance * size)
        })
    }

    /// Counts one more iteration, and tells why the round must end instead, if it must.
    fn count_iteration(
        &mut self,
        accurate: bool,
        energy: PanelRow<W>,
        first: PanelRow<W>,
        cap: u64,
    ) -> Option<End> {
        self.system.progress.stop_if_cancelled();
        self.iterations += 1;
        if self.iterations > cap || !energy.iter().all(|energy| energy.is_finite()) {
            Some(End::GaveUp)
        } else if accurate {
            Some(End::Converged)
        } else {
            (live_energy(energy, first) == [0.0; W]).then_some(End::Exhausted)
        }
    }

    /// Moves along `direction`, whose product with I − αP is `image`. Returns the squared residual.
    fn advance(
        &mut self,
        step: PanelRow<W>,
        direction: &[PanelRow<W>],
        image: &[PanelRow<W>],
    ) -> PanelRow<W> {
        let degrees = &self.system.walk.degrees[..];
        let stride: PanelRow<W> = each(|lane| step[lane] * self.units[lane]);
        pass(
            [&mut self.values, &mut self.residual],
            #[inline(always)]
            |row, [values, residual]| {
                let (direction, image) = (&direction[row], &image[row]);
                *values = each(|lane| values[lane] + stride[lane] * direction[lane]);
                let left: PanelRow<W> = each(|lane| residual[lane] - step[lane] * image[lane]);
                *residual = left;
                each(|lane| degrees[row] * left[lane] * left[lane])
            },
        )
    }
}

/// Sets `image` to (I − αP) `input`, zero on pinned rows, and returns Σ weight × input × image.
fn multiply<const W: usize>(
    walk: &Walk,
    pinned: &[bool],
    input: &[PanelRow<W>],
    image: &mut [PanelRow<W>],
    weight: impl Fn(usize) -> f64 + Sync,
) -> PanelRow<W> {
    pass(
        [image],
        #[inline(always)]
        |row, [image]| {
            let (own, mut result) = (input[row], [0.0; W]);
            if !pinned[row] {
                let around = walk.product(row, input);
                result = each(|lane| own[lane] - around[lane]);
            }
            *image = result;
            let weight = weight(row);
            each(|lane| weight * own[lane] * result[lane])
        },
    )
}

/// ⟨`left`, `right`⟩, or ⟨`left`, `left`⟩.
fn inner_product<const W: usize>(
    degrees: &[f64],
    left: &mut [PanelRow<W>],
    right: Option<&[PanelRow<W>]>,
) -> PanelRow<W> {
    pass(
        [left],
        #[inline(always)]
        |row, [left]| {
            let right = right.map_or(*left, |right| right[row]);
            each(|lane| degrees[row] * left[lane] * right[lane])
        },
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

/// `energy`, with zero for the columns that have nothing more to gain from this round.
fn live_energy<const W: usize>(energy: PanelRow<W>, first: PanelRow<W>) -> PanelRow<W> {
    let is_live = |lane: usize| energy[lane] > EXHAUSTED * first[lane];
    each(|lane| if is_live(lane) { energy[lane] } else { 0.0 })
}

/// A quotient that is zero for finished columns.
fn ratio<const W: usize>(above: PanelRow<W>, below: PanelRow<W>) -> PanelRow<W> {
    let quotient = |above: f64, below: f64| if below == 0.0 { 0.0 } else { above / below };
    each(|lane| quotient(above[lane], below[lane]))
}

#[inline(always)]
fn is_within<const W: usize>(error: &PanelRow<W>, units: &PanelRow<W>, limit: f64) -> bool {
    (0..W).fold(true, |within, lane| {
        within & (error[lane].abs() * units[lane] <= limit)
    })
}
