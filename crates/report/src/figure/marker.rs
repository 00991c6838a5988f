//! Markers that differ in both colour and shape, so that neither has to be told apart alone.

use std::f64::consts::TAU;

use super::canvas::{Canvas, Point};
use super::palette::SERIES;

/// Yellow, the last of the series, vanishes on white.
const COLOURS: usize = 7;
const SHAPES: [Shape; 5] = [
    Shape::polygon(10, 0.0, 1.0),
    Shape::polygon(3, 0.0, 1.4),
    Shape::polygon(4, 0.125, 1.2),
    Shape::polygon(3, 0.5, 1.4),
    Shape::polygon(4, 0.0, 1.25),
];

/// How the members of one class are drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Marker {
    /// Its fill.
    pub colour: &'static str,
    shape: Shape,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Shape {
    corners: u32,
    /// The direction of the first corner, in turns from straight up.
    turn: f64,
    /// Makes up for the area that it lacks beside a disc.
    size: f64,
}

impl Marker {
    /// How many different markers there are.
    pub const COUNT: usize = COLOURS * SHAPES.len();

    /// The counts of colours and shapes share no factor, so the first [`Self::COUNT`] all differ.
    pub fn nth(index: usize) -> Self {
        Self {
            colour: SERIES[index % COLOURS],
            shape: SHAPES[index % SHAPES.len()],
        }
    }

    /// A disc of one colour.
    pub fn disc(colour: &'static str) -> Self {
        Self {
            colour,
            shape: SHAPES[0],
        }
    }

    /// A square of one colour.
    pub fn square(colour: &'static str) -> Self {
        Self {
            colour,
            shape: SHAPES[2],
        }
    }

    /// Draws it at each of `points`, as one path, with an outline of this colour and width.
    pub fn stamp(self, canvas: &mut Canvas, points: &[Point], radius: f64, outline: (&str, f64)) {
        let corners = if self.shape.corners > 4 && radius < 3.0 {
            6
        } else {
            self.shape.corners
        };
        let corner = |index: u32| {
            let (sin, cos) =
                (TAU * (self.shape.turn + f64::from(index) / f64::from(corners))).sin_cos();
            (
                radius * self.shape.size * sin,
                -radius * self.shape.size * cos,
            )
        };
        let corners: Vec<Point> = (0..corners).map(corner).collect();
        canvas.polygons(points, &corners, self.colour, outline);
    }
}

impl Shape {
    const fn polygon(corners: u32, turn: f64, size: f64) -> Self {
        Self {
            corners,
            turn,
            size,
        }
    }
}
