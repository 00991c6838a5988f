use itertools::Itertools;
use proptest::prelude::*;
use semigraph_data::{DataError, ScoreOptions, read_score_table, read_scores};
use semigraph_stats::ScoreTable;

use crate::properties::config;
use crate::support::{assert_refused, file};

fn read(text: &str) -> Result<ScoreTable, DataError> {
    read_score_table(file(text).path())
}

#[test]
fn dialects_and_missing_marks() {
    let clean = read("method,10,Set B\n1-NN,1.5,\n=Sum,,3.25\n").unwrap();
    assert_eq!(
        (clean.methods.join("|"), clean.columns.join("|")),
        ("1-NN|=Sum".into(), "10|Set B".into())
    );
    assert_eq!(clean.scores, [[Some(1.5), None], [None, Some(3.25)]]);
    for text in [
        "Errors\n\n;10;Set B;\n1-NN;1,5%;NA;\n'=Sum;-;3,25 %;\n",
        "m\t10\tSet B\r\n1-NN \t1.5\tn/a\r\n=Sum\t–\t3.25\r\n",
    ] {
        assert_eq!(read(text).unwrap(), clean);
    }
}

#[test]
fn mistakes_name_their_line() {
    assert_refused(read("m,a,b\nx,1,2\nx,3,4\n"), Some(3), "on line 2");
    assert_refused(read("m,a,a\nx,1,2\n"), Some(1), "two columns");
    assert_refused(read("m,a,b\nx,one,two\ny,3,4\n"), Some(2), "\"one\"");
    assert_refused(read("m,a,b\nx,1,2\ny,3\n"), Some(3), "this row has 2");
    assert_refused(read("m,a,b\n"), None, "a row for each method");
}

#[test]
fn the_names_may_stand_anywhere_beside_an_index_and_remarks() {
    let read = |text| read_scores(file(text).path(), &ScoreOptions::default()).unwrap();
    let (clean, _) = read("method,a,b\nx,1.5,20\ny,3,41\n");
    for text in [
        "a,b,method\n1.5,20,x\n3,41,y\n",
        ",who,a,b\n0,x,1.5,20\n1,y,3,41\n",
        "method,year,a,b\nx,2017,1.5,20\ny,2020,3,41\n",
        "family,method,a,b\nold,x,1.5,20\nold,y,3,41\n",
        "method,a,remarks,b\nx,1.5,slow,20\ny,3,,41\n",
        "method,dataset,error\nx,a,1.5\nｘ,b,20\ny,a,3\ny,b,41\n",
        "method,dataset,error,note\nx,a,1.5,slow\nx,b,20,\ny,a,3,\ny,b,41,\n",
    ] {
        assert_eq!(read(text).0, clean, "{text}");
    }
    let (_, account) = read("method,a,remarks,b\nx,1.5,slow,20\ny,3,,41\n");
    assert_eq!(account.parts[0].name, "remarks");
}

#[test]
fn only_repeats_are_averaged() {
    let table = |heading| {
        let lines = itertools::iproduct!(["x", "y"], ["a", "b"], [("p", 1), ("q", 4)]);
        let lines =
            lines.map(|(method, set, (kind, score))| format!("{method},{set},{kind},{score}\n"));
        file(format!(
            "method,dataset,{heading},value\n{}",
            lines.format("")
        ))
    };
    let mut options = ScoreOptions::default();
    let (runs, _) = read_scores(table("run").path(), &options).unwrap();
    assert_eq!(runs.scores, [[Some(2.5); 2]; 2]);
    assert_refused(
        read_scores(table("metric").path(), &options),
        None,
        "\"metric\"",
    );
    options.ignore.push("metric".into());
    assert_eq!(
        read_scores(table("metric").path(), &options).unwrap().0,
        runs
    );
}

fn field(name: &str) -> String {
    let protected = if name.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{name}")
    } else {
        name.into()
    };
    if name.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", protected.replace('"', "\"\""))
    } else {
        protected
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn written_tables_come_back(
        methods in prop::collection::btree_set("[-=+@\t#a1é][ a-z0-9,;\"%()\n]{0,8}[a-z0-9%)]|NA|Total|label", 1..6),
        columns in prop::collection::btree_set("[-=A-Z1][ a-z0-9,;]{0,6}[a-z0-9%]", 1..5),
        cells in prop::collection::vec(prop::option::weighted(0.8, 0..1_000_000), 24),
    ) {
        let scores = cells.chunks(4).take(methods.len()).map(|row| row[..columns.len()].iter().map(|cell| cell.map(|units| f64::from(units) / 1e4)).collect());
        let table = ScoreTable { scores: scores.collect(), methods: methods.into_iter().collect(), columns: columns.into_iter().collect() };
        let mut text = format!("method,{}\n", table.columns.iter().map(|name| field(name)).join(","));
        for (method, scores) in table.methods.iter().zip(&table.scores) {
            text += &format!("{},{}\n", field(method), scores.iter().map(|score| score.map_or(String::new(), |score| format!("{score:.4}"))).join(","));
        }
        prop_assert_eq!(read(&text), Ok(table), "{}", text);
    }
}
