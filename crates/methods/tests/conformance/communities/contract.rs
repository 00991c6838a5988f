//! Checked over the registry, so that a new detector is tested by being registered.

use rand::RngExt;
use semigraph_methods::DETECTORS;
use serde_json::json;

use super::{accuracy, detect, groups, planted, prepare};
use crate::{blobs, network, random, unweighted};

fn names() -> impl Iterator<Item = &'static str> {
    DETECTORS.iter().map(|kind| kind.name)
}

#[test]
fn clear_groups_are_found_in_a_network_and_in_a_table() {
    let (network, table) = (planted(&[30; 3], 12.0, 0.05, 1), blobs(90, 3, 8.0));
    let clouds: Vec<usize> = (0..90).map(|row| row % 3).collect();
    for name in names() {
        for (input, truth, count) in [
            (&network, &groups(&[30; 3]), Some(3)),
            (&network, &groups(&[30; 3]), None),
            (&table, &clouds, Some(3)),
        ] {
            // A single run of `quiles` may leave two particles in one group.
            let runs = (0..if name == "quiles" { 20 } else { 1 })
                .map(|seed| detect(name, json!({}), input, count, seed));
            let best = runs
                .max_by(|a, b| a.modularity.total_cmp(&b.modularity))
                .unwrap();
            assert!(
                accuracy(&best, truth) > 0.97 && best.saving > 0.0,
                "{name}, {count:?}"
            );
        }
    }
}

#[test]
fn only_a_stochastic_detector_heeds_the_seed() {
    let noise = planted(&[60], 6.0, 0.0, 1);
    for kind in DETECTORS.iter() {
        let run = |seed| detect(kind.name, json!({}), &noise, Some(4), seed);
        assert_eq!(run(1), run(1), "{}", kind.name);
        assert_eq!(
            (2..5).any(|seed| run(seed) != run(1)),
            kind.about.stochastic,
            "{}",
            kind.name
        );
    }
}

#[test]
fn the_threads_do_not_matter() {
    let input = crate::communities(18_000, 30);
    for (name, settings, count) in [
        ("multilevel", json!({}), None),
        ("particles", json!({"visits": 3, "restarts": 1}), Some(3)),
        (
            "network-mixture",
            json!({"beta": 0.8, "dwell": 3, "iterations": 3, "restarts": 1}),
            Some(3),
        ),
    ] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| detect(name, settings.clone(), &input, count, 1))
        });
        assert!(one == three, "{name}");
    }
}

#[test]
fn any_small_network_gives_a_sound_partition() {
    for seed in 0..60 {
        let mut random = random(seed);
        let vertices = random.random_range(2..25);
        let orders = [0, 0, 3, 90, 300][seed as usize % 5];
        let mut edge = |from, to| {
            (
                from,
                to,
                10f64.powi(random.random_range(-orders.min(90)..=orders)),
            )
        };
        let mut edges = vec![edge(0, 1)];
        edges.extend(
            (0..seed as u32 % 40)
                .map(|at| edge((at * at + seed as u32) % vertices, at * 7 % vertices)),
        );
        let input = network(vertices as usize, edges);
        let Some(graph) = input.network() else {
            unreachable!()
        };
        let linked = graph.vertices() - graph.isolated();
        for count in [
            None,
            Some(1),
            Some(random.random_range(1..=linked)),
            Some(linked),
        ] {
            for name in names() {
                let quick = match name {
                    "network-mixture" => {
                        json!({"restarts": 1, "dwell": 3, "iterations": 10, "growth": 50})
                    }
                    "particles" | "quiles" => json!({"visits": 1 + seed % 20}),
                    _ => json!({}),
                };
                let partition = detect(name, quick, &input, count, seed);
                let keeps_the_count = matches!(name, "multilevel" | "modularity");
                assert!(
                    !keeps_the_count || count.is_none_or(|count| partition.count() == count),
                    "{name}, seed {seed}, {count:?}"
                );
                for (vertex, community) in partition.communities().iter().enumerate() {
                    let is_isolated = graph.neighbours(vertex).is_empty();
                    assert!(
                        if is_isolated {
                            community.is_none()
                        } else {
                            community.is_some() || !keeps_the_count
                        },
                        "{name}"
                    );
                }
            }
        }
    }
}

#[test]
fn impossible_requests_are_refused() {
    for name in names() {
        let refusal = prepare(name, json!({}), &unweighted(3, &[])).err().unwrap();
        assert!(refusal.to_string().contains("no edge"), "{refusal}");
        let detector = prepare(name, json!({}), &unweighted(5, &[(0, 1), (1, 2)])).unwrap();
        for count in [0, 4] {
            let refusal = detector.detect(Some(count), 1, &()).unwrap_err();
            assert!(refusal.to_string().contains("from 1 to 3"), "{refusal}");
        }
    }
    let path: Vec<_> = (1..20_000).map(|to| (to - 1, to)).collect();
    for name in ["particles", "quiles", "network-mixture"] {
        let settings = if name == "network-mixture" {
            json!({"beta": 1})
        } else {
            json!({})
        };
        let refusal = prepare(name, settings, &unweighted(20_000, &path))
            .unwrap()
            .detect(Some(20_000), 1, &());
        assert!(refusal.unwrap_err().to_string().contains("the limit is"));
    }
}

#[test]
fn a_few_dominant_weights_do_not_drive_the_mixture_s_count_up() {
    use rand::RngExt;
    for decades in [4.0, 12.0] {
        let mut random = crate::random(1);
        let mut edges = Vec::new();
        for from in (0..80).flat_map(|from| [from; 8]) {
            let weight = 10_f64.powf(random.random_range(-decades..decades));
            edges.push((from, random.random_range(0..80), weight));
        }
        let input = semigraph_core::Graph::undirected(80, edges).unwrap().into();
        let partition = detect("network-mixture", json!({"restarts": 1}), &input, None, 1);
        // The time goes with the counts that are tried.
        let tried = partition.evidence.unwrap().alternatives;
        assert!(tried.iter().all(|tried| tried.count <= 8), "{tried:?}");
    }
}
