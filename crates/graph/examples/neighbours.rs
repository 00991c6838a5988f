//! Times one graph, for `benches/neighbours.py`.
//!
//! Usage: `neighbours VALUES COLUMNS LISTS SETTINGS...`. VALUES holds little-endian `f32`, row after
//! row. Each of SETTINGS is a graph in JSON, such as `{"kind": "knn", "search": "exact"}`. If the
//! first is a `knn` graph, its neighbours are written to LISTS as little-endian `u32`.

use std::error::Error;
use std::time::Instant;

use semigraph_core::Features;
use semigraph_core::parameters::Settings;
use semigraph_graph::{Context, GRAPHS, GraphSpec};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [values, columns, lists, graphs @ ..] = &arguments[..] else {
        return Err("usage: neighbours VALUES COLUMNS LISTS SETTINGS...".into());
    };
    let features = read(values, columns.parse()?)?;
    let specs: Vec<GraphSpec> = graphs
        .iter()
        .map(|graph| configure(graph))
        .collect::<Result<_, _>>()?;

    let start = Instant::now();
    let context = Context::new(features);
    context.anticipate(&specs);
    for spec in &specs {
        context.graph(spec)?;
    }
    let seconds = start.elapsed().as_secs_f64();
    println!(
        "{}",
        serde_json::json!({"seconds": seconds, "recall": context.recall()})
    );

    if let Some(GraphSpec::Knn(knn)) = specs.first() {
        let found = context.neighbours(knn.metric, knn.search, knn.k)?;
        let found = (0..found.rows()).flat_map(|row| found.of(row));
        std::fs::write(
            lists,
            Vec::from_iter(found.flat_map(|other| other.row.to_le_bytes())),
        )?;
    }
    Ok(())
}

fn read(path: &str, columns: usize) -> Result<Features, Box<dyn Error>> {
    let bytes = std::fs::read(path)?;
    let values: Vec<f64> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f32::from_le_bytes(bytes).into())
        .collect();
    Ok(Features::dense(
        values.len() / columns.max(1),
        columns,
        values,
    )?)
}

fn configure(json: &str) -> Result<GraphSpec, Box<dyn Error>> {
    let mut settings: Settings = serde_json::from_str(json)?;
    let kind = settings.shift_remove("kind").unwrap_or_default();
    Ok((GRAPHS.find(kind.as_str().unwrap_or("knn"))?.configure)(
        &settings,
    )?)
}
