//! The crate through its public interface.

mod cases;
mod columns;
mod dialects;
mod encoder;
mod formats;
mod fuzz;
mod generate;
mod misreadings;
mod networks;
mod properties;
mod scores;
mod shipped;
mod splits;
mod support;
mod text;
mod vertices;
