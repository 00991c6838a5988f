//! Networks with features, direction or two sides.

use itertools::Itertools;
use semigraph_core::{Features, Graph, Input};
use semigraph_data::{DataError, DataSet, Note, ReadOptions, Role};

use crate::support::*;

const EDGES: &str = "source,target\nann,bo\nbo,cy\n";

fn network(text: &str, set: impl FnOnce(&mut ReadOptions)) -> Result<DataSet, DataError> {
    let mut options = unscaled();
    set(&mut options);
    DataSet::read_with_optional_labels(file(text).path(), &options)
}

fn described(edges: &str, features: &str) -> Result<DataSet, DataError> {
    let features = file(features);
    network(edges, |it| it.features = Some(features.path().into()))
}

fn names(set: &DataSet) -> String {
    set.ids.as_ref().unwrap().join(" ")
}

fn arcs(set: &DataSet) -> Vec<(u32, u32, f64)> {
    (set.input.arcs()).map_or_default(|arcs| arcs.all_arcs().collect())
}

#[test]
fn a_table_describes_the_vertices_that_it_names() {
    for features in [
        "node,age,label\ncy,30,y\ndi,50,\nann,10,x\n",
        "age,label,who\n30,y,cy\n50,,di\n10,x,ann\n",
        ",name,age,label\n0,cy,30,y\n1,di,50,\n2,ann,10,x\n",
    ] {
        let set = described(EDGES, features).unwrap();
        assert_eq!(names(&set), "ann bo cy di", "{features}");
        assert_eq!(values(&set), [10.0, 30.0, 30.0, 50.0]);
        assert_eq!(labels(&set), ["x", "", "y", ""]);
        assert_eq!(set.input.featureless(), [1]);
        assert_eq!(edges(&set), [(0, 1, 1.0), (1, 2, 1.0)]);
    }
}

#[test]
fn the_features_are_those_of_the_same_rows_as_a_table() {
    let rows = "node,age,coat,note\nann,10,long,my card is late\nbo,,short,my card is lost\ncy,70,long,where is the fee\n";
    let [table, features] = [file(rows), file(rows)];
    let mut options = ReadOptions::default();
    options.categorical.push("coat".into());
    let alone = DataSet::read_with_optional_labels(table.path(), &options).unwrap();
    options.features = Some(features.path().into());
    let set = DataSet::read_with_optional_labels(file(EDGES).path(), &options).unwrap();
    assert_eq!(with_role(&alone, Role::Text), ["note"]);
    assert_eq!(set.input.features(), alone.input.features());
    assert_eq!(set.encoder, alone.encoder);
}

#[test]
fn row_i_of_a_matrix_is_vertex_i() {
    let expected = values(&DataSet::read(&sample("table.npz"), &unscaled()).unwrap());
    for matrix in ["table.npy", "sparse.npz", "table.mtx"] {
        let read = |edges| network(edges, |it| it.features = Some(sample(matrix)));
        for (edges, vertices) in [("2 0\n2 1\n", "0 1 2 3 4"), ("5 2\n2 3\n", "1 2 3 4 5")] {
            let set = read(edges).unwrap();
            assert_eq!((&*names(&set), &values(&set)), (vertices, &expected));
        }
        assert_refused(read("1 2\n2 3\n"), None, "vertex 0 or vertex 1");
        assert_refused(read("0 2\n2 5\n"), None, "has a vertex 5");
        assert_refused(read(EDGES), None, "no order");
    }
}

#[test]
fn a_list_of_labels_follows_the_rows_of_the_features() {
    let set = network("4 0\n2 1\n", |it| {
        (it.features, it.labels) = (Some(sample("sparse.npz")), vec![sample("labels.npy")]);
    });
    assert_eq!(labels(&set.unwrap()), ["-1", "0", "0", "-1", "2"]);
}

#[test]
fn features_that_cannot_be_matched_are_refused() {
    assert_refused(
        described(EDGES, "node,age\nann,1\nbo,2\nann,3\n"),
        Some(4),
        "repeats",
    );
    assert_refused(described(EDGES, "node,age\nx,1\ny,2\n"), None, "same names");
    // The count of a spreadsheet's rows is one ahead of these vertices.
    let counted = "id,age\n1,1.5\n2,2.5\n3,3.5\n4,4.5\n";
    assert_refused(described("0 1\n1 2\n2 3\n", counted), None, "`id`");
}

#[test]
fn a_column_of_numbers_names_the_vertices_only_if_it_plainly_does() {
    let path = (0..19).map(|at| format!("{at} {}\n", at + 1)).join("");
    let with_ages = |age: fn(usize) -> usize| {
        let rows = (0..20).map(|row| format!("{},{row}.5\n", age(row)));
        described(&path, &format!("age,mass\n{}", rows.format("")))
    };
    assert_eq!(
        features(&with_ages(|row| row * 7 % 13).unwrap()).columns(),
        2
    );
    assert_refused(with_ages(|row| 3 + row * 7 % 20), None, "`keep`");
}

#[test]
fn the_tables_of_gephi_and_word2vec_describe_vertices() {
    for features in [
        "Id,Label,a,b,c\ncy,Cyril,1,2,3.5\nann,Anna,4,5,6.5\nbo,Boris,7,8,9.5\n",
        "3 3\ncy 1 2 3.5\nann 4 5 6.5\nbo 7 8 9.5\n",
    ] {
        let set = described(EDGES, features).unwrap();
        assert_eq!(values(&set), [4., 5., 6.5, 7., 8., 9.5, 1., 2., 3.5]);
        assert_eq!(labels(&set), [""; 3]);
    }
    let rows = ["ann", "bo", "cy"].map(|name| format!("{name}\t0,1,0,0,1,1,0,{}\t1\n", name.len()));
    let lists = format!("node_id\tfeature\tlabel\n{}", rows.concat());
    assert_refused(described(EDGES, &lists), None, "lists of numbers");
    let first = "v,label\n[1 2 3 4 5 6 7 8],a\n[2 2 3 4 5 6 7 9],\n";
    assert_refused(read_with(first, &unscaled()), None, "lists of numbers");
}

#[test]
fn names_that_may_be_slips_stay_apart_with_a_note() {
    let set = network("source,target\nann,bo\nAnn,cy\n", |_| {}).unwrap();
    let note = Note::AlikeNames(vec![("Ann".into(), "ann".into())]);
    assert!(set.labels.len() == 4 && set.account.notes.contains(&note));
}

#[test]
fn the_vertices_of_scipys_matrices_may_count_from_0() {
    let labels = file("node,label\n1,a\n3,b\n");
    let options = ReadOptions {
        labels: vec![labels.path().into()],
        ..unscaled()
    };
    assert_refused(
        DataSet::read(&sample("network.npz"), &options),
        None,
        "from 0",
    );
    assert_eq!(
        DataSet::read(&sample("network.mtx"), &options)
            .unwrap()
            .labels[0],
        Some(0)
    );
}

#[test]
fn the_archives_of_graph_neural_networks_have_features() {
    let read = |name| DataSet::read(&sample(name), &unscaled()).unwrap();
    let (set, table) = (read("geometric.npz"), read("table.npz"));
    assert_eq!(
        read("attributed.mat").input.network(),
        read("network.gml").input.network()
    );
    assert_eq!(values(&read("attributed.mat")), values(&table));
    assert_eq!(
        (values(&set), labels(&set)),
        (values(&table), labels(&table))
    );
    assert_eq!(
        edges(&set),
        [(0, 1, 1.), (0, 2, 1.), (1, 2, 1.), (3, 4, 1.)]
    );
}

#[test]
fn attributes_are_features_unless_they_name_draw_or_classify() {
    let set = network(
        "graph [
          node [ id 1 label \"ann\" club \"x\" color \"red\" age 10 pos 1.5 pos 2.5 ]
          node [ id 2 label \"bo\" club \"y\" color \"blue\" ]
          node [ id 3 label \"cy\" club \"x\" color \"red\" age 30 pos 3.5 pos 4.5 ]
          edge [ source 1 target 2 ] ]",
        |_| {},
    )
    .unwrap();
    assert_eq!(
        (&*names(&set), labels(&set)),
        ("ann bo cy", vec!["x", "y", "x"])
    );
    assert_eq!(with_role(&set, Role::Numbers), ["age", "pos[0]", "pos[1]"]);
    assert_eq!(values(&set), [10., 1.5, 2.5, 20., 2.5, 3.5, 30., 3.5, 4.5]);
    assert_eq!(set.input.featureless(), [1]);
}

#[test]
fn direction_is_kept_where_an_option_or_the_file_says_so() {
    let plain = "1 2 1\n1 2 2\n2 1 1\n3 2 1\n";
    let undirected = network(plain, |_| {}).unwrap();
    assert_eq!(arcs(&undirected), []);
    let expected = [(0, 1, 3.0), (1, 0, 1.0), (2, 1, 1.0)];
    assert_eq!(
        arcs(&network(plain, |it| it.directed = Some(true)).unwrap()),
        expected
    );
    for text in [
        &format!("% asym positive\n{plain}"),
        &format!("*Vertices 3\n*Arcs\n{plain}"),
        "*Vertices 3\n*Edges\n1 2\n*Arcs\n1 2 2\n3 2\n",
        "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 3\n2 1 1\n3 2 1\n",
        "Source,Target,Type,Weight\n1,2,Directed,3\n2,1,Directed,1\n3,2,Directed,1\n",
        "graph [ directed 1 node [ id 1 ] node [ id 2 ] node [ id 3 ]
         edge [ source 1 target 2 weight 3 ] edge [ source 2 target 1 ] edge [ source 3 target 2 ] ]",
        "<graphml><key id='weight'/><graph edgedefault='directed'><node id='1'/><node id='2'/><node id='3'/>
         <edge source='1' target='2'><data key='weight'>2</data></edge>
         <edge source='1' target='2' directed='false'/><edge source='3' target='2'/></graph></graphml>",
    ] {
        let set = network(text, |_| {}).unwrap();
        assert_eq!(arcs(&set), expected, "{text}");
        assert_eq!(edges(&set), edges(&undirected));
        assert!(set.account.notes.contains(&Note::Directed) && set.hash() != undirected.hash());
        let dropped = network(text, |it| it.directed = Some(false)).unwrap();
        assert_eq!(dropped.hash(), undirected.hash(), "{text}");
    }
}

#[test]
fn two_sides_are_kept_where_an_option_or_the_file_says_so() {
    let sides = |set: &DataSet| {
        set.input
            .sides()
            .unwrap()
            .iter()
            .map(|&it| u8::from(it))
            .join("")
    };
    let set = network("a,b\n1,1\n1,2\n2,2\n", |it| it.bipartite = Some(true)).unwrap();
    assert_eq!((&*names(&set), &*sides(&set)), ("a:1 b:1 b:2 a:2", "0110"));
    for text in [
        "user,item\n1,2\n1,3\n",
        "*Vertices 3 1\n*Edges\n1 2\n3 1\n",
        "graph [ node [ id 1 bipartite 0 ] node [ id 2 bipartite 1 ] node [ id 3 bipartite 1 ]
         edge [ source 1 target 2 ] edge [ source 3 target 1 ] ]",
    ] {
        let set = network(text, |_| {}).unwrap();
        assert_eq!(
            (&*sides(&set), set.input.features()),
            ("011", None),
            "{text}"
        );
    }
    let triangle = "*Vertices 3\n*Edges\n1 2\n2 3\n3 1\n";
    assert_refused(
        network(triangle, |it| it.bipartite = Some(true)),
        None,
        "two sides",
    );
}

#[test]
fn one_side_may_have_the_labels_and_the_other_the_features() {
    let [items, users] = [
        file("item,price\n2,4.5\n1,1.5\n"),
        file("user,label\n1,x\n"),
    ];
    let set = network("user,item\n1,1\n1,2\n2,2\n", |it| {
        (it.features, it.labels) = (Some(items.path().into()), vec![users.path().into()]);
    })
    .unwrap();
    assert_eq!(names(&set), "user:1 item:1 item:2 user:2");
    assert_eq!(
        (values(&set), labels(&set)),
        (vec![3., 1.5, 4.5, 3.], vec!["x", "", "", ""])
    );
    assert_eq!(set.input.featureless(), [0, 3]);
}

#[test]
fn plain_files_have_the_hash_of_plain_inputs() {
    let graph = Graph::undirected(3, [(0, 1, 1.0), (1, 2, 1.0)]).unwrap();
    let hash = |input: Input| DataSet::unlabelled(input).hash();
    assert_eq!(
        network(EDGES, |_| {}).unwrap().hash(),
        hash(graph.clone().into())
    );
    let both = Input::both(Features::from_rows([[1.0], [2.0], [4.0]]).unwrap(), graph);
    let set = described(EDGES, "node,age\nann,1\nbo,2\ncy,4\n").unwrap();
    assert_eq!(set.hash(), hash(both.unwrap()));
}
