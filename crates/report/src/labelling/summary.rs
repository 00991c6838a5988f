//! A few lines on what was done and how far to trust it.

use std::cmp::Reverse;
use std::ops::Deref;
use std::path::Path;

use itertools::Itertools;
use semigraph_core::parameters::Settings;
use semigraph_core::text::{counted, counted_as, listed, number};
use semigraph_graph::GraphSpec;
use semigraph_learn::labelling::{GraphFacts, Labelled, Labelling, NoEstimate, Status};
use semigraph_learn::model::{Model, Predictions};

use super::explanation::sentences;
use super::id;
use super::wording::{first_few, paragraph, percent, with_settings};
use crate::Audience;
use crate::document::clipped;

/// The summary for a terminal: one short paragraph for each topic.
pub fn summary(labelling: &Labelling) -> String {
    summary_for(labelling, Audience::Command)
}

/// As [`summary`], for any reader.
pub fn summary_for(labelling: &Labelling, audience: Audience) -> String {
    let (text, facts) = (Summary::of(labelling, audience), &labelling.facts);
    let mut topics = vec![
        ("Data", Some(text.data(facts.duplicates))),
        ("Method", Some(text.method())),
        ("Graph", facts.graph.as_ref().map(|graph| text.graph(graph))),
        (
            "Result",
            Some(text.result(&facts.predicted, facts.unreached)),
        ),
        ("Error", Some(text.error())),
        ("Baseline", text.baselines()),
        ("Classes", text.recalls()),
        ("Columns", text.columns()),
    ];
    topics.extend(
        text.warnings()
            .into_iter()
            .map(|text| ("Warning", Some(text))),
    );
    topics.extend([
        (
            "Suspects",
            labelling.suspects.as_ref().map(|all| text.suspects(all)),
        ),
        (
            "Next",
            labelling
                .suggestions
                .as_ref()
                .map(|rows| text.suggestions(rows)),
        ),
    ]);
    paragraphs(topics)
}

/// What a saved model did with new rows, in the form of [`summary`].
pub fn predictions_summary(found: &Predictions, audience: Audience) -> String {
    let text = Words {
        rows: found,
        audience,
    };
    let (origin, (predicted, unreached)) = (&found.origin, counts(found));
    let mut model = format!(
        "{}{}, from {} with {}.",
        own_settings(&origin.method, origin.settings.clone()),
        if origin.balanced { ", balanced" } else { "" },
        text.rows(origin.rows),
        counted(origin.labelled, "label")
    );
    if let Some((low, high)) = origin.error {
        model += &format!(
            " Its error there was put at {} to {}.",
            percent((100.0 * low).floor() / 100.0),
            percent((100.0 * high).ceil() / 100.0)
        );
    }
    if let Some(known) = found.known {
        model += &format!(" It knows {} of these vertices.", number(known));
    }
    let (wrong, tested) = found.mistakes();
    let check = (tested > 0).then(|| {
        format!(
            "The data has {} of its own, which the output keeps. The model gets {} of them wrong ({}).",
            counted(tested, "label"),
            number(wrong),
            percent(wrong as f64 / tested as f64)
        )
    });
    paragraphs(vec![
        ("Data", Some(text.data(0))),
        ("Model", Some(model)),
        ("Result", Some(text.result(&predicted, unreached))),
        ("Check", check),
        (
            "Warning",
            (!found.far.is_empty()).then(|| text.far(&found.far)),
        ),
    ])
}

/// How to go on from a file of suggestions.
pub fn next_round(path: &Path) -> String {
    let path = path.display().to_string();
    let word = shlex::try_quote(&path).unwrap_or(path.as_str().into());
    paragraph((
        "Then",
        format!(
            "Fill in the column `label` of {path}, and run this again with `--labels {word}` added. \
            Give the next --suggest-out a new name."
        ),
    ))
}

/// What a user should know of a model's file.
pub fn saved(model: &Model) -> String {
    let holds = match model.schema().has_features {
        true => counted(model.rows(), "row") + " of your data",
        false => format!("the names and scores of {} vertices", number(model.rows())),
    };
    let mut text =
        format!("The model contains {holds}, so share it only with those who may see them.");
    if let Some(share) = model.origin().agreement {
        text += &format!(
            " It gave {} of a held-out sample the same label as the method.",
            percent(share)
        );
    }
    paragraph(("Saved", text))
}

/// The predicted rows of each class, and the unreached ones.
pub(super) fn counts(found: &Predictions) -> (Vec<usize>, usize) {
    let (mut predicted, mut unreached) = (vec![0; found.set.classes.len()], 0);
    for row in found.rows().filter(|row| row.status != Status::Given) {
        *row.class
            .map_or(&mut unreached, |class| &mut predicted[class]) += 1;
    }
    (predicted, unreached)
}

fn paragraphs(topics: Vec<(&str, Option<String>)>) -> String {
    let filled = topics
        .into_iter()
        .filter_map(|(topic, text)| Some((topic, text?)));
    filled.map(paragraph).collect()
}

fn own_settings(name: &str, mut settings: Settings) -> String {
    settings.retain(|key, _| !key.starts_with("graph."));
    with_settings(name, &settings)
}

/// What can be said of any labelled rows.
pub(super) struct Words<'a> {
    rows: &'a dyn Labelled,
    pub audience: Audience,
}

pub(super) struct Summary<'a> {
    pub labelling: &'a Labelling,
    words: Words<'a>,
}

impl<'a> Deref for Summary<'a> {
    type Target = Words<'a>;

    fn deref(&self) -> &Words<'a> {
        &self.words
    }
}

impl<'a> Summary<'a> {
    pub fn of(labelling: &'a Labelling, audience: Audience) -> Self {
        let words = Words {
            rows: labelling,
            audience,
        };
        Self { labelling, words }
    }

    fn method(&self) -> String {
        let (method, set) = (&self.labelling.method, &self.labelling.set);
        let mut name = own_settings(method.about().name, method.settings());
        if set.input.features().is_some() && set.input.network().is_some() {
            let used = self.labelling.inputs();
            name += match (used.features, used.network) {
                (true, true) => ", on the network and the features",
                (true, false) => ", on the features alone",
                (false, _) => ", on the network alone",
            };
        }
        // A method's own estimate would stand beside the cross-validated one and contradict it.
        let with_estimate = self.labelling.estimate == Err(NoEstimate::Skipped);
        match &self.labelling.explanation {
            Some(explanation) => format!("{name}. {}", sentences(explanation, with_estimate)),
            None => name + ".",
        }
    }

    fn graph(&self, graph: &GraphFacts) -> String {
        let mut settings = graph.spec.settings();
        settings.shift_remove("kind");
        let mut text = match self.labelling.method.graph() {
            _ if graph.spec == GraphSpec::Given => String::new(),
            Some(spec) => format!("{}: ", with_settings(spec.kind(), &settings)),
            None => (settings.get("k"))
                .map_or_default(|k| format!("Joining each row to its {k} nearest gives ")),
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
        if graph.joined && self.labelling.method.graph().is_some() {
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

    fn suggestions(&self, rows: &[usize]) -> String {
        const MOST: usize = 50;
        let mut ids = rows.iter().take(MOST).map(|&row| self.id(row)).join(", ");
        if rows.len() > MOST {
            ids += &format!(" and {} more", number(rows.len() - MOST));
        }
        match rows.is_empty() {
            true => "Every row has a label already, or repeats one that has.".into(),
            false => format!("Label these ids next, the most useful first: {ids}."),
        }
    }
}

impl Words<'_> {
    fn data(&self, duplicates: usize) -> String {
        let set = self.rows.set();
        let shape = set.input.shape();
        let mut text = self.rows(shape.rows);
        if shape.has_features() {
            text += &format!(" of {}", counted(shape.columns(), "feature"));
        }
        let given = set.labels.iter().flatten();
        if let count @ 1.. = given.clone().count() {
            let classes = counted_as(given.unique().count(), "class", "classes");
            text += &format!(", {} labelled in {classes}", number(count));
        }
        text += ".";
        if duplicates > 0 {
            let repeat = counted_as(duplicates, "row repeats", "rows repeat");
            text += &format!(" {repeat} an earlier one.");
        }
        for note in crate::reading::notes_for(&set.account, self.audience) {
            text += &format!(" {note}");
        }
        text
    }

    fn result(&self, predicted: &[usize], unreached: usize) -> String {
        let total: usize = predicted.iter().sum();
        if total + unreached == 0 {
            return format!(
                "No label is blank, so there was nothing to fill in. If a value such as -1 stands for a \
                missing label, name it as in {}.",
                self.audience.option("unlabelled", "-1")
            );
        }
        let winners = (0..predicted.len()).filter(|&class| predicted[class] > 0);
        let winners = winners.sorted_by_key(|&class| Reverse(predicted[class]));
        let counts =
            winners.map(|class| format!("{} as {}", number(predicted[class]), self.class(class)));
        let mut text = format!("{} predicted", self.rows(total));
        if total > 0 {
            text += &format!(": {}", first_few(counts, "more classes"));
        }
        text += ".";
        if unreached > 0 {
            text += &format!(
                " {} unreached, with no path to a label.",
                self.rows(unreached)
            );
        }
        text
    }

    pub fn far(&self, rows: &[usize]) -> String {
        let (verb, has, ids) = match rows {
            [_] => ("lies", "has", "id"),
            _ => ("lie", "have", "ids"),
        };
        format!(
            "{} {verb} far from every labelled one, and so {has} a low confidence: {ids} {}.",
            self.rows(rows.len()),
            listed(rows.iter().map(|&row| self.id(row)), 5)
        )
    }

    pub fn is_network(&self) -> bool {
        self.rows.set().input.network().is_some()
    }

    pub fn rows(&self, count: usize) -> String {
        match self.is_network() {
            true => counted_as(count, "vertex", "vertices"),
            false => counted(count, "row"),
        }
    }

    pub fn id(&self, row: usize) -> String {
        clipped(&id(self.rows, row), 60)
    }

    pub fn class(&self, class: usize) -> String {
        self.quoted(&self.rows.set().classes[class])
    }

    pub fn quoted(&self, name: &str) -> String {
        format!("\"{}\"", clipped(name, 30))
    }
}
