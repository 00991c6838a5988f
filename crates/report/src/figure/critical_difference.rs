//! The critical-difference diagram of Demšar (2006): methods on an axis of mean ranks, joined by bars.
//!
//! The bars are [`Analysis::groups`] and are never worked out from the drawn positions, so they agree with the text.

use itertools::Itertools;
use semigraph_stats::Analysis;

use super::axis::Axis;
use super::palette::{BLUE, INK, MUTED, VERMILION};
use super::svg::{Anchor, Canvas, Font, MARGIN};
use crate::document::clipped;
use crate::wording::{level, post_hoc};

const TITLE: &str = "Critical-difference diagram";
const AXIS_Y: f64 = 76.0;
const BAR_PITCH: f64 = 11.0;
const LABEL_PITCH: f64 = 20.0;
/// From an end of the axis to the names, with room for the mean ranks.
const LEAD: f64 = 44.0;
const LONGEST_LABEL: usize = 44;

/// `labels` name the methods, and `notes` go under the caption.
pub(crate) fn draw(analysis: &Analysis, labels: &[String], notes: &[String]) -> String {
    let mut canvas = Canvas::default();
    let (width, mut bottom) = match Layout::new(analysis, labels) {
        Some(layout) => (layout.width, layout.draw(&mut canvas)),
        None => (520.0, MARGIN),
    };
    for paragraph in [caption(analysis), notes.join(" ")]
        .iter()
        .filter(|text| !text.is_empty())
    {
        bottom = canvas.paragraph(bottom, width, Font::SMALL, paragraph);
    }
    canvas.finish(width, bottom + MARGIN, TITLE)
}

struct Layout<'a> {
    analysis: &'a Analysis,
    /// The methods named on the left, then on the right, each from the top down.
    sides: [Vec<Label>; 2],
    critical_difference: f64,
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
    fn new(analysis: &'a Analysis, names: &[String]) -> Option<Self> {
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
        let (better, worse) = analysis.order.split_at(analysis.order.len().div_ceil(2));
        let sides = [
            better.iter().map(label).collect_vec(),
            worse.iter().rev().map(label).collect_vec(),
        ];
        let [left, right] = sides.each_ref().map(|side| {
            MARGIN
                + LEAD
                + side
                    .iter()
                    .map(|label| label.font.width(&label.text))
                    .fold(30.0, f64::max)
        });
        let length = (22.0 * analysis.k as f64).clamp(400.0, 1200.0);
        let pixels_per_rank = length / critical_difference.max(analysis.k as f64 - 1.0);
        Some(Self {
            analysis,
            sides,
            critical_difference,
            left,
            pixels_per_rank,
            width: left + length + right,
        })
    }

    /// Returns where the drawing ends.
    fn draw(&self, canvas: &mut Canvas) -> f64 {
        self.draw_scale(canvas);
        let first_label = AXIS_Y + 24.0 + BAR_PITCH * self.analysis.groups.len() as f64;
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
                canvas.line(&[(x, AXIS_Y), (x, y), (end, y)], colour, weight);
                canvas.text((end + 6.0 * outwards, y), outer, label.font, &label.text);
                canvas.text(
                    (end - 2.0 * outwards, y - 8.0),
                    inner,
                    Font::SMALL.sized(11.0),
                    &format!("{rank:.2}"),
                );
            }
        }
        self.draw_bars(canvas);
        first_label + LABEL_PITCH * self.sides[0].len() as f64
    }

    fn draw_scale(&self, canvas: &mut Canvas) {
        let k = self.analysis.k as f64;
        let (start, end, y) = (self.left, self.x(1.0 + self.critical_difference), 34.0);
        canvas.line(
            &[
                (start, y - 4.0),
                (start, y + 4.0),
                (start, y),
                (end, y),
                (end, y - 4.0),
                (end, y + 4.0),
            ],
            INK,
            1.2,
        );
        let nominal = if self.analysis.complete {
            ""
        } else {
            " (nominal)"
        };
        canvas.text(
            (start, y - 14.0),
            Anchor::Start,
            Font::LABEL,
            &format!("CD = {:.2}{nominal}", self.critical_difference),
        );
        canvas.line(&[(start, AXIS_Y), (self.x(k), AXIS_Y)], INK, 1.2);
        let ticks = Axis::linear(1.0, k, 20, 1.0)
            .ticks
            .into_iter()
            .filter(|&(rank, _)| self.x(rank) > start + 14.0);
        for (rank, label) in [(1.0, "1".into())].into_iter().chain(ticks) {
            canvas.line(
                &[(self.x(rank), AXIS_Y - 6.0), (self.x(rank), AXIS_Y)],
                INK,
                1.2,
            );
            canvas.text(
                (self.x(rank), AXIS_Y - 15.0),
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
            let y = AXIS_Y + 13.0 + BAR_PITCH * line as f64;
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

fn caption(analysis: &Analysis) -> String {
    let Some(cd) = analysis.critical_difference else {
        return String::new();
    };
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
                " The methods were not shown to differ overall at the {level} level, so no pair is separated, however far apart."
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
    format!(
        "{ranks}; 1 is best.{bars} CD is the {} critical difference at {level}.",
        post_hoc(cd.test)
    )
}
