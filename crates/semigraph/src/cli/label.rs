//! `semigraph label`.

use std::path::PathBuf;

use semigraph::{LabelOptions, Labelling};
use semigraph_data::DataSet;
use semigraph_learn::Setting;
use semigraph_learn::labelling::Folds;
use semigraph_methods::CLASSIFIERS;
use semigraph_report::labelling::{
    Extras, {self as report},
};

use crate::console;
use crate::failure::Failure;
use crate::output::{Content, Output, Outputs};
use crate::reading::Reading;
use crate::steps::Steps;

/// The rows that `--suggest-out` gets without `--suggest`.
const USUAL_SUGGESTIONS: u32 = 20;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  semigraph label flowers.csv --out labelled.csv
  semigraph label edges.csv --labels known.csv --picture network.svg
  semigraph label flowers.csv --method lgc --set k=5 --suspects --suggest 10")]
pub struct Arguments {
    /// A table whose unlabelled rows have a blank label, or a network; `-` is standard input
    data: PathBuf,
    /// The CSV file for the labels [default: standard output]
    #[arg(
        long,
        value_name = "FILE",
        default_value = "-",
        hide_default_value = true
    )]
    out: PathBuf,
    /// Leave out the column of scores for each class
    #[arg(long)]
    no_scores: bool,
    /// Add a column with each row's second score over its first; best with `--method pcc-fuzzy`
    #[arg(long)]
    overlap: bool,
    /// Replace output files that semigraph did not write, or that were edited; an input is never replaced
    #[arg(long)]
    force: bool,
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
    /// The folds of the error estimate [default: 10, or fewer runs on large data]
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
    /// Write those rows (20 without --suggest) to a CSV file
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
}

pub fn label(arguments: &Arguments) -> Result<(), Failure> {
    // A mistyped name should not have to wait for a large file.
    CLASSIFIERS
        .find(&arguments.method)
        .map_err(|error| Failure::BadInput(error.to_string()))?;
    let places = Places::claim(arguments)?;
    let labelling = Steps::show(|steps| {
        steps.announce(format!("Reading {}", arguments.data.display()));
        let set = DataSet::read(&arguments.data, &arguments.reading.options())?;
        let labelling = Labelling::with_progress(set, &arguments.options(), steps)?;
        steps.announce("Writing the files");
        places.fill(arguments, &labelling, |place| {
            !matches!(place, Output::Standard)
        })?;
        Ok::<_, Failure>(labelling)
    })?;
    // The progress line must be gone before anything else reaches the terminal.
    places.fill(arguments, &labelling, |place| {
        matches!(place, Output::Standard)
    })?;
    console::note(report::summary(&labelling).trim_end());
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
            out,
            trust,
            reading,
            ..
        } = arguments;
        let mut outputs = Outputs::new([data].into_iter().chain(reading.files()), arguments.force);
        let labels = outputs.claim("--out", out, Content::Table(report::LABEL_COLUMNS))?;
        let mut claim = |flag, path: &Option<PathBuf>, content| {
            path.as_ref()
                .map(|path| outputs.claim(flag, path, content))
                .transpose()
        };
        Ok(Self {
            labels,
            suspects: claim(
                "--suspects-out",
                &trust.suspects_out,
                Content::Table(report::SUSPECT_COLUMNS),
            )?,
            suggestions: claim(
                "--suggest-out",
                &trust.suggest_out,
                Content::Table(report::SUGGESTION_COLUMNS),
            )?,
            picture: claim("--picture", &trust.picture, Content::Picture)?,
        })
    }

    fn fill(
        &self,
        arguments: &Arguments,
        labelling: &Labelling,
        now: fn(&Output) -> bool,
    ) -> Result<(), Failure> {
        if now(&self.labels) {
            let extras = Extras {
                overlap: arguments.overlap,
                scores: !arguments.no_scores,
            };
            self.labels
                .write(|out| report::write_labels(labelling, extras, out))?;
        }
        let name = arguments.data.file_name().unwrap_or_default().display();
        let title = format!("{name}, labelled by {}", arguments.method);
        let texts: [(_, &dyn Fn() -> String); 3] = [
            (&self.suspects, &|| report::suspects_csv(labelling)),
            (&self.suggestions, &|| report::suggestions_csv(labelling)),
            (&self.picture, &|| {
                report::picture(labelling, &title).unwrap_or_default()
            }),
        ];
        for (place, text) in texts {
            if let Some(place) = place.as_ref().filter(|place| now(place)) {
                place.write_text(text())?;
            }
        }
        Ok(())
    }
}
