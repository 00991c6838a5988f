use semigraph_graph::algebra::Matrix;

use crate::MethodError;

/// The labelled rows and their classes: all that a method learns of the truth.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Labels {
    rows: Vec<u32>,
    classes: Vec<u32>,
    class_count: usize,
    row_count: usize,
}

impl Labels {
    /// Labels from `(row, class)` pairs in any order, for a data set of `row_count` rows.
    /// Some of the `class_count` classes may have no label.
    pub fn new(
        row_count: usize,
        class_count: usize,
        pairs: impl IntoIterator<Item = (u32, u32)>,
    ) -> Result<Self, MethodError> {
        let mut pairs: Vec<(u32, u32)> = pairs.into_iter().collect();
        pairs.sort_unstable();
        let misfit = |&&(row, class): &&(u32, u32)| {
            row as usize >= row_count || class as usize >= class_count
        };
        let problem = if pairs.is_empty() {
            "no row is labelled".to_owned()
        } else if let Some(twice) = pairs.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            format!("row index {} is labelled twice", twice[0].0)
        } else if let Some((row, class)) = pairs.iter().find(misfit) {
            format!(
                "label ({row}, {class}) lies outside {row_count} rows and {class_count} classes"
            )
        } else {
            let (rows, classes) = pairs.into_iter().unzip();
            return Ok(Self {
                rows,
                classes,
                class_count,
                row_count,
            });
        };
        Err(MethodError::Labels(problem))
    }

    /// The labelled rows, ascending; never empty.
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// The class of each of [`Self::rows`].
    pub fn classes(&self) -> &[u32] {
        &self.classes
    }

    /// `(row, class)` for each labelled row, ascending.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone + '_ {
        let pairs = self.rows.iter().zip(&self.classes);
        pairs.map(|(&row, &class)| (row as usize, class as usize))
    }

    /// The number of labelled rows.
    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// The number of classes, labelled or not.
    pub fn class_count(&self) -> usize {
        self.class_count
    }

    /// The number of rows in the data set.
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// How many labels each class has.
    pub fn per_class(&self) -> Vec<usize> {
        let mut counts = vec![0; self.class_count];
        for (_, class) in self.iter() {
            counts[class] += 1;
        }
        counts
    }

    /// The ascending labelled rows of each class.
    pub(crate) fn members(&self) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.class_count];
        self.iter()
            .for_each(|(row, class)| members[class].push(row as u32));
        members
    }

    /// The classes that have a label, ascending, and the labels with each class's place among those.
    pub(crate) fn compacted(&self) -> (Vec<usize>, Self) {
        let per_class = self.per_class();
        let mut present: Vec<usize> = (0..self.class_count).collect();
        present.retain(|&class| per_class[class] > 0);
        let place = |(_, class)| present.partition_point(|&other| other < class) as u32;
        let mut compact = self.clone();
        (compact.classes, compact.class_count) = (self.iter().map(place).collect(), present.len());
        (present, compact)
    }

    /// The labels at these ascending positions, of which there is at least one.
    pub(crate) fn select(&self, positions: &[u32]) -> Self {
        let pick = |all: &[u32]| positions.iter().map(|&at| all[at as usize]).collect();
        Self {
            rows: pick(&self.rows),
            classes: pick(&self.classes),
            ..*self
        }
    }

    /// Gives each labelled row of `shares` its class for certain.
    pub(crate) fn clamp(&self, shares: &mut Matrix) {
        for (row, class) in self.iter() {
            shares[row].fill(0.0);
            shares[row][class] = 1.0;
        }
    }
}
