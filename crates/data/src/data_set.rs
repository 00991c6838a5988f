use std::collections::HashMap;

use semigraph_core::text::counted;
use semigraph_core::{Input, Row};

use crate::classes::Classes;
use crate::{Account, DataError, Encoder};

/// A table or network with whatever is known of its classes.
#[derive(Debug, Clone, PartialEq)]
pub struct DataSet {
    /// What a method may see.
    pub input: Input,
    /// Each row's index into [`Self::classes`]; `None` where it is unlabelled.
    pub labels: Vec<Option<u32>>,
    /// The class names, as they were written, sorted: by value if all are numbers, else as text.
    pub classes: Vec<String>,
    /// Each row's id or vertex name; `None` if rows are only numbered.
    pub ids: Option<Vec<String>>,
    /// What became of each column and line of its file or table.
    pub account: Account,
    /// What made the features from columns, and can do the same for new rows.
    pub encoder: Option<Encoder>,
}

impl DataSet {
    /// A data set from memory, with a label or `None` for each row. Labels are taken as they are.
    pub fn new(
        input: impl Into<Input>,
        labels: impl IntoIterator<Item = Option<impl ToString>>,
    ) -> Result<Self, DataError> {
        let (mut names, mut codes) = (Vec::new(), HashMap::new());
        let mut code_of = |name: String| {
            *codes.entry(name).or_insert_with_key(|name| {
                names.push(name.clone());
                names.len() as u32 - 1
            })
        };
        let coded = labels
            .into_iter()
            .map(|label| Some(code_of(label?.to_string())));
        let coded: Vec<Option<u32>> = coded.collect();
        let set = Self::unlabelled(input);
        if coded.len() != set.labels.len() {
            return Err(DataError::new(format!(
                "there are {} for {}; give `None` for each row without a label",
                counted(coded.len(), "label"),
                counted(set.labels.len(), "row")
            )));
        }
        let Classes { labels, names } = Classes::sorted(&names, coded);
        Ok(Self {
            labels,
            classes: names,
            ..set
        })
    }

    /// A data set from memory, without labels.
    pub fn unlabelled(input: impl Into<Input>) -> Self {
        let input = input.into();
        Self {
            labels: vec![None; input.shape().rows],
            input,
            classes: Vec::new(),
            ids: None,
            account: Account::default(),
            encoder: None,
        }
    }

    /// The BLAKE3 hash, in hex, of the input and the labels; the same on every machine.
    ///
    /// Names of classes and rows are left out, because no result depends on them.
    pub fn hash(&self) -> String {
        self.hashes().1
    }

    /// The hash of the input alone, and [`Self::hash`], in one pass.
    pub fn hashes(&self) -> (String, String) {
        let mut hash = WordHash::default();
        if let Some(features) = self.input.features() {
            hash.list([0, features.is_sparse().into(), features.columns() as u64].into_iter());
            for row in 0..features.rows() {
                match features.row(row) {
                    Row::Dense(values) => hash.entries(&[], values),
                    Row::Sparse(columns, values) => hash.entries(columns, values),
                }
            }
        }
        if let Some(graph) = self.input.arcs().or(self.input.network()) {
            hash.list([1, graph.is_directed().into()].into_iter());
            for vertex in 0..graph.vertices() {
                hash.entries(graph.neighbours(vertex), graph.weights(vertex));
            }
        }
        if let Some(sides) = self.input.sides() {
            hash.list([2].into_iter());
            hash.list(sides.iter().map(|&side| side.into()));
        }
        if let rows @ [_, ..] = self.input.featureless() {
            hash.list([3].into_iter());
            hash.entries(rows, &[]);
        }
        let of_input = hash.so_far();
        hash.list(
            self.labels
                .iter()
                .map(|label| label.map_or(u64::MAX, u64::from)),
        );
        (of_input, hash.so_far())
    }
}

/// Feeds BLAKE3 in blocks large enough for its vector code.
#[derive(Default)]
struct WordHash {
    hasher: blake3::Hasher,
    pending: Vec<u8>,
}

impl WordHash {
    const BLOCK: usize = 1 << 16;

    /// The length goes first, so that no two sequences of lists give the same bytes.
    fn list(&mut self, words: impl ExactSizeIterator<Item = u64>) {
        self.pending.extend((words.len() as u64).to_le_bytes());
        self.pending.extend(words.flat_map(u64::to_le_bytes));
        if self.pending.len() >= Self::BLOCK {
            self.hasher.update(&self.pending);
            self.pending.clear();
        }
    }

    fn entries(&mut self, indices: &[u32], values: &[f64]) {
        self.list(indices.iter().map(|&index| index.into()));
        self.list(values.iter().map(|value| value.to_bits()));
    }

    fn so_far(&self) -> String {
        self.hasher
            .clone()
            .update(&self.pending)
            .finalize()
            .to_string()
    }
}
