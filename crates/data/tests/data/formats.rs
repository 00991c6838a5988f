//! Files written by SciPy, NumPy, NetworkX, polars and openpyxl; see `samples/make.py`.

use std::io::Write;

use polars::prelude::{Column, DataFrame, NamedFrom, ParquetWriter, Series};
use semigraph_data::{DataSet, Line, ReadOptions, Role};

use crate::support::*;

const LABELS: [&str; 5] = ["-1", "0", "0", "-1", "2"];

fn read_sample(name: &str, labels: Option<&str>) -> DataSet {
    DataSet::read(
        &sample(name),
        &ReadOptions {
            labels: labels.map(sample).into_iter().collect(),
            ..ReadOptions::default()
        },
    )
    .unwrap()
}

#[test]
fn every_format_gives_the_same_table() {
    let expected = [
        1.5, 0., 2., 0., -2.25, 1., 3., 0.5, 0., 2.5, 1., 4., 0., 0., 3.5,
    ];
    let with_own_labels = [
        "table.npz",
        "table.mat",
        "sparse.mat",
        "sparse.libsvm",
        "table.txt",
        "table.csv.gz",
        "table.parquet",
        "lists.parquet",
        "table.xlsx",
    ];
    let bare = [
        ("table.npy", Some("labels.npy")),
        ("sparse.npz", Some("labels.npy")),
        ("table.mtx", Some("labels.csv")),
    ];
    for (name, labels_file) in with_own_labels
        .map(|name| (name, None))
        .into_iter()
        .chain(bare)
    {
        let set = read_sample(name, labels_file);
        assert_eq!(
            (values(&set), labels(&set)),
            (expected.into(), LABELS.into()),
            "{name}"
        );
        assert_eq!(
            features(&set).is_sparse(),
            name.starts_with("sparse"),
            "{name}"
        );
    }
}

#[test]
fn parquet_columns_of_every_usual_type_are_read_or_named() {
    let set = read_sample("types.parquet", None);
    let unscaled = DataSet::read(&sample("types.parquet"), &unscaled()).unwrap();
    // Half precision, a decimal, a duration, an array and a structure of two; then a boolean's indicators.
    assert_eq!(
        values(&unscaled)[9..18],
        [0.0, -2.25, 1.0, 0.0, -2.25, 0.0, -2.25, 0.0, 1.0]
    );
    assert_eq!(labels(&set), LABELS);
    assert_eq!(set.ids.as_ref().unwrap()[1], "1152921504606846977");
    assert_eq!(with_role(&set, Role::Time), ["seen"]);
    assert_eq!(with_role(&set, Role::Unreadable), ["raw"]);
    let mut left_out = set.account.parts.iter().filter(|it| it.role >= Role::Time);
    assert!(left_out.all(|part| part.missing == 0));
}

#[test]
fn parquet_gives_the_same_table_in_groups_of_any_size() {
    let write = |rows_per_group, length: fn(usize) -> usize| {
        let list = |row: usize| Series::new("".into(), vec![row as f64 / 4.0; length(row)]);
        let coat = |row: usize| [Some("short"), None, Some("long")][row * row % 3];
        let label = |row: usize| (row % 7 < 2).then_some(["cat", "dog"][row % 2]);
        let columns = vec![
            Column::new("vector".into(), Vec::from_iter((0..40).map(list))),
            Column::new("coat".into(), Vec::from_iter((0..40).map(coat))),
            Column::new("label".into(), Vec::from_iter((0..40).map(label))),
        ];
        let (mut frame, mut bytes) = (DataFrame::new(40, columns).unwrap(), Vec::new());
        let writer = ParquetWriter::new(&mut bytes).with_row_group_size(Some(rows_per_group));
        writer.finish(&mut frame).unwrap();
        bytes
    };
    let whole = read(write(40, |_| 2));
    assert_eq!(values(&whole)[4 * 39..], [9.75, 9.75, 1.0, 0.0]);
    for rows_per_group in [1, 10] {
        assert_eq!(read(write(rows_per_group, |_| 2)), whole);
        let uneven = write(rows_per_group, |row| 2 + row / 20);
        assert_refused(read_with(uneven, &unscaled()), None, "row 21: the list");
    }
}

#[test]
fn a_file_that_is_read_in_pieces_keeps_every_row() {
    let row = |row: usize| format!("{row}.25,{:1000}\n", ["cat", "dog", ""][row % 3]);
    let set = read(String::from_iter(
        ["x,label\n".into()].into_iter().chain((0..9000).map(row)),
    ));
    assert!(
        values(&set)
            .into_iter()
            .eq((0..9000).map(|row| f64::from(row) + 0.25))
    );
    assert_eq!(labels(&set), ["cat", "dog", ""].repeat(3000));
}

#[test]
fn arff_has_escapes_for_line_breaks_and_tabs() {
    let head = "@relation r\n@attribute x real\n@attribute class string\n@data\n";
    let set = read(format!("{head}1.5,'a\\nb'\n2,'c\\td\\'s'\n"));
    assert_eq!(labels(&set), ["a\nb", "c\td's"]);
}

#[test]
fn sparks_vectors_may_be_dense_or_sparse() {
    assert_eq!(
        read_sample("vectors.parquet", None).hash(),
        read_sample("table.npz", None).hash()
    );
}

#[test]
fn json_may_stand_among_comments_and_fences() {
    let rows = "{\"x\": 1.5, \"label\": \"a\"}\n// sold\n{\"x\": 2.5, \"label\": null}\n";
    let set = read(format!("# pets\n```json\n{rows}```\n"));
    assert_eq!(
        (values(&set), labels(&set)),
        (vec![1.5, 2.5], vec!["a", ""])
    );
    assert_eq!(
        set.account.lines,
        [1, 2, 4, 6].map(|line| (line, Line::Comment))
    );
    let broken = format!("```\n{}```\n", rows.replace("null", "None"));
    assert_refused(read_with(broken, &unscaled()), Some(4), "not valid JSON");
}

#[test]
fn every_format_gives_the_same_network() {
    let expected = [(0, 1, 0.5), (0, 2, 2.0), (1, 2, 1.0), (3, 4, 3.0)];
    for (extension, labels_file) in [
        ("gml", None),
        ("graphml", None),
        ("mat", None),
        ("gml", Some("labels.csv")),
        ("edges", Some("labels.csv")),
        ("mtx", Some("labels.csv")),
        ("npz", Some("labels.npy")),
    ] {
        let set = read_sample(&format!("network.{extension}"), labels_file);
        assert_eq!(
            (edges(&set), labels(&set)),
            (expected.into(), LABELS.into()),
            "{extension}"
        );
    }
}

#[test]
fn wrong_names_list_the_right_ones() {
    let sheet = ReadOptions {
        sheet: Some("Nope".into()),
        ..unscaled()
    };
    assert_refused(
        DataSet::read(&sample("table.xlsx"), &sheet),
        None,
        "\"Sheet\" and \"Data\"",
    );
    let variable = ReadOptions {
        variable: Some("Z".into()),
        ..unscaled()
    };
    assert_refused(
        DataSet::read(&sample("table.mat"), &variable),
        None,
        "\"X\" (5 by 3)",
    );
}

#[test]
fn declared_sizes_and_nesting_are_refused() {
    let refused =
        |content: &[u8], line, words| assert_refused(read_with(content, &unscaled()), line, words);
    refused(
        b"%%MatrixMarket matrix coordinate real general\n",
        None,
        "ends before",
    );
    refused(
        b"%%MatrixMarket matrix coordinate real general\n2000000000 2000000000 0\n",
        Some(2),
        "declares",
    );
    refused(
        b"%%MatrixMarket matrix array real general\n2000000000 2000000000\n1\n",
        Some(2),
        "cut short",
    );
    refused(
        b"\0\0\x08\x02\xff\xff\xff\xff\xff\xff\xff\xff",
        None,
        "cut short",
    );
    refused(
        format!("graph [ {}", "a [ ".repeat(100_000)).as_bytes(),
        Some(1),
        "nested",
    );
    refused(
        format!("<graphml>{}", "<graph>".repeat(100_000)).as_bytes(),
        None,
        "GraphML",
    );
    refused(
        format!("{}\n{}", "1,".repeat(50_000), "1,2\n".repeat(3)).as_bytes(),
        Some(1),
        "columns",
    );
    assert_eq!(features(&read("a 4000000000:1\nb 7:2\n")).columns(), 2);
}

#[test]
fn a_decompression_bomb_is_refused() {
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    member.write_all(&[0; 1 << 20]).unwrap();
    assert_refused(
        read_with(member.finish().unwrap().repeat(400), &unscaled()),
        None,
        "unpacks to more than",
    );
}

#[test]
fn a_parquet_page_that_claims_a_gigabyte_is_refused() {
    let mut bytes = std::fs::read(sample("lists.parquet")).unwrap();
    // The first page's header holds its unpacked and packed sizes. The first grows by three bytes,
    // which are taken from the page's content so that nothing else moves.
    assert_eq!(bytes[7..11], *b"\xc0\x01\x15\x72");
    bytes.splice(7..11, *b"\xfe\xff\xff\xff\x07\x15\x6c");
    bytes.drain(60..63);
    assert_refused(read_with(bytes, &unscaled()), None, "unpacks to more than");
}
