//! Every method's defaults work on easy data, which here means nearly as well as the nearest label.

use std::collections::BTreeSet;

use semigraph::data::{DataSet, Shipped, draw_split};
use semigraph::experiment::{ExperimentFile, Runner, Store};
use semigraph::learn::{Explanation, Folds};
use semigraph::{Features, LabelOptions, Labelling, Report};
use semigraph_methods::CLASSIFIERS;

use crate::label::trust;

/// The points of error by which a method may trail the nearest label.
const MARGIN: f64 = 10.0;
const DRAWS: u64 = 5;

/// The shipped sets, and whether their columns are standardised.
const SHIPPED: [(&str, bool); 5] = [
    ("Iris", false),
    ("Wine", false),
    ("Wine", true),
    ("BreastCancer", false),
    ("BreastCancer", true),
];
/// The classes of the Gaussian clouds.
const CLOUDS: [u32; 2] = [2, 5];

/// Where a published rule itself falls short. Experiments must run it as it was published; `label` has
/// other defaults for all but the last.
const LIMITS_OF_THE_SOURCES: [&str; 5] = [
    // No hyperplane parts a class that lies between others.
    "tsvm on 5 clouds",
    "tsvm on Iris",
    // With binary weights, one stray edge lets a small community take a cluster.
    "modularity on Wine scaled",
    // These classes touch. The cut round five labels is lighter than that between them, and a chain of
    // nearest rows crosses over.
    "mincut on BreastCancer scaled",
    "self-training on BreastCancer scaled",
];

fn name_of((name, is_scaled): (&str, bool)) -> String {
    format!("{name}{}", if is_scaled { " scaled" } else { "" })
}

/// The methods that trail by more than the margin on a set, given the errors in the registry's order.
fn trailing(set: &str, errors: &[f64]) -> Vec<String> {
    let rows = || CLASSIFIERS.iter().map(|kind| kind.name).zip(errors);
    let (_, nearest) = rows().find(|row| row.0 == "nearest-neighbour").unwrap();
    println!("{set}: {:.0?}", rows().collect::<Vec<_>>());
    let behind = rows().filter(|row| *row.1 > nearest + MARGIN);
    behind
        .map(|(method, _)| format!("{method} on {set}"))
        .collect()
}

/// These defaults are those of the structs, and the labels are as many in each class as in the sources.
#[test]
fn the_defaults_of_experiments_work() {
    let shipped = SHIPPED.map(|set @ (name, is_scaled)| {
        let scaling = if is_scaled { "standard" } else { "none" };
        format!(
            r#"{{ name = "{}", set = "{name}", scaling = "{scaling}" }}"#,
            name_of(set)
        )
    });
    let clouds = CLOUDS.map(|classes| {
        format!(r#"{{ name = "{classes} clouds", generate = "gaussians", classes = {classes}, size = 200, separation = 5 }}"#)
    });
    let sets = [shipped.join(","), clouds.join(",")].join(",");
    let mut text =
        format!("[data]\nsets = [{sets}]\nlabelled = \"5 per class\"\nsplits = {DRAWS}\n");
    for kind in CLASSIFIERS.iter() {
        text += &format!("[[method]]\nkind = \"{}\"\n", kind.name);
    }
    let file = ExperimentFile {
        path: "easy.toml".into(),
        text,
    };
    let experiment = file.resolve(None).unwrap();
    let report = Report::new(
        Runner::new(&experiment, Store::default())
            .finish(&())
            .unwrap(),
    )
    .unwrap();
    let table = report.results().table();
    let of_set = |(column, set): (usize, &String)| {
        let errors: Vec<f64> = table
            .scores
            .iter()
            .map(|row| row[column].unwrap())
            .collect();
        trailing(set, &errors)
    };
    let found: BTreeSet<String> = table.columns.iter().enumerate().flat_map(of_set).collect();
    assert_eq!(found, LIMITS_OF_THE_SOURCES.map(String::from).into());
}

fn shipped((name, is_scaled): (&str, bool)) -> DataSet {
    let mut set = Shipped::find(name).unwrap().load();
    if is_scaled {
        let features = set.input.features().unwrap();
        let (rows, columns, mut values) = (
            features.rows(),
            features.columns(),
            features.values().to_vec(),
        );
        for column in 0..columns {
            let own = || features.values()[column..].iter().step_by(columns);
            let mean = own().sum::<f64>() / rows as f64;
            let spread = (own().map(|x| (x - mean).powi(2)).sum::<f64>() / rows as f64).sqrt();
            values[column..]
                .iter_mut()
                .step_by(columns)
                .for_each(|x| *x /= spread);
        }
        set.input = Features::dense(rows, columns, values).unwrap().into();
    }
    set
}

fn clouds(classes: u32) -> DataSet {
    let settings = serde_json::json!({ "classes": classes, "size": 200, "separation": 5 });
    let kind = semigraph::data::generate::GENERATORS
        .find("gaussians")
        .unwrap();
    (kind.configure)(settings.as_object().unwrap())
        .unwrap()
        .draw(1)
}

fn labelled_by(method: &str, truth: &DataSet, rows: &[u32]) -> Labelling {
    let options = LabelOptions {
        method: method.into(),
        folds: Folds::Skip,
        ..LabelOptions::default()
    };
    trust::label(truth, rows, &options)
}

/// The labels are drawn at random, as users have them, so that some classes get few.
#[test]
fn the_defaults_of_labelling_work() {
    let shipped = SHIPPED.map(|set| (name_of(set), shipped(set)));
    let clouds = CLOUDS.map(|classes| (format!("{classes} clouds"), clouds(classes)));
    let mut found = Vec::new();
    for (name, truth) in shipped.iter().chain(&clouds) {
        let draws = (0..DRAWS).map(|seed| draw_split(&truth.labels, 20, seed).unwrap());
        let mean = |method| {
            let errors = draws
                .clone()
                .map(|rows| trust::error(&labelled_by(method, truth, &rows), truth));
            100.0 * errors.sum::<f64>() / DRAWS as f64
        };
        let errors: Vec<f64> = CLASSIFIERS.iter().map(|kind| mean(kind.name)).collect();
        found.extend(trailing(name, &errors));
    }
    // No cut pays for itself around a class of one or two labels.
    assert_eq!(found, ["naive-bayes on 5 clouds"]);
}

/// The figures are those of an independent NumPy prototype.
#[test]
fn the_benchmark_unfolds_to_the_known_variances() {
    for (name, expected_rods, expected) in [
        ("Digit1", 5298, 50.3),
        ("USPS", 5981, 194.7),
        ("g241c", 7904, 636.5),
    ] {
        let labelling = labelled_by(
            "mvu",
            &shipped((name, false)),
            &(0..1500).step_by(50).collect::<Vec<_>>(),
        );
        let Some(Explanation::Unfolding { rods, variance }) = labelling.explanation else {
            panic!("{name} has no unfolding")
        };
        assert!(
            rods == expected_rods && (variance / expected - 1.0).abs() < 0.01,
            "{name}: {rods}, {variance}"
        );
    }
}
