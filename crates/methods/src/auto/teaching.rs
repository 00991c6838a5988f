//! On a network with features, the blend teaches a linear model on the features, whose answers then
//! spread along the edges. With few labels that lets each vertex learn from words that no label has.

use semigraph_core::Progress;
use semigraph_core::vector::dot;
use semigraph_graph::algebra::Matrix;

use super::blend::Blend;
use super::learners::invert;
use super::scores::{SHARPNESS, softened, spread};
use super::space::{Averaging, Coordinates, Points, every_row, in_blocks, sum_of_blocks};
use super::views::{Attributed, Reliance};
use crate::{Labels, MethodError};

const ROUNDS: usize = 2;
/// The pupil counts as much as this many labels per class, and at most twice as much as the blend.
const WORTH: f64 = 7.0;
/// A pupil whose answers correlate less than this with the blend's counts less in proportion.
const FAIR_CORRELATION: f64 = 0.3;
/// The ridge, per row and column.
const RIDGE: f64 = 0.1;

/// The blend's `scores`, improved. They keep their spread, so that the calibration still holds.
pub(super) fn teach(
    scores: Matrix,
    blend: &Blend<'_>,
    network: &Attributed,
    labels: &Labels,
    progress: &dyn Progress,
) -> Result<Matrix, MethodError> {
    let gain = (WORTH * labels.class_count() as f64 / labels.count() as f64).min(2.0);
    if gain < 0.05 {
        return Ok(scores);
    }
    let share = |part: fn(Reliance) -> f64| {
        blend
            .members()
            .map(|(view, weight)| weight * part(view.reliance))
            .sum::<f64>()
    };
    let (on_edges, on_features) = (share(|it| it.edges), share(|it| it.features));
    let walk = |averaging: &Averaging, start: &Matrix, walk| {
        let start = Points::from_blocks(start.rows(), start.columns(), &|rows| start.select(rows));
        let end = averaging.spread(&start, walk, progress);
        standardised(Matrix::from_fn(end.rows(), end.width(), |row, class| {
            end.row(row)[class].into()
        }))
    };
    let pupil = Pupil::new(Coordinates::new(&network.angles, usize::MAX), progress)?;
    let (original, mut current) = (spread(&scores), scores.clone());
    for _ in 0..ROUNDS {
        let lesson = shares(current, labels).centred();
        let answers = standardised(pupil.answers(&lesson, progress));
        let correlation =
            dot(&answers.values, &lesson.values) / lesson.values.len() as f64 / spread(&lesson);
        let weight = original * gain * (correlation / FAIR_CORRELATION).clamp(0.0, 1.0);
        let mut own = walk(&network.among_similar, &answers, (0.2, 4));
        own.add_scaled(1.0, &answers);
        current = scores.clone();
        current.add_scaled(
            weight * on_edges,
            &walk(&network.along_edges, &answers, (0.1, 10)),
        );
        current.add_scaled(weight * on_features, &standardised(own));
    }
    Ok((standardised(current).scaled(original)).shifted(&scores.column_means()))
}

/// Ridge regression over all rows.
struct Pupil {
    features: Coordinates,
    rows: Vec<u32>,
    precision: Matrix,
    leverages: Matrix,
}

impl Pupil {
    fn new(features: Coordinates, progress: &dyn Progress) -> Result<Self, MethodError> {
        let (rows, width) = (every_row(features.rows()), features.width());
        let mut gram = sum_of_blocks(&rows, &|rows| features.of(rows).lower_gram());
        gram.add_to_diagonal(RIDGE * rows.len() as f64 / width as f64);
        let precision = invert(&gram)?;
        let leverages = in_blocks(&rows, progress, &|rows| {
            let own = features.of(rows);
            let weighted = own.times(&precision);
            Matrix::from_fn(rows.len(), 1, |at, _| dot(&own[at], &weighted[at]))
        });
        Ok(Self {
            features,
            rows,
            precision,
            leverages,
        })
    }

    /// Each row's prediction from the `lesson` at all other rows.
    fn answers(&self, lesson: &Matrix, progress: &dyn Progress) -> Matrix {
        let moments = sum_of_blocks(&self.rows, &|rows| {
            self.features
                .of(rows)
                .transposed_times(&lesson.select(rows))
        });
        let coefficients = self.precision.times(&moments);
        let fitted = in_blocks(&self.rows, progress, &|rows| {
            self.features.of(rows).times(&coefficients)
        });
        Matrix::from_fn(lesson.rows(), lesson.columns(), |row, class| {
            let leverage = self.leverages[row][0];
            (fitted[row][class] - leverage * lesson[row][class]) / (1.0 - leverage)
        })
    }
}

/// Each row's shares in the classes, with the labels in their rows.
fn shares(scores: Matrix, labels: &Labels) -> Matrix {
    let slope = SHARPNESS / spread(&scores);
    let mut shares = softened(scores, slope);
    labels.clamp(&mut shares);
    shares
}

fn standardised(scores: Matrix) -> Matrix {
    let scale = spread(&scores).recip();
    scores.centred().scaled(scale)
}
