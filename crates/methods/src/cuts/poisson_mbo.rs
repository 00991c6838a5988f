use semigraph_core::parameters::Settings;
use semigraph_core::vector::{add_scaled, argmax, normalise};
use semigraph_graph::Components;
use semigraph_graph::algebra::{Matrix, SparseMatrix};

use super::volumes::Volumes;
use crate::poisson::Poisson;
use crate::prelude::*;
use crate::reduce::Scores;

parameter_struct! {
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
    pub struct PoissonMbo {
        /// The classes' shares of the rows: "labels" for their shares of the labels, "equal", or a ratio
        /// such as "1:4" in the sorted order of the class names.
        pub shares: String = "labels".into(),
        /// How far a class's share may lie from that, in standard errors of a share of the labels.
        /// The paper allows none; `label` sets 3.
        #[schemars(range(min = 0, max = 10))]
        pub slack: Option<f64>,
        /// How many times the classes are diffused and decided again.
        #[schemars(range(min = 1, max = 1000))]
        pub rounds: u32 = 20,
        /// The steps of diffusion in a round.
        #[schemars(range(min = 1, max = 10_000))]
        pub steps: u32 = 40,
        /// The strength of the labels as sources.
        #[schemars(range(min = 0, max = 1e6))]
        pub mu: f64 = 1.0,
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
        prefers_components_apart: Poisson::ABOUT.prefers_components_apart,
        quick_rows: |_, _| 1000,
        labelling_defaults: |_| Settings::from_iter([("slack".into(), 3.0.into())]),
        ..About::DEFAULT
    };

    fn check_size(&self, problem: &Problem) -> Result<(), MethodError> {
        self.shares(&vec![1; problem.classes]).map(drop)
    }

    fn cost(&self, problem: &Problem) -> MethodCost {
        let start = Poisson::default().cost(problem);
        let steps = f64::from(self.rounds * self.steps) * problem.arcs;
        let diffusion = steps * (STREAMED + 8.0 * problem.classes as f64 * FLOP);
        problem.cost(
            start.prepare + problem.copy_of_graph(),
            start.run + diffusion,
        )
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let graph = setup.graph()?;
        let degrees = graph.degrees();
        let largest = degrees.iter().copied().fold(0.0, f64::max);
        let time_step = largest.max(Graph::SMALLEST_WEIGHT).recip();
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
        let is_sound = |part: &f64| (1e-9..1e15).contains(part);
        let part = |text: &str| text.trim().parse().ok().filter(is_sound);
        self.shares.split(':').map(part).collect()
    }

    /// The shares among the classes that have a label.
    fn shares(&self, per_class: &[usize]) -> Result<Vec<f64>, MethodError> {
        let is_equal = self.shares == "equal";
        let part = |&count: &usize| if is_equal { 1.0 } else { count as f64 };
        let usual = || per_class.iter().map(part).collect();
        let mut parts = self.ratio().unwrap_or_else(usual);
        if parts.len() != per_class.len() {
            return Err(MethodError::Unsuitable(format!(
                "`shares` is {:?}, but there are {} classes; give one number for each",
                self.shares,
                per_class.len()
            )));
        }
        for (part, &count) in parts.iter_mut().zip(per_class) {
            *part *= f64::from(count > 0);
        }
        normalise(&mut parts);
        Ok(parts)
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
        let shares = self.method.shares(&labels.per_class())?;
        let slack = |share: &f64| {
            self.method.slack.unwrap_or(0.0)
                * (share * (1.0 - share) / labels.count() as f64).sqrt()
        };
        let mut volumes = Volumes::new(shares.iter().map(slack).collect(), shares);
        let start = self.start.classify(run)?;
        let mut classes = start.predicted().to_vec();
        // As in the paper, a labelled row starts with the class that its scores give.
        for (row, _) in labels.iter() {
            classes[row] = Some(argmax(start.scores(row)) as u32);
        }
        let mut scores = self.diffuse(&classes, run);
        for round in 1..=self.method.rounds {
            volumes.fit(&scores);
            let decide =
                |(row, old): (&[f64], &Option<u32>)| old.map(|_| volumes.winner(row) as u32);
            let next: Vec<_> = scores.iter().zip(&classes).map(decide).collect();
            // The same classes would diffuse to the same scores.
            if next != classes && round < self.method.rounds {
                classes = next;
                scores = self.diffuse(&classes, run);
            }
        }
        for row in scores.iter_mut() {
            row.iter_mut()
                .zip(&volumes.weights)
                .for_each(|(score, weight)| *score *= weight);
        }
        let mut scores = Scores::solved(scores);
        scores.iterations = self.method.rounds.into();
        scores.stop = match start.stop {
            Stop::NotConverged => start.stop,
            _ => Stop::Completed,
        };
        Ok(scores.decide(labels))
    }
}

impl Prepared {
    /// One round's diffusion, rescaled; zero where a class has no label in the component.
    fn diffuse(&self, classes: &[Option<u32>], run @ Run { labels, .. }: Run<'_>) -> Matrix {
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
            run.progress.stop_if_cancelled();
            heat = self.heat.times(&heat);
            for (row, class) in labels.iter() {
                add_scaled(&mut heat[row], -1.0, &drains);
                heat[row][class] += strength;
            }
        }
        let low = heat.values.iter().copied().fold(f64::INFINITY, f64::min);
        let range = heat.values.iter().copied().fold(low, f64::max) - low;
        let rescaled = |heat: f64| match range > 0.0 {
            true => (heat - low) / range,
            false => 1.0,
        };
        for (row, heat) in heat.iter_mut().enumerate() {
            for (heat, allowed) in heat.iter_mut().zip(&allowed[self.components.of(row)]) {
                *heat = allowed * rescaled(*heat);
            }
        }
        heat
    }
}
