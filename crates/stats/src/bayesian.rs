//! The Bayesian signed-rank test with a region of practical equivalence (Benavoli, Corani, Demšar and
//! Zaffalon 2017), with baycomp's prior: one pseudo-observation at 0, of weight one half.

use std::f64::consts::TAU;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::Serialize;

/// Each method against one reference.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BayesianTests {
    /// The control, or else the row that ranks first.
    pub reference: usize,
    /// Differences of at most this size, in the scores' unit, do not matter in practice.
    pub rope: f64,
    /// The draws from each posterior.
    pub samples: usize,
    /// One for each method that shares a column with the reference.
    pub tests: Vec<BayesianTest>,
}

/// The posterior probabilities that each of three outcomes is the likeliest on a new data set.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct BayesianTest {
    /// Its row.
    pub method: usize,
    /// It is better than the reference by more than the rope.
    pub better: f64,
    /// The two are within the rope.
    pub equivalent: f64,
    /// It is worse by more than the rope.
    pub worse: f64,
}

/// Weights that may be drawn in all, which sets the number of samples within [`SAMPLES`].
const WORK: usize = 50_000_000;
const SAMPLES: (usize, usize) = (1_000, 50_000);

impl BayesianTests {
    /// Lower `losses` are better.
    pub(crate) fn new(losses: &[Vec<Option<f64>>], reference: usize, rope: f64, seed: u64) -> Self {
        let cells = losses.len() * losses[reference].len();
        let samples = (WORK / cells).clamp(SAMPLES.0, SAMPLES.1);
        let test = |method: usize| {
            let both = losses[method].iter().zip(&losses[reference]);
            let gaps: Vec<f64> = both
                .filter_map(|(&own, &other)| Some(own? - other?))
                .collect();
            (method != reference && !gaps.is_empty()).then(|| {
                let [better, equivalent, worse] = sample(gaps, rope, samples, seed);
                BayesianTest {
                    method,
                    better,
                    equivalent,
                    worse,
                }
            })
        };
        let tests = (0..losses.len()).into_par_iter().filter_map(test).collect();
        Self {
            reference,
            rope,
            samples,
            tests,
        }
    }
}

/// How often the pairs of gaps below, inside and above the rope weigh most.
fn sample(mut gaps: Vec<f64>, rope: f64, samples: usize, seed: u64) -> [f64; 3] {
    gaps.sort_by(f64::total_cmp);
    let prior = gaps.partition_point(|&gap| gap < 0.0);
    gaps.insert(prior, 0.0);
    // The partners that put a gap's sum below an edge are a leading run, so a draw takes linear time.
    // A sum on the edge counts half on each side.
    let partners = |gap: f64, edge: f64| {
        let under = gaps.partition_point(|other| gap + other < edge);
        [under, gaps.partition_point(|other| gap + other <= edge)]
    };
    let runs = [-2.0 * rope, 2.0 * rope].map(|edge| {
        let runs = gaps.iter().map(|&gap| partners(gap, edge));
        runs.collect::<Vec<_>>()
    });
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut uniform = || ((random.next_u64() >> 11) + 1) as f64 / (1u64 << 53) as f64;
    let (mut wins, mut sums) = ([0; 3], vec![0.0; gaps.len() + 1]);
    for _ in 0..samples {
        // Gamma variates are Dirichlet weights but for a factor. That of shape ½ is half a squared normal.
        for at in 0..gaps.len() {
            let cosine = if at == prior {
                libm::cos(TAU * uniform())
            } else {
                1.0
            };
            sums[at + 1] = sums[at] - libm::log(uniform()) * cosine * cosine;
        }
        let [low, high] = runs.each_ref().map(|runs| {
            let weight = |(&[under, up_to], own): (&[usize; 2], &[f64])| {
                (own[1] - own[0]) * f64::midpoint(sums[under], sums[up_to])
            };
            runs.iter().zip(sums.windows(2)).map(weight).sum::<f64>()
        });
        let total = sums[gaps.len()];
        let masses = [low, high - low, total * total - high];
        let heavier = |best: usize, other: usize| {
            if masses[other] > masses[best] {
                other
            } else {
                best
            }
        };
        wins[(1..3).fold(0, heavier)] += 1;
    }
    wins.map(|wins| f64::from(wins) / samples as f64)
}
