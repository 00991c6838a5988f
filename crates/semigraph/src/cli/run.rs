//! `semigraph run`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::Report;
use bytesize::ByteSize;
use indicatif::{HumanCount, HumanDuration};
use semigraph_core::text::counted;
use semigraph_experiment::results::{Cell, Content, Figure};
use semigraph_experiment::{Experiment, Folder, Forecast, Runner, Shard, Store};

use super::console::{self, note};
use super::failure::Failure;
use super::progress::RunProgress;
use super::slurm::Submission;
use super::source::Source;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The results folder [default: results/<file stem>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Check the file and show the count of trials and the memory needed; compute nothing
    #[arg(long)]
    dry_run: bool,
    /// Print every table, note and test, not only one screen
    #[arg(long)]
    details: bool,
    /// Recompute every trial instead of reusing the stored ones
    #[arg(long)]
    fresh: bool,
    /// Compute only part I of N and write no tables; a plain run afterwards gathers the parts
    #[arg(long, value_name = "I/N", help_heading = "Clusters")]
    shard: Option<Shard>,
    /// Submit a Slurm job array of N shards, and a job that then writes the tables
    #[arg(long, value_name = "N", conflicts_with = "shard", help_heading = "Clusters", value_parser = clap::value_parser!(u32).range(1..))]
    slurm: Option<u32>,
    /// Options for sbatch, such as "--time=2:00:00 --mem=4G"; may be repeated
    #[arg(
        long,
        value_name = "OPTIONS",
        requires = "slurm",
        allow_hyphen_values = true,
        help_heading = "Clusters"
    )]
    sbatch: Vec<String>,
}

pub fn default_folder(experiment: &Experiment) -> PathBuf {
    Path::new("results").join(experiment.name())
}

pub fn run(
    arguments: &Arguments,
    threads: Option<u16>,
    launcher: &[OsString],
) -> Result<(), Failure> {
    let experiment = arguments.source.resolve()?;
    let out = arguments
        .out
        .clone()
        .unwrap_or_else(|| default_folder(&experiment));
    if arguments.dry_run {
        return console::print(describe(
            &experiment,
            &runner(arguments, &experiment, &out)?.forecast()?,
        ));
    }
    if let Some(shard) = arguments.shard {
        let mut runner = runner(arguments, &experiment, &out)?;
        runner.compute(&announce(&runner)?)?;
        for reason in runner.failures() {
            note(format_args!("Some trials failed: {reason}"));
        }
        note(format_args!(
            "Shard {shard} is stored in {}. Run without --shard to gather the shards.",
            out.display()
        ));
        return Ok(());
    }
    let folder = claim(&out)?;
    if let Some(shards) = arguments.slurm {
        // With `sbatch --wait`, the last job would wait for this lock for ever.
        drop(folder);
        let submission = Submission {
            source: &arguments.source,
            name: experiment.name(),
            out: &out,
            fresh: arguments.fresh,
            shards,
            threads,
            launcher,
            options: &arguments.sbatch,
        };
        return submission.submit();
    }
    let report = finish(runner(arguments, &experiment, &out)?)?;
    let printed = console::print(if arguments.details {
        report.details()
    } else {
        report.text()
    });
    console::publish(&folder, &report.files(), console::REPORT_GUIDE)?;
    printed?;
    let cells = report.results().rows.iter().flat_map(|row| &row.cells);
    let cells = cells.filter_map(Cell::failure);
    let panels = report.figures().iter().flat_map(Figure::panels);
    let panels = panels.filter(|(_, panel)| matches!(panel.content, Content::Failed(_)));
    let failed = match (cells.count(), panels.count()) {
        (0, 0) => return Ok(()),
        (0, panels) => counted(panels, "panel") + " of the figures",
        (cells, _) => counted(cells, "cell"),
    };
    Err(Failure::Failed(format!(
        "{failed} failed; the notes under the table say why"
    )))
}

/// Locks a results folder, and refuses before any work one that holds someone else's files.
pub fn claim(out: &Path) -> Result<Folder, Failure> {
    let folder = Folder::for_results(out, console::note_waiting(out))?;
    folder.ensure_free(Report::FIXED_FILES)?;
    Ok(folder)
}

pub fn finish(runner: Runner<'_>) -> Result<Report, Failure> {
    let progress = announce(&runner)?;
    Ok(Report::new(runner.finish(&progress)?)?)
}

fn runner<'a>(
    arguments: &Arguments,
    experiment: &'a Experiment,
    out: &Path,
) -> Result<Runner<'a>, Failure> {
    let store = if arguments.fresh {
        Store::fresh(out)
    } else {
        Store::open(out)?
    };
    if store.damaged() > 0 {
        note(format_args!(
            "Skipped {} in the store.",
            counted(store.damaged(), "damaged record")
        ));
    }
    let runner = Runner::new(experiment, store);
    Ok(match arguments.shard {
        Some(shard) => runner.restricted_to(shard),
        None => runner,
    })
}

fn announce(runner: &Runner<'_>) -> Result<RunProgress, Failure> {
    let forecast = runner.forecast()?;
    note(workload(&forecast));
    Ok(RunProgress::new(&forecast))
}

fn workload(forecast: &Forecast) -> String {
    let (stored, missing) = (
        HumanCount(forecast.trials() - forecast.missing),
        HumanCount(forecast.missing),
    );
    format!(
        "{}: {stored} stored, {missing} to compute.",
        counted(forecast.trials() as usize, "trial")
    )
}

fn describe(experiment: &Experiment, forecast: &Forecast) -> String {
    let width = forecast
        .rows
        .iter()
        .map(|(name, ..)| name.chars().count())
        .fold(3, usize::max);
    let line = |name: &str, candidates: &str, trials: &str| {
        format!("{name:width$}  {candidates:>10}  {trials:>10}\n")
    };
    let mut text = format!(
        "{}\n\n{}",
        experiment.title(),
        line("Row", "Candidates", "Trials")
    );
    for (name, candidates, trials) in &forecast.rows {
        text += &line(
            name,
            &HumanCount(*candidates as u64).to_string(),
            &HumanCount(*trials).to_string(),
        );
    }
    text += &format!("\n{}\n", workload(forecast));
    if forecast.missing > 0 {
        let threads = rayon::current_num_threads();
        let time = Duration::try_from_secs_f64((forecast.seconds / threads as f64).max(1.0))
            .unwrap_or(Duration::MAX);
        let memory = ByteSize(forecast.bytes as u64).display().si();
        text += &format!(
            "On {}: about {memory} of memory and very roughly {}.\n",
            counted(threads, "thread"),
            HumanDuration(time)
        );
    }
    text
}
