//! A row's method under one setting of its grid.

use std::ops::Deref;

use semigraph_core::parameters::{Parameter, ParameterError, Settings, Value};
use semigraph_graph::GraphSpec;
use semigraph_learn::Digest;
use semigraph_methods::{
    About, ClassifierKind, ClassifierSpec, DetectorKind, DetectorSpec, MethodSpec, Registry,
};

use crate::results::TaskKind;

/// The kind that a row names.
#[derive(Clone, Copy)]
pub(crate) enum RowKind<'a> {
    Classifier(&'a ClassifierKind),
    Detector(&'a DetectorKind),
}

#[derive(Debug, Clone)]
pub(crate) enum Candidate {
    Classifier(ClassifierSpec),
    Detector(DetectorSpec),
}

#[derive(Debug, Clone)]
pub(crate) struct GridPoint {
    pub candidate: Candidate,
    pub settings: Settings,
    /// `settings` as compact JSON.
    pub text: String,
    pub digest: Digest,
}

impl<'a> RowKind<'a> {
    pub fn find(
        registry: &'a Registry,
        task: TaskKind,
        name: &str,
    ) -> Result<Self, ParameterError> {
        match task {
            TaskKind::Classification => registry.classifiers.find(name).map(Self::Classifier),
            TaskKind::Communities => registry.detectors.find(name).map(Self::Detector),
        }
    }

    pub fn about(self) -> &'static About {
        match self {
            Self::Classifier(kind) => kind.about,
            Self::Detector(kind) => kind.about,
        }
    }

    pub fn parameters(self) -> Vec<Parameter> {
        match self {
            Self::Classifier(kind) => (kind.parameters)(),
            Self::Detector(kind) => (kind.parameters)(),
        }
    }

    pub fn at(
        self,
        given: &Settings,
        graph: Option<GraphSpec>,
    ) -> Result<GridPoint, ParameterError> {
        let candidate = match self {
            Self::Classifier(kind) => Candidate::Classifier((kind.configure)(given)?.on(graph)?),
            Self::Detector(kind) => Candidate::Detector((kind.configure)(given)?.on(graph)?),
        };
        let settings = candidate.settings();
        let text = Value::Object(settings.clone()).to_string();
        let digest = Digest::of(&[candidate.about().name.as_bytes(), text.as_bytes()]);
        Ok(GridPoint {
            candidate,
            settings,
            text,
            digest,
        })
    }
}

impl Deref for Candidate {
    type Target = MethodSpec;

    fn deref(&self) -> &MethodSpec {
        match self {
            Self::Classifier(spec) => spec,
            Self::Detector(spec) => spec,
        }
    }
}
