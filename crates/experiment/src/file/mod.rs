//! Reads an experiment file, and finds its mistakes before any work starts.

mod citation;
mod compare;
mod conditions;
mod curve;
mod data;
mod entry;
mod figure;
mod imported;
mod keys;
mod method;
mod outside;
mod published;
mod records;
mod schema;
mod shipped;
mod source;
mod splits;
mod splitter;
mod sweep;
mod values;

use std::fs::File;
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use semigraph_core::parameters::suggest;
use semigraph_methods::Registry;
use toml::de::DeTable;

use self::entry::{Entry, Fault, Section};
use self::values::{MAX_FOLDS, MAX_REPEATS, NOTES, SELECTIONS, SPREADS, TASKS};
use crate::experiment::{Data, Row};
use crate::results::{Output, SelectBy, SelectionRule, TaskKind};
use crate::{Experiment, ExperimentError, Mistake};

const MAX_FILE_BYTES: u64 = 1_000_000;
const MAX_TRIALS: f64 = 20e6;

/// The text of an experiment, not yet checked.
#[derive(Debug, Clone, PartialEq)]
pub struct ExperimentFile {
    /// Where it lies; paths inside it are relative to this.
    pub path: PathBuf,
    /// Its TOML.
    pub text: String,
}

impl ExperimentFile {
    /// The file at this path or, if there is none, the shipped experiment of this name.
    pub fn open(path: &Path) -> Result<Self, ExperimentError> {
        if let Some(shipped) =
            Self::shipped().find(|file| !path.is_file() && Path::new(&file.name()) == path)
        {
            return Ok(shipped);
        }
        let mut text = String::new();
        let reason = match File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_string(&mut text))
        {
            Ok(bytes) if bytes as u64 <= MAX_FILE_BYTES => {
                return Ok(Self {
                    path: path.into(),
                    text,
                });
            }
            Ok(_) => {
                "an experiment file may hold at most 1 MB; give data sets by `path`".to_owned()
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let names: Vec<String> = Self::shipped().map(|file| file.name()).collect();
                let advice = match path.with_extension("toml") {
                    beside if beside.is_file() => format!("did you mean `{}`?", beside.display()),
                    _ => suggest(&stem(path), names.iter().map(String::as_str)),
                };
                format!("there is no such file or shipped experiment; {advice}")
            }
            Err(_) if path.is_dir() => format!(
                "it is a folder; name an experiment file or, to `check`, a folder with a {}",
                crate::Manifest::NAME
            ),
            Err(error) => error.to_string(),
        };
        Err(ExperimentError::unusable(path, reason))
    }

    /// The stem of its path.
    pub fn name(&self) -> String {
        stem(&self.path)
    }

    /// Checks everything, loads the data and draws the splits. `seed` replaces the file's.
    pub fn resolve(&self, seed: Option<u64>) -> Result<Experiment, Box<Mistake>> {
        self.resolve_with(&Registry::default(), seed)
    }

    /// As [`Self::resolve`], for a file that may name any method of `registry`.
    pub fn resolve_with(
        &self,
        registry: &Registry,
        seed: Option<u64>,
    ) -> Result<Experiment, Box<Mistake>> {
        let located = |fault: Fault| Mistake {
            path: self.path.clone(),
            text: self.text.clone(),
            span: fault.span,
            problem: fault.problem,
            advice: fault.advice,
        };
        Ok(self.interpret(registry, seed).map_err(located)?)
    }

    fn interpret(&self, registry: &Registry, seed: Option<u64>) -> Result<Experiment, Fault> {
        let document = DeTable::parse(&self.text).map_err(|error| {
            Fault::new(
                error.span().unwrap_or(0..0),
                format!("this is not valid TOML: {}", error.message()),
                syntax_advice(error.message()),
            )
        })?;
        let top = Section::top(document.get_ref());
        top.allow(&keys::top())?;
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let title = top
            .optional("title", |entry| entry.text())?
            .map_or_else(|| self.name(), String::from);
        let seed = seed
            .or(top.optional("seed", |entry| entry.whole(0..=u64::MAX))?)
            .unwrap_or(1);
        let selection = selection(&top.section_or_empty("selection")?)?;

        let data_section = top
            .required("data", "a `[data]` table with `sets` and `labelled`")?
            .section()?;
        let methods = top
            .required("method", "a `[[method]]` table with a `kind`")?
            .sections()?;
        let task = top
            .optional("task", |entry| entry.one_of(&TASKS))?
            .unwrap_or_default();
        let (mut data, mut columns) = data::read(&data_section, folder, task, seed)?;
        let mut rows = method::read_rows(&methods, registry, &data, task, folder)?;
        let curve = top.optional("curve", |entry| {
            curve::read(&entry.section()?, &mut rows, &mut columns)
        })?;
        if let Some((row, section)) = rows
            .iter()
            .zip(&methods)
            .find(|(row, _)| row.candidates() > 1)
        {
            refuse_blind_search(row, section, task, selection, &data)?;
            match selection.by {
                SelectBy::CrossValidation => {
                    data::deal_folds(&data_section, &mut columns, selection.folds, seed)?
                }
                SelectBy::Validation => {
                    let place = top.section_or_empty("selection")?.span();
                    data::use_validation_rows(place, &mut columns)?;
                }
                SelectBy::Test | SelectBy::TestPerSplit => {}
            }
        }
        let compare_section = top.section_or_empty("compare")?;
        let (score, also) = compare::scores(&compare_section, task, &data)?;
        let output = output(&top.section_or_empty("output")?, task)?;
        for data in data.iter_mut().filter(|_| output.predictions) {
            let classes = data.draws.iter().map(|draw| &draw.set.classes);
            data.summary.class_names = classes
                .max_by_key(|names| names.len())
                .cloned()
                .unwrap_or_default();
        }
        let mut experiment = Experiment {
            name: self.name(),
            title,
            source: self.text.clone(),
            folder: portable(folder),
            seed,
            task,
            unreached: compare::unreached(&compare_section, task, &data)?,
            data,
            columns,
            rows,
            selection_rule: selection,
            published: None,
            imported: None,
            quoted: Vec::new(),
            score,
            also,
            rope: compare::rope(&compare_section)?,
            output,
            comparison: compare::comparison(&compare_section, score, seed)?,
            curve,
            figures: Vec::new(),
        };
        compare::join_quoted(&compare_section, folder, &methods, &mut experiment)?;
        if let Some(figures) = top.optional("figure", Entry::sections)? {
            experiment.figures = figure::read(&figures, &experiment)?;
        }
        refuse_hopeless_rows(&experiment, &methods)?;
        Ok(experiment)
    }
}

fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The way from the current folder, so that a Slurm job, which gets a full path, records the same.
fn portable(folder: &Path) -> Option<String> {
    let full = std::path::absolute(folder).ok()?;
    let way = full.strip_prefix(std::env::current_dir().ok()?).ok()?;
    let text = way.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    (!text.is_empty()).then_some(text)
}

fn syntax_advice(message: &str) -> &'static str {
    if message.contains("duplicate") {
        "give each key once, and start each method with `[[method]]` in double brackets"
    } else {
        "put text in straight quotes, write decimals as 0.5, and close every bracket"
    }
}

fn selection(section: &Section<'_>) -> Result<SelectionRule, Fault> {
    section.allow(&keys::selection())?;
    Ok(SelectionRule {
        by: section
            .optional("by", |entry| entry.one_of(&SELECTIONS))?
            .unwrap_or(SelectBy::CrossValidation),
        repeats: section
            .optional("repeats", |entry| entry.whole(1..=MAX_REPEATS))?
            .unwrap_or(1) as u32,
        folds: section
            .optional("folds", |entry| entry.whole(2..=MAX_FOLDS))?
            .unwrap_or(5) as u32,
    })
}

fn output(section: &Section<'_>, task: TaskKind) -> Result<Output, Fault> {
    section.allow(&keys::output())?;
    if task == TaskKind::Communities {
        section.refuse(
            &["predictions"],
            "`semigraph communities` writes each vertex's community; remove it",
        )?;
    }
    let spread = section.optional("spread", |entry| entry.one_of(&SPREADS))?;
    let notes = section.optional("notes", |entry| entry.one_of(&NOTES))?;
    Ok(Output {
        predictions: section.optional("predictions", Entry::switch)? == Some(true),
        spread: spread.unwrap_or_default(),
        notes: notes.unwrap_or_default(),
    })
}

/// Without labels, only the true classes can choose among a row's candidates.
fn refuse_blind_search(
    row: &Row,
    section: &Section<'_>,
    task: TaskKind,
    selection: SelectionRule,
    data: &[Data],
) -> Result<(), Fault> {
    let remedy = match data.iter().find(|data| data.summary.classes == 0) {
        _ if task == TaskKind::Classification => return Ok(()),
        Some(data) => format!("remove {}, which has no classes", data.summary.name),
        None if !selection.by.validates() => return Ok(()),
        None => "set `by = \"test\"` under `[selection]`".into(),
    };
    Err(method::name_fault(
        section,
        format!(
            "there are no labels to choose among the candidates of `{}`",
            row.name
        ),
        format!("give each parameter one value, sweep it with `[curve]`, or {remedy}"),
    ))
}

/// A row that can fill no cell is a mistake in the file; one that fails on some data sets is not.
fn refuse_hopeless_rows(experiment: &Experiment, methods: &[Section<'_>]) -> Result<(), Fault> {
    let mut trials = 0.0;
    for (row, section) in experiment.rows.iter().zip(methods) {
        let place = section
            .get("graph")
            .or(section.get("kind"))
            .map_or(section.span(), |entry| entry.span());
        trials += experiment
            .columns
            .iter()
            .map(|column| experiment.trials_in_cell(row, column))
            .sum::<f64>();
        if trials > MAX_TRIALS {
            let problem = format!(
                "with this row the experiment has {trials:.0} trials, past the limit of {MAX_TRIALS:.0}"
            );
            return Err(Fault::new(
                place,
                problem,
                "use a coarser grid, or fewer repeats or splits",
            ));
        }
        let mut verdicts = experiment.columns.iter().flat_map(|column| {
            row.grid(column)
                .iter()
                .map(move |point| (&column.summary.name, experiment.cost(point, column)))
        });
        if let Some((heading, Err(reason))) = verdicts.next()
            && verdicts.all(|(_, verdict)| verdict.is_err())
        {
            return Err(Fault::new(
                place,
                format!("`{}` cannot run on {heading}", row.name),
                reason.to_string(),
            ));
        }
    }
    Ok(())
}
