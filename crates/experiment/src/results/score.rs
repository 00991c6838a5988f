//! The measures by which rows can be ranked.

use serde::{Deserialize, Serialize};

use super::Measurement;

/// What the runs of an experiment are asked for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TaskKind {
    /// The class of each row, from a few labels.
    #[default]
    Classification,
    /// Communities, from no labels.
    Communities,
}

/// One measure of a run.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Score {
    /// The percentage of test rows that are wrong. Communities are first matched to the classes.
    #[default]
    Error,
    /// 100 less the error.
    Accuracy,
    /// Normalised mutual information between communities and classes.
    Nmi,
    /// The adjusted Rand index of communities and classes.
    Ari,
    /// Newman's modularity of the communities.
    Modularity,
    /// The number of communities; it ranks nothing.
    Count,
    /// The time of a run with all that it needs, its graph included.
    Seconds,
    /// The mean F1 of the classes, in percent.
    MacroF1,
    /// The mean recall of the classes, in percent.
    BalancedAccuracy,
    /// The area under the ROC curve, in percent.
    Auc,
}

/// A score's mean over the reported runs of a cell.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    /// Rounded to [`Score::decimals`].
    pub value: f64,
    /// The sample standard deviation of the splits' means; none with one split.
    pub spread: Option<f64>,
}

impl TaskKind {
    /// The scores that can rank its rows, the default first.
    pub fn rankings(self) -> &'static [Score] {
        use Score::*;
        match self {
            Self::Classification => &[Error, Accuracy, MacroF1, BalancedAccuracy, Auc, Seconds],
            Self::Communities => &[Nmi, Accuracy, Error, Ari, Modularity, Seconds],
        }
    }
}

impl Score {
    /// Every score.
    pub const ALL: [Self; 10] = [
        Self::Error,
        Self::Accuracy,
        Self::Nmi,
        Self::Ari,
        Self::Modularity,
        Self::Count,
        Self::Seconds,
        Self::MacroF1,
        Self::BalancedAccuracy,
        Self::Auc,
    ];

    /// Its name in an experiment file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Accuracy => "accuracy",
            Self::Nmi => "nmi",
            Self::Ari => "ari",
            Self::Modularity => "modularity",
            Self::Count => "count",
            Self::Seconds => "seconds",
            Self::MacroF1 => "macro-f1",
            Self::BalancedAccuracy => "balanced-accuracy",
            Self::Auc => "auc",
        }
    }

    /// The CSV file that holds its table.
    pub fn file(self) -> String {
        match self {
            Self::Error => "errors.csv".into(),
            other => format!("{}.csv", other.name()),
        }
    }

    /// The decimals that results keep.
    pub fn decimals(self) -> usize {
        match self {
            Self::Nmi | Self::Ari | Self::Modularity | Self::Seconds => 6,
            _ => 4,
        }
    }

    /// Whether it runs from 0 to 100.
    pub fn is_percentage(self) -> bool {
        matches!(self, Self::Error | Self::Accuracy) || self.weighs_classes()
    }

    /// Whether every class counts alike in it.
    pub fn weighs_classes(self) -> bool {
        matches!(self, Self::MacroF1 | Self::BalancedAccuracy | Self::Auc)
    }

    /// One point: a hundredth of its best or worst value. It means nothing for counts and times.
    pub fn point(self) -> f64 {
        if self.is_percentage() { 1.0 } else { 0.01 }
    }

    /// `value` of this score as one of `other`, if that follows from it.
    pub fn converted(self, value: f64, other: Self) -> Option<f64> {
        match (self, other) {
            _ if self == other => Some(value),
            (Self::Error, Self::Accuracy) | (Self::Accuracy, Self::Error) => {
                Some(other.rounded(100.0 - value))
            }
            _ => None,
        }
    }

    /// Which end wins.
    pub fn higher_is_better(self) -> bool {
        !matches!(self, Self::Error | Self::Seconds)
    }

    /// Whether it compares with known classes.
    pub fn needs_classes(self) -> bool {
        self.is_percentage() || matches!(self, Self::Nmi | Self::Ari)
    }

    pub(crate) fn rounded(self, value: f64) -> f64 {
        let scale = 10u32.pow(self.decimals() as u32) as f64;
        (value * scale).round() / scale
    }
}

impl Measurement {
    /// The mean of `score`, if it was measured.
    pub fn mean(&self, score: Score) -> Option<Mean> {
        let from_error = |value: f64| Mean {
            value: score.rounded(value),
            spread: self.spread,
        };
        match score {
            Score::Error => self.error.map(from_error),
            Score::Accuracy => self.error.map(|error| from_error(100.0 - error)),
            _ => self.scores.get(&score).copied(),
        }
    }
}
