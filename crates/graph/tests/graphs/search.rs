use std::sync::Mutex;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use semigraph_core::Features;
use semigraph_graph::{Metric, Neighbour, Neighbours, Search, Space};
use serde_json::json;

use crate::{build, context, dense_row, edges, on_threads, sparse, table};

const METRICS: [Metric; 5] = [
    Metric::EUCLIDEAN,
    Metric::COSINE,
    Metric::MANHATTAN,
    Metric::minkowski(3.0),
    Metric::minkowski(1.5),
];

/// Values on which a shortlist could go wrong. The first column keeps every row off zero.
fn awkward(style: usize, rows: usize, columns: usize, seed: u64) -> Features {
    table(rows, columns, seed, |row, column, draw| match style {
        0 => draw - 0.5,
        1 => (3.0 * draw).floor() + f64::from(column == 0),
        2 => 0.1 * (3.0 * draw).floor() + f64::from(column == 0),
        3 => 1e9 + draw,
        4 => draw + if row % 2 == 0 { 1e7 } else { -1e7 },
        5 => draw * if row == 1 { 1e40 } else { 1e-3 },
        6 if column == 0 => 2000.0 + (4.0 * draw).floor(),
        6 => f64::from(draw < 0.1),
        7 => 1e-30 * (row as f64 + draw),
        _ => (4000.0 * draw).floor() + 1.0,
    })
}

fn sorted(
    space: &Space,
    row: usize,
    others: impl Iterator<Item = u32>,
    k: usize,
) -> Vec<Neighbour> {
    let measure = |other: u32| Neighbour {
        separation: space.separation(row, other as usize),
        row: other,
    };
    let mut all: Vec<Neighbour> = others.map(measure).collect();
    all.sort_by(Neighbour::order);
    all.truncate(k);
    all
}

fn true_neighbours(space: &Space, row: usize, k: usize) -> Vec<Neighbour> {
    sorted(
        space,
        row,
        (0..space.rows() as u32).filter(|&other| other as usize != row),
        k,
    )
}

fn assert_exact(features: &Features, metric: Metric, k: usize, every: usize) {
    let context = context(features);
    let found = context.neighbours(metric, Search::Exact, k).unwrap();
    let space = context.space(metric).unwrap();
    for row in (0..features.rows()).step_by(every) {
        assert_eq!(
            found.of(row),
            true_neighbours(&space, row, k),
            "row {row}, {metric:?}"
        );
    }
}

fn all(lists: &Neighbours) -> Vec<Neighbour> {
    (0..lists.rows())
        .flat_map(|row| lists.of(row))
        .copied()
        .collect()
}

/// From 2,000 rows on, the shortlists come from rounded rows wherever those are fine enough.
#[test]
fn rounding_the_rows_loses_no_neighbour() {
    // Rows differ along one column by less than a step of the grid.
    let close_calls = table(2200, 17, 1, |_, column, draw| match column {
        0 => 1.0 + 1e-3 * draw,
        _ => 0.3 * (2.0 * draw).floor(),
    });
    let tables = (0..9).map(|style| awkward(style, 2200, 17, 5));
    for features in tables.chain([close_calls]) {
        for metric in &METRICS[..2] {
            assert_exact(&features, *metric, 6, 23);
        }
        assert_exact(&sparse(&features), Metric::EUCLIDEAN, 6, 101);
    }
}

#[test]
fn distances_follow_their_definitions_dense_or_sparse() {
    let features = table(
        2,
        21,
        3,
        |_, _, draw| if draw < 0.3 { 0.0 } else { draw - 0.6 },
    );
    let (x, y) = (dense_row(&features, 0), dense_row(&features, 1));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let norm = |p: f64| {
        x.iter()
            .zip(y)
            .map(|(a, b)| (a - b).abs().powf(p))
            .sum::<f64>()
            .powf(1.0 / p)
    };
    let cosine = 1.0 - dot(x, y) / dot(x, x).sqrt() / dot(y, y).sqrt();
    for (metric, expected) in
        METRICS
            .into_iter()
            .zip([norm(2.0), cosine, norm(1.0), norm(3.0), norm(1.5)])
    {
        let distance = |features| context(features).space(metric).unwrap().distance(0, 1);
        assert!((distance(&features) - expected).abs() < 1e-14);
        assert_eq!(distance(&features), distance(&sparse(&features)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 20, ..ProptestConfig::default() })]

    #[test]
    fn searches_equal_plain_sorting(
        style in 0..9_usize, rows in 2..600_usize, columns in 1..24_usize, metric in 0..4_usize,
        k in 1..30_usize, as_sparse: bool, seed: u64,
    ) {
        let (features, metric) = (awkward(style, rows, columns, seed), METRICS[metric]);
        let features = if as_sparse { sparse(&features) } else { features };
        assert_exact(&features, metric, k.min(rows - 1), 3);

        let space = context(&features).space(metric).unwrap();
        let groups = [(0..rows as u32).step_by(3).collect(), Vec::new(), vec![1]];
        for (row, found) in space.nearest_in_groups(&groups).chunks(3).enumerate().step_by(5) {
            for (group, found) in groups.iter().zip(found) {
                let expected = sorted(&space, row, group.iter().copied(), 1).pop();
                prop_assert_eq!(*found, expected.unwrap_or(Neighbour::NONE));
            }
        }
    }
}

#[test]
fn the_tree_equals_plain_sorting() {
    for (style, metric) in (0..9).flat_map(|style| METRICS.map(|metric| (style, metric))) {
        // Rows that all point one way tie under `cosine`, which makes for a slow test.
        if metric != Metric::COSINE || style == 0 {
            assert_exact(&awkward(style, 2100, 2, 5), metric, 6, 150);
        }
    }
}

#[test]
fn equal_rows_and_rows_without_columns_are_quick() {
    assert_exact(
        &table(100_000, 9, 0, |row, _, _| (row % 3) as f64),
        Metric::EUCLIDEAN,
        4,
        20_000,
    );
    assert_exact(&table(5, 0, 0, |_, _, draw| draw), Metric::EUCLIDEAN, 4, 1);
}

#[test]
fn empty_columns_cost_nothing() {
    let columns = (0..300)
        .flat_map(|row| [row % 7, 4_000_000_000 - row % 11])
        .collect();
    let values = (1..=600).map(|at| f64::from(at).sin()).collect();
    let features =
        Features::sparse(1 << 32, (0..=600).step_by(2).collect(), columns, values).unwrap();
    for metric in METRICS {
        assert_exact(&features, metric, 3, 10);
    }
}

#[test]
fn epsilon_finds_every_pair() {
    for (features, radius) in [
        (awkward(1, 600, 9, 1), 2.0),
        (awkward(4, 600, 9, 1), 0.6),
        (awkward(0, 2100, 2, 1), 0.02),
    ] {
        let space = context(&features).space(Metric::EUCLIDEAN).unwrap();
        let pairs = (0..space.rows()).flat_map(|a| (a + 1..space.rows()).map(move |b| (a, b)));
        let expected: Vec<_> = pairs
            .filter(|&(a, b)| space.distance(a, b) <= radius)
            .collect();
        assert!(expected.len() > 100);
        assert_eq!(
            edges(&build(&features, "epsilon", json!({"radius": radius})).unwrap()),
            expected
        );
    }
}

/// Thirty overlapping clusters.
fn clustered(rows: usize) -> Features {
    table(rows, 12, 7, |row, column, draw| {
        draw + ((row % 30 * (column + 1)) as f64).sin()
    })
}

#[test]
fn approximate_search_reports_its_recall() {
    let features = clustered(12_000);
    for (features, metric) in [
        (&features, Metric::EUCLIDEAN),
        (&features, Metric::MANHATTAN),
        (&sparse(&features), Metric::COSINE),
    ] {
        let context = context(features);
        let exact = context.neighbours(metric, Search::Exact, 10).unwrap();
        assert_eq!(context.recall(), None);
        let derived = context.derived(context.input().clone());
        let found = derived.neighbours(metric, Search::Approximate, 10).unwrap();
        let hits = |row| {
            found
                .of(row)
                .iter()
                .filter(|other| exact.of(row).contains(other))
                .count()
        };
        let recall = (0..12_000).map(hits).sum::<usize>() as f64 / 120_000.0;
        assert!(
            recall >= 0.95 && (recall - context.recall().unwrap()).abs() < 0.015,
            "{recall}"
        );
    }
}

#[test]
fn approximate_search_turns_exact_on_data_without_structure() {
    let found =
        context(&awkward(0, 4000, 60, 1)).neighbours(Metric::EUCLIDEAN, Search::Approximate, 10);
    assert_eq!(found.unwrap().recall(), None);
}

#[test]
fn lists_depend_neither_on_threads_nor_on_earlier_searches() {
    let features = clustered(8000);
    for search in [Search::Exact, Search::Approximate] {
        let lists = |earlier_k| {
            let context = context(&features);
            context
                .neighbours(Metric::EUCLIDEAN, search, earlier_k)
                .unwrap();
            all(&context.neighbours(Metric::EUCLIDEAN, search, 5).unwrap())
        };
        let alone = on_threads(1, || lists(5));
        assert!(alone == on_threads(2, || lists(2)) && alone == on_threads(7, || lists(15)));
    }
}

#[test]
fn one_search_serves_smaller_ones_and_reports_progress() {
    #[derive(Default)]
    struct Shares(Mutex<Vec<f64>>);
    impl semigraph_core::Progress for Shares {
        fn advance(&self, share: f64) {
            self.0.lock().unwrap().push(share);
        }
    }
    let heard = Shares::default();
    let context = context(&clustered(1500)).with_progress(&heard);
    let specs = [3, 9, 5].map(|k| crate::configure("knn", json!({"k": k})).unwrap());
    on_threads(1, || context.anticipate(&specs));
    assert!(specs.iter().all(|spec| context.graph(spec).is_ok()));
    let heard = heard.0.lock().unwrap();
    assert!(heard.len() > 3 && heard.is_sorted() && heard[0] == 0.0 && heard.ends_with(&[1.0]));
}
