//! What every method must do, checked over the registry with default parameters, so that a new
//! method is tested by being registered. Then the deterministic methods against their definitions.

mod auto;
mod awkward;
mod cancelling;
mod classifiers;
mod communities;
mod contract;
mod golden;
mod linear;
mod modularity;
mod temporal;
mod wrong_labels;

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use semigraph_core::parameters::{Settings, Value};
use semigraph_core::{Features, Graph, Input, Shape};
use semigraph_graph::{Context, GRAPHS, GraphSpec};
use semigraph_methods::{
    About, CLASSIFIERS, Classifier, ClassifierKind, Labels, MethodError, Outcome, Run,
};

/// A data set and some labels for it.
#[derive(Debug)]
struct Case {
    input: Input,
    labels: Labels,
}

impl Case {
    fn new(input: Input, classes: usize, labels: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let labels = Labels::new(input.shape().rows, classes, labels).unwrap();
        Self { input, labels }
    }

    /// A case whose row `r` is of class `r % classes`, with the first `labelled` rows labelled.
    fn cyclic(input: Input, classes: u32, labelled: u32) -> Self {
        Self::new(
            input,
            classes as usize,
            (0..labelled).map(|row| (row, row % classes)),
        )
    }

    /// Checks and prepares a method as the runner does; `graph` replaces its default graph.
    fn prepare(
        &self,
        kind: &'static ClassifierKind,
        settings: &Settings,
        graph: Option<Settings>,
    ) -> Result<Box<dyn Classifier>, MethodError> {
        let shape = self.input.shape();
        let graph = graph
            .or_else(|| default_graph(kind.about, shape))
            .map(graph_spec);
        let candidate = (kind.configure)(settings).unwrap().on(graph).unwrap();
        let cost = candidate.cost(shape, self.labels.count(), self.labels.class_count())?;
        for figure in [
            cost.prepare.bytes,
            cost.prepare.seconds,
            cost.run.bytes,
            cost.run.seconds,
        ] {
            assert!(
                figure.is_finite() && figure >= 0.0,
                "{}: {cost:?}",
                kind.name
            );
        }
        candidate.prepare(&Context::new(self.input.clone()))
    }

    /// The outcome under default parameters.
    fn try_run(&self, kind: &'static ClassifierKind, seed: u64) -> Result<Outcome, MethodError> {
        self.classify(
            &*self.prepare(kind, &Settings::new(), None)?,
            kind.name,
            seed,
        )
    }

    fn run(&self, kind: &'static ClassifierKind) -> Outcome {
        self.try_run(kind, 1)
            .unwrap_or_else(|error| panic!("{}: {error}", kind.name))
    }

    /// The outcome of a named method under the given parameters.
    fn run_with(&self, name: &str, settings: Value, graph: Option<Value>) -> Outcome {
        let kind = CLASSIFIERS.find(name).unwrap();
        let classifier = self
            .prepare(kind, &object(settings), graph.map(object))
            .unwrap();
        self.classify(&*classifier, name, 1).unwrap()
    }

    /// Runs a classifier, and checks what must hold of any outcome.
    fn classify(
        &self,
        classifier: &dyn Classifier,
        name: &str,
        seed: u64,
    ) -> Result<Outcome, MethodError> {
        let labels = &self.labels;
        let outcome = classifier.classify(Run::new(labels, seed))?;
        assert_eq!(outcome.predicted().len(), labels.row_count(), "{name}");
        for (row, class) in labels.iter() {
            assert_eq!(
                outcome.predicted()[row],
                Some(class as u32),
                "{name} changed a label"
            );
        }
        let per_class = labels.per_class();
        for (row, class) in outcome.predicted().iter().enumerate() {
            let scores = outcome.scores(row);
            assert!(
                scores.iter().all(|score| score.is_finite()),
                "{name}: {scores:?}"
            );
            let total: f64 = outcome.shares(row).sum();
            assert!(
                (total - 1.0).abs() < 1e-9,
                "{name}: shares add up to {total}"
            );
            assert!(
                class.is_none_or(|class| per_class[class as usize] > 0),
                "{name} chose a class without labels"
            );
        }
        Ok(outcome)
    }

    /// The methods that take this case: on a table all, on a network those that need no features.
    fn methods(&self) -> impl Iterator<Item = &'static ClassifierKind> {
        CLASSIFIERS.iter().filter(|kind| {
            let refusal = self.prepare(kind, &Settings::new(), None).err();
            let on_network = self.input.network().is_some();
            !(on_network && refusal == Some(semigraph_graph::GraphError::NeedsFeatures.into()))
        })
    }
}

fn usual_graph(about: &About, shape: Shape) -> Option<Settings> {
    let (kind, mut settings) = about.graph.base(shape, None).unwrap()?;
    settings.insert("kind".into(), kind.name.into());
    Some(settings)
}

/// The method's default graph, with no more neighbours than a tiny table has to offer.
fn default_graph(about: &About, shape: Shape) -> Option<Settings> {
    let mut graph = usual_graph(about, shape)?;
    if !shape.has_network() && shape.rows <= 10 {
        graph.insert("k".into(), (shape.rows - 1).max(1).into());
    }
    Some(graph)
}

fn object(value: Value) -> Settings {
    value.as_object().unwrap().clone()
}

fn graph_spec(mut settings: Settings) -> GraphSpec {
    let kind = settings.remove("kind").unwrap();
    (GRAPHS.find(kind.as_str().unwrap()).unwrap().configure)(&settings).unwrap()
}

fn random(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

fn table(columns: usize, values: Vec<f64>) -> Input {
    Input::from(Arc::new(
        Features::dense(values.len() / columns, columns, values).unwrap(),
    ))
}

fn network(vertices: usize, edges: impl IntoIterator<Item = (u32, u32, f64)>) -> Input {
    Input::from(Arc::new(Graph::undirected(vertices, edges).unwrap()))
}

fn unweighted(vertices: usize, edges: &[(u32, u32)]) -> Input {
    network(vertices, edges.iter().map(|&(from, to)| (from, to, 1.0)))
}

/// Row `r` lies in a bell-shaped cloud of unit variance, `gap` along axis `r % classes`.
fn blobs(rows: usize, classes: usize, gap: f64) -> Input {
    let mut random = random(rows as u64);
    let value = |at: usize| {
        let noise: f64 = (0..12).map(|_| random.random::<f64>() - 0.5).sum();
        noise + gap * f64::from(at % classes == at / classes % classes)
    };
    table(classes, (0..rows * classes).map(value).collect())
}

/// Vertex `v` has five edges within community `v % classes`, and every tenth vertex one to any.
fn communities(vertices: u32, classes: u32) -> Input {
    let mut random = random(vertices.into());
    let mut edges = Vec::new();
    for vertex in 0..vertices {
        for _ in 0..5 {
            let mate = random.random_range(0..vertices / classes) * classes + vertex % classes;
            edges.push((vertex, mate));
        }
        if vertex % 10 == 9 {
            edges.push((vertex, random.random_range(0..vertices)));
        }
    }
    unweighted(vertices as usize, &edges)
}

/// The share of rows `r` that got class `r % classes`.
fn cyclic_accuracy(outcome: &Outcome, classes: u32) -> f64 {
    let right = (0..)
        .zip(outcome.predicted())
        .filter(|&(row, &class)| class == Some(row % classes));
    right.count() as f64 / outcome.predicted().len() as f64
}
