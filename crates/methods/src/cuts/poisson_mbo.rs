use schemars::JsonSchema;
use semigraph_core::Graph;
use semigraph_core::parameters::{ParameterError, Parameters};
use semigraph_graph::Components;
use semigraph_graph::algebra::{Matrix, SparseMatrix};
use serde::{Deserialize, Serialize};

use super::volumes::Volumes;
use crate::poisson::Poisson;
use crate::{
    About, Classifier, GraphUse, Labels, Method, MethodCost, MethodError, Outcome, Problem, Run,
    Setup, Stop,
};

/// Poisson MBO (Calder, Cook, Thorpe and Slepčev 2020), as GraphLearning implements it.
///
/// **Rule.** U starts as the one-hot classes of [`Poisson`] learning. Each round lets it diffuse,
/// U ← U − τLU + μτB with τ = 1/max dᵢ and Poisson's sources B, rescales it to [0, 1], weights the
/// classes so that each wins its share of the rows, and makes U one-hot again. The scores are the
/// last weighted U.
///
/// **Defaults.** 20 rounds of 40 steps and `mu` = 1, as in the paper.
///
/// **Cost.** One Poisson system, then up to `rounds` × `steps` passes over the edges.
///
/// **Departures.** The paper takes the true shares, which its rivals do not get; here they come from
/// the labels unless given. A component chooses among the classes that are labelled in it, and one
/// without a label is unreached and counts towards no share.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PoissonMbo {
    /// The classes' shares of the rows: "labels" for their shares of the labels, "equal", or a ratio
    /// such as "1:4" in the sorted order of the class names.
    pub shares: String,
    /// How many times the classes are diffused and decided again.
    #[schemars(range(min = 1, max = 1000))]
    pub rounds: u32,
    /// The steps of diffusion in a round.
    #[schemars(range(min = 1, max = 10_000))]
    pub steps: u32,
    /// The strength of the labels as sources.
    #[schemars(range(min = 0, max = 1e6))]
    pub mu: f64,
}

impl Default for PoissonMbo {
    fn default() -> Self {
        Self {
            shares: "labels".into(),
            rounds: 20,
            steps: 40,
            mu: 1.0,
        }
    }
}

impl Parameters for PoissonMbo {
    fn validate(self) -> Result<Self, ParameterError> {
        if matches!(self.shares.as_str(), "labels" | "equal") || self.ratio().is_some() {
            return Ok(self);
        }
        Err(ParameterError {
            key: "shares".into(),
            problem: format!("`shares` cannot be {:?}", self.shares),
            advice: r#"use "labels", "equal", or one positive number per class, such as "1:4""#
                .into(),
        })
    }
}

impl Method for PoissonMbo {
    const ABOUT: About = About {
        name: "poisson-mbo",
        version: 2,
        summary: "Sharpens Poisson learning towards a light cut that gives each class a set share of the rows.",
        assumes: "Few edges cross between classes, and `shares` is right: wrong shares force wrong labels.",
        cost: "Poisson learning, then up to 800 passes over the edges per run.",
        source: Poisson::ABOUT.source,
        graph: GraphUse::Weighted,
        prefers_components_apart: Poisson::ABOUT.prefers_components_apart,
        ..About::DEFAULT
    };

    fn check_size(&self, problem: &Problem) -> Result<(), MethodError> {
        self.shares(&vec![1; problem.classes]).map(drop)
    }

    fn cost(&self, problem: &Problem) -> MethodCost {
        let mut cost = Poisson::default().cost(problem);
        let (rows, _, classes) = problem.sizes();
        cost.prepare.bytes += problem.copy_of_graph().bytes;
        cost.run.bytes += 32.0 * rows * classes;
        cost.run.seconds +=
            f64::from(self.rounds * self.steps) * problem.arcs * (5e-10 + 1e-10 * classes);
        cost
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let graph = setup.graph()?;
        let degrees = graph.degrees();
        let time_step = degrees
            .iter()
            .copied()
            .fold(Graph::SMALLEST_WEIGHT, f64::max)
            .recip();
        let stay = |at: usize| 1.0 - time_step * degrees[at];
        Ok(Box::new(Prepared {
            method: self.clone(),
            start: Poisson::default().prepare(setup)?,
            heat: SparseMatrix::new(&graph, |_, _, weight| time_step * weight, stay),
            time_step,
            components: Components::new(&graph),
        }))
    }
}

impl PoissonMbo {
    fn ratio(&self) -> Option<Vec<f64>> {
        let part = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|part| (1e-9..1e15).contains(part))
        };
        self.shares.split(':').map(part).collect()
    }

    /// The shares among the classes that have a label.
    fn shares(&self, per_class: &[usize]) -> Result<Vec<f64>, MethodError> {
        let mut parts = self.ratio().unwrap_or_else(|| {
            let part = |&count: &usize| {
                if self.shares == "equal" {
                    1.0
                } else {
                    count as f64
                }
            };
            per_class.iter().map(part).collect()
        });
        if parts.len() != per_class.len() {
            return Err(MethodError::Unsuitable(format!(
                "`shares` is {:?}, but there are {} classes; give one number for each",
                self.shares,
                per_class.len()
            )));
        }
        parts
            .iter_mut()
            .zip(per_class)
            .for_each(|(part, &count)| *part *= f64::from(count > 0));
        let total: f64 = parts.iter().sum();
        Ok(parts.iter().map(|part| part / total).collect())
    }
}

struct Prepared {
    method: PoissonMbo,
    start: Box<dyn Classifier>,
    /// I − τL.
    heat: SparseMatrix,
    time_step: f64,
    components: Components,
}

impl Classifier for Prepared {
    fn classify(&self, run @ Run { labels, .. }: Run<'_>) -> Result<Outcome, MethodError> {
        let mut volumes = Volumes::new(self.method.shares(&labels.per_class())?);
        let start = self.start.classify(run)?;
        let mut classes = start.predicted().to_vec();
        // As in the paper, a labelled row starts with the class that its scores give.
        for (row, _) in labels.iter() {
            let scores = start.scores(row);
            let best = (0..scores.len())
                .rev()
                .max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
            classes[row] = best.map(|class| class as u32);
        }
        let mut scores = self.diffuse(&classes, labels);
        for round in 1..=self.method.rounds {
            volumes.fit(&scores);
            let decide =
                |(row, old): (&[f64], &Option<u32>)| old.map(|_| volumes.winner(row) as u32);
            let next: Vec<_> = scores.iter().zip(&classes).map(decide).collect();
            // The same classes would diffuse to the same scores.
            if next != classes && round < self.method.rounds {
                classes = next;
                scores = self.diffuse(&classes, labels);
            }
        }
        for row in scores.iter_mut() {
            row.iter_mut()
                .zip(&volumes.weights)
                .for_each(|(score, weight)| *score *= weight);
        }
        let stop = if start.stop == Stop::NotConverged {
            start.stop
        } else {
            Stop::Completed
        };
        Ok(Outcome::decide(
            scores.values,
            labels,
            |_| true,
            stop,
            self.method.rounds.into(),
        ))
    }
}

impl Prepared {
    /// One round's diffusion, rescaled; zero where a class has no label in the component.
    fn diffuse(&self, classes: &[Option<u32>], labels: &Labels) -> Matrix {
        let strength = self.method.mu * self.time_step;
        let per_class = labels.per_class();
        let drain = |&count: &usize| strength * count as f64 / labels.count() as f64;
        let drains: Vec<f64> = per_class.iter().map(drain).collect();
        let mut heat = Matrix::from_fn(classes.len(), drains.len(), |row, class| {
            f64::from(classes[row] == Some(class as u32))
        });
        let mut allowed = Matrix::zeros(self.components.count(), drains.len());
        labels
            .iter()
            .for_each(|(row, class)| allowed[self.components.of(row)][class] = 1.0);
        for _ in 0..self.method.steps {
            heat = self.heat.times(&heat);
            for (row, class) in labels.iter() {
                heat[row]
                    .iter_mut()
                    .zip(&drains)
                    .for_each(|(heat, drain)| *heat -= drain);
                heat[row][class] += strength;
            }
        }
        let low = heat.values.iter().copied().fold(f64::INFINITY, f64::min);
        let range = heat
            .values
            .iter()
            .fold(0.0, |range: f64, heat| range.max(heat - low));
        for (row, heat) in heat.iter_mut().enumerate() {
            for (heat, allowed) in heat.iter_mut().zip(&allowed[self.components.of(row)]) {
                *heat = allowed
                    * if range > 0.0 {
                        (*heat - low) / range
                    } else {
                        1.0
                    };
            }
        }
        heat
    }
}
