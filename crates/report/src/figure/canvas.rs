//! A canvas in pixels, with the origin at the top left. It escapes all text.

use std::fmt::Write;

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};
use semigraph_graph::layout;
use unicode_width::UnicodeWidthStr;

use super::palette::{INK, MUTED};
use super::pdf::{self, POINTS_PER_PIXEL, Page};
use crate::document::visible;

/// A position: right, then down.
pub type Point = (f64, f64);

/// The free space around a figure.
pub const MARGIN: f64 = 14.0;

/// The widths of a column and of the text on a two-column page.
pub(crate) const PRINT_WIDTHS: [f64; 2] = [380.0, 840.0];

/// A figure being drawn; by default for a screen.
#[derive(Default)]
pub struct Canvas {
    shapes: Vec<Markup>,
    /// Takes the shapes instead, if it is for print.
    page: Option<Page>,
}

/// What a figure is drawn for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Medium {
    /// SVG, with its title and caption.
    Screen,
    /// PDF within [`PRINT_WIDTHS`], without them.
    Print,
}

/// A finished figure.
pub(crate) struct Drawing {
    pub bytes: Vec<u8>,
    pub title: String,
    pub caption: String,
    /// On paper, in points.
    pub width: f64,
}

/// The equal steps of an animation that loops.
#[derive(Debug, Clone, Copy)]
pub struct Timeline {
    /// How many.
    pub steps: usize,
    /// How long each lasts.
    pub seconds_per_step: f64,
}

/// How text looks.
#[derive(Debug, Clone, Copy)]
pub struct Font {
    /// Its height in pixels.
    pub size: f64,
    /// Its colour.
    pub colour: &'static str,
    /// Whether it is bold.
    pub bold: bool,
}

/// Which part of a text stands at its position.
#[derive(Debug, Clone, Copy)]
pub enum Anchor {
    /// Its left end.
    Start,
    /// Its centre.
    Middle,
    /// Its right end.
    End,
}

impl Font {
    /// A figure's title.
    pub const TITLE: Self = Self {
        size: 15.0,
        colour: INK,
        bold: true,
    };
    /// Names.
    pub const LABEL: Self = Self {
        size: 13.0,
        colour: INK,
        bold: false,
    };
    /// Ticks and captions.
    pub const SMALL: Self = Self {
        size: 12.0,
        colour: MUTED,
        bold: false,
    };

    /// The same at another size.
    pub const fn sized(self, size: f64) -> Self {
        Self { size, ..self }
    }

    /// A generous estimate of the width of `text`, since the reader's fonts are unknown.
    pub fn width(self, text: &str) -> f64 {
        let broad = text
            .chars()
            .filter(|character| character.is_uppercase() || "mw@%&".contains(*character))
            .count();
        self.size
            * (0.54 * text.width() as f64 + 0.25 * broad as f64)
            * if self.bold { 1.08 } else { 1.0 }
    }
}

impl Canvas {
    pub(crate) fn new(medium: Medium) -> Self {
        Self {
            shapes: Vec::new(),
            page: (medium == Medium::Print).then(Page::new),
        }
    }

    /// Joins `points` with straight lines.
    pub fn line(&mut self, points: &[Point], colour: &str, width: f64) {
        if let Some(page) = &mut self.page {
            let parts = [points].into_iter().filter(|points| !points.is_empty());
            return page.shape(parts.map(<[_]>::to_vec), None, (colour, width));
        }
        let points = points
            .iter()
            .map(|&(x, y)| format!("{},{}", pixels(x), pixels(y)))
            .join(" ");
        self.shapes.push(
            html! { polyline points=(points) fill="none" stroke=(colour) stroke-width=(width) {} },
        );
    }

    /// Separate straight lines, as one shape.
    pub fn segments(
        &mut self,
        segments: impl Iterator<Item = [Point; 2]>,
        colour: &str,
        width: f64,
    ) {
        if let Some(page) = &mut self.page {
            return page.shape(segments, None, (colour, width));
        }
        let mut path = String::new();
        for [from, to] in segments {
            let _ = write!(path, "M{:.1} {:.1}L{:.1} {:.1}", from.0, from.1, to.0, to.1);
        }
        self.path(&path, "none", (colour, width));
    }

    /// One polygon, with its `corners` around each of `centres`, and an outline of this colour and width.
    pub fn polygons(
        &mut self,
        centres: &[Point],
        corners: &[Point],
        fill: &str,
        outline: (&str, f64),
    ) {
        if let Some(page) = &mut self.page {
            let around = |&(x, y): &Point| {
                corners
                    .iter()
                    .map(move |corner| (x + corner.0, y + corner.1))
            };
            return page.shape(centres.iter().map(around), Some(fill), outline);
        }
        let mut sides = String::from("l");
        for (from, to) in corners.iter().tuple_windows() {
            let _ = write!(sides, " {:.1} {:.1}", to.0 - from.0, to.1 - from.1);
        }
        let (mut path, first) = (String::new(), corners[0]);
        for (x, y) in centres {
            let _ = write!(path, "M{:.1} {:.1}{sides}z", x + first.0, y + first.1);
        }
        self.path(&path, fill, outline);
    }

    /// Shows what `draw` draws in the steps that are `shown`. The last state stays, and is the still picture.
    pub fn blinking(
        &mut self,
        timeline: Timeline,
        shown: impl Iterator<Item = bool>,
        draw: impl FnOnce(&mut Self),
    ) {
        let (still, times, values) =
            timeline.changes(shown.map(|shown| u8::from(shown).to_string()));
        self.shapes.push(html! { g opacity=(still) {
            animate attributeName="opacity" calcMode="discrete" keyTimes=(times) values=(values)
                dur=(timeline.duration()) repeatCount="indefinite" {}
            (Self::drawn(draw))
        } });
    }

    /// Carries what `draw` draws around the origin to one place in each step.
    pub fn moving(
        &mut self,
        timeline: Timeline,
        places: impl Iterator<Item = Point>,
        draw: impl FnOnce(&mut Self),
    ) {
        let (still, times, values) =
            timeline.changes(places.map(|(x, y)| format!("{} {}", pixels(x), pixels(y))));
        self.shapes.push(html! { g transform={ "translate(" (still) ")" } {
            animateTransform attributeName="transform" type="translate" calcMode="discrete" keyTimes=(times)
                values=(values) dur=(timeline.duration()) repeatCount="indefinite" {}
            (Self::drawn(draw))
        } });
    }

    fn drawn(draw: impl FnOnce(&mut Self)) -> Markup {
        let mut inner = Self::default();
        draw(&mut inner);
        html! { @for shape in &inner.shapes { (shape) } }
    }

    /// A disc with an outline.
    pub fn circle(&mut self, (x, y): Point, radius: f64, fill: &str, outline: &str) {
        if let Some(page) = &mut self.page {
            return page.circle(
                (x, y),
                radius,
                (fill != "none").then_some(fill),
                (outline, 1.5),
            );
        }
        self.shapes.push(html! { circle cx=(pixels(x)) cy=(pixels(y)) r=(radius) fill=(fill) stroke=(outline) stroke-width="1.5" {} });
    }

    fn path(&mut self, data: &str, fill: &str, (outline, width): (&str, f64)) {
        self.shapes.push(html! {
            path d=(data) fill=(fill) stroke=(outline) stroke-width={ (format!("{width:.2}")) } stroke-linejoin="round" {}
        });
    }

    /// Words about the figure that are not drawn.
    pub fn describe(&mut self, text: &str) {
        self.shapes.push(html! { desc { (text) } });
    }

    /// As [`Self::text`], with a white rim that keeps it legible over other shapes.
    pub fn haloed_text(&mut self, at: Point, anchor: Anchor, font: Font, text: &str) {
        let text = Self::drawn(|canvas| canvas.text(at, anchor, font, text));
        self.shapes.push(html! {
            g stroke="#fff" stroke-width=(font.size * 0.375) stroke-linejoin="round" { (text) } (text)
        });
    }

    /// One line of text, centred vertically on `y`.
    pub fn text(&mut self, (x, y): Point, anchor: Anchor, font: Font, text: &str) {
        // Converters to PDF ignore `dominant-baseline`, so the baseline is placed by hand.
        let (baseline, text) = (pixels(y + 0.35 * font.size), visible(text));
        if let Some(page) = &mut self.page {
            let left = x - f64::from(anchor as u8) / 2.0 * font.size * pdf::width(&text);
            return page.text((left, baseline), font.size, font.colour, font.bold, &text);
        }
        let anchor = match anchor {
            Anchor::Start => None,
            Anchor::Middle => Some("middle"),
            Anchor::End => Some("end"),
        };
        self.shapes.push(html! {
            text x=(pixels(x)) y=(baseline) text-anchor=[anchor] font-size=(font.size) fill=(font.colour)
                font-weight=[font.bold.then_some("bold")] { (text) }
        });
    }

    /// Wraps `text` between the margins of a figure this `width`, below `top`; returns where it ends.
    pub fn paragraph(&mut self, mut top: f64, width: f64, font: Font, text: &str) -> f64 {
        let per_character = font.width(text) / text.width().max(1) as f64;
        for line in textwrap::wrap(
            &visible(text),
            ((width - 2.0 * MARGIN) / per_character) as usize,
        ) {
            self.text((MARGIN, top + 0.7 * font.size), Anchor::Start, font, &line);
            top += 1.4 * font.size;
        }
        top
    }

    /// Ends a figure whose shapes reach down to `bottom`. Only a screen shows the caption.
    pub(crate) fn captioned(
        mut self,
        width: f64,
        bottom: f64,
        title: &str,
        caption: &str,
    ) -> Drawing {
        let bytes = match self.page.take() {
            Some(page) => page.finish(width, bottom),
            None => {
                let bottom = self.paragraph(bottom, width, Font::SMALL, caption);
                self.finish(width, bottom + MARGIN, title).into()
            }
        };
        Drawing {
            bytes,
            title: title.into(),
            caption: caption.into(),
            width: width * POINTS_PER_PIXEL,
        }
    }

    /// The SVG, on white; a screen reader says `title` in its place.
    pub fn finish(self, width: f64, height: f64, title: &str) -> String {
        let (width, height) = (width.ceil(), height.ceil());
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
                role="img" font-family="Helvetica, Arial, sans-serif" {
                title { (visible(title)) }
                rect width=(width) height=(height) fill="#fff" {}
                @for shape in &self.shapes { (PreEscaped("\n")) (shape) }
            }
        };
        svg.into_string() + "\n"
    }
}

impl Timeline {
    fn duration(self) -> String {
        format!("{:.2}s", self.steps as f64 * self.seconds_per_step)
    }

    /// The last state, then the times and the values of the changes as SVG lists.
    fn changes(self, states: impl Iterator<Item = String>) -> (String, String, String) {
        let changes = states.enumerate().dedup_by(|a, b| a.1 == b.1).collect_vec();
        let time = |(step, _): &(usize, String)| format!("{:.4}", *step as f64 / self.steps as f64);
        (
            changes
                .last()
                .map(|(_, state)| state.clone())
                .unwrap_or_default(),
            changes.iter().map(time).join(";"),
            changes.iter().map(|(_, state)| state).join(";"),
        )
    }
}

/// Scales places whose second coordinate runs upwards into a square of this `side`, from the origin.
/// Returns them with the width and height that they take.
pub fn fit(points: &[layout::Point], side: f64, keep_proportions: bool) -> (Vec<Point>, Point) {
    let [low, high] = layout::bounds(points);
    let spans = [0, 1].map(|axis| (high[axis] - low[axis]).max(1e-300));
    let scales = match keep_proportions {
        true => [side / spans[0].max(spans[1]); 2],
        false => spans.map(|span| side / span),
    };
    let place = |[x, y]: &layout::Point| (scales[0] * (x - low[0]), scales[1] * (high[1] - y));
    (
        points.iter().map(place).collect(),
        (scales[0] * spans[0], scales[1] * spans[1]),
    )
}

fn pixels(position: f64) -> f64 {
    (position * 10.0).round() / 10.0
}
