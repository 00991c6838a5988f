//! An experiment's data, splits and graphs, for other programs.

use itertools::{Itertools, iproduct};
use semigraph_core::parameters::Value;
use semigraph_core::text::text_cell;
use semigraph_graph::{Context, GraphSpec};
use semigraph_learn::memory::MemoryLimit;
use serde_json::json;

use crate::experiment::{Draw, SplitColumn};
use crate::question::Role;
use crate::{Experiment, ExperimentError, FileStems, OutputFile, matrices};

/// About the size of an arc or a value in a file.
const BYTES_PER_ENTRY: f64 = 32.0;

/// The files of an export.
#[derive(Debug, Default)]
pub struct Export {
    /// `index.json`, which says what the others are, comes last.
    pub files: Vec<OutputFile>,
    /// Roughly how many bytes the graphs would have taken, if they were left out.
    pub omitted_bytes: Option<f64>,
    /// Why some graphs could not be built.
    pub failures: Vec<String>,
}

impl Experiment {
    /// Its data and splits, and the graphs of all candidates unless they take more than `graph_bytes`.
    /// No method runs.
    pub fn export(&self, graph_bytes: f64) -> Result<Export, ExperimentError> {
        let graphs = (0..self.data.len())
            .map(|data| self.graphs_on(data))
            .collect_vec();
        let (mut of_data, mut of_graphs) = (0.0, 0.0);
        for (data, specs) in self.data.iter().zip(&graphs) {
            let each = BYTES_PER_ENTRY * data.draws.len() as f64;
            of_data += each * (data.shape().entries() + data.shape().arcs()) as f64;
            of_graphs += each
                * specs
                    .iter()
                    .map(|spec| spec.expected_arcs(data.shape()))
                    .sum::<f64>();
        }
        let has_graphs = of_graphs <= graph_bytes;
        let bytes = of_data + if has_graphs { of_graphs } else { 0.0 };
        MemoryLimit::of_this_process().check(bytes, || {
            (
                "the export".into(),
                "export fewer data sets or graphs".into(),
            )
        })?;

        let mut export = Export {
            omitted_bytes: (!has_graphs).then_some(of_graphs),
            ..Export::default()
        };
        let (mut stems, mut sets, mut columns) = (FileStems::default(), Vec::new(), Vec::new());
        for (data, specs) in self.data.iter().zip(&graphs) {
            let (name, specs) = (
                &data.summary.name,
                if has_graphs { specs.as_slice() } else { &[] },
            );
            let draws = data.draws.iter().zip(1..).map(|(draw, number)| {
                let suffix = data
                    .summary
                    .generator
                    .as_ref()
                    .map_or_default(|_| format!("draw {number}"));
                export.add_draw(&stems.next(&[name, &suffix]), draw, specs)
            });
            sets.push(json!({ "name": name, "draws": draws.collect_vec() }));
        }
        let mut stems = FileStems::default();
        for (index, column) in self.columns.iter().enumerate() {
            let (name, data) = (&column.summary.name, &self.data[column.summary.data]);
            let splits = (column.summary.labelled > 0)
                .then(|| export.add(stems.next(&[name]) + "-splits.csv", self.splits_csv(index)));
            columns.push(json!({ "name": name, "data_set": data.summary.name, "splits": splits }));
        }
        let index = json!({ "data_sets": sets, "columns": columns });
        export.add("index.json".into(), format!("{index:#}\n"));
        Ok(export)
    }

    /// The distinct graphs that rows build on one data set.
    fn graphs_on(&self, data: usize) -> Vec<GraphSpec> {
        let is_own = |column: &&SplitColumn| column.summary.data == data;
        let columns = self
            .columns
            .iter()
            .filter(is_own)
            .unique_by(|column| column.grid);
        let points = iproduct!(columns, &self.rows).flat_map(|(column, row)| row.grid(column));
        let is_built = |spec: &&GraphSpec| {
            **spec != GraphSpec::Given && spec.check_size(self.data[data].shape()).is_ok()
        };
        let specs = points
            .filter_map(|point| point.candidate.graph())
            .filter(is_built);
        specs
            .unique_by(|spec| Value::from(spec.settings()))
            .cloned()
            .collect()
    }

    /// It can serve as `splits` in an experiment file. `class` is what a method is told, wrong or not.
    fn splits_csv(&self, column: usize) -> Vec<u8> {
        let lines = self.columns[column]
            .splits
            .iter()
            .enumerate()
            .flat_map(|(number, split)| {
                let draw = self.draw(column, number);
                let truth = &draw.set.labels;
                let with_class = |&row: &u32| Some((row, truth[row as usize]?));
                let roles: [(Role, Vec<(u32, u32)>); 3] = [
                    (Role::Train, split.test.given().collect()),
                    (
                        Role::Validation,
                        split.validation.iter().filter_map(with_class).collect(),
                    ),
                    (Role::Test, split.test.scored(truth)),
                ];
                roles.into_iter().flat_map(move |(role, rows)| {
                    rows.into_iter().map(move |(row, class)| {
                        [
                            split.name.clone(),
                            draw.id(row as usize),
                            role.name().into(),
                            row.to_string(),
                            class.to_string(),
                        ]
                    })
                })
            });
        to_csv(["split", "id", "role", "index", "class"], lines)
    }
}

impl Export {
    /// Returns the name.
    fn add(&mut self, name: String, contents: impl Into<Vec<u8>>) -> String {
        self.files.push(OutputFile::new(&name, contents));
        name
    }

    /// Returns its entry in the index.
    fn add_draw(&mut self, stem: &str, draw: &Draw, specs: &[GraphSpec]) -> Value {
        let set = &draw.set;
        let features = set.input.features().map(|features| {
            let name = format!("{stem}-features.{}", matrices::extension(features));
            self.add(name, matrices::of_features(features))
        });
        let network = set
            .input
            .network()
            .map(|network| self.add(format!("{stem}-network.mtx"), matrices::of_graph(network)));
        let labels = set.labels.iter().enumerate().map(|(row, class)| {
            let name = class.map_or_default(|class| set.classes[class as usize].clone());
            [draw.id(row), name, class.map_or(-1, i64::from).to_string()]
        });
        let labels = self.add(
            format!("{stem}-labels.csv"),
            to_csv(["id", "label", "class"], labels),
        );
        let context = Context::new(set.input.clone());
        context.anticipate(specs);
        let mut graphs = Vec::new();
        for (spec, number) in specs.iter().zip(1..) {
            let (name, settings) = (format!("{stem}-graph-{number}.mtx"), spec.settings());
            match context.graph(spec) {
                Ok(graph) => graphs.push(json!({ "file": self.add(name, matrices::of_graph(&graph)), "settings": settings })),
                Err(error) => self.failures.push(format!("{name}: {error}")),
            }
        }
        json!({ "features": features, "network": network, "labels": labels, "graphs": graphs })
    }
}

fn to_csv<const N: usize>(header: [&str; N], lines: impl Iterator<Item = [String; N]>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for line in [header.map(String::from)].into_iter().chain(lines) {
        let cells = line.each_ref().map(|text| text_cell(text));
        writer
            .write_record(cells.iter().map(|cell| cell.as_bytes()))
            .expect("the lines have one length");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}
