//! Rows in a plane, marked by the class or community that holds them.

use std::cmp::Reverse;

use itertools::Itertools;
use semigraph_experiment::results::{Content, Figure, Scene, TaskKind};

use crate::figure::canvas::{Canvas, Drawing, Medium, Point, fit};
use crate::figure::marker::Marker;
use crate::figure::palette::{EDGES, INK, MUTED, OTHERS, WHITE};
use crate::figure::sheet::Sheet;

const SIDE: f64 = 250.0;
const MOST_ACROSS: usize = 4;

/// A scene placed in a square.
pub(super) struct Map<'a> {
    scene: &'a Scene,
    pub places: Vec<Point>,
    pub radius: f64,
}

impl<'a> Map<'a> {
    /// The size of a panel around a map of this side.
    pub fn panel(side: f64) -> Point {
        (side + 20.0, side + 56.0)
    }

    /// Draws the edges.
    pub fn new(canvas: &mut Canvas, scene: &'a Scene, (left, top): Point, side: f64) -> Self {
        let (points, (width, height)) = fit(&scene.points, side - 12.0, !scene.edges.is_empty());
        let (left, top) = (
            left + (side - width) / 2.0,
            top + (side - height) / 2.0 - 6.0,
        );
        let places = points
            .into_iter()
            .map(|(x, y)| (left + x, top + y))
            .collect_vec();
        let edges = scene
            .edges
            .iter()
            .map(|&(a, b)| [places[a as usize], places[b as usize]]);
        canvas.segments(
            edges,
            EDGES,
            (12.0 / (scene.edges.len() as f64).sqrt()).clamp(0.15, 0.9),
        );
        let radius = (side / 7.0 / (places.len() as f64).sqrt()).clamp(2.0, 5.0);
        Self {
            scene,
            places,
            radius,
        }
    }

    /// A row without a group is hollow.
    pub fn draw_groups(&self, canvas: &mut Canvas, groups: &[Option<u32>]) {
        let members = groups
            .iter()
            .copied()
            .zip(self.places.iter().copied())
            .into_group_map();
        for (group, places) in members.into_iter().sorted_by_key(|(group, _)| *group) {
            let (marker, outline) =
                group.map_or((Marker::disc(WHITE), MUTED), |group| (marker(group), WHITE));
            marker.stamp(canvas, &places, self.radius, (outline, self.radius / 7.0));
        }
    }

    pub fn draw_given(&self, canvas: &mut Canvas) {
        for &(row, class) in &self.scene.given {
            marker(class).stamp(
                canvas,
                &[self.places[row as usize]],
                self.radius + 2.5,
                (INK, 1.4),
            );
        }
    }
}

pub(super) fn marker(group: u32) -> Marker {
    match group as usize {
        group if group < Marker::COUNT => Marker::nth(group),
        _ => Marker::disc(OTHERS),
    }
}

/// Names the classes if all scenes have the same ones, and then what else is drawn.
pub(super) fn legend(sheet: &mut Sheet, figure: &Figure, unheld: &str) {
    let mut classes = figure.scenes.iter().map(|scene| &scene.classes);
    let names = classes.all_equal_value().into_iter().flatten();
    let entry = |(name, class)| (marker(class), WHITE, format!("class {name}"));
    let has_labels = figure.scenes.iter().any(|scene| !scene.given.is_empty());
    let given = has_labels.then_some((Marker::disc(OTHERS), INK, "given label".into()));
    let hollow = (Marker::disc(WHITE), MUTED, unheld.into());
    sheet.legend(names.zip(0..8).map(entry).chain(given).chain([hollow]));
}

pub(super) fn results(figure: &Figure, task: TaskKind, medium: Medium) -> Drawing {
    let across = (figure.scenes[0].panels.len() + 1).min(MOST_ACROSS);
    let mut sheet = Sheet::new(&figure.title, Map::panel(SIDE), across, medium);
    legend(&mut sheet, figure, "unreached");
    for scene in &figure.scenes {
        let mut draw = |name: &str, detail: &str, groups: Option<&[Option<u32>]>| {
            let corner = sheet.panel(0.0, &[name, detail]);
            let Some(groups) = groups else {
                return sheet.blank(corner);
            };
            let map = Map::new(&mut sheet.canvas, scene, corner, SIDE);
            map.draw_groups(&mut sheet.canvas, groups);
            map.draw_given(&mut sheet.canvas);
        };
        if !scene.classes.is_empty() {
            draw(&scene.column, "true classes", Some(&scene.truth));
        }
        for panel in &scene.panels {
            match (&panel.content, task) {
                (Content::Result(classes), TaskKind::Classification) => {
                    let detail = panel
                        .error
                        .map_or_default(|error| format!("{error:.1}% wrong"));
                    draw(&panel.method, &detail, Some(classes));
                }
                (Content::Result(found), TaskKind::Communities) => {
                    let count = found.iter().flatten().unique().count();
                    let detail = format!("{}, {count} found", scene.column);
                    draw(
                        &panel.method,
                        &detail,
                        Some(&like_the_classes(scene, found)),
                    );
                }
                _ => draw(&panel.method, &scene.column, None),
            }
        }
        sheet.end_line();
    }
    sheet.finish("Each panel is the first reported run on the first split.")
}

pub(super) fn territories(figure: &Figure, medium: Medium) -> Drawing {
    let most = figure
        .panels()
        .map(|(_, panel)| panel.content.moments().len())
        .max();
    let mut sheet = Sheet::new(
        &figure.title,
        Map::panel(SIDE),
        most.unwrap_or(1).clamp(1, MOST_ACROSS),
        medium,
    );
    legend(&mut sheet, figure, "not visited yet");
    for (scene, panel) in figure.panels() {
        if panel.content.moments().is_empty() {
            let corner = sheet.panel(0.0, &[&panel.method, &scene.column]);
            sheet.blank(corner);
        }
        for moment in panel.content.moments() {
            let detail = format!("{}, t = {}", scene.column, moment.iteration);
            let corner = sheet.panel(0.0, &[&panel.method, &detail]);
            let map = Map::new(&mut sheet.canvas, scene, corner, SIDE);
            map.draw_groups(&mut sheet.canvas, &moment.holders);
            map.draw_given(&mut sheet.canvas);
        }
        sheet.end_line();
    }
    sheet.finish("The class that holds each row after t iterations of the first reported run on the first split.")
}

/// Renumbers communities so that each looks like the class that it shares most rows with, if that is free.
fn like_the_classes(scene: &Scene, found: &[Option<u32>]) -> Vec<Option<u32>> {
    let pairs = found
        .iter()
        .zip(&scene.truth)
        .filter_map(|(&community, &class)| community.zip(class));
    let mut numbers = vec![None; found.len()];
    for ((community, class), _) in pairs
        .counts()
        .into_iter()
        .sorted_by_key(|&(pair, count)| (Reverse(count), pair))
    {
        if numbers[community as usize].is_none() && !numbers.contains(&Some(class)) {
            numbers[community as usize] = Some(class);
        }
    }
    let mut spare = scene.classes.len() as u32..;
    let numbers = numbers
        .into_iter()
        .map(|number| number.or_else(|| spare.next()))
        .collect_vec();
    found
        .iter()
        .map(|&community| numbers[community? as usize])
        .collect()
}
