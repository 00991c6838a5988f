//! Ways to place the rows in space. No label gets here.

mod averaging;
mod columns;
mod coordinates;
mod points;

pub(super) use averaging::Averaging;
pub(super) use columns::{Columns, ranked};
pub(super) use coordinates::Coordinates;
pub(super) use points::{Points, component_budget, every_row, in_blocks, sum_of_blocks};
