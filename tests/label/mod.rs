//! `semigraph label`.

mod cases;
mod edge_cases;
mod files;
mod job;
mod models;
mod suspects;
pub mod trust;

use semigraph::data::{DataSet, Shipped};
use semigraph::graph::{Features, Input, Row};
use semigraph::{LabelOptions, Labelling};
use semigraph_methods::CLASSIFIERS;

use crate::support::{Desk, Ran};

/// Two clear groups with one label each.
const PETS: &str = "weight,label\n3.1,cat\n3.4,\n4.2,\n25.0,\n27.5,\n31.2,dog\n";

fn desk(data: &str) -> Desk {
    let desk = Desk::new();
    desk.write("data.csv", data);
    desk
}

/// One column of a CSV text that has no quoted fields.
fn column<'a>(csv: &'a str, name: &str) -> Vec<&'a str> {
    let mut lines = csv.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let at = lines.next().unwrap().iter().position(|&head| head == name);
    lines.map(|fields| fields[at.unwrap()]).collect()
}

fn numbers(csv: &str, name: &str) -> Vec<f64> {
    column(csv, name)
        .iter()
        .map(|text| text.parse().unwrap())
        .collect()
}

fn json(desk: &Desk, name: &str) -> serde_json::Value {
    serde_json::from_str(&desk.read(name)).unwrap()
}

/// Iris as CSV, with the label that `label` makes of each row's index and class.
fn iris(label: impl Fn(usize, &str) -> String) -> String {
    let set = Shipped::find("Iris").unwrap().load();
    let Some(features) = set.input.features() else {
        unreachable!()
    };
    let line = |row: usize| {
        let Row::Dense([a, b, c, d]) = features.row(row) else {
            unreachable!()
        };
        let class = &set.classes[set.labels[row].unwrap() as usize];
        format!("{a},{b},{c},{d},{}\n", label(row, class))
    };
    (0..150)
        .map(line)
        .fold("a,b,c,d,species\n".into(), |text, line| text + &line)
}

fn iris_with_every(step: usize) -> String {
    iris(|row, class| {
        if row % step == 0 {
            class.into()
        } else {
            String::new()
        }
    })
}

impl Ran {
    /// Standard error on one line.
    fn summary(&self) -> String {
        self.stderr.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// As `says`, wherever the summary's lines break.
    #[track_caller]
    fn reports(self, text: &str) -> Self {
        assert!(
            self.summary().contains(text),
            "no `{text}` in:\n{}",
            self.stderr
        );
        self
    }
}

#[test]
fn text_labels_come_back_unchanged_beside_the_new_ones() {
    let ran = desk(PETS)
        .ok("label data.csv")
        .reports("each class has only one label");
    let csv = &ran.stdout;
    assert!(csv.starts_with("id,label,confidence,status,score_cat,score_dog\n1,cat,1,given,"));
    assert_eq!(column(csv, "id"), ["1", "2", "3", "4", "5", "6"]);
    assert_eq!(
        column(csv, "label"),
        ["cat", "cat", "cat", "dog", "dog", "dog"]
    );
    assert_eq!(column(csv, "status")[1..5], ["predicted"; 4]);
}

#[test]
fn every_method_labels_every_row_of_a_tiny_and_a_real_table() {
    for data in [PETS, &iris_with_every(10)] {
        let desk = desk(data);
        for kind in CLASSIFIERS.iter() {
            let name = kind.name;
            let output = desk
                .command(&format!("label data.csv --folds 2 --method {name}"))
                .output();
            let ran = Ran::from(output.unwrap());
            if ran.status == Some(2) && ran.stderr.contains("network") {
                continue;
            }
            let csv = ran.with_status(0).stdout;
            assert_eq!(csv.lines().count(), data.lines().count(), "{name}");
            assert!(!column(&csv, "label").contains(&""), "{name}");
            assert!(
                numbers(&csv, "confidence").iter().all(|&value| value > 0.0),
                "{name}"
            );
            for line in csv.lines().skip(1) {
                let total: f64 = line
                    .split(',')
                    .skip(4)
                    .map(|score| score.parse::<f64>().unwrap())
                    .sum();
                assert!((total - 1.0).abs() < 1e-5, "{name}: {line}");
            }
        }
    }
}

#[test]
fn settings_reach_the_method_and_its_graph() {
    let desk = desk(&iris_with_every(10));
    let run = |settings: &str| desk.ok(&format!("label data.csv --method lgc {settings}"));
    let usual = run("").reports("k=10").reports("connect=true");
    let short = run("--set k=5").reports("k=5");
    assert_ne!(short.stdout, usual.stdout);
    assert_eq!(short.stdout, run("--set graph.k=5").stdout);
    assert_ne!(
        run("--set alpha=.5").reports("alpha=0.5").stdout,
        usual.stdout
    );
    run("--set graph.kind=rbf --set scale=2").reports("rbf (");
}

#[test]
fn a_switch_that_is_unlisted_while_off_can_be_set_either_way() {
    let desk = desk(&iris_with_every(10));
    let run = |settings: &str| desk.ok(&format!("label data.csv --method modularity {settings}"));
    assert_eq!(run("--set pool=false").stdout, run("").stdout);
    run("--set pool=true").reports("pool=true");
}

#[test]
fn a_wrong_setting_is_refused_with_its_fix() {
    let desk = desk(PETS);
    for (arguments, advice) in [
        ("--method poison", "did you mean `poisson`?"),
        ("--method lgc --set alpa=0.5", "did you mean `alpha`?"),
        ("--method lgc --set alpha", "KEY=VALUE"),
        ("--method lgc --set alpha=2", "below 1"),
        ("--method lgc --set k=9", "from 1 to 5"),
        ("--method lgc --set k=2 --set graph.k=3", "set twice"),
        ("--method lgc --set graph.kind=rfb", "`rbf`"),
        ("--method lgc --set radius=1", "--set graph.kind=epsilon"),
        ("--method lgc --set sigma=1", "--set weights=gaussian"),
        ("--method poisson --set alpha=0.5", "it goes with `--method"),
        ("--method nearest-neighbour --set k=3", "takes a graph"),
    ] {
        desk.exits(2, &format!("label data.csv {arguments}"))
            .says(advice);
    }
}

#[test]
fn the_readers_advice_names_flags() {
    desk("a,b\n1,2\n3,4\n")
        .exits(2, "label data.csv --format table")
        .says("--label");
}

#[test]
fn formulas_stay_text_and_numbers_stay_numbers() {
    let rows = "=cmd(),0.1,-1\n@b,0.2,\n\"c,\"\"d\",5.0,+1\n-7,5.2,\ne,9.1,=1+1\nf,9.4,\n";
    let desk = desk(&format!("name,x,label\n{rows}"));
    let csv = desk.ok("label data.csv --id name --no-scores").stdout;
    let starts = [
        "id,label,confidence,status",
        "'=cmd(),-1,",
        "'@b,-1,",
        "\"c,\"\"d\",+1,",
        "-7,+1,",
        "e,'=1+1,",
        "f,'=1+1,",
    ];
    for (line, start) in csv.lines().zip(starts) {
        assert!(line.starts_with(start), "{line}");
    }
    assert!(!csv.contains("score_"));
}

#[test]
fn one_class_is_refused() {
    let desk = desk(&PETS.replace("dog", "cat"));
    desk.exits(2, "label data.csv")
        .says("every given label is `cat`");
}

#[test]
fn a_table_without_blanks_gets_an_estimate_and_a_hint() {
    let desk = desk(&iris(|row, class| {
        if row % 3 == 0 { class } else { "-1" }.into()
    }));
    let ran = desk
        .ok("label data.csv --label species")
        .reports("--unlabelled")
        .reports("of 150 given labels");
    assert_eq!(column(&ran.stdout, "status"), ["given"; 150]);
    desk.ok("label data.csv --label species --unlabelled -1")
        .reports("100 rows predicted");
}

#[test]
fn more_scores_than_memory_holds_are_refused() {
    let rows = 1_000_000;
    let features = Features::dense(rows, 1, (0..rows).map(|row| row as f64).collect()).unwrap();
    let set = DataSet {
        labels: (0..rows as u32).map(Some).collect(),
        classes: vec![String::new(); rows],
        ..DataSet::unlabelled(Input::from(features))
    };
    let message = Labelling::new(set, &LabelOptions::default())
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("TB of memory") && message.contains("merge classes"),
        "{message}"
    );
}

#[test]
fn hundreds_of_classes_keep_the_summary_short() {
    let line = |row: usize| {
        let label = if row.is_multiple_of(2) {
            format!("c{row}")
        } else {
            String::new()
        };
        format!("{},{label}\n", row / 2 * 10 + row % 2)
    };
    let desk = desk(
        &(0..600)
            .map(line)
            .fold("x,label\n".into(), |text: String, line| text + &line),
    );
    let ran = desk.ok("label data.csv --method label-propagation --picture view.svg");
    let labels = column(&ran.stdout, "label");
    assert!(labels.chunks(2).all(|pair| pair[0] == pair[1]));
    assert!(ran.stderr.lines().count() < 15, "{}", ran.stderr);
    assert!(desk.read("view.svg").contains("smaller classes (265)"));
}

#[test]
fn the_seed_matters_and_the_threads_do_not() {
    let desk = desk(&iris_with_every(5));
    let run = |flags: &str| {
        let ran = desk.ok(&format!("label data.csv --method pcc --folds 3 --suspects --suggest 5 --picture view.svg {flags}"));
        (ran.stdout, ran.stderr, desk.read("view.svg"))
    };
    let first = run("--threads 1");
    assert!(first == run("--threads 2") && first == run("--threads 7"));
    assert_ne!(first.0, run("--seed 2").0);
}

#[test]
fn suspects_and_suggestions_are_named_and_written() {
    let desk = desk(&iris(|row, class| match row {
        20 => "virginica".into(),
        _ if row % 4 == 0 => class.into(),
        _ => String::new(),
    }));
    let ran = desk.ok("label data.csv --suspects-out wrong.csv --suggest 7 --suggest-out next.csv");
    assert!(
        desk.read("wrong.csv")
            .starts_with("id,label,alternative,suspicion\n21,virginica,setosa,")
    );
    let next = desk.read("next.csv");
    assert_eq!(next.lines().count(), 1 + 7);
    assert!(
        numbers(&next, "id")
            .iter()
            .all(|id| (id - 1.0) % 4.0 != 0.0)
    );
    ran.reports("first: 21 (")
        .reports(&column(&next, "id").join(", "));
    assert!(
        !desk.ok("label data.csv").stderr.contains("Estimated"),
        "one estimate only"
    );
    desk.ok("label data.csv --no-estimate")
        .reports("No estimate: it was skipped");
}

#[test]
fn the_picture_keeps_names_as_text() {
    let desk = desk(&PETS.replace("cat", "<script>&"));
    desk.ok("label data.csv --picture view.svg");
    let svg = desk.read("view.svg");
    assert!(
        svg.contains("&lt;script&gt;&amp;") && !svg.contains("<script") && !svg.contains("NaN")
    );
}

#[test]
fn the_overlap_is_a_column_on_request() {
    let desk = Desk::new();
    desk.write("edges.csv", "source,target\na,b\nb,c\nc,d\nd,e\nx,y\n");
    desk.write("known.csv", "node,label\na,left\ne,right\n");
    let command = "label edges.csv --labels known.csv --method pcc-fuzzy --overlap --out out.csv";
    desk.ok(&format!("{command} --no-scores"));
    assert!(
        desk.read("out.csv")
            .starts_with("id,label,confidence,status,overlap\n")
    );
    desk.ok(command);
    let out = desk.read("out.csv");
    let [overlap, left, right] =
        ["overlap", "score_left", "score_right"].map(|name| numbers(&out, name));
    for row in 0..5 {
        let ratio = left[row].min(right[row]) / left[row].max(right[row]);
        assert!((overlap[row] - ratio).abs() < 1e-5, "{out}");
    }
    assert!(
        overlap[0] < 0.1 && overlap[2] > 0.8 && overlap[5] == 1.0,
        "{out}"
    );
}
