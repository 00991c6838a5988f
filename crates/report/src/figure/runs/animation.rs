//! The competition as an SVG that moves by itself, without a script. A still viewer shows its end.

use itertools::Itertools;
use semigraph_experiment::results::{Content, Figure, Moment};

use super::maps::{Map, legend, marker};
use crate::figure::canvas::{Anchor, Canvas, Drawing, Font, Medium, Point, Timeline};
use crate::figure::palette::{INK, WHITE};
use crate::figure::sheet::Sheet;

const SIDE: f64 = 350.0;
const SECONDS_PER_MOMENT: f64 = 0.14;
/// The moments for which the end stands still before the loop starts again.
const PAUSE: usize = 14;

pub(super) fn draw(figure: &Figure) -> Drawing {
    let mut sheet = Sheet::new(
        &figure.title,
        Map::panel(SIDE),
        figure.scenes[0].panels.len().min(3),
        Medium::Screen,
    );
    legend(&mut sheet, figure, "not visited yet");
    for scene in &figure.scenes {
        for panel in &scene.panels {
            let corner = sheet.panel(0.0, &[&panel.method, &scene.column]);
            match &panel.content {
                Content::Moments(moments) => {
                    let map = Map::new(&mut sheet.canvas, scene, corner, SIDE);
                    animate(&mut sheet.canvas, &map, moments, corner);
                }
                _ => sheet.blank(corner),
            }
        }
        sheet.end_line();
    }
    sheet.finish("Rings are particles. A row shows the class that holds it after t iterations.")
}

fn animate(canvas: &mut Canvas, map: &Map<'_>, moments: &[Moment], (left, top): Point) {
    let timeline = Timeline {
        steps: moments.len() + PAUSE,
        seconds_per_step: SECONDS_PER_MOMENT,
    };
    map.draw_groups(canvas, &vec![None; map.places.len()]);
    for (row, &place) in map.places.iter().enumerate() {
        let holders = moments.iter().map(|moment| moment.holders[row]);
        for class in holders.clone().flatten().unique() {
            let shown = holders.clone().map(|holder| holder == Some(class));
            canvas.blinking(timeline, shown, |canvas| {
                marker(class).stamp(canvas, &[place], map.radius + 0.8, (WHITE, 1.0));
            });
        }
    }
    map.draw_given(canvas);
    for (particle, &(_, class)) in moments[0].particles.iter().enumerate() {
        let trail = moments
            .iter()
            .map(|moment| map.places[moment.particles[particle].0 as usize]);
        canvas.moving(timeline, trail, |canvas| {
            canvas.circle((0.0, 0.0), map.radius + 6.5, "none", INK);
            canvas.circle((0.0, 0.0), map.radius + 5.0, "none", marker(class).colour);
        });
    }
    for (now, moment) in moments.iter().enumerate() {
        canvas.blinking(
            timeline,
            (0..moments.len()).map(|step| step == now),
            |canvas| {
                let clock = format!("t = {}", moment.iteration);
                canvas.text(
                    (left + SIDE - 10.0, top - 18.0),
                    Anchor::End,
                    Font::SMALL,
                    &clock,
                );
            },
        );
    }
}
