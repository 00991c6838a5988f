//! `semigraph label`.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::{LabelOptions, Labelling, Model};
use semigraph_data::{Sheet, TableFormat, write_table};
use semigraph_learn::Setting;
use semigraph_learn::labelling::Folds;
use semigraph_methods::CLASSIFIERS;
use semigraph_report::{Audience, labelling as report};

use super::console;
use super::failure::Failure;
use super::labels_out::LabelsOut;
use super::output::{Content, Output, Outputs};
use super::reading::Reading;
use super::steps;

/// The rows that `--suggest-out` gets without `--suggest`.
const USUAL_SUGGESTIONS: u32 = 20;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  semigraph label flowers.csv --fill --out filled.csv --suggest-out round1.csv
  semigraph label flowers.csv --labels round1.csv --out labelled.csv --save flowers.model
  semigraph label edges.csv --labels known.csv --picture network.svg
  semigraph label flowers.csv --method lgc --set k=5 --suspects --suggest 10")]
pub struct Arguments {
    /// A table whose unlabelled rows have a blank label, or a network; `-` is standard input
    data: PathBuf,
    #[command(flatten)]
    labels: LabelsOut,
    /// Save a model for `semigraph predict`; it contains rows of the data
    #[arg(long, value_name = "MODEL")]
    save: Option<PathBuf>,
    /// Count every class alike, however rare: in the labels, the error and the suggestions
    #[arg(long)]
    balanced: bool,
    /// The method; `semigraph list methods` shows them
    #[arg(long, value_name = "KIND", default_value = LabelOptions::DEFAULT_METHOD)]
    method: String,
    /// A parameter of the method or its graph, such as alpha=0.9, k=5 or graph.kind=rbf; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Setting>,
    /// Starts the folds and every other random choice
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    trust: Trust,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Judging the result")]
struct Trust {
    /// The folds of the error estimate [default: up to 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=1000))]
    folds: Option<u16>,
    /// Skip the error estimate, which takes most of the time on large data
    #[arg(long, conflicts_with_all = ["folds", "suspects", "suspects_out"])]
    no_estimate: bool,
    /// Name the given labels that look wrong
    #[arg(long)]
    suspects: bool,
    /// Write every given label with its suspicion to a CSV file
    #[arg(long, value_name = "FILE")]
    suspects_out: Option<PathBuf>,
    /// Name the N rows most worth labelling next
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    suggest: Option<u32>,
    /// Write those rows (20 without --suggest) with a blank `label`: fill it in, and pass the file to --labels
    #[arg(long, value_name = "FILE")]
    suggest_out: Option<PathBuf>,
    /// Draw the rows or the network, coloured by class, as SVG
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
}

/// Where each result goes.
struct Places {
    labels: Output,
    suspects: Option<Output>,
    suggestions: Option<Output>,
    picture: Option<Output>,
    json: Option<Output>,
    model: Option<Output>,
}

/// What there is to write.
struct Results {
    labelling: Labelling,
    sheet: Option<Sheet>,
    model: Option<Model>,
}

pub fn label(arguments: &Arguments) -> Result<(), Failure> {
    // A mistyped name should not have to wait for a large file.
    CLASSIFIERS
        .find(&arguments.method)
        .map_err(|error| Failure::BadInput(error.to_string()))?;
    let places = Places::claim(arguments)?;
    let results = steps::show(|steps| {
        let Arguments {
            data,
            labels,
            reading,
            ..
        } = arguments;
        steps.announce(format!("Reading {}", data.display()));
        let (set, sheet) =
            labels.read(data, &reading.options(), None, places.suggestions.is_some())?;
        let labelling = Labelling::with_progress(set, &arguments.options(), steps)?;
        let model = places.model.as_ref().map(|_| {
            steps.announce("Making the model");
            Model::new(&labelling, steps)
        });
        let results = Results {
            model: model.transpose()?,
            labelling,
            sheet,
        };
        steps.announce("Writing the files");
        places.fill(arguments, &results, |place| {
            !matches!(place, Output::Standard)
        })?;
        Ok::<_, Failure>(results)
    })?;
    // The progress line must be gone before anything else reaches the terminal.
    places.fill(arguments, &results, |place| {
        matches!(place, Output::Standard)
    })?;
    console::note(report::summary(&results.labelling).trim_end());
    if let Some(path) = arguments
        .trust
        .suggest_out
        .as_ref()
        .filter(|path| *path != "-")
    {
        console::note(report::next_round(path).trim_end());
    }
    if let Some(model) = &results.model {
        console::note(report::saved(model).trim_end());
    }
    Ok(())
}

impl Arguments {
    fn options(&self) -> LabelOptions {
        let trust = &self.trust;
        let usual = trust.suggest_out.as_ref().map(|_| USUAL_SUGGESTIONS);
        LabelOptions {
            method: self.method.as_str().into(),
            graph: None,
            settings: self.set.clone(),
            seed: self.seed,
            folds: match trust.folds {
                Some(count) => Folds::Count(count.into()),
                None if trust.no_estimate => Folds::Skip,
                None => Folds::Auto,
            },
            balanced: self.balanced,
            suspects: trust.suspects || trust.suspects_out.is_some(),
            suggest: trust.suggest.or(usual).unwrap_or(0) as usize,
            view: trust.picture.is_some(),
        }
    }
}

impl Places {
    fn claim(arguments: &Arguments) -> Result<Self, Failure> {
        let Arguments {
            data,
            labels,
            trust,
            reading,
            ..
        } = arguments;
        let mut outputs = Outputs::new([data].into_iter().chain(reading.files()), labels.force);
        let table = labels.claim(&mut outputs)?;
        let mut claim = |flag, path: &Option<PathBuf>, content| {
            path.as_ref()
                .map(|path| outputs.claim(flag, path, content))
                .transpose()
        };
        Ok(Self {
            labels: table,
            suspects: claim(
                "--suspects-out",
                &trust.suspects_out,
                Content::Table(report::SUSPECT_COLUMNS),
            )?,
            suggestions: claim(
                "--suggest-out",
                &trust.suggest_out,
                Content::AnyTable(report::SUGGESTION_COLUMNS),
            )?,
            picture: claim("--picture", &trust.picture, Content::Picture)?,
            json: claim("--json", &labels.json, Content::Json)?,
            model: claim("--save", &arguments.save, Content::Model)?,
        })
    }

    fn fill(
        &self,
        arguments: &Arguments,
        results: &Results,
        now: fn(&Output) -> bool,
    ) -> Result<(), Failure> {
        let (labelling, sheet) = (&results.labelling, results.sheet.as_ref());
        let name = arguments.data.file_name().unwrap_or_default().display();
        let title = format!("{name}, labelled by {}", arguments.method);
        let suggest = |out: &mut dyn Write| {
            let format = arguments
                .trust
                .suggest_out
                .as_deref()
                .and_then(TableFormat::of);
            let format = format.unwrap_or(TableFormat::CSV);
            let format = sheet.map_or(format, |sheet| sheet.dialect(format));
            write_table(report::suggestion_fields(labelling, sheet), format, out)
        };
        type Writer<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;
        let writers: [(_, Writer); 6] = [
            (Some(&self.labels), &|out| {
                arguments.labels.write(labelling, sheet, out)
            }),
            (self.suspects.as_ref(), &|out| {
                out.write_all(report::suspects_csv(labelling).as_bytes())
            }),
            (self.suggestions.as_ref(), &suggest),
            (self.picture.as_ref(), &|out| {
                out.write_all(
                    report::picture(labelling, &title)
                        .unwrap_or_default()
                        .as_bytes(),
                )
            }),
            (self.json.as_ref(), &|out| {
                out.write_all(
                    format!("{:#}\n", report::summary_json(labelling, Audience::Command))
                        .as_bytes(),
                )
            }),
            (self.model.as_ref(), &|out| {
                out.write_all(&results.model.as_ref().map_or_default(Model::to_bytes))
            }),
        ];
        for (place, write) in writers {
            if let Some(place) = place.filter(|place| now(place)) {
                place.write(|out| write(out).and_then(|()| out.flush()))?;
            }
        }
        Ok(())
    }
}
