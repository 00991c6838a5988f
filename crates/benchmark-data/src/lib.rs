//! The artificial data sets of the Chapelle benchmark, packed as `semigraph-data` reads them.
//!
//! They are a crate of their own because a published crate may take 10 MB, and all the shipped sets
//! take 14. The values are mostly random mantissas, which no lossless coding shrinks.

/// Two Gaussians, one for each class.
pub static G241C: &[u8] = include_bytes!("../assets/g241c.zst");
/// Four Gaussians whose clusters mislead about the classes.
pub static G241D: &[u8] = include_bytes!("../assets/g241d.zst");
/// Images of the digit 1.
pub static DIGIT1: &[u8] = include_bytes!("../assets/digit1.zst");
