//! A labelling, kept so that it can label new rows without running its method again.
//!
//! A [`Model`] remembers the scores that the rows got. `extension` carries them over to new features,
//! and `vertices` along the edges of new vertices. Neither knows which method gave the scores.

mod extension;
mod file;
mod memory;
mod predictions;
mod tree;
mod vertices;

use std::sync::Arc;

use itertools::Itertools;
use semigraph_core::parameters::Settings;
use semigraph_core::vector::argmax;
use semigraph_core::{Cancelled, Features, Progress};
use semigraph_data::{DataSet, Schema};
use semigraph_graph::algebra::Matrix;
use semigraph_graph::pca::spread_sample;
use semigraph_graph::{GraphError, Metric};
use semigraph_methods::ClassifierSpec;
use serde::{Deserialize, Serialize};

use self::extension::Extension;
use self::memory::Memory;
pub use self::predictions::Predictions;
use crate::labelling::novelty::Horizon;
use crate::labelling::{Labelling, Masses, Prediction, Transduction};

/// Of a table's unlabelled rows, a model keeps this many at most.
const MOST_ROWS: usize = 100_000;
/// The most rows that are held out to weigh the ways of extending the scores.
const MOST_HELD_OUT: usize = 1000;

/// What it takes to label new rows as a [`Labelling`] would have. It holds rows of the data.
#[derive(Debug, Clone)]
pub struct Model {
    head: Head,
    memory: Memory,
    extension: Option<Extension>,
}

/// Where a model comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The name of the method.
    pub method: String,
    /// Its parameters and those of its graph.
    pub settings: Settings,
    /// The rows of the data.
    pub rows: usize,
    /// Those with a given label.
    pub labelled: usize,
    /// Whether every class counted alike.
    pub balanced: bool,
    /// The 95% interval of the labelling's error, if that was estimated.
    pub error: Option<(f64, f64)>,
    /// The share of held-out rows that the model gave the method's label, if there were enough rows.
    pub agreement: Option<f64>,
}

/// All but the arrays.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Head {
    origin: Origin,
    schema: Schema,
    /// Whether the scores are chances, and so give the confidence.
    calibrated: bool,
    /// What balancing divided by, and whether the remembered scores are yet to be divided.
    masses: Option<(Masses, bool)>,
    horizon: Option<Horizon>,
    /// The names of a network's vertices, if they have any.
    vertices: Option<Vec<String>>,
    /// How much a new vertex's neighbours count, against its features.
    network_weight: f64,
}

/// Why a model cannot be made, read or applied.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ModelError {
    /// The bytes are something else.
    #[error("this is not a model that semigraph saved")]
    Foreign,
    /// A later release wrote it.
    #[error("this model has format {0}, and this semigraph reads format {1}; upgrade it")]
    Newer(u32, u32),
    /// It was cut short or changed.
    #[error("this model is damaged or cut short ({0}); save it again")]
    Damaged(String),
    /// The new rows are of another kind than the old.
    #[error("{0}")]
    Mismatch(String),
    /// The distance between rows cannot be measured.
    #[error(transparent)]
    Distance(#[from] GraphError),
    /// The caller cancelled it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Model {
    /// The model of a labelling. The result does not depend on the number of threads.
    pub fn new(labelling: &Labelling, progress: &dyn Progress) -> Result<Self, ModelError> {
        let Labelling {
            set,
            method,
            prediction,
            metric,
            ..
        } = labelling;
        Cancelled::catch(|| {
            let (mut model, kept) = Self::fit(set, method, prediction, *metric, progress)?;
            let novelty = &labelling.novelty;
            let pick = |value: &dyn Fn(usize) -> f64| kept.iter().map(|&row| value(row)).collect();
            model.memory.confidence = pick(&|row| labelling.confidence[row]);
            model.memory.familiarity = pick(&|row| novelty.familiarity[row].into());
            model.head.horizon = novelty.horizon.clone().map(|mut horizon| {
                for landmark in &mut horizon.landmarks {
                    *landmark = kept.partition_point(|&row| row < *landmark as usize) as u32;
                }
                horizon
            });
            model.head.origin.error = labelling
                .estimate
                .as_ref()
                .ok()
                .map(|it| it.method.interval);
            Ok(model)
        })
    }

    /// The model of a bare run. It gives the same scores; its confidence is just the winning one.
    pub fn of_transduction(
        run: &Transduction,
        progress: &dyn Progress,
    ) -> Result<Self, ModelError> {
        let fit = || Self::fit(&run.set, &run.method, &run.prediction, run.metric, progress);
        let (mut model, _) = Cancelled::catch(fit)?;
        model.head.calibrated = true;
        Ok(model)
    }

    /// Where it comes from.
    pub fn origin(&self) -> &Origin {
        &self.head.origin
    }

    /// Its classes and columns, with which [`DataSet::read_like`] reads new rows.
    pub fn schema(&self) -> &Schema {
        &self.head.schema
    }

    /// How many rows of the data it holds.
    pub fn rows(&self) -> usize {
        self.memory.shares.rows()
    }

    /// Also returns the rows that it keeps.
    fn fit(
        set: &DataSet,
        method: &ClassifierSpec,
        prediction: &Prediction,
        metric: Metric,
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<usize>), ModelError> {
        let rows = set.labels.len();
        let (mut kept, open): (Vec<_>, Vec<_>) =
            (0..rows).partition(|&row| set.labels[row].is_some());
        let labelled = kept.len();
        // Any vertex may be the one that a new vertex is joined to.
        let most = if set.input.network().is_some() {
            rows
        } else {
            MOST_ROWS
        };
        kept.extend(
            spread_sample(open.len(), most)
                .iter()
                .map(|&at| open[at as usize]),
        );
        kept.sort_unstable();

        // Given rows are never balanced, so among many of them the others must not be either.
        let mostly_given = labelled > open.len();
        let mut shares = Matrix::from_fn(kept.len(), set.classes.len(), |at, class| {
            match mostly_given && set.labels[kept[at]].is_none() {
                true => prediction.chance(kept[at], class),
                false => prediction.shares(kept[at])[class],
            }
        });
        for (shares, &row) in shares.iter_mut().zip(&kept) {
            if let Some(class) = set.labels[row] {
                shares.swap(class as usize, argmax(shares));
            }
        }
        let is_telling = |&at: &usize| {
            prediction.class(kept[at]).is_some() && (mostly_given || set.labels[kept[at]].is_none())
        };
        let telling = (0..kept.len()).filter(is_telling).collect_vec();
        let count = if telling.len() < 25 {
            0
        } else {
            MOST_HELD_OUT.min(telling.len() / 5)
        };
        let held = spread_sample(telling.len(), count).into_iter();
        let held = held.map(|at| telling[at as usize] as u32).collect_vec();

        let fit = |features: &Arc<Features>| {
            let stored = match kept.len() == rows {
                true => features.clone(),
                false => features.select(&kept).into(),
            };
            Extension::fit(stored, metric, &shares, &held, progress)
        };
        let (extension, by_features) = set.input.features().map(fit).transpose()?.unzip();
        let (network_weight, guesses) = match set.input.network() {
            Some(network) => vertices::weigh(network, &shares, &held, by_features),
            None => (
                0.0,
                by_features.expect("an input has features or a network"),
            ),
        };
        let agrees = |&(guess, &at): &(&[f64], &u32)| argmax(guess) == argmax(&shares[at as usize]);
        let agreeing = guesses.iter().zip(&held).filter(agrees).count();
        let head = Head {
            origin: Origin {
                method: method.about().name.into(),
                settings: method.settings(),
                rows,
                labelled,
                balanced: prediction.masses.is_some(),
                error: None,
                agreement: (count > 0).then(|| agreeing as f64 / count as f64),
            },
            schema: Schema::of(set),
            calibrated: method.about().calibrated,
            masses: prediction
                .masses
                .clone()
                .map(|masses| (masses, mostly_given)),
            horizon: None,
            vertices: set.input.network().and_then(|_| set.ids.clone()),
            network_weight,
        };
        let memory = Memory {
            confidence: vec![1.0; kept.len()],
            familiarity: vec![1.0; kept.len()],
            shares,
        };
        Ok((
            Self {
                head,
                memory,
                extension,
            },
            kept,
        ))
    }
}
