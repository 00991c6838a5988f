//! The default detector where modularity alone goes wrong.

use serde_json::json;

use super::{accuracy, detect, groups, karate, planted, prepare};
use crate::{network, unweighted};

fn cliques(count: u32, size: u32) -> Vec<(u32, u32)> {
    (0..count * size)
        .flat_map(|from| (from / size * size..from).map(move |to| (from, to)))
        .collect()
}

/// The optimum is that of igraph's `community_optimal_modularity`.
#[test]
fn uncorrected_it_reaches_the_highest_modularity_of_the_karate_club() {
    for seed in 0..20 {
        let partition = detect(
            "multilevel",
            json!({"correct": false}),
            &karate(),
            None,
            seed,
        );
        assert!((partition.modularity - 0.419_789_6).abs() < 1e-7);
    }
}

#[test]
fn a_ring_of_cliques_is_resolved() {
    for count in [30, 1000] {
        let mut edges = cliques(count, 5);
        edges.extend((0..count).map(|clique| (5 * clique, (5 * clique + 6) % (5 * count))));
        let ring = unweighted(5 * count as usize, &edges);
        assert!(
            detect("multilevel", json!({"correct": false}), &ring, None, 1).count()
                < count as usize * 2 / 3
        );
        let partition = detect("multilevel", json!({}), &ring, None, 1);
        assert_eq!(accuracy(&partition, &groups(&vec![5; count as usize])), 1.0);
    }
}

#[test]
fn a_large_community_stays_whole_beside_small_ones() {
    let sizes = [1000, 150, 60, 40];
    for seed in 0..3 {
        let input = planted(&sizes, 14.0, 0.15, seed);
        assert!(detect("multilevel", json!({"correct": false}), &input, None, seed).count() > 5);
        for count in [None, Some(4)] {
            let partition = detect("multilevel", json!({}), &input, count, seed);
            assert!(
                partition.count() == 4 && accuracy(&partition, &groups(&sizes)) > 0.99,
                "{:?}",
                partition.sizes()
            );
        }
    }
}

#[test]
fn weights_alone_can_make_communities_whatever_their_unit() {
    for unit in [1e-80, 1.0, 1e200] {
        let weigh = |(from, to): (u32, u32)| {
            (
                from,
                to,
                unit * if from / 12 == to / 12 { 2.0 } else { 1.0 },
            )
        };
        let partition = detect(
            "multilevel",
            json!({}),
            &network(36, cliques(1, 36).into_iter().map(weigh)),
            None,
            1,
        );
        assert!(accuracy(&partition, &groups(&[12; 3])) == 1.0 && partition.saving > 0.0);
    }
}

#[test]
fn no_partition_of_a_clique_saves_bits() {
    let clique = unweighted(30, &cliques(1, 30));
    for count in [None, Some(2), Some(25)] {
        assert!(detect("multilevel", json!({}), &clique, count, 1).saving <= 0.0);
    }
}

#[test]
fn stray_pairs_do_not_use_up_the_count() {
    let graph = planted(&[40; 3], 12.0, 0.1, 1).network().unwrap().clone();
    let edges = (0..120).flat_map(|from| {
        graph
            .arcs_of(from)
            .map(move |(to, weight)| (from as u32, to as u32, weight))
    });
    let input = network(
        140,
        edges.chain((60..70).map(|pair| (2 * pair, 2 * pair + 1, 1.0))),
    );
    for name in ["multilevel", "modularity"] {
        let partition = detect(name, json!({}), &input, Some(3), 1);
        assert!(accuracy(&partition, &groups(&[40; 3])) > 0.97, "{name}");
    }
    assert_eq!(detect("multilevel", json!({}), &input, None, 1).count(), 13);
}

#[test]
fn a_random_network_saves_nothing_and_is_like_its_rewired_copies() {
    for (seed, (vertices, degree)) in
        (0..).zip([(30, 4.0), (100, 50.0), (128, 16.0), (500, 3.0), (1000, 8.0)])
    {
        let input = planted(&[vertices], degree, 0.0, seed);
        assert!(
            detect("multilevel", json!({}), &input, None, seed).saving <= 0.0,
            "{vertices}"
        );
        assert!(
            !prepare("multilevel", json!({}), &input)
                .unwrap()
                .rewiring(seed, &())
                .unwrap()
                .stands_out(),
            "{vertices}"
        );
    }
    assert!(
        prepare("multilevel", json!({}), &karate())
            .unwrap()
            .rewiring(1, &())
            .unwrap()
            .stands_out()
    );
}

/// Two triangles and a bridge. Of the 14 ends, each triangle holds 6 where 3.5 are expected, and the
/// bridge 2 where 7 are. Naming the halves takes C(6, 3) · 5 / 2 choices.
#[test]
fn the_bits_saved_follow_their_formula() {
    let barbell = unweighted(6, &[(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]);
    let Some(graph) = barbell.network() else {
        unreachable!()
    };
    let degrees = graph.degrees();
    let residual = |(from, to): (usize, usize)| {
        f64::from(graph.neighbours(from).contains(&(to as u32)))
            - degrees[from] * degrees[to] / 14.0
    };
    let pairs = (0..36)
        .map(|pair| (pair / 6, pair % 6))
        .filter(|pair| pair.0 != pair.1);
    let dispersion = pairs.map(|pair| residual(pair).powi(2)).sum::<f64>() / 14.0;
    let fit = (6.0 * (6.0f64 / 3.5).log2() + (2.0f64 / 7.0).log2()) / dispersion;
    let expected = fit - (1.0 + 3.0 / dispersion).log2() - 50f64.log2();
    let partition = detect("multilevel", json!({}), &barbell, None, 1);
    assert!((partition.saving - expected).abs() < 1e-9);
    assert_eq!(partition.overlap()[..3], [0.0, 0.0, 1.0 - 1.0 / 3.0]);
}
