//! The sentences on how far to trust a labelling.

use itertools::Itertools;
use semigraph_core::text::{counted, counted_as, listed, number};
use semigraph_learn::labelling::{Cluster, Estimate, Recall, Suspect, Verdict};

use super::summary::Summary;
use super::wording::{first_few, percent, rate};
use crate::wording::LISTED;

/// A column that accounts for less of the scores is not named.
const LEAST_INFLUENCE: f64 = 0.05;
/// The columns, clusters or rows that a sentence gives as examples.
const EXAMPLES: usize = 3;

impl Summary<'_> {
    pub(super) fn error(&self) -> String {
        let Estimate { method, folds, .. } = match &self.labelling.estimate {
            Ok(estimate) => *estimate,
            Err(reason) if self.labelling.calibrated => return format!("No estimate: {reason}."),
            Err(reason) => {
                return format!("No estimate: {reason}. `confidence` only ranks the rows.");
            }
        };
        let (wrong, tested) = (number(method.wrong), number(method.tested));
        let mut test = format!(
            "{wrong} of {tested} given labels came out wrong when hidden{}.",
            folds.map_or_default(|folds| format!(", in {folds} folds"))
        );
        if self.labelling.balanced {
            test += " Every class counts alike in the percentages.";
        }
        let (given, recalls) = (&self.labelling.facts.given, &self.labelling.recalls);
        let untested = (0..given.len())
            .filter(|&class| given[class] > 0 && recalls[class].tested == 0)
            .collect_vec();
        let most = percent((100.0 * method.interval.1).ceil() / 100.0);
        match (untested.len(), method.wrong) {
            (0, 0) => return format!("Most likely under {most}: {test}"),
            (0, _) => return format!("About {}: {test}", rate(method, "95% interval ")),
            _ => {}
        }
        let cause = match untested.iter().all(|&class| given[class] == 1) {
            true => "a single label cannot be tested",
            false => "too few labels could be tested",
        };
        format!(
            "Unknown for {}, as {cause}; in all it may be up to {most}. In the other classes, {test}",
            listed(untested.iter().map(|&class| self.class(class)), EXAMPLES),
        )
    }

    pub(super) fn baselines(&self) -> Option<String> {
        let Estimate {
            baseline,
            verdict,
            commonest,
            ..
        } = *self.labelling.estimate.as_ref().ok()?;
        let judged = |verdict| match verdict {
            Verdict::Better => ", clearly worse",
            Verdict::Unclear => "; more labels are needed to tell which is better",
            Verdict::Worse => ", clearly better",
        };
        Some(format!(
            "Always guessing the commonest class, {}, gets {} wrong{}. Copying the nearest labelled {} gives {}{}.",
            self.class(commonest.class),
            percent(commonest.error.share()),
            judged(commonest.verdict),
            if self.is_network() { "vertex" } else { "row" },
            percent(baseline.share()),
            match (verdict, commonest.verdict) {
                // Beating a baseline that is worse than guessing shows nothing.
                (Verdict::Better, Verdict::Unclear | Verdict::Worse) => "",
                _ => judged(verdict),
            }
        ))
    }

    /// The classes that were found least often come first.
    pub(super) fn recalls(&self) -> Option<String> {
        let share = |recall: &Recall| recall.found as f64 / recall.tested as f64;
        let tested = self
            .labelling
            .recalls
            .iter()
            .enumerate()
            .filter(|it| it.1.tested > 0);
        let tested = tested.sorted_by(|a, b| share(a.1).total_cmp(&share(b.1)));
        let describe = |(class, recall): (usize, &Recall)| {
            format!(
                "{} of {} for {}",
                number(recall.found),
                number(recall.tested),
                self.class(class)
            )
        };
        let list = first_few(tested.map(describe), "classes that did no worse");
        (!list.is_empty())
            .then(|| format!("Hidden labels that were found again (the recall): {list}."))
    }

    pub(super) fn columns(&self) -> Option<String> {
        let all = &self.labelling.influences;
        let least = LEAST_INFLUENCE.max(all.first()?.share / 5.0);
        let leading = all
            .iter()
            .take(EXAMPLES + 2)
            .take_while(|it| it.share >= least);
        let names =
            leading.map(|it| format!("{} ({})", self.quoted(&it.column), percent(it.share)));
        Some(match listed(names, LISTED) {
            names if names.is_empty() => "No single column accounts for much of the result.".into(),
            names => format!(
                "Most closely tied to the result, with how much of it each explains alone: {names}."
            ),
        })
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let (labelling, facts) = (self.labelling, &self.labelling.facts);
        let mut warnings = Vec::from_iter(self.clusters());
        if !facts.far.is_empty() {
            warnings.push(self.far(&facts.far));
        }
        let losers = facts.classes_that_won_nothing();
        if !losers.is_empty() {
            let names = listed(losers.iter().map(|&class| self.class(class)), LISTED);
            let classes = if losers.len() == 1 {
                "Class"
            } else {
                "Classes"
            };
            let advice = match labelling.balanced {
                true => String::new(),
                false => format!(
                    " To look for a rare class, use {}.",
                    self.audience.option("balanced", "")
                ),
            };
            warnings.push(format!(
                "{classes} {names} won no row beyond the given labels.{advice}"
            ));
        }
        if facts.filled > 0 {
            warnings.push(format!(
                "The method did not reach {}, which took the class of the nearest label instead.",
                self.rows(facts.filled)
            ));
        } else if let Some(graph) = &facts.graph
            && graph.rows_without_label > 0
            && labelling.clusters().is_empty()
            && labelling.method.graph().is_some()
            && !labelling.inputs().network
        {
            warnings.push(format!(
                "The components without a label hold {}. Those labels are guesses that the estimate does not cover; {} finds rows to label.",
                self.rows(graph.rows_without_label),
                self.audience.option("suggest", "10"),
            ));
        }
        if facts.contradictions > 0 {
            let groups = counted(facts.contradictions, "group");
            warnings.push(format!(
                "In {groups} of identical rows, the given labels differ."
            ));
        }
        if !labelling.converged {
            warnings
                .push("The method stopped at its limit of iterations before it settled.".into());
        }
        warnings.extend(
            labelling
                .estimate
                .as_ref()
                .ok()
                .and_then(|it| self.lost_to_baseline(it)),
        );
        warnings
    }

    fn lost_to_baseline(&self, estimate: &Estimate) -> Option<String> {
        let (own, guess) = (estimate.method.share(), estimate.commonest.error.share());
        // With few mistakes on either side, the test has no power, but the result may well be good.
        let is_no_better = estimate.commonest.verdict != Verdict::Better && own > 0.75 * guess;
        if estimate.verdict == Verdict::Worse
            && (!is_no_better || estimate.baseline.share() < guess)
        {
            return Some(match self.labelling.set.input.features() {
                None => {
                    "Copying the nearest label beats this method here; try another method.".into()
                }
                Some(_) => format!(
                    "Copying the nearest label beats this method here; try {}.",
                    self.audience.option("method", "nearest-neighbour")
                ),
            });
        }
        is_no_better.then(|| {
            "As far as these labels show, the result is no better than always guessing the commonest class. \
            It needs more labels, or data that tell the classes apart."
                .into()
        })
    }

    fn clusters(&self) -> Option<String> {
        let clusters = self.labelling.clusters();
        let describe = |cluster: &Cluster| {
            let guess = self
                .labelling
                .row(cluster.typical)
                .class
                .unwrap_or_default();
            format!(
                "{} around id {}, taken for {}",
                self.rows(cluster.rows.len()),
                self.id(cluster.typical),
                self.class(guess)
            )
        };
        let mut list = clusters.iter().take(EXAMPLES).map(describe).join("; ");
        if clusters.len() > EXAMPLES {
            list += &format!("; and {} smaller", number(clusters.len() - EXAMPLES));
        }
        Some(match clusters.len() {
            0 => return None,
            1 => format!(
                "A cluster lies apart from every label, and may be a class that has none: {list}. \
                Its confidence is low, and the error above does not cover it; label that id."
            ),
            count => format!(
                "{} clusters lie apart from every label, and may be classes that have none: {list}. \
                Their confidence is low, and the error above does not cover them; label those ids.",
                number(count)
            ),
        })
    }

    pub(super) fn suspects(&self, suspects: &[Suspect]) -> String {
        let describe = |suspect: &Suspect| {
            let given = self.class(self.labelling.row(suspect.row).class.unwrap_or_default());
            let other = self.class(suspect.alternative.unwrap_or_default());
            format!("{} ({given}, looks like {other})", self.id(suspect.row))
        };
        let (clear, rest) = suspects.split_at(suspects.partition_point(|suspect| suspect.is_clear));
        let (corrected, rest): (Vec<_>, Vec<&Suspect>) =
            rest.iter().partition(|it| it.is_corrected);
        let doubtful = rest
            .into_iter()
            .filter(|it| it.alternative.is_some())
            .collect_vec();
        let mut text = match &self.labelling.estimate {
            _ if !clear.is_empty() => format!(
                "These ids look clearly wrong, the most suspect first: {}.",
                first_few(clear.iter().map(describe), "more")
            ),
            Ok(_) => "No given label looks clearly wrong.".into(),
            Err(_) => "No label could be hidden and checked, for the reason above.".into(),
        };
        if !corrected.is_empty() {
            let ids = first_few(corrected.into_iter().map(describe), "more");
            text += &format!(
                " The method overruled these ids, which keep their labels in the output: {ids}."
            );
        }
        if !doubtful.is_empty() {
            text += &format!(
                " {} another class when hidden, which right labels can do too; check these ids first: {}.",
                counted_as(doubtful.len(), "doubtful label got", "doubtful labels got"),
                doubtful.into_iter().take(EXAMPLES).map(describe).join(", ")
            );
        }
        text
    }
}
