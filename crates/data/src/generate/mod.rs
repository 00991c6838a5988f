//! Data sets drawn from a model. A seed gives the same bits on every machine.
//!
//! A new model is one parameter struct that implements `Model`, and one line in [`GENERATORS`].

mod lfr;
mod networks;
mod shapes;

use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use semigraph_core::parameters::{
    ParameterError, Parameters, Settings, {self},
};
use semigraph_core::{Catalogue, Features, Graph, Input, Kind};

use crate::DataSet;

/// The feature values or arcs of one draw.
const MAX_ENTRIES: f64 = 2e8;

/// Every model.
pub static GENERATORS: Catalogue<Generator> = Catalogue::new(
    "generator",
    "generate",
    &[
        kind::<networks::Clustered>(),
        kind::<lfr::Lfr>(),
        kind::<networks::ErdosRenyi>(),
        kind::<networks::WattsStrogatz>(),
        kind::<networks::BarabasiAlbert>(),
        kind::<networks::Barbell>(),
        kind::<shapes::Banana>(),
        kind::<shapes::Highleyman>(),
        kind::<shapes::Lithuanian>(),
        kind::<shapes::Gaussians>(),
    ],
);

/// A model whose parameters are not set yet.
pub type GeneratorKind = Kind<Generator>;

/// A model with every parameter settled.
#[derive(Clone)]
pub struct Generator {
    /// Every resolved parameter.
    pub settings: Settings,
    /// Roughly the feature values, or the arcs and vertices, of one draw.
    pub entries: f64,
    draw: Arc<dyn Fn(&mut Random) -> Sample + Send + Sync>,
}

trait Model: Parameters + Send + Sync + 'static {
    const NAME: &str;
    const SUMMARY: &str;

    fn entries(&self) -> f64;
    fn draw(&self, random: &mut Random) -> Sample;
}

struct Sample {
    input: Input,
    /// Empty if the model has no classes.
    classes: Vec<u32>,
}

const fn kind<M: Model>() -> GeneratorKind {
    Kind {
        name: M::NAME,
        summary: M::SUMMARY,
        about: (),
        parameters: parameters::describe::<M>,
        configure: Generator::new::<M>,
    }
}

impl Generator {
    fn new<M: Model>(given: &Settings) -> Result<Self, ParameterError> {
        let model: M = parameters::resolve(given)?;
        let entries = model.entries();
        if entries > MAX_ENTRIES {
            let problem = format!(
                "one draw has {entries:.0} values or arcs, past the limit of {MAX_ENTRIES}"
            );
            return Err(ParameterError::new("size", problem, "use a smaller `size`"));
        }
        Ok(Self {
            settings: parameters::settings_of(&model),
            entries,
            draw: Arc::new(move |random| model.draw(random)),
        })
    }

    /// One data set. Its classes, if the model has any, are named 1, 2 and so on.
    pub fn draw(&self, seed: u64) -> DataSet {
        let Sample { input, classes } = (self.draw)(&mut Random::seed_from_u64(seed));
        let count = classes.iter().max().map_or(0, |last| last + 1);
        let rows = 0..input.shape().rows;
        DataSet {
            labels: rows.map(|row| classes.get(row).copied()).collect(),
            classes: (1..=count).map(|class| class.to_string()).collect(),
            ..DataSet::unlabelled(input)
        }
    }
}

impl Sample {
    fn network(vertices: u32, edges: impl IntoIterator<Item = Edge>, classes: Vec<u32>) -> Self {
        let weighted = edges.into_iter().map(|(from, to)| (from, to, 1.0));
        let graph = Graph::undirected(vertices as usize, weighted);
        Self {
            input: Input::from(graph.expect("a model joins its own vertices")),
            classes,
        }
    }

    /// `size` rows in equal classes and random order; `point` appends the features of one.
    fn table(
        size: u32,
        class_count: u32,
        random: &mut Random,
        mut point: impl FnMut(u32, &mut Random, &mut Vec<f64>),
    ) -> Self {
        let mut classes: Vec<u32> = (0..size).map(|row| row % class_count).collect();
        classes.shuffle(random);
        let mut values = Vec::new();
        for &class in &classes {
            point(class, random, &mut values);
        }
        let features = Features::dense(classes.len(), values.len() / classes.len(), values);
        Self {
            input: Input::from(features.expect("a model draws finite rows")),
            classes,
        }
    }
}

type Edge = (u32, u32);

/// Refuses a value of `key` above the `most` that the other settings allow.
fn at_most(key: &str, value: impl Into<f64>, most: impl Into<f64>) -> Result<(), ParameterError> {
    let (value, most) = (value.into(), most.into());
    if value <= most {
        return Ok(());
    }
    let most = (most * 100.0).floor() / 100.0;
    Err(ParameterError::new(
        key,
        format!("`{key}` cannot be {value} with these settings"),
        format!("use at most {most}, or change the other settings"),
    ))
}
