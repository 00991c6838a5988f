//! The estimators' `fit`, `semigraph.label`, and the model that either leaves.

use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use semigraph::data::Purpose;
use semigraph::learn::{Folds, Labelled, LabelledRow, Status, Transduction};
use semigraph::{LabelOptions, Labelling, Progress};
use semigraph_report::{Audience, labelling as report, reading};
use serde_json::json;

use crate::arguments::Arguments;
use crate::arrays::Array;
use crate::failure::{Failure, Outcome};
use crate::source::{Source, label_column};
use crate::work::Watch;

#[derive(IntoPyObject)]
pub struct Fitted {
    model: Model,
    codes: Array<i64>,
    scores: Array<f64>,
    iterations: u64,
    converged: bool,
    /// JSON.
    settings: String,
    notes: Vec<String>,
}

#[pyfunction]
pub fn fit(source: Source, arguments: Arguments, watch: Watch) -> PyResult<Fitted> {
    watch.over(move |progress| {
        let options = options(&arguments)?;
        let run = Transduction::new(source.into_set(Purpose::Labelling)?, &options, progress)?;
        Ok(Fitted {
            codes: Array::of_codes(run.classes().iter().copied()),
            scores: Array(run.scores().into()),
            iterations: run.iterations,
            converged: run.converged,
            settings: json!(run.method.settings()).to_string(),
            notes: reading::notes_for(&run.set.account, Audience::Python),
            model: Model::pending(move |progress| {
                Ok(semigraph::Model::of_transduction(&run, progress)?)
            }),
        })
    })
}

/// What `label` and `predict` say of each row, and of all.
#[derive(IntoPyObject)]
pub struct Rows {
    ids: Option<Vec<String>>,
    classes: Vec<String>,
    /// The position from 0 of a table's column of labels.
    column: Option<usize>,
    codes: Array<i64>,
    given: Array<u8>,
    confidence: Array<f64>,
    scores: Array<f64>,
    text: String,
    /// JSON.
    summary: String,
}

impl Rows {
    fn new(found: &dyn Labelled, text: String, summary: &serde_json::Value) -> Self {
        let set = found.set();
        let rows: Vec<LabelledRow> = (0..set.labels.len()).map(|row| found.row(row)).collect();
        Self {
            ids: set.ids.clone(),
            classes: set.classes.clone(),
            column: label_column(set),
            codes: Array::of_codes(rows.iter().map(|row| Some(row.class? as u32))),
            given: rows
                .iter()
                .map(|row| (row.status == Status::Given).into())
                .collect(),
            confidence: rows.iter().map(|row| row.confidence).collect(),
            scores: rows.iter().flat_map(|row| row.scores).copied().collect(),
            text,
            summary: summary.to_string(),
        }
    }
}

/// Its row, the class that it looks like, its suspicion, and whether it is clearly wrong.
type Suspect = (usize, Option<usize>, f64, bool);

#[derive(IntoPyObject)]
pub struct Judged {
    rows: Rows,
    suggestions: Option<Vec<usize>>,
    suspects: Option<Vec<Suspect>>,
    picture: Option<String>,
    model: Model,
}

#[pyfunction]
pub fn label(source: Source, arguments: Arguments, watch: Watch) -> PyResult<Judged> {
    watch.over(move |progress| {
        let set = source.into_set(Purpose::Labelling)?;
        let options = LabelOptions {
            folds: match arguments.get("folds")? {
                None => Folds::Auto,
                Some(0) => Folds::Skip,
                Some(count @ 2..=1000) => Folds::Count(count),
                Some(_) => {
                    return Err(Failure::bad_input(
                        "`folds` is from 2 to 1000, or 0 for no estimate",
                    ));
                }
            },
            suspects: arguments.get("suspects")?,
            suggest: arguments.get("suggest")?,
            view: arguments.wants_picture(set.labels.len())?,
            ..options(&arguments)?
        };
        let found = Labelling::with_progress(set, &options, progress)?;
        let suspects = found.suspects.as_ref().map(|all| {
            all.iter()
                .map(|it| (it.row, it.alternative, it.suspicion, it.is_clear))
                .collect()
        });
        Ok(Judged {
            rows: Rows::new(
                &found,
                report::summary_for(&found, Audience::Python),
                &report::summary_json(&found, Audience::Python),
            ),
            suggestions: found.suggestions.clone(),
            suspects,
            picture: report::picture(&found, &format!("Labelled by {}", options.method.name())),
            model: Model::pending(move |progress| Ok(semigraph::Model::new(&found, progress)?)),
        })
    })
}

fn options(arguments: &Arguments) -> Outcome<LabelOptions> {
    Ok(LabelOptions {
        method: arguments.get::<String>("method")?.into(),
        settings: arguments.settings()?,
        seed: arguments.get("seed")?,
        balanced: arguments.get("balanced")?,
        ..LabelOptions::default()
    })
}

type Maker = dyn Fn(&dyn Progress) -> Outcome<semigraph::Model> + Send + Sync;

/// A model that is made when it is first needed, as most fits never predict.
#[pyclass(frozen, module = "semigraph._native")]
pub struct Model(Arc<Pending>);

struct Pending {
    made: OnceLock<semigraph::Model>,
    make: Box<Maker>,
}

impl Model {
    fn pending(
        make: impl Fn(&dyn Progress) -> Outcome<semigraph::Model> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(Pending {
            made: OnceLock::new(),
            make: Box::new(make),
        }))
    }

    fn with<T: Send + 'static>(
        &self,
        watch: &Watch,
        job: impl FnOnce(&semigraph::Model, &dyn Progress) -> Outcome<T> + Send + 'static,
    ) -> PyResult<T> {
        let pending = self.0.clone();
        watch.over(move |progress| {
            // It is made outside the lock, which must not be held across parallel work.
            let model = match pending.made.get() {
                Some(model) => model,
                None => {
                    let model = (pending.make)(progress)?;
                    pending.made.get_or_init(|| model)
                }
            };
            job(model, progress)
        })
    }
}

#[pymethods]
impl Model {
    #[new]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        let model = semigraph::Model::from_bytes(bytes).map_err(Failure::from)?;
        Ok(Self(Arc::new(Pending {
            made: model.into(),
            make: Box::new(|_| unreachable!("it is made")),
        })))
    }

    fn to_bytes(&self, watch: Watch) -> PyResult<Vec<u8>> {
        self.with(&watch, |model, _| Ok(model.to_bytes()))
    }

    fn predict(&self, source: Source, watch: Watch) -> PyResult<Rows> {
        self.with(&watch, |model, progress| {
            let found = model.predict(
                source.into_set(Purpose::Predicting(model.schema()))?,
                progress,
            )?;
            let text = report::predictions_summary(&found, Audience::Python);
            Ok(Rows::new(
                &found,
                text,
                &report::predictions_json(&found, Audience::Python),
            ))
        })
    }
}
