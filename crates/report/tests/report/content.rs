//! What the reports say.

use semigraph_experiment::results::{Notes, SelectBy, Spread};
use semigraph_report::{comparison_files, comparison_text};
use semigraph_stats::{Comparison, ScoreTable, analyse};

use crate::fixture::{results, row, troubled};
use crate::{assert_says, outputs};

#[test]
fn every_table_makes_every_disclosure() {
    let outputs = outputs(&troubled());
    for format in ["text", "table.md", "table.tex", "report.html"] {
        for phrase in [
            "selected by test error",
            "No test label was used for Nearest",
            "Quoted from an old table",
            "count as errors. Their share: 2.08",
            "did not converge before their iteration cap. Their share: 25",
            "won no unlabelled row. Their share: 50",
            "dropped: 2 for Spread on B. The first reason: the weights vanished.",
            "missing: Spread on C. The first reason: the system is singular.",
            "lower is better",
        ] {
            assert_says(&outputs[format], phrase);
        }
    }
    assert_says(
        &outputs["critical-difference.svg"],
        "selected by test error",
    );
}

#[test]
fn the_table_shows_printed_values_differences_marks_and_the_best() {
    let outputs = outputs(&troubled());
    assert_says(
        &outputs["text"],
        "Method A B C Mean rank Walk [t] 10.00 20.00 30.00* 1.75* Spread [t] 15.00[nuw] 18.00*[bcd] –[f] 2.00 \
         Old [q] 9.00* 50.00 60.00 2.92 Nearest 40.00[w] 41.00[w] 42.00[w] 3.17",
    );
    assert_says(
        &outputs["text"],
        "Walk vs. Their walk -2.50 0.00 – computed here 10.00 20.00 30.00 published 12.50 20.00 –",
    );
    assert_says(
        &outputs["text"],
        "Walk graph.k 10 10 10 graph.weights binary binary binary",
    );
    assert_says(&outputs["table.md"], "| **18.00** ± 1.25 [bcd] |");
    assert_says(&outputs["table.tex"], r"\textbf{9.00}");
    assert_says(&outputs["report.html"], "<strong>9.00</strong>");
    assert_says(&outputs["report.html"], "semigraph run trial.toml --seed 7");
    assert_says(
        &outputs["report.html"],
        "graph.k: 3, 10, 30; graph.weights: binary, local; delta: 0.07.",
    );
    assert_eq!(
        outputs["errors.csv"],
        "method,A,B,C\nWalk,10.0000,20.0040,30.0000\nSpread,15.0000,18.0000,\nNearest,40.0000,41.0000,42.0000\n\
         Old,9.0000,50.0000,60.0000\n"
    );
}

#[test]
fn cross_validation_is_not_accused_of_using_test_labels() {
    let mut results = troubled();
    results.selection.by = SelectBy::CrossValidation;
    let outputs = outputs(&results);
    assert!(
        outputs
            .values()
            .all(|output| !output.contains("by test error"))
    );
    assert_says(&outputs["text"], "no test label was used");
    assert_says(
        &outputs["error-walk-graph-k.svg"],
        "validation error (%) against graph.k",
    );
}

#[test]
fn the_conclusion_says_when_columns_share_a_data_set() {
    let mut results = troubled();
    let text = &outputs(&results)["text"];
    assert!(text.contains("Over 3 data sets") && !text.contains("not independent"));
    results.columns[1].data = 0;
    let text = &outputs(&results)["text"];
    assert!(text.contains("Over 3 columns") && text.contains("not independent blocks"));
}

#[test]
fn one_method_gets_a_report_that_says_why_nothing_was_tested() {
    let outputs = outputs(&results(&["A"], vec![row("Only", 1, &[3.0])], Vec::new()));
    for format in ["text", "table.md", "report.html", "critical-difference.svg"] {
        assert_says(&outputs[format], "Nothing was tested");
    }
}

#[test]
fn a_wide_and_tall_table_is_cut_without_losing_a_cell() {
    let score = |method: u32, column: u32| f64::from(1000 + 30 * method + column) + 0.125;
    let table = ScoreTable {
        methods: (0..70).map(|method| format!("method {method}")).collect(),
        columns: (0..30).map(|column| format!("set {column}")).collect(),
        scores: (0..70)
            .map(|method| (0..30).map(|column| Some(score(method, column))).collect())
            .collect(),
    };
    let analysis = analyse(
        &table,
        &Comparison {
            control: None,
            alpha: 0.05,
            higher_is_better: true,
            seed: 1,
        },
    )
    .unwrap();
    let text = comparison_text(&table, &analysis);
    let files = comparison_files("Large", &table, &analysis);
    let latex = files.iter().find(|file| file.name == "table.tex").unwrap();
    let latex = str::from_utf8(&latex.bytes).unwrap();
    assert!(
        text.lines()
            .filter(|line| line.contains(".125"))
            .all(|line| line.len() <= 130)
    );
    assert!(latex.contains("Part 2 of"));
    for score in table.scores.iter().flatten().flatten().map(f64::to_string) {
        assert!(text.contains(&score) && latex.contains(&score), "{score}");
    }
    assert_says(&text, "method 69 3070.125*");
}

#[test]
fn a_method_has_one_mean_rank_everywhere() {
    let outputs = outputs(&troubled());
    for format in [
        "glance",
        "text",
        "table.md",
        "table.tex",
        "report.html",
        "critical-difference.svg",
    ] {
        assert!(
            outputs[format].contains("1.75") && !outputs[format].contains("1.67<"),
            "{format}"
        );
        assert!(!outputs[format].contains(" 1.67"), "{format}");
    }
}

#[test]
fn latex_has_labels_and_optional_spreads_and_notes() {
    let mut results = troubled();
    let full = outputs(&results);
    assert_says(&full["table.tex"], r"\label{tab:trial}");
    assert_says(&full["table-published.tex"], r"\label{tab:trial-published}");
    assert_says(
        &full["critical-difference.tex"],
        r"\label{fig:trial-critical-difference}",
    );
    assert_says(&full["critical-difference.tex"], "1 is best");
    assert!(full["critical-difference.pdf"].contains("/FontFile2"));
    (results.output.spread, results.output.notes) = (Spread::None, Notes::None);
    let bare = &outputs(&results)["table.tex"];
    assert!(
        bare.contains(r"\begin{table}") && !bare.contains(r"\pm") && !bare.contains("superscript")
    );
    // t(0.95, 11) × 1.25 / √12
    results.output.spread = Spread::Interval;
    assert_says(&outputs(&results)["table.tex"], r"$\pm$0.65");
}
