//! A few lines on what was done and how far to trust it.

use semigraph_core::text::{counted, counted_as, listed, number};
use std::cmp::Reverse;

use itertools::Itertools;
use semigraph_learn::labelling::{Estimate, GraphFacts, Labelling, NoEstimate, Suspect, Verdict};

use super::explanation::sentences;
use super::id;
use super::wording::{first_few, paragraph, rate, with_settings};
use crate::document::clipped;
use crate::wording::LISTED;

/// The summary for a terminal: one short paragraph for each topic.
pub fn summary(labelling: &Labelling) -> String {
    let text = Summary(labelling);
    let mut topics = vec![("Data", text.data()), ("Method", text.method())];
    topics.extend(
        labelling
            .facts
            .graph
            .as_ref()
            .map(|graph| ("Graph", text.graph(graph))),
    );
    topics.extend([("Result", text.result()), ("Error", text.error())]);
    topics.extend(text.warnings().into_iter().map(|text| ("Warning", text)));
    topics.extend(
        labelling
            .suspects
            .as_ref()
            .map(|all| ("Suspects", text.suspects(all))),
    );
    topics.extend(
        labelling
            .suggestions
            .as_ref()
            .map(|rows| ("Next", text.suggestions(rows))),
    );
    topics.into_iter().map(paragraph).collect()
}

struct Summary<'a>(&'a Labelling);

impl Summary<'_> {
    fn data(&self) -> String {
        let (set, facts) = (&self.0.set, &self.0.facts);
        let shape = set.input.shape();
        let mut text = self.rows(shape.rows);
        if shape.has_features() {
            let columns = shape.columns();
            text += &format!(" of {}", counted(columns, "feature"));
        }
        let (given, classes) = (number(facts.given.iter().sum()), number(set.classes.len()));
        text += &format!(", {given} labelled in {classes} classes.");
        if facts.duplicates > 0 {
            let repeat = counted_as(facts.duplicates, "row repeats", "rows repeat");
            text += &format!(" {repeat} an earlier one.");
        }
        for note in crate::reading::notes(&set.account) {
            text += &format!(" {note}");
        }
        text
    }

    fn method(&self) -> String {
        let mut own = self.0.method.settings();
        own.retain(|key, _| !key.starts_with("graph."));
        let name = with_settings(self.0.method.about().name, &own);
        // A method's own estimate would stand beside the cross-validated one and contradict it.
        let with_estimate = self.0.estimate == Err(NoEstimate::Skipped);
        match &self.0.explanation {
            Some(explanation) => format!("{name}. {}", sentences(explanation, with_estimate)),
            None => name + ".",
        }
    }

    fn graph(&self, graph: &GraphFacts) -> String {
        let mut settings = graph.spec.settings();
        settings.shift_remove("kind");
        let mut text = match self.0.method.graph() {
            _ if self.is_network() => String::new(),
            Some(spec) => format!("{}: ", with_settings(spec.kind(), &settings)),
            None => format!("Joining each row to its {} nearest gives ", settings["k"]),
        };
        let components = counted(graph.components, "component");
        text += &format!("{}, {components}", counted(graph.edges, "edge"));
        let details = [
            (graph.unlabelled_components, "without a label"),
            (graph.isolated, "isolated"),
        ];
        let details = details.iter().filter(|detail| detail.0 > 0);
        let details = details
            .map(|&(count, what)| format!("{} {what}", number(count)))
            .join(", ");
        if !details.is_empty() {
            text += &format!(" ({details})");
        }
        if graph.joined && self.0.method.graph().is_some() {
            text += ", joined by their shortest edges";
        }
        text += ".";
        if let Some(recall) = graph.recall {
            text += &format!(
                " The search was approximate and found {:.1}% of the true neighbours of sampled rows.",
                100.0 * recall
            );
        }
        text
    }

    fn result(&self) -> String {
        let facts = &self.0.facts;
        let predicted: usize = facts.predicted.iter().sum();
        if predicted + facts.unreached == 0 {
            return "No label is blank, so there was nothing to fill in. If a value such as -1 or ? \
                stands for a missing label, name it with --unlabelled."
                .into();
        }
        let winners = (0..facts.predicted.len()).filter(|&class| facts.predicted[class] > 0);
        let winners = winners.sorted_by_key(|&class| Reverse(facts.predicted[class]));
        let counts = winners.map(|class| {
            format!(
                "{} as {}",
                number(facts.predicted[class]),
                self.class(class)
            )
        });
        let mut text = format!("{} predicted", self.rows(predicted));
        if predicted > 0 {
            text += &format!(": {}", first_few(counts, "more classes"));
        }
        text += ".";
        if facts.unreached > 0 {
            let unreached = self.rows(facts.unreached);
            text += &format!(" {unreached} unreached, with no path to a label.");
        }
        text
    }

    fn error(&self) -> String {
        let Estimate {
            method,
            baseline,
            verdict,
            folds,
            untested_classes,
        } = match &self.0.estimate {
            Ok(estimate) => *estimate,
            Err(reason) if self.0.calibrated => return format!("No estimate: {reason}."),
            Err(reason) => {
                return format!("No estimate: {reason}. `confidence` only ranks the rows.");
            }
        };
        let (wrong, tested) = (number(method.wrong), number(method.tested));
        let mut text = format!(
            "About {}: {wrong} of {tested} given labels came out wrong when hidden, in {folds} folds.",
            rate(method, "95% interval ")
        );
        text += &format!(
            " Copying the nearest labelled {} gives {}{}.",
            if self.is_network() { "vertex" } else { "row" },
            rate(baseline, ""),
            match verdict {
                Verdict::Better => ", clearly worse",
                Verdict::Unclear => "; these labels cannot tell the two apart",
                Verdict::Worse => ", clearly better",
            }
        );
        if untested_classes > 0 {
            let classes = counted_as(untested_classes, "class has", "classes have");
            text += &format!(" {classes} only one label, which cannot be tested.");
        }
        text
    }

    fn warnings(&self) -> Vec<String> {
        let facts = &self.0.facts;
        let mut warnings = Vec::new();
        let losers = facts.classes_that_won_nothing();
        if !losers.is_empty() {
            let names = listed(losers.iter().map(|&class| self.class(class)), LISTED);
            let classes = if losers.len() == 1 {
                "Class"
            } else {
                "Classes"
            };
            warnings.push(format!(
                "{classes} {names} won no row beyond the given labels."
            ));
        }
        if facts.filled > 0 {
            warnings.push(format!(
                "The method did not reach {}, which took the class of the nearest label instead.",
                self.rows(facts.filled)
            ));
        } else if let Some(graph) = &facts.graph
            && graph.rows_without_label > 0
            && self.0.method.graph().is_some()
            && !self.is_network()
        {
            warnings.push(format!(
                "The components without a label hold {}. Those labels are guesses that the estimate does not cover; --suggest finds rows to label.",
                self.rows(graph.rows_without_label)
            ));
        }
        if facts.contradictions > 0 {
            let groups = counted(facts.contradictions, "group");
            warnings.push(format!(
                "In {groups} of identical rows, the given labels differ."
            ));
        }
        if !self.0.converged {
            warnings
                .push("The method stopped at its limit of iterations before it settled.".into());
        }
        if matches!(self.0.estimate, Ok(estimate) if estimate.verdict == Verdict::Worse) {
            warnings.push(match self.is_network() {
                true => "The baseline beats this method here; try another --method.".into(),
                false => {
                    "The baseline beats this method here; try `--method nearest-neighbour`.".into()
                }
            });
        }
        warnings
    }

    fn suspects(&self, suspects: &[Suspect]) -> String {
        let describe = |suspect: &Suspect| {
            let given = self.class(self.0.row(suspect.row).class.unwrap_or_default());
            let other = self.class(suspect.alternative.unwrap_or_default());
            let id = id(self.0, suspect.row);
            format!("{} ({given}, looks like {other})", clipped(&id, 40))
        };
        let clear = &suspects[..suspects.partition_point(|suspect| suspect.is_clear)];
        match &self.0.estimate {
            Err(_) if clear.is_empty() => "No label could be checked, for the reason above.".into(),
            Ok(_) if clear.is_empty() => "No given label looks clearly wrong.".into(),
            _ => format!(
                "Check these ids, the most suspect first: {}.",
                first_few(clear.iter().map(describe), "more (see --suspects-out)")
            ),
        }
    }

    fn suggestions(&self, rows: &[usize]) -> String {
        const MOST: usize = 50;
        let mut ids = rows.iter().take(MOST).map(|&row| id(self.0, row));
        match rows.len() {
            0 => "Every row has a label already.".into(),
            1..=MOST => format!(
                "Label these ids next, the most useful first: {}.",
                ids.join(", ")
            ),
            more => format!(
                "Label these ids next, the most useful first: {} and {} more (see --suggest-out).",
                ids.join(", "),
                number(more - MOST)
            ),
        }
    }

    fn is_network(&self) -> bool {
        self.0.set.input.network().is_some()
    }

    fn rows(&self, count: usize) -> String {
        match self.is_network() {
            true => counted_as(count, "vertex", "vertices"),
            false => counted(count, "row"),
        }
    }

    fn class(&self, class: usize) -> String {
        format!("\"{}\"", clipped(&self.0.set.classes[class], 30))
    }
}
