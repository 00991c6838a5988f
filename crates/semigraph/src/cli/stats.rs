//! `semigraph stats`.

use std::path::PathBuf;

use semigraph_core::parameters::suggest;
use semigraph_data::{Methods, ScoreOptions, read_scores};
use semigraph_experiment::Folder;
use semigraph_experiment::results::Score;
use semigraph_report as report;
use semigraph_stats::{Comparison, ScoreTable, analyse_with_rope};

use super::console;
use super::failure::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    /// A table of methods by data sets, either way round, or with one score per line; `-` is standard input
    table: PathBuf,
    /// Whether the methods are the rows or the columns [default: told from the names]
    #[arg(long, value_name = "rows|columns")]
    methods: Option<Methods>,
    /// The column with the scores, where there is one score per line
    #[arg(long, value_name = "COLUMN")]
    score: Option<String>,
    /// A column to leave out; may be repeated
    #[arg(long, value_name = "COLUMN")]
    ignore: Vec<String>,
    /// The decimal mark, `.` or `,` [default: told from the content]
    #[arg(long, value_name = "MARK")]
    decimal: Option<char>,
    /// The encoding of text that is not UTF-8, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The method that the others are tested against [default: compare all pairs]
    #[arg(long, value_name = "NAME")]
    control: Option<String>,
    /// The significance level
    #[arg(long, value_name = "A", default_value_t = 0.05)]
    alpha: f64,
    /// The table holds accuracies or other scores, not errors
    #[arg(long)]
    higher_is_better: bool,
    /// Add the Bayesian signed-rank test, in which differences up to this size count as none
    #[arg(long, value_name = "WIDTH")]
    rope: Option<f64>,
    /// Print every test, not only the deciding one
    #[arg(long, conflicts_with = "json")]
    details: bool,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Also write the tables, the critical-difference diagram and a report to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Starts the shuffles of the permutation test and the draws of the Bayesian one
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn stats(arguments: &Arguments) -> Result<(), Failure> {
    let options = ScoreOptions {
        methods: arguments.methods,
        score: arguments.score.clone(),
        ignore: arguments.ignore.clone(),
        decimal: arguments.decimal,
        encoding: arguments.encoding.clone(),
    };
    let (table, account) = read_scores(&arguments.table, &options)?;
    report::reading::notes(&account)
        .iter()
        .for_each(console::note);
    let stem = arguments.table.file_stem().unwrap_or_default();
    let name = arguments.score.as_deref().or(stem.to_str());
    let is_named = |score: &Score| name.is_some_and(|name| name.eq_ignore_ascii_case(score.name()));
    if let Some(score) = Score::ALL.into_iter().find(is_named)
        && score.higher_is_better()
        && score != Score::Count
        && !arguments.higher_is_better
    {
        console::note(format_args!(
            "Lower scores rank first, but a higher `{}` is better: pass --higher-is-better.",
            score.name()
        ));
    }
    let comparison = Comparison {
        control: arguments
            .control
            .as_deref()
            .map(|name| find_row(&table, name))
            .transpose()?,
        alpha: arguments.alpha,
        higher_is_better: arguments.higher_is_better,
        seed: arguments.seed,
    };
    let analysis = analyse_with_rope(&table, &comparison, arguments.rope)?;
    console::print(if arguments.json {
        report::stats_json(&analysis)
    } else if arguments.details {
        report::comparison_details(&table, &analysis)
    } else {
        report::comparison_text(&table, &analysis)
    })?;
    if let Some(out) = &arguments.out {
        let files = report::comparison_files(&stem.to_string_lossy(), &table, &analysis);
        let folder = Folder::for_report(out, console::note_waiting(out))?;
        console::publish(&folder, &files, console::REPORT_GUIDE)?;
    }
    Ok(())
}

fn find_row(table: &ScoreTable, name: &str) -> Result<usize, Failure> {
    table
        .methods
        .iter()
        .position(|method| method == name)
        .ok_or_else(|| {
            let advice = suggest(name, table.methods.iter().map(String::as_str));
            Failure::BadInput(format!(
                "--control names no row of the table: `{name}`; {advice}"
            ))
        })
}
