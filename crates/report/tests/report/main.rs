//! The reports, read back with parsers that did not write them.

mod committed;
mod conclusion;
mod content;
mod figures;
mod fixture;
mod hostile;

use std::collections::BTreeMap;

use semigraph_experiment::results::Results;
use semigraph_report::{experiment_details, experiment_files, experiment_text};
use semigraph_stats::analyse;

/// Every file by name, and the terminal's text as `glance`, or as `text` with its details.
fn outputs(results: &Results) -> BTreeMap<String, String> {
    let analysis = analyse(&results.table(), &results.comparison).unwrap();
    let mut outputs = BTreeMap::from([
        ("text".into(), experiment_details(results, &[], &analysis)),
        ("glance".into(), experiment_text(results, &[], &analysis)),
    ]);
    for file in experiment_files(results, &[], &analysis) {
        assert!(
            outputs
                .insert(file.name, String::from_utf8_lossy(&file.bytes).into())
                .is_none(),
            "a file name is used twice"
        );
    }
    outputs
}

/// `text` with single spaces, whatever its wrapping and padding.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(output: &str, phrase: &str) {
    assert!(
        squeezed(output).contains(phrase),
        "{phrase:?} is not in:\n{output}"
    );
}
