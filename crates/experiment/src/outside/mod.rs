//! A user's own method, which runs in other processes. `docs/own-methods.md` has the protocol.

mod cleanup;
mod pool;
mod process;
mod program;
mod reply;
mod sources;

use std::sync::Arc;

use semigraph_core::parameters::{Settings, Value};
use semigraph_core::{Cost, Features, Graph, Progress, Shape};
use semigraph_graph::{Context, GraphSpec};
use semigraph_learn::Digest;
use semigraph_methods::{MethodCost, MethodError, Run};
use serde_json::json;

pub(crate) use self::pool::Workers;
pub(crate) use self::program::{COMMAND, PYTHON, Program};
use self::reply::Reply;
pub(crate) use self::sources::{Sources, local_module};
use crate::matrices;
use crate::scoring::Prediction;

/// An interpreter with its numerical libraries.
const WORKER_BYTES: f64 = 150e6;
/// Nothing is known of a run's time; this only weighs it against other rows.
const SECONDS_PER_ROW: f64 = 2e-5;

/// A program with its parameters set.
#[derive(Debug, Clone)]
pub(crate) struct OutsideSpec {
    pub program: Arc<Program>,
    pub parameters: Settings,
    pub graph: Option<GraphSpec>,
}

/// Such a candidate on one data set.
pub(crate) struct Outside<'a> {
    spec: &'a OutsideSpec,
    workers: &'a Workers,
    features: Option<Arc<Features>>,
    graph: Option<Arc<Graph>>,
    /// Covers the input.
    input: Digest,
}

impl OutsideSpec {
    /// Those of the graph come first, as for any method.
    pub fn settings(&self) -> Settings {
        let of_graph = self.graph.iter().flat_map(GraphSpec::settings);
        let of_graph = of_graph.map(|(key, value)| (format!("graph.{key}"), value));
        of_graph.chain(self.parameters.clone()).collect()
    }

    pub fn cost(&self, shape: Shape) -> Result<MethodCost, MethodError> {
        if self.program.supervised && !shape.has_features() {
            let problem = "a supervised estimator needs features, and this is a network";
            return Err(MethodError::Unsuitable(problem.into()));
        }
        self.graph
            .iter()
            .try_for_each(|graph| graph.check_size(shape))?;
        let run = Cost {
            bytes: WORKER_BYTES + 3.0 * shape.bytes(),
            seconds: SECONDS_PER_ROW * shape.rows as f64,
        };
        Ok(MethodCost {
            run,
            ..MethodCost::default()
        })
    }

    /// Builds the graph; `input` is the digest of the context's input.
    pub fn prepare<'a>(
        &'a self,
        context: &Context,
        input: Digest,
        workers: &'a Workers,
    ) -> Result<Outside<'a>, MethodError> {
        let graph = self.graph.as_ref().map(|spec| context.graph(spec));
        Ok(Outside {
            spec: self,
            workers,
            features: context.input().features().cloned(),
            graph: graph.transpose()?,
            input,
        })
    }
}

impl Outside<'_> {
    /// Of the truth, only the labels of `run` leave this process.
    pub fn classify(&self, run: Run<'_>) -> Result<Prediction, String> {
        let Self {
            spec,
            workers,
            input,
            ..
        } = *self;
        let features = self.features.as_ref().map(|features| {
            let name = format!("{input}.{}", matrices::extension(features));
            workers.file(&name, || matrices::of_features(features))
        });
        let graph = self
            .graph
            .as_ref()
            .zip(spec.graph.as_ref())
            .map(|(graph, recipe)| {
                let recipe = Digest::of(&[Value::from(recipe.settings()).to_string().as_bytes()]);
                workers.file(&format!("{input}-{recipe}.mtx"), || {
                    matrices::of_graph(graph)
                })
            });
        // The files stay for as long as these are held.
        let files = [features.transpose()?, graph.transpose()?];
        let [features, graph] = files
            .each_ref()
            .map(|file| Some(file.as_ref()?.to_string_lossy()));
        let mut labels = vec![-1; run.labels.row_count()];
        for (row, class) in run.labels.iter() {
            labels[row] = class as i64;
        }
        let request = json!({
            "features": features,
            "graph": graph,
            "classes": run.labels.class_count(),
            "labels": labels,
            "parameters": spec.parameters,
            // R's seeds are signed 32-bit integers.
            "seed": run.seed >> 33,
        });
        self.ask(request, run.progress)?.prediction(run.labels)
    }

    /// A worker that has failed to give one answer to one request is not used again.
    fn ask(&self, mut request: Value, progress: &dyn Progress) -> Result<Reply, String> {
        let program = &self.spec.program;
        let mut worker = self.workers.take(program)?;
        let id = worker.asked() + 1;
        request["id"] = id.into();
        let answer = worker.ask(format!("{request}\n"), program.timeout, progress)?;
        let reply = Reply::parse(&answer, id)?;
        self.workers.put_back(program, worker);
        Ok(reply)
    }
}
