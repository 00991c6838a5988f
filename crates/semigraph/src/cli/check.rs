//! `semigraph check`.

use std::path::PathBuf;

use semigraph_core::text::counted;
use semigraph_experiment::{Committed, Manifest, Revision, Runner, Store, TOLERANCE};

use super::console;
use super::failure::Failure;
use super::run;
use super::source::{self, Source};

#[derive(clap::Args)]
#[command(mut_arg("experiment", |argument| argument.help("A TOML file, the name of a shipped experiment, or a results folder")))]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The results to compare with; they are only read [default: results/<file stem>]
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// Also write the recomputed results, and their trial store, to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn check(arguments: &Arguments) -> Result<(), Failure> {
    let Source {
        experiment: named,
        seed,
    } = &arguments.source;
    let (experiment, own_folder) = if named.join(Manifest::NAME).is_file() {
        let committed = Committed::read(named)?;
        let seed = seed.or(Some(committed.results().seed));
        (
            source::resolve(&committed.experiment_file(), seed)?,
            named.clone(),
        )
    } else {
        let experiment = arguments.source.resolve()?;
        let folder = run::default_folder(&experiment);
        (experiment, folder)
    };
    let against = arguments.against.clone().unwrap_or(own_folder);
    let committed = Committed::read(&against)?;
    // Only a folder that exists can be told from another name for the same one.
    let is_under_check = |out: &PathBuf| {
        std::fs::create_dir_all(out)
            .and_then(|()| same_file::is_same_file(out, &against))
            .unwrap_or(false)
    };
    if arguments.out.as_ref().is_some_and(is_under_check) {
        return Err(Failure::BadInput(
            "--out would overwrite the results under check; choose another folder".into(),
        ));
    }
    let folder = arguments.out.as_deref().map(run::claim).transpose()?;

    let store = arguments.out.as_deref().map_or_default(Store::fresh);
    let report = run::finish(Runner::new(&experiment, store).following(committed.results()))?;
    let differences = committed.differences(report.results());
    for each in &differences {
        let (place, committed, found) = (&each.place, &each.committed, &each.found);
        console::print(format!("{place}: was {committed}, now {found}\n"))?;
    }
    let revisions = committed.revisions(report.results());
    for revision in &revisions {
        console::print(describe(revision))?;
    }
    if let Some(folder) = folder {
        console::publish(&folder, &report.files(), console::REPORT_GUIDE)?;
    }
    if !differences.is_empty() {
        let count = counted(differences.len(), "difference");
        return Err(Failure::Failed(format!(
            "{} does not reproduce: {count}",
            against.display()
        )));
    }
    if let moved @ 1.. = revisions.iter().filter(|row| row.has_moved).count() {
        return Err(Failure::Failed(format!(
            "{} is out of date: a deliberate change has moved {}, and the rest reproduces; `semigraph run` updates it",
            against.display(),
            counted(moved, "row")
        )));
    }
    let (mut exact, mut near, mut failed) = (0, 0, 0);
    for row in &report.results().rows {
        for cell in &row.cells {
            match cell.measurement() {
                None => failed += 1,
                Some(_) if row.exact => exact += 1,
                Some(_) => near += 1,
            }
        }
    }
    let failed = match failed {
        0 => String::new(),
        _ => format!(" As before, {} failed.", counted(failed, "cell")),
    };
    let (folder, exact) = (against.display(), counted(exact, "cell"));
    console::print(format!(
        "{folder} reproduces: {exact} exactly, {near} within {TOLERANCE} points.{failed}\n"
    ))
}

fn describe(revision: &Revision) -> String {
    let Revision {
        row,
        part,
        committed,
        found,
        has_moved,
    } = revision;
    let effect = if *has_moved {
        "so its results differ"
    } else {
        "and its results are the same"
    };
    format!(
        "{row}: `{part}` was changed on purpose, from version {committed} to version {found}, {effect}\n"
    )
}
