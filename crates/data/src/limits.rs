//! What a file may ask of the machine. `docs/input.md` states the same limits.

use std::io::Read;

use bytesize::ByteSize;

use crate::DataError;
use crate::error::{Result, refuse};

/// The size of a file, and of all that it unpacks to.
pub const BYTES: u64 = 16 << 30;
/// Cells of a dense table.
pub const CELLS: usize = 1 << 31;
/// Columns of a dense table.
pub const COLUMNS: usize = 1 << 20;
/// The size of a column of prose, whose features take some thirty times as much.
pub const PROSE: usize = 256 << 20;
/// Levels of brackets or elements inside each other.
pub const NESTING: usize = 64;
/// The size of a feature or weight; beyond it, sums of squares overflow.
pub const MAGNITUDE: f64 = 1e150;

/// Refuses a dense table that is too large to hold.
pub fn check_table(rows: usize, columns: usize) -> Result<()> {
    if columns > COLUMNS || rows.saturating_mul(columns.max(1)) > CELLS {
        refuse!(
            "{rows} rows of {columns} columns pass the limit of {CELLS} cells or {COLUMNS} columns; \
             use part of the data, or a sparse format such as libsvm"
        );
    }
    Ok(())
}

/// Refuses a sparse matrix whose declared side would cost far more memory than its content.
pub fn check_sparse_side(side: usize, entries: usize) -> Result<()> {
    if side
        > entries
            .saturating_mul(16)
            .saturating_add(1 << 20)
            .min(CELLS)
    {
        refuse!(
            "the matrix declares {side} rows but holds only {entries} values; \
             correct its size or remove the empty rows"
        );
    }
    Ok(())
}

/// How many more bytes one file may unpack to.
pub struct Allowance {
    total: u64,
    left: u64,
}

impl Allowance {
    /// The allowance of a file of `size` bytes.
    pub fn for_file(size: usize) -> Self {
        let total = ((256 << 20) + 200 * size as u64).min(BYTES);
        Self { total, left: total }
    }

    /// Takes `bytes` from the allowance.
    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        let Some(left) = self.left.checked_sub(bytes) else {
            refuse!(
                "the file unpacks to more than {}, the limit for its size; \
                 if it is sound, save it without compression",
                ByteSize(self.total)
            );
        };
        self.left = left;
        Ok(())
    }

    /// Takes the room for more cells of a table whose file need not spell them out.
    pub fn spend_cells(&mut self, cells: usize) -> Result<()> {
        self.spend(8 * cells as u64).map_err(|_| {
            DataError::new(format!(
                "as a full table this would take more than {}, the limit for the file's size; \
                 use a sparse format such as libsvm",
                ByteSize(self.total)
            ))
        })
    }

    /// Reads a compressed stream to its end, or to the end of the allowance.
    pub fn unpack(&mut self, format: &str, stream: impl Read) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        stream
            .take(self.left + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| DataError::damaged(format, cause))?;
        self.spend(bytes.len() as u64)?;
        Ok(bytes)
    }
}
