//! Domination over time, its distribution, and overlap.

use itertools::Itertools;
use semigraph_experiment::results::{Content, Figure, Histogram, Scene};

use super::maps::marker;
use crate::document::{clipped, significant};
use crate::figure::axis::{Axis, Frame};
use crate::figure::canvas::{Anchor, Canvas, Drawing, Font, Medium, Point};
use crate::figure::marker::Marker;
use crate::figure::palette::{BLUE, PALE_BLUE, VERMILION, WHITE};
use crate::figure::sheet::Sheet;

const PANEL: Point = (320.0, 240.0);
const INDENT: f64 = 40.0;
const MOST_ACROSS: usize = 3;
/// A line carries about this many markers.
const MARKERS: usize = 8;
const MOST_BARS: usize = 15;
const BAR_LINE: f64 = 16.0;

/// Draws a frame under the headings, with the name of its horizontal axis.
fn frame(sheet: &mut Sheet, headings: [&str; 2], x: Axis, x_name: &str, y: Axis) -> Frame {
    let corner = sheet.panel(INDENT, &headings);
    let frame = Frame {
        corner,
        size: (PANEL.0 - 60.0, PANEL.1 - 94.0),
        x,
        y,
    };
    frame.draw(&mut sheet.canvas);
    frame.name_x(&mut sheet.canvas, 32.0, Font::SMALL, x_name);
    frame
}

/// Draws each method's panels on a line of their own; `draw` gives `None` if it has none.
fn lines(
    sheet: &mut Sheet,
    figure: &Figure,
    draw: impl Fn(&mut Sheet, &Scene, &str, &Content) -> Option<()>,
) {
    for (scene, panel) in figure.panels() {
        let name = match figure.scenes.len() {
            1 => panel.method.clone(),
            _ => format!("{}, {}", panel.method, scene.column),
        };
        if draw(sheet, scene, &name, &panel.content).is_none() {
            let corner = sheet.panel(INDENT, &[&name]);
            sheet.blank(corner);
        }
        sheet.end_line();
    }
}

pub(super) fn domination(figure: &Figure, medium: Medium) -> Drawing {
    let classes = &figure.scenes[0].classes;
    let mut sheet = Sheet::new(&figure.title, PANEL, classes.len().min(MOST_ACROSS), medium);
    let entry = |(name, class)| (marker(class), WHITE, format!("rows of class {name}"));
    sheet.legend(classes.iter().zip(0..).map(entry));
    lines(&mut sheet, figure, |sheet, scene, name, content| {
        let Content::Domination(moments) = content else {
            return None;
        };
        let times = moments.iter().map(|moment| moment.0 as f64).collect_vec();
        for (team, class) in scene.classes.iter().enumerate() {
            let detail = format!("mean domination by team {class}");
            let frame = frame(
                sheet,
                [name, &detail],
                Axis::through(&times)?,
                "iteration",
                Axis::enclosing(0.0, 1.0, 5, 0.1),
            );
            for class in 0..scene.classes.len() {
                let place = |(&time, (_, shares)): (&f64, &(u64, Vec<Vec<f64>>))| {
                    frame.place(time, shares[team][class])
                };
                let line = times.iter().zip(moments).map(place).collect_vec();
                let marker = marker(class as u32);
                sheet.canvas.line(&line, marker.colour, 1.7);
                let marked = line.iter().rev().step_by(line.len().div_ceil(MARKERS));
                marker.stamp(
                    &mut sheet.canvas,
                    &marked.copied().collect_vec(),
                    3.2,
                    (WHITE, 0.6),
                );
            }
        }
        Some(())
    });
    sheet.finish("A team's share of each unlabelled row, averaged over the rows of a true class, in the first reported run on the first split.")
}

pub(super) fn distribution(figure: &Figure, medium: Medium) -> Drawing {
    let mut sheet = Sheet::new(&figure.title, PANEL, MOST_ACROSS, medium);
    sheet.legend([
        (Marker::disc(VERMILION), WHITE, "exact".into()),
        (Marker::square(PALE_BLUE), WHITE, "simulated".into()),
    ]);
    lines(&mut sheet, figure, |sheet, scene, name, content| {
        let Content::Distribution {
            iterations,
            histograms,
            ..
        } = content
        else {
            return None;
        };
        let chances = histograms
            .iter()
            .flat_map(|each| each.exact.iter().chain(&each.simulated));
        let y = Axis::enclosing(0.0, chances.copied().fold(0.0, f64::max), 4, 0.01);
        let x_name = format!(
            "domination by class {} at t = {iterations}",
            scene.classes[0]
        );
        for histogram in histograms {
            let distance = significant(histogram.distance(), 2);
            let detail = format!("row {}, distance {distance}", scene.ids[histogram.row]);
            let frame = frame(
                sheet,
                [name, &detail],
                Axis::linear(0.0, 1.0, 5, 0.1),
                &x_name,
                y.clone(),
            );
            draw_histogram(&mut sheet.canvas, &frame, histogram);
        }
        Some(())
    });
    sheet.finish("The chance of each bin of domination, from a list of every state and from simulated runs. The distance between the two is their total variation.")
}

fn draw_histogram(canvas: &mut Canvas, frame: &Frame, histogram: &Histogram) {
    let last = (histogram.exact.len() - 1) as f64;
    let tops = |chances: &[f64]| {
        let held = chances
            .iter()
            .enumerate()
            .filter(|&(_, &chance)| chance > 0.0);
        held.map(|(bin, &chance)| frame.place(bin as f64 / last, chance))
            .collect_vec()
    };
    let floor = frame.place(0.0, 0.0).1;
    let bars = tops(&histogram.simulated)
        .into_iter()
        .map(|(x, y)| [(x, floor), (x, y)]);
    canvas.segments(bars, PALE_BLUE, 0.8 * frame.size.0 / last);
    Marker::disc(VERMILION).stamp(canvas, &tops(&histogram.exact), 3.0, (WHITE, 0.6));
}

/// The ids and indices of the rows that overlap most, descending.
pub(crate) fn most_overlapping<'a>(
    scene: &'a Scene,
    indices: &'a [f64],
) -> impl Iterator<Item = (&'a String, f64)> {
    scene
        .ids
        .iter()
        .zip(indices.iter().copied())
        .sorted_by(|a, b| b.1.total_cmp(&a.1))
}

pub(super) fn overlap(figure: &Figure, medium: Medium) -> Drawing {
    let panel = (260.0, 52.0 + BAR_LINE * MOST_BARS as f64);
    let mut sheet = Sheet::new(
        &figure.title,
        panel,
        figure.scenes[0].panels.len().min(4),
        medium,
    );
    for scene in &figure.scenes {
        for each in &scene.panels {
            let corner = sheet.panel(0.0, &[&each.method, &scene.column]);
            let Content::Overlap(indices) = &each.content else {
                sheet.blank(corner);
                continue;
            };
            let shown = most_overlapping(scene, indices).take(MOST_BARS);
            let shown = shown
                .map(|(id, index)| (clipped(id, 14), index))
                .collect_vec();
            let left = corner.0
                + shown
                    .iter()
                    .map(|(id, _)| Font::SMALL.width(id))
                    .fold(0.0, f64::max);
            let room = corner.0 + panel.0 - 56.0 - left;
            for (line, (id, index)) in shown.iter().enumerate() {
                let (y, end) = (corner.1 + BAR_LINE * line as f64, left + 5.0 + room * index);
                sheet.canvas.text((left, y), Anchor::End, Font::SMALL, id);
                sheet.canvas.line(&[(left + 5.0, y), (end, y)], BLUE, 10.0);
                sheet.canvas.text(
                    (end + 4.0, y),
                    Anchor::Start,
                    Font::SMALL,
                    &format!("{index:.2}"),
                );
            }
        }
        sheet.end_line();
    }
    sheet.finish("The rows with the highest overlap index, averaged over the reported runs on the first split. It is 0 deep inside a group and 1 between two.")
}
