//! The JSON Schema of the file, for editors. It knows keys and ranges, but not which values suit each other.

use itertools::Itertools;
use semigraph_core::Kind;
use semigraph_core::parameters::Value;
use semigraph_data::generate::GENERATORS;
use semigraph_graph::GRAPHS;
use semigraph_methods::{CLASSIFIERS, DETECTORS};
use serde_json::json;

use super::ExperimentFile;
use super::keys::{self, Keys, defined, one_or_list};
use crate::outside::{COMMAND, PYTHON};

impl ExperimentFile {
    /// A JSON Schema, draft 7, that every valid experiment file meets.
    pub fn schema() -> Value {
        let rows_are = |name| json!({ "properties": { "method": one_or_list(defined(name)) } });
        let mut schema = keys::top().table(&["data", "method"]);
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = "semigraph experiment".into();
        schema["if"] = has("task", "communities");
        schema["then"] = rows_are("detector");
        schema["else"] = rows_are("classifier");
        let mut classifier = by_kind("kind", keys::row, &CLASSIFIERS, true);
        for (about, required) in [(&PYTHON, "estimator"), (&COMMAND, "command")] {
            let own = keys::outside(about).table(&[required]);
            classifier = json!({ "if": has("kind", about.name), "then": own, "else": classifier });
        }
        schema["definitions"] = json!({
            "classifier": classifier,
            "detector": by_kind("kind", keys::row, &DETECTORS, true),
            "graph": by_kind("kind", keys::graph, &GRAPHS, false),
            "generator": by_kind("generate", keys::generator, &GENERATORS, true),
            "range": keys::range().table(&["from", "to"]),
        });
        schema
    }
}

fn has(key: &str, value: &str) -> Value {
    json!({ "properties": { key: { "const": value } }, "required": [key] })
}

/// A table whose `key` decides which parameters stand beside the `fixed` keys.
fn by_kind<T, A>(key: &str, fixed: fn() -> Keys, kinds: &[Kind<T, A>], is_required: bool) -> Value {
    let names =
        (kinds.iter()).map(|kind| json!({ "const": kind.name, "description": kind.summary }));
    let with_own = |keys: Keys, kind: &Kind<T, A>| keys.with(&(kind.parameters)());
    let case = |kind: &Kind<T, A>| json!({ "if": has(key, kind.name), "then": with_own(fixed(), kind).table(&[]) });
    let of_any = kinds.iter().fold(fixed(), with_own);
    let mut cases = kinds.iter().map(case).collect_vec();
    cases.push(match is_required {
        true => json!({ "required": [key] }),
        false => json!({ "if": { "required": [key] }, "else": of_any.table(&[]) }),
    });
    json!({ "type": "object", "properties": { key: { "oneOf": names.collect_vec() } }, "allOf": cases })
}
