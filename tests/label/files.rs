//! Where the output may and may not go.

use std::fs::{
    File, {self},
};

use super::{PETS, desk};
use crate::support::Ran;

#[test]
fn the_input_is_never_overwritten_under_any_name() {
    let desk = desk(PETS);
    desk.write("folder/known.csv", "cat\n");
    fs::hard_link(desk.path("data.csv"), desk.path("hard.csv")).unwrap();
    let mut names = vec![
        "data.csv",
        "./folder/../data.csv",
        "hard.csv",
        "folder/known.csv",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("data.csv", desk.path("soft.csv")).unwrap();
        names.push("soft.csv");
    }
    for name in names {
        for flag in [
            "--out",
            "--suspects-out",
            "--suggest-out",
            "--picture",
            "--json",
            "--save",
        ] {
            let command = format!("label data.csv --labels folder/known.csv --force {flag} {name}");
            desk.exits(2, &command).says("never overwritten");
        }
    }
    let data = || {
        File::options()
            .read(true)
            .append(true)
            .open(desk.path("data.csv"))
            .unwrap()
    };
    let through_input = desk
        .command("label - --force --out data.csv")
        .stdin(data())
        .output();
    let through_output = desk.command("label data.csv").stdout(data()).output();
    for output in [through_input, through_output] {
        Ran::from(output.unwrap())
            .with_status(2)
            .says("never overwritten");
    }
    assert_eq!(desk.read("data.csv"), PETS);
}

#[test]
fn an_earlier_output_is_replaced_and_another_file_only_by_force() {
    let desk = desk(PETS);
    let labels = desk.ok("label data.csv").stdout;
    for _ in 0..2 {
        assert_eq!(
            desk.ok("label data.csv --out new.csv --picture new.svg")
                .stdout,
            ""
        );
        assert_eq!(desk.read("new.csv"), labels);
    }
    desk.write("mine.csv", "id,label,confidence,status,notes\n");
    desk.exits(2, "label data.csv --out mine.csv")
        .says("--force");
    assert!(desk.read("mine.csv").ends_with("notes\n"));
    desk.ok("label data.csv --out mine.csv --force");
    assert_eq!(desk.read("mine.csv"), labels);
}

#[test]
fn a_failure_leaves_the_folder_as_it_was() {
    let desk = desk(PETS);
    desk.ok("label data.csv --out new.csv");
    let before = desk.files(".");
    desk.exits(
        2,
        "label data.csv --out new.csv --picture new.svg --method lgc --set k=99",
    );
    assert_eq!(desk.files("."), before);
}

#[test]
fn an_unfit_place_is_refused_before_the_data_is_read() {
    let desk = desk(PETS);
    for (flags, advice) in [
        ("--out absent/new.csv", "cannot write in its folder"),
        ("--out .", "folder"),
        ("--out new.sav", "end its name with .csv"),
        ("--picture new.png", "end its name with .svg"),
        ("--out new.csv --suggest-out ./new.csv", "its own file"),
        ("--suggest-out -", "its own file"),
    ] {
        desk.exits(2, &format!("label absent.csv {flags}"))
            .says(advice);
    }
}

#[test]
fn standard_input_gives_the_same_labels() {
    let desk = desk(PETS);
    let piped = desk
        .command("label -")
        .stdin(File::open(desk.path("data.csv")).unwrap())
        .output();
    assert_eq!(
        Ran::from(piped.unwrap()).with_status(0).stdout,
        desk.ok("label data.csv").stdout
    );
}
