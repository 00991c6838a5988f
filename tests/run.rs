use semigraph::experiment::results::Cell;
use semigraph_methods::CLASSIFIERS;

use crate::support::{Desk, STUDY, blobs};

#[test]
fn a_run_prints_its_table_and_writes_its_files() {
    let desk = Desk::with(STUDY);
    desk.ok("run study.toml")
        .prints("Walk")
        .prints("Friedman")
        .says("42 trials");
    let files = desk.files("results/study");
    assert!(
        semigraph::Report::FIXED_FILES
            .iter()
            .all(|&name| files.contains_key(name))
    );
    let errors = desk.read("results/study/errors.csv");
    assert!(errors.starts_with("method,blobs,Iris\nWalk,"));
    assert_eq!(
        desk.ok("stats results/study/errors.csv --json").stdout,
        desk.read("results/study/stats.json")
    );
}

#[test]
fn the_table_follows_from_the_trials() {
    let desk = Desk::with(STUDY);
    desk.ok("run study.toml --dry-run")
        .prints("42 trials: 0 stored, 42 to compute")
        .prints("of memory");
    assert!(!desk.path("results").exists());
    desk.ok("run study.toml --out out");
    let trials = desk.trials("out");
    assert_eq!((trials.len(), desk.computed("out")), (42, 42));
    for (method, runs) in [("Walk", 6), ("Spread", 3), ("Near", 3)] {
        let reported = trials.iter().filter(|trial| {
            [&trial["method"], &trial["data_set"], &trial["stage"]] == [method, "blobs", "report"]
        });
        let errors: Vec<f64> = reported
            .map(|trial| 100.0 * trial["wrong"].parse::<f64>().unwrap() / 108.0)
            .collect();
        assert_eq!(errors.len(), runs);
        assert!(
            (errors.iter().sum::<f64>() / runs as f64
                - desk.cell("out", method, "blobs").error.unwrap())
            .abs()
                < 1e-4
        );
    }
}

#[test]
fn one_two_and_seven_threads_write_the_same_files() {
    let every_kind = CLASSIFIERS
        .iter()
        .map(|kind| format!("[[method]]\nkind = \"{}\"\nrepeats = 5\n", kind.name));
    let desk = Desk::with(&(STUDY.replace("by = \"test\"", "") + &every_kind.collect::<String>()));
    let printed = [1, 2, 7].map(|threads| {
        desk.ok(&format!(
            "run study.toml --threads {threads} --out {threads}"
        ))
        .stdout
    });
    assert!(printed[0] == printed[1] && printed[1] == printed[2]);
    assert_eq!(desk.files("1"), desk.files("2"));
    assert_eq!(desk.files("1"), desk.files("7"));
}

#[test]
fn a_row_does_not_depend_on_its_name_or_place() {
    let desk = Desk::with(STUDY);
    desk.ok("run study.toml --out before");
    desk.edit(
        "study.toml",
        "[[method]]\nname = \"Walk\"",
        "[[method]]\nkind = \"pcc\"\n[[method]]\nname = \"Stroll\"",
    );
    desk.edit(
        "study.toml",
        r#"{ path = "blobs.csv" }, "Iris""#,
        r#""Wine", { name = "mine", path = "blobs.csv" }"#,
    );
    desk.ok("run study.toml --out after");
    assert_eq!(
        desk.cell("before", "Walk", "blobs"),
        desk.cell("after", "Stroll", "mine")
    );
    desk.ok("run study.toml --out reseeded --seed 2");
    assert_ne!(
        desk.cell("reseeded", "Stroll", "mine"),
        desk.cell("after", "Stroll", "mine")
    );
}

#[test]
fn an_unsolvable_cell_is_missing_and_the_others_finish() {
    let desk = Desk::with(
        &STUDY
            .replace(
                "graph = { k = [5, 8] }",
                "graph = { kind = \"rbf\", sigma = 1e-9 }",
            )
            .replace(", \"Iris\"", ""),
    );
    desk.exits(1, "run study.toml --out out")
        .prints("sigma")
        .says("1 cell failed");
    let results = desk.results("out");
    let Some(Cell::Failed { reason }) = results.cell("Spread", "blobs") else {
        panic!("{results:?}")
    };
    assert!(desk.read("out/errors.csv").contains("\nSpread,\nNear,"));
    assert!(desk.cell("out", "Walk", "blobs").error > Some(0.0));
    assert!(
        desk.trials("out")
            .iter()
            .any(|trial| trial["stop"] == "failed" && trial["failure"] == *reason)
    );
    assert!(
        std::fs::read_to_string(&desk.store_logs("out")[0])
            .unwrap()
            .contains("\"failed\"")
    );
}

#[test]
fn a_failed_candidate_drops_out_of_the_search_and_is_disclosed() {
    let desk = Desk::with(&STUDY.replace("k = [5, 8]", "k = [130, 8]"));
    desk.ok("run study.toml --out out")
        .says("Spread on blobs: 1 of 2 candidates cannot run");
    let cell = desk.cell("out", "Spread", "blobs");
    assert_eq!(
        (
            cell.dropped.unwrap().candidates,
            &cell.chosen[0].settings["graph.k"]
        ),
        (1, &8.into())
    );
    assert_eq!(desk.cell("out", "Spread", "Iris").dropped, None);
}

#[test]
fn a_complete_graph_on_too_many_rows_is_refused_with_the_alternative() {
    let desk = Desk::with(
        &STUDY
            .replace("k = [5, 8]", "kind = \"rbf\", scale = 0.5")
            .replace(", \"Iris\"", ""),
    );
    desk.write("blobs.csv", blobs(200_000));
    desk.exits(2, "run study.toml").says("GB").says("knn");
    assert!(!desk.path("results").exists());
}

#[test]
fn rows_of_unknown_class_stay_in_the_graph_and_are_not_scored() {
    let desk = Desk::with(STUDY);
    desk.write("blobs.csv", blobs(120) + "0.5,0.5,\n0.6,0.4,\n");
    desk.ok("run study.toml --out out");
    assert_eq!(
        (
            desk.results("out").data[0].rows,
            desk.cell("out", "Near", "blobs").tested
        ),
        (122, 3 * 108)
    );
}

#[test]
fn a_network_gets_the_given_graph() {
    let desk = Desk::with(
        "data = { sets = [{ path = \"edges.csv\", labels = \"labels.csv\" }], labelled = 2 }\n[[method]]\nkind = \"lgc\"\nalpha = 0.5",
    );
    desk.write(
        "edges.csv",
        "source,target\na,b\nb,c\nc,a\nd,e\ne,f\nf,d\ng,h\n",
    );
    desk.write("labels.csv", "node,label\na,x\nb,x\nc,x\nd,y\ne,y\nf,y\n");
    desk.ok("run study.toml --out out");
    let cell = desk.cell("out", "lgc", "edges");
    assert_eq!(
        (
            cell.tested,
            cell.wrong,
            &cell.chosen[0].settings["graph.kind"]
        ),
        (40, 0, &"given".into())
    );
}

#[test]
fn printed_rows_are_replaced_or_quoted() {
    let study = STUDY.replace("name = \"Near\"", "name = \"Near\"\nprinted = \"1-NN\"")
        + "[compare]\npublished = \"paper.csv\"\ncontrol = \"SVM\"";
    let desk = Desk::with(&study);
    desk.write("paper.csv", "method,iris,Other\n1-NN,7.5,1\nSVM,6.25,2\n");
    desk.ok("run study.toml --out out")
        .says("no column `blobs`");
    let results = desk.results("out");
    assert_eq!(
        results.rows[2].printed.as_ref().unwrap().errors,
        [None, Some(7.5)]
    );
    assert_eq!(results.comparison.control, Some(3));
    assert!(desk.read("out/errors.csv").ends_with("\nSVM,,6.2500\n"));
}

#[test]
fn awkward_names_come_back_from_the_tables_as_text() {
    let study = STUDY
        .replace("Walk", "a_b & <c>")
        .replace("\"Near\"", "\"=1+1\"\nnote = \"Mind <c>\"");
    let desk = Desk::with(&study);
    desk.ok("run study.toml").prints("=1+1: Mind <c>.");
    assert!(desk.read("results/study/errors.csv").contains("\n'=1+1,"));
    assert!(!desk.read("results/study/report.html").contains("<c>"));
    desk.ok("stats results/study/errors.csv --control =1+1")
        .prints("a_b & <c>");
    desk.ok("check study.toml");
}
