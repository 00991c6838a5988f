use semigraph::experiment::Manifest;
use semigraph::experiment::results::Cell;

use crate::support::{Desk, STUDY};

fn committed() -> Desk {
    let desk = Desk::with(STUDY);
    desk.ok("run study.toml");
    desk
}

fn shift_error(desk: &Desk, row: &str, by: f64) {
    let error = desk.cell("results/study", row, "blobs").error.unwrap();
    desk.edit(
        "results/study/errors.csv",
        &format!("{row},{error:.4}"),
        &format!("{row},{:.4}", error + by),
    );
}

#[test]
fn unchanged_results_reproduce_without_the_store_and_stay_untouched() {
    let desk = committed();
    let before = (desk.files("results/study"), desk.computed("results/study"));
    desk.ok("check study.toml --out again")
        .says("0 stored, 42 to compute")
        .prints("4 cells exactly, 2 within");
    assert_eq!(
        (desk.files("results/study"), desk.computed("results/study")),
        before
    );
    assert_eq!(desk.files("again"), before.0);
    desk.ok("run study.toml --out again").says(" 0 to compute");
    desk.ok("check study.toml --out again").says("0 stored");
    desk.exits(2, "check study.toml --out results/study/new/..");
}

#[test]
fn a_changed_seed_fails() {
    let desk = committed();
    desk.edit("study.toml", "seed = 1", "seed = 2");
    desk.exits(1, "check study.toml")
        .prints("seed: was 1, now 2")
        .prints("Walk on blobs");
}

#[test]
fn a_changed_byte_of_data_fails_even_if_no_error_moves() {
    let desk = committed();
    desk.edit("blobs.csv", "0.0000,", "0.0001,");
    desk.exits(1, "check study.toml")
        .prints("data set blobs hash");
}

#[test]
fn a_changed_result_fails_and_only_its_cell_is_named() {
    let desk = committed();
    shift_error(&desk, "Walk", 0.0001);
    assert_eq!(
        desk.exits(1, "check study.toml")
            .prints("Walk on blobs: was")
            .stdout
            .lines()
            .count(),
        1
    );
}

#[test]
fn only_linear_algebra_may_drift_and_only_within_the_tolerance() {
    for (row, drift, status) in [(1, 0.04, 0), (1, 0.06, 1), (0, 0.0001, 1)] {
        let desk = committed();
        // The folder that another CPU would have written.
        let mut results = desk.results("results/study");
        let Cell::Measured(cell) = &mut results.rows[row].cells[0] else {
            panic!()
        };
        cell.error = cell.error.map(|error| error + drift);
        let analysis = semigraph::stats::analyse(&results.table(), &results.comparison).unwrap();
        let files = semigraph_report::experiment_files(&results, &[], &analysis);
        for file in files
            .iter()
            .chain([&Manifest::new(results, &files).to_file()])
        {
            desk.write(&format!("elsewhere/{}", file.name), &file.bytes);
        }
        desk.exits(status, "check study.toml --against elsewhere");
    }
}

#[test]
fn an_edited_file_gets_no_tolerance() {
    let desk = committed();
    shift_error(&desk, "Spread", 0.01);
    desk.write("results/study/stats.json", "{}");
    desk.exits(1, "check study.toml")
        .prints("Spread on blobs")
        .prints("stats.json");
}

#[test]
fn other_candidates_from_the_same_values_fail() {
    let pairs = r#"[{ k = 5, weights = "binary" }, { k = 8, weights = "local" }]"#;
    let desk = Desk::with(&STUDY.replace("{ k = [5, 8] }", pairs));
    desk.ok("run study.toml");
    desk.edit(
        "study.toml",
        pairs,
        r#"{ k = [5, 8], weights = ["binary", "local"] }"#,
    );
    desk.exits(1, "check study.toml")
        .prints("row Spread candidates");
}

#[test]
fn a_cell_that_fails_as_before_is_counted_apart() {
    let desk = Desk::with(&STUDY.replace("k = [5, 8]", "kind = \"rbf\", sigma = 1e-9"));
    desk.exits(1, "run study.toml");
    desk.ok("run study.toml --shard 1/1")
        .says("Some trials failed");
    desk.ok("check study.toml")
        .prints("0 within")
        .prints("2 cells failed");
}

#[test]
fn a_nearly_tied_candidate_may_have_won_elsewhere_but_a_worse_one_may_not() {
    for (other_alpha, status) in [(0.9900001, 0), (0.01, 1)] {
        let grid = format!("graph = {{ k = 3 }}\nalpha = [0.99, {other_alpha}]");
        let desk = Desk::with(&STUDY.replace("graph = { k = [5, 8] }", &grid));
        desk.ok("run study.toml --out out");
        let mut manifest = Manifest::read(&desk.path("out")).unwrap();
        let Cell::Measured(cell) = &mut manifest.results.rows[1].cells[0] else {
            panic!()
        };
        let alpha = &mut cell.chosen[0].settings["alpha"];
        *alpha = if *alpha == 0.99 { other_alpha } else { 0.99 }.into();
        desk.write("out/manifest.json", manifest.to_file().bytes);
        desk.exits(status, "check study.toml --against out");
    }
}

#[test]
fn changed_statistics_tables_rows_and_grids_fail() {
    let changes = [
        (
            "results/study/stats.json",
            "\"k\": 3",
            "\"k\": 4",
            "stats.json k",
        ),
        ("results/study/errors.csv", "Walk", "Run", "errors.csv"),
        (
            "study.toml",
            "[selection]",
            "[[method]]\nkind = \"lnp\"\n[selection]",
            "rows: was",
        ),
        ("study.toml", "[5, 8]", "[5, 8, 100]", "row Spread"),
        (
            "study.toml",
            "by = \"test\"",
            "by = \"test\"\n[compare]\nalpha = 0.2",
            "compare alpha",
        ),
    ];
    for (file, old, new, named) in changes {
        let desk = committed();
        desk.edit(file, old, new);
        desk.exits(1, "check study.toml").prints(named);
    }
}

#[test]
fn absent_or_newer_results_are_bad_input() {
    Desk::with(STUDY)
        .exits(2, "check study.toml")
        .says("manifest.json");
    let desk = committed();
    desk.edit(
        "results/study/manifest.json",
        "\"format_version\": 1",
        "\"format_version\": 99",
    );
    desk.exits(2, "check study.toml").says("newer semigraph");
}

/// Rewrites the manifest as if `particles` had been one version older, with `shift` more error.
fn age_the_particles(desk: &Desk, shift: f64) {
    let mut manifest = Manifest::read(&desk.path("results/study")).unwrap();
    *manifest
        .results
        .versions
        .methods
        .get_mut("particles")
        .unwrap() -= 1;
    let Cell::Measured(cell) = &mut manifest.results.rows[0].cells[0] else {
        panic!("the cell failed")
    };
    cell.error = cell.error.map(|error| error + shift);
    manifest.files.clear();
    desk.write("results/study/manifest.json", manifest.to_file().bytes);
}

#[test]
fn a_deliberate_change_is_named_and_is_not_drift() {
    let desk = committed();
    age_the_particles(&desk, 2.0);
    let ran = desk
        .exits(1, "check study.toml")
        .prints("Walk: `particles` was changed on purpose, from version 1 to version 2, so its results differ")
        .says("out of date");
    assert!(ran.stdout.lines().count() == 1 && !ran.stderr.contains("does not reproduce"));

    desk.edit("study.toml", "k = [5, 8]", "k = [4, 9]");
    desk.exits(1, "check study.toml")
        .prints("row Spread")
        .prints("on purpose")
        .says("does not reproduce");
}

#[test]
fn a_deliberate_change_that_moves_nothing_passes() {
    let desk = committed();
    age_the_particles(&desk, 0.0);
    desk.ok("check study.toml")
        .prints("on purpose")
        .prints("are the same");
}

#[test]
fn edited_tables_and_windows_line_ends_pass() {
    let desk = committed();
    desk.edit("results/study/table.tex", "Walk", "Our method");
    for name in ["errors.csv", "stats.json", "manifest.json", "table.md"] {
        let name = format!("results/study/{name}");
        desk.write(&name, desk.read(&name).replace('\n', "\r\n"));
    }
    desk.ok("check study.toml");
    desk.ok("run study.toml");
    let names = desk.files("results/study").into_keys();
    let kept: Vec<_> = names.filter(|name| name.starts_with("edited")).collect();
    assert_eq!(kept, ["edited-1-table.tex"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_path_as_slurm_gets_it_gives_the_same_manifest() {
    let desk = Desk::new();
    desk.write(
        "plans/study.toml",
        STUDY.replace("{ path = \"blobs.csv\" }, ", ""),
    );
    desk.ok("run ./plans/study.toml --out near");
    desk.ok(&format!(
        "run '{}' --out far",
        desk.path("plans/study.toml").display()
    ));
    assert_eq!(
        desk.read("far/manifest.json"),
        desk.read("near/manifest.json")
    );
}

#[test]
fn a_results_folder_is_checked_by_itself_from_anywhere() {
    let desk = Desk::new();
    desk.write("project/plans/study.toml", STUDY);
    desk.write("project/plans/blobs.csv", crate::support::blobs(120));
    let mut run = desk.command("run plans/study.toml --seed 5");
    assert!(
        run.current_dir(desk.path("project"))
            .output()
            .unwrap()
            .status
            .success()
    );
    desk.edit("project/plans/study.toml", "[5, 8]", "[4]");
    desk.write("plans/study.toml", "a namesake");
    desk.ok("check project/results/study").prints("reproduces");
    desk.exits(2, "check project/results")
        .says("a folder with a manifest.json");
    desk.edit("project/plans/blobs.csv", "0.0000,", "0.0001,");
    desk.exits(1, "check project/results/study").prints("hash");
}
