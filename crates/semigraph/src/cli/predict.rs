//! `semigraph predict`.

use std::path::PathBuf;

use crate::Model;
use semigraph_report::{Audience, labelling as report};

use super::console;
use super::failure::Failure;
use super::labels_out::LabelsOut;
use super::output::{Content, Outputs};
use super::reading::Reading;
use super::steps;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  semigraph label flowers.csv --save flowers.model --out labelled.csv
  semigraph predict flowers.model new.csv --fill --out new-labelled.csv")]
pub struct Arguments {
    /// A file from `semigraph label --save`
    model: PathBuf,
    /// A table with the model's columns, or edges that join new vertices to its network; `-` is standard input
    data: PathBuf,
    #[command(flatten)]
    labels: LabelsOut,
    #[command(flatten)]
    reading: Reading,
}

pub fn predict(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments {
        model: path,
        data,
        labels,
        reading,
    } = arguments;
    let mut outputs = Outputs::new(
        [path, data].into_iter().chain(reading.files()),
        labels.force,
    );
    let table = labels.claim(&mut outputs)?;
    let json = (labels.json.as_ref()).map(|path| outputs.claim("--json", path, Content::Json));
    let json = json.transpose()?;
    let (found, sheet) = steps::show(|steps| {
        steps.announce(format!("Reading {}", path.display()));
        let refuse = |cause: String| Failure::BadInput(format!("{}: {cause}", path.display()));
        let bytes = std::fs::read(path)
            .map_err(|error| refuse(format!("cannot read it: {}", error.kind())))?;
        let model = Model::from_bytes(&bytes).map_err(|error| refuse(error.to_string()))?;
        drop(bytes);
        steps.announce(format!("Reading {}", data.display()));
        let (set, sheet) = labels.read(data, &reading.options(), Some(model.schema()), false)?;
        Ok::<_, Failure>((model.predict(set, steps)?, sheet))
    })?;
    table.write(|out| labels.write(&found, sheet.as_ref(), out))?;
    if let Some(place) = json {
        place.write_text(format!(
            "{:#}\n",
            report::predictions_json(&found, Audience::Command)
        ))?;
    }
    console::note(report::predictions_summary(&found, Audience::Command).trim_end());
    Ok(())
}
