//! The `semigraph` command: arguments, progress and exit status.

mod check;
mod communities;
mod console;
mod export;
mod failure;
mod inspect;
mod label;
mod labels_out;
mod list;
mod new;
mod output;
mod predict;
mod progress;
mod reading;
mod run;
mod slurm;
mod source;
mod stats;
mod steps;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};
use semigraph_experiment::ExperimentFile;

use self::failure::Failure;

/// Semi-supervised learning on graphs: compare methods for a paper, or label your own data.
#[derive(Parser)]
#[command(
    name = "semigraph",
    version,
    after_help = "Start with `semigraph run quick`.\nExit status: 0 done, 1 failed or differs, 2 bad input or usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use; results do not depend on it [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Run an experiment, print its table and tests, and write its results
    Run(run::Arguments),
    /// Recompute an experiment from nothing and compare it with stored results
    Check(check::Arguments),
    /// Write an experiment's data, splits and graphs for Python, R or MATLAB
    Export(export::Arguments),
    /// Rank and test any table of methods by data sets
    Stats(stats::Arguments),
    /// Fill in the missing labels of a table or a network, and say how far to trust them
    Label(Box<label::Arguments>),
    /// Label new rows with a model that `label --save` wrote
    Predict(Box<predict::Arguments>),
    /// Find the communities of a network or a table, and the vertices that they share
    Communities(Box<communities::Arguments>),
    /// Show how a file is read: the role of every column, and every line that is not data
    Inspect(Box<inspect::Arguments>),
    /// Show the methods, graphs, data sets and experiments, with their parameters
    List(list::Arguments),
    /// Write a commented experiment to start from
    New(new::Arguments),
    /// Print the JSON Schema of experiment files, for an editor
    Schema,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the command on `arguments`, the first of which is its name, and returns its exit status.
///
/// A job on a cluster starts it again with the words of `launcher` or, without any, as this program.
pub fn main(launcher: &[OsString], arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = Cli::parse_from(arguments);
    silence_decoders();
    limit_threads(cli.threads)
        .and_then(|()| dispatch(cli, launcher))
        .map_or_else(Failure::report, |()| 0)
}

fn dispatch(cli: Cli, launcher: &[OsString]) -> Result<(), Failure> {
    match cli.command {
        Command::Run(arguments) => run::run(&arguments, cli.threads, launcher),
        Command::Check(arguments) => check::check(&arguments),
        Command::Export(arguments) => export::export(&arguments),
        Command::Stats(arguments) => stats::stats(&arguments),
        Command::Label(arguments) => label::label(&arguments),
        Command::Predict(arguments) => predict::predict(&arguments),
        Command::Communities(arguments) => communities::communities(&arguments),
        Command::Inspect(arguments) => inspect::inspect(&arguments),
        Command::List(arguments) => list::list(&arguments),
        Command::New(arguments) => new::new(&arguments),
        Command::Schema => console::print(format!("{:#}\n", ExperimentFile::schema())),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "semigraph", &mut script);
            console::print(script)
        }
    }
}

fn limit_threads(threads: Option<u16>) -> Result<(), Failure> {
    let Some(threads) = threads else {
        return Ok(());
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.into())
        .build_global();
    pool.map_err(|error| Failure::Failed(format!("cannot start {threads} threads: {error}")))
}

/// Some libraries panic on a damaged file. The reader turns that into an error, which says enough.
pub fn silence_decoders() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |place| place.file());
        if !file.contains("polars-") && !file.contains("calamine-") {
            usual(panic);
        }
    }));
}
