//! How each score is named and shown.

use semigraph_experiment::results::{Score, TaskKind};

pub(crate) struct Wording {
    /// Heads its table.
    pub heading: &'static str,
    /// Starts a caption.
    pub name: &'static str,
    /// Names an axis.
    pub axis: &'static str,
    pub decimals: usize,
    /// The values that it can take.
    pub range: (f64, f64),
}

impl Wording {
    pub fn of(score: Score, task: TaskKind) -> Self {
        let is_matched = task == TaskKind::Communities;
        let (heading, name, axis) = match score {
            Score::Error if is_matched => (
                "Error",
                "Error in percent, after matching communities to classes",
                "matched error (%)",
            ),
            Score::Error => ("Error", "Test error in percent", "test error (%)"),
            Score::Accuracy if is_matched => (
                "Accuracy",
                "Accuracy in percent, after matching communities to classes",
                "matched accuracy (%)",
            ),
            Score::Accuracy => ("Accuracy", "Test accuracy in percent", "test accuracy (%)"),
            Score::Nmi => (
                "NMI",
                "Normalised mutual information with the true classes",
                "NMI",
            ),
            Score::Ari => ("ARI", "Adjusted Rand index against the true classes", "ARI"),
            Score::Modularity => ("Modularity", "Modularity", "modularity"),
            Score::Count => (
                "Number of communities",
                "Communities found",
                "communities found",
            ),
            Score::MacroF1 => ("Macro-F1", "Macro-F1 in percent", "macro-F1 (%)"),
            Score::BalancedAccuracy => (
                "Balanced accuracy",
                "Balanced accuracy in percent",
                "balanced accuracy (%)",
            ),
            Score::Auc => ("AUC", "Area under the ROC curve in percent", "AUC (%)"),
            Score::Seconds => (
                "Seconds",
                "Seconds for one run, building its graph included",
                "seconds per run",
            ),
        };
        // Errors have the decimals of the printed tables.
        let (decimals, range) = match score {
            Score::Nmi => (3, (0.0, 1.0)),
            Score::Ari | Score::Modularity => (3, (-0.5, 1.0)),
            Score::Count => (1, (0.0, f64::INFINITY)),
            Score::Seconds => (4, (0.0, f64::INFINITY)),
            _ => (2, (0.0, 100.0)),
        };
        Self {
            heading,
            name,
            axis,
            decimals,
            range,
        }
    }
}
