//! The versions of the code behind a table. One is raised whenever its numbers change on purpose.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The versions that an experiment's results depend on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Versions {
    /// That of the scoring of a run.
    pub scoring: u32,
    /// That of the graph builders.
    pub graphs: u32,
    /// That of each kind of method.
    pub methods: BTreeMap<String, u32>,
}

impl Versions {
    /// Those of release 0.1.0, whose manifests do not state them. Methods that are not listed had version 1.
    pub(super) fn of_first_release() -> Self {
        let methods = [
            ("auto", 3),
            ("cluster-kernel", 2),
            ("eigenmaps", 2),
            ("gaussian-mixture", 2),
            ("multilevel", 2),
            ("network-mixture", 2),
            ("particles", 2),
            ("pcc", 3),
            ("pcc-fuzzy", 2),
            ("pcc-noise", 2),
            ("poisson-mbo", 2),
            ("quiles", 2),
            ("sgt", 2),
        ];
        Self {
            scoring: 1,
            graphs: 1,
            methods: methods.map(|(kind, version)| (kind.into(), version)).into(),
        }
    }

    /// The version of one kind of method.
    pub fn of_method(&self, kind: &str) -> u32 {
        self.methods.get(kind).copied().unwrap_or(1)
    }
}
