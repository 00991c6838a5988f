//! ART on networks whose arcs are known.

use itertools::{Itertools, iproduct};
use rand::RngExt;
use semigraph_methods::temporal::{TemporalError, TemporalOptions, Transitions, temporal_arcs};

use crate::random;

fn pairs(found: &Transitions) -> Vec<(usize, usize)> {
    found.arcs.iter().map(|arc| (arc.from, arc.to)).collect()
}

/// a′ is mostly a, and b′ mostly a′.
#[test]
fn a_dependence_that_runs_through_the_next_slice_is_no_arc() {
    let transition = |(a, b, e, f, _)| {
        let next = a ^ u32::from(e == 0);
        [[a, b], [next, next ^ u32::from(f == 0)]]
    };
    let sequences = iproduct!(0..2, 0..2, 0..4, 0..4, 0..10)
        .map(transition)
        .collect_vec();
    let mut options = TemporalOptions {
        within: Some(vec![]),
        within_next: Some(vec![(0, 1)]),
        ..TemporalOptions::default()
    };
    let found = temporal_arcs(&sequences, &options, &()).unwrap();
    assert_eq!((pairs(&found), found.sparse_tests), (vec![(0, 0)], 0));
    assert!((found.arcs[0].statistic - 167.439).abs() < 1e-3 && found.arcs[0].freedom == 1);
    for (table, parents) in found
        .tables
        .iter()
        .zip([(vec![0], vec![]), (vec![], vec![0])])
    {
        assert_eq!((table.current.clone(), table.next.clone()), parents);
        assert_eq!(table.chances[&vec![1]], [81.0 / 322.0, 241.0 / 322.0]);
    }
    // Without the arc from a′ to b′, the blanket of a still holds its child a′.
    options.within_next = None;
    assert_eq!(
        pairs(&temporal_arcs(&sequences, &options, &()).unwrap()),
        [(0, 0)]
    );
    options.within = None;
    let found = temporal_arcs(&sequences, &options, &()).unwrap();
    assert_eq!(pairs(&found), [(0, 0), (0, 1)]);
}

const PLANTED: [(usize, usize); 6] = [(0, 0), (0, 1), (1, 2), (3, 2), (2, 4), (4, 4)];

/// Each variable is mostly the sum of its parents modulo 3, so one of two parents alone tells nothing.
/// Within a slice, 5 follows 4.
fn planted(steps: usize, seed: u64) -> Vec<[u32; 6]> {
    let mut random = random(seed);
    let step = |now: &[u32; 6]| {
        let mut next = [0; 6];
        for to in 0..6 {
            let parents = PLANTED
                .iter()
                .filter(|arc| arc.1 == to)
                .map(|arc| now[arc.0]);
            let sum = if to == 5 { next[4] } else { parents.sum() };
            let is_noise = to == 3 || random.random_bool(0.4);
            next[to] = if is_noise {
                random.random_range(0..3)
            } else {
                sum % 3
            };
        }
        Some(next)
    };
    std::iter::successors(Some([0; 6]), step)
        .take(steps)
        .collect()
}

#[test]
fn a_planted_network_is_recovered() {
    let options = TemporalOptions {
        within_next: Some(vec![(4, 5)]),
        level: 1e-4,
        ..TemporalOptions::default()
    };
    for seed in 0..3 {
        let sequences = [planted(20_000, seed), planted(30_000, 10 + seed)];
        let found = temporal_arcs(&sequences, &options, &()).unwrap();
        assert_eq!((pairs(&found), found.sparse_tests), (PLANTED.to_vec(), 0));
        let chances = &found.tables[2].chances[&vec![1, 1]];
        assert!((chances[2] - (0.6 + 0.4 / 3.0)).abs() < 0.03, "{chances:?}");
    }
}

/// Uncorrected, G would find an arc in most of these tests.
#[test]
fn many_small_strata_give_few_false_arcs_and_are_reported() {
    let mut random = random(1);
    let steps: Vec<[u32; 10]> = (0..6000)
        .map(|_| [0; 10].map(|_| random.random_range(0..2)))
        .collect();
    let found = temporal_arcs(&[steps], &TemporalOptions::default(), &()).unwrap();
    assert!(found.arcs.len() <= 5, "{:?}", pairs(&found));
    assert_eq!(found.sparse_tests, 100);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let usual = TemporalOptions::default;
    let within = |arcs: &[_]| TemporalOptions {
        within: Some(arcs.to_vec()),
        ..usual()
    };
    let sound = vec![vec![0, 1], vec![1, 0]];
    for (steps, options, words) in [
        (vec![vec![0, 1]], usual(), "no transition"),
        (vec![vec![], vec![]], usual(), "0 variables"),
        (
            vec![vec![0, 1], vec![1]],
            usual(),
            "step 2 of sequence 1 has 1 values",
        ),
        (
            (0..300).map(|at| vec![0, at]).collect(),
            usual(),
            "index 1 has 300 values",
        ),
        (sound.clone(), within(&[(0, 1), (1, 0)]), "cycle"),
        (sound.clone(), within(&[(1, 1)]), "cycle"),
        (sound.clone(), within(&[(0, 2)]), "(0, 2)"),
        (
            sound,
            TemporalOptions {
                level: f64::NAN,
                ..usual()
            },
            "`level`",
        ),
    ] {
        let Err(TemporalError::Input(problem)) = temporal_arcs(&[steps], &options, &()) else {
            panic!("no refusal with `{words}`")
        };
        assert!(problem.contains(words), "{problem}");
    }
}
