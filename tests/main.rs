//! The `semigraph` command, tested as its users call it.

mod check;
mod clusters;
mod communities;
mod defaults;
mod docs;
mod folder;
mod label;
mod library;
mod mistakes;
mod own_methods;
mod protocol;
mod reading;
mod reference;
mod resume;
mod run;
mod selection;
mod shipped;
mod stats;
mod stored;
mod studies;
mod support;
