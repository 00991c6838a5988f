//! Semi-supervised classifiers and community detectors. This crate knows no files and prints nothing,
//! and a method is only ever handed [`Labels`], which hold the labelled rows alone.
//!
//! A new method is one file that implements [`Method`], exported below and listed in `registry.rs`.

mod about;
mod auto;
mod choice;
mod classifier;
mod communities;
mod convolution;
mod cuts;
mod data_dependent;
mod error;
mod explanation;
mod generative;
mod harmonic_mixing;
mod kernels;
mod label_propagation;
mod labels;
mod lbfgs;
mod lgc;
mod linear;
mod lnp;
mod method;
mod modularity;
mod nearest_neighbour;
mod outcome;
mod particles;
mod pcc;
mod poisson;
mod prelude;
mod problem;
mod quadratic;
mod quotas;
mod reduce;
mod registry;
mod self_training;
mod short_walks;
mod spec;
mod spectral;
mod unfolding;
mod walk;

pub use about::{About, GraphUse};
pub use choice::Choice;
pub use classifier::{Classifier, Inspector, Run};
pub use communities::{Alternative, Detector, Evidence, Partition, Rewiring};
pub use error::MethodError;
pub use explanation::Explanation;
pub use generative::temporal;
pub use labels::Labels;
pub use method::{Method, Setup};
pub use outcome::{Outcome, Snapshot, Stop, overlap};
pub use problem::{MethodCost, Problem};
pub use registry::{CLASSIFIERS, DETECTORS, Registry};
pub use spec::{ClassifierKind, ClassifierSpec, DetectorKind, DetectorSpec, MethodSpec, Spec};

/// The parameter struct of each classifier, whose docs are the method's manual.
pub mod classifiers {
    pub use crate::auto::Auto;
    pub use crate::convolution::{CorrectAndSmooth, Sgc};
    pub use crate::cuts::{Mincut, PoissonMbo};
    pub use crate::data_dependent::DataDependent;
    pub use crate::generative::{GaussianMixture, NaiveBayes};
    pub use crate::harmonic_mixing::{Conditionals, HarmonicMixing};
    pub use crate::kernels::{LaplacianRls, Lds, Margin, Svm, Tsvm};
    pub use crate::label_propagation::LabelPropagation;
    pub use crate::lgc::Lgc;
    pub use crate::lnp::Lnp;
    pub use crate::modularity::Modularity;
    pub use crate::nearest_neighbour::NearestNeighbour;
    pub use crate::particles::{Domination, Particles, Reanimation};
    pub use crate::pcc::{Pcc, PccFuzzy, PccNoise, Variant};
    pub use crate::poisson::Poisson;
    pub use crate::quadratic::{DiscreteRegularisation, QuadraticCriterion};
    pub use crate::self_training::{Base, SelfTraining};
    pub use crate::short_walks::{DWalks, MarkovWalks};
    pub use crate::spectral::{ClusterKernel, Eigenmaps, Sgt, Transfer};
    pub use crate::unfolding::Mvu;
}

/// The parameter struct of each community detector.
pub mod detectors {
    pub use crate::communities::{Estimate, Greedy, Multilevel, NetworkMixture, Particles, Quiles};
}
