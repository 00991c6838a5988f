use semigraph_core::vector::{argmax_among, top_two};
use serde::{Deserialize, Serialize};

use crate::{Explanation, Labels, MethodError};

/// Why a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    /// The result was computed directly.
    Solved,
    /// The stopping rule was met.
    Converged,
    /// The run had a fixed length and reached it.
    Completed,
    /// The iteration cap came before the stopping rule was met.
    NotConverged,
}

impl Stop {
    /// The end of a run that has a stopping rule.
    pub(crate) fn of_rule(is_met: bool) -> Self {
        match is_met {
            true => Self::Converged,
            false => Self::NotConverged,
        }
    }

    /// Its name in output files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Converged => "converged",
            Self::Completed => "completed",
            Self::NotConverged => "not-converged",
        }
    }
}

/// What one run of a method gives: a score per row and class, and the class that follows.
#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    scores: Vec<f64>,
    predicted: Vec<Option<u32>>,
    corrections: Vec<(u32, u32)>,
    class_count: usize,
    /// Why the run ended.
    pub stop: Stop,
    /// How many iterations it took; 0 for a direct computation.
    pub iterations: u64,
    /// What the method decided, if it decides anything.
    pub explanation: Option<Explanation>,
    /// From a method that [validates itself](crate::About::most_validated): ascending labelled rows, each
    /// with the chances that it gets without its own label.
    pub unseen: Vec<(u32, Vec<f64>)>,
}

/// A run of a particle model, caught between two iterations.
#[derive(Debug, Clone, PartialEq)]
pub struct Snapshot {
    /// What the run would give if it ended here.
    pub outcome: Outcome,
    /// The row that each particle stands on, and its class, in the order of the labelled rows.
    pub particles: Vec<(u32, u32)>,
}

impl Outcome {
    /// The outcome of a direct computation, decided as by [`Self::decide`]. It refuses `scores` that
    /// are not one finite number for each row and class.
    pub fn new(scores: Vec<f64>, labels: &Labels) -> Result<Self, MethodError> {
        let (rows, classes) = (labels.row_count(), labels.class_count());
        let problem = if scores.len() != rows * classes {
            let count = scores.len();
            format!("gave {count} scores for {rows} rows and {classes} classes")
        } else if let Some(at) = scores.iter().position(|score| !score.is_finite()) {
            format!("gave row {} the score {}", at / classes + 1, scores[at])
        } else {
            return Ok(Self::decide(scores, labels, |_| true, Stop::Solved, 0));
        };
        Err(MethodError::Unsuitable(format!("the method {problem}")))
    }

    /// Decides each row from `scores` (row after row, one value per class): the largest score among
    /// the classes that have a label wins, the lowest class on a tie. Given labels stay. A row is
    /// unreached if `reached` says so or if all its scores are zero.
    pub fn decide(
        scores: Vec<f64>,
        labels: &Labels,
        reached: impl Fn(usize) -> bool,
        stop: Stop,
        iterations: u64,
    ) -> Self {
        let class_count = labels.class_count();
        let cells = labels.row_count() * class_count;
        assert_eq!(scores.len(), cells, "one score per row and class");
        let (present, _) = labels.compacted();
        let winner = |(row, scores): (usize, &[f64])| {
            let informed = reached(row) && scores.iter().any(|score| score.abs() > 0.0);
            informed.then(|| argmax_among(scores, present[0], present[1..].iter().copied()) as u32)
        };
        let rows = scores.chunks_exact(class_count).enumerate();
        let mut predicted: Vec<Option<u32>> = rows.map(winner).collect();
        for (row, class) in labels.iter() {
            predicted[row] = Some(class as u32);
        }
        Self {
            scores,
            predicted,
            corrections: Vec::new(),
            class_count,
            stop,
            iterations,
            explanation: None,
            unseen: Vec::new(),
        }
    }

    /// Notes a correction wherever a labelled row scores higher for another class than for its own.
    /// This is for a method under which labelled rows are contested like any other.
    pub fn correcting(mut self, labels: &Labels) -> Self {
        let correction = |(row, given): (usize, usize)| {
            let best = argmax_among(self.scores(row), given, 0..self.class_count);
            (best != given).then_some((row as u32, best as u32))
        };
        self.corrections = labels.iter().filter_map(correction).collect();
        self
    }

    /// The labelled rows, ascending, that the method would give another class, each with that class.
    /// [`Self::predicted`] keeps the given one.
    pub fn corrections(&self) -> &[(u32, u32)] {
        &self.corrections
    }

    /// The [`overlap`] of a row's shares.
    pub fn overlap(&self, row: usize) -> f64 {
        overlap(self.shares(row))
    }

    /// The class of each row; `None` where no label's influence arrived.
    pub fn predicted(&self) -> &[Option<u32>] {
        &self.predicted
    }

    /// The method's own scores for one row.
    pub fn scores(&self, row: usize) -> &[f64] {
        &self.scores[row * self.class_count..][..self.class_count]
    }

    /// A row's scores as shares of one, in the same order. Negative scores are first lifted so that
    /// the lowest is zero; a row without information gets equal shares.
    pub fn shares(&self, row: usize) -> impl Iterator<Item = f64> + '_ {
        let scores = self.scores(row);
        let floor = scores.iter().copied().fold(0.0, f64::min);
        let total: f64 = scores.iter().map(|score| score - floor).sum();
        let informed = self.predicted[row].is_some() && total > 0.0;
        scores.iter().map(move |score| {
            if informed {
                (score - floor) / total
            } else {
                1.0 / scores.len() as f64
            }
        })
    }
}

/// The overlap index of Breve and Zhao (2013): the second largest share over the largest. It runs from
/// 0, for a row of one class alone, to 1, for a tie or a row without information.
pub fn overlap(shares: impl IntoIterator<Item = f64>) -> f64 {
    let (best, second) = top_two(shares, 0.0);
    if best > 0.0 { second / best } else { 1.0 }
}
