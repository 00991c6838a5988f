use semigraph_data::{DataSet, Format, Note, ReadOptions};

use crate::support::*;

const LABELS: &str = "node,label\nann,x\ncy,y\n";

#[test]
fn edge_lists_are_recognised() {
    for text in [
        "source,target\nann,bo\nbo,cy\n",
        "ann bo\nbo cy\n",
        "weight,target,source\n1,bo,ann\n1,cy,bo\n",
        "source,target,weight\nann,bo,1\nbo,cy,1\nTotal,,2\n",
        "# a network\nann\tbo\nbo\tcy\n",
        "ann bo {}\nbo cy {}\n",
        "Source;Target;Type;Weight\nann;bo;U;1\nbo;cy;U;1\n",
        ",from,to\n0,ann,bo\n1,bo,cy\n",
    ] {
        let set = read_with_labels(text, LABELS).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(
            (edges(&set), labels(&set)),
            (vec![(0, 1, 1.0), (1, 2, 1.0)], vec!["x", "", "y"]),
            "{text}"
        );
        assert_eq!(
            DataSet::read_with_optional_labels(file(text).path(), &unscaled())
                .unwrap()
                .input,
            set.input
        );
    }
    assert_refused(
        read_with("source,target\nann,bo\n", &unscaled()),
        None,
        "`labels`",
    );
}

#[test]
fn weights_come_from_the_dictionaries_of_networkx() {
    let text = "# made\nann bo {'kind': 'a, b', 'weight': 2.5}\nbo cy {}\ncy di {'weight': np.int64(4), 'net_weight': 9}\n";
    let commas =
        "ann,bo,{'weight': 2.5, 'kind': 'a'}\r\nbo,cy,{'kind': 'b'}\r\ncy,di,{'weight': 4}";
    for text in [text, commas] {
        let set = read_with_labels(text, LABELS).unwrap();
        assert_eq!(edges(&set), [(0, 1, 2.5), (1, 2, 1.0), (2, 3, 4.0)]);
    }
    assert_refused(
        read_with_labels(text.replace("2.5", "'high'"), LABELS),
        Some(2),
        "high",
    );
}

#[test]
fn numbered_vertices_keep_their_spelling() {
    let ids = |text| {
        read_with_labels(text, "node,label\n1,a\n")
            .unwrap()
            .ids
            .unwrap()
    };
    assert_eq!(ids("3 1\n1.0 2\n2 3.00\n"), ["1", "2", "3"]);
    assert_eq!(ids("1.000e+00 1.200e+01\n1.200e+01 3\n"), ["1", "3", "12"]);
    let gap = read_with_labels("from,to\n1,2\nNA,2\n", "node,label\n1,a\n");
    assert_refused(gap, Some(3), "lacks its source");
    assert_eq!(ids("1 2\n01 2\n2 1\n"), ["1", "01", "2"]);
    assert_eq!(
        ids("1 9007199254740993\n1 9007199254740992\n9007199254740992 1\n"),
        ["1", "9007199254740992", "9007199254740993"]
    );
}

#[test]
fn loops_repeats_and_extra_nodes_are_reported() {
    let set = read_with_labels("10 2 1\n2 10 3\n2 2 1\n", "node,label\n2.0,a\n5,b\n").unwrap();
    assert_eq!(
        (edges(&set), labels(&set)),
        (vec![(0, 2, 3.0)], vec!["a", "b", ""])
    );
    for note in [
        Note::Loops(1),
        Note::MergedEdges(1),
        Note::AddedVertices(vec!["5".into()]),
    ] {
        assert!(set.account.notes.contains(&note), "{:?}", set.account);
    }
    assert_refused(read_with_labels("1 2\n2 3\n", LABELS), None, "same names");
}

#[test]
fn a_negative_weight_names_its_line() {
    for text in [
        "source,target,weight\nann,bo,1\nbo,cy,-1\n",
        "graph [\nnode [ id 1 ] node [ id 2 ]\nedge [ source 1 target 2 value -1 ]\n]",
        "<graphml><key id='w' for='edge' attr.name='weight'/>\n<graph><node id='1'/><node id='2'/>\n<edge source='1' target='2'><data key='w'>-1</data></edge></graph></graphml>",
        "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 -1\n",
    ] {
        assert_refused(read_with_labels(text, LABELS), Some(3), "negative");
    }
}

#[test]
fn format_settles_what_the_content_leaves_open() {
    let with = |text, format| {
        DataSet::read_with_optional_labels(
            file(text).path(),
            &ReadOptions {
                format: Some(format),
                ..unscaled()
            },
        )
        .unwrap()
    };
    assert_eq!(
        values(&with("1 2\n2 5\n4 7\n", Format::Table)),
        [1., 2., 2., 5., 4., 7.]
    );
    assert_eq!(
        edges(&with(
            ",a,b,c,d\na,0,1,0,0\nb,1,0,0,2\nc,0,0,0,0\nd,0,2,0,0\n",
            Format::Network
        )),
        [(0, 1, 1.0), (1, 3, 2.0)]
    );
}
