//! Error against a searched parameter. Each column has a panel of its own, since data sets differ in error far
//! more than the values of a parameter do.

use itertools::Itertools;
use semigraph_experiment::results::{Cell, ComputedRow, Measurement, Profile, Results};

use super::axis::{Axis, Frame};
use super::canvas::{Canvas, Drawing, Medium, Point};
use super::palette::{BLUE, VERMILION};
use super::sheet::Sheet;

const PANEL: Point = (230.0, 176.0);
const PANELS_ACROSS: usize = 4;
/// Points past which a curve goes without dots.
const DOTTED: usize = 30;

/// The parameters that took several values in a row's search.
pub(crate) fn searched(row: &ComputedRow) -> impl Iterator<Item = &String> {
    let cells = row.cells.iter().filter_map(Cell::measurement);
    let profiles = cells.flat_map(|cell| &cell.profiles);
    profiles.map(|profile| &profile.parameter).unique()
}

pub(crate) fn draw(
    results: &Results,
    row: &ComputedRow,
    parameter: &str,
    medium: Medium,
) -> Drawing {
    let error = if results.selection.by.validates() {
        "validation error"
    } else {
        "test error"
    };
    let title = format!("{}: {error} (%) against {parameter}", row.name);
    let mut sheet = Sheet::new(
        &title,
        PANEL,
        results.columns.len().min(PANELS_ACROSS),
        medium,
    );
    for (column, cell) in results.columns.iter().zip(&row.cells) {
        let corner = sheet.panel(40.0, &[&column.name]);
        let drawn = cell.measurement().and_then(|cell| {
            let profile = cell
                .profiles
                .iter()
                .find(|profile| profile.parameter == parameter)?;
            draw_panel(&mut sheet.canvas, corner, cell, profile)
        });
        if drawn.is_none() {
            sheet.blank(corner);
        }
    }
    let caption = format!(
        "At each value of {parameter}, the lowest mean {error} in the search over the other parameters. The ring is the \
         value chosen most often; a gap is a value at which every candidate failed. Each panel has its own vertical scale."
    );
    sheet.finish(&caption)
}

/// None if there is no error to plot.
fn draw_panel(
    canvas: &mut Canvas,
    corner: Point,
    cell: &Measurement,
    profile: &Profile,
) -> Option<()> {
    let errors = profile.errors.iter().flatten().copied();
    let (low, high) = errors.minmax().into_option()?;
    let (x, places) = Axis::of_settings(&profile.values.iter().collect_vec())?;
    // Keeps the lowest point, which matters most, off the axis.
    let clearance = f64::max(0.05 * (high - low), 0.05);
    let frame = Frame {
        corner,
        size: (PANEL.0 - 56.0, PANEL.1 - 66.0),
        x,
        y: Axis::enclosing((low - clearance).max(0.0), high, 4, 0.1),
    };
    frame.draw(canvas);
    let place = |(&x, &error): (&f64, &Option<f64>)| Some(frame.place(x, error?));
    let points = places.iter().zip(&profile.errors).map(place).collect_vec();
    for run in points.split(Option::is_none) {
        let run = run.iter().flatten().copied().collect_vec();
        let joined = profile.values.iter().all(|value| value.is_number()) && run.len() > 1;
        if joined {
            canvas.line(&run, BLUE, 1.6);
        }
        for &point in run.iter().filter(|_| !joined || points.len() <= DOTTED) {
            canvas.circle(point, if joined { 1.3 } else { 2.4 }, BLUE, BLUE);
        }
    }
    let chosen = cell.chosen.first().and_then(|choice| {
        let value = choice.settings.get(&profile.parameter)?;
        points[profile.values.iter().position(|other| other == value)?]
    });
    if let Some(point) = chosen {
        canvas.circle(point, 6.0, "none", VERMILION);
    }
    Some(())
}
