//! The methods and the shipped data sets.

use pyo3::prelude::*;
use semigraph::data::Shipped;
use semigraph::graph::Shape;
use semigraph::methods::{GraphUse, Problem};
use semigraph_core::parameters::{Domain, Parameter, suggest};
use semigraph_methods::{CLASSIFIERS, ClassifierKind};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::source::Contents;
use crate::work::Watch;

/// Every classifier with its parameters, as JSON.
#[pyfunction]
pub fn methods() -> String {
    Value::from_iter(CLASSIFIERS.iter().map(describe)).to_string()
}

fn describe(kind: &ClassifierKind) -> Value {
    let about = kind.about;
    let any = Problem {
        shape: Shape::table(100, 1, 100),
        arcs: 0.0,
        labelled: 10,
        classes: 2,
    };
    let from_data = (about.labelling_defaults)(&any);
    let parameter = |Parameter {
                         key,
                         help,
                         domain,
                         default,
                     }| {
        let (name, words) = match &domain {
            Domain::Switch => ("bool", None),
            Domain::Words(words) => ("str", Some(words)),
            Domain::Text => ("str", None),
            Domain::Number { whole: true, .. } => ("int", None),
            Domain::Number { .. } => ("float", None),
        };
        let is_from_data = from_data.contains_key(&key);
        json!({
            "key": key,
            "help": help,
            "type": name,
            "words": words,
            "range": matches!(domain, Domain::Number { .. }).then(|| domain.to_string()),
            "default": default.filter(|_| !is_from_data),
            "from_data": is_from_data,
        })
    };
    json!({
        "name": kind.name,
        "summary": kind.summary,
        "assumes": about.assumes,
        "cost": about.cost,
        "source": about.source,
        "takes_graph": about.graph != GraphUse::None,
        "parameters": Value::from_iter((kind.parameters)().into_iter().map(parameter)),
    })
}

#[derive(IntoPyObject)]
pub struct Loaded {
    name: &'static str,
    summary: &'static str,
    credit: &'static str,
    contents: Contents,
    /// For each number of labels, the labelled rows of each official split.
    splits: Vec<(usize, Vec<Vec<u32>>)>,
}

#[pyfunction]
pub fn load(name: String, watch: Watch) -> PyResult<Loaded> {
    watch.over(move |_| {
        let set = Shipped::find(&name).ok_or_else(|| {
            let advice = suggest(&name, Shipped::ALL.iter().map(|set| set.name));
            Failure::bad_input(format!("there is no data set `{name}`; {advice}"))
        })?;
        let splits = |&size: &usize| Some((size, set.official_splits(size)?));
        Ok(Loaded {
            name: set.name,
            summary: set.summary,
            credit: set.credit,
            contents: Contents::of(set.load()),
            splits: set.split_sizes.iter().filter_map(splits).collect(),
        })
    })
}
