//! A table from rows that name their own cells, as JSON objects and vertices do.

use std::collections::HashMap;

use crate::error::Result;
use crate::limits::Allowance;
use crate::table::{Column, Table};

/// The columns in order of appearance.
pub struct Records {
    columns: Vec<Column>,
    positions: HashMap<String, usize>,
    /// The rows that are complete.
    pub rows: usize,
    size: usize,
}

impl Records {
    /// For a file of `size` bytes.
    pub fn new(size: usize) -> Self {
        Self {
            columns: Vec::new(),
            positions: HashMap::new(),
            rows: 0,
            size,
        }
    }

    /// The column of this name, which may be new.
    pub fn column(&mut self, name: &str) -> Result<&mut Column> {
        if !self.positions.contains_key(name) {
            self.positions.insert(name.into(), self.columns.len());
            self.columns.push(Column::named(name));
        }
        // A few bytes can add a column, and with it a cell in every row.
        Allowance::for_file(self.size).spend_cells((self.rows + 1) * self.columns.len())?;
        Ok(&mut self.columns[self.positions[name]])
    }

    pub fn into_table(self) -> Result<Table> {
        Allowance::for_file(self.size).spend_cells(self.rows * self.columns.len())?;
        Table::from_columns(self.rows, self.columns)
    }
}
