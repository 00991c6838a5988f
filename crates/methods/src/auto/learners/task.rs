//! The labels of a run, and which of them are hidden when.

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::Progress;
use semigraph_graph::algebra::Matrix;
use semigraph_graph::pca::spread_sample;

use super::{Fitted, Setting, Trial};
use crate::auto::scores::quota_likeness;
use crate::auto::space::{every_row, in_blocks};
use crate::{Labels, MethodError};

/// What every learner of a run is asked.
pub(in crate::auto) struct Task<'a> {
    /// At least two labels, and some of each class.
    pub labels: &'a Labels,
    /// The labels on which the fits are judged.
    pub validated: Labels,
    /// The rows on which their plausibility is judged.
    pub probe: &'a [u32],
    pub progress: &'a dyn Progress,
    /// For learners that cannot leave out one label at a time: the fold that hides each label, if any.
    pub(super) fold_of: Vec<Option<usize>>,
    pub(super) folds: usize,
    /// If the classes have about as many labels each, their places in groups of one to a class.
    pub(super) strata: Option<Vec<Vec<u32>>>,
}

/// Gives the scores of some rows.
pub(super) type Model<'a> = Box<dyn Fn(&[u32]) -> Matrix + Send + Sync + 'a>;
/// Gives one model per setting.
pub(super) type Training<'a, 'b> =
    &'b (dyn Fn(&Labels) -> Result<Vec<Model<'a>>, MethodError> + Sync);

/// More validated labels than this would hardly sharpen the weights.
pub(in crate::auto) const MOST_VALIDATED: usize = 2000;
/// A fold hides at most one label in so many.
const FOLDS: usize = 5;

impl<'a> Task<'a> {
    pub fn new(labels: &'a Labels, probe: &'a [u32], progress: &'a dyn Progress) -> Self {
        let count = labels.count();
        let by_class = (0..count as u32).sorted_by_key(|&at| labels.classes()[at as usize]);
        let by_class = by_class.collect_vec();
        let chosen = spread_sample(count, MOST_VALIDATED);
        let folds = (FOLDS * chosen.len()).div_ceil(count).min(count);
        let mut fold_of = vec![None; count];
        for (turn, &place) in chosen.iter().enumerate() {
            fold_of[by_class[place as usize] as usize] = Some(turn % folds);
        }
        Self {
            validated: select(labels, &fold_of, |fold| fold.is_some()),
            labels,
            probe,
            progress,
            fold_of,
            folds,
            strata: (quota_likeness(labels, 1.0) >= 0.5).then(|| strata(labels)),
        }
    }

    /// The models that `train` gives without each fold.
    pub(super) fn fold_models(
        &self,
        train: Training<'a, '_>,
    ) -> Result<Vec<Vec<Model<'a>>>, MethodError> {
        let without = |hidden: usize| {
            self.progress.stop_if_cancelled();
            train(&select(self.labels, &self.fold_of, |fold| {
                fold != Some(hidden)
            }))
        };
        (0..self.folds).into_par_iter().map(without).collect()
    }

    /// Fits by `train`, and validates by fitting again without each fold.
    pub(super) fn cross_validate(
        &'a self,
        settings: &[Setting],
        train: Training<'a, '_>,
    ) -> Result<Fitted<'a>, MethodError> {
        let (whole, folds) = rayon::join(|| train(self.labels), || self.fold_models(train));
        let (whole, folds) = (whole?, folds?);
        let validations = (0..settings.len()).map(|at| self.validation(&folds, at));
        Ok(self.fitted(settings, validations.collect(), whole))
    }

    /// The scores of each validated label under the model of this `setting` that has not seen it.
    pub(super) fn validation(&self, folds: &[Vec<Model<'_>>], setting: usize) -> Matrix {
        let mut scores = Matrix::zeros(self.validated.count(), self.labels.class_count());
        for (fold, models) in folds.iter().enumerate() {
            let places = self.fold_of.iter().flatten().positions(|&own| own == fold);
            let places = places.collect_vec();
            let rows = places.iter().map(|&at| self.validated.rows()[at]);
            for (&at, found) in places
                .iter()
                .zip(models[setting](&rows.collect_vec()).iter())
            {
                scores[at].copy_from_slice(found);
            }
        }
        scores
    }

    /// One trial for each of `models`.
    pub(super) fn fitted(
        &'a self,
        settings: &[Setting],
        validations: Vec<Matrix>,
        models: Vec<Model<'a>>,
    ) -> Fitted<'a> {
        let trial = |((&setting, validation), model): ((_, _), &Model<'_>)| Trial {
            setting,
            validation,
            stratified: None,
            probed: in_blocks(self.probe, self.progress, model),
        };
        let trials = settings.iter().zip(validations).zip(&models);
        let trials = trials.map(trial).collect();
        let predict = move |weights: &[f64]| {
            in_blocks(&self.all_rows(), self.progress, &|rows| {
                let terms = models.iter().map(|model| model(rows));
                super::weighted_sum(&terms.collect_vec(), weights)
            })
        };
        Fitted {
            trials,
            predict: Box::new(predict),
        }
    }

    pub(super) fn all_rows(&self) -> Vec<u32> {
        every_row(self.labels.row_count())
    }
}

/// With one label hidden, only the class under test would be a label short, and would lose for that.
fn strata(labels: &Labels) -> Vec<Vec<u32>> {
    let (mut groups, mut turns) = (Vec::<Vec<u32>>::new(), vec![0; labels.class_count()]);
    for (at, &class) in (0..).zip(labels.classes()) {
        let turn = &mut turns[class as usize];
        groups.resize(groups.len().max(*turn + 1), Vec::new());
        groups[*turn].push(at);
        *turn += 1;
    }
    groups
}

fn select(
    labels: &Labels,
    fold_of: &[Option<usize>],
    keep: impl Fn(Option<usize>) -> bool,
) -> Labels {
    let places = fold_of.iter().positions(|&fold| keep(fold));
    labels.select(&places.map(|at| at as u32).collect_vec())
}

/// One-hot rows less their mean, so that a prediction of zero favours no class.
pub(in crate::auto) fn one_hot(labels: &Labels) -> Matrix {
    let mean = 1.0 / labels.class_count() as f64;
    let entry = |at: usize, class| f64::from(labels.classes()[at] as usize == class) - mean;
    Matrix::from_fn(labels.count(), labels.class_count(), entry)
}
