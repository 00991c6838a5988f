//! `semigraph inspect`.

use std::path::PathBuf;

use semigraph_data::DataSet;
use semigraph_report::reading::inspection;

use super::console;
use super::failure::Failure;
use super::reading::Reading;

#[derive(clap::Args)]
pub struct Arguments {
    /// A table or a network; `-` is standard input
    data: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

pub fn inspect(Arguments { data, reading }: &Arguments) -> Result<(), Failure> {
    let set = DataSet::read_with_optional_labels(data, &reading.options())?;
    console::print(inspection(&set, &semigraph_report::with_flags))
}
