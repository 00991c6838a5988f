//! `semigraph export`.

use std::path::PathBuf;

use bytesize::ByteSize;
use semigraph_experiment::Folder;

use super::console::{self, note};
use super::failure::Failure;
use super::source::Source;

/// A search over hundreds of graphs, or over complete ones, would fill a disk unasked.
const GRAPH_BYTES: f64 = 1e9;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write the graphs even if they take more than 1 GB
    #[arg(long)]
    all_graphs: bool,
}

pub fn export(arguments: &Arguments) -> Result<(), Failure> {
    let experiment = arguments.source.resolve()?;
    let folder = Folder::for_export(&arguments.out, console::note_waiting(&arguments.out))?;
    let export = experiment.export(if arguments.all_graphs {
        f64::INFINITY
    } else {
        GRAPH_BYTES
    })?;
    if let Some(bytes) = export.omitted_bytes {
        let size = ByteSize(bytes as u64).display().si();
        note(format_args!(
            "The graphs would take about {size} and are left out; --all-graphs writes them."
        ));
    }
    console::publish(
        &folder,
        &export.files,
        "index.json says what each one holds",
    )?;
    match export.failures.as_slice() {
        [] => Ok(()),
        failures => Err(Failure::Failed(format!(
            "some graphs cannot be built:\n{}",
            failures.join("\n")
        ))),
    }
}
