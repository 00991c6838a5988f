//! `semigraph.temporal_arcs`.

use std::num::NonZeroUsize;

use pyo3::prelude::*;
use semigraph::temporal::{self, TemporalArc, TemporalOptions, TransitionTable};

use crate::arguments::Arguments;
use crate::arrays::Array;
use crate::work::Watch;

#[derive(IntoPyObject)]
pub struct Found {
    arcs: Vec<(usize, usize, f64, usize, f64)>,
    tables: Vec<Table>,
    sparse_tests: usize,
}

#[derive(IntoPyObject)]
struct Table {
    current: Vec<usize>,
    next: Vec<usize>,
    parents: Vec<Vec<u32>>,
    chances: Vec<Vec<f64>>,
}

#[pyfunction]
pub fn temporal_arcs(
    sequences: Vec<Array<u32>>,
    variables: NonZeroUsize,
    arguments: Arguments,
    watch: Watch,
) -> PyResult<Found> {
    watch.over(move |progress| {
        let options = TemporalOptions {
            within: arguments.get("within")?,
            within_next: arguments.get("within_next")?,
            level: arguments.get("level")?,
        };
        let steps = sequences
            .iter()
            .map(|own| own.0.chunks(variables.get()).collect());
        let found = temporal::temporal_arcs(&steps.collect::<Vec<Vec<_>>>(), &options, progress)?;
        let arc = |it: TemporalArc| (it.from, it.to, it.statistic, it.freedom, it.p_value);
        let table = |it: TransitionTable| {
            let (parents, chances) = it.chances.into_iter().unzip();
            Table {
                current: it.current,
                next: it.next,
                parents,
                chances,
            }
        };
        Ok(Found {
            arcs: found.arcs.into_iter().map(arc).collect(),
            tables: found.tables.into_iter().map(table).collect(),
            sparse_tests: found.sparse_tests,
        })
    })
}
