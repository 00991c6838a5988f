//! Rows or a network in a plane, coloured by class. Its size is bounded however many there are.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use semigraph_core::Graph;
use semigraph_graph::layout;

use super::canvas::{Anchor, Canvas, Font, MARGIN, Point, fit};
use super::marker::Marker;
use super::palette::{EDGES, INK, MUTED, OTHERS, WHITE};
use crate::document::clipped;

/// Stands near the start of every such picture.
pub const SIGNATURE: &str = "A class map drawn by semigraph";

/// The longer side of the plot.
const SIDE: f64 = 760.0;
const PADDING: f64 = 28.0;
const LEGEND_LINE: f64 = 20.0;
const MOST_EDGES: usize = 20_000;
/// Past this many, marked dots would hide the others.
const MOST_MARKED: usize = 1000;
/// Up to this many dots, each has its name beside it.
const MOST_NAMED: usize = 80;

/// One row or vertex.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dot {
    /// Its place, on any scale; the second coordinate runs upwards.
    pub point: layout::Point,
    /// Its index into the classes, if it has a class.
    pub class: Option<usize>,
    /// Whether it stands out, larger and outlined.
    pub marked: bool,
}

/// A picture to be drawn.
#[derive(Clone, Copy)]
pub struct ClassMap<'a> {
    /// The heading.
    pub title: &'a str,
    /// What the places mean.
    pub caption: &'a str,
    /// The rows or vertices.
    pub dots: &'a [Dot],
    /// The names of the classes. Past [`Marker::COUNT`], the smallest ones share one grey marker.
    pub classes: &'a [String],
    /// The legend's word for a marked dot.
    pub marked: &'a str,
    /// The legend's word for a dot without a class.
    pub classless: &'a str,
    /// The edges, whose vertices are the dots.
    pub network: Option<&'a Graph>,
    /// The name of a dot, for small networks.
    pub name: &'a dyn Fn(usize) -> String,
}

/// The dots that share a marker and a line of the legend.
struct Group {
    name: String,
    marker: Marker,
    outline: &'static str,
    is_class: bool,
    dots: Vec<usize>,
}

impl ClassMap<'_> {
    /// The SVG.
    pub fn draw(&self) -> String {
        let mut canvas = Canvas::default();
        canvas.describe(SIGNATURE);
        let top = canvas.paragraph(MARGIN, SIDE + 2.0 * MARGIN, Font::TITLE, self.title);
        let (places, height) = self.places(top);
        let groups = self.groups();
        let radius = (190.0 / (self.dots.len() as f64).sqrt()).clamp(2.0, 6.0);
        let mut caption = self.caption.to_owned();
        if let Some(network) = self.network {
            caption += &draw_edges(&mut canvas, network, &places);
        }
        let shows_marks = self.draw_dots(&mut canvas, &groups, &places, radius);
        if self.network.is_some() && self.dots.len() <= MOST_NAMED {
            let font = Font::SMALL.sized(10.0);
            for (dot, &(x, y)) in places.iter().enumerate() {
                let name = clipped(&(self.name)(dot), 16);
                canvas.haloed_text((x, y - radius - 9.0), Anchor::Middle, font, &name);
            }
        } else if groups.len() > 3 {
            name_groups(&mut canvas, &groups, &places);
        }
        let marked = shows_marks.then_some(self.marked);
        let (right, legend_end) = draw_legend(&mut canvas, &groups, marked, top + PADDING);
        let bottom = canvas.paragraph(legend_end.max(top + height), right, Font::SMALL, &caption);
        canvas.finish(right, bottom + MARGIN, self.title)
    }

    /// Each dot in pixels, and the height of the plot. A network keeps its proportions.
    fn places(&self, top: f64) -> (Vec<Point>, f64) {
        let points = self.dots.iter().map(|dot| dot.point).collect_vec();
        let (points, (width, height)) = fit(&points, SIDE - 2.0 * PADDING, self.network.is_some());
        let place = |(x, y)| (MARGIN + (SIDE - width) / 2.0 + x, top + PADDING + y);
        (
            points.into_iter().map(place).collect(),
            height + 2.0 * PADDING,
        )
    }

    fn groups(&self) -> Vec<Group> {
        let (mut members, mut classless) = (vec![Vec::new(); self.classes.len()], Vec::new());
        for (index, dot) in self.dots.iter().enumerate() {
            dot.class
                .map_or(&mut classless, |class| &mut members[class])
                .push(index);
        }
        let mut classes = members.into_iter().enumerate().collect_vec();
        classes.retain(|(_, dots)| !dots.is_empty());
        classes.sort_by_key(|(_, dots)| Reverse(dots.len()));
        let small = classes.split_off(Marker::COUNT.min(classes.len()));
        classes.sort_by_key(|&(class, _)| class);
        let named = classes
            .into_iter()
            .enumerate()
            .map(|(index, (class, dots))| Group {
                name: clipped(&self.classes[class], 24),
                marker: Marker::nth(index),
                outline: WHITE,
                is_class: true,
                dots,
            });
        let plain = |name, fill, outline, dots| Group {
            name,
            marker: Marker::disc(fill),
            outline,
            is_class: false,
            dots,
        };
        let name = format!("smaller classes ({})", small.len());
        let others = small.into_iter().flat_map(|(_, dots)| dots).collect();
        let rest = [
            plain(name, OTHERS, WHITE, others),
            plain(self.classless.into(), WHITE, MUTED, classless),
        ];
        named
            .chain(rest)
            .filter(|group| !group.dots.is_empty())
            .collect()
    }

    /// Tells whether any dot was drawn as marked.
    fn draw_dots(
        &self,
        canvas: &mut Canvas,
        groups: &[Group],
        places: &[Point],
        radius: f64,
    ) -> bool {
        let marked = self.dots.iter().filter(|dot| dot.marked).count();
        let shows_marks = (1..=MOST_MARKED).contains(&marked) && marked < self.dots.len();
        // In a crowd, each cell shows one dot, picked with no regard to its class or place in the file.
        let mut shown = vec![self.dots.len() <= 2000; self.dots.len()];
        let mut taken = HashSet::new();
        let scrambled = |&dot: &usize| (dot as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        for dot in (0..places.len()).sorted_unstable_by_key(scrambled) {
            shown[dot] |= taken.insert(cell(places[dot], 1.5 * radius));
        }
        let points = |group: &Group, keep: &dyn Fn(usize) -> bool| {
            let kept = group.dots.iter().filter(|&&dot| keep(dot));
            kept.map(|&dot| places[dot]).collect_vec()
        };
        for group in groups.iter().rev() {
            let outline = (group.outline, radius / 8.0);
            group
                .marker
                .stamp(canvas, &points(group, &|dot| shown[dot]), radius, outline);
        }
        for group in groups.iter().filter(|_| shows_marks) {
            let points = points(group, &|dot| self.dots[dot].marked);
            let radius = radius + if marked > 200 { 1.2 } else { 2.2 };
            group
                .marker
                .stamp(canvas, &points, radius + 1.0, (WHITE, 2.0));
            group.marker.stamp(canvas, &points, radius, (INK, 1.3));
        }
        shows_marks
    }
}

/// Returns a sentence for the caption if edges were left out.
fn draw_edges(canvas: &mut Canvas, network: &Graph, places: &[Point]) -> String {
    let step = (network.arcs() / 2).div_ceil(MOST_EDGES).max(1);
    let edges = network
        .edges()
        .map(|(a, b)| [a, b].map(|end| places[end as usize]));
    let width = (25.0 / (network.arcs() as f64).sqrt()).clamp(0.15, 1.0);
    canvas.segments(edges.step_by(step), EDGES, width);
    match step {
        1 => String::new(),
        _ => format!(" One edge in {step} is drawn."),
    }
}

/// Writes each class's name where it is densest and there is room: many markers are hard to look up.
fn name_groups(canvas: &mut Canvas, groups: &[Group], places: &[Point]) {
    let font = Font::TITLE.sized(17.0);
    let mut written: Vec<(Point, f64)> = Vec::new();
    for group in groups.iter().filter(|group| group.is_class) {
        let mut cells = BTreeMap::<_, (usize, Point)>::new();
        for &(x, y) in group.dots.iter().map(|&dot| &places[dot]) {
            let (count, sum) = cells.entry(cell((x, y), 40.0)).or_default();
            (*count, *sum) = (*count + 1, (sum.0 + x, sum.1 + y));
        }
        let half = font.width(&group.name) / 2.0;
        let densest = cells
            .into_values()
            .sorted_by_key(|&(count, _)| Reverse(count));
        let mut spots = densest.take(3).map(|(count, (x, y))| {
            (
                (x / count as f64).clamp(half, SIDE - half),
                y / count as f64,
            )
        });
        let is_free = |&(x, y): &Point| {
            let apart = |&((a, b), width): &(Point, f64)| {
                (x - a).abs() > half + width || (y - b).abs() > font.size
            };
            written.iter().all(apart)
        };
        if let Some(spot) = spots.find(is_free) {
            canvas.haloed_text(spot, Anchor::Middle, font, &group.name);
            written.push((spot, half));
        }
    }
}

/// Returns the legend's right edge and its bottom.
fn draw_legend(canvas: &mut Canvas, groups: &[Group], marked: Option<&str>, top: f64) -> Point {
    let entries = groups
        .iter()
        .map(|group| (group.marker, (group.outline, 0.8), group.name.as_str()));
    let mark = marked.map(|word| (Marker::disc(OTHERS), (INK, 1.5), word));
    let (left, mut widest, mut y) = (MARGIN + SIDE + 16.0, 0.0_f64, top);
    for (marker, outline, name) in entries.chain(mark) {
        marker.stamp(canvas, &[(left, y)], 5.5, outline);
        canvas.text((left + 14.0, y), Anchor::Start, Font::LABEL, name);
        widest = widest.max(Font::LABEL.width(name));
        y += LEGEND_LINE;
    }
    (left + 14.0 + widest + MARGIN, y)
}

fn cell((x, y): Point, side: f64) -> (i32, i32) {
    ((x / side) as i32, (y / side) as i32)
}
