//! Ranks and tests for comparing methods across data sets. This crate depends on no other part of semigraph.
//!
//! [`analyse`] ranks each column of a [`ScoreTable`], tests whether the methods differ at all, and only then says
//! which ones do. `docs/statistics.md` has the formulas.
//!
//! ```
//! use semigraph_stats::{Comparison, ScoreTable, analyse};
//!
//! let table = ScoreTable {
//!     methods: vec!["new".into(), "old".into()],
//!     columns: (1..=6).map(|set| format!("set {set}")).collect(),
//!     scores: vec![vec![Some(4.0); 6], vec![Some(5.0); 6]],
//! };
//! let comparison = Comparison { control: Some(0), alpha: 0.05, higher_is_better: false, seed: 1 };
//! let analysis = analyse(&table, &comparison)?;
//! assert_eq!(analysis.mean_ranks, [Some(1.0), Some(2.0)]);
//! assert_eq!(analysis.differences, [(0, 1)]);
//! # Ok::<(), semigraph_stats::StatsError>(())
//! ```

mod agreement;
mod analysis;
mod bayesian;
mod classification;
mod distributions;
mod friedman;
mod groups;
mod pairwise;
mod permutation;
mod ranks;
mod skillings_mack;
pub mod splits;
mod table;
mod verdict;
mod wilcoxon;

pub use agreement::Agreement;
pub use analysis::{Analysis, Direction, analyse, analyse_with_rope};
pub use bayesian::{BayesianTest, BayesianTests};
pub use classification::ClassScores;
pub use distributions::{ChiSquaredTest, FTest};
pub use friedman::{FriedmanTests, Variant, Variants};
pub use groups::joined_groups;
pub use pairwise::{ControlTest, CriticalDifference, PairTest, PostHocTest, UsualLevels};
pub use permutation::PermutationTest;
pub use ranks::tied;
pub use table::{Comparison, MAX_CELLS, MAX_METHODS, ScoreTable, StatsError};
pub use verdict::{Omnibus, OmnibusTest};
pub use wilcoxon::WilcoxonTest;
