//! From labels as they were written to numbered classes.

use std::borrow::Cow;

use super::levels::Levels;
use super::spelling::fold;
use super::{Job, Labels};
use crate::classes::Classes;
use crate::error::{Result, refuse};
use crate::numbering::Numbering;
use crate::table::Decimal;
use crate::vocabulary::means_unknown;
use crate::wording::{counted, quoted};

impl Job<'_> {
    /// Numbers the classes of labels as they were written.
    pub fn classes<'t>(
        &mut self,
        rows: usize,
        written: impl Fn(usize) -> Cow<'t, str> + Sync,
    ) -> Result<Classes> {
        let stated = &self.options.unlabelled;
        let means = |word: &str, label: &str| {
            let number = Decimal::Point.parse(word);
            fold(word) == fold(label) || (number.is_some() && number == Decimal::Point.parse(label))
        };
        let is_unlabelled = |label: &str| match stated[..] {
            [] => means_unknown(label),
            _ => label.is_empty() || stated.iter().any(|word| means(word, label)),
        };
        let levels = Levels::of(Numbering::of(rows, &written), written, is_unlabelled);
        let has_blanks = levels.left_out.iter().any(String::is_empty);
        if stated.is_empty()
            && has_blanks
            && levels.left_out.iter().any(|label| label == "NA")
            && self.labels == Labels::Required
        {
            refuse!(
                "some labels are blank and others \"NA\"; set `unlabelled` to \"NA\" if that means unknown, or to \"\" if it is a class"
            );
        }
        if levels.names.is_empty() && self.labels == Labels::Required {
            refuse!("no row has a label; give at least one example of each class");
        }
        let numbers: Option<Vec<f64>> = levels
            .names
            .iter()
            .map(|name| Decimal::parse_either(name))
            .collect();
        let is_measurement =
            |numbers: &Vec<f64>| numbers.iter().any(|number| number.fract() != 0.0);
        if levels.names.len() > 50
            && 2 * levels.names.len() > levels.codes.iter().flatten().count()
            && numbers.as_ref().is_some_and(is_measurement)
        {
            refuse!(
                "the labels are {} different decimal numbers, not classes; set `label` to a column of classes",
                levels.names.len()
            );
        }
        let unused = stated.iter().filter(|word| {
            !word.is_empty() && !levels.left_out.iter().any(|label| means(word, label))
        });
        self.note_list(
            "No label matches these values of `unlabelled`",
            unused.map(|word| quoted(word)),
        );
        let markers = levels.left_out.iter().filter(|label| !label.is_empty());
        self.note_list("Read as unlabelled", markers.map(|label| quoted(label)));
        self.note_list(
            "Merged labels that differ only in spelling",
            levels.merges(),
        );

        Ok(Classes::sorted(&levels.names, levels.codes))
    }

    /// The classes from the labels file if there is one, and otherwise from the data's `own` labels.
    pub fn classes_of_rows(
        &mut self,
        rows: usize,
        ids: Option<&[String]>,
        own: Option<Vec<Cow<str>>>,
    ) -> Result<Classes> {
        match (self.labels_file, own) {
            (Some(file), _) => file
                .for_rows(rows, ids, &self.empty_rows, &mut self.notes)
                .and_then(|labels| self.classes(rows, |row| labels[row].as_ref().into()))
                .map_err(|error| error.in_file(&file.path)),
            (None, Some(labels)) => self.classes(rows, |row| labels[row].as_ref().into()),
            (None, None) if self.needs_own_labels() => refuse!(
                "this file has {} but no labels; name a file of labels in `labels`",
                counted(rows, "row")
            ),
            (None, None) => Ok(Classes {
                labels: vec![None; rows],
                names: Vec::new(),
            }),
        }
    }
}
