//! The critical-difference diagram of Demšar (2006): methods on an axis of mean ranks, joined by bars.
//!
//! The bars are [`Analysis::groups`] and are never worked out from the drawn positions, so they agree with the text.
//! The ruler is drawn only where it agrees with them too.

use itertools::Itertools;
use semigraph_stats::Analysis;

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Drawing, Font, MARGIN, Medium, PRINT_WIDTHS};
use super::palette::{BLUE, INK, MUTED, VERMILION};
use crate::document::clipped;
use crate::wording::{level, post_hoc};

const TITLE: &str = "Critical-difference diagram";
/// The room above the axis for its ticks, and for the ruler.
const TICKS_HEIGHT: f64 = 32.0;
const RULER_HEIGHT: f64 = 40.0;
const SHORTEST_AXIS: f64 = 140.0;
const BAR_PITCH: f64 = 11.0;
const LABEL_PITCH: f64 = 20.0;
/// From an end of the axis to the names, with room for the mean ranks.
const LEAD: f64 = 44.0;
const LONGEST_LABEL: usize = 44;

/// `labels` name the methods, and `notes` go under the caption.
pub(crate) fn draw(
    analysis: &Analysis,
    labels: &[String],
    notes: &[String],
    medium: Medium,
) -> Drawing {
    let mut canvas = Canvas::new(medium);
    let (width, bottom) = match Layout::new(analysis, labels, medium) {
        Some(layout) => (layout.width, layout.draw(&mut canvas)),
        None => (PRINT_WIDTHS[0], MARGIN),
    };
    let caption = caption(analysis).iter().chain(notes).join(" ");
    canvas.captioned(width, bottom, TITLE, &caption)
}

struct Layout<'a> {
    analysis: &'a Analysis,
    /// The methods named on the left, then on the right, each from the top down.
    sides: [Vec<Label>; 2],
    /// The critical difference, if it is drawn.
    ruler: Option<f64>,
    axis_y: f64,
    /// Where rank 1 lies.
    left: f64,
    pixels_per_rank: f64,
    width: f64,
}

struct Label {
    method: usize,
    text: String,
    font: Font,
}

impl<'a> Layout<'a> {
    fn new(analysis: &'a Analysis, names: &[String], medium: Medium) -> Option<Self> {
        let critical_difference = analysis.critical_difference?.value;
        let label = |&method: &usize| {
            let name = shortened(&names[method]);
            let differs = analysis
                .differences
                .iter()
                .any(|&(better, worse)| better == method || worse == method);
            let (text, font) = match analysis.control {
                Some(control) if control == method => (name, Font::TITLE.sized(13.0)),
                Some(_) if differs => (name + " *", Font::LABEL),
                _ => (name, Font::LABEL),
            };
            Label { method, text, font }
        };
        // Names on one side only leave room for the axis in a column.
        let share = if medium == Medium::Print { 1 } else { 2 };
        let (better, worse) = analysis
            .order
            .split_at(analysis.order.len().div_ceil(share));
        let sides = [
            better.iter().map(label).collect_vec(),
            worse.iter().rev().map(label).collect_vec(),
        ];
        let width = |label: &Label| match medium {
            Medium::Screen => label.font.width(&label.text),
            Medium::Print => label.font.size * super::pdf::width(&label.text),
        };
        let [left, right] = sides
            .each_ref()
            .map(|side| MARGIN + LEAD + side.iter().map(width).fold(30.0, f64::max));
        let (length, right) = match medium {
            Medium::Screen => ((22.0 * analysis.k as f64).clamp(400.0, 1200.0), right),
            Medium::Print => ((PRINT_WIDTHS[0] - left - MARGIN).max(SHORTEST_AXIS), MARGIN),
        };
        let ruler = analysis
            .critical_difference_decides()
            .then_some(critical_difference);
        let pixels_per_rank = length / ruler.unwrap_or(0.0).max(analysis.k as f64 - 1.0);
        Some(Self {
            analysis,
            sides,
            ruler,
            axis_y: TICKS_HEIGHT + ruler.map_or(0.0, |_| RULER_HEIGHT),
            left,
            pixels_per_rank,
            width: left + length + right,
        })
    }

    /// Returns where the drawing ends.
    fn draw(&self, canvas: &mut Canvas) -> f64 {
        self.draw_scale(canvas);
        let first_label = self.axis_y + 24.0 + BAR_PITCH * self.analysis.groups.len() as f64;
        let ends = [
            (self.left - LEAD, -1.0),
            (self.x(self.analysis.k as f64) + LEAD, 1.0),
        ];
        for (side, (end, outwards)) in self.sides.iter().zip(ends) {
            let (outer, inner) = if outwards < 0.0 {
                (Anchor::End, Anchor::Start)
            } else {
                (Anchor::Start, Anchor::End)
            };
            for (line, label) in side.iter().enumerate() {
                let rank = self.rank(label.method);
                let (x, y) = (self.x(rank), first_label + LABEL_PITCH * line as f64);
                let (colour, weight) = if label.font.bold {
                    (VERMILION, 2.0)
                } else {
                    (MUTED, 1.0)
                };
                canvas.line(&[(x, self.axis_y), (x, y), (end, y)], colour, weight);
                canvas.text((end + 6.0 * outwards, y), outer, label.font, &label.text);
                canvas.text(
                    (end - 2.0 * outwards, y - 8.0),
                    inner,
                    Font::SMALL,
                    &format!("{rank:.2}"),
                );
            }
        }
        self.draw_bars(canvas);
        first_label + LABEL_PITCH * (self.sides[0].len() as f64 - 0.4)
    }

    /// With a control it reaches one critical difference to each side of it, as far as the axis goes.
    fn draw_ruler(&self, canvas: &mut Canvas, length: f64) {
        let control = self
            .analysis
            .control
            .and_then(|control| self.analysis.scaled_mean_ranks[control]);
        let marks = match control {
            Some(rank) => vec![rank - length, rank, rank + length],
            None => vec![1.0, 1.0 + length],
        };
        let (y, last) = (
            RULER_HEIGHT - 8.0,
            (self.analysis.k as f64).max(1.0 + length),
        );
        let ends =
            [marks[0].max(1.0), marks[marks.len() - 1].min(last)].map(|rank| (self.x(rank), y));
        canvas.line(&ends, INK, 1.2);
        for rank in marks.into_iter().filter(|rank| (1.0..=last).contains(rank)) {
            canvas.line(
                &[(self.x(rank), y - 4.0), (self.x(rank), y + 4.0)],
                INK,
                1.2,
            );
        }
        let label = match control {
            Some(_) => format!("control ± CD, CD = {length:.2}"),
            None => format!("CD = {length:.2}"),
        };
        let left = ends[0].0.min(self.width - Font::LABEL.width(&label));
        canvas.text((left, y - 14.0), Anchor::Start, Font::LABEL, &label);
    }

    fn draw_scale(&self, canvas: &mut Canvas) {
        let (start, k) = (self.left, self.analysis.k as f64);
        if let Some(length) = self.ruler {
            self.draw_ruler(canvas, length);
        }
        canvas.line(&[(start, self.axis_y), (self.x(k), self.axis_y)], INK, 1.2);
        let steps = ((self.x(k) - start) / 22.0).clamp(1.0, 20.0) as usize;
        let ticks = Axis::linear(1.0, k, steps, 1.0)
            .ticks
            .into_iter()
            .filter(|&(rank, _)| self.x(rank) > start + 14.0);
        for (rank, label) in [(1.0, "1".into())].into_iter().chain(ticks) {
            canvas.line(
                &[
                    (self.x(rank), self.axis_y - 6.0),
                    (self.x(rank), self.axis_y),
                ],
                INK,
                1.2,
            );
            canvas.text(
                (self.x(rank), self.axis_y - 15.0),
                Anchor::Middle,
                Font::LABEL.sized(12.0),
                &label,
            );
        }
    }

    /// A ring marks each end of a bar. The control's bar may pass a method that is not in its group when cells are
    /// missing, so there each member gets one.
    fn draw_bars(&self, canvas: &mut Canvas) {
        for (line, group) in self.analysis.groups.iter().enumerate() {
            let y = self.axis_y + 13.0 + BAR_PITCH * line as f64;
            let members = group
                .iter()
                .map(|&method| (self.x(self.rank(method)), y))
                .collect_vec();
            let ends = vec![members[0], members[members.len() - 1]];
            canvas.line(&ends, BLUE, 4.0);
            for point in if self.analysis.control.is_some() {
                members
            } else {
                ends
            } {
                canvas.circle(point, 2.8, "#fff", BLUE);
            }
        }
    }

    fn rank(&self, method: usize) -> f64 {
        self.analysis.scaled_mean_ranks[method].expect("the methods in the order have ranks")
    }

    fn x(&self, rank: f64) -> f64 {
        self.left + (rank - 1.0) * self.pixels_per_rank
    }
}

/// Cuts the middle, since long names tend to differ at their ends, where their marks also stand.
fn shortened(name: &str) -> String {
    let (length, kept) = (name.chars().count(), LONGEST_LABEL / 2);
    if length <= LONGEST_LABEL {
        name.into()
    } else {
        clipped(name, kept) + &String::from_iter(name.chars().skip(length - kept))
    }
}

fn caption(analysis: &Analysis) -> Option<String> {
    let cd = analysis.critical_difference?;
    let ranks = if analysis.complete {
        "Mean ranks"
    } else {
        "Mean ranks, scaled for missing cells"
    };
    let level = level(analysis.alpha);
    let bars = match (analysis.omnibus, analysis.control) {
        (None, _) => String::new(),
        (Some(omnibus), _) if !omnibus.rejects => {
            format!(
                " The methods were not shown to differ overall at the {level} level, so the bar joins them all, however far apart."
            )
        }
        (_, Some(_)) => format!(
            " The bar joins the control (bold) to the methods not shown to differ from it at the {level} level, by Holm's \
             procedure; * marks those that differ. Other pairs were not tested."
        ),
        (_, None) => format!(
            " A bar joins methods among which Nemenyi's test shows no difference at the {level} level."
        ),
    };
    let ruler = match analysis.critical_difference_decides() {
        true => format!(" CD is the {} critical difference.", post_hoc(cd.test)),
        false if analysis.omnibus.is_some() => {
            " No ruler is drawn, as no one distance gives these verdicts.".into()
        }
        false => String::new(),
    };
    Some(format!("{ranks}; 1 is best.{bars}{ruler}"))
}
