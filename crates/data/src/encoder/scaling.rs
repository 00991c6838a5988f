//! Whether and how to standardise. `docs/data.md` has the measurements behind the automatic choice.

use itertools::Itertools;

use super::Numeric;
use crate::table::Table;
use crate::{Note, Scaling};

/// Columns in one unit, such as pixels, stayed under 2.5; those in mixed units passed 500.
const LARGEST_RANGE_RATIO: f64 = 4.0;

/// Gives the `numeric` columns their centres and spreads, if they are to be standardised.
pub(super) fn fit(numeric: &mut [Numeric], table: &mut Table, is_mixed: bool, scaling: Scaling) {
    let ranges = numeric
        .iter()
        .map(|own| table.profile(own.position).range());
    let is_needed = scaling == Scaling::Standard || is_mixed || are_uneven(ranges);
    if scaling == Scaling::None || numeric.is_empty() || !is_needed {
        return;
    }
    table.notes.push(Note::Standardised(scaling));
    // In units of the range, the squares can neither overflow nor vanish.
    let profiles = table.columns.iter().map(|own| own.profile);
    let units = profiles.map(|own| (own.mean(), own.range())).collect_vec();
    let add = |sum: &mut f64, _, column: usize, number: f64| {
        let deviation = (number - units[column].0) / units[column].1;
        // `max` turns the NaN of a missing number into 0.
        *sum += (deviation * deviation).max(0.0);
    };
    let squares = table.fold_columns(add, |sum, part| *sum += part);
    for own in numeric {
        let profile = table.profile(own.position);
        own.centre = own.mean;
        own.spread = spread(profile.range(), squares[own.position], profile.numbers);
    }
}

/// The standard deviation, from the sum of squared deviations in units of the range.
pub fn spread(range: f64, squares: f64, count: usize) -> f64 {
    (range * (squares / count as f64).sqrt()).max(f64::MIN_POSITIVE)
}

/// Compares the widest range with the lower quartile, so that a few narrow columns, such as the
/// pixels at an image's border, do not count.
pub fn are_uneven(ranges: impl Iterator<Item = f64>) -> bool {
    let ranges = ranges.filter(|&range| range > 0.0);
    let ranges = ranges.sorted_by(f64::total_cmp).collect_vec();
    let ratio = |widest| widest / ranges[(ranges.len() - 1) / 4];
    ranges
        .last()
        .is_some_and(|widest| ratio(widest) > LARGEST_RANGE_RATIO)
}
