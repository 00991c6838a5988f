//! The values that every other crate of semigraph passes around. This crate knows no algorithm.

mod buckets;
mod catalogue;
pub mod cost;
mod error;
mod features;
mod graph;
mod input;
pub mod memory;
mod message;
pub mod parameters;
mod progress;
mod shape;
pub mod text;
pub mod vector;

pub use buckets::Buckets;
pub use catalogue::{Catalogue, Kind};
pub use cost::Cost;
pub use error::InputError;
pub use features::{Features, Measure, Row};
pub use graph::Graph;
pub use input::Input;
pub use message::{Mention, Message};
pub use progress::{Cancelled, Part, Progress, Quiet, Step};
pub use shape::Shape;
