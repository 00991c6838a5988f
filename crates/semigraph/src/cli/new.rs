//! `semigraph new`.

use std::fs::{
    File, {self},
};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use semigraph_experiment::ExperimentFile;

use super::console;
use super::failure::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    /// The TOML file to create
    file: PathBuf,
    /// Start from a copy of this shipped experiment
    #[arg(long, value_name = "EXPERIMENT")]
    from: Option<PathBuf>,
}

pub fn new(Arguments { file, from }: &Arguments) -> Result<(), Failure> {
    let text = match from {
        Some(from) => ExperimentFile::open(from)?.text,
        None => ExperimentFile::TEMPLATE.into(),
    };
    let name = file.display();
    let created = file
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| File::create_new(file));
    created
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists if file.exists() => {
                Failure::BadInput(format!("{name} exists already; choose another name"))
            }
            _ => Failure::Failed(format!("cannot write {name}: {error}")),
        })?;
    console::note(format_args!(
        "Wrote {name}. Run it with `semigraph run {name}`."
    ));
    Ok(())
}
