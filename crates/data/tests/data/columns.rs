use itertools::Itertools;
use semigraph_data::{Column, DataSet, ReadOptions, Role, Scaling, Shipped, Table};

use crate::support::*;

fn table(header: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    format!("{header}\n{}\n", (0..rows).map(row).join("\n"))
}

fn with_labels(written: &[&str]) -> String {
    table("x,label", written.len(), |row| {
        format!("{row}.5,{}", written[row])
    })
}

#[test]
fn labels_come_back_as_written() {
    for written in [
        &["cat", "dog", ""][..],
        &["01", "1.0", "-1", "0", "10", "2"],
        &["a", "A", "-", "none"],
        &["1.1", "1.10"],
    ] {
        assert_eq!(labels(&read(with_labels(written))), written);
    }
    assert_eq!(
        read(with_labels(&["10", "-1", "2"])).classes,
        ["-1", "2", "10"]
    );
    assert_eq!(
        labels(&read(with_labels(&["Cat", "\" cat \"", "cat", "?"]))),
        ["cat", "cat", "cat", ""]
    );
    let options = ReadOptions {
        unlabelled: vec!["-1".into()],
        ..unscaled()
    };
    assert_eq!(
        labels(&read_with(with_labels(&["-1", "0", "-1.0", "NA"]), &options).unwrap()),
        ["", "0", "", "NA"]
    );
    assert_refused(
        read_with(with_labels(&["NA", "EU", ""]), &unscaled()),
        None,
        "`unlabelled`",
    );
    assert_refused(
        read_with(with_labels(&["", ""]), &unscaled()),
        None,
        "no row has a label",
    );
}

#[test]
fn the_label_column_is_found_or_the_candidates_are_listed() {
    assert_eq!(
        labels(&read("kind,x,y\na,1.5,1\n,2.5,1\n,3.5,2\nb,4.5,2\n")),
        ["a", "", "", "b"]
    );
    let two = "kind,x,colour\na,1.5,\n,2.5,red\n,3.5,\nb,4.5,blue\n";
    assert_refused(
        read_with(two, &unscaled()),
        None,
        "Candidates: \"kind\" and \"colour\"",
    );
    assert_refused(
        read_with(
            two.replace("colour", "class").replace(",\n", ",red\n"),
            &unscaled(),
        ),
        None,
        "\"kind\" and \"class\"",
    );
    let named = |name: &str| {
        read_with(
            two,
            &ReadOptions {
                label: Some(name.into()),
                ..unscaled()
            },
        )
    };
    assert_eq!(labels(&named("Colour").unwrap()), ["", "red", "", "blue"]);
    assert_refused(
        named("color"),
        None,
        "the columns are \"kind\", \"x\" and \"colour\"",
    );
}

#[test]
fn only_measurements_become_features() {
    let text = table(
        ",customer_id,n,humid,same,seen,remark,true_label,label",
        30,
        |row| {
            let (customer, shuffled, class) = (row / 2, row * 7 % 30, row % 3 + 1);
            format!(
                "{row},{customer},{shuffled},{row}.5,7,2024-01-0{class},word {row},{class},{class}"
            )
        },
    );
    let set = read(text);
    assert_eq!(
        values(&set),
        (0..30).map(|row| f64::from(row) + 0.5).collect_vec()
    );
    assert_eq!(set.ids.unwrap()[29], "29");
}

#[test]
fn categories_and_gaps_are_encoded() {
    let set = read_with(
        "size,colour,label\n1,red,a\n,blue,b\n3,Red.,\n2,,\n",
        &ReadOptions::default(),
    )
    .unwrap();
    let unit = 1.5_f64.sqrt();
    let expected = [
        -unit, 1., 0., 0., 0., 0., 1., 0., unit, 1., 0., 0., 0., 0., 0., 1.,
    ];
    assert!(
        values(&set)
            .iter()
            .zip_eq(expected)
            .all(|(found, expected)| (found - expected).abs() < 1e-12),
        "{set:?}"
    );
}

#[test]
fn many_categories_stay_sparse() {
    let set = read(table("shop,x,label", 3000, |row| {
        format!("s{},{row}.5,{}", row % 1000, row % 2)
    }));
    assert_eq!(
        (features(&set).columns(), features(&set).values().len()),
        (1001, 6000)
    );
}

#[test]
fn mixed_units_are_standardised_and_pixels_are_not() {
    for (name, expected) in [
        ("Wine", true),
        ("BreastCancer", true),
        ("Iris", false),
        ("Digits", false),
    ] {
        let source = Shipped::find(name).unwrap().load();
        let (all, width) = (values(&source), features(&source).columns());
        let text = all
            .chunks(width)
            .zip(labels(&source))
            .map(|(row, label)| format!("{},c{label}\n", row.iter().join(",")))
            .join("");
        let with = |scaling| {
            read_with(
                &text,
                &ReadOptions {
                    scaling,
                    ..unscaled()
                },
            )
            .unwrap()
            .input
        };
        assert!(
            with(Scaling::Auto)
                == with(if expected {
                    Scaling::Standard
                } else {
                    Scaling::None
                }),
            "{name}"
        );
    }
}

#[test]
fn sparse_scaling_keeps_zeros() {
    let set = read_with("a 1:4 2:100\nb 2:300\n", &ReadOptions::default()).unwrap();
    assert_eq!(
        (values(&set), features(&set).values().len()),
        (vec![2., 1., 0., 3.], 3)
    );
}

#[test]
fn labels_may_come_from_another_file() {
    let text = "id,x,class\nr1,0.5,p\nr2,1.5,q\nr3,2.5,p\n";
    for labels_file in [
        "id,label\nr3,b\nr1,a\n",
        "label,id\nb,r3\na,r1\n",
        "a\n\nb\n",
        "label\na\n\nb\n\n\n",
    ] {
        let set = read_with_labels(text, labels_file).unwrap();
        assert_eq!(
            (labels(&set), values(&set)),
            (vec!["a", "", "b"], vec![0.5, 1.5, 2.5]),
            "{labels_file}"
        );
    }
    assert_refused(
        read_with_labels(text, "a\nb\n"),
        None,
        "2 labels for 3 rows",
    );
    assert_refused(
        read_with_labels(text, "id,label\nr9,a\n"),
        Some(2),
        "\"r9\"",
    );
    assert_refused(
        read_with_labels(text, "id,label\nr1,a\nr1,b\n"),
        Some(3),
        "both",
    );
}

#[test]
fn labels_may_be_optional() {
    let set =
        DataSet::read_with_optional_labels(file("x,z\n0.5,1\n1.5,2\n2.5,7\n").path(), &unscaled())
            .unwrap();
    assert_eq!((labels(&set), features(&set).columns()), (vec![""; 3], 2));
}

#[test]
fn codes_that_are_mostly_numbers_are_codes_in_a_typed_column_too() {
    let ticket = |row: usize| match row % 4 {
        0 => format!("PC {}", 17_000 + row % 90),
        _ => (340_000 + row * 7 % 95).to_string(),
    };
    let label = |row: usize| ["a", "b", ""][row % 3];
    let text = table("fare,ticket,label", 100, |row| {
        format!("{row}.5,{},{}", ticket(row), label(row))
    });
    let typed = Table::new([
        Column::numbers("fare", (0..100).map(|row| f64::from(row) + 0.5)),
        Column::texts("ticket", (0..100).map(ticket)),
        Column::texts("label", (0..100).map(label)),
    ]);
    let typed = DataSet::from_table(typed.unwrap(), &unscaled()).unwrap();
    assert_eq!(with_role(&typed, Role::Codes), ["ticket"]);
    assert_eq!(typed.hash(), read(text).hash());
}

#[test]
fn infinities_do_not_turn_numbers_into_categories() {
    let text = table("days,label", 40, |row| {
        format!(
            "{},{}",
            ["1", "2", "3", "Inf"][row % 4],
            ["a", "b"][row % 2]
        )
    });
    assert_refused(read_with(text, &unscaled()), Some(5), "finite");
}

#[test]
fn every_spelling_of_a_number_has_its_value() {
    let written = [
        "0",
        "-0",
        "7",
        "-12",
        "007",
        "+3",
        ".5",
        "-.5",
        "5.",
        "-1e-3",
        "123456789012345",
        "12345678901234567",
        "123456789012345678901234",
        "-0.1234567890123456789",
    ];
    // A column changes its parser once a number in it is no plain integer.
    for first in 0..written.len() {
        let rows = written[first..].iter().chain(&written[..first]);
        let text = format!("x,label\n{},a\n", rows.clone().join(",a\r\n"));
        let expected = rows.map(|it| it.parse::<f64>().unwrap()).collect_vec();
        assert_eq!(values(&read(text)), expected);
    }
    let signs = table("x,label", 30, |row| match row {
        9 => "--1,a".into(),
        _ => format!("{row}.5,a"),
    });
    assert_refused(read_with(signs, &unscaled()), Some(11), "finite");
}
