//! The keys of each table of the file. The readers refuse any other, and the JSON Schema is made of them.

use std::ops::RangeInclusive;

use itertools::Itertools;
use semigraph_core::parameters::{Domain, Parameter, Settings, Value};
use semigraph_data::generate::GENERATORS;
use semigraph_graph::GRAPHS;
use semigraph_methods::About;
use serde_json::json;

use super::values::{
    DECIMALS, FORMATS, ITERATIONS, MAX_DRAWS, MAX_FOLDS, MAX_REPEATS, NOTES, SCALINGS, SELECTIONS,
    SPELLINGS, SPREADS, TASKS, UNITS, UNREACHED,
};
use crate::outside::PYTHON;
use crate::results::{FigureKind, Score};

/// The schema of each key's value, with its description.
#[derive(Default)]
pub(super) struct Keys(Settings);

impl Keys {
    fn key(mut self, name: &str, mut schema: Value, help: &str) -> Self {
        schema["description"] = help.into();
        self.0.insert(name.into(), schema);
        self
    }

    /// With the parameters of a method, graph or generator, each of which may be swept.
    pub fn with(self, parameters: &[Parameter]) -> Self {
        parameters.iter().fold(self, |keys, parameter| {
            let mut schema = swept(&parameter.domain);
            if let Some(default) = &parameter.default {
                schema["default"] = default.clone();
            }
            keys.key(&parameter.key, schema, &parameter.help)
        })
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The schema of a table with these keys and no others.
    pub fn table(self, required: &[&str]) -> Value {
        json!({ "type": "object", "properties": self.0, "required": required, "additionalProperties": false })
    }
}

pub(super) fn top() -> Keys {
    Keys::default()
        .key(
            "title",
            text(),
            "The heading of the tables. Default: the file's stem.",
        )
        .key(
            "seed",
            whole(0..=u64::MAX),
            "Starts every random stream. Default 1.",
        )
        .key(
            "task",
            words(&TASKS),
            "What the methods are asked for. Default: classification.",
        )
        .key(
            "data",
            data().table(&["sets"]),
            "The data sets, and what the methods are told of them.",
        )
        .key(
            "method",
            one_or_list(json!({ "type": "object" })),
            "One row of the table.",
        )
        .key(
            "selection",
            selection().table(&[]),
            "How one of a row's candidates is chosen.",
        )
        .key(
            "compare",
            compare().table(&[]),
            "How the rows are ranked and tested.",
        )
        .key("output", output().table(&[]), "What is written, and how.")
        .key(
            "curve",
            curve().table(&["over"]),
            "Draws the score against a swept key.",
        )
        .key(
            "figure",
            one_or_list(figure().table(&["kind"])),
            "A picture of single runs.",
        )
}

pub(super) fn data() -> Keys {
    let set = json!({ "anyOf": [text(), shipped().table(&[]), file().table(&["path"]), defined("generator")] });
    let budget =
        json!({ "anyOf": [whole(1..=u64::MAX), pattern("(%|per class)\\s*$"), defined("range")] });
    let share = json!({ "anyOf": [{ "type": "number", "minimum": 0, "maximum": 1 }, pattern("%\\s*$"), defined("range")] });
    let count =
        json!({ "anyOf": [{ "enum": ["known", "estimated"] }, whole(1..=u32::MAX.into())] });
    Keys::default()
        .key(
            "sets",
            one_or_list(set),
            "Shipped sets by name, files and generators.",
        )
        .key(
            "labelled",
            one_or_list(budget),
            "A count, a share such as \"1%\", or \"5 per class\"; a column for each.",
        )
        .key(
            "given",
            one_or_list(word()),
            "The ids or numbers of the labelled rows, in place of `labelled`.",
        )
        .key(
            "wrong",
            one_or_list(share),
            "The share of the labels that get another class; a column for each.",
        )
        .key(
            "count",
            one_or_list(count),
            "The number of communities that a detector is told; a column for each.",
        )
        .key(
            "splits",
            whole(1..=MAX_DRAWS),
            "Seeded draws. Default: the official splits, else 10.",
        )
}

pub(super) fn shipped() -> Keys {
    with_splits()
        .key("set", text(), "The shipped set. Default: `name`.")
        .key("scaling", words(&SCALINGS), "Default: none.")
}

fn with_splits() -> Keys {
    named().key("splits", text(), "A file of split,id,role.")
}

pub(super) fn file() -> Keys {
    with_splits()
        .key("path", text(), "The file, relative to this one.")
        .key(
            "label",
            word(),
            "The column, array or vertex attribute that holds the classes.",
        )
        .key(
            "id",
            word(),
            "The column or vertex attribute that names the rows.",
        )
        .key("labels", one_or_list(text()), "Files of further labels.")
        .key("features", text(), "A file with the vertices' features.")
        .key("spellings", words(&SPELLINGS), "Which labels count as one.")
        .key("keep", one_or_list(word()), "Columns that are features.")
        .key("categorical", one_or_list(word()), "Columns of categories.")
        .key(
            "text",
            one_or_list(word()),
            "Columns whose words are features.",
        )
        .key("weight", word(), "The column with the edges' weights.")
        .key("directed", switch(), "Whether edges keep their direction.")
        .key("bipartite", switch(), "Whether the ends differ in kind.")
        .key("separator", text(), "One character, tab or space.")
        .key("encoding", text(), "The encoding, if it is not UTF-8.")
        .key(
            "unlabelled",
            one_or_list(word()),
            "Labels that mean unlabelled, besides a blank.",
        )
        .key(
            "format",
            words(&FORMATS),
            "What the file describes, if its content leaves that open.",
        )
        .key("sheet", word(), "The sheet of a workbook.")
        .key("variable", word(), "The array of a MATLAB or .npz file.")
        .key(
            "header",
            switch(),
            "Whether the first row names the columns.",
        )
        .key("decimal", words(&DECIMALS), "The decimal mark.")
        .key(
            "ignore",
            one_or_list(word()),
            "Columns that must not become features.",
        )
        .key(
            "scaling",
            words(&SCALINGS),
            "How numeric columns are brought to a common scale.",
        )
}

pub(super) fn generator() -> Keys {
    let kinds = GENERATORS.iter().map(|kind| kind.name);
    named().key(
        "generate",
        json!({ "enum": kinds.collect_vec() }),
        "The model; each split gets a draw of its own.",
    )
}

pub(super) fn row() -> Keys {
    Keys::default()
        .key("name", text(), "The row's name. Default: the kind.")
        .key(
            "note",
            text(),
            "A sentence for the notes under every table.",
        )
        .key("kind", text(), "The method.")
        .key(
            "printed",
            text(),
            "The published row whose place this one takes.",
        )
        .key(
            "graph",
            one_or_list(defined("graph")),
            "The graph. Without `kind`, it adjusts the default one.",
        )
        .key(
            "repeats",
            whole(1..=MAX_REPEATS),
            "Reported runs per split of a stochastic method. Default 1.",
        )
}

/// Those of a row whose method is the user's own.
pub(super) fn outside(about: &About) -> Keys {
    let keys = row()
        .key(
            "parameters",
            json!({ "type": "object" }),
            "What the method is given; each may be a list or a range.",
        )
        .key(
            "sources",
            one_or_list(text()),
            "More files, or folders of code, whose change recomputes the row.",
        )
        .key("timeout", positive(), "Seconds for a trial. Default 3600.");
    if about.name != PYTHON.name {
        return keys.key(
            "command",
            one_or_list(word()),
            "The program and its arguments.",
        );
    }
    keys.key("estimator", text(), "file.py:Class or module:Class.")
        .key(
            "python",
            text(),
            "The interpreter. Default: the one on the PATH.",
        )
        .key(
            "supervised",
            switch(),
            "Whether it is fitted on the labelled rows alone.",
        )
}

pub(super) fn graph() -> Keys {
    let kinds = GRAPHS.iter().map(|kind| kind.name);
    Keys::default().key(
        "kind",
        json!({ "enum": kinds.collect_vec() }),
        "How rows are joined.",
    )
}

pub(super) fn selection() -> Keys {
    Keys::default()
        .key(
            "by",
            words(&SELECTIONS),
            "What the choice looks at. Default: cross-validation.",
        )
        .key(
            "repeats",
            whole(1..=MAX_REPEATS),
            "Runs of a stochastic candidate while searching. Default 1.",
        )
        .key(
            "folds",
            whole(2..=MAX_FOLDS),
            "The folds of cross-validation. Default 5.",
        )
}

pub(super) fn compare() -> Keys {
    let scores = Score::ALL
        .into_iter()
        .filter(|&score| score != Score::Count);
    let score = json!({ "enum": scores.map(Score::name).collect_vec() });
    let cited = |keys: Keys| json!({ "anyOf": [text(), keys.table(&["path"])] });
    let level = json!({ "type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1 });
    Keys::default()
        .key(
            "score",
            score.clone(),
            "What ranks the rows. Default: error, or nmi for communities.",
        )
        .key("also", one_or_list(score), "Other scores to report.")
        .key(
            "unreached",
            words(&UNREACHED),
            "What a row gets that no label reached. Default: wrong.",
        )
        .key(
            "imported",
            cited(imported()),
            "A CSV file of scores for each split, whose rows join the table.",
        )
        .key(
            "published",
            cited(published()),
            "A shipped table or a CSV file, whose rows are quoted.",
        )
        .key(
            "control",
            text(),
            "The row that the others are tested against. Default: all pairs.",
        )
        .key("alpha", level, "The significance level. Default 0.05.")
        .key(
            "rope",
            positive(),
            "Adds the Bayesian signed-rank test, with this region of equivalence.",
        )
}

pub(super) fn imported() -> Keys {
    Keys::default()
        .key("path", text(), "The file, relative to this one.")
        .key("unit", words(&UNITS), "The unit of its scores.")
}

pub(super) fn published() -> Keys {
    let scores = json!({ "enum": Score::ALL.map(Score::name) });
    imported().key("score", scores, "What it holds. Default: error.")
}

pub(super) fn output() -> Keys {
    Keys::default()
        .key(
            "predictions",
            switch(),
            "Writes predictions.parquet and confusion matrices.",
        )
        .key("spread", words(&SPREADS), "What follows ± in the tables.")
        .key("notes", words(&NOTES), "The notes under a LaTeX table.")
}

pub(super) fn curve() -> Keys {
    Keys::default().key(
        "over",
        text(),
        "`labelled`, `wrong`, `count`, or a parameter of a generator or a method.",
    )
}

pub(super) fn figure() -> Keys {
    Keys::default()
        .key("kind", words(&FigureKind::ALL), "What is drawn.")
        .key("title", text(), "Its heading. Default: the experiment's.")
        .key(
            "methods",
            one_or_list(text()),
            "The rows of the table to show. Default: all.",
        )
        .key(
            "columns",
            one_or_list(text()),
            "The columns of the table to show. Default: all.",
        )
        .key("at", swept(&ITERATIONS), "The iterations to show.")
        .key(
            "rows",
            one_or_list(word()),
            "The ids or numbers of the rows whose distribution is shown.",
        )
        .key(
            "runs",
            whole(1..=MAX_REPEATS),
            "The simulated runs of a distribution. Default 10,000.",
        )
}

pub(super) fn range() -> Keys {
    let number = || json!({ "type": "number" });
    Keys::default()
        .key("from", number(), "The first value.")
        .key("to", number(), "The last value.")
        .key(
            "step",
            number(),
            "The distance between values. Default 1 for whole numbers.",
        )
        .key(
            "points",
            json!({ "type": "integer", "minimum": 2 }),
            "The number of values, in place of `step`.",
        )
        .key("log", switch(), "Whether the points have equal ratios.")
}

pub(super) fn one_or_list(schema: Value) -> Value {
    json!({ "anyOf": [schema, { "type": "array", "items": schema, "minItems": 1 }] })
}

/// Draft 7 ignores whatever stands beside a `$ref`, so it is wrapped.
pub(super) fn defined(name: &str) -> Value {
    json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] })
}

fn named() -> Keys {
    Keys::default().key("name", text(), "The heading of its column.")
}

fn swept(domain: &Domain) -> Value {
    one_or_list(match domain {
        Domain::Switch => switch(),
        Domain::Text => text(),
        Domain::Words(words) => json!({ "enum": words }),
        Domain::Number { whole, low, high } => {
            let mut number = json!({ "type": if *whole { "integer" } else { "number" } });
            for (limit, keys) in [
                (low, ["exclusiveMinimum", "minimum"]),
                (high, ["exclusiveMaximum", "maximum"]),
            ] {
                if let Some(limit) = limit {
                    number[keys[usize::from(limit.inclusive)]] = limit.value.into();
                }
            }
            json!({ "anyOf": [number, defined("range")] })
        }
    })
}

fn text() -> Value {
    json!({ "type": "string" })
}

fn word() -> Value {
    json!({ "type": ["string", "number"] })
}

fn positive() -> Value {
    json!({ "type": "number", "exclusiveMinimum": 0 })
}

fn switch() -> Value {
    json!({ "type": "boolean" })
}

fn pattern(pattern: &str) -> Value {
    json!({ "type": "string", "pattern": pattern })
}

fn whole(range: RangeInclusive<u64>) -> Value {
    json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() })
}

fn words<T>(choices: &[(&str, T)]) -> Value {
    json!({ "enum": choices.iter().map(|choice| choice.0).collect_vec() })
}
