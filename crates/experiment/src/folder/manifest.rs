use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{OutputFile, content_hash};
use crate::ExperimentError;
use crate::results::Results;

const FORMAT_VERSION: u32 = 1;

/// `manifest.json`: the results, and the files that were written from them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format_version: u32,
    /// The resolved experiment and its outcome.
    #[serde(flatten)]
    pub results: Results,
    /// The BLAKE3 hash of each file beside it.
    pub files: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Versioned {
    format_version: u32,
}

impl Manifest {
    /// Its name in a results folder.
    pub const NAME: &str = "manifest.json";

    /// The manifest of `results` and of the files made from them.
    pub fn new(results: Results, files: &[OutputFile]) -> Self {
        let files = files
            .iter()
            .map(|file| (file.name.clone(), content_hash(&file.bytes)))
            .collect();
        Self {
            format_version: FORMAT_VERSION,
            results,
            files,
        }
    }

    /// Reads the manifest of a results folder.
    pub fn read(folder: &Path) -> Result<Self, ExperimentError> {
        let path = folder.join(Self::NAME);
        let unusable = |reason: String| ExperimentError::unusable(&path, reason);
        let damaged = |error: serde_json::Error| {
            unusable(format!("it is damaged or not semigraph's ({error})"))
        };
        let bytes = std::fs::read(&path)
            .map_err(|error| unusable(format!("{error}; `semigraph run` writes it")))?;
        let Versioned { format_version } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if format_version != FORMAT_VERSION {
            return Err(unusable(format!(
                "it has format {format_version}, which needs a newer semigraph"
            )));
        }
        serde_json::from_slice(&bytes).map_err(damaged)
    }

    /// Itself as a file.
    pub fn to_file(&self) -> OutputFile {
        let json = serde_json::to_string_pretty(self).expect("results hold only numbers and text");
        OutputFile::new(Self::NAME, json + "\n")
    }
}
