//! A researcher's own splits, scores and rows from elsewhere.

use semigraph::experiment::results::Score;

use crate::support::{Desk, STUDY, blobs};

const SUPPLIED: &str = r#"
data.sets = [{ path = "blobs.csv", splits = "splits.csv" }]
method = [{ kind = "lgc", graph = { k = [3, 20] } }, { kind = "nearest-neighbour" }]
selection.by = "validation"
"#;

/// Two splits of `blobs.csv` that differ in size and leave rows out.
fn splits() -> String {
    let mut text = String::from("split,id,role\n");
    for (split, ends) in [("a", [1, 7, 37, 87]), ("b", [11, 21, 41, 121])] {
        for (role, range) in ["train", "validation", "test"].iter().zip(ends.windows(2)) {
            text.extend((range[0]..range[1]).map(|id| format!("{split},{id},{role}\n")));
        }
    }
    text
}

fn supplied() -> Desk {
    let desk = Desk::with(SUPPLIED);
    desk.write("splits.csv", splits());
    desk
}

#[test]
fn supplied_splits_score_only_their_rows_and_weigh_alike() {
    let desk = supplied();
    desk.ok("run study.toml --out out")
        .prints("2 supplied splits with 6 to 10 labelled")
        .prints("validation error");
    let trials = desk.trials("out");
    let of_stage = |stage: &str| {
        let trials = trials
            .iter()
            .filter(|trial| trial["kind"] == "lgc" && trial["stage"] == stage);
        let counts =
            trials.map(|trial| ["wrong", "tested"].map(|key| trial[key].parse::<f64>().unwrap()));
        counts.collect::<Vec<_>>()
    };
    assert!(
        of_stage("validation")
            .iter()
            .map(|counts| counts[1])
            .eq([30.0, 30.0, 20.0, 20.0])
    );
    let [[first, 50.0], [second, 80.0]] = of_stage("report")[..] else {
        panic!("{trials:?}")
    };
    let error = desk.cell("out", "lgc", "blobs").error.unwrap();
    assert!((error - 50.0 * (first / 50.0 + second / 80.0)).abs() < 1e-4);
    desk.ok("check out");
    desk.edit("splits.csv", "b,120,test\n", "");
    desk.exits(1, "check out").prints("supplied");
    desk.ok("run study.toml --out out").says(" 2 to compute");
}

#[test]
fn numbered_splits_keep_their_numbers_in_the_outputs() {
    let desk = Desk::with(&format!("{SUPPLIED}output.predictions = true"));
    for (names, expected) in [(["7,", "0,"], ["7", "0"]), (["7,", "b,"], ["1", "2"])] {
        let text = splits().replace("a,", names[0]).replace("b,", names[1]);
        desk.write("splits.csv", text);
        desk.ok("run study.toml --out out");
        for rows in [desk.trials("out"), desk.parquet("out/predictions.parquet")] {
            let ends = [0, rows.len() - 1].map(|at| rows[at]["split"].as_str());
            assert_eq!(ends, expected);
        }
    }
}

#[test]
fn splits_read_alike_as_people_save_them() {
    let desk = supplied();
    desk.ok("run study.toml --out out");
    let saved = splits()
        .replace(',', "; ")
        .replace('\n', "\r\n\r\n")
        .to_uppercase();
    for text in [
        format!("\u{feff}My splits\r\n{saved};;\r\n"),
        format!("\u{feff}{}", splits().replace(',', "\t")),
        splits()
            .replace(",t", ".0,t")
            .replace("b,11.0,", "# The second file\nsplit,id,role\nb,11,"),
    ] {
        desk.write("splits.csv", text);
        desk.ok("run study.toml --out out").says(" 0 to compute");
    }
}

#[test]
fn a_mistake_in_the_splits_is_named_with_its_line() {
    for (old, new, message) in [
        (
            "a,1,train",
            "a,0,train",
            "line 2: there is no row `0`; use a number from 1",
        ),
        (
            "a,2,train",
            "a,1,test",
            "line 3: row `1` is in split a already, on line 2",
        ),
        (
            "a,1,train",
            "\r\n\r\na,1,learn",
            "line 4: \"learn\" is no role",
        ),
        ("a,1,train", "c,1,train", "split c has no test row"),
        (
            "a,1,train",
            "c,1,train\nc,2,test",
            "split c of blobs has no validation rows",
        ),
        ("role", "part", "`split`, `id` and `role`"),
    ] {
        let desk = supplied();
        desk.edit("splits.csv", old, new);
        desk.exits(2, "run study.toml").says(message);
    }
}

#[test]
fn exported_splits_give_the_same_numbers() {
    let desk = Desk::with(&STUDY.replace(", \"Iris\"", ""));
    desk.ok("run study.toml --out drawn");
    desk.ok("export study.toml --out data");
    assert_eq!(desk.read("data/blobs-features.csv").lines().count(), 120);
    assert!(desk.read("data/blobs-graph-3.mtx").contains("\n120 120 "));
    desk.edit("study.toml", "labelled = 12\nsplits = 3", "");
    desk.edit(
        "study.toml",
        "csv\" }",
        "csv\", splits = \"data/blobs-splits.csv\" }",
    );
    desk.ok("run study.toml --out supplied");
    assert_eq!(
        desk.read("drawn/errors.csv"),
        desk.read("supplied/errors.csv")
    );
}

#[test]
fn other_scores_follow_from_the_predictions_and_leave_the_errors() {
    let desk = Desk::with(STUDY);
    desk.ok("run study.toml --out out");
    let errors = desk.read("out/errors.csv");
    let more = "[compare]\nscore = \"balanced-accuracy\"\nalso = [\"macro-f1\", \"auc\", \"seconds\"]\nrope = 1\n[output]\npredictions = true";
    desk.write("study.toml", format!("{STUDY}{more}"));
    desk.ok("run study.toml --out out")
        .says(" 24 to compute")
        .prints("Macro-F1")
        .prints("Seconds")
        .prints("Bayesian");
    assert_eq!(desk.read("out/errors.csv"), errors);
    let cell = desk.cell("out", "Near", "blobs");
    let misses = cell
        .confusion
        .iter()
        .filter(|count| Some(count.0) != count.1);
    assert_eq!(misses.map(|count| count.2).sum::<u64>(), cell.wrong);

    let predictions = desk.parquet("out/predictions.parquet");
    let recall = |split: usize, label: &str| {
        let wanted = ["Near", "blobs", &split.to_string(), label].map(String::from);
        let rows = predictions.iter().filter(|row| {
            ["method", "column", "split", "label"].map(|key| &row[key]) == wanted.each_ref()
        });
        rows.clone().filter(|row| row["predicted"] == label).count() as f64 / rows.count() as f64
    };
    let sum: f64 = (1..=3)
        .map(|split| recall(split, "cat") + recall(split, "dog"))
        .sum();
    assert!((cell.scores[&Score::BalancedAccuracy].value - 100.0 * sum / 6.0).abs() < 1e-4);
    assert!(desk.read("out/report.html").contains("Confusion matrices"));
    assert!(
        desk.read("out/macro-f1.csv")
            .starts_with("method,blobs,Iris\nWalk,")
    );
    desk.ok("check out");
    desk.ok("stats out/auc.csv").says("pass --higher-is-better");
}

#[test]
fn unreached_rows_follow_the_rule() {
    for (rule, wrong) in [("wrong", 3), ("majority", 2), ("nearest", 1)] {
        let desk = Desk::with(&format!(
            r#"data = {{ sets = [{{ path = "blobs.csv" }}], given = [1, 2, 3] }}
            method = [{{ kind = "lgc", graph = {{ k = 1 }} }}]
            compare.unreached = "{rule}""#
        ));
        desk.write(
            "blobs.csv",
            "x,label\n0.5,a\n1,a\n10,b\n10.5,b\n50,b\n51,b\n53.5,a\n",
        );
        desk.ok("run study.toml --out out");
        let cell = desk.cell("out", "lgc", "blobs");
        assert_eq!((cell.unreached, cell.wrong), (3, wrong), "{rule}");
    }
}

#[test]
fn imported_scores_are_a_row_with_a_spread_and_a_paired_test() {
    let desk = Desk::with(&format!(
        "{STUDY}[compare]\nimported = \"theirs.csv\"\ncontrol = \"Near\""
    ));
    let lines =
        "Method,Data set,Split,Accuracy\nTheirs,iris,1,20\nTheirs,iris,2,21\nTheirs,iris,3,22\n";
    desk.write("theirs.csv", lines);
    desk.ok("run study.toml --out out")
        .prints("Theirs [i]")
        .prints("79.00[w]");
    assert!(
        desk.read("out/intervals.csv")
            .contains("Theirs,Iris,79.0000,76.5159,81.4841,Near,")
    );
    desk.ok("check out");
    desk.edit("theirs.csv", "Theirs,iris,2,21\n", "");
    desk.exits(2, "run study.toml")
        .says("no score for split 2 of Iris");
}

#[test]
fn quoted_fractions_need_their_unit_and_accuracies_can_be_quoted() {
    let desk = Desk::with(&format!("{STUDY}[compare]\npublished = \"paper.csv\""));
    desk.write("paper.csv", "method,blobs,Iris\nOurs,0.75,0.9\n");
    desk.exits(2, "run study.toml").says("unit = \"fraction\"");
    desk.edit(
        "study.toml",
        "\"paper.csv\"",
        r#"{ path = "paper.csv", unit = "fraction", score = "accuracy" }"#,
    );
    desk.ok("run study.toml --out out");
    assert!(
        desk.read("out/errors.csv")
            .ends_with("Ours,25.0000,10.0000\n")
    );
}

/// What the tables of this `[data]` say, without their line breaks.
fn said(desk: &Desk, data: &str, file: &str) -> String {
    desk.write(
        "study.toml",
        format!("[[method]]\nkind = \"nearest-neighbour\"\n[data]\n{data}"),
    );
    desk.ok("run study.toml --out out");
    desk.read(&format!("out/{file}"))
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn captions_give_the_budget_and_notes_give_the_protocol() {
    let desk = Desk::new();
    for file in ["table.tex", "table.md", "critical-difference.tex"] {
        assert!(
            said(
                &desk,
                "sets = [\"Iris\", \"BreastCancer\"]\nlabelled = \"3 per class\"",
                file
            )
            .contains("3 per class")
        );
    }
    let curve = "sets = [\"BCI\"]\nlabelled = [10, 20]\n[curve]\nover = \"labelled\"";
    assert!(
        said(&desk, curve, "curve.tex")
            .contains("Official splits are used for BCI 10, and seeded draws elsewhere")
    );
}

#[test]
fn shipped_sets_take_scaling_and_tables_say_what_was_scaled() {
    let desk = Desk::new();
    desk.write(
        "wide.csv",
        blobs(120)
            .replace(",cat", "e4,cat")
            .replace(",dog", "e4,dog"),
    );
    let sets = r#"sets = ["Wine", { name = "Scaled", set = "Wine", scaling = "standard" }, { path = "wide.csv" }]"#;
    let table = said(
        &desk,
        &format!("{sets}\nlabelled = \"3 per class\""),
        "table.md",
    );
    assert!(table.contains("of Scaled and wide were standardised, and those of Wine were not"));
    let error = |column| desk.cell("out", "nearest-neighbour", column).error.unwrap();
    assert!(error("Scaled") < error("Wine") - 10.0);
}

#[test]
fn a_time_includes_the_graph() {
    let desk = Desk::with(
        r#"data = { sets = ["USPS"], labelled = 20, splits = 1 }
        compare.score = "seconds"
        method = [{ name = "graph", kind = "particles", visits = 1 }, { name = "again", kind = "particles", visits = 1, lambda = 0.3 }]"#,
    );
    desk.ok("run study.toml --out out")
        .prints("its graph included");
    // The neighbours of 1,500 rows of 241 features take 270 million multiplications, and each row pays for them.
    for row in ["graph", "again"] {
        assert!(desk.cell("out", row, "USPS").scores[&Score::Seconds].value > 0.002);
    }
}
