//! File formats, shipped and generated data sets, and splits. This crate knows no methods.
//!
//! A user's file passes through three stages. `formats` turns bytes into a [`Table`], arrays or a
//! network, with whatever the file declares about its columns. `assemble` gives every column a
//! [`Role`]: an option wins, then the file's declaration, then a guess. An [`Encoder`] turns the
//! columns that are left into features, those of a network's vertices too. The [`Account`] records each decision.

mod account;
mod assemble;
mod classes;
mod data_set;
mod encoder;
mod error;
mod formats;
pub mod generate;
mod limits;
mod lines;
mod numbering;
mod options;
mod prose;
mod published;
mod schema;
mod scores;
mod sheet;
mod shipped;
mod spelling;
mod splits;
mod table;
mod vocabulary;

pub use account::{Account, Line, Matching, Note, Part, Place, Reason, Role};
pub use assemble::{Parts, Purpose, Rows, SUGGESTIONS};
pub use data_set::DataSet;
pub use encoder::Encoder;
pub use error::DataError;
pub use options::{Format, Methods, ReadOptions, Scaling, ScoreOptions, Spellings};
pub use published::Published;
pub use schema::Schema;
pub use scores::{parse_scores, read_score_table, read_scores, tidy_scores};
pub use sheet::{Field, Sheet, TableFormat, write_parquet, write_table};
pub use shipped::Shipped;
pub use splits::{deal_folds, draw_per_class, draw_split, mislabel};
pub use table::{Column, Table};
