use std::sync::Arc;

use semigraph_core::vector::{add_scaled, argmax, normalise};
use semigraph_graph::algebra::{Kernel, Matrix, SparseMatrix};

use crate::kernels::Svm;
use crate::prelude::*;
use crate::quotas::{self, Quotas};
use crate::reduce::{self, Scores};

parameter_struct! {
    /// Conditional harmonic mixing (Burges and Platt 2006). This is a loose reconstruction, made from the
    /// chapter's abstract and without its authors' program.
    ///
    /// **Rule.** A Gaussian [`Svm`] of `width` 1 labels the rows, with its scores shifted until each class
    /// wins its share of the labels; H is the one-hot result. T, the chance of a neighbour's class
    /// given one's own, comes from the edges' weights between H's classes, in units of their mean and
    /// plus 1. On the unlabelled rows, Q ← (1 − p)D⁻¹WQT + pH until it settles. Then the shares are
    /// matched again.
    ///
    /// **Defaults.** `prior` p = 0.1 and learned conditionals. These pull Q towards the larger class,
    /// which the second matching undoes.
    ///
    /// **Cost.** The SVM, then up to 20/p passes over the edges per class.
    ///
    /// **Departures.** One T serves all edges, where the chapter has a matrix for each. A row without
    /// edges keeps H, so no row is unreached.
    pub struct HarmonicMixing {
        /// The weight p of the SVM's class against the neighbours' votes; from 0.5 on it always wins.
        #[schemars(range(min = 0.001, max = 1))]
        pub prior: f64 = 0.1,
        /// `learned` trusts an edge as far as the SVM's classes agree along the edges; `identity` in full.
        pub conditionals: Conditionals = Conditionals::Learned,
        /// Make each class win its share of the labels again after the mixing.
        pub match_shares: bool = true,
        /// How far a matched share may lie from that of the labels, in standard errors; `label` sets 2.
        #[schemars(range(min = 0, max = 10))]
        pub slack: f64,
    }
}

/// The values of `conditionals`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Conditionals {
    /// A neighbour's class follows from one's own as it does under the SVM.
    Learned,
    /// A neighbour has one's own class.
    Identity,
}

/// The mixing ends once no probability moves by this much.
const TOLERANCE: f64 = 1e-8;

impl Parameters for HarmonicMixing {}

impl Method for HarmonicMixing {
    const ABOUT: About = About {
        name: "harmonic-mixing",
        version: 1,
        summary: "Conditional harmonic mixing (CHM), reconstructed: smooths an SVM's classes over the graph, as far as the graph agrees with them.",
        assumes: "The labels alone outline a fair boundary, and show the classes' true shares.",
        cost: "An SVM, for at most 10,000 labels, then up to 20/`prior` passes over the edges per class and run.",
        source: "Burges and Platt (2006)",
        needs_features: true,
        labelling_defaults: quotas::labelling_defaults,
        ..About::DEFAULT
    };

    fn check_size(&self, problem: &Problem) -> Result<(), MethodError> {
        problem.check_labels("`harmonic-mixing`", "`correct-and-smooth` or `poisson`")
    }

    fn cost(&self, problem: &Problem) -> MethodCost {
        let ((rows, _, classes), base) = (problem.sizes(), base().cost(problem));
        let round = problem.arcs * STREAMED + rows * (4.0 * STREAMED + 2.0 * classes * FLOP);
        let mixing = classes * (40.0 * rows * BYTE + round.repeated(10.0 / self.prior));
        problem.cost(base.prepare + problem.copy_of_graph(), base.run + mixing)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let graph = setup.graph()?;
        let prepared = Prepared {
            method: self.clone(),
            base: base().prepare(setup)?,
            walk: SparseMatrix::walk(&graph, 0.0).0,
            graph,
        };
        reduce::classifier(move |labels, progress| prepared.scores(labels, progress))
    }
}

fn base() -> Svm {
    let width = Kernel {
        width: Some(1.0),
        ..Kernel::default()
    };
    Svm {
        width,
        ..Svm::default()
    }
}

struct Prepared {
    method: HarmonicMixing,
    base: Box<dyn Classifier>,
    graph: Arc<Graph>,
    walk: SparseMatrix,
}

impl Prepared {
    fn scores(&self, labels: &Labels, progress: &dyn Progress) -> Result<Scores, MethodError> {
        let run = Run {
            progress,
            ..Run::new(labels, 0)
        };
        let mut base = Scores::from(self.base.classify(run)?);
        let quotas = Quotas::new(labels, self.method.slack);
        quotas.shift(&mut base.values, progress);
        let mut guesses: Vec<usize> = base.values.iter().map(argmax).collect();
        labels.iter().for_each(|(row, class)| guesses[row] = class);
        let mut scores = self.mix(&guesses, labels, progress);
        if self.method.match_shares {
            quotas.reweigh(&mut scores.values, progress);
        }
        Ok(scores.after(0, base.stop != Stop::NotConverged))
    }

    /// T, with a row for a vertex's own class and a column for its neighbour's.
    fn conditionals(&self, guesses: &[usize], classes: usize) -> Matrix {
        let mean = self.graph.degrees().iter().sum::<f64>() / self.graph.arcs() as f64;
        let mut counts = Matrix::from_fn(classes, classes, |_, _| 1.0);
        for (from, to, weight) in self.graph.all_arcs() {
            counts[guesses[from as usize]][guesses[to as usize]] += weight / mean;
        }
        counts.iter_mut().for_each(|row| _ = normalise(row));
        counts
    }

    fn mix(&self, guesses: &[usize], labels: &Labels, progress: &dyn Progress) -> Scores {
        let (rows, classes, prior) = (guesses.len(), labels.class_count(), self.method.prior);
        let conditionals = (self.method.conditionals == Conditionals::Learned)
            .then(|| self.conditionals(guesses, classes));
        let start = Matrix::from_fn(rows, classes, |row, class| f64::from(guesses[row] == class));
        let isolated = (0..rows).filter(|&row| self.graph.neighbours(row).is_empty());
        let fixed: Vec<usize> = isolated.chain(labels.iter().map(|(row, _)| row)).collect();
        let (mut mixed, mut rounds) = (start.clone(), 0);
        // Each round shrinks the change by the factor 1 − p at least, so this ends.
        loop {
            rounds += 1;
            progress.stop_if_cancelled();
            let mut votes = self.walk.times(&mixed);
            if let Some(conditionals) = &conditionals {
                votes = votes.times(conditionals);
            }
            let mut next = votes.scaled(1.0 - prior);
            add_scaled(&mut next.values, prior, &start.values);
            for &row in &fixed {
                next[row].copy_from_slice(&start[row]);
            }
            let mut pairs = next.values.iter().zip(&mixed.values);
            if !pairs.any(|(new, old)| (new - old).abs() >= TOLERANCE) {
                return Scores::solved(next).after(rounds, true);
            }
            mixed = next;
        }
    }
}
