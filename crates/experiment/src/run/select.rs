//! Decides a selection from the results of its search.

use super::trial::{Selection, Trial};
use crate::results::Results;
use crate::{Experiment, Store, TOLERANCE};

/// How far last bits may move the mean Brier score.
const BRIER_TOLERANCE: f64 = 1e-6;

/// A selection with the trials that decide it.
#[derive(Debug)]
pub(crate) struct GridSearch {
    pub selection: Selection,
    pub trials: Vec<Trial>,
}

/// One candidate's totals over its search trials.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Standing {
    pub tested: u64,
    pub wrong: u64,
    brier: f64,
}

impl GridSearch {
    pub fn new(experiment: &Experiment, selection: Selection) -> Self {
        Self {
            trials: experiment.search_trials(&selection),
            selection,
        }
    }

    /// Each candidate's totals, or why it failed; empty if there was nothing to search.
    pub fn standings<'a>(&self, store: &'a Store) -> Vec<Result<Standing, &'a str>> {
        let total = |trials: &[Trial]| {
            trials.iter().try_fold(Standing::default(), |sum, trial| {
                let scored = store.result(trial.key)?;
                Ok(Standing {
                    tested: sum.tested + scored.tested,
                    wrong: sum.wrong + scored.wrong,
                    brier: sum.brier + scored.brier.unwrap_or(0.0),
                })
            })
        };
        self.trials
            .chunk_by(|a, b| a.candidate == b.candidate)
            .map(total)
            .collect()
    }

    /// The winner, or the first reason if every candidate failed. Where linear algebra may differ
    /// between CPUs, the choice in `earlier` results stands as long as it is nearly tied.
    pub fn choose(
        &self,
        experiment: &Experiment,
        store: &Store,
        earlier: Option<&Results>,
    ) -> Result<usize, String> {
        let standings = self.standings(store);
        let Some((winner, best)) = best(&standings) else {
            return match standings.first() {
                Some(Err(reason)) => Err((*reason).into()),
                _ => Ok(self.first_admitted(experiment)),
            };
        };
        let earlier = earlier.and_then(|results| self.earlier_choice(experiment, results));
        Ok(earlier
            .filter(|&at| standings[at].is_ok_and(|other| other.nearly_ties(best)))
            .unwrap_or(winner))
    }

    /// The choice when there is nothing to search on.
    fn first_admitted(&self, experiment: &Experiment) -> usize {
        let column = &experiment.columns[self.selection.column];
        let mut points = experiment.rows[self.selection.row].grid(column).iter();
        points
            .position(|point| experiment.cost(point, column).is_ok())
            .unwrap_or(0)
    }

    fn earlier_choice(&self, experiment: &Experiment, results: &Results) -> Option<usize> {
        let (row, column) = experiment.cell_of(&self.selection);
        let measured = results
            .cell(&row.name, &column.summary.name)?
            .measurement()?;
        let choice = measured
            .chosen
            .iter()
            .find(|choice| choice.splits.contains(&(self.selection.splits.start + 1)))?;
        row.grid(column)
            .iter()
            .position(|point| point.settings == choice.settings)
            .filter(|_| !row.about.exact)
    }
}

impl Standing {
    fn nearly_ties(self, best: Self) -> bool {
        match self.wrong - best.wrong {
            0 => self.brier - best.brier <= BRIER_TOLERANCE * best.tested as f64,
            more => more as f64 <= TOLERANCE / 100.0 * best.tested as f64,
        }
    }
}

/// The fewest mistakes win, then the lower Brier score, then the earlier candidate.
fn best(standings: &[Result<Standing, &str>]) -> Option<(usize, Standing)> {
    let finished = standings
        .iter()
        .enumerate()
        .filter_map(|(at, standing)| Some((at, standing.ok()?)));
    finished.min_by(|(_, a), (_, b)| a.wrong.cmp(&b.wrong).then(a.brier.total_cmp(&b.brier)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn winner(entries: &[Option<(u64, f64)>]) -> Option<usize> {
        let standing = |entry: &Option<(u64, f64)>| {
            entry
                .map(|(wrong, brier)| Standing {
                    tested: 10,
                    wrong,
                    brier,
                })
                .ok_or("failed")
        };
        best(&entries.iter().map(standing).collect::<Vec<_>>()).map(|(at, _)| at)
    }

    #[test]
    fn mistakes_decide_then_brier_then_order() {
        assert_eq!(winner(&[Some((3, 0.1)), Some((2, 9.0))]), Some(1));
        assert_eq!(
            winner(&[Some((2, 0.5)), Some((2, 0.4)), Some((2, 0.4))]),
            Some(1)
        );
        assert_eq!(winner(&[None, Some((9, 9.0))]), Some(1));
        assert_eq!(winner(&[None, None]), None);
    }

    #[test]
    fn a_near_tie_lies_within_the_tolerances() {
        let standing = |tested, wrong| Standing {
            tested,
            wrong,
            brier: 0.0,
        };
        let with_brier = |brier| Standing {
            brier,
            ..standing(10, 2)
        };
        assert!(with_brier(1e-9).nearly_ties(standing(10, 2)));
        assert!(!with_brier(0.01).nearly_ties(standing(10, 2)));
        assert!(!standing(10, 3).nearly_ties(standing(10, 2)));
        assert!(standing(20_000, 109).nearly_ties(standing(20_000, 100)));
        assert!(!standing(20_000, 111).nearly_ties(standing(20_000, 100)));
    }
}
