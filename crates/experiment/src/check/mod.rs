//! Compares recomputed results with those in a folder.

mod differences;

use std::fs;
use std::path::{Path, PathBuf};

use semigraph_data::read_score_table;
use serde_json::{Value, json};

use self::differences::Differences;
pub use self::differences::{Difference, TOLERANCE};
use crate::folder::{hashes_of, is_plain};
use crate::results::{ComputedRow, Results, Score};
use crate::{ExperimentError, ExperimentFile, Manifest};

const STATISTICS: &str = "stats.json";

/// The results in a folder, as they were committed.
#[derive(Debug)]
pub struct Committed {
    folder: PathBuf,
    manifest: Manifest,
}

/// A row whose code has changed on purpose since its results were committed.
#[derive(Debug, Clone, PartialEq)]
pub struct Revision {
    /// The name of the row.
    pub row: String,
    /// What changed: the kind of its method, `graphs` or `scoring`.
    pub part: String,
    /// The version behind the committed results.
    pub committed: u32,
    /// The version now.
    pub found: u32,
    /// Whether the row's results differ.
    pub has_moved: bool,
}

impl Committed {
    /// Reads a results folder.
    pub fn read(folder: &Path) -> Result<Self, ExperimentError> {
        Ok(Self {
            folder: folder.into(),
            manifest: Manifest::read(folder)?,
        })
    }

    /// What its manifest says.
    pub fn results(&self) -> &Results {
        &self.manifest.results
    }

    /// The experiment as it was run, from the manifest. Its paths start where its file is: that is sought
    /// from the results folder upwards, and then from the current folder.
    pub fn experiment_file(&self) -> ExperimentFile {
        let results = self.results();
        let named = Path::new(results.folder.as_deref().unwrap_or(""))
            .join(format!("{}.toml", results.name));
        let folder = std::path::absolute(&self.folder).unwrap_or_default();
        let mut places = folder.ancestors().map(|above| above.join(&named));
        ExperimentFile {
            path: places.find(|path| path.is_file()).unwrap_or(named),
            text: results.source.clone(),
        }
    }

    /// Everything in which `found` has drifted, beyond [`TOLERANCE`] where that applies. The rows
    /// of [`Self::revisions`] are left out.
    pub fn differences(&self, found: &Results) -> Vec<Difference> {
        let is_revised = |row: &ComputedRow| self.revised_part(row, found).is_some();
        let mut differences = Differences::between(&self.updated(found, is_revised), found);
        self.compare_files(&mut differences);
        differences.0
    }

    /// The rows that rest on another version of the code than they did.
    pub fn revisions(&self, found: &Results) -> Vec<Revision> {
        let revision = |row: &ComputedRow| {
            let (part, committed, now) = self.revised_part(row, found)?;
            let with_old_row = Results {
                rows: replaced(found, self.results(), |old| old.name == row.name),
                ..found.clone()
            };
            Some(Revision {
                row: row.name.clone(),
                part: part.into(),
                committed,
                found: now,
                has_moved: !Differences::between(&with_old_row, found).0.is_empty(),
            })
        };
        self.results().rows.iter().filter_map(revision).collect()
    }

    /// The first part of a committed row's code that has another version now, with both versions.
    fn revised_part<'a>(
        &self,
        row: &'a ComputedRow,
        found: &Results,
    ) -> Option<(&'a str, u32, u32)> {
        found
            .rows
            .iter()
            .find(|now| now.name == row.name && now.kind == row.kind)?;
        let (old, new, kind) = (&self.results().versions, &found.versions, row.kind.as_str());
        let parts = [
            (kind, old.of_method(kind), new.of_method(kind)),
            ("graphs", old.graphs, new.graphs),
            ("scoring", old.scoring, new.scoring),
        ];
        parts.into_iter().find(|(_, old, new)| old != new)
    }

    /// The committed results, as if these rows had been recomputed.
    fn updated(&self, found: &Results, is_revised: impl Fn(&ComputedRow) -> bool) -> Results {
        let mut results = self.results().clone();
        // A figure's hash covers the panels of all exact rows.
        if results.rows.iter().any(|row| row.exact && is_revised(row)) {
            results.figures.clone_from(&found.figures);
        }
        results.rows = replaced(self.results(), found, is_revised);
        results
    }

    /// The numbers in the files must be those of the manifest; no tolerance applies there. Tables, figures
    /// and prose are the user's to edit.
    fn compare_files(&self, differences: &mut Differences) {
        let results = self.results();
        for (name, hash) in self
            .manifest
            .files
            .iter()
            .filter(|(name, _)| is_plain(name))
        {
            let path = self.folder.join(name);
            let Ok(bytes) = fs::read(&path) else {
                // A project may leave the figures or the trials out of version control.
                if *name == Score::Error.file() || name == STATISTICS {
                    differences.note(name, "written", "missing");
                }
                continue;
            };
            let is_edited = || !hashes_of(&bytes).contains(hash);
            let score = Score::ALL.into_iter().find(|score| score.file() == *name);
            let is_whole =
                match score {
                    Some(score) if is_edited() => read_score_table(&path).is_ok_and(|edited| {
                        let table = results.table_of(score);
                        differences.in_tables(score, &edited, &table, |_| 0.0);
                        let holds = |own: &[String], wanted: &[String]| {
                            wanted.iter().all(|name| own.contains(name))
                        };
                        holds(&edited.methods, &table.methods)
                            && holds(&edited.columns, &table.columns)
                    }),
                    // From the stored errors, since a drift within the tolerance may swap two ranks.
                    None if name == STATISTICS => serde_json::from_str(
                        String::from_utf8_lossy(&bytes).trim_prefix('\u{feff}'),
                    )
                    .is_ok_and(|stored: Value| {
                        differences.in_json(STATISTICS, &stored, &json!(results.analysis().ok()));
                        stored.get("mean_ranks").is_some()
                    }),
                    None if name.ends_with(".parquet") || name.ends_with(".json") => !is_edited(),
                    _ => true,
                };
            if !is_whole {
                differences.note(name, "as the run wrote it", "edited since");
            }
        }
    }
}

/// The rows of `own`, with the chosen ones taken from `other` if that has the same columns.
fn replaced(
    own: &Results,
    other: &Results,
    is_chosen: impl Fn(&ComputedRow) -> bool,
) -> Vec<ComputedRow> {
    let pick = |row: &ComputedRow| {
        let namesake = other.rows.iter().find(|each| each.name == row.name);
        let fits = |each: &&ComputedRow| is_chosen(row) && each.cells.len() == row.cells.len();
        namesake.filter(fits).unwrap_or(row).clone()
    };
    own.rows.iter().map(pick).collect()
}
