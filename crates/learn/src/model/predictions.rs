//! What a model makes of new rows.

use semigraph_core::text::counted;
use semigraph_core::vector::{argmax, normalise};
use semigraph_core::{Cancelled, Progress, Step};
use semigraph_data::DataSet;
use semigraph_graph::algebra::Matrix;

use super::memory::Record;
use super::{Model, ModelError, Origin, vertices};
use crate::labelling::novelty::NOTABLE;
use crate::labelling::{Labelled, LabelledRow, Status};

/// New rows with their labels. Labels that they came with stay, and have no bearing on other rows.
#[derive(Debug, Clone)]
pub struct Predictions {
    /// The new rows. Their classes are the model's, then any that only their own labels have.
    pub set: DataSet,
    /// Where the model comes from.
    pub origin: Origin,
    /// In a network, how many vertices the model knew. They keep their scores.
    pub known: Option<usize>,
    /// The predicted rows that are unlike all that were labelled, ascending.
    pub far: Vec<usize>,
    guesses: Vec<Option<u32>>,
    confidence: Vec<f64>,
    shares: Matrix,
}

impl Model {
    /// Labels new rows, which [`DataSet::read_like`] has read with this model's schema or which have
    /// the features that the old rows had.
    pub fn predict(
        &self,
        mut set: DataSet,
        progress: &dyn Progress,
    ) -> Result<Predictions, ModelError> {
        self.head.schema.align_classes(&mut set);
        let (mut records, known) = Cancelled::catch(|| self.records(&set, progress))?;
        let (rows, head) = (records.rows(), &self.head);
        let mut found = Predictions {
            origin: head.origin.clone(),
            known,
            far: Vec::new(),
            guesses: vec![None; rows],
            confidence: vec![0.0; rows],
            shares: Matrix::zeros(rows, set.classes.len()),
            set,
        };
        for (row, record) in records.iter_mut().map(Record::of).enumerate() {
            if !record.shares.iter().any(|&share| share > 0.0) {
                continue;
            }
            normalise(record.shares);
            if let Some((masses, true)) = &head.masses {
                masses.even_out(record.shares);
            }
            let class = argmax(record.shares);
            let chance = match &head.masses {
                _ if !head.calibrated => record.chances[class],
                Some((masses, _)) => masses.restored(record.shares, class),
                None => record.shares[class],
            };
            found.guesses[row] = Some(class as u32);
            found.confidence[row] = (chance * *record.familiarity).min(1.0);
            found.shares[row][..record.shares.len()].copy_from_slice(record.shares);
            if *record.familiarity <= NOTABLE && found.set.labels[row].is_none() {
                found.far.push(row);
            }
        }
        Ok(found)
    }

    /// Also how many vertices are known, if edges count.
    fn records(
        &self,
        set: &DataSet,
        progress: &dyn Progress,
    ) -> Result<(Matrix, Option<usize>), ModelError> {
        progress.enter(Step::Runs);
        let (head, memory) = (&self.head, &self.memory);
        let mismatch = |problem: &str| Err(ModelError::Mismatch(problem.into()));
        let by_features = match self.extension.as_ref().zip(set.input.features()) {
            Some((extension, new)) if extension.rows.columns() != new.columns() => {
                let [old, new] = [&extension.rows, new].map(|it| counted(it.columns(), "feature"));
                return mismatch(&format!("the model has {old}, but the new rows have {new}"));
            }
            Some((extension, new)) => {
                Some(extension.records(new, memory, head.horizon.as_ref(), progress)?)
            }
            None => None,
        };
        let Some(network) = set.input.network().filter(|_| head.schema.has_network) else {
            return match by_features {
                Some(records) => Ok((records, None)),
                None if head.schema.has_network => {
                    mismatch("the model is of a network, so it needs the edges of the new vertices")
                }
                None => mismatch("the model is of a table, so the new rows need features"),
            };
        };
        let known = vertices::recognise(
            (self.rows(), head.vertices.as_deref()),
            (network.vertices(), set.ids.as_deref()),
        );
        let count = known.iter().flatten().count();
        if count == 0 && by_features.is_none() {
            return mismatch(
                "the model knows none of these vertices; add the edges that join them to its network",
            );
        }
        let by_features = by_features.map(|records| (head.network_weight, records));
        Ok((
            vertices::records(
                network,
                &known,
                memory,
                by_features,
                set.input.featureless(),
                progress,
            ),
            Some(count),
        ))
    }
}

impl Predictions {
    /// The class that the model gives a row, whether or not it has a label of its own.
    pub fn guess(&self, row: usize) -> Option<usize> {
        self.guesses[row].map(|class| class as usize)
    }

    /// The result for every row, in the order of the input.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = LabelledRow<'_>> {
        (0..self.guesses.len()).map(|row| self.row(row))
    }

    /// Of the rows that came with a label: how many the model gets wrong, and how many there are.
    pub fn mistakes(&self) -> (usize, usize) {
        let given = self
            .set
            .labels
            .iter()
            .zip(&self.guesses)
            .filter(|pair| pair.0.is_some());
        (
            given
                .clone()
                .filter(|(given, guess)| given != guess)
                .count(),
            given.count(),
        )
    }
}

impl Labelled for Predictions {
    fn set(&self) -> &DataSet {
        &self.set
    }

    fn row(&self, row: usize) -> LabelledRow<'_> {
        let given = self.set.labels[row];
        let class = given.or(self.guesses[row]).map(|class| class as usize);
        LabelledRow {
            class,
            label: class.map(|class| self.set.classes[class].as_str()),
            status: Status::of(given, class),
            confidence: given.map_or(self.confidence[row], |_| 1.0),
            scores: &self.shares[row],
        }
    }
}
