//! `semigraph._native`: the engine under the Python package in `python/semigraph`.
//!
//! Each function copies its arguments while it holds the GIL, does its [`work`] on other threads, and
//! returns plain values. `_native.pyi` has the types as Python sees them.

#![cfg(feature = "extension")]

mod arguments;
mod arrays;
mod catalogue;
mod communities;
mod comparisons;
mod failure;
mod labelling;
mod source;
mod temporal;
mod work;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        catalogue::{load, methods},
        communities::communities,
        comparisons::{run, stats},
        labelling::{Model, fit, label},
        source::read,
        temporal::temporal_arcs,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn prepare(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        semigraph::cli::silence_decoders();
        Ok(())
    }

    /// The `semigraph` command, which the words of `launcher` start.
    #[pyfunction]
    fn main(py: Python<'_>, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| semigraph::cli::main(&launcher, arguments))
    }
}
