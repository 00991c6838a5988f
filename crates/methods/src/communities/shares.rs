//! GroupDistances with a number for each vertex and community.

use semigraph_core::vector::argmax;

use crate::MethodError;

/// No such table gets more cells; the mixture keeps three, of 8 bytes a cell.
const MOST_CELLS: usize = 1 << 28;

/// Refuses a table that is too large. An estimated count is only known when the run has begun.
pub(super) fn check_table_size(
    method: &str,
    vertices: usize,
    columns: usize,
) -> Result<(), MethodError> {
    if vertices.saturating_mul(columns) <= MOST_CELLS {
        return Ok(());
    }
    Err(MethodError::Unsuitable(format!(
        "`{method}` would keep {columns} numbers for each of {vertices} vertices, and the limit is {MOST_CELLS} in all; use a smaller count, or the method `multilevel`"
    )))
}

/// Silva's overlap index: 1 less the lead of column `own` over the best other, as shares of the row.
pub(super) fn overlap(row: &[f64], own: usize) -> f64 {
    let others = row[..own].iter().chain(&row[own + 1..]);
    1.0 - (row[own] - others.fold(0.0, |best, &value| value.max(best))) / row.iter().sum::<f64>()
}

/// The largest share of a row, whose mean over the vertices is Silva's R.
pub(super) fn largest_share(row: &[f64]) -> f64 {
    row[argmax(row)] / row.iter().sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn domination_and_overlap_follow_the_worked_example() {
        let rows = [[9.0, 1.0], [5.0, 5.0]];
        assert!((rows.iter().map(|row| largest_share(row)).sum::<f64>() / 2.0 - 0.7).abs() < 1e-12);
        assert!((overlap(&rows[0], 0) - 0.2).abs() < 1e-12);
        assert_eq!((argmax(&rows[1]), overlap(&rows[1], 0)), (0, 1.0));
    }
}
