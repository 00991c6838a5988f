//! A user's table as it was written, to be handed back with more columns.

mod parquet;
mod write;
mod xlsx;

use itertools::Itertools;
pub use parquet::write_parquet;
use polars_arrow::array::Array;
pub use write::{TableFormat, write_table};

use crate::Role;
use crate::formats::parquet::{is_number, speller};
use crate::table::{Decimal, Fields, Source, Table, Texts};
use crate::vocabulary::means_missing;

/// The columns of a table of examples, before any became a feature. It has the rows of its data set.
#[derive(Debug, Clone)]
pub struct Sheet {
    origin: Origin,
    /// The name and the role of each column.
    heads: Vec<(String, Option<Role>)>,
    decimal: Decimal,
}

#[derive(Debug, Clone)]
enum Origin {
    Text(Source),
    Cells(Box<Table>),
    Arrow(Vec<Box<dyn Array>>),
}

/// A column to write.
#[derive(Debug, Clone)]
pub struct Field {
    /// Its heading.
    pub name: String,
    /// What it served as, if it comes from a [`Sheet`] or holds names.
    pub role: Option<Role>,
    cells: Cells,
}

#[derive(Debug, Clone)]
enum Cells {
    /// With a decimal mark, they may be numbers.
    Written(Texts, Option<Decimal>),
    Numbers(Vec<f64>),
    Arrow(Box<dyn Array>),
}

/// One value to write.
enum Cell<'a> {
    Missing,
    Number(f64),
    Text(&'a str),
}

impl Sheet {
    /// Takes the table's text, if it has that, and else copies its cells.
    pub(crate) fn of(table: &mut Table) -> Self {
        let head = |column: usize| match table.has_header {
            true => (table.columns[column].name.clone(), table.role(column)),
            false => (format!("column_{}", column + 1), table.role(column)),
        };
        Self {
            heads: (0..table.width()).map(head).collect(),
            decimal: table.decimal,
            origin: match table.source.take() {
                Some(source) => Origin::Text(source),
                None => Origin::Cells(Box::new(table.clone())),
            },
        }
    }

    /// With the typed columns of its Parquet file, which a table holds only in part.
    pub(crate) fn with_arrays(self, columns: Vec<(String, Box<dyn Array>)>) -> Self {
        let head = |name: String| {
            let own = self.heads.iter().find(|head| head.0 == name.trim());
            (name, own.and_then(|head| head.1))
        };
        let (heads, arrays) = columns.into_iter().map(|it| (head(it.0), it.1)).unzip();
        Self {
            heads,
            origin: Origin::Arrow(arrays),
            decimal: Decimal::Point,
        }
    }

    /// `format`, with the decimal mark of this table and, in place of commas, any semicolons.
    pub fn dialect(&self, format: TableFormat) -> TableFormat {
        match (format, &self.origin) {
            (TableFormat::Delimited { separator, .. }, Origin::Text(source)) => {
                TableFormat::Delimited {
                    separator: if (separator, source.separator) == (b',', b';') {
                        b';'
                    } else {
                        separator
                    },
                    decimal_comma: self.decimal == Decimal::Comma,
                }
            }
            _ => format,
        }
    }

    /// The columns of these rows.
    pub fn fields(&self, rows: &[usize]) -> Vec<Field> {
        let written = |texts| Cells::Written(texts, Some(self.decimal));
        let columns = match &self.origin {
            Origin::Text(source) => {
                let mut columns = vec![Texts::default(); self.heads.len()];
                let mut fields = Fields::new(&source.text, source.separator);
                for (at, &row) in rows.iter().enumerate() {
                    let record = fields.record(source.starts[row]);
                    for column in &mut columns {
                        column.set(at, &record.next().unwrap_or_default());
                    }
                }
                columns.into_iter().map(written).collect_vec()
            }
            Origin::Cells(table) => {
                let column = |column| {
                    let all = table.written(column);
                    let texts = rows.iter().map(|&row| all.get(row)).collect();
                    let has_numbers = table.profile(column).numbers > 0;
                    Cells::Written(texts, has_numbers.then_some(Decimal::Point))
                };
                (0..table.width()).map(column).collect()
            }
            Origin::Arrow(arrays) => {
                let column = |array: &dyn Array| match rows.iter().copied().eq(0..array.len()) {
                    true => Cells::Arrow(array.to_boxed()),
                    false => Cells::spelled(array, rows.iter().copied()),
                };
                arrays.iter().map(|array| column(&**array)).collect()
            }
        };
        let field = |((name, role), cells)| Field { name, role, cells };
        self.heads.iter().cloned().zip(columns).map(field).collect()
    }
}

impl Field {
    /// Text; a blank is missing.
    pub fn texts(name: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new(name, Cells::Written(texts.into_iter().collect(), None))
    }

    /// Names of rows or classes. A typed format holds them as numbers if that loses nothing.
    pub fn names(name: &str, role: Role, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names: Texts = names.into_iter().collect();
        let is_plain = |name: &str| {
            let spelled = |number: f64| [format!("{number}"), format!("{number:?}")];
            let is_same =
                |number: f64| number.is_finite() && spelled(number).contains(&name.into());
            name.is_empty() || name.parse().is_ok_and(is_same)
        };
        let are_plain = (0..names.rows()).all(|row| is_plain(names.get(row)));
        Self {
            role: Some(role),
            ..Self::new(
                name,
                Cells::Written(names, are_plain.then_some(Decimal::Point)),
            )
        }
    }

    /// Finite numbers.
    pub fn numbers(name: &str, numbers: impl IntoIterator<Item = f64>) -> Self {
        Self::new(name, Cells::Numbers(numbers.into_iter().collect()))
    }

    /// Arrow's columns must have been spelled out.
    fn cell(&self, row: usize) -> Cell<'_> {
        match &self.cells {
            Cells::Numbers(numbers) if !numbers[row].is_nan() => Cell::Number(numbers[row]),
            Cells::Written(texts, _) if !texts.get(row).is_empty() => Cell::Text(texts.get(row)),
            _ => Cell::Missing,
        }
    }

    fn new(name: &str, cells: Cells) -> Self {
        Self {
            name: name.into(),
            role: None,
            cells,
        }
    }
}

impl Cells {
    fn spelled(array: &dyn Array, rows: impl Iterator<Item = usize>) -> Self {
        let decimal = is_number(array).then_some(Decimal::Point);
        Self::Written(rows.map(speller(array)).collect(), decimal)
    }

    fn rows(&self) -> usize {
        match self {
            Self::Written(texts, _) => texts.rows(),
            Self::Numbers(numbers) => numbers.len(),
            Self::Arrow(array) => array.len(),
        }
    }

    /// Text as numbers, with NaN for a missing one, unless that would spoil a code such as `007`.
    fn parsed(&self) -> Option<Self> {
        let Self::Written(texts, Some(decimal)) = self else {
            return None;
        };
        let number = |text: &str| {
            let digits = text.bytes().take_while(u8::is_ascii_digit).count();
            let is_code = digits > 15 || (digits > 1 && text.starts_with('0'));
            let number = decimal
                .parse(text)
                .filter(|_| !is_code && !text.ends_with('%'));
            number.or(means_missing(text).then_some(f64::NAN))
        };
        let numbers = (0..texts.rows()).map(|row| number(texts.get(row)));
        let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
        numbers
            .iter()
            .any(|it| !it.is_nan())
            .then_some(Self::Numbers(numbers))
    }
}

fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() < 1e15
}
