//! Shows how a file is read: `cargo run -p semigraph-data --example describe -- FILE [option=value]…`.
//!
//! The options are those of `ReadOptions`, and `optional=labels` accepts a file without labels.
//! `show=hash` adds the hash of what was read.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use semigraph_data::{DataSet, ReadOptions};

fn main() -> ExitCode {
    describe().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn describe() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments
        .next()
        .ok_or("usage: describe FILE [option=value]…")?;
    let mut shows_hash = false;
    let mut options = ReadOptions::default();
    let mut read: fn(&Path, &ReadOptions) -> _ = DataSet::read;
    for argument in arguments {
        match argument
            .split_once('=')
            .ok_or("write options as name=value")?
        {
            ("label", name) => options.label = Some(name.into()),
            ("id", name) => options.id = Some(name.into()),
            ("labels", path) => options.labels = Some(path.into()),
            ("unlabelled", word) => options.unlabelled.push(word.into()),
            ("format", name) => options.format = Some(name.parse()?),
            ("sheet", name) => options.sheet = Some(name.into()),
            ("variable", name) => options.variable = Some(name.into()),
            ("header", truth) => options.header = Some(truth.parse()?),
            ("decimal", mark) => options.decimal = Some(mark.parse()?),
            ("ignore", name) => options.ignore.push(name.into()),
            ("scaling", name) => options.scaling = name.parse()?,
            ("optional", "labels") => read = DataSet::read_with_optional_labels,
            ("show", "hash") => shows_hash = true,
            (name, _) => return Err(format!("there is no option {name}").into()),
        }
    }

    let start = Instant::now();
    let set = read(Path::new(&path), &options)?;
    eprintln!("Read in {:.3?}.", start.elapsed());
    set.notes.iter().for_each(|note| eprintln!("{note}"));
    if let Some(features) = set.input.features() {
        let (rows, columns, stored) =
            (features.rows(), features.columns(), features.values().len());
        println!("{rows} rows, {columns} columns, {stored} stored values");
    }
    if let Some(graph) = set.input.network() {
        println!("{} vertices, {} edges", graph.vertices(), graph.arcs() / 2);
    }
    let sizes = (0..).zip(&set.classes).map(|(class, name)| {
        (
            name,
            set.labels
                .iter()
                .filter(|&&label| label == Some(class))
                .count(),
        )
    });
    println!(
        "{} labelled: {:?}",
        set.labels.iter().flatten().count(),
        sizes.take(30).collect::<Vec<_>>()
    );
    println!(
        "first ids: {:?}",
        set.ids.iter().flatten().take(3).collect::<Vec<_>>()
    );
    if shows_hash {
        println!("hash: {}", set.hash());
    }
    Ok(())
}
