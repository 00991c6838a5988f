//! One data set: labelling it with an error estimate, keeping that as a model for new rows, or finding
//! its communities. This crate knows no experiments, and words no results.

pub mod communities;
mod digest;
mod error;
pub mod labelling;
pub mod memory;
pub mod model;
mod settings;
mod task;
mod view;

pub use digest::Digest;
pub use error::LabelError;
pub use settings::Setting;
pub use task::Task;
pub use view::{View, ViewKind};
