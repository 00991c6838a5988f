//! What the repository ships agrees with the code: experiments, results, docs and the nightly workflow.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use semigraph::experiment::{ExperimentFile, Manifest};

use crate::support::{Desk, repository};

fn paths_in(folder: &str) -> Vec<PathBuf> {
    fs::read_dir(repository().join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn every_experiment_is_in_the_binary_and_has_results_of_its_current_text() {
    let on_disk: BTreeSet<String> = paths_in("experiments")
        .iter()
        .map(|path| path.file_stem().unwrap().display().to_string())
        .collect();
    assert_eq!(
        ExperimentFile::shipped()
            .map(|file| file.name())
            .collect::<BTreeSet<_>>(),
        on_disk
    );
    for file in ExperimentFile::shipped() {
        Desk::new().ok(&format!("run {} --dry-run", file.name()));
        let manifest = Manifest::read(&repository().join("results").join(file.name())).unwrap();
        assert!(
            manifest.results.source == file.text,
            "run `just tables`: {} has changed",
            file.name()
        );
    }
}

#[test]
fn the_reference_page_is_what_list_prints() {
    let page = fs::read_to_string(repository().join("docs/methods.md")).unwrap();
    for topic in ["methods", "detectors", "graphs", "generators"] {
        assert!(
            page.contains(&Desk::new().ok(&format!("list {topic} --markdown")).stdout),
            "run `just reference`"
        );
    }
}

#[test]
fn list_shows_parameters_and_defaults() {
    let desk = Desk::new();
    desk.ok("list")
        .prints("label-propagation")
        .prints("epsilon")
        .prints("Letter")
        .prints("chapelle100");
    desk.ok("list methods")
        .prints("alpha = 0.99")
        .prints("\"particle\"");
    desk.ok("list data").prints("Chapelle");
    desk.ok("completions bash").prints("--dry-run");
}
