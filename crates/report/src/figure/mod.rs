//! Figures as SVG and PDF. [`canvas`], [`axis`] and [`palette`] are the parts from which to draw a new one.

pub mod axis;
pub mod canvas;
pub mod class_map;
pub(crate) mod critical_difference;
pub(crate) mod curve;
pub mod marker;
pub mod palette;
mod pdf;
pub(crate) mod profiles;
pub(crate) mod runs;
mod sheet;
