//! Methods that look for a light cut between the classes.

mod flow;
mod mincut;
mod poisson_mbo;
mod volumes;

pub use mincut::Mincut;
pub use poisson_mbo::PoissonMbo;
