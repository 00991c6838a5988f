//! Prints the nanoseconds per step of the particle models on one thread, over a grid of sizes.
//! Runs come in batches, as in an experiment.
//!
//! Arguments name the data to run, as in `cargo bench --bench particles -- g241c Letter`.

use std::error::Error;
use std::time::Instant;

use semigraph_core::parameters::Settings;
use semigraph_data::generate::GENERATORS;
use semigraph_data::{DataSet, Shipped, draw_split};
use semigraph_graph::{Context, GraphSpec, Knn, Weights};
use semigraph_methods::{CLASSIFIERS, Classifier, Labels, MethodError, Run};
use serde_json::{Value, json};

type Fallible<T> = Result<T, Box<dyn Error>>;

/// The data, its numbers of particles, and the steps per vertex of a run.
const GRID: [(&str, &[usize], u32); 6] = [
    ("Digit1", &[10, 100], 400),
    ("Text", &[10, 100], 400),
    ("g241c", &[10, 100], 400),
    ("Letter", &[26, 2000], 100),
    ("barabasi-albert", &[10, 2000], 20),
    ("gaussians", &[10, 200, 2000], 4),
];
/// The printed model keeps a count for each vertex and particle; more than this many are skipped.
const MOST_COUNTS: usize = 500_000_000;
/// The fastest of this many timings counts, since other work can only slow one down.
const TIMINGS: usize = 3;

fn main() -> Fallible<()> {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    println!(
        "{:16}{:>4}{:>11}{:>12}{:>12}{:>12}",
        "ns per step", "k", "particles", "as printed", "team, home", "pcc"
    );
    for (name, particles, visits) in GRID {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            for k in [3, 10, 30] {
                print_lines(name, k, particles, visits)?;
            }
        }
    }
    Ok(())
}

fn print_lines(name: &str, k: usize, particles: &[usize], visits: u32) -> Fallible<()> {
    let data = load(name, k)?;
    let graph = match data.input.features() {
        Some(_) => GraphSpec::Knn(Knn {
            k,
            weights: Weights::Binary,
            ..Knn::default()
        }),
        None => GraphSpec::Given,
    };
    let context = Context::new(data.input.clone());
    let prepare = |kind, parameters: Value| -> Fallible<_> {
        let candidate =
            (CLASSIFIERS.find(kind)?.configure)(&settings(&parameters))?.on(Some(graph.clone()))?;
        Ok(candidate.prepare(&context)?)
    };
    let printed = json!({
        "lambda": 0.6, "delta": 0.07, "domination": "particle", "reanimation": "territory", "visits": visits
    });
    let models = [
        prepare("particles", printed)?,
        prepare("particles", json!({ "visits": visits }))?,
        prepare("pcc", json!({ "visits": visits }))?,
    ];
    // A network without classes gets four arbitrary ones.
    let class_of = |(row, class): (u32, &Option<u32>)| class.or(Some(row % 4));
    let truth: Vec<_> = (0..).zip(&data.labels).map(class_of).collect();
    let classes = truth.iter().flatten().max().map_or(0, |last| last + 1) as usize;
    for &count in particles {
        let rows = draw_split(&truth, count, 1)?;
        let pairs = rows
            .iter()
            .filter_map(|&row| Some((row, truth[row as usize]?)));
        let labels = Labels::new(truth.len(), classes, pairs)?;
        print!("{name:16}{k:4}{count:11}");
        for (place, model) in models.iter().enumerate() {
            match place == 0 && count * truth.len() > MOST_COUNTS {
                true => print!("{:12}", ""),
                false => print!("{:12.1}", time_step(&**model, &labels)?),
            }
        }
        println!();
    }
    Ok(())
}

/// Each new vertex of the scale-free network brings `k` edges.
fn load(name: &str, k: usize) -> Fallible<DataSet> {
    if let Some(shipped) = Shipped::find(name) {
        return Ok(shipped.load());
    }
    let parameters = match name {
        "gaussians" => json!({ "size": 1_000_000, "dimensions": 3 }),
        _ => json!({ "size": 100_000, "links": k }),
    };
    Ok((GENERATORS.find(name)?.configure)(&settings(&parameters))?.draw(1))
}

fn time_step(classifier: &dyn Classifier, labels: &Labels) -> Result<f64, MethodError> {
    let seeds = 1..=classifier.batch_size() as u64;
    let runs: Vec<_> = seeds.map(|seed| Run::new(labels, seed)).collect();
    let mut fastest = f64::INFINITY;
    for _ in 0..TIMINGS {
        let began = Instant::now();
        let mut iterations = 0;
        for outcome in classifier.classify_batch(&runs) {
            iterations += outcome?.iterations;
        }
        let steps = iterations as f64 * labels.count() as f64;
        fastest = fastest.min(began.elapsed().as_secs_f64() * 1e9 / steps);
    }
    Ok(fastest)
}

fn settings(table: &Value) -> Settings {
    table.as_object().cloned().unwrap_or_default()
}
