//! Files that are easy to read wrongly without any sign of it.

use itertools::Itertools;
use semigraph_data::{DataSet, Line, Matching, Note, ReadOptions};

use crate::support::*;

const ROWS: usize = 40;
const NODES: &str = "node,label\n1,a\n3,b\n";

fn table(header: &str, row: impl Fn(usize) -> String) -> String {
    format!("{header}\n{}\n", (0..ROWS).map(row).join("\n"))
}

/// Six rows have a label.
fn label(row: usize) -> &'static str {
    if row % 6 == 4 {
        ["a", "b"][row / 6 % 2]
    } else {
        ""
    }
}

/// A table of `extra` columns, one measurement and the labels.
fn with(header: &str, extra: impl Fn(usize) -> String) -> String {
    table(&format!("{header},size,label"), |row| {
        format!("{},{row}.5,{}", extra(row), label(row))
    })
}

fn width(set: &DataSet) -> usize {
    features(set).columns()
}

#[track_caller]
fn assert_noted(set: &DataSet, note: Note) {
    assert!(set.account.notes.contains(&note), "{:?}", set.account.notes);
}

#[test]
fn numbers_may_name_the_columns() {
    let text = |header| {
        table(header, |row| {
            format!("{row}.5,1.25,{}.75,{}", row % 7, label(row))
        })
    };
    let clean = read(text("p,q,r,kind"));
    for header in ["0,1,2,kind", "400,410,420,kind", "2019,2020,2021,kind"] {
        let set = read(text(header));
        assert_eq!((&set.input, &set.labels), (&clean.input, &clean.labels));
    }
    assert_refused(
        read_with(text("1,2,3,kind"), &unscaled()),
        Some(1),
        "`header`",
    );
    assert_eq!(read(text("1,2,3,a")).labels.len(), ROWS + 1);
    let set = read(table("0,1,y", |row| {
        format!("{row}.5,{}.5,{}", row % 3, label(row))
    }));
    assert_eq!(set.labels, clean.labels);
}

#[test]
fn the_default_names_of_pandas_are_no_row_of_integers() {
    let text = |header, span| {
        table(header, |row| {
            format!("{},{},{}", row * 7 % span, row * 5 % span, row % 3)
        })
    };
    let options = ReadOptions {
        label: Some("3".into()),
        ..unscaled()
    };
    let [named, numbered] =
        ["p,q,r", "0,1,2"].map(|header| read_with(text(header, 11), &options).unwrap());
    assert_eq!(
        (&named.input, &named.labels),
        (&numbered.input, &numbered.labels)
    );
    assert_refused(read_with(text("0,1,2", 2), &options), Some(1), "`header`");
    let between_spaces = read_with(text("0,1,2", 11).replace(',', " "), &options);
    assert_eq!(between_spaces.unwrap().labels.len(), ROWS + 1);

    let network = |text: &str| edges(&read_with_labels(text, "node,label\nn3,a\n").unwrap()).len();
    assert_eq!(network("0,1\nn2,n3\nn3,n4\n"), 2);
    assert_eq!(network("0,1\n1,n2\nn2,n3\n"), 3);
}

#[test]
fn summaries_below_the_data_are_no_rows() {
    let text = table("size,count,label", |row| {
        format!("{row}.25,{},{}", row % 7, label(row))
    });
    let clean = read(&text);
    for footer in [
        "\n19.75,2.875,",
        ",,\n19.8,2.9,",
        "\n790,115,",
        "790,115,",
        "\n790,115,\n19.75,2.88,",
        "Average,2.875,",
        "\nMean,2.875,\nSD,1.99,",
    ] {
        let set = read(format!("{text}{footer}\n"));
        assert_eq!(
            (&set.input, &set.labels),
            (&clean.input, &clean.labels),
            "{footer}"
        );
        assert_eq!(set.account.lines.last().unwrap().1, Line::Summary);
    }
    // A gap does not make a summary, and means may have filled a row's blanks.
    for row in ["\n19.75,5,", "19.75,2.875,", "\n0,0,"] {
        assert_eq!(
            read(format!("{text}{row}\n")).labels.len(),
            ROWS + 1,
            "{row}"
        );
    }
    let people = read("name,size,label\nAnn,1.5,a\nBo,2.5,b\nCy,3.5,\n\nMax,9.5,\n");
    assert_eq!(people.labels.len(), 4);
}

#[test]
fn empty_rows_do_not_shift_labels() {
    let text = "p,q\n0.5,1.5\n,\n2.5,0.5\n3.5,1.5\n";
    for list in ["label\na\n\nb\n\n", "label\na\nb\n\n"] {
        let set = read_with_labels(text, list).unwrap();
        assert_eq!(labels(&set), ["a", "b", ""]);
        assert_eq!(set.account.lines, [(1, Line::Header), (3, Line::Empty)]);
    }
    assert_refused(
        read_with_labels(text, "row,label\n1,a\n3,b\n"),
        None,
        "line 3",
    );
    assert_refused(
        read_with_labels(text.replace("\n,\n", "\n\n"), "label\na\n\nb\n\n"),
        None,
        "line 3",
    );
}

#[test]
fn an_index_must_show_where_it_starts() {
    let with = |file| read_with_labels("p,q\n0.5,1.5\n1.5,1.5\n2.5,0.5\n3.5,1.5\n", file);
    let from_zero = with(",label\n0,a\n2,b\n").unwrap();
    assert_eq!(labels(&from_zero), ["a", "", "b", ""]);
    std::assert_matches!(
        from_zero.account.notes[..],
        [Note::Labels(_, 2, Matching::Number(0))]
    );
    assert_eq!(
        labels(&with(",label\n1,a\n4,b\n").unwrap()),
        ["a", "", "", "b"]
    );
    assert_refused(with(",label\n1,a\n2,b\n"), None, "from 0");
}

#[test]
fn the_labels_heading_tells_edges_from_examples() {
    for text in [
        "p,q\n1,2\n1,3\n2,3\n",
        ",u,v,w\n1,1,2,1\n2,1,3,1\n3,2,3,1\n",
        "p,q,tie\n1,2,kin\n1,3,friend\n2,3,kin\n",
        "user_id,friend_id,n,since\n1,2,4,2001\n1,3,5,2007\n2,3,4,2003\n",
    ] {
        assert_eq!(edges(&read_with_labels(text, NODES).unwrap()).len(), 3);
        assert!(width(&read_with_labels(text, &NODES.replace("node", "row")).unwrap()) > 1);
        assert_refused(
            read_with_labels(text, &NODES.replace("node", "id")),
            None,
            "`format`",
        );
    }
    assert_refused(
        read_with_labels(
            "0 1 1 1 1\n1 0 0 0 0\n1 0 0 0 0\n1 0 0 0 0\n1 0 0 0 0\n",
            NODES,
        ),
        None,
        "adjacency",
    );
    let vertices = read_with_labels(
        "node,degree,age,size\n1,2,30,1\n2,1,41,4\n3,1,35,2\n",
        NODES,
    );
    assert_eq!(width(&vertices.unwrap()), 3);
}

#[test]
fn copies_of_the_labels_are_no_features() {
    let class = |row: usize| ["a", "b"][row / 6 % 2].to_owned();
    assert_eq!(width(&read(with("species", class))), 1);
    for (filler, value) in [("0", "1"), ("-1", "0"), ("", "seen"), ("False", "True")] {
        let set = read(with("copy", |row| {
            if label(row).is_empty() { filler } else { value }.into()
        }));
        assert_eq!(width(&set), 1, "{filler}");
    }
    let perfect = read(with("colour", class));
    assert_eq!(width(&perfect), 3);
    assert_noted(&perfect, Note::MatchLabels(vec!["colour".into()]));
    // One rare value in a labelled row is chance.
    assert_eq!(
        width(&read(with("rare", |row| u8::from(row == 4).to_string()))),
        2
    );
}

#[test]
fn row_numbers_and_ids_are_no_features() {
    assert_eq!(
        width(&read(with(",", |row| format!("{},{}", row / 5, row % 5)))),
        1
    );
    assert_eq!(
        width(&read(with("Unnamed: 0.1", |row| (row % 9).to_string()))),
        1
    );
    assert_eq!(width(&read(with("X", |row| (row * 7 % 53).to_string()))), 1);
    let scattered = |row: usize| (row * 7919 % 10_007).to_string();
    for name in ["userid", "PATIENTID", "customer_number", "SampleNo"] {
        assert_eq!(width(&read(with(name, scattered))), 1, "{name}");
    }
    assert_noted(
        &read(with("accession", scattered)),
        Note::NeverRepeats("accession".into()),
    );
}

#[test]
fn measurements_stay_features() {
    assert_eq!(
        width(&read(
            with("income", |row| (20_000 + row * row * 9).to_string())
        )),
        2
    );
    for name in ["spend_to_date", "pipe_ID", "Id_mA"] {
        assert_eq!(
            width(&read(with(name, |row| format!("{row}.25")))),
            2,
            "{name}"
        );
    }
    let weights = with("age,mass", |row| format!("{},7{row}.1 kg", row % 3));
    assert_eq!(values(&read(&weights))[..3], [0.0, 70.1, 0.5]);
    assert_refused(
        read_with(weights.replace("72.1 kg", "72.1 lb"), &unscaled()),
        Some(4),
        "unit",
    );
}

#[test]
fn a_few_blanks_do_not_make_a_column_the_labels() {
    let text = table("size,class,kind", |row| {
        format!(
            "{row}.5,{},{}",
            if row == 3 {
                ""
            } else {
                ["eco", "biz"][row % 2]
            },
            label(row)
        )
    });
    assert_refused(
        read_with(&text, &unscaled()),
        None,
        "\"class\" and \"kind\"",
    );
    assert_eq!(read(text.replace("class", "label")).classes, ["biz", "eco"]);
}

#[test]
fn unknown_headers_are_neither_edges_nor_classes() {
    let with = |first: &str| {
        read_with_labels(
            format!("{first}\np1,p2\np2,p3\n"),
            "person,team\np1,a\np3,b\n",
        )
        .unwrap()
    };
    for header in ["V1,V2", "follower,followee"] {
        assert_eq!(labels(&with(header)), ["a", "", "b"]);
    }
    assert_eq!(edges(&with("p8,p9")).len(), 3);
}

#[test]
fn unlabelled_is_compared_as_a_number() {
    let options = ReadOptions {
        unlabelled: vec!["-1".into(), "9".into()],
        ..unscaled()
    };
    let set = read_with("x,label\n0.5,-1.000e+00\n1.5,1.000e+00\n", &options).unwrap();
    assert_eq!(set.labels, [None, Some(0)]);
    assert_noted(&set, Note::NeverUnlabelled(vec!["9".into()]));
}

#[test]
fn bounds_are_not_units() {
    let text = "p,q,label\n<0.1,<0.1,\n1.5,2.5,a\n2.5,3.5,b\n0.5,1.5,\n";
    assert_refused(read_with(text, &unscaled()), Some(2), "<0.1");
}

#[test]
fn decimal_commas_do_not_split_an_edge_list() {
    let text = table("source;target;weight", |row| {
        format!("p{row};p{};1,25", row + 1)
    });
    let set = read_with_labels(text, "node,label\np0,a\n").unwrap();
    assert_eq!(edges(&set)[0], (0, 1, 1.25));
}

#[test]
fn rare_labels_may_end_rows_between_spaces() {
    for (header, start) in [("", "1.5 "), ("", ""), ("x label", "")] {
        let set = read(table(header, |row| {
            format!("{start}{row}.5 {}", label(row))
        }));
        assert_eq!(labels(&set), (0..ROWS).map(label).collect_vec());
    }
}

#[test]
fn messages_name_the_real_cause() {
    let pairs = read_with_labels(
        "owner_id,pet_id\nu0,i1\nu0,i2\nu1,i1\n",
        "node,label\nu0,a\nu1,b\n",
    );
    assert_refused(pairs, Some(2), "`format = \"network\"`");
    let set = read(table("source,target,size", |row| {
        format!("{},{},{row}.5", ["web", "app"][row % 2], label(row))
    }));
    assert_eq!(set.classes, ["a", "b"]);
}

#[test]
fn an_array_may_name_the_rows() {
    let with = |name: &str| {
        let list = file(
            "label\n".to_owned()
                + &"a\n".repeat(
                    DataSet::read(&sample("table.npz"), &unscaled())
                        .unwrap()
                        .labels
                        .len(),
                ),
        );
        let options = ReadOptions {
            id: Some(name.into()),
            labels: vec![list.path().into()],
            ..unscaled()
        };
        DataSet::read(&sample("table.npz"), &options).unwrap()
    };
    let own = DataSet::read(&sample("table.npz"), &unscaled()).unwrap();
    assert_eq!(with("y").ids.unwrap(), labels(&own));
}

#[test]
fn one_column_of_sentences_is_not_split_at_its_spaces() {
    let sentence = |row: usize| format!("the {row} cats sat{}", " on the mat".repeat(row % 5));
    let labels = "id,label\n1,a\n2,b\n";
    let alone = read_with_labels(table("text", sentence), labels).unwrap();
    let numbered = table("id,text", |row| format!("{},{}", row + 1, sentence(row)));
    assert_eq!(
        alone.input,
        read_with_labels(numbered, labels).unwrap().input
    );
}

#[test]
fn a_column_that_contradicts_the_labels_file_is_named() {
    let text = table("size,root", |row| {
        format!("{row}.5,{}", ["c", "a", "?"][row % 3])
    });
    assert_refused(
        read_with_labels(text, "id,label\n1,a\n2,b\n"),
        Some(2),
        "\"root\"",
    );
}
