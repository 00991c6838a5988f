//! Limited-memory BFGS (Liu and Nocedal 1989) with a bisecting search for a weak Wolfe step.

use std::collections::VecDeque;

use semigraph_core::Cost;
use semigraph_core::cost::{BYTE, STREAMED};
use semigraph_core::vector::{add_scaled, dot, multiply, vectorised};

const MEMORY: usize = 8;

/// A function's value and gradient at a point.
pub(super) type Objective<'a> = &'a dyn Fn(&[f64]) -> (f64, Vec<f64>);

/// When the descent ends. It also does once rounding hides any further fall.
#[derive(Clone, Copy)]
pub(super) struct Until {
    /// The gradient is shorter than this × max(1, ‖point‖).
    pub(super) gradient: f64,
    /// A step lowers the value by less than this.
    pub(super) fall: f64,
    /// The cap on steps.
    pub(super) steps: u64,
}

impl Until {
    pub(super) const fn flatter_than(gradient: f64) -> Self {
        Self {
            gradient,
            fall: 0.0,
            steps: 2_000,
        }
    }
}

/// The memory of a descent in so many unknowns, and the time of one step, the objective aside.
pub(super) fn cost(unknowns: f64) -> Cost {
    let vectors = 2.0 * MEMORY as f64 + 8.0;
    unknowns * vectors * (8.0 * BYTE + STREAMED)
}

/// A change of the point, and the change of the gradient that came with it.
struct Secant {
    step: Vec<f64>,
    turn: Vec<f64>,
    curvature: f64,
}

/// Moves `point` downhill. Returns the steps taken and whether the end came before the cap.
pub(super) fn minimise(
    point: &mut Vec<f64>,
    until: Until,
    objective: Objective<'_>,
) -> (u64, bool) {
    vectorised(
        #[inline(always)]
        || descend(point, until, objective),
    )
}

#[inline(always)]
fn descend(point: &mut Vec<f64>, until: Until, objective: Objective<'_>) -> (u64, bool) {
    let tolerance = until.gradient;
    let (mut value, mut gradient) = objective(point);
    let mut history = VecDeque::with_capacity(MEMORY);
    for steps in 0..until.steps {
        if dot(&gradient, &gradient) <= tolerance * tolerance * dot(point, point).max(1.0) {
            return (steps, true);
        }
        let direction = descent(&gradient, &history);
        let slope = dot(&gradient, &direction);
        let Some(next) = search(point, &direction, value, slope, objective) else {
            return (steps, true);
        };
        let less = |new: &[f64], old: &[f64]| new.iter().zip(old).map(|(a, b)| a - b).collect();
        let (step, turn): (Vec<f64>, Vec<f64>) = (less(&next.0, point), less(&next.2, &gradient));
        let curvature = dot(&step, &turn);
        if curvature > 0.0 {
            history.truncate(MEMORY - 1);
            history.push_front(Secant {
                step,
                turn,
                curvature,
            });
        }
        let fall = value - next.1;
        (*point, value, gradient) = next;
        if fall < until.fall {
            return (steps + 1, true);
        }
    }
    (until.steps, false)
}

/// The two-loop recursion over `history`, newest first.
#[inline(always)]
fn descent(gradient: &[f64], history: &VecDeque<Secant>) -> Vec<f64> {
    let mut direction: Vec<f64> = gradient.iter().map(|slope| -slope).collect();
    let mut factors = Vec::with_capacity(MEMORY);
    for secant in history {
        let factor = dot(&secant.step, &direction) / secant.curvature;
        add_scaled(&mut direction, -factor, &secant.turn);
        factors.push(factor);
    }
    let scale = match history.front() {
        Some(latest) => latest.curvature / dot(&latest.turn, &latest.turn),
        None => dot(gradient, gradient).sqrt().max(1.0).recip(),
    };
    multiply(&mut direction, scale);
    for (secant, factor) in history.iter().zip(factors).rev() {
        let correction = factor - dot(&secant.turn, &direction) / secant.curvature;
        add_scaled(&mut direction, correction, &secant.step);
    }
    direction
}

/// A lower point along `direction`, with its value and gradient.
#[inline(always)]
fn search(
    point: &[f64],
    direction: &[f64],
    value: f64,
    slope: f64,
    objective: Objective<'_>,
) -> Option<(Vec<f64>, f64, Vec<f64>)> {
    let (mut too_short, mut too_long, mut length) = (0.0, f64::INFINITY, 1.0);
    let mut lower = None;
    for _ in 0..50 {
        if -slope * length <= f64::EPSILON * value.abs() {
            break;
        }
        let mut trial = point.to_vec();
        add_scaled(&mut trial, length, direction);
        let (there, gradient) = objective(&trial);
        if there < value + 1e-4 * length * slope {
            let flattened = dot(&gradient, direction) >= 0.9 * slope;
            lower = Some((trial, there, gradient));
            if flattened {
                break;
            }
            too_short = length;
        } else {
            too_long = length;
        }
        length = too_long.midpoint(too_short).min(2.0 * length);
    }
    lower
}
