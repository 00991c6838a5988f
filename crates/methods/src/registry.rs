use semigraph_core::Catalogue;
use semigraph_core::parameters::ParameterError;

use crate::{About, ClassifierSpec, DetectorSpec, Method, classifiers, detectors};

/// The classifiers that come with semigraph.
pub static CLASSIFIERS: Catalogue<ClassifierSpec, &About> = Catalogue::new(
    "method",
    "kind",
    &[
        ClassifierSpec::kind::<classifiers::Auto>(),
        ClassifierSpec::kind::<classifiers::Particles>(),
        ClassifierSpec::kind::<classifiers::Pcc>(),
        ClassifierSpec::kind::<classifiers::PccFuzzy>(),
        ClassifierSpec::kind::<classifiers::PccNoise>(),
        ClassifierSpec::kind::<classifiers::Lgc>(),
        ClassifierSpec::kind::<classifiers::LabelPropagation>(),
        ClassifierSpec::kind::<classifiers::Lnp>(),
        ClassifierSpec::kind::<classifiers::Poisson>(),
        ClassifierSpec::kind::<classifiers::Modularity>(),
        ClassifierSpec::kind::<classifiers::PoissonMbo>(),
        ClassifierSpec::kind::<classifiers::Mincut>(),
        ClassifierSpec::kind::<classifiers::QuadraticCriterion>(),
        ClassifierSpec::kind::<classifiers::DiscreteRegularisation>(),
        ClassifierSpec::kind::<classifiers::DataDependent>(),
        ClassifierSpec::kind::<classifiers::HarmonicMixing>(),
        ClassifierSpec::kind::<classifiers::DWalks>(),
        ClassifierSpec::kind::<classifiers::MarkovWalks>(),
        ClassifierSpec::kind::<classifiers::Eigenmaps>(),
        ClassifierSpec::kind::<classifiers::Mvu>(),
        ClassifierSpec::kind::<classifiers::Sgt>(),
        ClassifierSpec::kind::<classifiers::ClusterKernel>(),
        ClassifierSpec::kind::<classifiers::LaplacianRls>(),
        ClassifierSpec::kind::<classifiers::Tsvm>(),
        ClassifierSpec::kind::<classifiers::Lds>(),
        ClassifierSpec::kind::<classifiers::Sgc>(),
        ClassifierSpec::kind::<classifiers::CorrectAndSmooth>(),
        ClassifierSpec::kind::<classifiers::GaussianMixture>(),
        ClassifierSpec::kind::<classifiers::SelfTraining>(),
        ClassifierSpec::kind::<classifiers::Svm>(),
        ClassifierSpec::kind::<classifiers::NaiveBayes>(),
        ClassifierSpec::kind::<classifiers::NearestNeighbour>(),
    ],
);

/// The community detectors that come with semigraph.
pub static DETECTORS: Catalogue<DetectorSpec, &About> = Catalogue::new(
    "community detector",
    "kind",
    &[
        DetectorSpec::kind::<detectors::Multilevel>(),
        DetectorSpec::kind::<detectors::Particles>(),
        DetectorSpec::kind::<detectors::Quiles>(),
        DetectorSpec::kind::<detectors::Greedy>(),
        DetectorSpec::kind::<detectors::NetworkMixture>(),
    ],
);

/// The methods that an experiment file can name. The default holds those that come with semigraph.
#[derive(Debug, Clone)]
pub struct Registry {
    /// The classifiers.
    pub classifiers: Catalogue<ClassifierSpec, &'static About>,
    /// The community detectors.
    pub detectors: Catalogue<DetectorSpec, &'static About>,
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            classifiers: CLASSIFIERS.clone(),
            detectors: DETECTORS.clone(),
        }
    }
}

impl Registry {
    /// This registry with the classifier `M` as well. Its name must be new.
    pub fn with<M: Method>(mut self) -> Result<Self, ParameterError> {
        self.classifiers.add(ClassifierSpec::kind::<M>())?;
        Ok(self)
    }
}
