use semigraph_core::{Features, Graph};
use semigraph_graph::{Components, Metric};
use serde_json::json;

use crate::{build, context, edges, line, on_threads, table};

/// Kruskal's method over all pairs.
fn joined_plainly(features: &Features, graph: &Graph) -> Vec<(usize, usize)> {
    let space = context(features).space(Metric::EUCLIDEAN).unwrap();
    let mut sets = Components::new(graph).numbers().to_vec();
    let pairs = (0..sets.len()).flat_map(|a| (0..a).map(move |b| (b, a)));
    let mut pairs: Vec<_> = pairs
        .map(|(a, b)| (space.separation(a, b).to_bits(), a, b))
        .collect();
    pairs.sort_unstable();
    let mut joined = edges(graph);
    for (_, a, b) in pairs {
        let (kept, gone) = (sets[a], sets[b]);
        if kept != gone {
            sets.iter_mut()
                .filter(|set| **set == gone)
                .for_each(|set| *set = kept);
            joined.push((a, b));
        }
    }
    joined.sort_unstable();
    joined
}

#[test]
fn the_added_edges_are_the_shortest() {
    for features in [
        table(500, 12, 1, |row, _, draw| draw + (row % 4) as f64),
        table(500, 5, 2, |_, _, draw| (3.0 * draw).floor()),
        table(2100, 2, 3, |_, _, draw| (200.0 * draw).floor()),
    ] {
        let graph = |connect| {
            build(
                &features,
                "knn",
                json!({"k": 2, "symmetry": "mutual", "connect": connect}),
            )
            .unwrap()
        };
        assert!(Components::new(&graph(false)).count() > 20);
        assert_eq!(
            edges(&graph(true)),
            joined_plainly(&features, &graph(false))
        );
    }
}

#[test]
fn an_added_edge_is_as_light_as_those_at_its_ends() {
    let points = line(&[0.0, 1.0, 1000.0, 1002.0]);
    let graph = build(&points, "rbf", json!({"sigma": 1, "connect": true})).unwrap();
    assert_eq!(edges(&graph), [(0, 1), (1, 2), (2, 3)]);
    assert_eq!(graph.weights(2), [graph.weights(3)[0]; 2]);
}

#[test]
fn every_row_of_a_joined_lnp_graph_reaches_every_other() {
    let features = table(150, 2, 4, |_, _, draw| (20.0 * draw).floor());
    let graph = build(&features, "lnp", json!({"k": 2, "connect": true})).unwrap();
    assert!(graph.degrees().iter().all(|sum| (sum - 1.0).abs() < 1e-12));
    for start in 0..150 {
        let mut reached = vec![start];
        for next in 0..150 {
            let targets =
                graph.neighbours(*reached.get(next).expect("a row is out of reach") as usize);
            reached.extend(Vec::from_iter(
                targets.iter().filter(|target| !reached.contains(target)),
            ));
        }
    }
}

#[test]
fn an_approximate_search_joins_many_components_by_short_edges() {
    // Two far halves, each a grid of 500 tight clusters of 8 rows.
    let features = table(8000, 10, 5, |row, column, draw| match column {
        0 => (row / 16 % 25) as f64,
        1 => (row / 16 / 25) as f64,
        2 => 60.0 * (row % 2) as f64,
        _ => 0.1 * draw,
    });
    let settings = json!({"k": 2, "search": "approximate", "connect": true});
    let joined = |threads| {
        on_threads(threads, || {
            build(&features, "knn", settings.clone()).unwrap()
        })
    };
    let graph = joined(3);
    assert!(Components::new(&graph).count() == 1 && graph == joined(1));
    let space = context(&features).space(Metric::EUCLIDEAN).unwrap();
    let long = edges(&graph)
        .into_iter()
        .filter(|&(a, b)| space.distance(a, b) > 3.0);
    assert_eq!(long.count(), 1);
}

#[test]
fn breadth_first_search_counts_hops_and_jumps_to_other_components() {
    let edges = [(0, 2, 1.0), (2, 3, 1.0), (3, 5, 1.0), (1, 4, 1.0)];
    let graph = Graph::undirected(6, edges).unwrap();
    let mut search = semigraph_graph::BreadthFirst::new(&graph, &[3]);
    assert_eq!((search.reach(5), search.order()), (Some(1), &[3, 2, 5][..]));
    assert_eq!([0, 1].map(|goal| search.reach(goal)), [Some(2), None]);
    search.restart(&[]);
    let order = Vec::from_iter(std::iter::from_fn(|| search.expand_or_jump()));
    assert_eq!((order, search.depth()), (vec![0, 2, 3, 5, 1, 4], 3));
    assert_eq!(search.distances(), [0, 0, 1, 2, 1, 3]);
}
