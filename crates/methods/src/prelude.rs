//! What the file of nearly every method needs: the interface, and the units of its cost.

pub(crate) use schemars::JsonSchema;
pub(crate) use semigraph_core::cost::{BYTE, EXPONENTIAL, FLOP, LOOKUP, SCATTERED, STREAMED};
pub(crate) use semigraph_core::parameters::{ParameterError, Parameters};
pub(crate) use semigraph_core::{Cost, Graph, Progress, parameter_struct};
pub(crate) use serde::{Deserialize, Serialize};

pub(crate) use crate::{
    About, Classifier, Explanation, GraphUse, Inspector, Labels, Method, MethodCost, MethodError,
    Outcome, Problem, Run, Setup, Snapshot, Stop,
};
