//! From an experiment file to results. This crate words no result.
//!
//! [`ExperimentFile::resolve`] checks a file and gives an [`Experiment`]; a [`Runner`] computes the
//! trials that its [`Store`] lacks and gives [`results::Results`]; a [`Folder`] publishes them, and
//! [`Committed`] compares them with earlier ones.

mod candidate;
mod check;
mod error;
mod experiment;
mod export;
mod file;
mod folder;
mod matrices;
mod mistake;
mod outside;
mod question;
pub mod results;
mod run;
mod scoring;

pub use check::{Committed, Difference, Revision, TOLERANCE};
pub use error::ExperimentError;
pub use experiment::Experiment;
pub use export::Export;
pub use file::ExperimentFile;
pub use folder::{FileStems, Folder, Manifest, OutputFile, Store};
pub use mistake::Mistake;
pub use run::{Finished, Forecast, Runner, Shard};
