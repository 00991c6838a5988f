//! The `[[figure]]` tables of an experiment: pictures of single runs.

mod animation;
mod charts;
mod maps;

use semigraph_experiment::results::{Figure, FigureKind, TaskKind};

pub(crate) use self::charts::most_overlapping;
use super::canvas::{Drawing, Medium};

/// An animation is only ever for a screen.
pub(crate) fn draw(figure: &Figure, task: TaskKind, medium: Medium) -> Drawing {
    match figure.kind {
        FigureKind::Map => maps::results(figure, task, medium),
        FigureKind::Territories => maps::territories(figure, medium),
        FigureKind::Animation => animation::draw(figure),
        FigureKind::Domination => charts::domination(figure, medium),
        FigureKind::Distribution => charts::distribution(figure, medium),
        FigureKind::Overlap => charts::overlap(figure, medium),
    }
}
