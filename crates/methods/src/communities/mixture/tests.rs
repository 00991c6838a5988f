//! The mixture against values worked out independently, and its Jacobian against differences.

use semigraph_core::Graph;

use super::jacobian::{apply, spectral_radius};
use super::*;
use crate::communities::Network;

const FACTIONS: &str = "0000000011000011001010111111111111";

fn network(edges: impl IntoIterator<Item = (u32, u32, f64)>) -> Network {
    Network::new(Graph::undirected(34, edges).unwrap().into()).unwrap()
}

fn unweighted(edges: impl IntoIterator<Item = (u32, u32)>) -> Network {
    network(edges.into_iter().map(|(from, to)| (from, to, 1.0)))
}

fn barbell() -> Network {
    unweighted([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)])
}

fn bipartite() -> Network {
    unweighted((0..9).map(|pair| (pair / 3, 3 + pair % 3)))
}

fn complete() -> Network {
    unweighted((0..25).map(|pair| (pair / 5, pair % 5)))
}

fn karate() -> Network {
    let lines = include_str!("../../../tests/conformance/classifiers/karate.csv").lines();
    let pairs = lines.map(|line| line.split_once(',').unwrap());
    unweighted(pairs.map(|(from, to)| (from.parse().unwrap(), to.parse().unwrap())))
}

fn uniform(network: &Network, groups: usize) -> Model<'_> {
    Model::uniform(network.links(), groups)
}

fn radius(network: &Network) -> f64 {
    spectral_radius(network.links(), &mut Rng::new(1), &())
}

fn job(network: &Network, seed: u64) -> Job<'_> {
    Job {
        network,
        count: None,
        seed,
        progress: &(),
    }
}

/// The log-likelihood and the groups of one run with two groups.
fn run(rules: NetworkMixture, network: &Network, seed: u64) -> (f64, String) {
    let (job, rng) = (job(network, seed), &mut Rng::new(seed));
    let (likelihood, found) = rules.anneal(job, 2, rules.first_beta(job), rng);
    let digit = |&group: &u32| char::from(b'0' + u8::from(group != found.communities[0]));
    (likelihood, found.communities.iter().map(digit).collect())
}

#[test]
fn annealing_reaches_the_known_optima() {
    assert!((uniform(&barbell(), 2).iterate(1.0).objective + 24.810).abs() < 1e-3);
    for (network, expected, groups) in [
        (barbell(), -23.084, "000111"),
        (bipartite(), -23.934, "000111"),
        (karate(), -467.423, FACTIONS),
    ] {
        for seed in 0..30 {
            let (likelihood, found) = run(NetworkMixture::default(), &network, seed);
            assert!((likelihood - expected).abs() < 1e-3, "{likelihood}");
            assert_eq!(found, groups);
        }
    }
}

#[test]
fn plain_em_often_misses_the_optimum() {
    let (mut plain, karate) = (NetworkMixture::default(), karate());
    plain.beta = Some(1.0);
    let reached = (0..100)
        .filter(|&seed| run(plain, &karate, seed).0 > -467.424)
        .count();
    assert!((20..=50).contains(&reached), "{reached}");
}

#[test]
fn the_tempered_objective_never_falls() {
    let karate = karate();
    for (groups, beta) in [(2, 0.2), (3, 0.5), (5, 1.0)] {
        let mut model = uniform(&karate, groups);
        model.perturb(1.0, &mut Rng::new(1));
        let objectives: Vec<f64> = (0..100).map(|_| model.iterate(beta).objective).collect();
        assert!(objectives.is_sorted_by(|before, after| *after > before - 1e-9));
        assert!(objectives[99] > objectives[0] + 1.0);
    }
}

#[test]
fn the_spectral_radii_are_the_known_ones() {
    for (network, expected) in [
        (barbell(), 1.5),
        (bipartite(), 3.0),
        (complete(), 1.0),
        (karate(), 6.826524),
    ] {
        assert!((radius(&network) - expected).abs() < 1e-6, "{expected}");
    }
    assert_eq!(
        NetworkMixture::default().first_beta(job(&complete(), 1)),
        1.0
    );
}

#[test]
fn the_jacobian_matches_central_differences() {
    let weighted = network((0..20).map(|at| (at % 7, at * at % 9, 0.5 + f64::from(at % 4))));
    let (beta, step) = (0.7, 1e-6);
    for network in [barbell(), bipartite(), complete(), karate(), weighted] {
        for (groups, vertex) in [2, 3]
            .into_iter()
            .flat_map(|groups| (0..network.vertices()).map(move |vertex| (groups, vertex)))
        {
            let [above, below] = [step, -step].map(|step| {
                let mut model = uniform(&network, groups);
                model.posteriors[vertex * groups] += step;
                model.posteriors[vertex * groups + 1] -= step;
                model.iterate(beta);
                model.posteriors
            });
            let mut unit = vec![0.0; network.vertices()];
            unit[vertex] = 1.0;
            for (row, entry) in apply(network.links(), &unit).iter().enumerate() {
                let slope = (above[row * groups] - below[row * groups]) / (2.0 * step);
                assert!(
                    (slope - beta * entry).abs() < 1e-7,
                    "{slope} against {entry}"
                );
            }
        }
    }
}

#[test]
fn structure_grows_only_above_the_critical_beta() {
    for network in [barbell(), karate()] {
        let [below, above] = [0.95, 1.05].map(|factor| {
            let (mut model, beta) = (uniform(&network, 2), factor / radius(&network));
            model.perturb(PERTURBATION, &mut Rng::new(1));
            (0..1000).for_each(|_| _ = model.iterate(beta));
            model
                .posteriors
                .iter()
                .fold(0.0, |most, posterior| (posterior - 0.5).abs().max(most))
        });
        assert!(below < 1e-9 && above > 0.3, "{below} and {above}");
    }
}
