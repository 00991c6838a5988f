//! `semigraph.communities`.

use pyo3::prelude::*;
use semigraph::data::Purpose;
use semigraph::{Communities, CommunityOptions};
use semigraph_report::{Audience, communities as report};

use crate::arguments::Arguments;
use crate::arrays::Array;
use crate::source::Source;
use crate::work::Watch;

#[derive(IntoPyObject)]
pub struct Found {
    codes: Array<i64>,
    overlap: Array<f64>,
    text: String,
    summary: String,
    picture: Option<String>,
    ids: Option<Vec<String>>,
}

#[pyfunction]
pub fn communities(source: Source, arguments: Arguments, watch: Watch) -> PyResult<Found> {
    watch.over(move |progress| {
        let set = source.into_set(Purpose::Grouping)?;
        let options = CommunityOptions {
            method: arguments.get::<String>("method")?.into(),
            graph: None,
            settings: arguments.settings()?,
            count: arguments.get("count")?,
            seed: arguments.get("seed")?,
            view: arguments.wants_picture(set.labels.len())?,
        };
        let found = Communities::with_progress(set, &options, progress)?;
        Ok(Found {
            codes: Array::of_codes(found.partition.communities().iter().copied()),
            overlap: Array(found.partition.overlap().into()),
            text: report::summary_for(&found, Audience::Python),
            summary: report::summary_json(&found, Audience::Python).to_string(),
            picture: report::picture(&found, &format!("Communities by {}", options.method.name())),
            ids: found.set.ids,
        })
    })
}
