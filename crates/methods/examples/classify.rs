//! Runs one method on arrays that `benches/classifiers.py` has written, and prints a class per row.
//!
//! `classify KIND SETTINGS FOLDER REPEATS`: the settings are JSON, and each repeat starts from nothing.
//! The folder holds raw 64-bit floats: `labels` has each row's class or −1, `features` the rows,
//! and `edges` triples of two vertices and a weight. One of the last two may be missing.

use std::error::Error;
use std::path::Path;

use semigraph_core::{Features, Graph, Input};
use semigraph_graph::{Context, GraphSpec};
use semigraph_methods::{CLASSIFIERS, Labels, Run};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [kind, settings, folder, repeats] = &arguments[..] else {
        return Err("usage: classify KIND SETTINGS FOLDER REPEATS".into());
    };
    let read = |name| std::fs::read(Path::new(folder).join(name)).map(floats);
    let classes = read("labels")?;
    let rows = classes.len();
    let table = |values: Vec<f64>| Features::dense(rows, values.len() / rows, values);
    let features = read("features").ok().map(table).transpose()?;
    let edge = |&[from, to, weight]: &[f64; 3]| (from as u32, to as u32, weight);
    let joined = |edges: Vec<f64>| Graph::undirected(rows, edges.as_chunks().0.iter().map(edge));
    let network = read("edges").ok().map(joined).transpose()?;
    let graph = network.is_some().then_some(GraphSpec::Given);
    let input = match (features, network) {
        (Some(features), Some(network)) => Input::both(features, network)?,
        (Some(features), None) => features.into(),
        (None, network) => network.ok_or("give `features` or `edges`")?.into(),
    };
    let class_count = classes.iter().copied().fold(0.0, f64::max) as usize + 1;
    let given = (0..).zip(classes).filter(|label| label.1 >= 0.0);
    let labels = &Labels::new(
        rows,
        class_count,
        given.map(|(row, class)| (row, class as u32)),
    )?;

    let candidate =
        (CLASSIFIERS.find(kind)?.configure)(&serde_json::from_str(settings)?)?.on(graph)?;
    let run = || {
        candidate
            .prepare(&Context::new(input.clone()))?
            .classify(Run::new(labels, 0))
    };
    for _ in 1..repeats.parse()? {
        run()?;
    }
    let outcome = run()?;
    let classes = outcome
        .predicted()
        .iter()
        .map(|class| class.map_or(-1, i64::from));
    println!("{:?}", classes.collect::<Vec<_>>());
    Ok(())
}

fn floats(bytes: Vec<u8>) -> Vec<f64> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| f64::from_ne_bytes(word))
        .collect()
}
