//! The variants for labels of which some are wrong.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use semigraph_graph::GraphSpec;

use super::drift::mean_hops;
use super::rewiring::Rewiring;
use super::{Form, Pcc, Prepared};
use crate::prelude::*;
use crate::walk::{Teams, iterations_for};

parameter_struct! {
    /// Competition and cooperation under label noise (Breve and Zhao 2012; Breve, Zhao and Quiles 2015).
    ///
    /// Labelled vertices are contested like any other, and those of one class are joined by edges. A
    /// particle that starts among rivals thus finds its way to its team, and may lose its home, which
    /// counts as a correction of that label.
    #[derive(Copy)]
    pub struct PccNoise {
        /// `restarts` averages the levels of several runs; under `team-tables` a team shares what it knows of distances, in one run.
        pub variant: Variant,
        /// How many runs `restarts` makes; 10 unless given.
        #[schemars(range(min = 1, max = 10_000))]
        pub runs: Option<u32>,
        /// The rules of each run.
        #[serde(flatten)]
        pub rules: Pcc,
    }
}

/// How the model withstands wrong labels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Variant {
    /// It averages the levels of several runs.
    #[default]
    Restarts,
    /// A team shares what it knows of distances.
    TeamTables,
}

/// How often in a run the particles' distances from home are noted.
const SIGHTINGS: u64 = 100;

impl Parameters for PccNoise {
    fn validate(self) -> Result<Self, ParameterError> {
        let runs = (self.variant == Variant::Restarts).then(|| self.runs.unwrap_or(10));
        Ok(Self { runs, ..self })
    }
}

impl Method for PccNoise {
    const ABOUT: About = About {
        name: "pcc-noise",
        version: 2,
        summary: "`pcc` for labels of which some are wrong: it contains their influence, and may correct them.",
        assumes: "Classes form regions of the graph, and each has several labels, most of them right.",
        cost: "That of `pcc` for each run; `team-tables` needs a byte per row and class, not per label.",
        source: "Breve and Zhao (2012); Breve, Zhao and Quiles (2015)",
        quick_rows: |_, _| 100,
        ..Pcc::ABOUT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let arcs = problem.arcs + Rewiring::most_added_arcs(problem);
        let once = self
            .rules
            .cost_of(self.form(), &Problem { arcs, ..*problem });
        // Every run lays out a graph of its own.
        let runs = once.run.repeated(self.runs.unwrap_or(1).into());
        problem.cost(Cost::default(), runs + once.prepare + 64.0 * arcs * BYTE)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let graph = setup.graph()?;
        let rewiring = match (self.variant, setup.recipe) {
            (Variant::Restarts, Some(GraphSpec::Knn(knn))) => {
                Rewiring::by_distance(setup.context, knn)?
            }
            _ => Rewiring::AllMates,
        };
        Ok(Box::new(Noisy {
            method: *self,
            graph,
            rewiring,
        }))
    }
}

impl PccNoise {
    fn form(&self) -> Form {
        match self.variant {
            Variant::Restarts => Form::Contested,
            Variant::TeamTables => Form::TeamTables,
        }
    }
}

struct Noisy {
    method: PccNoise,
    graph: Arc<Graph>,
    rewiring: Rewiring,
}

impl Noisy {
    /// The walk on the graph that these labels make, and the seed of each of its runs.
    fn arrange(&self, run: Run<'_>) -> Result<(Prepared, Vec<u64>), MethodError> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(run.seed);
        let graph = self.rewiring.apply(&self.graph, run.labels, &mut random)?;
        let model = Prepared::new(self.method.rules, self.method.form(), graph.into())?;
        let seeds = (0..self.method.runs.unwrap_or(1)).map(|_| random.next_u64());
        Ok((model, seeds.collect()))
    }
}

impl Classifier for Noisy {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        let (labels, classes) = (run.labels, run.labels.class_count());
        let (model, seeds) = self.arrange(run)?;
        let mut levels = vec![0.0; labels.row_count() * classes];
        let mut reached = vec![false; labels.row_count()];
        let (mut stop, mut iterations) = (Stop::Completed, 0);
        for &seed in &seeds {
            let outcome = model.cooperate(Run { seed, ..run }, model.rules.length(labels))?;
            for (row, means) in levels.chunks_exact_mut(classes).enumerate() {
                reached[row] |= outcome.predicted()[row].is_some();
                for (mean, level) in means.iter_mut().zip(outcome.scores(row)) {
                    *mean += level / seeds.len() as f64;
                }
            }
            iterations += outcome.iterations;
            if stop != Stop::NotConverged {
                stop = outcome.stop;
            }
        }
        let outcome = Outcome::decide(levels, labels, |row| reached[row], stop, iterations);
        Ok(outcome.correcting(labels))
    }

    fn inspector(&self) -> Option<&dyn Inspector> {
        Some(self)
    }
}

impl Inspector for Noisy {
    /// Each particle's mean distance from home, in hops of the graph before it was rewired.
    fn outlier_scores(&self, run: Run<'_>) -> Result<Vec<f64>, MethodError> {
        let (labels, vertices) = (run.labels, self.graph.vertices());
        let (model, seeds) = self.arrange(run)?;
        let teams = Teams::new(&model.walk, labels)?;
        let degree = self.graph.arcs() as f64 / vertices as f64;
        let visits = model.rules.usual_visits(degree);
        let interval = iterations_for(visits as u32, vertices, labels.count()).div_ceil(SIGHTINGS);
        let mut trails = vec![Vec::new(); labels.count()];
        for seed in seeds {
            let mut cooperation = model.start(&teams, seed);
            for _ in 0..SIGHTINGS {
                cooperation.advance(model.isa, interval, run.progress);
                for (trail, site) in trails.iter_mut().zip(cooperation.sites()) {
                    trail.push(model.walk.vertices()[site as usize]);
                }
            }
        }
        Ok(mean_hops(&self.graph, labels.rows(), &trails))
    }
}
