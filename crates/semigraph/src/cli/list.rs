//! `semigraph list`: what exists, for a terminal or as the reference page.

use semigraph_core::Kind;
use semigraph_core::parameters::{Domain, Parameter};
use semigraph_data::generate::GENERATORS;
use semigraph_data::{Published, Shipped};
use semigraph_experiment::ExperimentFile;
use semigraph_graph::GRAPHS;
use semigraph_methods::{About, CLASSIFIERS, DETECTORS, GraphUse};

use super::console;
use super::failure::Failure;

/// What holds for most methods. The reference page says it once, at its top.
const USUAL_GRAPH: &str = "Any undirected one; by default `knn` with `local` weights.";
const USUAL_RUNS: &str = "Deterministic.";

/// The reference page repeats a text of up to this many bytes, and otherwise refers to its first place.
const SHORT_TEXT: usize = 60;

#[derive(clap::Args)]
pub struct Arguments {
    /// Show this topic in full, with parameters and defaults [default: an overview of all]
    topic: Option<Topic>,
    /// Print Markdown, as in docs/methods.md
    #[arg(long, requires = "topic")]
    markdown: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Topic {
    Methods,
    Detectors,
    Graphs,
    Data,
    Generators,
    Experiments,
}

struct Item {
    name: String,
    summary: String,
    facts: Vec<(&'static str, String)>,
    parameters: Vec<Parameter>,
}

pub fn list(arguments: &Arguments) -> Result<(), Failure> {
    console::print(match arguments.topic {
        Some(topic) if arguments.markdown => markdown(&topic.items()),
        Some(topic) => topic
            .items()
            .iter()
            .map(Item::text)
            .collect::<Vec<_>>()
            .join("\n"),
        None => overview(),
    })
}

fn markdown(items: &[Item]) -> String {
    let entry = |(at, item): (usize, &Item)| item.markdown(&items[..at]);
    items.iter().enumerate().map(entry).collect()
}

fn overview() -> String {
    let topics = [
        ("Methods", Topic::Methods),
        ("Community detectors", Topic::Detectors),
        ("Graphs", Topic::Graphs),
        ("Data", Topic::Data),
        ("Generators", Topic::Generators),
        ("Experiments", Topic::Experiments),
    ];
    let section = |(heading, topic): (&str, Topic)| {
        let lines = topic
            .items()
            .into_iter()
            .map(|item| hanging(&format!("  {:24} ", item.name), &item.summary));
        format!("{heading}\n{}\n", lines.collect::<String>())
    };
    topics.map(section).concat()
        + "`semigraph list methods` and so on show parameters, defaults and sources.\n"
}

impl Topic {
    fn items(self) -> Vec<Item> {
        match self {
            Self::Methods => CLASSIFIERS.iter().map(method).collect(),
            Self::Detectors => DETECTORS.iter().map(method).collect(),
            Self::Graphs => GRAPHS.iter().map(Item::of_kind).collect(),
            Self::Generators => GENERATORS.iter().map(Item::of_kind).collect(),
            Self::Data => {
                let table = |table: &Published| {
                    Item::new(
                        table.name,
                        &format!("Printed errors for `published`: {}.", table.citation),
                    )
                };
                Shipped::ALL
                    .iter()
                    .map(data_set)
                    .chain(Published::ALL.iter().map(table))
                    .collect()
            }
            Self::Experiments => ExperimentFile::shipped()
                .map(|file| Item::new(&file.name(), &file.title().unwrap_or_default()))
                .collect(),
        }
    }
}

fn method<T>(kind: &Kind<T, &About>) -> Item {
    let about = kind.about;
    let graph = match about.graph {
        GraphUse::None => "Takes none.",
        GraphUse::Weighted => USUAL_GRAPH,
        GraphUse::Binary => "Any undirected one; by default `knn` with `binary` weights.",
        GraphUse::Directed => "Any; by default `lnp`.",
    };
    let runs = if about.stochastic {
        "Stochastic; `repeats` averages several runs."
    } else {
        USUAL_RUNS
    };
    let facts = [
        ("Assumes", about.assumes),
        ("Cost", about.cost),
        ("Graph", graph),
        ("Runs", runs),
        ("Source", about.source),
    ];
    Item {
        facts: facts.map(|(name, fact)| (name, fact.into())).into(),
        ..Item::of_kind(kind)
    }
}

fn data_set(set: &Shipped) -> Item {
    let size = match set.columns {
        0 => format!(
            "A network of {} vertices, {} classes.",
            set.rows, set.classes
        ),
        columns => format!(
            "{} rows, {columns} features, {} classes.",
            set.rows, set.classes
        ),
    };
    Item {
        facts: vec![("Size", size), ("Credit", set.credit.into())],
        ..Item::new(set.name, set.summary)
    }
}

impl Item {
    fn new(name: &str, summary: &str) -> Self {
        Self {
            name: name.into(),
            summary: summary.into(),
            facts: Vec::new(),
            parameters: Vec::new(),
        }
    }

    fn of_kind<T, A>(kind: &Kind<T, A>) -> Self {
        Self {
            parameters: (kind.parameters)(),
            ..Self::new(kind.name, kind.summary)
        }
    }

    fn text(&self) -> String {
        let mut text = format!("{}\n{}", self.name, hanging("  ", &self.summary));
        for (name, fact) in &self.facts {
            text += &hanging(&format!("  {:9}", format!("{name}:")), fact);
        }
        for Parameter {
            key,
            help,
            domain,
            default,
        } in &self.parameters
        {
            let default = default
                .as_ref()
                .map(|value| format!(" = {value}"))
                .unwrap_or_default();
            text += &hanging(
                &format!("    {:27} ", format!("{key}{default}")),
                &format!("{help} Takes {domain}."),
            );
        }
        text
    }

    /// Refers to the `earlier` items for what they have said already.
    fn markdown(&self, earlier: &[Item]) -> String {
        let parts = [
            format!("### `{}`\n\n{}\n", self.name, self.summary),
            self.markdown_facts(earlier),
            self.markdown_parameters(earlier),
        ];
        let parts = parts.into_iter().filter(|part| !part.is_empty());
        parts.map(|part| format!("\n{part}")).collect()
    }

    fn markdown_facts(&self, earlier: &[Item]) -> String {
        let mut text = String::new();
        for entry @ (name, fact) in &self.facts {
            if fact == USUAL_GRAPH || fact == USUAL_RUNS {
                continue;
            }
            text += &match earlier.iter().find(|item| item.facts.contains(entry)) {
                Some(first) if fact.len() > SHORT_TEXT => {
                    format!("- **{name}:** As for `{}`.\n", first.name)
                }
                _ => format!("- **{name}:** {fact}\n"),
            };
        }
        text
    }

    fn markdown_parameters(&self, earlier: &[Item]) -> String {
        if self.parameters.is_empty() {
            return String::new();
        }
        let mut text = String::from("| Key | Default | Meaning |\n|---|---|---|\n");
        for parameter in &self.parameters {
            let Parameter {
                key,
                help,
                domain,
                default,
            } = parameter;
            let first = earlier
                .iter()
                .find(|item| item.parameters.contains(parameter));
            let meaning = match (first, domain) {
                (Some(first), _) if help.len() > SHORT_TEXT => format!("As for `{}`.", first.name),
                (_, Domain::Words(_)) => format!("{help} Takes {domain}."),
                _ => help.clone(),
            };
            let default = default
                .as_ref()
                .map(|value| format!("`{value}`"))
                .unwrap_or_default();
            text += &format!(
                "| `{key}` | {default} | {} |\n",
                meaning.replace('|', "\\|")
            );
        }
        text
    }
}

/// `text` wrapped beside `lead`.
fn hanging(lead: &str, text: &str) -> String {
    let indent = " ".repeat(lead.chars().count());
    textwrap::fill(
        text,
        textwrap::Options::new(console::WIDTH)
            .initial_indent(lead)
            .subsequent_indent(&indent),
    ) + "\n"
}
