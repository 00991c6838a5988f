//! Minimises ½vᵀGv − Σv over v ≥ 0 by the active-set method of Lawson and Hanson.
//!
//! The Cholesky factor of the free variables' block is updated as they come and go, and only their
//! rows of G are ever computed. No sum is reordered by vector instructions.

use semigraph_core::vector::{add_scaled, vectorised};

/// Writes the minimiser into `solution`. `gram_row` fills in one row of the positive definite G,
/// whose diagonal should be about 1.
pub(super) fn minimise(solution: &mut [f64], gram_row: impl Fn(usize, &mut [f64])) {
    vectorised(
        #[inline(always)]
        || active_set(solution, gram_row),
    );
}

#[inline(always)]
fn active_set(solution: &mut [f64], gram_row: impl Fn(usize, &mut [f64])) {
    const TOLERANCE: f64 = 1e-10;
    let mut factor = Factor::new(solution.len());
    let mut target = Vec::with_capacity(solution.len());
    solution.fill(0.0);
    // Rounding could make the method cycle; every iterate is feasible, so it may just stop.
    for _ in 0..4 * solution.len() {
        let mut steepest = (TOLERANCE, None);
        for (variable, &descent) in factor.descent.iter().enumerate() {
            if descent > steepest.0 && solution[variable] == 0.0 {
                steepest = (descent, Some(variable));
            }
        }
        let Some(next) = steepest.1 else { return };
        if !factor.free(next, &gram_row) {
            return;
        }
        factor.solve(&mut target);
        while let Some(place) = advance(solution, &factor.free, &target) {
            factor.bind(place);
            factor.solve(&mut target);
        }
    }
}

/// Moves the `free` variables towards `target` until one would turn negative, and gives its place.
#[inline(always)]
fn advance(solution: &mut [f64], free: &[usize], target: &[f64]) -> Option<usize> {
    let mut blocked: Option<(usize, f64)> = None;
    for (place, (&variable, &goal)) in free.iter().zip(target).enumerate() {
        if goal <= 0.0 {
            let step = solution[variable] / (solution[variable] - goal).max(f64::MIN_POSITIVE);
            if blocked.is_none_or(|(_, shortest)| step < shortest) {
                blocked = Some((place, step));
            }
        }
    }
    let Some((place, step)) = blocked else {
        for (&variable, &goal) in free.iter().zip(target) {
            solution[variable] = goal;
        }
        return None;
    };
    for (&variable, &goal) in free.iter().zip(target) {
        solution[variable] = (solution[variable] + step * (goal - solution[variable])).max(0.0);
    }
    solution[free[place]] = 0.0;
    Some(place)
}

/// A matrix U with a row per free variable and a column per variable. Its free columns are upper
/// triangular, and UᵀU equals G on the free rows.
struct Factor {
    size: usize,
    free: Vec<usize>,
    rows: Vec<f64>,
    /// The z that makes Uᵀz one on the free variables.
    half_solved: Vec<f64>,
    /// 1 − Uᵀz, the negative gradient at the minimiser over the free variables.
    descent: Vec<f64>,
}

impl Factor {
    fn new(size: usize) -> Self {
        Self {
            size,
            free: Vec::with_capacity(size),
            rows: Vec::with_capacity(size * size),
            half_solved: Vec::with_capacity(size),
            descent: vec![1.0; size],
        }
    }

    /// Frees a variable; fails if rounding has left it no direction of its own.
    #[inline(always)]
    fn free(&mut self, variable: usize, gram_row: &impl Fn(usize, &mut [f64])) -> bool {
        let filled = self.rows.len();
        self.rows.resize(filled + self.size, 0.0);
        let (earlier, row) = self.rows.split_at_mut(filled);
        gram_row(variable, row);
        for earlier in earlier.chunks_exact(self.size) {
            add_scaled(row, -earlier[variable], earlier);
        }
        if row[variable] <= 1e-13 {
            return false;
        }
        let scale = 1.0 / row[variable].sqrt();
        row.iter_mut().for_each(|entry| *entry *= scale);
        let coefficient = self.descent[variable] * scale;
        add_scaled(&mut self.descent, -coefficient, row);
        self.half_solved.push(coefficient);
        self.free.push(variable);
        true
    }

    /// Binds the free variable at `place` to zero; rotations restore the triangle.
    #[inline(always)]
    fn bind(&mut self, place: usize) {
        self.free.remove(place);
        for (place, &variable) in self.free.iter().enumerate().skip(place) {
            let (upper, lower) = self.rows[place * self.size..].split_at_mut(self.size);
            let (a, b) = (upper[variable], lower[variable]);
            let length = (a * a + b * b).sqrt();
            let (cos, sin) = (a / length, b / length);
            let rotated = |x: f64, y: f64| (cos * x + sin * y, cos * y - sin * x);
            for (x, y) in upper.iter_mut().zip(lower) {
                (*x, *y) = rotated(*x, *y);
            }
            let pair = &mut self.half_solved[place..];
            (pair[0], pair[1]) = rotated(pair[0], pair[1]);
        }
        let kept = self.free.len();
        let dropped = &self.rows[kept * self.size..];
        add_scaled(&mut self.descent, self.half_solved[kept], dropped);
        self.half_solved.truncate(kept);
        self.rows.truncate(kept * self.size);
    }

    /// The minimiser over the free variables, signs ignored.
    #[inline(always)]
    fn solve(&self, values: &mut Vec<f64>) {
        values.clone_from(&self.half_solved);
        for (place, &variable) in self.free.iter().enumerate().rev() {
            let value = values[place] * (1.0 / self.rows[place * self.size + variable]);
            values[place] = value;
            for (above, entry) in values[..place].iter_mut().enumerate() {
                *entry -= value * self.rows[above * self.size + variable];
            }
        }
    }
}
