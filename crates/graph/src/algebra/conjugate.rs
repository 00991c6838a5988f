//! The steps of conjugate gradients, for any symmetric operator and any rule for stopping.
//! Each column has its own coefficients; all share the passes.

use super::panel::{Panel, PanelRow, each, pass};

/// An approximate solution for up to `W` columns, with what it leaves of the right-hand side.
pub(crate) struct Approximation<'a, const W: usize> {
    pub values: Panel<W>,
    /// In multiples of `units`, so that its squares neither overflow nor underflow.
    pub residual: Panel<W>,
    pub units: PanelRow<W>,
    /// Each row's weight in the inner product.
    pub weights: &'a [f64],
}

/// The direction of the search.
pub(crate) struct Direction<const W: usize> {
    values: Panel<W>,
    energy: PanelRow<W>,
}

/// Sets an image to the operator × an input, and returns the inner product of the two.
pub(crate) type Operator<'a, const W: usize> =
    &'a dyn Fn(&[PanelRow<W>], &mut [PanelRow<W>]) -> PanelRow<W>;

impl<'a, const W: usize> Approximation<'a, W> {
    /// All zeros.
    pub fn new(weights: &'a [f64]) -> Self {
        Self {
            values: Panel::zeros(weights.len()),
            residual: Panel::zeros(weights.len()),
            units: [1.0; W],
            weights,
        }
    }

    /// The squared residual.
    pub fn energy(&mut self) -> PanelRow<W> {
        inner_product(self.weights, &mut self.residual, None)
    }

    /// Moves along `direction`, whose product with the operator is `image`. Returns the squared residual.
    pub fn advance(
        &mut self,
        step: PanelRow<W>,
        direction: &[PanelRow<W>],
        image: &[PanelRow<W>],
    ) -> PanelRow<W> {
        let weights = self.weights;
        let stride: PanelRow<W> = each(|lane| step[lane] * self.units[lane]);
        pass(
            [&mut self.values, &mut self.residual],
            #[inline(always)]
            |row, [values, residual]| {
                let (direction, image) = (&direction[row], &image[row]);
                *values = each(|lane| values[lane] + stride[lane] * direction[lane]);
                let left: PanelRow<W> = each(|lane| residual[lane] - step[lane] * image[lane]);
                *residual = left;
                each(|lane| weights[row] * left[lane] * left[lane])
            },
        )
    }
}

impl<const W: usize> Direction<W> {
    pub fn new(rows: usize) -> Self {
        Self {
            values: Panel::zeros(rows),
            energy: [0.0; W],
        }
    }

    /// Turns towards the preconditioned residual, whose rows `error` gives and whose inner product
    /// with the residual is `energy`. A column whose energy is zero stays where it is.
    pub fn turn(&mut self, energy: PanelRow<W>, error: impl Fn(usize) -> PanelRow<W> + Sync) {
        let turn = ratio(energy, self.energy);
        self.energy = energy;
        pass(
            [&mut self.values],
            #[inline(always)]
            |row, [direction]| {
                let error = error(row);
                *direction = each(|lane| error[lane] + turn[lane] * direction[lane]);
                [0.0; W]
            },
        );
    }

    /// Takes `approximation` to the lowest point in this direction. Returns the squared residual.
    pub fn descend(
        &self,
        approximation: &mut Approximation<'_, W>,
        operator: Operator<'_, W>,
        scratch: &mut [PanelRow<W>],
    ) -> PanelRow<W> {
        let curvature = operator(&self.values, scratch);
        approximation.advance(ratio(self.energy, curvature), &self.values, scratch)
    }
}

/// Σ weight × `left` × `right`, or × `left` again.
pub(crate) fn inner_product<const W: usize>(
    weights: &[f64],
    left: &mut [PanelRow<W>],
    right: Option<&[PanelRow<W>]>,
) -> PanelRow<W> {
    pass(
        [left],
        #[inline(always)]
        |row, [left]| {
            let right = right.map_or(*left, |right| right[row]);
            each(|lane| weights[row] * left[lane] * right[lane])
        },
    )
}

/// A quotient that is zero for finished columns.
pub(crate) fn ratio<const W: usize>(above: PanelRow<W>, below: PanelRow<W>) -> PanelRow<W> {
    let quotient = |above: f64, below: f64| if below == 0.0 { 0.0 } else { above / below };
    each(|lane| quotient(above[lane], below[lane]))
}
