//! One item of `sets`: a shipped data set, a generator, or a user's file and how to read it.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::parameters::{Settings, Value, suggest};
use semigraph_data::generate::{GENERATORS, Generator, GeneratorKind};
use semigraph_data::{Column, DataSet, Encoder, Note, ReadOptions, Scaling, Shipped, Table};
use semigraph_learn::Digest;

use super::entry::{Entry, Fault, Section};
use super::values::{DECIMALS, FORMATS, SCALINGS, SPELLINGS};
use super::{keys, sweep};
use crate::experiment::{Coordinate, Data, Draw, heading};
use crate::results::{DataSummary, TaskKind};

/// The feature values or arcs of all generated data, which stays in memory for the whole run.
const MAX_GENERATED: f64 = 5e8;

enum Origin {
    Shipped(&'static Shipped, Scaling),
    Generated(&'static GeneratorKind, Generator),
    File(PathBuf, Box<ReadOptions>),
}

pub(super) struct Source<'a> {
    pub entry: Entry<'a>,
    /// The name that it shares with the other settings of its generator.
    pub family: String,
    /// The settings that tell it from those.
    pub coordinates: Vec<Coordinate>,
    /// The file of its splits, if it brings its own.
    pub splits: Option<(Entry<'a>, PathBuf)>,
    origin: Origin,
}

pub(super) fn refuse_too_much(sources: &[Source<'_>], draws: u64) -> Result<(), Fault> {
    let mut entries = 0.0;
    for source in sources {
        if let Origin::Generated(_, generator) = &source.origin {
            entries += generator.entries * draws as f64;
        }
        if entries > MAX_GENERATED {
            let problem = format!(
                "the draws up to here have {entries:.0} values or arcs, past the limit of {MAX_GENERATED}"
            );
            return Err(source
                .entry
                .fault(problem, "use fewer `splits` or a smaller `size`"));
        }
    }
    Ok(())
}

impl<'a> Source<'a> {
    /// One source, or one for each combination of a generator's settings.
    pub fn read(entry: Entry<'a>, folder: &Path) -> Result<Vec<Self>, Fault> {
        if !entry.is_table() {
            let shipped = find_shipped(entry)?;
            return Ok(vec![Self::new(
                entry,
                shipped.name.into(),
                Origin::Shipped(shipped, Scaling::None),
            )]);
        }
        let section = entry.section()?;
        let name = section.optional("name", Entry::line)?;
        if let Some(kind) = section.optional("generate", Entry::text)? {
            return Self::generated(entry, &section, kind, name);
        }
        let is_shipped =
            |name: &Entry<'_>| name.text().is_ok_and(|name| Shipped::find(name).is_some());
        let by_name = section
            .get("name")
            .filter(is_shipped)
            .filter(|_| section.get("path").is_none());
        let source = if let Some(set) = section.get("set").or(by_name) {
            section.allow(&keys::shipped())?;
            let shipped = find_shipped(set)?;
            let scaling = section.optional("scaling", |entry| entry.one_of(&SCALINGS))?;
            let origin = Origin::Shipped(shipped, scaling.unwrap_or(Scaling::None));
            Self::new(entry, name.unwrap_or(shipped.name.into()), origin)
        } else {
            section.allow(&keys::file())?;
            let example =
                "the file, as in `path = \"mine.csv\"`, or a model, as in `generate = \"lfr\"`";
            let path = folder.join(section.required("path", example)?.text()?);
            let name = name.unwrap_or_else(|| super::stem(&path));
            let options = read_options(&section, folder)?;
            Self::new(entry, name, Origin::File(path, options.into()))
        };
        let splits = section.optional("splits", |entry| Ok((entry, folder.join(entry.text()?))))?;
        Ok(vec![Self { splits, ..source }])
    }

    fn new(entry: Entry<'a>, family: String, origin: Origin) -> Self {
        Self {
            entry,
            family,
            coordinates: Vec::new(),
            splits: None,
            origin,
        }
    }

    fn generated(
        entry: Entry<'a>,
        section: &Section<'a>,
        kind: &str,
        name: Option<String>,
    ) -> Result<Vec<Self>, Fault> {
        let kind = GENERATORS
            .find(kind)
            .map_err(|error| section.locate(error))?;
        let parameters = (kind.parameters)();
        section.allow(&keys::generator().with(&parameters))?;
        let grid = sweep::grid(section, &parameters)?;
        sweep::limit_columns(grid.len(), entry.span())?;
        let varies = |key: &String| !grid.iter().map(|settings| &settings[key]).all_equal();
        let source = |settings: &Settings| {
            let generator = (kind.configure)(settings).map_err(|error| section.locate(error))?;
            let family = name.clone().unwrap_or(kind.name.into());
            let varied = settings.iter().filter(|(key, _)| varies(key));
            Ok(Self {
                coordinates: varied
                    .map(|(key, value)| Coordinate::new(key, value.clone()))
                    .collect(),
                ..Self::new(entry, family, Origin::Generated(kind, generator))
            })
        };
        grid.iter().map(source).collect()
    }

    /// A generator is drawn `draws` times; any other source is its only draw.
    pub fn load(&self, task: TaskKind, draws: u64, seed: u64) -> Result<Data, Fault> {
        let name = heading(&self.family, &self.coordinates);
        let unfit = |reason: String| {
            self.entry
                .fault(format!("cannot use the data set `{name}`"), reason)
        };
        let (draws, credit) = match &self.origin {
            Origin::Shipped(shipped, scaling) => {
                let set =
                    scaled(shipped.load(), *scaling).map_err(|error| unfit(error.to_string()))?;
                (vec![Draw::new(set)], Some(shipped.credit.into()))
            }
            Origin::Generated(kind, generator) => (draw(kind, generator, draws, seed), None),
            Origin::File(path, options) => {
                let read = match task {
                    TaskKind::Classification => DataSet::read(path, options),
                    TaskKind::Communities => DataSet::read_with_optional_labels(path, options),
                };
                (
                    vec![Draw::new(read.map_err(|error| unfit(error.to_string()))?)],
                    None,
                )
            }
        };
        let first = &draws[0];
        if task == TaskKind::Classification && first.set.classes.len() < 2 {
            return Err(unfit(match self.origin {
                Origin::File(..) => {
                    "it needs at least two classes; name the right column with `label`".into()
                }
                _ => "it has no classes, so it serves only `task = \"communities\"`".into(),
            }));
        }
        let shape = first.set.input.shape();
        let mut summary = DataSummary {
            name,
            hash: first.hash.clone(),
            rows: shape.rows,
            features: shape.has_features().then(|| shape.columns()),
            classes: draws
                .iter()
                .map(|draw| draw.set.classes.len())
                .max()
                .unwrap_or(0),
            class_names: Vec::new(),
            credit,
            generator: None,
            notes: Vec::new(),
            reading: first.set.account.abridged(),
        };
        if let Origin::Generated(kind, generator) = &self.origin {
            summary.hash =
                blake3::hash(draws.iter().map(|draw| &draw.hash).join("").as_bytes()).to_string();
            summary.generator = Some(recipe(kind, generator));
        }
        Ok(Data { draws, summary })
    }

    pub fn official_splits(&self, labelled: usize) -> Option<Vec<Vec<u32>>> {
        match self.origin {
            Origin::Shipped(shipped, _) => shipped.official_splits(labelled),
            Origin::Generated(..) | Origin::File(..) => None,
        }
    }
}

fn find_shipped(entry: Entry<'_>) -> Result<&'static Shipped, Fault> {
    let name = entry.text()?;
    Shipped::find(name).ok_or_else(|| {
        let advice = if Path::new(name).extension().is_some() {
            format!("give a file as `{{ path = \"{name}\" }}`")
        } else if GENERATORS.find(name).is_ok() {
            format!("give a generator as `{{ generate = \"{name}\" }}`")
        } else {
            suggest(name, Shipped::ALL.iter().map(|shipped| shipped.name))
        };
        entry.fault(format!("there is no shipped data set `{name}`"), advice)
    })
}

/// A shipped set, scaled as a file with the same rows would be.
fn scaled(mut set: DataSet, scaling: Scaling) -> Result<DataSet, Box<dyn std::error::Error>> {
    let features = match set.input.features() {
        _ if scaling == Scaling::None => return Ok(set),
        Some(features) if !features.is_sparse() => features,
        _ => return Err("only dense features take `scaling`; remove it".into()),
    };
    let column = |at: usize| {
        let values = features
            .values()
            .iter()
            .skip(at)
            .step_by(features.columns());
        Column::numbers(&format!("x{at}"), values.copied())
    };
    let mut table = Table::new((0..features.columns()).map(column))?;
    let options = ReadOptions {
        scaling,
        ..ReadOptions::default()
    };
    let encoder = Encoder::fit(&mut table, &options)?;
    let encoded = encoder.transform(table)?;
    if encoded != **features {
        set.input = encoded.into();
        set.account.notes.push(Note::Standardised(scaling));
    }
    Ok(set)
}

fn recipe(kind: &GeneratorKind, generator: &Generator) -> Settings {
    let named = ("generate".into(), kind.name.into());
    [named]
        .into_iter()
        .chain(generator.settings.clone())
        .collect()
}

/// A draw's stream derives from the recipe, so that no other edit of the file changes the data.
fn draw(kind: &GeneratorKind, generator: &Generator, draws: u64, seed: u64) -> Vec<Draw> {
    let recipe = Value::from(recipe(kind, generator)).to_string();
    let one = |number: u64| {
        let stream = Digest::of(&[
            recipe.as_bytes(),
            &seed.to_le_bytes(),
            &number.to_le_bytes(),
        ]);
        Draw::new(generator.draw(stream.seed()))
    };
    (0..draws).into_par_iter().map(one).collect()
}

fn read_options(section: &Section<'_>, folder: &Path) -> Result<ReadOptions, Fault> {
    let words = |key| {
        let items = |entry: Entry<'_>| entry.items()?.into_iter().map(Entry::word).collect();
        section
            .optional(key, items)
            .map(Option::<Vec<_>>::unwrap_or_default)
    };
    Ok(ReadOptions {
        label: section.optional("label", Entry::word)?,
        id: section.optional("id", Entry::word)?,
        labels: words("labels")?.iter().map(|it| folder.join(it)).collect(),
        features: section.optional("features", |entry| Ok(folder.join(entry.text()?)))?,
        unlabelled: words("unlabelled")?,
        spellings: section
            .optional("spellings", |entry| entry.one_of(&SPELLINGS))?
            .unwrap_or_default(),
        keep: words("keep")?,
        categorical: words("categorical")?,
        text: words("text")?,
        weight: section.optional("weight", Entry::word)?,
        directed: section.optional("directed", Entry::switch)?,
        bipartite: section.optional("bipartite", Entry::switch)?,
        separator: section.optional("separator", Entry::word)?,
        encoding: section.optional("encoding", Entry::word)?,
        format: section.optional("format", |entry| entry.one_of(&FORMATS))?,
        sheet: section.optional("sheet", Entry::word)?,
        variable: section.optional("variable", Entry::word)?,
        header: section.optional("header", Entry::switch)?,
        decimal: section.optional("decimal", |entry| entry.one_of(&DECIMALS))?,
        ignore: words("ignore")?,
        scaling: section
            .optional("scaling", |entry| entry.one_of(&SCALINGS))?
            .unwrap_or_default(),
    })
}
