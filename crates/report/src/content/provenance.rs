//! How to get the same numbers again.

use itertools::Itertools;
use semigraph_core::text::{counted, listed};
use semigraph_experiment::results::{DataSummary, Results};
use semigraph_stats::{Analysis, Direction};

use crate::document::{Block, visible};
use crate::wording::LISTED;

pub(super) fn of_experiment(results: &Results) -> Vec<Block> {
    let name = visible(&results.name);
    let file = format!(
        "{}{name}.toml",
        if name.starts_with('-') { "./" } else { "" }
    );
    let mut blocks = vec![
        Block::Paragraph(format!(
            "With semigraph {}, save the experiment below as {file}, beside any files that it names, and run:",
            results.product_version
        )),
        Block::Code(format!(
            "semigraph run {} --seed {}",
            quoted(&file),
            results.seed
        )),
        Block::Code(results.source.clone()),
    ];
    let inexact = results
        .rows
        .iter()
        .filter(|row| !row.exact)
        .map(|row| &row.name)
        .collect_vec();
    blocks.push(Block::Paragraph(match inexact.as_slice() {
        [] => "The errors depend neither on the number of threads nor on the CPU.".into(),
        _ => format!(
            "The errors do not depend on the number of threads. On another CPU, those of {} may differ slightly.",
            listed(inexact, LISTED)
        ),
    }));
    let data = results
        .data
        .iter()
        .enumerate()
        .map(|(index, data)| describe(results, index, data));
    blocks.extend([Block::Heading("Data"), Block::List(data.collect())]);
    blocks
}

pub(super) fn of_comparison(analysis: &Analysis) -> Vec<Block> {
    let mut command = format!(
        "semigraph stats TABLE.csv --alpha {} --seed {}",
        analysis.alpha, analysis.seed
    );
    if analysis.direction == Direction::HigherIsBetter {
        command += " --higher-is-better";
    }
    if let Some(control) = analysis.control {
        command += &format!(
            " --control={}",
            quoted(&visible(&analysis.methods[control]))
        );
    }
    if let Some(bayesian) = &analysis.bayesian {
        command += &format!(" --rope {}", bayesian.rope);
    }
    let version = env!("CARGO_PKG_VERSION");
    vec![
        Block::Paragraph(format!(
            "With semigraph {version} and the scores in TABLE.csv, run:"
        )),
        Block::Code(command),
    ]
}

fn describe(results: &Results, index: usize, data: &DataSummary) -> String {
    let features = data
        .features
        .map_or("a network".into(), |count| counted(count, "feature"));
    let columns = results.columns.iter().filter(|column| column.data == index);
    let budgets = columns.filter(|column| column.labelled > 0).map(|column| {
        let noun = if column.official {
            "official split"
        } else if column.supplied.is_some() {
            "supplied split"
        } else {
            "seeded split"
        };
        format!(
            "{} with {} labelled",
            counted(column.splits, noun),
            column.labelled
        )
    });
    let budgets = Some(listed(budgets.unique(), LISTED)).filter(|budgets| !budgets.is_empty());
    let size = format!(
        "{}: {}, {features}, {} classes",
        data.name,
        counted(data.rows, "row"),
        data.classes
    );
    let size = [size].into_iter().chain(budgets).join("; ");
    let recipe = data.generator.as_ref().map(|settings| {
        let pairs = settings
            .iter()
            .map(|(key, value)| format!("{key} = {value}"));
        format!("Drawn anew for each split: {}", pairs.format(", "))
    });
    let reading = crate::reading::decisions(&data.reading);
    let reading = reading.iter().map(ToString::to_string).collect_vec();
    let hash = format!("BLAKE3 hash {}", data.hash);
    let parts = [&size]
        .into_iter()
        .chain(&recipe)
        .chain(&data.notes)
        .chain(&reading)
        .chain(&data.credit)
        .chain([&hash]);
    parts
        .map(|part| format!("{}.", part.trim_end_matches('.')))
        .join(" ")
}

/// One word for a POSIX shell.
fn quoted(word: &str) -> String {
    shlex::try_quote(word)
        .expect("visible text has no NUL")
        .into_owned()
}
