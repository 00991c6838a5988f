use std::collections::BTreeMap;

use proptest::prelude::*;

use super::testing::{Case, LEVEL, fit, histogram};
use super::{Rng, *};

/// Picks from the centre of a star whose leaves have these weights and appeals.
struct Picks<'a> {
    walk: &'a WalkGraph,
    appeals: &'a [f32],
    count: usize,
}

impl SimdTask for Picks<'_> {
    type Output = Vec<usize>;

    fn run(self, lanes: impl WalkSimd) -> Vec<usize> {
        let vertices = self.walk.vertices();
        let mut appeals: Vec<f32> = vertices.iter().map(|&v| self.appeals[v as usize]).collect();
        appeals.push(0.0);
        let (mut scanner, mut rng) = (Scanner::new(self.walk), Rng::new(1));
        let centre = self.walk.site_of(0);
        let mut pick = || {
            scanner.pick(
                lanes,
                centre,
                rng.pair(),
                BySite(&appeals, 1, |appeal| appeal),
            )
        };
        (0..self.count)
            .map(|_| vertices[pick() as usize] as usize)
            .collect()
    }
}

/// Checks both ways of picking, on both code paths, at the centre of a star.
fn check_star(leaves: usize, weight: impl Fn(usize) -> f64, appeal: impl Fn(usize) -> f32) {
    let edges: Vec<_> = (1..=leaves)
        .map(|leaf| (0, leaf as u32, weight(leaf)))
        .collect();
    let graph = Case::new(leaves + 1, &edges, &[(0, 0)]).graph;
    let walk = &WalkGraph::new(graph.clone()).unwrap();
    let appeals: &[f32] = &(0..=leaves).map(appeal).collect::<Vec<_>>();
    let exact = |share| -> BTreeMap<usize, f64> {
        step_probabilities(&graph, 0, share, |leaf| appeals[leaf].into())
            .into_iter()
            .collect()
    };

    let count = (5_000_000 / leaves).min(50_000);
    let [portable, fastest] = [InstructionSet::Scalar, InstructionSet::new()].map(|isa| {
        Picks {
            walk,
            appeals,
            count,
        }
        .run_on(isa)
    });
    assert_eq!(portable, fastest);
    assert!(
        fit(&histogram(fastest.into_iter()), &exact(1.0)) > LEVEL,
        "{leaves} leaves"
    );

    let mut rng = Rng::new(2);
    let sites = (0..100_000).map(|_| walk.rows().random_neighbour(walk.site_of(0), rng.pair().0));
    let wandered = histogram(sites.map(|site| walk.vertices()[site as usize] as usize));
    assert!(fit(&wandered, &exact(0.0)) > LEVEL, "{leaves} leaves");
}

#[test]
fn picks_follow_weight_and_appeal_in_rows_of_any_length() {
    for leaves in [1, 3, 8, 9, 16, 61, 700, 8192, 8193] {
        let appeal = |leaf: usize| (leaf % 3 * leaf) as f32 / (2 * leaves) as f32;
        check_star(leaves, |_| 2.0, appeal);
        check_star(leaves, |leaf| (1 + leaf % 7) as f64, appeal);
    }
}

#[test]
fn without_any_appeal_the_weights_decide() {
    check_star(11, |leaf| leaf as f64, |_| 0.0);
}

#[test]
fn extreme_weights_keep_their_ratios() {
    // Only the light arcs have any appeal, so they must share all the picks.
    for (heavy, light) in [(1.0, 1e-15), (1.0, 1e-90), (1e200, 1e-60)] {
        let weight = |leaf| {
            if leaf == 1 {
                heavy
            } else {
                light * leaf as f64
            }
        };
        check_star(10, weight, |leaf| if leaf == 1 { 0.0 } else { 0.5 });
    }
    check_star(10, |leaf| 1e300 * leaf as f64, |leaf| 1e-30 * leaf as f32);
}

#[test]
fn the_largest_and_smallest_uniforms_never_pick_the_padding() {
    struct Corners<'a>(&'a WalkGraph);
    impl SimdTask for Corners<'_> {
        type Output = ();

        fn run(self, lanes: impl WalkSimd) {
            let appeals = [0.0, 1e-44, 0.0, 0.3, 0.0, 0.1, 0.7, 0.0, 0.0, 0.0, 0.0, 0.0];
            for uniforms in [(0, 0), (0, u32::MAX), (u32::MAX, 0), (u32::MAX, u32::MAX)] {
                let site = Scanner::new(self.0).pick(
                    lanes,
                    0,
                    uniforms,
                    BySite(&appeals, 1, |appeal| appeal),
                );
                assert!(appeals[site as usize] > 0.0);
            }
        }
    }
    let edges: Vec<_> = (1..=10).map(|leaf| (0, leaf, 1.0)).collect();
    let walk = WalkGraph::new(Case::new(11, &edges, &[(0, 0)]).graph).unwrap();
    Corners(&walk).run_on(InstructionSet::Scalar);
    Corners(&walk).run_on(InstructionSet::new());
}

#[test]
fn a_group_picks_what_its_members_would_alone() {
    struct Compare<'a>(&'a WalkGraph);
    impl SimdTask for Compare<'_> {
        type Output = ();

        fn run(self, lanes: impl WalkSimd) {
            let (walk, mut rng) = (self.0, Rng::new(1));
            let sites = walk.sites() as u32;
            let (mut alone, mut together) = (Scanner::new(walk), GroupScanner::new(walk));
            for round in 0..200 {
                // Some rows have no appeal at all, and some too little for `f32`.
                let appeal =
                    |_| [0.0, 0.0, 1e-30, Rng::unit(rng.pair().0)][rng.pair().0 as usize % 4];
                let appeals: Vec<f32> = (0..sites).map(appeal).chain([0.0]).collect();
                let appeal = BySite(&appeals, 1, |appeal| appeal);
                let origins: Vec<u32> = (0..=round % GROUP).map(|_| rng.pair().0 % sites).collect();
                let numbers = [(); GROUP].map(|()| rng.bits());
                let those = rng.bits() >> (GROUP - origins.len());

                let mut walkers = Walkers::new(walk, &origins);
                let mut due = origins.clone();
                walkers.wander(&numbers, |member, _, site| due[member] = site);
                for (member, number) in members(those).zip(numbers) {
                    due[member] = alone.pick(lanes, origins[member], Rng::halves(number), appeal);
                }
                together.pick(lanes, &mut walkers, those, &numbers, |_| appeal);
                assert!((0..due.len()).map(|member| walkers.site(member)).eq(due));
            }
        }
    }
    // Vertex v neighbours all below 30 − v, so that rows have from one to four blocks.
    let pairs = (0..30).flat_map(|a| (0..a.min(30 - a)).map(move |b| (a, b)));
    for slope in [0.0, 1.0] {
        let edges: Vec<_> = pairs
            .clone()
            .map(|(a, b)| (a, b, 1.0 + slope * f64::from(a * b)))
            .collect();
        let walk = WalkGraph::new(Case::new(31, &edges, &[(0, 0)]).graph).unwrap();
        Compare(&walk).run_on(InstructionSet::Scalar);
        Compare(&walk).run_on(InstructionSet::new());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    /// The unchecked reads of the kernels rely on this.
    #[test]
    fn rows_hold_the_graph_s_arcs_and_then_padding(vertices in 1..1500u32, weighted: bool, seed: u64) {
        let graph = Case::random(vertices, 1, 1, weighted, seed).graph;
        let walk = WalkGraph::new(graph.clone()).unwrap();
        for vertex in 0..graph.vertices() {
            let site = walk.site_of(vertex);
            prop_assert_eq!(walk.vertices()[site as usize] as usize, vertex);
            let mut due: Vec<u32> = graph.neighbours(vertex).iter().map(|&v| walk.site_of(v as usize)).collect();
            if due.is_empty() {
                due.push(site);
            }
            for uniform in [0, seed as u32, u32::MAX] {
                prop_assert!(due.contains(&walk.rows().random_neighbour(site, uniform)));
            }
            due.resize(due.len().next_multiple_of(LANES), vertices);
            prop_assert_eq!(walk.rows().blocks(site).sites().as_flattened(), &due[..]);
        }
    }
}
