use schemars::JsonSchema;
use semigraph_core::parameters::Parameters;
use serde::{Deserialize, Serialize};

/// The `given` graph has no parameters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Given {}

impl Parameters for Given {}
