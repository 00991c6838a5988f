//! Files that were once misread or refused; they are in `samples/cases`.

use std::assert_matches;

use itertools::Itertools;
use semigraph_data::{DataError, DataSet, Format, Line, Note, ReadOptions, Role, Spellings};

use crate::support::*;

fn case_with(name: &str, set: impl FnOnce(&mut ReadOptions)) -> Result<DataSet, DataError> {
    let mut options = unscaled();
    set(&mut options);
    let folder = sample("cases").join(name).parent().unwrap().to_owned();
    options
        .labels
        .iter_mut()
        .for_each(|it| *it = folder.join(&it));
    DataSet::read_with_optional_labels(&sample("cases").join(name), &options)
}

fn case(name: &str) -> DataSet {
    case_with(name, |_| {}).unwrap()
}

fn labelled_by(name: &str, labels: &str) -> DataSet {
    case_with(name, |it| it.labels.push(labels.into())).unwrap()
}

/// Rows, features and labelled rows.
fn size(set: &DataSet) -> (usize, usize, usize) {
    let shape = set.input.shape();
    (
        shape.rows,
        shape.columns(),
        set.labels.iter().flatten().count(),
    )
}

#[test]
fn what_the_file_declares_counts() {
    let [parquet, csv] = ["parquet", "csv"]
        .map(|it| labelled_by(&format!("tables/range_index.{it}"), "range_labels.csv"));
    assert_eq!((parquet.hash(), parquet.ids), (csv.hash(), csv.ids));
    assert_eq!(size(&case("tables/multi_index.parquet")).1, 3);
    let named = case("tables/hf.parquet");
    assert_eq!(
        (size(&named).2, named.classes.join(" ")),
        (6, "neg pos".into())
    );
    let fifth = |name| {
        case_with(name, |it| it.label = Some("5".into()))
            .unwrap()
            .hash()
    };
    assert_eq!(
        fifth("tables/position.parquet"),
        fifth("tables/position.csv")
    );
    let ids = |name, id: &str| {
        case_with(name, |it| it.id = Some(id.into()))
            .unwrap()
            .ids
            .unwrap()
    };
    assert_eq!(ids("tables/long_ids.npz", "ids")[1], "1500000000000000002");
    assert_eq!(
        ids("tables/uuid.parquet", "id")[0],
        "00000000-0000-0000-0000-000000000001"
    );
}

#[test]
fn no_line_is_lost() {
    assert_eq!(
        with_role(&case("tables/percent_header.csv"), Role::Numbers),
        ["% fat", "b", "c"]
    );
    let numpy = case_with("tables/savetxt.csv", |it| it.header = Some(true)).unwrap();
    assert_eq!(
        (size(&numpy).0, with_role(&numpy, Role::Numbers)),
        (40, vec!["a", "b", "c"])
    );
    assert_eq!(
        size(&labelled_by("tables/features.csv", "na_list.csv")),
        (40, 3, 4)
    );
    assert_refused(
        case_with("tables/first-row-nd.csv", |_| {}),
        Some(2),
        "\"n.d.\"",
    );
    assert_eq!(size(&case("tables/ditto-marks.csv")).0, 40);
    let orange = case("tables/orange.tab");
    assert_eq!((size(&orange).0, orange.classes.len()), (30, 2));
    let joined = "a,note,label\n1.5,\"big,x\n2.5,5\",y\n3.5,small,x\n";
    assert_refused(read_with(joined, &unscaled()), Some(2), "quote");
}

#[test]
fn a_header_that_recurs_is_no_row() {
    for part in [
        "coat,ears,label\nlong,up,a\nshort,down,\n",
        "mass,label\r\n1.5,a\r\n2.5,\r\n",
    ] {
        let set = read(part.repeat(2));
        assert_eq!(labels(&set), ["a", "", "a", ""]);
        assert_eq!(set.account.lines, [(1, Line::Header), (4, Line::Header)]);
    }
}

#[test]
fn roles_come_from_whole_words() {
    assert_eq!(size(&case("tables/acid-lipid.csv")).1, 5);
    assert_eq!(
        values(&case("tables/plus-minus.csv"))[..3],
        [10.19, 20.24, 10.2]
    );
    assert_matches!(
        case("tables/junior.csv").account.parts[2].role,
        Role::Categories(_)
    );
    assert_eq!(
        with_role(&case("tables/ticket.csv"), Role::Codes),
        ["ticket"]
    );
    for name in ["tables/leak-150.csv", "tables/leak-151.csv"] {
        assert_eq!(size(&case(name)).1, 3);
    }
    assert_refused(case_with("tables/price.csv", |_| {}), None, "measurements");
    assert_eq!(
        edges(&read_with_labels("from,to,times_met\na,b,3\n", "node,label\na,x\n").unwrap()),
        [(0, 1, 3.0)]
    );
}

#[test]
fn an_option_wins_or_is_refused() {
    let set = case_with("tables/leak-151.csv", |it| it.keep.push("label_cat".into())).unwrap();
    assert_eq!(size(&set).1, 4);
    let set = case_with("tables/price.csv", |it| it.categorical.push("label".into())).unwrap();
    assert_eq!(set.classes.len(), 28);
    assert_refused(
        case_with("tables/table.csv", |it| it.sheet = Some("1".into())),
        None,
        "does not apply",
    );
    assert_refused(
        case_with("networks/calls.csv", |it| it.keep.push("1".into())),
        None,
        "does not apply",
    );
    let both = |it: &mut ReadOptions| (it.keep, it.ignore) = (vec!["x0".into()], vec!["x0".into()]);
    assert_refused(case_with("tables/table.csv", both), None, "contradicts");
}

#[test]
fn a_given_label_keeps_its_class() {
    assert_refused(case_with("tables/sodium.csv", |_| {}), None, "`unlabelled`");
    let sodium = case_with("tables/sodium.csv", |it| it.unlabelled.push("".into()));
    assert_eq!(sodium.unwrap().classes, ["Ca", "K", "Na"]);
    for (name, classes) in [("tables/ratings.csv", 3), ("tables/genotypes.csv", 4)] {
        assert_refused(case_with(name, |_| {}), None, "spellings");
        assert_eq!(
            case_with(name, |it| it.spellings = Spellings::Keep)
                .unwrap()
                .classes
                .len(),
            classes
        );
    }
    assert_eq!(size(&labelled_by("tables/table.csv", "more.csv")).2, 46);
    let output = "id,label,confidence,status\n1,a,1,given\n2,b,0.7,predicted\n3,'=b,1,given\n";
    let set = read_with_labels("x,label\n0.5,a\n1.5,\n2.5,\n", output).unwrap();
    assert_eq!(labels(&set), ["a", "", "=b"]);
}

#[test]
fn the_formats_of_the_field_are_read() {
    assert_eq!(case("tables/nominal.arff").classes, ["high", "low"]);
    let ponds = case("tables/ponds.arff");
    assert_eq!(ponds.classes, ["running", "still water"]);
    assert_eq!(ponds.hash(), case("tables/ponds-sparse.arff").hash());
    assert_eq!(case("tables/seeds.dat").classes, ["high", "low"]);
    assert_eq!(
        case("tables/rows.jsonl").hash(),
        case("tables/rows-indented.json").hash()
    );
    assert_refused(
        case_with("tables/cp1252.csv", |_| {}),
        Some(2),
        "`encoding = ",
    );
    let french = case_with("tables/cp1252.csv", |it| {
        it.encoding = Some("cp1252".into())
    });
    assert_eq!(french.unwrap().classes, ["café", "thé"]);
    for name in ["binary_label.parquet", "list_view.parquet"] {
        assert_eq!(case(&format!("tables/{name}")).classes, ["a", "b"]);
    }
    assert_eq!(size(&case("tables/backslash.xlsx")).0, 40);
    assert_eq!(size(&labelled_by("tables/unsigned.mtx", "y.npy")).1, 3);
    assert_eq!(size(&case("tables/struct.parquet")).1, 3);
    assert_refused(
        read_with("digraph G {\na -> b\n}\n", &unscaled()),
        None,
        "Graphviz",
    );
}

#[test]
fn repeats_add_up_and_weights_are_found() {
    let set = read_with_labels("a b 1\na b 2\nb a 2.5\nb c 1\n", "node,label\na,x\n").unwrap();
    assert_eq!(edges(&set), [(0, 1, 3.0), (1, 2, 1.0)]);
    let [repeated, summed] =
        ["repeats", "summed"].map(|it| labelled_by(&format!("networks/coo_{it}.npz"), "y4.npy"));
    assert_eq!(repeated.hash(), summed.hash());
    for name in [
        "calls.csv",
        "edges-score-year.csv",
        "node-key.graphml",
        "hexfloat.graphml",
    ] {
        assert!(
            edges(&case(&format!("networks/{name}")))
                .iter()
                .any(|edge| edge.2 > 1.0),
            "{name}"
        );
    }
    assert_refused(
        case_with("networks/edges-distance.csv", |_| {}),
        None,
        "`weight`",
    );
    let distances = "%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n2\n0\n3\n0\n";
    assert_refused(read_with_labels(distances, "a\n\nb\n"), None, "distances");
}

#[test]
fn networks_keep_their_vertices() {
    let without = |name, column: &str| {
        case_with(name, |it| {
            (it.ignore, it.format) = (vec![column.into()], Some(Format::Network))
        })
        .unwrap()
    };
    let formats = ["trees.net", "bare.net", "twoarcs.net", "out.timed"]
        .map(|it| case(&format!("networks/{it}")));
    for set in formats.into_iter().chain([
        without("networks/relative.txt", "3"),
        without("networks/tij.txt", "1"),
    ]) {
        let weights = edges(&set).iter().map(|edge| edge.2).collect_vec();
        assert_eq!((size(&set).0, weights), (10, vec![1.0; 21]));
    }
    for (name, vertices) in [
        ("edges-versions.csv", 8),
        ("out.bip", 16),
        ("user_item.csv", 20),
        ("doctype.graphml", 4),
    ] {
        assert_eq!(
            size(&case(&format!("networks/{name}"))).0,
            vertices,
            "{name}"
        );
    }
    assert!(
        case("networks/out.bip")
            .account
            .notes
            .contains(&Note::Bipartite)
    );
    assert_eq!(size(&case("networks/igraph_none.graphml")).2, 2);
    assert_eq!(
        with_role(&case("networks/attr.graphml"), Role::Numbers),
        ["age"]
    );
    assert_eq!(
        edges(&labelled_by("networks/logical_sparse.mat", "y4.npy")).len(),
        3
    );
}

#[test]
fn a_benchmark_archive_gives_a_network_with_features() {
    let set = DataSet::read(&sample("attributed.npz"), &unscaled()).unwrap();
    let [network, table] =
        ["network.gml", "table.npz"].map(|it| DataSet::read(&sample(it), &unscaled()).unwrap());
    assert_eq!(
        (edges(&set), values(&set), labels(&set)),
        (edges(&network), values(&table), labels(&table))
    );
}
