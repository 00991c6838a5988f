//! The particle models against the figures of an independent implementation of the printed rules.

use semigraph_core::parameters::Value;
use serde_json::json;

use super::{accuracy, detect, factions, groups, karate, planted};

/// The printed model, as the best of five runs of 500 iterations per vertex for `count` particles.
fn printed(count: usize, estimate: &str) -> Value {
    json!({
        "lambda": 0.6, "delta": 0.07, "memory": 0, "surplus": 1, "refine": false,
        "restarts": 5, "visits": 500 * count, "estimate": estimate, "most": 6,
    })
}

#[test]
fn printed_particles_split_the_karate_club_and_share_its_go_betweens() {
    let (mut right, mut overlap) = (0, [0.0; 34]);
    for seed in 0..40 {
        let partition = detect(
            "particles",
            printed(2, "corrected"),
            &karate(),
            Some(2),
            seed,
        );
        right += usize::from(accuracy(&partition, &factions()) > 32.5 / 34.0);
        overlap
            .iter_mut()
            .zip(partition.overlap())
            .for_each(|(mean, index)| *mean += index / 40.0);
    }
    assert!(right >= 32, "{right}");
    let mut members: Vec<usize> = (1..=34).collect();
    members.sort_by(|a, b| overlap[b - 1].total_cmp(&overlap[a - 1]));
    assert_eq!(members[..2], [3, 9], "{overlap:?}");
    for (member, expected) in [(3, 0.84), (9, 0.76), (31, 0.70)] {
        assert!((overlap[member - 1] - expected).abs() < 0.06, "{overlap:?}");
    }
}

#[test]
fn the_printed_rule_favours_few_communities_and_the_corrected_one_does_not() {
    // How often each score is highest at the true count; the plain one follows from the corrected.
    let successes = |true_count: usize, input: &dyn Fn(u64) -> semigraph_core::Input| {
        (0..10).fold([0, 0], |[plain, corrected], seed| {
            let partition = detect(
                "particles",
                printed(3, "corrected"),
                &input(seed),
                None,
                seed,
            );
            let evidence = partition.evidence.unwrap();
            let domination = |other: &&semigraph_methods::Alternative| {
                1.0 - (1.0 - other.score) * (1.0 - 1.0 / other.count as f64)
            };
            let by_domination = evidence
                .alternatives
                .iter()
                .max_by(|a, b| domination(a).total_cmp(&domination(b)))
                .unwrap();
            if seed == 0 {
                let direct = detect(
                    "particles",
                    printed(3, "domination"),
                    &input(seed),
                    None,
                    seed,
                )
                .evidence
                .unwrap();
                assert!(
                    (direct.alternatives[direct.chosen].score - domination(&by_domination)).abs()
                        < 1e-12
                );
            }
            let chosen = evidence.alternatives[evidence.chosen];
            [
                plain + usize::from(by_domination.count == true_count),
                corrected + usize::from(chosen.count == true_count),
            ]
        })
    };
    let [plain, corrected] = successes(2, &|_| karate());
    assert!(plain >= 9 && corrected >= 7, "{plain} and {corrected}");
    for mixing in [0.1, 0.2] {
        let [plain, corrected] = successes(4, &|seed| planted(&[32; 4], 16.0, mixing, seed));
        assert!(
            plain <= 4 && corrected >= 8,
            "{mixing}: {plain} and {corrected}"
        );
    }
}

fn mean_accuracy(name: &str, settings: Value, mixing: f64) -> f64 {
    let run = |seed| {
        detect(
            name,
            settings.clone(),
            &planted(&[32; 4], 16.0, mixing, seed),
            Some(4),
            seed,
        )
    };
    (0..20)
        .map(|seed| accuracy(&run(seed), &groups(&[32; 4])) / 20.0)
        .sum()
}

#[test]
fn forgetting_lets_particles_part_mixed_groups() {
    let walk_alone =
        |memory: u32| json!({"memory": memory, "surplus": 1, "refine": false, "visits": 400});
    assert!(mean_accuracy("particles", walk_alone(12), 0.3) > 0.98);
    assert!(mean_accuracy("particles", walk_alone(0), 0.3) < 0.85);
    assert!(mean_accuracy("particles", json!({}), 0.3) > 0.99);
}

#[test]
fn quiles_finds_planted_groups() {
    let accuracy = mean_accuracy("quiles", json!({}), 0.2);
    assert!(accuracy > 0.97, "{accuracy}");
}
