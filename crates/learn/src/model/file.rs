//! A model as bytes: three lines of text, then arrays of numbers. `docs/models.md` has the format.

use semigraph_core::{Features, Row};
use semigraph_graph::algebra::{Matrix, Ridge};
use serde::{Deserialize, Serialize};

use super::extension::{Extension, Mix, reached};
use super::memory::Memory;
use super::{Head, Model, ModelError};

const MAGIC: &str = "semigraph model ";
const FORMAT: u32 = 1;

/// The third line.
#[derive(Serialize, Deserialize)]
struct Description {
    /// The release that wrote it.
    semigraph: String,
    rows: usize,
    features: Option<Layout>,
    model: Head,
}

#[derive(Serialize, Deserialize)]
struct Layout {
    columns: usize,
    sparse: bool,
    mix: Mix,
}

impl Model {
    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let description = Description {
            semigraph: env!("CARGO_PKG_VERSION").into(),
            rows: self.rows(),
            features: self.extension.as_ref().map(|extension| Layout {
                columns: extension.rows.columns(),
                sparse: extension.rows.is_sparse(),
                mix: extension.mix.clone(),
            }),
            model: self.head.clone(),
        };
        let mut body = serde_json::to_vec(&description).expect("it holds only numbers and text");
        body.push(b'\n');
        let mut arrays = vec![
            &self.memory.shares.values[..],
            &self.memory.confidence,
            &self.memory.familiarity,
        ];
        if let Some(Extension { rows, ridge, .. }) = &self.extension {
            let pattern = (0..rows.rows()).filter_map(|row| match rows.row(row) {
                Row::Sparse(columns, _) => Some(columns),
                Row::Dense(_) => None,
            });
            body.extend(
                pattern
                    .clone()
                    .flat_map(|columns| (columns.len() as u32).to_le_bytes()),
            );
            body.extend(pattern.flatten().flat_map(|column| column.to_le_bytes()));
            arrays.push(rows.values());
            arrays.extend(ridge.iter().map(|ridge| &ridge.weights.values[..]));
        }
        body.extend(
            arrays
                .into_iter()
                .flatten()
                .flat_map(|number| number.to_le_bytes()),
        );
        let mut bytes = format!("{MAGIC}{FORMAT}\n{}\n", blake3::hash(&body)).into_bytes();
        bytes.append(&mut body);
        bytes
    }

    /// Reads what [`Self::to_bytes`] wrote. The bytes are only ever taken as data.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let mut rest = Reader(
            bytes
                .strip_prefix(MAGIC.as_bytes())
                .ok_or(ModelError::Foreign)?,
        );
        match str::from_utf8(rest.line()?)
            .ok()
            .and_then(|it| it.trim().parse().ok())
        {
            Some(FORMAT) => {}
            Some(format) if format > FORMAT => return Err(ModelError::Newer(format, FORMAT)),
            _ => return Err(damaged("its first line names no format")),
        }
        if rest.line()? != blake3::hash(rest.0).to_hex().as_bytes() {
            return Err(damaged("its checksum differs"));
        }
        let Description {
            rows,
            features,
            model: head,
            ..
        } = serde_json::from_slice(rest.line()?).map_err(damaged)?;
        let classes = head.schema.classes.len();
        let mut pattern = None;
        if features.as_ref().is_some_and(|layout| layout.sparse) {
            let mut offsets = vec![0_usize];
            for length in rest.array(rows, u32::from_le_bytes)? {
                offsets.push(offsets[offsets.len() - 1].saturating_add(length as usize));
            }
            pattern = Some((rest.array(offsets[rows], u32::from_le_bytes)?, offsets));
        }
        let memory = Memory {
            shares: rest.matrix(rows, classes)?,
            confidence: rest.matrix(rows, 1)?.values,
            familiarity: rest.matrix(rows, 1)?.values,
        };
        let extension = features.map(|Layout { columns, mix, .. }| {
            let stored = match pattern {
                None => Features::dense(rows, columns, rest.matrix(rows, columns)?.values),
                Some((indices, offsets)) => {
                    let values = rest.matrix(indices.len(), 1)?.values;
                    Features::sparse(columns, offsets, indices, values)
                }
            };
            let weights =
                (mix.linear > 0.0).then(|| rest.matrix(columns.saturating_add(1), classes));
            Ok::<_, ModelError>(Extension {
                rows: stored.map_err(damaged)?.into(),
                ridge: weights.transpose()?.map(|weights| Ridge { weights }),
                mix,
            })
        });
        let model = Self {
            extension: extension.transpose()?,
            head,
            memory,
        };
        match rest.0.is_empty() && model.is_consistent() {
            true => Ok(model),
            false => Err(damaged("its parts do not fit together")),
        }
    }

    /// The checksum does not vouch for a file that another program wrote.
    fn is_consistent(&self) -> bool {
        let (head, memory, rows) = (&self.head, &self.memory, self.rows());
        let classes = head.schema.classes.len();
        let mut shares = memory
            .shares
            .values
            .iter()
            .chain(&memory.confidence)
            .chain(&memory.familiarity);
        let mut landmarks = head.horizon.iter().flat_map(|horizon| &horizon.landmarks);
        classes > 1
            && shares.all(|share| (0.0..1.001).contains(share))
            && (0.0..=1.0).contains(&head.network_weight)
            && !reached(&memory.shares).is_empty()
            && landmarks.all(|&row| (row as usize) < rows)
            && head
                .vertices
                .as_ref()
                .is_none_or(|names| names.len() == rows)
            && head
                .masses
                .as_ref()
                .is_none_or(|masses| masses.0.0.len() == classes)
            && head.schema.has_features == self.extension.is_some()
            && self
                .extension
                .as_ref()
                .is_none_or(|it| it.mix.is_sound(it.rows.columns(), classes))
    }
}

fn damaged(cause: impl ToString) -> ModelError {
    ModelError::Damaged(cause.to_string())
}

/// The bytes that are yet to be read.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn line(&mut self) -> Result<&'a [u8], ModelError> {
        let length = self
            .0
            .iter()
            .position(|&byte| byte == b'\n')
            .unwrap_or(self.0.len());
        Ok(&self.take(length + 1)?[..length])
    }

    fn array<const N: usize, T>(
        &mut self,
        count: usize,
        decode: fn([u8; N]) -> T,
    ) -> Result<Vec<T>, ModelError> {
        let (items, _) = self.take(count.saturating_mul(N))?.as_chunks();
        Ok(items.iter().copied().map(decode).collect())
    }

    fn matrix(&mut self, rows: usize, columns: usize) -> Result<Matrix, ModelError> {
        let values = self.array(rows.saturating_mul(columns), f64::from_le_bytes)?;
        match values.iter().all(|value| value.is_finite()) {
            true => Ok(Matrix::new(rows, columns, values)),
            false => Err(damaged("a number is not finite")),
        }
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8], ModelError> {
        self.0
            .split_off(..length)
            .ok_or_else(|| damaged("it ends too soon"))
    }
}
