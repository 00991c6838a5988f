//! Weka's ARFF, dense or sparse, and KEEL, which adds `@inputs` and `@outputs` to it.

use semigraph_core::text::quoted;

use crate::error::{Result, refuse};
use crate::limits::Allowance;
use crate::table::{Column, Decimal, Table, uneven_row};
use crate::{Line, Reason, Role, lines};

/// Whether the first line that is no comment starts with `@relation`.
pub fn recognises(text: &str) -> bool {
    let first = lines::first_content(text, '%').get(..9);
    first.is_some_and(|word| word.eq_ignore_ascii_case("@relation"))
}

/// Reads its table.
pub fn read(text: &str) -> Result<Table> {
    let mut file = File::default();
    let (mut others, mut rows, mut is_data) = (Vec::new(), 0, false);
    let mut allowance = Allowance::for_file(text.len());
    for (number, line) in lines::numbered(text) {
        match line.trim() {
            "" => others.push((rows, Line::Blank)),
            line if line.starts_with('%') => others.push((rows, Line::Comment)),
            line if is_data => {
                allowance.spend_cells(file.columns.len())?;
                file.add_row(rows, line).map_err(|error| error.at(number))?;
                rows += 1;
            }
            line => {
                others.push((rows, Line::Header));
                is_data = file.declare(line).map_err(|error| error.at(number))?;
            }
        }
    }
    Ok(Table {
        other_lines: Some(others),
        ..Table::from_columns(rows, file.columns)?
    })
}

#[derive(Default)]
struct File {
    columns: Vec<Column>,
    /// What each column holds where a sparse row leaves it out.
    defaults: Vec<String>,
    is_keel: bool,
}

impl File {
    /// Takes a line of the header. Returns whether it was the last.
    fn declare(&mut self, line: &str) -> Result<bool> {
        let (keyword, mut rest) = word(line, " \t");
        let keyword = keyword.to_lowercase();
        match &*keyword {
            "@relation" | "@data" => {}
            "@attribute" => {
                let (name, kind) = word(rest, " \t{");
                let (role, default) = match (
                    kind.strip_prefix('{'),
                    &*word(kind, " \t[").0.to_lowercase(),
                ) {
                    (Some(values), _) => (Some(Role::Categories(0)), word(values, ",}").0),
                    (_, "numeric" | "real" | "integer") => (None, "0".into()),
                    (_, "string") => (None, String::new()),
                    (_, "date") => (Some(Role::Time), String::new()),
                    _ => refuse!(
                        "the type {} cannot be read; use numeric, string, date or a list of values",
                        quoted(kind)
                    ),
                };
                self.columns.push(Column::named(&name).declared(role));
                self.defaults.push(default);
            }
            "@inputs" | "@input" => self.is_keel = true,
            "@outputs" | "@output" => {
                self.is_keel = true;
                while !rest.is_empty() {
                    let (name, more) = word(rest, ",");
                    let Some(column) = self.columns.iter_mut().find(|own| own.name == name) else {
                        refuse!("the output {} is no attribute", quoted(&name))
                    };
                    column.role = Some((Role::Label, Reason::File));
                    rest = more.get(1..).unwrap_or_default();
                }
            }
            _ => refuse!("expected @attribute or @data, not {}", quoted(&keyword)),
        }
        Ok(keyword == "@data")
    }

    fn add_row(&mut self, row: usize, line: &str) -> Result<()> {
        let sparse = line.strip_prefix('{');
        let mut cells = sparse.map_or_default(|_| self.defaults.clone());
        let mut rest = Some(sparse.unwrap_or(line)).filter(|rest| rest.trim() != "}");
        while let Some(entry) = rest {
            let (value, after);
            if sparse.is_some() {
                let (index, entry) = word(entry, " \t");
                let Some(cell) = index.parse().ok().and_then(|at: usize| cells.get_mut(at)) else {
                    refuse!(
                        "{} is not the index of an attribute, counted from 0",
                        quoted(&index)
                    )
                };
                (*cell, after) = word(entry, ",}");
            } else {
                (value, after) = word(entry, ",\t");
                cells.push(value);
            }
            let has_more = !after.is_empty() && !after.starts_with(['}', '%']);
            rest = has_more.then(|| after.trim_prefix(','));
        }
        if cells.len() != self.columns.len() {
            return Err(uneven_row(cells.len(), self.columns.len()));
        }
        for (column, cell) in self.columns.iter_mut().zip(&cells) {
            let is_unknown =
                cell == "?" || (self.is_keel && ["unlabeled", "<null>"].contains(&&**cell));
            column.set(row, if is_unknown { "" } else { cell }, Decimal::Point);
        }
        Ok(())
    }
}

/// The quoted text at the start, or else all before one of the `stops`; then the rest.
fn word<'a>(text: &'a str, stops: &str) -> (String, &'a str) {
    let text = text.trim_start();
    let mut letters = text.chars();
    let Some(quote @ ('\'' | '"')) = letters.next() else {
        let (word, rest) = text.split_at(
            text.find(|letter| stops.contains(letter))
                .unwrap_or(text.len()),
        );
        return (word.trim_end().into(), rest.trim_start());
    };
    let mut word = String::new();
    while let Some(letter) = letters.next().filter(|&letter| letter != quote) {
        word.extend(match letter {
            '\\' => letters.next().map(|escaped| match escaped {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            }),
            _ => Some(letter),
        });
    }
    (word, letters.as_str().trim_start())
}
