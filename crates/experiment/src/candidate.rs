//! A row's method under one setting of its grid.

use std::sync::Arc;

use semigraph_core::Shape;
use semigraph_core::parameters::{Parameter, ParameterError, Settings, Value};
use semigraph_graph::GraphSpec;
use semigraph_learn::Digest;
use semigraph_methods::{
    About, ClassifierKind, ClassifierSpec, DetectorKind, DetectorSpec, MethodCost, MethodError,
    Registry,
};

use crate::outside::{OutsideSpec, Program};
use crate::results::TaskKind;

/// The kind that a row names.
#[derive(Clone, Copy)]
pub(crate) enum RowKind<'a> {
    Classifier(&'a ClassifierKind),
    Detector(&'a DetectorKind),
    Outside(&'a Arc<Program>),
}

#[derive(Debug, Clone)]
pub(crate) enum Candidate {
    Classifier(ClassifierSpec),
    Detector(DetectorSpec),
    Outside(OutsideSpec),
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
            Self::Outside(program) => program.about,
        }
    }

    pub fn parameters(self) -> Vec<Parameter> {
        match self {
            Self::Classifier(kind) => (kind.parameters)(),
            Self::Detector(kind) => (kind.parameters)(),
            Self::Outside(_) => Vec::new(),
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
            Self::Outside(program) => Candidate::Outside(OutsideSpec {
                program: program.clone(),
                parameters: given.clone(),
                graph,
            }),
        };
        let (identity, settings) = match &candidate {
            Candidate::Classifier(spec) => (spec.about().name, spec.settings()),
            Candidate::Detector(spec) => (spec.about().name, spec.settings()),
            Candidate::Outside(spec) => (spec.program.identity.as_str(), spec.settings()),
        };
        let text = Value::Object(settings.clone()).to_string();
        let digest = Digest::of(&[identity.as_bytes(), text.as_bytes()]);
        Ok(GridPoint {
            candidate,
            settings,
            text,
            digest,
        })
    }
}

impl Candidate {
    pub fn graph(&self) -> Option<&GraphSpec> {
        match self {
            Self::Classifier(spec) => spec.graph(),
            Self::Detector(spec) => spec.graph(),
            Self::Outside(spec) => spec.graph.as_ref(),
        }
    }

    pub fn cost(
        &self,
        shape: Shape,
        labelled: usize,
        classes: usize,
    ) -> Result<MethodCost, MethodError> {
        match self {
            Self::Classifier(spec) => spec.cost(shape, labelled, classes),
            Self::Detector(spec) => spec.cost(shape, labelled, classes),
            Self::Outside(spec) => spec.cost(shape),
        }
    }
}
