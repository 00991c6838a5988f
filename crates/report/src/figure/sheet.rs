//! A figure of equal panels in a grid, under a title and a legend and above a caption.

use super::canvas::{Anchor, Canvas, Drawing, Font, MARGIN, Medium, PRINT_WIDTHS, Point};
use super::marker::Marker;
use crate::document::clipped;

/// Room for a title even over one narrow panel.
const LEAST_WIDTH: f64 = 460.0;
const LEGEND_LINE: f64 = 20.0;
const HEADING_LINE: f64 = 16.0;

pub(super) struct Sheet {
    pub canvas: Canvas,
    title: String,
    /// The size of a panel, headings included.
    panel: Point,
    across: usize,
    width: f64,
    top: f64,
    placed: usize,
}

impl Sheet {
    pub fn new(title: &str, panel: Point, across: usize, medium: Medium) -> Self {
        let (least, across) = match medium {
            Medium::Screen => (LEAST_WIDTH, across),
            Medium::Print => {
                let [column, page] = PRINT_WIDTHS.map(|width| width - 2.0 * MARGIN);
                (column, across.min((page / panel.0) as usize))
            }
        };
        let width = 2.0 * MARGIN + least.max(panel.0 * across as f64);
        let mut canvas = Canvas::new(medium);
        let top = match medium {
            Medium::Screen => canvas.paragraph(MARGIN, width, Font::TITLE, title) + 6.0,
            Medium::Print => 0.0,
        };
        Self {
            canvas,
            title: title.into(),
            panel,
            across,
            width,
            top,
            placed: 0,
        }
    }

    /// Markers with their outline colours and names, flowing from left to right. It comes before any panel.
    pub fn legend<'a>(&mut self, entries: impl IntoIterator<Item = (Marker, &'a str, String)>) {
        let mut left = MARGIN;
        for (marker, outline, name) in entries {
            let name = clipped(&name, 48);
            let room = 34.0 + Font::LABEL.width(&name);
            if left > MARGIN && left + room > self.width {
                (left, self.top) = (MARGIN, self.top + LEGEND_LINE);
            }
            let middle = self.top + 8.0;
            marker.stamp(
                &mut self.canvas,
                &[(left + 7.0, middle)],
                4.5,
                (outline, 1.3),
            );
            self.canvas
                .text((left + 18.0, middle), Anchor::Start, Font::LABEL, &name);
            left += room;
        }
        self.top += LEGEND_LINE + 6.0;
    }

    /// Starts the next panel with up to two lines, `indent` from its left; returns the corner below them.
    pub fn panel(&mut self, indent: f64, headings: &[&str]) -> Point {
        let left = MARGIN + indent + self.panel.0 * (self.placed % self.across) as f64;
        let mut top = self.top + self.panel.1 * (self.placed / self.across) as f64;
        self.placed += 1;
        for (heading, font) in headings.iter().zip([Font::LABEL, Font::SMALL]) {
            let heading = clipped(
                heading,
                ((self.panel.0 - indent) / (0.52 * font.size)) as usize,
            );
            self.canvas
                .text((left, top + 10.0), Anchor::Start, font, &heading);
            top += HEADING_LINE;
        }
        (left, top + 12.0)
    }

    /// Says that the panel at `corner` has nothing to show.
    pub fn blank(&mut self, (left, top): Point) {
        self.canvas
            .text((left, top + 10.0), Anchor::Start, Font::SMALL, "no result");
    }

    /// Lets the next panel start a line.
    pub fn end_line(&mut self) {
        self.placed = self.placed.next_multiple_of(self.across);
    }

    pub fn finish(self, caption: &str) -> Drawing {
        let below = self.top + self.panel.1 * self.placed.div_ceil(self.across) as f64;
        self.canvas
            .captioned(self.width, below, &self.title, caption)
    }
}
