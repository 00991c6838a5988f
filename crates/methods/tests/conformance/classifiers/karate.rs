//! Known results on Zachary's karate club, with its two leaders labelled.
//!
//! `karate.csv` holds the edges of W. W. Zachary (1977), as NetworkX (BSD-3-Clause) distributes them.

use semigraph_methods::CLASSIFIERS;
use serde_json::json;

use super::{assert_near, classes, margins};
use crate::linear::ends_labelled;
use crate::{Case, unweighted};

pub(super) const FACTIONS: &str = "0000000011000011001010111111111111";

pub(super) fn karate() -> Case {
    let edge = |line: &str| {
        let (from, to) = line.split_once(',').unwrap();
        (from.parse().unwrap(), to.parse().unwrap())
    };
    let edges: Vec<_> = include_str!("karate.csv").lines().map(edge).collect();
    ends_labelled(unweighted(34, &edges))
}

#[test]
fn walks_and_flows_find_the_factions() {
    for (name, settings) in [
        ("d-walks", json!({ "length": 4 })),
        ("sgt", json!({ "dimensions": 10 })),
        ("poisson", json!({})),
        ("poisson-mbo", json!({ "shares": "16:18" })),
    ] {
        assert_eq!(
            classes(&karate().run_with(name, settings, None)),
            FACTIONS,
            "{name}"
        );
    }
}

#[test]
fn the_least_cut_has_ten_edges_and_loses_the_third_member() {
    let found = classes(&karate().run_with("mincut", json!({}), None));
    assert_eq!(found, FACTIONS.replacen("000", "001", 1));
    let side = |member: &str| found.as_bytes()[member.parse::<usize>().unwrap()];
    let edges = include_str!("karate.csv")
        .lines()
        .filter_map(|line| line.split_once(','));
    assert_eq!(
        edges.filter(|(from, to)| side(from) != side(to)).count(),
        10
    );
}

/// The scores are SciPy's, at the multiplier −5.230802 that puts the weights on their sphere.
#[test]
fn the_transducer_gives_the_known_scores() {
    let outcome = karate().run_with("sgt", json!({ "dimensions": 10 }), None);
    let found = [1, 2, 8, 26].map(|member| margins(&outcome)[member]);
    assert_near(&found, &[0.727149, 0.078072, -0.221478, -1.361893], 1e-5);
}

/// The indices are those stored with Breve's scripts.
#[test]
fn fuzzy_memberships_find_the_factions_and_the_members_between_them() {
    let (case, kind) = (karate(), CLASSIFIERS.find("pcc-fuzzy").unwrap());
    let mut means = [0.0; 5];
    for seed in 0..10 {
        let outcome = case.try_run(kind, seed).unwrap();
        assert_eq!(classes(&outcome), FACTIONS);
        for (mean, member) in means.iter_mut().zip([3, 9, 20, 14, 32]) {
            *mean += outcome.overlap(member - 1) / 10.0;
        }
    }
    assert_near(&means, &[0.744, 0.647, 0.618, 0.398, 0.391], 0.05);
}
