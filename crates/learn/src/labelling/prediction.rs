//! One run's outcome in the form that users get: a class wherever possible, and shares of one.

use rayon::prelude::*;
use semigraph_core::vector::{argmax, softmax, top_two};
use semigraph_methods::{Labels, Outcome};

use super::balance::Masses;
use super::nearest::Nearest;

#[derive(Debug, Clone)]
pub(crate) struct Prediction {
    classes: Vec<Option<u32>>,
    pub(super) shares: Vec<f64>,
    class_count: usize,
    /// The rows, ascending, that the method left open and the nearest labelled row decided.
    pub filled: Vec<usize>,
    /// What the shares were divided by, if they were balanced.
    pub masses: Option<Masses>,
}

impl Prediction {
    pub(super) fn new(outcome: &Outcome, given: &Labels, nearest: &Nearest) -> Self {
        let class_count = given.class_count();
        let mut classes = outcome.predicted().to_vec();
        let mut shares = vec![0.0; classes.len() * class_count];
        let temperature = temperature(outcome);
        let rows = shares.par_chunks_mut(class_count).enumerate();
        rows.with_min_len(1024).for_each(|(row, shares)| {
            if classes[row].is_some() {
                share_out(outcome, row, temperature, shares);
            }
        });
        let mut filled: Vec<usize> = (0..classes.len())
            .filter(|&row| classes[row].is_none())
            .collect();
        for (&row, class) in filled.iter().zip(nearest.classes(given, &filled)) {
            classes[row] = class;
            if let Some(class) = class {
                shares[row * class_count + class as usize] = 1.0;
            }
        }
        filled.retain(|&row| classes[row].is_some());
        Self {
            classes,
            shares,
            class_count,
            filled,
            masses: None,
        }
    }

    /// Decides the predicted rows again, as if the classes were equally common.
    pub fn balance(&mut self, given: &Labels) {
        let mut rows = self.predicted_rows(given);
        let masses = Masses::of(rows.iter().map(|&row| self.shares(row)), &given.per_class());
        rows.retain(|row| self.filled.binary_search(row).is_err());
        for row in rows {
            let shares = &mut self.shares[row * self.class_count..][..self.class_count];
            masses.even_out(shares);
            self.classes[row] = Some(argmax(shares) as u32);
        }
        self.masses = Some(masses);
    }

    /// The rows, ascending, that have a class and were given none.
    pub fn predicted_rows(&self, given: &Labels) -> Vec<usize> {
        let mut labelled = given.iter().map(|(row, _)| row).peekable();
        let is_predicted =
            |row: &usize| labelled.next_if_eq(row).is_none() && self.classes[*row].is_some();
        (0..self.classes.len()).filter(is_predicted).collect()
    }

    /// A predicted row's share for a class, as the method gave it.
    pub fn chance(&self, row: usize, class: usize) -> f64 {
        let shares = self.shares(row);
        (self.masses.as_ref()).map_or(shares[class], |masses| masses.restored(shares, class))
    }

    pub fn classes(&self) -> &[Option<u32>] {
        &self.classes
    }

    pub fn class(&self, row: usize) -> Option<u32> {
        self.classes[row]
    }

    pub fn shares(&self, row: usize) -> &[f64] {
        &self.shares[row * self.class_count..][..self.class_count]
    }
}

/// For a method with negative scores, half the median lead of a row's best score over its second.
///
/// Such scores have no natural zero. Lifting each row to one would turn every row of a two-class
/// problem into (1, 0), however close the call.
fn temperature(outcome: &Outcome) -> Option<f64> {
    let all = 0..outcome.predicted().len();
    let rows = || all.clone().into_par_iter().with_min_len(1024);
    if !rows().any(|row| outcome.scores(row).iter().any(|&score| score < 0.0)) {
        return None;
    }
    let lead = |row| {
        let (best, second) = top_two(outcome.scores(row).iter().copied(), f64::MIN);
        best - second
    };
    let mut leads: Vec<f64> = rows().map(lead).filter(|&lead| lead > 0.0).collect();
    let middle = leads.len().checked_sub(1)? / 2;
    Some(*leads.select_nth_unstable_by(middle, f64::total_cmp).1 / 2.0)
}

fn share_out(outcome: &Outcome, row: usize, temperature: Option<f64>, shares: &mut [f64]) {
    let Some(temperature) = temperature else {
        let pairs = shares.iter_mut().zip(outcome.shares(row));
        return pairs.for_each(|(slot, share)| *slot = share);
    };
    let scores = outcome.scores(row);
    let best = scores.iter().copied().fold(f64::MIN, f64::max);
    for (share, score) in shares.iter_mut().zip(scores) {
        *share = (score - best) / temperature;
    }
    softmax(shares);
}
