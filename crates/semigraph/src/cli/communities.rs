//! `semigraph communities`.

use std::path::PathBuf;

use crate::{Communities, CommunityOptions};
use semigraph_data::DataSet;
use semigraph_learn::Setting;
use semigraph_methods::DETECTORS;
use semigraph_report::{Audience, communities as report};

use super::console;
use super::failure::Failure;
use super::output::{Content, Output, Outputs};
use super::reading::Reading;
use super::steps;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  semigraph communities edges.csv --out communities.csv --picture network.svg
  semigraph communities edges.csv --method particles --count 2
  semigraph communities flowers.csv --count 3 --set k=15")]
pub struct Arguments {
    /// A network, or a table whose rows are joined to their neighbours; `-` is standard input
    network: PathBuf,
    /// The number of communities [default: estimated]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// The CSV file for `node,community,overlap`, or a .graphml file for Gephi [default: standard output]
    #[arg(
        long,
        value_name = "FILE",
        default_value = "-",
        hide_default_value = true
    )]
    out: PathBuf,
    /// Draw the network or the rows, coloured by community, as SVG
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Write the summary as JSON, for programs
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Replace output files that semigraph did not write, or that were edited; an input is never replaced
    #[arg(long)]
    force: bool,
    #[arg(long, value_name = "KIND", default_value = CommunityOptions::DEFAULT_METHOD, help = detectors())]
    method: String,
    /// A parameter of the method or of a table's graph, such as resolution=2 or k=5; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Setting>,
    /// Starts every random choice
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    reading: Reading,
}

pub fn communities(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments {
        network,
        reading,
        method,
        ..
    } = arguments;
    // A mistyped name should not have to wait for a large file.
    DETECTORS
        .find(method)
        .map_err(|error| Failure::BadInput(error.to_string()))?;
    let mut outputs = Outputs::new(
        [network].into_iter().chain(reading.files()),
        arguments.force,
    );
    let is_graphml =
        (arguments.out.extension()).is_some_and(|it| it.eq_ignore_ascii_case("graphml"));
    let content = if is_graphml {
        Content::GraphMl
    } else {
        Content::Table(report::COLUMNS)
    };
    let table = outputs.claim("--out", &arguments.out, content)?;
    let picture = arguments
        .picture
        .as_ref()
        .map(|path| outputs.claim("--picture", path, Content::Picture));
    let picture: Option<Output> = picture.transpose()?;
    let json = (arguments.json.as_ref()).map(|path| outputs.claim("--json", path, Content::Json));
    let json = json.transpose()?;
    let options = CommunityOptions {
        method: method.as_str().into(),
        graph: None,
        settings: arguments.set.clone(),
        count: arguments.count.map(|count| count as usize),
        seed: arguments.seed,
        view: picture.is_some(),
    };
    let found = steps::show(|steps| {
        steps.announce(format!("Reading {}", network.display()));
        let set = DataSet::read_with_optional_labels(network, &reading.options())?;
        Ok::<_, Failure>(Communities::with_progress(set, &options, steps)?)
    })?;
    table.write(|out| match is_graphml {
        true => report::write_graphml(&found, out),
        false => report::write_communities(&found, out),
    })?;
    let title = format!(
        "{}, communities by {method}",
        network.file_name().unwrap_or_default().display()
    );
    if let Some((place, svg)) = picture.zip(report::picture(&found, &title)) {
        place.write_text(&svg)?;
    }
    if let Some(place) = json {
        place.write_text(format!(
            "{:#}\n",
            report::summary_json(&found, Audience::Command)
        ))?;
    }
    console::note(report::summary(&found).trim_end());
    Ok(())
}

fn detectors() -> String {
    let names: Vec<&str> = DETECTORS.iter().map(|kind| kind.name).collect();
    format!("The method: {}", names.join(", "))
}
