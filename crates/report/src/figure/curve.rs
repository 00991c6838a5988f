//! A score against the swept key: a panel for each sweep, and a line with error bars for each row.

use itertools::{Itertools, iproduct};
use semigraph_experiment::results::{Curve, Mean, Results, Score};

use super::axis::{Axis, Frame};
use super::canvas::{Canvas, Drawing, Font, Medium, Point};
use super::marker::Marker;
use super::palette::WHITE;
use super::sheet::Sheet;
use crate::scores::Wording;

/// The size of a panel that stands alone, and of one among several.
const PANELS: [Point; 2] = [(680.0, 390.0), (440.0, 300.0)];
const PRINTED_PANEL: Point = (352.0, 270.0);
/// The pixels over which the rows' points at one value fan out, so that their bars do not hide each other.
const FAN: f64 = 9.0;

/// `labels` are the rows' names with their marks, which `notes` explain.
pub(crate) fn draw(
    results: &Results,
    curve: &Curve,
    score: Score,
    labels: &[String],
    notes: &[String],
    medium: Medium,
) -> Drawing {
    let several = curve.sweeps.len() > 1;
    let size = if medium == Medium::Print {
        PRINTED_PANEL
    } else {
        PANELS[usize::from(several)]
    };
    let mut sheet = Sheet::new(&results.title, size, curve.sweeps.len().min(2), medium);
    let entries = labels.iter().zip(0..results.rows.len());
    sheet.legend(entries.map(|(label, row)| (Marker::nth(row), WHITE, label.clone())));
    let axis = Wording::of(score, results.task).axis;
    for sweep in &curve.sweeps {
        let corner = sheet.panel(52.0, &[&sweep.name, axis]);
        let values = sweep.points.iter().map(|(value, _)| value).collect_vec();
        let axes = Axis::of_settings(&values)
            .and_then(|(x, places)| Some((vertical_axis(results, curve, score, &x)?, x, places)));
        let Some((y, x, places)) = axes else {
            sheet.blank(corner);
            continue;
        };
        let size = (size.0 - 76.0, size.1 - 96.0);
        let frame = Frame { corner, size, x, y };
        frame.draw(&mut sheet.canvas);
        frame.name_x(&mut sheet.canvas, 34.0, Font::LABEL, axis_name(&curve.over));
        for (index, row) in results.rows.iter().enumerate() {
            let shift = FAN * ((index as f64 + 0.5) / results.rows.len() as f64 - 0.5);
            let point =
                |(&x, &(_, column)): (&f64, &(_, usize))| Some((x, row.cells[column].mean(score)?));
            let points = places.iter().zip(&sweep.points).map(point).collect_vec();
            draw_row(
                &mut sheet.canvas,
                &frame,
                &points,
                Marker::nth(index),
                shift,
            );
        }
    }
    let caption = "Each point is the mean over the splits, and each bar one standard deviation of the splits' means. \
                   Points at one value are drawn slightly apart.";
    sheet.finish(&[caption.to_owned()].iter().chain(notes).join(" "))
}

fn axis_name(key: &str) -> &str {
    match key {
        "labelled" => "labelled rows",
        Curve::WRONG => "wrong labels (%)",
        "count" => "number of communities asked for",
        other => other,
    }
}

/// All panels have one vertical scale.
fn vertical_axis(results: &Results, curve: &Curve, score: Score, x: &Axis) -> Option<Axis> {
    let points = curve.sweeps.iter().flat_map(|sweep| &sweep.points);
    let cells = iproduct!(points, &results.rows).map(|((_, column), row)| &row.cells[*column]);
    let means = cells.filter_map(|cell| cell.mean(score));
    let (lowest, _) = means
        .clone()
        .map(|mean| mean.value)
        .minmax()
        .into_option()?;
    let (low, high) = means.flat_map(bar).minmax().into_option()?;
    let (floor, ceiling) = Wording::of(score, results.task).range;
    let low = low.max(floor).min(ceiling - 0.01);
    Some(match score {
        // Equal slopes then mean equal powers of the size.
        Score::Seconds if x.is_logarithmic() && lowest > 0.0 => {
            Axis::logarithmic(lowest / 1.5, high * 1.5)
        }
        Score::Seconds => Axis::enclosing(0.0, high, 5, 1e-6),
        Score::Count => Axis::enclosing(0.0, high, 6, 1.0),
        _ => Axis::enclosing(low, high.min(ceiling), 6, 0.01),
    })
}

fn bar(mean: Mean) -> [f64; 2] {
    [-1.0, 1.0].map(|side| mean.value + side * mean.spread.unwrap_or(0.0))
}

fn draw_row(
    canvas: &mut Canvas,
    frame: &Frame,
    points: &[Option<(f64, Mean)>],
    marker: Marker,
    shift: f64,
) {
    let place = |x: f64, y: f64| {
        let (x, y) = frame.place(x, frame.y.clamp(y));
        (x + shift, y)
    };
    for run in points.split(Option::is_none) {
        let run = run.iter().flatten();
        let bars = run
            .clone()
            .map(|&(x, mean)| bar(mean).map(|end| place(x, end)));
        canvas.segments(bars, marker.colour, 0.8);
        let line = run.map(|(x, mean)| place(*x, mean.value)).collect_vec();
        canvas.line(&line, marker.colour, 1.7);
        marker.stamp(canvas, &line, 3.2, (WHITE, 0.6));
    }
}
