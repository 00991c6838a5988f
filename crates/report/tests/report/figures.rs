//! The figures' geometry against the analysis.

use roxmltree::Document;
use semigraph_report::figure::axis::Axis;
use semigraph_report::figure::palette::BLUE;
use semigraph_stats::analyse;

use crate::fixture::{results, row};
use crate::outputs;

#[test]
fn bars_cover_the_methods_within_the_critical_difference_in_any_row_order() {
    // On eight columns the CD is 1.66, so only neighbouring ranks are joined.
    for errors in [[1.0, 2.0, 3.0, 4.0], [3.0, 1.0, 4.0, 2.0]] {
        let rows = errors.map(|error| row(&format!("rank {error}"), 1, &[error; 8]));
        let mut results = results(&["set"; 8], rows.into(), Vec::new());
        results.comparison.control = None;
        results.comparison.alpha = 0.05;
        assert_eq!(
            analyse(&results.table(), &results.comparison)
                .unwrap()
                .differences
                .len(),
            3
        );
        let outputs = outputs(&results);
        let svg = Document::parse(&outputs["critical-difference.svg"]).unwrap();
        let tick = |rank: u8| -> f64 {
            let label = svg
                .descendants()
                .find(|node| node.has_tag_name("text") && node.text() == Some(&rank.to_string()));
            label.unwrap().attribute("x").unwrap().parse().unwrap()
        };
        let bars = svg
            .descendants()
            .filter(|node| node.has_tag_name("polyline") && node.attribute("stroke") == Some(BLUE));
        let bars: Vec<Vec<f64>> = bars
            .map(|bar| {
                bar.attribute("points")
                    .unwrap()
                    .split([',', ' '])
                    .map(|number| number.parse().unwrap())
                    .collect()
            })
            .collect();
        let covered = |bar: &Vec<f64>| {
            (1..=4)
                .filter(|&rank| (bar[0]..=bar[2]).contains(&tick(rank)))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            bars.iter().map(covered).collect::<Vec<_>>(),
            [[1, 2], [2, 3], [3, 4]]
        );
        assert!(bars.windows(2).all(|pair| pair[0][1] < pair[1][1]));
    }
}

#[test]
fn the_ruler_is_drawn_only_where_it_gives_the_verdicts() {
    for (columns, has_ruler) in [(9, false), (11, true)] {
        let rows =
            [1.0, 2.0, 3.0].map(|error| row(&format!("rank {error}"), 1, &vec![error; columns]));
        let mut results = results(&vec!["set"; columns], rows.into(), Vec::new());
        results.comparison.alpha = 0.05;
        assert_eq!(
            outputs(&results)["critical-difference.svg"].contains("CD = "),
            has_ruler
        );
    }
}

#[test]
fn ticks_are_round() {
    let labels = |axis: Axis| {
        axis.ticks
            .into_iter()
            .map(|(_, label)| label)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        labels(Axis::linear(0.5, 0.8, 5, 0.0)),
        ["0.5", "0.6", "0.7", "0.8"]
    );
    assert_eq!(
        labels(Axis::enclosing(12.3, 47.0, 4, 0.1)),
        ["10", "20", "30", "40", "50"]
    );
    assert_eq!(labels(Axis::enclosing(0.0, 0.0, 4, 0.1)), ["0", "0.1"]);
    assert_eq!(
        labels(Axis::logarithmic(0.06, 1.0)),
        ["0.1", "0.2", "0.5", "1"]
    );
    assert_eq!(
        labels(Axis::logarithmic(1e-8, 1.0)),
        ["1e-8", "1e-6", "0.0001", "0.01", "1"]
    );
}

#[test]
fn names_that_differ_only_in_case_or_signs_get_their_own_files() {
    let rows = ["../A", "a", "a!"].map(|name| row(name, 2, &[1.0]));
    let outputs = outputs(&results(&["set"], rows.into(), Vec::new()));
    for file in [
        "error-a-graph-k.svg",
        "error-a-graph-k-2.svg",
        "error-a-graph-k-3.svg",
    ] {
        assert!(outputs.contains_key(file), "{file}");
    }
}
