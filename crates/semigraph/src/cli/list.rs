//! `semigraph list`: what exists, for a terminal or as the reference page.

use semigraph_core::Kind;
use semigraph_core::parameters::Parameter;
use semigraph_data::generate::GENERATORS;
use semigraph_data::{Published, Shipped};
use semigraph_experiment::ExperimentFile;
use semigraph_graph::GRAPHS;
use semigraph_methods::{About, CLASSIFIERS, DETECTORS, GraphUse};

use super::console;
use super::failure::Failure;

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
        Some(topic) if arguments.markdown => topic.items().iter().map(Item::markdown).collect(),
        Some(topic) => topic
            .items()
            .iter()
            .map(Item::text)
            .collect::<Vec<_>>()
            .join("\n"),
        None => overview(),
    })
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
        GraphUse::Weighted => "Any undirected one; by default `knn` with `local` weights.",
        GraphUse::Binary => "Any undirected one; by default `knn` with `binary` weights.",
        GraphUse::Directed => "Any; by default `lnp`.",
    };
    let runs = if about.stochastic {
        "Stochastic; `repeats` averages several runs."
    } else {
        "Deterministic."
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

    fn markdown(&self) -> String {
        let mut text = format!("\n### `{}`\n\n{}\n", self.name, self.summary);
        if !self.facts.is_empty() {
            text += "\n";
            text.extend(
                self.facts
                    .iter()
                    .map(|(name, fact)| format!("- **{name}:** {fact}\n")),
            );
        }
        if !self.parameters.is_empty() {
            text += "\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n";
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
                .map(|value| format!("`{value}`"))
                .unwrap_or_default();
            text += &format!(
                "| `{key}` | {default} | {domain} | {} |\n",
                help.replace('|', "\\|")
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
