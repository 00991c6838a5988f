//! The reports of the results in the repository, drawn from their manifests.

use std::path::Path;

use semigraph_experiment::Manifest;

use crate::{assert_says, outputs};

#[test]
fn the_default_benchmark_fits_one_screen_and_says_who_wins_and_what_fails_to_reproduce() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../results/chapelle10");
    let outputs = outputs(&Manifest::read(&folder).unwrap().results);
    let glance = &outputs["glance"];
    assert!(glance.lines().count() <= 55, "{glance}");
    assert_says(glance, "Auto ranks first of 21");
    assert_says(glance, "not reproduced by Particles (");
    assert_says(
        glance,
        "LP (10.44 better to 7.68 worse), LNP (up to 5.45 worse)",
    );
    assert!(!glance.contains("Iman") && !glance.contains("printed as"));
    let line_of = |name: &str| glance.lines().position(|line| line.starts_with(name));
    assert!(line_of("Auto ") < line_of("SVM ") && line_of("SVM ") < line_of("Particles (as"));
}
