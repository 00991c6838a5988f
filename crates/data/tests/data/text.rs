//! Columns of prose.

use itertools::Itertools;
use semigraph_core::Measure;
use semigraph_data::{Column, DataSet, Encoder, ReadOptions, Role, Table};

use crate::support::*;

const ROWS: usize = 120;
const WORDS: [&str; 11] = [
    "card", "late", "my", "refund", "please", "lost", "where", "is", "the", "fee", "why",
];

fn sentence(seed: usize, length: usize) -> String {
    let word = |at: usize| WORDS[(seed / [1, 11, 121][at % 3] + at * at) % 11];
    (0..length).map(word).join(" ")
}

fn with_column(name: &str, value: impl Fn(usize) -> String, options: &ReadOptions) -> DataSet {
    let table = Table::new([
        Column::texts(name, (0..ROWS).map(value)),
        Column::numbers("size", (0..ROWS).map(|row| row as f64 / 7.0)),
        Column::texts("label", (0..ROWS).map(|row| ["a", "b", ""][row % 3])),
    ]);
    DataSet::from_table(table.unwrap(), options).unwrap()
}

fn is_text(name: &str, value: impl Fn(usize) -> String) -> bool {
    with_role(&with_column(name, value, &unscaled()), Role::Text) == [name]
}

#[test]
fn the_weights_are_those_of_scikit_learn() {
    let stored = std::fs::read(sample("tfidf.json")).unwrap();
    let (texts, expected): (Vec<String>, Vec<f64>) = serde_json::from_slice(&stored).unwrap();
    let table = Table::new([Column::texts("text", &texts)]).unwrap();
    let set = DataSet::from_table(table, &ReadOptions::default()).unwrap();
    for (value, expected) in values(&set).into_iter().zip_eq(expected) {
        assert!((value - expected).abs() < 1e-12, "{value} for {expected}");
    }
}

#[test]
fn prose_is_recognised_in_any_script_and_where_it_repeats() {
    assert!(is_text("ticket", |row| sentence(row, 6)));
    assert!(is_text("subject", |row| sentence(row, 3)));
    assert!(is_text("query", |row| sentence(row, 2)));
    assert!(is_text("ticket", |row| sentence(row % 30, 5)));
    assert!(is_text("ticket", |row| sentence(row % 6, 9)));
    assert!(is_text("ticket", |row| sentence(row, 5).to_uppercase()));
    for first in ['一', 'ก', 'ァ'] {
        let letter = |own: u8| char::from_u32(first as u32 + u32::from(own % 40)).unwrap();
        assert!(is_text("ticket", |row| sentence(row, 3)
            .bytes()
            .map(letter)
            .collect()));
    }
}

#[test]
fn names_codes_and_categories_are_no_prose() {
    let name = |seed: usize| format!("M{}", WORDS[seed % 11]);
    let person = |row: usize| format!("{} {}", name(row), name(row / 11));
    assert!(!is_text("customer", person));
    assert!(!is_text("Name", |row| format!(
        "{}, Mr. {}",
        name(row),
        person(row % 100)
    )));
    assert!(!is_text("contact", |row| format!(
        "{}@shop.example",
        sentence(row, 3).replace(' ', ".")
    )));
    assert!(!is_text("link", |row| format!(
        "https://shop.example/{}",
        sentence(row, 5).replace(' ', "/")
    )));
    assert!(!is_text("digest", |row| blake3::hash(&[row as u8]).to_string()));
    assert!(!is_text("part", |row| format!("STON/O2. {row} B-{row}")));
    assert!(!is_text("payment", |row| sentence(row % 5, 4)));
    assert!(!is_text("job", |row| sentence(row % 30, 3)));

    let forced = ReadOptions {
        text: vec!["customer".into()],
        ..unscaled()
    };
    assert_eq!(
        with_role(&with_column("customer", person, &forced), Role::Text),
        ["customer"]
    );
}

#[test]
fn two_columns_of_prose_and_classes_are_no_edge_list() {
    let rows = (0..ROWS).map(|row| format!("{}\t{}\n", ["ham", "spam"][row % 2], sentence(row, 6)));
    let rows = rows.collect::<String>();
    for header in ["", "v1\tv2\n"] {
        let set = read(format!("{header}{rows}"));
        assert_eq!((set.labels.len(), set.classes.len()), (ROWS, 2));
        assert_eq!(features(&set).measure(0), Measure::Term);
    }
}

#[test]
fn features_say_what_they_measure_and_new_rows_get_the_same() {
    let table = |sizes: [f64; 2], notes: [&str; 2]| {
        let columns = [
            Column::texts("note", notes),
            Column::numbers("size", sizes),
            Column::texts("coat", ["long", "short"]),
        ];
        Table::new(columns).unwrap()
    };
    let options = ReadOptions {
        categorical: vec!["coat".into()],
        ..ReadOptions::default()
    };
    let mut seen = table([2.0, 8.0], ["a big cat", "a small dog"]);
    let stored = serde_json::to_string(&Encoder::fit(&mut seen, &options).unwrap()).unwrap();
    let encoder: Encoder = serde_json::from_str(&stored).unwrap();
    // The two notes share the word `a`, and the runs ` a`, ` a `, `a ` and `g `.
    let columns = encoder.columns().collect_vec();
    assert_eq!(columns, [("size", 0..1), ("coat", 1..3), ("note", 3..8)]);

    let new = encoder
        .transform(table([11.0, 5.0], ["Ａ mouse", "none of them"]))
        .unwrap();
    let measures = [0, 2, 3].map(|column| new.measure(column));
    assert_eq!(
        measures,
        [
            Measure::Quantity { unit: 3.0 },
            Measure::Indicator,
            Measure::Term
        ]
    );
    let (word, run) = (0.5_f64.sqrt(), (0.5_f64 / 3.0).sqrt());
    let expected = [2.0, 1.0, word, run, run, run, 0.0, 1.0];
    assert!(
        new.values()
            .iter()
            .zip_eq(expected)
            .all(|(a, b)| (a - b).abs() < 1e-12)
    );
}
