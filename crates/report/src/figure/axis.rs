//! Scales with round ticks, and a frame that plots against two of them.

use itertools::Itertools;
use serde_json::Value;

use super::canvas::{Anchor, Canvas, Font, Point};
use super::palette::{FAINT, MUTED};
use crate::document::{clipped, setting, significant};

/// A range of values and its labelled ticks.
#[derive(Debug, Clone)]
pub struct Axis {
    low: f64,
    high: f64,
    logarithmic: bool,
    /// Each tick's value and label, ascending.
    pub ticks: Vec<(f64, String)>,
}

/// A rectangle of a canvas in which values are plotted.
#[derive(Debug, Clone)]
pub struct Frame {
    /// Its top left corner.
    pub corner: Point,
    /// Its width and height.
    pub size: Point,
    /// Runs to the right.
    pub x: Axis,
    /// Runs upwards.
    pub y: Axis,
}

impl Axis {
    /// From `low` to `high`, cut into at most `steps` round steps of at least `finest`.
    pub fn linear(low: f64, high: f64, steps: usize, finest: f64) -> Self {
        Self::in_steps(
            low,
            high,
            round_step(((high - low) / steps as f64).max(finest)),
        )
    }

    /// A linear axis that is widened to begin and end on a tick.
    pub fn enclosing(low: f64, high: f64, steps: usize, finest: f64) -> Self {
        let step = round_step(((high - low) / steps as f64).max(finest));
        let first = (low / step).floor();
        let last = (high / step).ceil().max(first + 1.0);
        Self::in_steps(first * step, last * step, step)
    }

    fn in_steps(low: f64, high: f64, step: f64) -> Self {
        let multiples = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
        let ticks = multiples.map(|multiple| multiple as f64 * step);
        Self::with_ticks(low, high, false, ticks)
    }

    /// From a positive `low` to `high`, with at most five ticks.
    pub fn logarithmic(low: f64, high: f64) -> Self {
        let ticks = |mantissas: &[u8]| {
            let values = (exponent(low)..=exponent(high))
                .cartesian_product(mantissas)
                .map(|(exponent, &mantissa)| decimal(mantissa, exponent));
            values
                .filter(|value| (low * 0.999..=high * 1.001).contains(value))
                .collect_vec()
        };
        let ticks = [ticks(&[1, 2, 5]), ticks(&[1, 3])]
            .into_iter()
            .find(|ticks| ticks.len() <= 5)
            .unwrap_or_else(|| ticks(&[1]));
        let stride = ticks.len().div_ceil(5).max(1);
        Self::with_ticks(low, high, true, ticks.into_iter().step_by(stride))
    }

    /// For ascending values: logarithmic if they span a factor of ten and are spaced more
    /// like a geometric series than an even one.
    pub fn through(values: &[f64]) -> Option<Self> {
        let (&low, &high) = (values.first()?, values.last()?);
        let middle = f64::midpoint(values[values.len() / 2], values[(values.len() - 1) / 2]);
        if low > 0.0
            && high >= 10.0 * low
            && middle < f64::midpoint((low * high).sqrt(), f64::midpoint(low, high))
        {
            return Some(Self::logarithmic(low, high));
        }
        let whole = values.iter().all(|value| value.fract() == 0.0);
        let finest = if whole { 1.0 } else { 1e-12 * high.abs() };
        Some(Self::linear(low, high, 5, finest))
    }

    /// For the values of a parameter, with the place of each: numbers ascend, and words stand at 0, 1, 2 and so on.
    pub fn of_settings(values: &[&Value]) -> Option<(Self, Vec<f64>)> {
        let numbers: Option<Vec<f64>> = values.iter().map(|value| value.as_f64()).collect();
        if let Some(numbers) = numbers {
            return Some((Self::through(&numbers)?, numbers));
        }
        let places = (0..values.len()).map(|at| at as f64);
        let mut axis = Self::with_ticks(-0.5, values.len() as f64 - 0.5, false, places.clone());
        for ((_, label), value) in axis.ticks.iter_mut().zip(values) {
            *label = setting(value);
        }
        Some((axis, places.collect()))
    }

    /// Whether equal lengths mean equal ratios.
    pub fn is_logarithmic(&self) -> bool {
        self.logarithmic
    }

    /// `value`, or the end that it lies beyond.
    pub fn clamp(&self, value: f64) -> f64 {
        value.max(self.low).min(self.high)
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        if self.high <= self.low {
            0.5
        } else if self.logarithmic {
            (value.ln() - self.low.ln()) / (self.high.ln() - self.low.ln())
        } else {
            (value - self.low) / (self.high - self.low)
        }
    }

    fn with_ticks(
        low: f64,
        high: f64,
        logarithmic: bool,
        ticks: impl Iterator<Item = f64>,
    ) -> Self {
        Self {
            low,
            high,
            logarithmic,
            ticks: ticks.map(|tick| (tick, significant(tick, 8))).collect(),
        }
    }
}

impl Frame {
    /// Keeps the outermost points off the frame's sides.
    const INSET: f64 = 8.0;

    /// Where a pair of values lies on the canvas.
    pub fn place(&self, x: f64, y: f64) -> Point {
        let ((left, top), (width, height)) = (self.corner, self.size);
        (
            left + Self::INSET + self.x.share(x) * (width - 2.0 * Self::INSET),
            top + (1.0 - self.y.share(y)) * height,
        )
    }

    /// Writes the name of the horizontal axis, `gap` below it.
    pub fn name_x(&self, canvas: &mut Canvas, gap: f64, font: Font, name: &str) {
        let ((left, top), (width, height)) = (self.corner, self.size);
        canvas.text(
            (left + width / 2.0, top + height + gap),
            Anchor::Middle,
            font,
            name,
        );
    }

    /// Draws the grid, and the ticks' labels to the left and in up to two lines below.
    pub fn draw(&self, canvas: &mut Canvas) {
        let (left, right, bottom) = (
            self.corner.0,
            self.corner.0 + self.size.0,
            self.corner.1 + self.size.1,
        );
        for (value, label) in &self.y.ticks {
            let (_, y) = self.place(self.x.low, *value);
            canvas.line(&[(left, y), (right, y)], FAINT, 1.0);
            canvas.text((left - 5.0, y), Anchor::End, Font::SMALL, label);
        }
        canvas.line(&[(left, bottom), (right, bottom)], MUTED, 1.0);
        let mut free_from = [f64::NEG_INFINITY; 2];
        for (value, label) in &self.x.ticks {
            let (x, _) = self.place(*value, self.y.low);
            let label = clipped(label, 16);
            let half = Font::SMALL.width(&label) / 2.0;
            canvas.line(&[(x, bottom), (x, bottom + 4.0)], MUTED, 1.0);
            if let Some(line) = free_from.iter().position(|&free| free <= x - half) {
                canvas.text(
                    (x, bottom + 13.0 * (line + 1) as f64),
                    Anchor::Middle,
                    Font::SMALL,
                    &label,
                );
                free_from[line] = x + half + 2.0;
            }
        }
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `step`.
fn round_step(step: f64) -> f64 {
    let candidates = [1, 2, 5, 10].map(|mantissa| decimal(mantissa, exponent(step)));
    candidates
        .into_iter()
        .find(|&round| round >= step * (1.0 - 1e-9))
        .unwrap_or(step)
}

/// Goes through text, here and in [`decimal`], because `log10` and `powi` differ between platforms.
fn exponent(value: f64) -> i32 {
    format!("{value:e}")
        .split_once('e')
        .and_then(|(_, exponent)| exponent.parse().ok())
        .unwrap_or(0)
}

fn decimal(mantissa: u8, exponent: i32) -> f64 {
    format!("{mantissa}e{exponent}").parse().unwrap_or(1.0)
}
