//! Points rounded to 16-bit whole numbers, of which a vector unit multiplies twice as many at once.

use rayon::prelude::*;

use super::kernel::sweep_all;
use super::points::{Form, Layout, Points};
use super::shortlists::{Exclude, Shortlists};
use super::spread;

/// The length of the longest point. Every coordinate then fits in 16 bits and every overlap in 32.
const LONGEST: f64 = 32_000.0;
/// With less, rounding takes longer than it saves.
const LEAST_POINTS: usize = 2000;
const LEAST_COLUMNS: usize = 8;
/// Neighbours must lie this many times farther apart than rounding moves a point. Otherwise too many
/// shortlists would be in doubt.
const RESOLUTION: f64 = 400.0;

pub(super) struct Grid {
    pub(super) points: Points,
    /// The factor by which the points were stretched.
    pub(super) stretch: f64,
    /// No point was moved farther than this.
    pub(super) blur: f64,
}

impl Grid {
    /// `None` unless the grid is fine enough and pays. Points that are `whole` are not moved at all.
    pub(super) fn of(points: &Points, whole: bool) -> Option<Self> {
        let Layout { columns, form, .. } = points.layout;
        let longest = f64::from(points.offsets.iter().copied().fold(0.0, f32::max)).sqrt();
        let is_small = points.count() < LEAST_POINTS || columns < LEAST_COLUMNS;
        if is_small || form == Form::SparseMinima || longest < 1.0 {
            return None;
        }
        let stretch = match whole {
            true => libm::scalbn(1.0, libm::ilogb(LONGEST / longest)),
            false => LONGEST / longest,
        };
        let layout = Layout {
            paired: true,
            ..points.layout
        };
        let rounded = Points::new(layout, points.count(), |point, entries| {
            points.for_each(point as u32, |column, value| {
                entries.push((column as u32, (f64::from(value) * stretch) as f32));
            });
        });
        // Half a step in each coordinate, and a little for the roundings to single precision.
        let terms = (0..points.count() as u32).into_par_iter();
        let terms = terms.map(|point| points.words(point).len()).max()?;
        let blur = f64::from(!whole) * (0.5 * (terms as f64).sqrt() + 0.01);
        (whole || spacing(&rounded) >= RESOLUTION * blur).then_some(Self {
            points: rounded,
            stretch,
            blur,
        })
    }
}

/// In a sample, the distance to the third neighbour where the points are dense.
fn spacing(points: &Points) -> f64 {
    let sample = |count| Vec::from_iter(spread(points.count(), count).map(|point| point as u32));
    let (queries, targets) = (sample(64), sample(1024));
    let lists = Shortlists::new(points.count(), &queries, 3, Exclude::Itself);
    sweep_all((points, &queries), (points, &targets), &lists);
    let third = |&query: &u32| lists.of(query).last().map_or(0.0, |last| last.estimate());
    let mut estimates: Vec<f32> = queries.iter().map(third).collect();
    let (_, tenth, _) = estimates.select_nth_unstable_by(queries.len() / 10, f32::total_cmp);
    f64::from(*tenth).sqrt()
}
