//! The public interface, as a program would use it. Its rustdoc examples cover the plain cases.

use std::assert_matches;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use semigraph::data::Shipped;
use semigraph::detectors::Multilevel;
use semigraph::experiment::{ExperimentError, ExperimentFile, Runner, Store};
use semigraph::graph::{Knn, Lnp};
use semigraph::methods::{
    About, Classifier, GraphUse, Lgc, Method, MethodError, NearestNeighbour, Outcome, Parameters,
    Particles, Registry, Run, Setup,
};
use semigraph::{
    Communities, CommunityOptions, DataSet, Features, Graph, Input, LabelError, LabelOptions,
    Labelling, Progress, Step,
};

use crate::support::{Desk, STUDY};

fn iris() -> DataSet {
    let mut set = Shipped::find("Iris").unwrap().load();
    (0..150)
        .filter(|row| row % 10 != 0)
        .for_each(|row| set.labels[row] = None);
    set
}

fn scores(options: &LabelOptions) -> Result<Vec<f64>, LabelError> {
    let labelling = Labelling::new(iris(), options)?;
    Ok(labelling
        .rows()
        .flat_map(|row| row.scores.to_vec())
        .collect())
}

fn options(method: impl Method) -> LabelOptions {
    LabelOptions {
        method: method.into(),
        ..LabelOptions::default()
    }
}

#[test]
fn a_typed_method_is_the_named_one() {
    let typed = LabelOptions {
        graph: Some(
            Knn {
                k: 7,
                connect: true,
                ..Knn::default()
            }
            .into(),
        ),
        ..options(Lgc {
            alpha: 0.8,
            ..Lgc::default()
        })
    };
    let named = LabelOptions {
        method: "lgc".into(),
        settings: ["alpha=0.8", "k=7"]
            .map(|text| text.parse().unwrap())
            .into(),
        ..LabelOptions::default()
    };
    assert_eq!(scores(&typed).unwrap(), scores(&named).unwrap());
    assert_ne!(
        scores(&typed).unwrap(),
        scores(&options(Lgc::default())).unwrap()
    );
}

#[test]
fn typed_values_are_checked_like_written_ones() {
    let lgc = |alpha| {
        options(Lgc {
            alpha,
            ..Lgc::default()
        })
    };
    let on = |graph, options| LabelOptions {
        graph: Some(graph),
        ..options
    };
    let endless = Particles {
        tolerance: Some(f64::NAN),
        ..Particles::default()
    };
    for (options, cause) in [
        (lgc(1.0), "`alpha` cannot be 1"),
        (lgc(f64::NAN), "`alpha` is NaN"),
        (options(endless), "`tolerance` is NaN"),
        (
            on(
                Knn {
                    k: 0,
                    ..Knn::default()
                }
                .into(),
                lgc(0.5),
            ),
            "`k` cannot be 0",
        ),
        (
            on(Lnp::default().into(), lgc(0.5)),
            "needs an undirected graph",
        ),
        (
            on(Knn::default().into(), options(NearestNeighbour::default())),
            "takes no graph",
        ),
    ] {
        let error = scores(&options).unwrap_err().to_string();
        assert!(error.contains(cause) && !error.contains("--"), "{error}");
    }
}

#[test]
fn data_from_memory_is_checked_and_its_classes_sorted() {
    let table = || Features::from_rows([[0.0], [1.0], [2.0]]).unwrap();
    let set = DataSet::new(table(), [Some(10), None, Some(9)]).unwrap();
    assert_eq!(
        (set.labels, set.classes),
        (vec![Some(1), None, Some(0)], vec!["9".into(), "10".into()])
    );
    assert!(
        DataSet::new(table(), [Some("a")])
            .unwrap_err()
            .to_string()
            .contains("1 label for 3 rows")
    );
    assert!(
        Features::from_rows([&[0.0][..], &[1.0, 2.0]])
            .unwrap_err()
            .to_string()
            .contains("row 2 has 2")
    );
    assert!(Input::both(table(), Graph::undirected(2, []).unwrap()).is_err());
}

/// The features pair rows 0 and 2; the network pairs rows 0 and 3.
#[test]
fn with_features_and_a_network_each_method_uses_what_it_can() {
    let features = Features::from_rows([[0.0], [9.0], [0.1], [9.1]]).unwrap();
    let network = Graph::undirected(4, [(0, 3, 1.0), (1, 2, 1.0)]).unwrap();
    let input = Input::both(features, network).unwrap();
    let set = DataSet::new(input, [Some("a"), Some("b"), None, None]).unwrap();
    let class_of_row_2 =
        |options: &LabelOptions| Labelling::new(set.clone(), options).unwrap().row(2).class;
    assert_eq!(class_of_row_2(&options(Lgc::default())), Some(1));
    assert_eq!(
        class_of_row_2(&options(NearestNeighbour::default())),
        Some(0)
    );
    let on_features = LabelOptions {
        graph: Some(
            Knn {
                k: 1,
                ..Knn::default()
            }
            .into(),
        ),
        ..options(Lgc::default())
    };
    assert_eq!(class_of_row_2(&on_features), Some(0));
    assert!(class_of_row_2(&LabelOptions::default()).is_some());

    let typed = CommunityOptions {
        method: Multilevel::default().into(),
        count: Some(2),
        ..CommunityOptions::default()
    };
    let found = Communities::new(set, &typed).unwrap();
    assert_eq!(
        found.partition.communities()[0],
        found.partition.communities()[3]
    );
}

/// Gives every row the same score for one class.
#[derive(Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(default)]
struct Constant {
    class: usize,
}

impl Parameters for Constant {}

impl Method for Constant {
    const ABOUT: About = About {
        name: "constant",
        graph: GraphUse::None,
        ..About::DEFAULT
    };

    fn prepare(&self, _: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        Ok(Box::new(Self { class: self.class }))
    }
}

impl Classifier for Constant {
    fn classify(&self, Run { labels, .. }: Run<'_>) -> Result<Outcome, MethodError> {
        let row = (0..3).map(|class| f64::from(class == self.class));
        Outcome::new(row.cycle().take(3 * labels.row_count()).collect(), labels)
    }
}

#[test]
fn a_caller_s_method_labels_and_is_a_row() {
    let labelling = Labelling::new(iris(), &options(Constant { class: 2 })).unwrap();
    assert_eq!(labelling.facts.predicted, [0, 0, 135]);

    let text = r#"
        data = { sets = ["Iris", "Karate"], labelled = "2 per class" }
        method = [{ kind = "constant", class = [0, 1] }]
    "#;
    let file = ExperimentFile {
        path: "mine.toml".into(),
        text: text.into(),
    };
    assert!(file.resolve(None).is_err());
    let registry = Registry::default().with::<Constant>().unwrap();
    let experiment = file.resolve_with(&registry, None).unwrap();
    let results = Runner::new(&experiment, Store::default())
        .finish(&())
        .unwrap()
        .results;
    assert_eq!(results.table().scores, [[Some(66.6667), None]]);
    assert!(
        format!("{:?}", results.rows[0].cells[1]).contains("102 scores for 34 rows and 2 classes")
    );
    assert!(
        registry
            .with::<Lgc>()
            .unwrap_err()
            .to_string()
            .contains("already")
    );
}

/// Cancels once this many runs have ended.
#[derive(Default)]
struct After {
    limit: u64,
    runs: AtomicU64,
    shares: Mutex<Vec<f64>>,
}

impl Progress for After {
    fn advance(&self, share: f64) {
        self.shares.lock().unwrap().push(share);
    }

    fn count_runs(&self, runs: u64) {
        self.runs.fetch_add(runs, Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.runs.load(Ordering::Relaxed) >= self.limit
    }
}

#[test]
fn a_cancelled_experiment_keeps_its_trials_and_resumes() {
    let desk = Desk::with(STUDY);
    let experiment = ExperimentFile::open(&desk.path("study.toml"))
        .unwrap()
        .resolve(None)
        .unwrap();
    let runner = || Runner::new(&experiment, Store::open(&desk.path("out")).unwrap());
    let all = runner().forecast().unwrap().missing;

    let impatient = After {
        limit: 5,
        ..After::default()
    };
    assert_matches!(
        runner().finish(&impatient),
        Err(ExperimentError::Cancelled(_))
    );
    let left = runner().forecast().unwrap().missing;
    assert!(left > 0 && left <= all - 5, "{left} of {all}");

    let patient = After {
        limit: u64::MAX,
        ..After::default()
    };
    let resumed = runner().finish(&patient).unwrap().results;
    assert_eq!(
        resumed,
        Runner::new(&experiment, Store::default())
            .finish(&())
            .unwrap()
            .results
    );
    let shares = patient.shares.into_inner().unwrap();
    assert!(
        shares.is_sorted() && shares[shares.len() - 1] > 0.99,
        "{shares:?}"
    );
}

#[test]
fn communities_report_their_steps_and_can_be_cancelled() {
    #[derive(Default)]
    struct Steps(Mutex<Vec<String>>);
    impl Progress for Steps {
        fn begin(&self, step: Step<'_>) {
            self.0.lock().unwrap().push(format!("{step:?}"));
        }
    }
    let (club, steps) = (Shipped::find("Karate").unwrap().load(), Steps::default());
    let find =
        |progress| Communities::with_progress(club.clone(), &CommunityOptions::default(), progress);
    find(&steps).unwrap();
    assert!(steps.0.lock().unwrap()[1].contains("multilevel"));
    let at_once = After::default();
    assert_matches!(
        Communities::with_progress(club.clone(), &CommunityOptions::default(), &at_once),
        Err(LabelError::Cancelled(_))
    );
}
