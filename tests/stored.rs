//! What users stored with an earlier release opens, whole.

use std::fs;
use std::path::Path;

use crate::support::{Desk, repository};

const EXPERIMENTS: [&str; 2] = ["classes", "communities"];

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to);
        } else {
            fs::copy(from, to).unwrap();
        }
    }
}

fn first_release() -> Desk {
    let desk = Desk::new();
    copy(&repository().join("tests/stored/0.1.0"), &desk.path(""));
    desk
}

#[test]
fn check_confirms_the_results_of_the_first_release() {
    let desk = first_release();
    for name in EXPERIMENTS {
        let ran = desk.ok(&format!("check {name}.toml")).prints("reproduces");
        assert_eq!(ran.stdout.lines().count(), 1, "{}", ran.stdout);
    }
}

#[test]
fn run_reuses_every_trial_of_the_first_release() {
    let desk = first_release();
    for name in EXPERIMENTS {
        let folder = format!("results/{name}");
        let state = || {
            let errors = desk.read(&format!("{folder}/errors.csv"));
            (desk.computed(&folder), errors, desk.trials(&folder))
        };
        let before = state();
        assert!(before.0 > 0);
        desk.ok(&format!("run {name}.toml")).says(" 0 to compute");
        assert_eq!(state(), before);
        assert!(
            desk.files(&folder)
                .keys()
                .all(|file| !file.starts_with("edited"))
        );
    }
}
