//! Runs every test on one table.

use std::collections::HashSet;

use serde::Serialize;

use crate::bayesian::BayesianTests;
use crate::distributions::ChiSquaredTest;
use crate::friedman::{FriedmanTests, Variants};
use crate::groups::joined_groups;
use crate::pairwise::{
    ControlTest, CriticalDifference, PairTest, PostHocTest, UsualLevels, {self},
};
use crate::permutation::PermutationTest;
use crate::ranks::Ranks;
use crate::skillings_mack::SkillingsMack;
use crate::table::{Comparison, ScoreTable, StatsError};
use crate::verdict::Omnibus;
use crate::wilcoxon::{
    WilcoxonTest, {self},
};

/// Every rank and test for one table; serialised, it is `stats.json`.
///
/// Methods are named by their row, from 0. What is undefined or does not apply is `None`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Analysis {
    /// The name of each row.
    pub methods: Vec<String>,
    /// The columns that were left out because they hold fewer than two scores.
    pub dropped_columns: Vec<String>,
    /// Which scores are better.
    pub direction: Direction,
    /// The significance level.
    pub alpha: f64,
    /// The row that the others are tested against.
    pub control: Option<usize>,
    /// The seed of the permutation test.
    pub seed: u64,
    /// The number of methods.
    pub k: usize,
    /// The number of columns that were ranked.
    pub blocks_used: usize,
    /// Whether there are such columns, and each holds every method.
    pub complete: bool,
    /// Each method's mean rank over the columns that hold it; 1 is best.
    pub mean_ranks: Vec<Option<f64>>,
    /// The same, with each column's ranks stretched as if it held every method.
    pub scaled_mean_ranks: Vec<Option<f64>>,
    /// The methods that have a rank, by scaled mean rank, the best first.
    pub order: Vec<usize>,
    /// The tests of a complete table.
    #[serde(flatten)]
    pub complete_tests: FriedmanTests,
    /// The test of any table.
    pub skillings_mack: Option<ChiSquaredTest>,
    /// Its permutation p-value.
    pub skillings_mack_permutation: Option<PermutationTest>,
    /// Other treatments of the missing cells, if there are any.
    pub variants: Option<Variants>,
    /// The test that decides whether the methods differ; none with fewer than two columns or nothing but ties.
    pub omnibus: Option<Omnibus>,
    /// The critical difference against one control.
    pub bonferroni_dunn_cd: Option<UsualLevels>,
    /// The critical difference among all pairs.
    pub nemenyi_cd: Option<UsualLevels>,
    /// The one that applies, at `alpha`.
    pub critical_difference: Option<CriticalDifference>,
    /// With a control: each method that shares a column with it.
    pub versus_control: Option<Vec<ControlTest>>,
    /// The same methods, by signed ranks.
    pub wilcoxon: Option<Vec<WilcoxonTest>>,
    /// Without a control: each pair that shares a column.
    pub pairs: Option<Vec<PairTest>>,
    /// The pairs shown to differ, as (better, worse); empty unless `omnibus` rejects.
    pub differences: Vec<(usize, usize)>,
    /// The diagram's bars: the control with the methods not shown to differ from it, or else each run of `order`
    /// within which no pair was shown to differ.
    pub groups: Vec<Vec<usize>>,
    /// The Bayesian signed-rank tests, if a region of equivalence was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bayesian: Option<BayesianTests>,
}

/// Which scores are better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// As with errors.
    LowerIsBetter,
    /// As with accuracies.
    HigherIsBetter,
}

/// Ranks the rows of `table` and runs every test that applies.
///
/// A table that is too small or too tied to test is no error: it has no [`Analysis::omnibus`].
pub fn analyse(table: &ScoreTable, comparison: &Comparison) -> Result<Analysis, StatsError> {
    analyse_with_rope(table, comparison, None)
}

/// As [`analyse`]. With a `rope`, the largest difference of scores that does not matter in practice, it
/// adds [`Analysis::bayesian`].
pub fn analyse_with_rope(
    table: &ScoreTable,
    comparison: &Comparison,
    rope: Option<f64>,
) -> Result<Analysis, StatsError> {
    table.check(comparison)?;
    if let Some(rope) = rope.filter(|rope| !(rope.is_finite() && *rope > 0.0)) {
        return Err(StatsError::Rope(rope));
    }
    let &Comparison {
        control,
        alpha,
        higher_is_better,
        seed,
    } = comparison;
    let (direction, sign) = if higher_is_better {
        (Direction::HigherIsBetter, -1.0)
    } else {
        (Direction::LowerIsBetter, 1.0)
    };
    let as_losses = |row: &Vec<Option<f64>>| {
        row.iter()
            .map(|score| score.map(|score| sign * score))
            .collect()
    };
    let losses: Vec<Vec<_>> = table.scores.iter().map(as_losses).collect();
    let ranks = Ranks::new(&losses);
    let (k, complete, ranked) = (ranks.methods(), ranks.is_complete(), ranks.blocks() > 0);
    let dropped = table
        .columns
        .iter()
        .enumerate()
        .filter(|(column, _)| ranks.columns.binary_search(column).is_err());
    let scaled_mean_ranks = ranks.means(|size| (k as f64 + 1.0) / (size + 1.0));

    let prepared = SkillingsMack::new(&ranks);
    let post_hoc = if control.is_some() {
        PostHocTest::BonferroniDunn
    } else {
        PostHocTest::Nemenyi
    };
    let versus_control = control
        .filter(|_| ranked)
        .map(|control| pairwise::versus_control(&ranks, control));
    let wilcoxon = control
        .zip(versus_control.as_ref())
        .map(|(control, tests)| {
            let rivals: Vec<_> = tests.iter().map(|test| test.method).collect();
            wilcoxon::versus_control(&losses, control, &rivals)
        });
    let complete_tests = FriedmanTests::new(&ranks);
    let skillings_mack = ChiSquaredTest::new(prepared.observed(), prepared.df());
    let permutation = ranked.then(|| PermutationTest::new(&prepared, complete, seed));
    let omnibus = Omnibus::choose(&complete_tests, skillings_mack, permutation, alpha)
        .filter(|_| ranks.blocks() >= 2 && !ranks.all_tied());
    let mut analysis = Analysis {
        methods: table.methods.clone(),
        dropped_columns: dropped.map(|(_, name)| name.clone()).collect(),
        direction,
        alpha,
        control,
        seed,
        k,
        blocks_used: ranks.blocks(),
        complete,
        mean_ranks: ranks.means(|_| 1.0),
        order: best_first(&scaled_mean_ranks),
        scaled_mean_ranks,
        complete_tests,
        skillings_mack,
        skillings_mack_permutation: permutation,
        variants: (ranked && !complete).then(|| Variants::new(&ranks)),
        omnibus,
        bonferroni_dunn_cd: ranked.then(|| PostHocTest::BonferroniDunn.at_usual_levels(&ranks)),
        nemenyi_cd: ranked.then(|| PostHocTest::Nemenyi.at_usual_levels(&ranks)),
        critical_difference: ranked.then(|| CriticalDifference {
            test: post_hoc,
            value: post_hoc.critical_difference(&ranks, alpha),
            nominal: !complete,
        }),
        versus_control,
        wilcoxon,
        pairs: (ranked && control.is_none()).then(|| pairwise::all_pairs(&ranks)),
        differences: Vec::new(),
        groups: Vec::new(),
        bayesian: None,
    };
    analysis.decide_pairs();
    if let (Some(rope), Some(&first)) = (rope, analysis.order.first()) {
        let reference = control.unwrap_or(first);
        analysis.bayesian = Some(BayesianTests::new(&losses, reference, rope, seed));
    }
    Ok(analysis)
}

impl Analysis {
    /// Whether exactly those tested pairs differ whose scaled mean ranks are further apart than the
    /// critical difference. Holm's procedure, missing cells or the overall test can decide otherwise.
    pub fn critical_difference_decides(&self) -> bool {
        let (Some(cd), Some(_)) = (self.critical_difference, self.omnibus) else {
            return false;
        };
        let differing: HashSet<_> = self.differences.iter().collect();
        let rank = |method: usize| self.scaled_mean_ranks[method].unwrap_or_default();
        let agrees = |(a, b): (usize, usize)| {
            let is_tested = self
                .control
                .is_none_or(|control| control == a || control == b);
            !is_tested || (rank(b) - rank(a) > cd.value) == differing.contains(&(a, b))
        };
        self.order
            .iter()
            .all(|&a| self.order.iter().all(|&b| agrees((a, b))))
    }

    /// Fills in the differences and the groups from the same verdicts, so that text and diagram agree.
    fn decide_pairs(&mut self) {
        let Some(omnibus) = self.omnibus else { return };
        let against_control = self.versus_control.iter().flatten();
        let against_control = against_control
            .filter_map(|test| Some((self.control?, test.method, test.z, test.p_holm)));
        let pairs = self
            .pairs
            .iter()
            .flatten()
            .map(|test| (test.first, test.second, test.z, test.p_nemenyi));
        let mut joined = HashSet::new();
        for (first, second, z, p) in against_control.chain(pairs) {
            if omnibus.rejects && p <= self.alpha {
                self.differences.push(if z > 0.0 {
                    (first, second)
                } else {
                    (second, first)
                });
            } else {
                joined.extend([(first, second), (second, first)]);
            }
        }
        self.groups = match self.control {
            Some(_) if joined.is_empty() => Vec::new(),
            Some(control) => {
                let in_group =
                    |&method: &usize| method == control || joined.contains(&(control, method));
                vec![self.order.iter().copied().filter(in_group).collect()]
            }
            None => joined_groups(&self.order, |a, b| joined.contains(&(a, b))),
        };
    }
}

fn best_first(mean_ranks: &[Option<f64>]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..mean_ranks.len()).collect();
    order.retain(|&method| mean_ranks[method].is_some());
    order.sort_by(|&a, &b| {
        mean_ranks[a]
            .partial_cmp(&mean_ranks[b])
            .expect("ranks are finite")
    });
    order
}
