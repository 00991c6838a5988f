//! From labels as they were written to numbered classes.

use itertools::Itertools;
use semigraph_core::memory::with_room;
use semigraph_core::text::{counted, quoted};

use super::labels_file::Rows;
use super::{Job, roles};
use crate::classes::Classes;
use crate::error::{Result, refuse};
use crate::spelling::{Levels, fold};
use crate::table::{Decimal, Table, Texts};
use crate::vocabulary::{UNKNOWN, may_mean_unknown, may_name_labels};
use crate::{Note, Spellings};

impl Job<'_> {
    /// Numbers the classes of the data's `own` labels and those of the files. Unless the own ones
    /// are `declared` as classes, what looks like measurements is an error.
    pub fn classes(&mut self, rows: &Rows, own: Option<Texts>, declared: bool) -> Result<Classes> {
        if own.is_none() && self.needs_own_labels() {
            refuse!("this file has " {counted(rows.count, "row")} " but no labels; name a file of labels in " labels);
        }
        let mut labels = own.unwrap_or_default();
        for file in self.files {
            let (places, matching) = file.rows(rows).map_err(|error| error.in_file(&file.path))?;
            let mut count = 0;
            for (at, row, label) in itertools::izip!(0.., places, &file.labels) {
                let Some(row) = row.filter(|_| !label.is_empty()) else {
                    continue;
                };
                let (old, is_given) = (labels.get(row), !self.is_unlabelled(label));
                let folded = |label| fold(label, self.options.spellings);
                count += usize::from(is_given);
                if self.is_unlabelled(old) {
                    labels.replace(row, label);
                } else if is_given && folded(old) != folded(label) {
                    return Err(file.conflict(at, row, old, self.label_column.as_deref()));
                }
            }
            let path = file.path.display().to_string();
            self.note(Note::Labels(path, count, matching));
            self.note((file.predictions > 0).then_some(Note::Predictions(file.predictions)));
        }

        let (written, label) = (labels.numbering(rows.count), |row| labels.get(row).into());
        let is_unlabelled = |label: &str| self.is_unlabelled(label);
        let levels = Levels::of(&written, &label, &is_unlabelled, self.options.spellings);
        if levels.names.is_empty() && self.needs_labels {
            refuse!("no row has a label; give at least one example of each class");
        }
        self.settle_spellings(&levels)?;
        if !declared && are_measurements(&levels) {
            refuse!("the labels are " {counted(levels.names.len(), "different number")} ", which look like \
                measurements; set " label " to a column of classes, or name this one in " categorical " too");
        }
        let is_unused =
            |word: &&String| !word.is_empty() && !levels.left_out.iter().any(|it| means(word, it));
        let unused = self.options.unlabelled.iter().filter(is_unused).cloned();
        self.note(Note::about(Note::NeverUnlabelled, unused));
        let markers = levels.left_out.into_iter().filter(|it| !it.is_empty());
        self.note(Note::about(Note::Unlabelled, markers));
        self.note(Note::about(Note::MergedLabels, levels.merges));
        let Classes { labels: own, names } = Classes::sorted(&levels.names, levels.codes);
        let mut labels = with_room(rows.count);
        labels.extend(written.codes.iter().map(|&code| own[code as usize]));
        Ok(Classes { labels, names })
    }

    /// Whether a column may be the labels that the files, if there are any, add to: it leaves rows
    /// unlabelled, and has the name of labels or is mostly blank and shares a class with them.
    pub fn is_continued(&self, table: &Table, column: usize) -> bool {
        if self.files.is_empty() {
            return true;
        }
        let is_named = table.is_named(column, may_name_labels)
            || table.role(column) == Some(crate::Role::Label);
        let shares_class = |own: &Texts| {
            let classes = self
                .files
                .iter()
                .flat_map(|file| &file.labels)
                .filter(|it| !it.is_empty());
            let classes: std::collections::HashSet<_> = classes.map(String::as_str).collect();
            (0..table.rows).any(|row| {
                classes.contains(own.get(row)) || classes.contains(&*table.value(row, column))
            })
        };
        (is_named || roles::is_gappy(table, column)) && {
            let own = table.written(column);
            self.has_gaps(&own, table.rows) && (is_named || shares_class(&own))
        }
    }

    /// Whether some of so many rows are unlabelled.
    pub fn has_gaps(&self, labels: &Texts, rows: usize) -> bool {
        let firsts = labels.numbering(rows).firsts;
        (firsts.iter()).any(|&row| self.is_unlabelled(labels.get(row)))
    }

    fn is_unlabelled(&self, label: &str) -> bool {
        let earlier = self
            .extras
            .schema
            .map_or_default(|schema| &schema.unlabelled[..]);
        match &self.options.unlabelled[..] {
            [] => UNKNOWN.contains(&label) || earlier.iter().any(|word| means(word, label)),
            stated => label.is_empty() || stated.iter().any(|word| means(word, label)),
        }
    }

    /// Refuses labels that may be classes of their own, or may not.
    fn settle_spellings(&self, levels: &Levels) -> Result<()> {
        let is_left_out = |word: &str| levels.left_out.iter().any(|label| label == word);
        let doubtful = levels
            .names
            .iter()
            .map(String::as_str)
            .find(|name| may_mean_unknown(name));
        let doubtful = doubtful.or((is_left_out("") && is_left_out("NA")).then_some("NA"));
        if let Some(word) = doubtful.filter(|_| self.options.unlabelled.is_empty()) {
            refuse!("some labels are {word:?}; set " unlabelled " to {word:?} if that means unknown, or to \"\" if it is a class");
        }
        let merged = |name: &&String| fold(name, Spellings::Merge);
        let second = levels.names.iter().duplicates_by(merged).next();
        if let Some(second) = second.filter(|_| self.options.spellings == Spellings::Auto) {
            let first = levels
                .names
                .iter()
                .find(|name| merged(name) == merged(&second));
            refuse!("the labels " {quoted(first.unwrap_or(second))} " and " {quoted(second)} " differ only in \
                case; set " (spellings = "keep") " if they are two classes, or " (spellings = "merge") " if they are one");
        }
        Ok(())
    }
}

/// Whether a value of the option `unlabelled` stands for a label.
fn means(word: &str, label: &str) -> bool {
    let number = Decimal::Point.parse(word);
    fold(word, Spellings::Auto) == fold(label, Spellings::Auto)
        || (number.is_some() && number == Decimal::Point.parse(label))
}

/// Whether the labels are many numbers that hardly repeat, and do not count through the classes.
fn are_measurements(levels: &Levels) -> bool {
    let numbers = levels.names.iter().map(|name| Decimal::parse_either(name));
    let numbers = numbers.collect::<Option<Vec<f64>>>().unwrap_or_default();
    let (least, most) = numbers
        .iter()
        .minmax()
        .into_option()
        .unwrap_or((&0.0, &0.0));
    numbers.len() > 10
        && 2 * numbers.len() > levels.filled
        && (most - least > 10.0 * numbers.len() as f64
            || numbers.iter().any(|it| it.fract() != 0.0))
}
