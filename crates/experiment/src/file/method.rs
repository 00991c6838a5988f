//! `[[method]]`: one row of the table and its grid of candidates.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use semigraph_core::Shape;
use semigraph_core::parameters::{Parameter, Settings};
use semigraph_graph::{GRAPHS, GraphSpec};
use semigraph_methods::{GraphUse, Registry};

use super::entry::{Entry, Fault, Section};
use super::keys::{self, Keys};
use super::values::MAX_REPEATS;
use super::{outside, sweep};
use crate::candidate::{GridPoint, RowKind};
use crate::experiment::{Data, Row};
use crate::outside::{COMMAND, PYTHON};
use crate::results::TaskKind;

pub(super) fn read_rows(
    sections: &[Section<'_>],
    registry: &Registry,
    data: &[Data],
    task: TaskKind,
    folder: &Path,
) -> Result<Vec<Row>, Fault> {
    let mut rows: Vec<Row> = Vec::new();
    for section in sections {
        let row = read_row(section, registry, data, task, folder)?;
        if rows.iter().any(|earlier| earlier.name == row.name) {
            return Err(name_fault(
                section,
                format!("two rows are named `{}`", row.name),
                "give each its own `name`",
            ));
        }
        rows.push(row);
    }
    Ok(rows)
}

pub(super) fn name_fault(
    section: &Section<'_>,
    problem: String,
    advice: impl Into<String>,
) -> Fault {
    Fault::new(
        section
            .get("name")
            .or(section.get("kind"))
            .map_or(section.span(), Entry::span),
        problem,
        advice,
    )
}

fn read_row(
    section: &Section<'_>,
    registry: &Registry,
    data: &[Data],
    task: TaskKind,
    folder: &Path,
) -> Result<Row, Fault> {
    let kind_entry = section.required(
        "kind",
        "one such as `kind = \"lgc\"`; `semigraph list methods` shows them",
    )?;
    let name = kind_entry.text()?;
    let registered = RowKind::find(registry, task, name);
    let program = match [&PYTHON, &COMMAND]
        .into_iter()
        .find(|about| about.name == name)
    {
        Some(about) if registered.is_err() && task == TaskKind::Classification => {
            Some(Arc::new(outside::program(section, about, folder)?))
        }
        _ => None,
    };
    let (kind, settings) = match &program {
        Some(program) => (RowKind::Outside(program), outside::grid(section)?),
        None => {
            let kind = registered.map_err(|error| section.locate(error))?;
            let parameters = kind.parameters();
            refuse_stray_graph_keys(section, &parameters)?;
            section.allow(&keys::row().with(&parameters))?;
            (kind, sweep::grid(section, &parameters)?)
        }
    };
    let about = kind.about();

    let has_tables = data.iter().any(|data| data.shape().has_features());
    let mut grids: Vec<Arc<[GridPoint]>> = Vec::new();
    for shape in data.iter().map(Data::shape) {
        let parts = |shape: Shape| (shape.has_features(), shape.has_network());
        let alike =
            (data.iter().zip(&grids)).find(|(earlier, _)| parts(earlier.shape()) == parts(shape));
        grids.push(match alike {
            Some((_, grid)) => grid.clone(),
            None => {
                // Where tables and networks mix, `graph` is for the tables: a network is its own.
                let graph = section
                    .get("graph")
                    .filter(|_| shape.has_features() || !has_tables);
                candidates(section, kind, &settings, graph, shape)?
            }
        });
    }
    let repeats = section
        .optional("repeats", |entry| entry.whole(1..=MAX_REPEATS))?
        .unwrap_or(1) as u32;
    Ok(Row {
        name: section
            .optional("name", Entry::line)?
            .unwrap_or_else(|| about.name.into()),
        about,
        program,
        repeats: if about.stochastic { repeats } else { 1 },
        note: section.optional("note", Entry::line)?,
        printed: None,
        grids,
    })
}

fn candidates(
    section: &Section<'_>,
    kind: RowKind<'_>,
    settings: &[Settings],
    graph: Option<Entry<'_>>,
    shape: Shape,
) -> Result<Arc<[GridPoint]>, Fault> {
    let (about, mut graphs) = (kind.about(), Vec::new());
    let is_outside = matches!(kind, RowKind::Outside(_));
    match graph {
        // A user's method gets a graph only if it asks for one, or if there is nothing else.
        None if is_outside && shape.has_features() => graphs.push(None),
        None => graphs = read_graphs(&Section::empty(section.span()), about.graph, shape)?,
        Some(entry) if about.graph == GraphUse::None => {
            return Err(entry.fault(format!("`{}` takes no graph", about.name), "remove `graph`"));
        }
        Some(entry) => {
            for item in entry.items()? {
                let table = item
                    .section()
                    .map_err(|_| item.expected("a table such as `{ kind = \"knn\", k = 10 }`"))?;
                graphs.extend(read_graphs(&table, about.graph, shape)?);
                if graphs.len() * settings.len() > sweep::MAX_CANDIDATES {
                    return Err(sweep::too_many(entry));
                }
            }
        }
    }
    let configure = |(graph, settings)| kind.at(settings, graph);
    let points: Vec<GridPoint> = graphs
        .into_iter()
        .cartesian_product(settings)
        .map(configure)
        .try_collect()
        .map_err(|error| section.locate(error))?;
    refuse_idle_keys(section, &keys::row(), |key| {
        is_outside || points.iter().any(|point| point.settings.contains_key(key))
    })?;
    Ok(points.into_iter().unique_by(|point| point.digest).collect())
}

/// A table without `kind` adjusts the method's default graph.
fn read_graphs(
    section: &Section<'_>,
    graph_use: GraphUse,
    shape: Shape,
) -> Result<Vec<Option<GraphSpec>>, Fault> {
    let one_kind = |entry: Entry<'_>| {
        let advice = "one name in quotes; for several kinds, make `graph` a list of tables";
        entry
            .text()
            .map(String::from)
            .map_err(|_| entry.expected(advice))
    };
    let base = graph_use.base(shape, section.optional("kind", one_kind)?.as_deref());
    let Some((kind, base)) = base.map_err(|error| section.locate(error))? else {
        return Ok(vec![None]);
    };
    let parameters = (kind.parameters)();
    section.allow(&keys::graph().with(&parameters))?;
    let configure =
        |settings: Settings| (kind.configure)(&base.clone().into_iter().chain(settings).collect());
    let specs: Vec<GraphSpec> = sweep::grid(section, &parameters)?
        .into_iter()
        .map(configure)
        .try_collect()
        .map_err(|error| section.locate(error))?;
    refuse_idle_keys(section, &keys::graph(), |key| {
        specs.iter().any(|spec| spec.settings().contains_key(key))
    })?;
    Ok(specs.into_iter().map(Some).collect())
}

fn refuse_stray_graph_keys(section: &Section<'_>, own: &[Parameter]) -> Result<(), Fault> {
    let is_stray = |key: &str| {
        own.iter().all(|known| known.key != key) && GRAPHS.iter().any(|kind| kind.has_key(key))
    };
    match section.entries().find(|entry| is_stray(entry.key())) {
        Some(entry) => Err(entry.unknown(format!(
            "it belongs to the graph: write `graph = {{ {} = … }}`",
            entry.key()
        ))),
        None => Ok(()),
    }
}

/// A key that no candidate uses would look searched without being so.
fn refuse_idle_keys(
    section: &Section<'_>,
    fixed: &Keys,
    is_used: impl Fn(&str) -> bool,
) -> Result<(), Fault> {
    match section
        .entries()
        .find(|entry| !fixed.contains(entry.key()) && !is_used(entry.key()))
    {
        Some(entry) => Err(entry.fault(
            format!("`{}` has no effect with these settings", entry.key()),
            "remove it, or see in `semigraph list` which setting uses it",
        )),
        None => Ok(()),
    }
}
