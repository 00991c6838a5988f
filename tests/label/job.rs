//! A labelling job from start to end: filled tables, rounds of suggestions, rare classes.

use semigraph::data::{DataSet, ReadOptions};

use super::{column, desk, iris, iris_with_every, json, numbers};
use crate::support::{Desk, blobs};

const ORDERS: &str = "\
code,when,status,weight,note,kind
007,2024-01-05,open,3.10,\"a, \"\"b\"\"\",cat
008,2024-01-06,shut,3.40,=1+1,
009,2024-01-07,open,4.20,,cat
010,2024-01-08,open,25.00,x,
011,2024-01-09,shut,27.50,y,dog
012,2024-01-10,open,31.20,z,dog
";
const FILL: &str = "label data.csv --id code --label kind --ignore note --ignore status --fill";

#[test]
fn a_filled_table_keeps_every_cell_as_it_was_written() {
    let filled = desk(ORDERS).ok(FILL).stdout;
    let expected = ORDERS.replace("=1+1,", "'=1+1,cat").replace("x,", "x,dog");
    assert!(filled.starts_with("code,when,status,weight,note,kind,confidence,status_2\n"));
    assert_eq!(filled.lines().count(), 7);
    for (line, start) in filled.lines().zip(expected.lines()) {
        assert!(line.starts_with(start), "{line}");
    }
    assert!(filled.ends_with("z,dog,1,given\n"));
}

#[test]
fn a_filled_table_in_any_format_reads_back_with_the_given_labels_alone() {
    let desk = desk(ORDERS);
    let first = desk.ok(FILL).stdout;
    for extension in ["csv", "tsv", "jsonl", "parquet", "xlsx"] {
        desk.ok(&format!("{FILL} --out filled.{extension}"));
        let again = desk.ok(&FILL.replace("data.csv", &format!("filled.{extension}")));
        let again = again.reports("4 labelled in 2 classes").stdout;
        assert_eq!(again.lines().next(), first.lines().next(), "{extension}");
        let ends = |csv: &str| {
            csv.lines()
                .map(|line| line.rsplitn(4, ',').take(3).collect())
                .collect::<Vec<String>>()
        };
        assert_eq!(ends(&again), ends(&first), "{extension}");
        assert!(again.contains("\n007,2024-01-05,open,3.1"), "{again}");
        desk.ok(&format!("{FILL} --labels filled.{extension}"))
            .reports("4 labelled in 2 classes");
    }
    let rows = desk.parquet("filled.parquet");
    assert_eq!(
        [&rows[1]["code"], &rows[1]["weight"], &rows[1]["note"]],
        ["008", "3.4", "=1+1"]
    );
    desk.ok("label data.csv --label kind --ignore note --out plain.parquet");
    assert_eq!(desk.parquet("plain.parquet")[5]["score_dog"], "1.0");
}

#[test]
fn a_table_with_decimal_commas_is_filled_with_them() {
    let desk = desk("weight;label\n3,1;cat\n3,4;\n9,5;\n25,0;\n31,2;dog\n");
    let filled = desk.ok("label data.csv --fill").stdout;
    assert!(filled.starts_with("weight;label;confidence;status\n3,1;cat;1;given\n3,4;cat;"));
    assert!(filled.contains(";0,") && !filled.contains('.'), "{filled}");
}

#[test]
fn a_network_cannot_be_filled() {
    let desk = desk("source,target\na,b\nb,c\n");
    desk.write("known.csv", "node,label\na,A\nc,B\n");
    desk.exits(2, "label data.csv --labels known.csv --fill")
        .says("--fill needs a table");
}

#[test]
fn a_round_is_one_edit_and_one_command() {
    let desk = desk(&iris_with_every(25));
    let whole = iris(|_, class| class.into());
    let truth = column(&whole, "species");
    let mut command = "label data.csv --suggest 4".to_owned();
    for round in 0..3 {
        let name = format!("round{round}.csv");
        desk.ok(&format!("{command} --suggest-out {name}"))
            .reports(&format!(" {} labelled in 3", 6 + 3 * round))
            .reports(&format!("--labels {name}"));
        let asked = desk.read(&name);
        assert!(asked.starts_with("id,guess,confidence,label,a,b,c,d\n"));
        let mut answered = asked.clone();
        // One row stays blank, as a user may pass over it.
        for line in asked.lines().skip(2) {
            let row = line.split(',').next().unwrap().parse::<usize>().unwrap() - 1;
            let cells = line.split_once(",,").unwrap().1;
            assert!(whole.lines().nth(row + 1).unwrap().starts_with(cells));
            answered = answered.replace(line, &line.replace(",,", &format!(",{},", truth[row])));
        }
        desk.write(&name, answered);
        command += &format!(" --labels {name}");
    }
    desk.exits(2, "label data.csv --suggest-out round0.csv")
        .says("add --force");
}

/// 2,000 rows of which every 25th is `rare`, and lies off the others. Of the first 100, all are labelled.
fn rare_class() -> Desk {
    let line = |row: usize| {
        let bell = |turn: f64| {
            (1..4)
                .map(|term| ((row * row * term) as f64 * turn).sin())
                .sum::<f64>()
        };
        let is_rare = row.is_multiple_of(25);
        let label = if row < 100 {
            ["usual", "rare"][usize::from(is_rare)]
        } else {
            ""
        };
        let shift = 2.2 * f64::from(is_rare);
        format!(
            "{:.4},{:.4},{label}\n",
            shift + bell(0.7),
            shift + bell(1.3)
        )
    };
    desk(
        &(0..2000)
            .map(line)
            .fold("x,y,label\n".to_owned(), |text, line| text + &line),
    )
}

#[test]
fn balance_finds_a_rare_class_and_weighs_it_in_the_estimate() {
    let desk = rare_class();
    for method in ["auto", "lgc"] {
        let csv = desk
            .ok(&format!(
                "label data.csv --balanced --method {method} --json s.json"
            ))
            .stdout;
        let labels = column(&csv, "label");
        let flagged = |rare: bool| {
            (100..2000)
                .filter(|row| (row % 25 == 0) == rare && labels[*row] == "rare")
                .count()
        };
        let error = (1.0 - flagged(true) as f64 / 76.0).midpoint(flagged(false) as f64 / 1824.0);
        assert!(error < 0.22, "{method}: {error}");
        let summary = json(&desk, "s.json");
        let recall = |class: usize| summary["classes"][class]["recall"].as_f64().unwrap();
        let estimate = &summary["estimate"];
        assert!(
            (estimate["error"].as_f64().unwrap() - 1.0 + recall(0).midpoint(recall(1))).abs()
                < 1e-9
        );
        assert!((estimate["commonest"]["error"].as_f64().unwrap() - 0.5).abs() < 1e-9);
    }
}

#[test]
fn balanced_suggestions_hunt_the_rare_class() {
    let desk = rare_class();
    desk.ok("label data.csv --balanced --suggest 20 --suggest-out next.csv --no-estimate");
    let ids = numbers(&desk.read("next.csv"), "id");
    let found = ids.iter().filter(|&id| (id - 1.0) % 25.0 == 0.0).count();
    assert!(found >= 5, "{found} of 20, where chance gives 1");
}

#[test]
fn the_json_has_the_figures_of_the_output() {
    let desk = desk(&iris_with_every(10));
    let csv = desk.ok("label data.csv --json s.json --suspects").stdout;
    let summary = json(&desk, "s.json");
    let setosa = column(&csv, "label")
        .iter()
        .filter(|&&label| label == "setosa")
        .count();
    assert_eq!(summary["classes"][0]["given"], 5);
    assert_eq!(summary["classes"][0]["predicted"], setosa - 5);
    assert_eq!(summary["estimate"]["tested"], 15);
    assert_eq!(summary["method"]["name"], "auto");

    desk.write("blobs.csv", blobs(60));
    let csv = desk
        .ok("communities blobs.csv --count 2 --json c.json")
        .stdout;
    let first = column(&csv, "community")
        .iter()
        .filter(|&&it| it == "1")
        .count();
    let summary = json(&desk, "c.json");
    assert_eq!(summary["sizes"], serde_json::json!([first, 60 - first]));
    assert_eq!(summary["agreement"]["items"], 60);
}

#[test]
fn a_users_own_status_column_hides_no_label() {
    let desk = desk("status,x,label\ngiven,1,a\ntaken,2,a\ntaken,8,b\ngiven,9,\n");
    let set = DataSet::read(&desk.path("data.csv"), &ReadOptions::default()).unwrap();
    assert_eq!(set.labels, [Some(0), Some(0), Some(1), None]);
}
