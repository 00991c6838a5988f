use std::fs;

use crate::support::{Desk, STUDY};

#[test]
fn a_foreign_file_is_never_overwritten() {
    for name in ["errors.csv", "manifest.json", "report.html"] {
        let desk = Desk::with(STUDY);
        desk.write(&format!("out/{name}"), "{\"mine\": true}");
        desk.exits(2, "run study.toml --out out")
            .says(name)
            .says("--out");
        assert_eq!(
            (
                desk.read(&format!("out/{name}")).as_str(),
                desk.computed("out")
            ),
            ("{\"mine\": true}", 0)
        );
    }
}

#[test]
fn other_files_stay_and_outdated_figures_go() {
    let desk = Desk::with(STUDY);
    desk.write("out/notes.svg", "mine");
    desk.ok("run study.toml --out out");
    let with_search = desk.files("out").len();
    // As in a clone, which has the manifest but not the store.
    fs::remove_dir_all(desk.path("out/store")).unwrap();
    desk.edit("study.toml", "[0.2, 0.6]", "0.2");
    desk.ok("run study.toml --out out");
    assert_eq!(
        (desk.files("out").len(), desk.read("out/notes.svg").as_str()),
        (with_search - 3, "mine")
    );
}

#[test]
fn an_edited_table_is_kept_under_another_name() {
    let desk = Desk::with(STUDY);
    desk.ok("run study.toml --out out");
    let original = desk.read("out/table.tex");
    desk.write("out/table.tex", "my caption");
    desk.ok("run study.toml --out out")
        .says("edited-1-table.tex");
    assert_eq!(
        (
            desk.read("out/table.tex"),
            desk.read("out/edited-1-table.tex")
        ),
        (original, "my caption".into())
    );
}

#[test]
fn stats_rewrites_its_own_folder_but_not_a_runs() {
    let desk = Desk::with(STUDY);
    desk.ok("run study.toml --out out");
    let before = desk.files("out");
    desk.exits(2, "stats out/errors.csv --out out");
    assert_eq!(desk.files("out"), before);
    desk.ok("stats out/errors.csv --out paper");
    desk.ok("stats out/errors.csv --out paper --alpha 0.1");
    assert!(
        ["table.tex", "critical-difference.svg"]
            .iter()
            .all(|&name| desk.files("paper").contains_key(name))
    );
}

#[test]
fn new_writes_a_runnable_file_and_overwrites_none() {
    let desk = Desk::new();
    desk.ok("new studies/first.toml");
    desk.ok("run studies/first.toml --dry-run")
        .prints("Particles");
    desk.write("mine.toml", "mine");
    desk.exits(2, "new mine.toml").says("exists already");
    assert_eq!(desk.read("mine.toml"), "mine");
}

#[test]
fn a_damaged_manifest_in_a_clone_is_named_as_the_cause() {
    let desk = Desk::with(STUDY);
    desk.ok("run study.toml --out out");
    fs::remove_dir_all(desk.path("out/store")).unwrap();
    desk.edit("out/manifest.json", "{", "<<<<<<< HEAD");
    desk.exits(2, "run study.toml --out out")
        .says("manifest.json: it is damaged");
}

/// NFS without a lock daemon answers ENOLCK, and Lustre or DVS without locks 38 or 524.
#[cfg(target_os = "linux")]
#[test]
fn a_file_system_without_locks_is_no_obstacle() {
    for code in [37, 38, 524] {
        let desk = Desk::with(STUDY);
        let source = format!(
            "#include <errno.h>\n#include <stdio.h>\nint flock(int file, int how) {{ fputs(\"no locks\", stderr); errno = {code}; return -1; }}"
        );
        desk.write("lockless.c", source);
        let mut compiler = std::process::Command::new("cc");
        compiler.args(["-shared", "-fPIC", "lockless.c", "-o", "lockless.so"]);
        assert!(
            compiler
                .current_dir(desk.path(""))
                .status()
                .unwrap()
                .success()
        );
        let mut run = desk.command("run study.toml");
        run.env("LD_PRELOAD", desk.path("lockless.so"));
        crate::support::Ran::from(run.output().unwrap())
            .with_status(0)
            .says("no locks")
            .says("Wrote");
    }
}
