//! Files as people hold them, through `inspect`, `label`, `communities` and `stats`.

use std::collections::HashSet;
use std::fs;
use std::time::{Duration, Instant, UNIX_EPOCH};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use semigraph::data::{DataSet, Line, Note, Place, ReadOptions};
use semigraph::report::labelling::{Extras, write_labels};
use semigraph::report::spreadsheet::{text_cell, to_csv};
use semigraph::{LabelOptions, Labelling};

use crate::support::{Desk, repository};

fn with_samples(folder: &str) -> Desk {
    let desk = Desk::new();
    for entry in fs::read_dir(repository().join("crates/data/tests/samples").join(folder)).unwrap()
    {
        let entry = entry.unwrap();
        desk.write(
            entry.file_name().to_str().unwrap(),
            fs::read(entry.path()).unwrap(),
        );
    }
    desk
}

#[test]
fn inspect_shows_every_column_and_every_line_that_is_no_data() {
    let desk = Desk::new();
    desk.write(
        "pets.csv",
        "Pets\nid,mass,seen,label\nr1,3.5,2024-01-31,cat\n# sold\nr2,9.5,2024-02-01,\n",
    );
    let shown = desk
        .ok("inspect pets.csv")
        .prints("2 rows, 1 feature, 1 labelled");
    shown
        .prints("left out: dates or times  its values")
        .prints("titles on line 1")
        .prints("comments on line 4");
    desk.exits(2, "inspect pets.csv --weight 9")
        .says("--weight");
}

#[test]
fn one_frame_gives_the_same_labels_in_five_formats() {
    let desk = with_samples("frame");
    let expected = desk
        .ok("label frame.csv --method lgc")
        .prints("predicted")
        .stdout;
    for format in ["parquet", "xlsx", "arff", "jsonl"] {
        assert_eq!(
            desk.ok(&format!("label frame.{format} --method lgc"))
                .stdout,
            expected,
            "{format}"
        );
    }
}

#[test]
fn networks_have_their_known_modularity() {
    let desk = with_samples("cases/networks");
    for (file, modularity) in [
        ("calls.csv", "0.382"),
        ("trees.net", "0.452"),
        ("out.bip", "0.500"),
    ] {
        desk.ok(&format!("communities {file}")).says(modularity);
    }
}

#[test]
fn weights_over_many_orders_of_magnitude_do_not_stall_the_mixture() {
    let desk = with_samples("cases/networks");
    let start = Instant::now();
    let found = desk.ok("communities edges-wide-weights.csv --method network-mixture");
    assert!(start.elapsed() < Duration::from_secs(30));
    let groups = found
        .stdout
        .lines()
        .skip(1)
        .map(|line| line.split(',').nth(1));
    assert!(groups.collect::<HashSet<_>>().len() < 20);
}

#[test]
fn scores_are_read_in_any_layout() {
    let desk = with_samples("cases/scores");
    let ranks = |arguments: &str| {
        let json = desk
            .ok(&format!("stats {arguments} --higher-is-better --json"))
            .stdout;
        serde_json::from_str::<serde_json::Value>(&json).unwrap()["mean_ranks"].to_string()
    };
    desk.write(
        "open.csv",
        ",p,q,r\ns,12,11,10\nt,52,51,50\nu,92,91,90\nv,32,31,30\n",
    );
    desk.write("pm.csv", desk.read("pm.csv").replace(',', "\t"));
    desk.exits(2, "stats open.csv").says("--methods columns");
    desk.write(
        "more.csv",
        "method,a,b,c,z\nx,90.1,60.2,30.3,60.2\ny,80.4,50.5,20.9,50.6\nw,70.3,40.1,10.5,40.3\n",
    );
    desk.ok("stats more.csv")
        .says("summaries of the other scores: \"z\"");
    for file in [
        "turned.csv",
        "long.csv",
        "pm.csv",
        "spread.csv",
        "open.csv --methods columns",
    ] {
        assert_eq!(ranks(file), "[1.0,2.0,3.0]", "{file}");
    }
    assert_eq!(ranks("percent_scores.csv"), "[3.0,2.0,1.0]");
}

#[test]
fn an_edited_or_protected_output_is_kept() {
    let desk = with_samples("frame");
    desk.ok("label frame.csv --method lgc --out out.csv");
    desk.ok("label frame.csv --method nearest-neighbour --out out.csv");
    desk.edit("out.csv", "predicted", "corrected");
    desk.exits(2, "label frame.csv --out out.csv")
        .says("--force");
    let mut permissions = desk.path("out.csv").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(desk.path("out.csv"), permissions).unwrap();
    desk.exits(2, "label frame.csv --out out.csv --force")
        .says("write-protected");
    assert!(desk.read("out.csv").contains("corrected"));
    desk.exits(2, "communities frame.csv --out out.gexf")
        .says(".csv");
}

#[test]
fn an_edit_is_noticed_whatever_becomes_of_the_files_time() {
    let desk = with_samples("frame");
    let command = "label frame.csv --method lgc --out out.csv";
    desk.ok(command);
    let written = desk.path("out.csv").metadata().unwrap().modified().unwrap();
    let seconds = written.duration_since(UNIX_EPOCH).unwrap().as_secs();
    desk.edit("out.csv", "predicted", "corrected");
    // As `cp -p` would keep it, and as a file system with a coarse clock would.
    for time in [written, UNIX_EPOCH + Duration::from_secs(seconds)] {
        let file = fs::File::options().write(true).open(desk.path("out.csv"));
        file.unwrap().set_modified(time).unwrap();
        desk.exits(2, command).says("--force");
    }
}

#[cfg(unix)]
#[test]
fn an_interruption_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    let desk = Desk::new();
    let rows = (0..40_000).map(|row| format!("{row}.5,{}\n", ["a", "b", ""][row.min(2)]));
    desk.write(
        "data.csv",
        "x,label\n".to_owned() + &rows.collect::<String>(),
    );
    let is_writing = || {
        let mut entries = fs::read_dir(desk.path(".")).unwrap().flatten();
        entries
            .any(|it| it.path().extension().is_none() && it.metadata().is_ok_and(|it| it.len() > 0))
    };
    // On a busy machine, the signal can come after the end.
    let was_interrupted = (0..10).any(|_| {
        let mut command =
            desk.command("label data.csv --method nearest-neighbour --no-estimate --out out.csv");
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            if is_writing() {
                let signal = format!("kill -INT {}", child.id());
                Command::new("sh").args(["-c", &signal]).status().unwrap();
                break;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        child.wait().unwrap().signal().is_some()
    });
    assert!(was_interrupted);
    assert!(desk.files(".").keys().eq(["data.csv", "out.csv"]));
    assert_eq!(desk.read("out.csv").lines().count(), 40_001);
}

#[test]
fn features_and_direction_reach_commands_and_experiments() {
    let desk = Desk::with(
        "[data]\nsets = [{ path = \"edges.csv\", features = \"people.csv\", directed = true }]\n\
         labelled = 2\nsplits = 1\n[[method]]\nkind = \"lgc\"\n",
    );
    desk.write("edges.csv", "source,target\nann,bo\nbo,cy\ncy,di\n");
    desk.write(
        "people.csv",
        "node,age,label\nann,20,a\nbo,25,a\ncy,61,b\ndi,70,b\ned,33,a\n",
    );
    desk.ok("inspect edges.csv --features people.csv --directed")
        .prints("5 vertices, 3 directed edges, 1 feature, 5 labelled")
        .prints("`--directed=false`")
        .prints("In the file of features");
    desk.exits(
        2,
        "label edges.csv --features people.csv --out people.csv --force",
    )
    .says("never overwritten");
    desk.ok("run study.toml --out out")
        .says("`directed = false`");
    assert_eq!(desk.results("out").data[0].features, Some(1));
}

const NAMES: &str = r#"acid|times_met|% fat|#7|NO|a,b|say "x"|größe|date|user_id|Unnamed: 3"#;
const IDS: &str = r#"#|%|=|é |a,|"|two\nlines |r"#;
const LABELS: &str = r#"cat|Cat|#1|%|01|1\.10|=1\+1|a,b|"|-|none|||"#;

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_line_column_and_label_is_accounted_for(
        names in prop::collection::btree_set(NAMES, 1..4),
        rows in prop::collection::vec((IDS, LABELS, "|||\n|# a remark\n"), 8..20),
        top in "|A title\n\n|# made by hand\n",
    ) {
        let line = |cells: Vec<String>| to_csv([cells.into_iter().map(Into::into)]);
        let header = ["id".into(), "size".into()].into_iter().chain(names.clone()).chain(["label".into()]);
        let (mut text, mut starts, mut given) = (top + &line(header.collect()), Vec::new(), Vec::new());
        for (row, (id, label, before)) in rows.iter().enumerate() {
            let (id, label) = (format!("{id}{row}x"), ["dog", "eel"].get(row).map_or(&**label, |it| it));
            let numbers = (0..=names.len()).map(|column| format!("{}.5", row * (column + 2) % 23));
            text += before;
            starts.push(text.matches('\n').count() + 1);
            text += &line([id.clone()].into_iter().chain(numbers).chain([label.into()]).collect());
            given.push((id, label));
        }
        let desk = Desk::new();
        desk.write("data.csv", &text);
        let set = DataSet::read(&desk.path("data.csv"), &ReadOptions::default()).unwrap();

        let account = set.account.clone();
        prop_assert!(account.parts.iter().map(|it| it.place).eq((1..=names.len() + 3).map(Place::Column)));
        prop_assert_eq!(account.lines.iter().filter(|it| it.1 == Line::Header).count(), 1);
        starts.extend(account.lines.iter().map(|it| it.0));
        starts.sort_unstable();
        prop_assert!(starts.into_iter().eq(1..=text.matches('\n').count()), "{}", text);

        let options = LabelOptions { method: "nearest-neighbour".into(), ..LabelOptions::default() };
        let mut output = Vec::new();
        write_labels(&Labelling::new(set, &options).unwrap(), Extras { overlap: false, scores: false }, &mut output).unwrap();
        let output = String::from_utf8(output).unwrap();
        let statuses = [",given\n", ",predicted\n"].map(|it| output.matches(it).count());
        prop_assert_eq!(statuses[0] + statuses[1], rows.len());
        for (id, mut label) in given.into_iter().filter(|it| !it.1.is_empty()) {
            for note in &account.notes {
                if let Note::MergedLabels(pairs) = note {
                    label = pairs.iter().find(|it| it.0 == label).map_or(label, |it| &it.1);
                }
            }
            let expected = to_csv([[text_cell(&id), text_cell(label), "1".into(), "given".into()]]);
            prop_assert!(output.contains(&expected), "{} in {}", expected, output);
        }
    }
}
