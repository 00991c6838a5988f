use crate::support::{Desk, Ran, STUDY};

#[test]
fn shards_split_the_work_and_gather_to_a_local_runs_files() {
    for study in [STUDY.to_owned(), STUDY.replace("by = \"test\"", "")] {
        let desk = Desk::with(&study);
        desk.ok("run study.toml --out local");
        std::thread::scope(|scope| {
            for shard in 1..=3 {
                let desk = &desk;
                scope
                    .spawn(move || desk.ok(&format!("run study.toml --out out --shard {shard}/3")));
            }
        });
        assert!(desk.files("out").is_empty());
        assert_eq!(
            (desk.computed("out"), desk.store_logs("out").len()),
            (desk.computed("local"), 3)
        );
        desk.ok("run study.toml --out out").says(" 0 to compute");
        assert_eq!(desk.files("out"), desk.files("local"));
    }
}

#[test]
fn a_shard_counts_from_one() {
    for shard in ["0/2", "3/2", "2"] {
        Desk::with(STUDY)
            .exits(2, &format!("run study.toml --shard {shard}"))
            .says("from 1 to N");
    }
}

/// Runs each job at once, but loses the second shard. Like the real one, it prints no id under
/// `--quiet`, and under `--wait` exits as the job did.
#[cfg(unix)]
const SBATCH: &str = r#"#!/bin/sh
script=$(cat)
printf '%s\n' "$@" >> options
case "$*" in
  *--array=1-3*) for task in 1 3; do (cd /; SLURM_ARRAY_TASK_ID=$task sh -c "$script" >&2); done; id='41;east'; status=1 ;;
  *) (cd /; sh -c "$script" >&2); id=42; status=${LAST_JOB_STATUS:-0} ;;
esac
case " $* " in *" --quiet "* | *" -Q "*) ;; *) echo "$id" ;; esac
case " $* " in *" --wait "* | *" -W "*) exit $status ;; esac
"#;

/// A command that finds [`SBATCH`] first.
#[cfg(unix)]
fn on_a_cluster(desk: &Desk, arguments: &str) -> std::process::Command {
    use std::os::unix::fs::PermissionsExt;

    desk.write("bin/sbatch", SBATCH);
    std::fs::set_permissions(desk.path("bin/sbatch"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!(
        "{}:{}",
        desk.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let mut command = desk.command(arguments);
    command.env("PATH", path);
    command
}

#[cfg(unix)]
#[test]
fn options_that_concern_one_job_reach_only_that_one() {
    let submit = |options: &str, last_status: &str| {
        let desk = Desk::with(STUDY);
        let mut command = on_a_cluster(
            &desk,
            &format!("run study.toml --slurm 3 --sbatch '{options}'"),
        );
        let ran = Ran::from(
            command
                .env("LAST_JOB_STATUS", last_status)
                .output()
                .unwrap(),
        );
        let given = std::fs::read_to_string(desk.path("options")).unwrap_or_default();
        let jobs: Vec<String> = given
            .split("--parsable\n")
            .skip(1)
            .map(String::from)
            .collect();
        (ran, jobs)
    };
    for options in [
        "--array=1-3%2 --quiet --wait --clusters=west,east",
        "-a 1-3%2 -QW -M west,east",
    ] {
        let (ran, jobs) = submit(options, "0");
        assert_eq!(ran.with_status(0).stdout, "");
        assert!(jobs[0].ends_with("west,east\n--array=1-3%2\n"), "{jobs:?}");
        assert!(
            jobs[1].ends_with("west,east\n--clusters=east\n--wait\n--dependency=afterany:41\n"),
            "{jobs:?}"
        );
        assert!(!jobs[1].contains("1-3"), "{jobs:?}");
    }
    submit("--wait", "3")
        .0
        .with_status(1)
        .says("job 42, which writes the tables, failed");
    let (ran, jobs) = submit("--array=1-4%2", "0");
    ran.with_status(2).says("write --array=1-3%2");
    assert!(jobs.is_empty());
}

#[cfg(unix)]
#[test]
fn slurm_gets_an_array_and_a_last_job_that_makes_up_for_a_lost_shard() {
    let desk = Desk::with(STUDY);
    let out = "it's $(exit 1); 100%j";
    let mut command = on_a_cluster(
        &desk,
        "run study.toml --seed 5 --slurm 3 --sbatch '--time=10 --comment=\"a b\"'",
    );
    Ran::from(command.args(["--out", out]).output().unwrap())
        .with_status(0)
        .prints("job array 41")
        .prints("job 42");

    let options = desk.read("options");
    assert_eq!(options.matches("--time=10\n--comment=a b\n").count(), 2);
    assert!(
        options.contains("100%%j/store/slurm-%A_%a.out")
            && options.ends_with("--dependency=afterany:41\n")
    );
    desk.ok("run study.toml --seed 5 --out local");
    assert_eq!(
        (desk.files(out), desk.computed(out)),
        (desk.files("local"), desk.computed("local"))
    );
}

#[test]
fn without_slurm_the_error_names_the_alternative() {
    let desk = Desk::with(STUDY);
    Ran::from(
        desk.command("run study.toml --slurm 2")
            .env("PATH", "")
            .output()
            .unwrap(),
    )
    .with_status(1)
    .says("--shard");
}
