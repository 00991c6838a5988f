//! How options and messages refer to a table's columns and cells.

use itertools::Itertools;
use semigraph_core::text::{listed, quoted};
use semigraph_core::{Mention, Message};

use super::{Decimal, Table};
use crate::error::{Result, message, refuse};
use crate::{DataError, ReadOptions, Reason, Role};

impl Table {
    /// Whether there is such a column, with a name that passes `test`.
    pub(crate) fn is_named(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        self.has_header && self.columns.get(column).is_some_and(|own| test(&own.name))
    }

    /// The columns that pass `test`.
    pub(crate) fn select(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.width()).filter(|&column| test(column)).collect()
    }

    /// The columns whose names pass `test`.
    pub(crate) fn named(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        self.select(|column| self.is_named(column, &test))
    }

    /// What an option would call a column: its name, or else its position.
    pub(crate) fn handle(&self, column: usize) -> String {
        match &*self.columns[column].name {
            "" => (column + 1).to_string(),
            name => name.into(),
        }
    }

    /// Some columns in a message.
    pub(crate) fn titles(&self, columns: impl IntoIterator<Item = usize>) -> String {
        let title = |column: usize| match &*self.columns[column].name {
            "" => self.handle(column),
            name => quoted(name),
        };
        listed(columns.into_iter().map(title), 8)
    }

    /// The column that `option` asks for: by exact name, by name in any case, or by position.
    pub(crate) fn find(&self, option: &'static str, wanted: &str) -> Result<usize> {
        let mut found = self.named(|name| name == wanted.trim());
        if found.is_empty() {
            found = self.named(|name| name.to_lowercase() == wanted.trim().to_lowercase());
        }
        let (width, option, shown) = (self.width(), Mention::Option(option), quoted(wanted));
        match (&found[..], wanted.parse()) {
            (&[column], _) => Ok(column),
            ([], Ok(position)) if (1..=width).contains(&position) => Ok(position - 1),
            ([], _) if !self.has_header => {
                refuse!({option} " is {shown}, but no header was found; \
                give a position from 1 to {width}, or set " (header = true))
            }
            ([], _) => {
                refuse!({option} " is {shown}, but the columns are " {self.titles(0..width)})
            }
            _ => {
                refuse!("columns " {listed(found.iter().map(|column| (column + 1).to_string()), 8)}
                " are all called {shown}; set " {option} " to a position")
            }
        }
    }

    /// A column's role, if it has one yet.
    pub(crate) fn role(&self, column: usize) -> Option<Role> {
        self.columns[column].role.map(|(role, _)| role)
    }

    /// The first column with a role.
    pub(crate) fn with_role(&self, role: Role) -> Option<usize> {
        (0..self.width()).find(|&column| self.role(column) == Some(role))
    }

    /// Whether a guess may still decide a column: at most, the file has declared its type.
    pub(crate) fn is_open(&self, column: usize) -> bool {
        use Role::*;
        match self.columns[column].role {
            None => !self.columns[column].is_kept,
            Some((role, reason)) => {
                reason == Reason::File && matches!(role, Categories(_) | Codes | Unreadable)
            }
        }
    }

    pub(crate) fn assign(&mut self, column: usize, role: Role, reason: Reason) {
        self.columns[column].role = Some((role, reason));
    }

    /// Gives a role to the column that an option names, unless another option has given it one.
    pub(crate) fn state(
        &mut self,
        option: &'static str,
        wanted: &str,
        role: Role,
    ) -> Result<usize> {
        let column = self.find(option, wanted)?;
        let is_taken = match self.columns[column].role {
            Some((Role::Categories(_), _)) if role == Role::Label => false,
            Some((earlier, Reason::Option)) => earlier != role,
            _ => self.columns[column].is_kept && !matches!(role, Role::Categories(_) | Role::Text),
        };
        if is_taken {
            refuse!({Mention::Option(option)} " names column " {self.titles([column])}
                ", and so does an option that contradicts it; leave one out");
        }
        self.assign(column, role, Reason::Option);
        Ok(column)
    }

    /// Applies the options that say which columns are features, and of what kind.
    pub(crate) fn obey(&mut self, options: &ReadOptions) -> Result<()> {
        for wanted in &options.keep {
            let column = self.find("keep", wanted)?;
            let own = &mut self.columns[column];
            own.is_kept = true;
            own.role
                .take_if(|(role, _)| !matches!(role, Role::Categories(_)));
        }
        for (option, names, role) in [
            ("categorical", &options.categorical, Role::Categories(0)),
            ("text", &options.text, Role::Text),
            ("ignore", &options.ignore, Role::Unused),
        ] {
            let _: Vec<_> = names
                .iter()
                .map(|name| self.state(option, name, role))
                .try_collect()?;
        }
        Ok(())
    }

    /// An error at one cell; `problem` continues a sentence about its value.
    pub(crate) fn error(
        &self,
        row: usize,
        column: usize,
        problem: impl Into<Message>,
    ) -> DataError {
        let value = quoted(self.written_rows(column, row..row + 1).get(0));
        let cell = message!("{value} in column {} ", self.titles([column]));
        self.at_row(row, DataError::new(cell + problem))
    }

    /// Gives an error its line, or its row if the file has no lines.
    pub(crate) fn at_row(&self, row: usize, error: DataError) -> DataError {
        match self.line(row) {
            Some(line) => error.at(line),
            None => DataError::new(message!("row {}: ", row + 1) + error.problem),
        }
    }

    /// The error for text where a number belongs; `advice` says what else the user may do.
    pub(crate) fn not_a_number(
        &self,
        row: usize,
        column: usize,
        advice: impl Into<Message>,
    ) -> DataError {
        let problem = match Decimal::either_reads(&self.value(row, column)) {
            true => message!("has an unclear decimal mark; write all numbers one way, without \
                thousands marks, or set " decimal " to \".\" or \",\""),
            false => message!("is not a finite number; " {advice}),
        };
        self.error(row, column, problem)
    }

    /// Refuses rows that stop before the last column.
    pub(crate) fn require_full_rows(&self) -> Result<()> {
        match self.short_row {
            Some(row) => Err(self.at_row(row, uneven_row(self.width() - 1, self.width()))),
            None => Ok(()),
        }
    }
}

/// The error for a row with the wrong number of cells.
pub fn uneven_row(cells: usize, width: usize) -> DataError {
    let advice = if cells > width {
        "put quotes around a value that holds the separator"
    } else {
        "complete the row or remove it"
    };
    DataError::new(format!(
        "the table has {width} columns, but this row has {cells}; {advice}"
    ))
}
