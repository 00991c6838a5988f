//! `label --save` and `predict`.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use semigraph::data::{DataSet, Shipped, draw_split};
use semigraph::learn::{Folds, ModelError, Transduction};
use semigraph::{Features, Graph, Input, LabelOptions, Labelling, Model};
use semigraph_methods::CLASSIFIERS;

use super::{PETS, column, desk, iris_with_every, json, numbers};

fn options(method: &str) -> LabelOptions {
    LabelOptions {
        method: method.into(),
        folds: Folds::Skip,
        ..LabelOptions::default()
    }
}

/// The model, after a trip through its file.
fn saved(set: DataSet, method: &str) -> Model {
    let labelling = Labelling::new(set, &options(method)).unwrap();
    Model::from_bytes(&Model::new(&labelling, &()).unwrap().to_bytes()).unwrap()
}

#[test]
fn new_rows_are_labelled_about_as_well_as_with_the_old_ones() {
    let truth = Shipped::find("Digits").unwrap().load();
    let (features, rows) = (truth.input.features().unwrap(), truth.labels.len());
    let (new, old): (Vec<_>, Vec<_>) = (0..rows).partition(|row| row % 4 == 0);
    let open: Vec<_> = (0..rows)
        .map(|row| truth.labels[row].filter(|_| row % 4 != 0))
        .collect();
    for method in ["auto", "poisson", "svm"] {
        let shown = draw_split(&open, 100, 1).unwrap();
        let label = |&row: &usize| truth.labels[row].filter(|_| shown.contains(&(row as u32)));
        let set =
            |rows: &[usize]| DataSet::new(features.select(rows), rows.iter().map(label)).unwrap();
        let together =
            Transduction::new(set(&Vec::from_iter(0..rows)), &options(method), &()).unwrap();
        let apart = saved(set(&old), method).predict(set(&new), &()).unwrap();
        let wrong = |class: &dyn Fn(usize) -> Option<u32>| {
            (0..new.len())
                .filter(|&at| class(at) != truth.labels[new[at]])
                .count()
        };
        let together = wrong(&|at| together.classes()[new[at]]);
        let apart = wrong(&|at| apart.guess(at).map(|class| class as u32));
        assert!(
            apart <= together + new.len() / 50,
            "{method}: {apart} against {together}"
        );
    }
}

#[test]
fn a_threshold_in_a_column_that_distances_miss_reaches_new_rows() {
    let row = |at: usize| [1e3 * ((at * at) as f64).sin(), 1e-3 * (at % 10) as f64];
    let rows = |range: std::ops::Range<usize>| Features::from_rows(range.map(row)).unwrap();
    let labels = (0..300).map(|at| Some(at % 10 < 5));
    let model = saved(
        DataSet::new(rows(0..300), labels).unwrap(),
        "nearest-neighbour",
    );
    let found = model
        .predict(DataSet::unlabelled(rows(300..400)), &())
        .unwrap();
    assert!((0..100).all(|at| found.guess(at) == Some(usize::from(at % 10 < 5))));
}

#[test]
fn every_methods_model_gives_its_own_rows_their_labels_back() {
    let desk = desk(&iris_with_every(10));
    for kind in CLASSIFIERS.iter() {
        let ran = desk
            .command(&format!(
                "label data.csv --no-estimate --save m --method {}",
                kind.name
            ))
            .output()
            .unwrap();
        if !ran.status.success() {
            assert!(
                String::from_utf8_lossy(&ran.stderr).contains("network"),
                "{}",
                kind.name
            );
            continue;
        }
        let (first, again) = (
            String::from_utf8(ran.stdout).unwrap(),
            desk.ok("predict m data.csv").stdout,
        );
        assert_eq!(again.lines().next(), first.lines().next());
        for name in ["id", "label", "status"] {
            // Rows 102 and 143 are equal, and a method may part them.
            let [mut first, mut again] = [&first, &again].map(|csv| column(csv, name));
            for cells in [&mut first, &mut again] {
                (cells[101], cells[142]) = ("", "");
            }
            assert_eq!(again, first, "{}", kind.name);
        }
    }
}

#[test]
fn columns_go_by_name_and_unseen_categories_are_noted() {
    let line = |row: usize| {
        let label = if row < 8 { ["cat", "dog"][row % 2] } else { "" };
        format!(
            "{},{},{label}\n",
            4 + 20 * (row % 2) + row % 7,
            ["short", "long", "wiry"][row % 3]
        )
    };
    let desk = desk(
        &(0..60)
            .map(line)
            .fold("weight,coat,kind\n".to_owned(), |text, line| text + &line),
    );
    desk.ok("label data.csv --label kind --save m")
        .reports("contains 60 rows of your data");
    desk.write(
        "new.csv",
        "coat,extra,weight\ncurly,1,5.5\nLong,7,27\nshort,2,9000\n",
    );
    let ran = desk.ok("predict m new.csv --fill --json s.json");
    let ran = ran
        .reports("\"curly\" in \"coat\"")
        .reports("Left out \"extra\"")
        .reports("low confidence: id 3");
    assert!(
        ran.stdout
            .starts_with("coat,extra,weight,label,confidence,status\ncurly,1,5.5,cat,")
    );
    assert_eq!(column(&ran.stdout, "label")[1], "dog");
    assert!(numbers(&ran.stdout, "confidence")[2] < 0.01);
    assert_eq!(json(&desk, "s.json")["far"][0], "3");

    desk.write("one.csv", "weight,coat,kind\n26,long,fox\n");
    let ran = desk.ok("predict m one.csv").reports("gets 1 of them wrong");
    assert!(ran.stdout.contains("\n1,fox,1,given,"), "{}", ran.stdout);
    desk.write("short.csv", "coat\nlong\nshort\n");
    desk.exits(2, "predict m short.csv")
        .says("no column \"weight\"");
    desk.exits(2, "predict m new.csv --ignore coat")
        .says("the model needs column");
    desk.exits(2, "predict m new.csv --out m --force")
        .says("never overwritten");
}

#[test]
fn unnamed_columns_may_come_without_their_labels() {
    let desk = desk("cat,3.1,1.5\n,3.4,1.1\n,25.5,2.5\ndog,31.2,2.2\n");
    desk.ok("label data.csv --label 1 --header false --save m");
    desk.write("new.csv", "30.5,2.5\n3.5,1.5\n");
    assert_eq!(
        column(&desk.ok("predict m new.csv").stdout, "label"),
        ["dog", "cat"]
    );
    desk.write("wide.csv", "30.5,2.5,1.5,1.5\n3.5,1.5,1.5,1.5\n");
    desk.exits(2, "predict m wide.csv")
        .says("need its 3 columns");
}

#[test]
fn new_texts_are_labelled_by_their_words() {
    let line = |row: usize| {
        let topic = ["my card was charged twice", "the parcel has not arrived"][row % 2];
        let label = if row < 6 {
            ["billing", "delivery"][row % 2]
        } else {
            ""
        };
        format!(
            "{} {topic} for order {row},{label}\n",
            ["hello", "help please", "why is it that"][row % 3]
        )
    };
    let desk = desk(
        &(0..60)
            .map(line)
            .fold("message,label\n".to_owned(), |text, line| text + &line),
    );
    desk.ok("label data.csv --save m --no-estimate");
    desk.write(
        "new.csv",
        "message\nhello, where is the parcel\nyou charged my card\n",
    );
    assert_eq!(
        column(&desk.ok("predict m new.csv").stdout, "label"),
        ["delivery", "billing"]
    );
}

#[test]
fn new_vertices_take_the_mean_of_their_neighbours() {
    let desk = desk("source,target\na,b\nb,c\nc,d\n");
    desk.write("known.csv", "node,label\na,A\nd,B\n");
    desk.ok("label data.csv --labels known.csv --method label-propagation --save m");
    desk.write("new.csv", "source,target\na,p\np,q\nq,r\nr,d\nx,y\n");
    let ran = desk
        .ok("predict m new.csv")
        .reports("knows 2 of these")
        .reports("2 vertices unreached");
    for (found, expected) in numbers(&ran.stdout, "score_A")
        .iter()
        .zip([1.0, 0.75, 0.5, 0.25, 0.0])
    {
        assert!((found - expected).abs() < 1e-4, "{}", ran.stdout);
    }
    desk.write("apart.csv", "source,target\nx,y\n");
    desk.exits(2, "predict m apart.csv")
        .says("knows none of these vertices");
}

#[test]
fn a_model_of_a_network_with_features_takes_either_or_both() {
    let features = |rows: u32| {
        Features::from_rows((0..rows).map(|row| [f64::from(row % 2 * 500 + row)])).unwrap()
    };
    let network = |rows: u32| {
        Graph::undirected(rows as usize, (2..rows).map(|row| (row - 2, row, 1.0))).unwrap()
    };
    let both = |rows| Input::both(features(rows), network(rows)).unwrap();
    let labels = (0..60).map(|row| (row % 15 < 2).then_some(row % 2));
    let model = saved(DataSet::new(both(60), labels).unwrap(), "auto");
    for input in [both(64), features(64).into(), network(64).into()] {
        let found = model.predict(DataSet::unlabelled(input), &()).unwrap();
        assert!((60..64).all(|row| found.guess(row) == Some(row % 2)));
    }
}

#[test]
fn new_vertices_bring_their_features_in_a_file() {
    let edges = (2..60).map(|at| format!("v{},v{at}\n", at - 2));
    let desk = desk(&format!("source,target\n{}", edges.collect::<String>()));
    let vertex = |at: usize| {
        let label = if at % 15 < 2 {
            ["even", "odd"][at % 2]
        } else {
            ""
        };
        format!(
            "v{at},{},{},{label}\n",
            at % 2 * 500 + at % 7,
            ["red", "blue"][at % 2]
        )
    };
    desk.write(
        "old.csv",
        format!(
            "node,size,hue,label\n{}",
            (0..60).map(vertex).collect::<String>()
        ),
    );
    desk.ok("label data.csv --features old.csv --save m");
    desk.write("edges.csv", "source,target\nv58,p\nv59,q\n");
    desk.write("new.csv", "hue,node,size\nred,p,3\nblue,alone,502\n");
    let csv = desk.ok("predict m edges.csv --features new.csv").stdout;
    for start in ["\np,even,", "\nq,odd,", "\nalone,odd,"] {
        assert!(csv.contains(start), "{csv}");
    }
    assert_eq!(
        column(&desk.ok("predict m new.csv").stdout, "label"),
        ["even", "odd"]
    );
}

#[test]
fn a_file_that_is_no_sound_model_is_refused() {
    let desk = desk(PETS);
    desk.ok("label data.csv --save m");
    let bytes = fs::read(desk.path("m")).unwrap();
    desk.exits(2, "predict data.csv m")
        .says("data.csv: this is not a model");
    desk.write("m", &bytes[..bytes.len() - 1]);
    desk.exits(2, "predict m data.csv")
        .says("m: this model is damaged or cut short");
    desk.write("m", [b"semigraph model 2", &bytes[17..]].concat());
    desk.exits(2, "predict m data.csv").says("upgrade");
}

#[test]
fn a_model_of_the_first_format_still_predicts() {
    let model = crate::support::repository().join("tests/stored/pets-1.model");
    let desk = desk("weight\n3.3\n29\n");
    fs::copy(model, desk.path("m")).unwrap();
    assert_eq!(
        column(&desk.ok("predict m data.csv").stdout, "label"),
        ["cat", "dog"]
    );
}

static SMALL: std::sync::LazyLock<(Vec<u8>, Features)> = std::sync::LazyLock::new(|| {
    let features =
        Features::from_rows((0..40).map(|row| [f64::from(row), f64::from(row * row % 7)])).unwrap();
    let labels = (0..40).map(|row| (row % 13 == 0).then_some(row / 20));
    (
        saved(DataSet::new(features.clone(), labels).unwrap(), "svm").to_bytes(),
        features,
    )
});

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    /// With its checksum made right again, a changed file may pass, but must not cause a panic.
    #[test]
    fn a_changed_byte_is_noticed(place in any::<prop::sample::Index>(), byte in b'0'..=b'9') {
        const BODY: usize = "semigraph model 1\n".len() + 65;
        let (mut bytes, features) = SMALL.clone();
        let at = BODY + place.index(bytes.len() - BODY);
        prop_assume!(bytes[at] != byte);
        bytes[at] = byte;
        prop_assert!(matches!(Model::from_bytes(&bytes), Err(ModelError::Damaged(_))));
        let checksum = blake3::hash(&bytes[BODY..]).to_hex();
        bytes[BODY - 65..BODY - 1].copy_from_slice(checksum.as_bytes());
        if let Ok(model) = Model::from_bytes(&bytes) {
            let moved = features.with_values(features.values().iter().map(|x| x + 0.5).collect());
            let _ = model.predict(DataSet::unlabelled(moved.unwrap()), &());
        }
    }
}
