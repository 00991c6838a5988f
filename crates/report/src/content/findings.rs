//! What a curve or a figure shows, in words and numbers.

use std::iter::once;

use itertools::Itertools;
use semigraph_core::text::{counted, listed};
use semigraph_experiment::results::{Content, CriticalPoint, Curve, Figure, Results, Sweep};

use crate::document::{Block, MISSING, ReportTable, RowKind, significant};
use crate::figure::runs::most_overlapping;
use crate::wording::LISTED;

const NAMED_ROWS: usize = 5;

/// For a curve over wrong labels that starts at none.
pub(super) fn critical_points(results: &Results) -> Vec<Block> {
    let curves = results
        .curve
        .iter()
        .filter(|curve| curve.over == Curve::WRONG);
    let starts_clean = |sweep: &&Sweep| sweep.points[0].0.as_f64() == Some(0.0);
    let sweeps = curves
        .flat_map(|curve| &curve.sweeps)
        .filter(starts_clean)
        .collect_vec();
    if sweeps.is_empty() {
        return Vec::new();
    }
    let caption = format!(
        "The smallest share of wrong labels at which mean accuracy is below {}% of that with none.",
        100.0 * Sweep::CRITICAL_SHARE
    );
    let mut table = ReportTable::new(
        caption,
        once("Method").chain(sweeps.iter().map(|sweep| sweep.name.as_str())),
    );
    for row in &results.rows {
        let shown = |sweep: &&Sweep| match sweep.critical_point(row) {
            Some(CriticalPoint::At(percent)) => format!("{percent}%"),
            Some(CriticalPoint::Never) => "none".into(),
            None => MISSING.into(),
        };
        table.push(RowKind::Plain, row.name.as_str(), sweeps.iter().map(shown));
    }
    vec![Block::Heading("Critical point"), Block::Table(table)]
}

pub(super) fn of_figures(figures: &[Figure]) -> Vec<Block> {
    let mut items = Vec::new();
    for figure in figures {
        let findings = figure.panels().filter_map(|(scene, panel)| {
            let finding = match &panel.content {
                Content::Failed(reason) => format!("failed: {reason}"),
                Content::Overlap(indices) => {
                    let highest = most_overlapping(scene, indices).take(NAMED_ROWS);
                    format!("overlap is highest at {}", listed(highest.map(|(id, index)| format!("{id} ({index:.2})")), LISTED))
                }
                Content::Distribution { runs, histograms, .. } => {
                    let furthest = histograms.iter().map(|each| each.distance()).fold(0.0, f64::max);
                    let (runs, furthest) = (counted(*runs as usize, "simulated run"), significant(furthest, 2));
                    format!("{runs} lie within a total variation distance of {furthest} of the exact distribution")
                }
                _ => return None,
            };
            Some(format!("{}.svg, {} on {}: {finding}.", figure.name, panel.method, scene.column))
        });
        let before = items.len();
        items.extend(findings);
        if items.len() == before {
            items.push(format!("{}.svg: {}", figure.name, figure.title));
        }
    }
    match items.is_empty() {
        true => Vec::new(),
        false => vec![Block::Heading("Figures"), Block::List(items)],
    }
}
