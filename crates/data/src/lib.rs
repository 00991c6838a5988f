//! File formats, shipped and generated data sets, and splits. This crate knows no methods.
//!
//! A user's file passes through two stages. `formats` turns bytes into a table, arrays or a network
//! and knows nothing of labels. `assemble` decides what each part means and builds the [`DataSet`].

mod assemble;
mod classes;
mod data_set;
mod error;
mod formats;
pub mod generate;
mod limits;
mod lines;
mod numbering;
mod options;
mod published;
mod scores;
mod shipped;
mod splits;
mod table;
mod vocabulary;
mod wording;

pub use data_set::DataSet;
pub use error::DataError;
pub use options::{Format, ReadOptions, Scaling};
pub use published::Published;
pub use scores::{read_score_table, tidy_scores};
pub use shipped::Shipped;
pub use splits::{deal_folds, draw_per_class, draw_split, mislabel};
