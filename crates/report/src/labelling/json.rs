//! The summaries, for programs. `docs/labelling.md` lists the keys.

use semigraph_data::DataSet;
use semigraph_learn::labelling::{
    Cluster, ErrorRate, Estimate, Labelled, Labelling, Suspect, Verdict,
};
use semigraph_learn::model::Predictions;
use semigraph_methods::MethodSpec;
use serde_json::{Value, json};

use super::id;
use super::summary::Summary;
use crate::Audience;

/// Raised when a key changes its meaning or goes; keys may be added without that.
pub(crate) const FORMAT: u32 = 1;

/// Everything that the summary says, as numbers and names.
pub fn summary_json(labelling: &Labelling, audience: Audience) -> Value {
    let (set, facts) = (&labelling.set, &labelling.facts);
    let class = |(at, name): (usize, &String)| {
        let recall = labelling.recalls[at];
        json!({
            "name": name,
            "given": facts.given[at],
            "predicted": facts.predicted[at],
            "tested": recall.tested,
            "found": recall.found,
            "recall": (recall.tested > 0).then(|| recall.found as f64 / recall.tested as f64),
        })
    };
    let cluster = |cluster: &Cluster| json!({"typical": id(labelling, cluster.typical), "ids": ids(labelling, &cluster.rows)});
    let suspect = |suspect: &Suspect| {
        json!({
            "id": id(labelling, suspect.row),
            "label": labelling.row(suspect.row).label,
            "alternative": suspect.alternative.map(|class| &set.classes[class]),
            "suspicion": suspect.suspicion,
            "clear": suspect.is_clear,
            "corrected": suspect.is_corrected,
        })
    };
    let columns = labelling
        .influences
        .iter()
        .map(|it| json!({"name": it.column, "share": it.share}));
    let suspects = labelling
        .suspects
        .as_ref()
        .map(|all| all.iter().filter(|it| it.alternative.is_some()));
    json!({
        "format": FORMAT,
        "data": data(set, audience),
        "method": method(&labelling.method),
        "balanced": labelling.balanced,
        "converged": labelling.converged,
        "calibrated": labelling.calibrated,
        "classes": Value::from_iter(set.classes.iter().enumerate().map(class)),
        "unreached": facts.unreached,
        "estimate": labelling.estimate.as_ref().ok().map(|it| estimate(it, set)),
        "no_estimate": labelling.estimate.as_ref().err().map(ToString::to_string),
        "columns": Value::from_iter(columns),
        "clusters": Value::from_iter(labelling.clusters().iter().map(cluster)),
        "far": ids(labelling, &facts.far),
        "suspects": suspects.map(|all| Value::from_iter(all.map(suspect))),
        "suggestions": labelling.suggestions.as_ref().map(|rows| ids(labelling, rows)),
        "warnings": Summary::of(labelling, audience).warnings(),
    })
}

/// What `semigraph predict` says, as numbers and names.
pub fn predictions_json(found: &Predictions, audience: Audience) -> Value {
    let ((predicted, unreached), (wrong, tested)) =
        (super::summary::counts(found), found.mistakes());
    let classes = found.set.classes.iter().zip(predicted);
    json!({
        "format": FORMAT,
        "data": data(&found.set, audience),
        "model": found.origin,
        "classes": Value::from_iter(classes.map(|(name, count)| json!({"name": name, "predicted": count}))),
        "unreached": unreached,
        "known": found.known,
        "check": {"wrong": wrong, "tested": tested},
        "far": ids(found, &found.far),
    })
}

pub(crate) fn data(set: &DataSet, audience: Audience) -> Value {
    let shape = set.input.shape();
    json!({
        "rows": shape.rows,
        "features": shape.columns(),
        "network": shape.has_network(),
        "labelled": set.labels.iter().flatten().count(),
        "notes": crate::reading::notes_for(&set.account, audience),
    })
}

pub(crate) fn method(method: &MethodSpec) -> Value {
    json!({"name": method.about().name, "version": method.about().version, "settings": method.settings()})
}

fn ids(rows: &dyn Labelled, indices: &[usize]) -> Value {
    indices.iter().map(|&row| id(rows, row)).collect()
}

fn estimate(estimate: &Estimate, set: &DataSet) -> Value {
    let rate = |rate: ErrorRate| json!({"error": rate.share(), "interval": rate.interval, "wrong": rate.wrong, "tested": rate.tested});
    let baseline = |error, verdict| {
        let mut json = rate(error);
        json["verdict"] = match verdict {
            Verdict::Better => "method-better",
            Verdict::Unclear => "unclear",
            Verdict::Worse => "method-worse",
        }
        .into();
        json
    };
    let mut json = rate(estimate.method);
    json["folds"] = estimate.folds.into();
    json["untested_classes"] = estimate.untested_classes.into();
    json["commonest"] = baseline(estimate.commonest.error, estimate.commonest.verdict);
    json["commonest"]["class"] = set.classes[estimate.commonest.class].as_str().into();
    json["nearest"] = baseline(estimate.baseline, estimate.verdict);
    json
}
