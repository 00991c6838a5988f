//! The promises of `Method` and `Classifier` on ordinary data.

use semigraph_core::parameters::Settings;
use semigraph_methods::{CLASSIFIERS, Labels, Run, Stop};

use crate::{Case, blobs, communities, cyclic_accuracy};

/// Classes that overlap, so that differences between runs show.
fn overlapping() -> Case {
    Case::cyclic(blobs(150, 3, 2.0), 3, 12)
}

#[test]
fn easy_classes_are_separated() {
    for classes in [2, 5] {
        for input in [
            blobs(40 * classes as usize, classes as usize, 7.0),
            communities(40 * classes, classes),
        ] {
            let case = Case::cyclic(input, classes, 4 * classes);
            for kind in case.methods() {
                let (name, outcome) = (kind.name, case.run(kind));
                let accuracy = cyclic_accuracy(&outcome, classes);
                assert!(
                    accuracy >= 0.9,
                    "{name}: {accuracy} with {classes} classes on {:?}",
                    case.input.shape()
                );
                assert_ne!(outcome.stop, Stop::NotConverged, "{name}");
            }
        }
    }
}

#[test]
fn a_run_does_not_depend_on_earlier_runs_or_on_its_batch() {
    let case = overlapping();
    let others = [6, 30].map(|labelled| Case::cyclic(case.input.clone(), 3, labelled).labels);
    let runs = [
        (&case.labels, 1),
        (&others[0], 1),
        (&case.labels, 2),
        (&others[1], 3),
        (&case.labels, 1),
    ]
    .map(|(labels, seed)| Run::new(labels, seed));
    for kind in CLASSIFIERS.iter() {
        let prepare = || case.prepare(kind, &Settings::new(), None).unwrap();
        let (name, used) = (kind.name, prepare());
        let fresh = runs.map(|run| prepare().classify(run));
        assert!(fresh.iter().all(Result::is_ok), "{name}");
        assert!(
            runs.map(|run| used.classify(run)) == fresh,
            "{name} on repeat"
        );
        assert!(used.batch_size() >= 1, "{name}");
        assert!(used.classify_batch(&runs) == fresh, "{name} in a batch");
    }
}

/// The sizes take the linear methods down the iterative route.
#[test]
fn the_classifier_for_folds_agrees_with_plain_runs() {
    let cases = [
        (blobs(1500, 3, 2.0), 60),
        (communities(3000, 3), 60),
        (communities(3000, 3), 1500),
    ];
    for (input, labelled) in cases {
        let case = Case::cyclic(input.clone(), 3, labelled);
        let fold = Case::cyclic(input, 3, labelled / 5 * 4).labels;
        for name in ["label-propagation", "lgc", "poisson"] {
            let kind = CLASSIFIERS.find(name).unwrap();
            let plain = case.prepare(kind, &Settings::new(), None).unwrap();
            let quick = plain.for_folds(case.labels.rows(), &()).unwrap();
            let both =
                |labels| [&plain, &quick].map(|each| each.classify(Run::new(labels, 1)).unwrap());
            let [expected, found] = both(&case.labels);
            assert!(expected == found, "{name}");
            let [expected, found] = both(&fold);
            for row in fold.count()..case.labels.count() {
                for (expected, found) in expected.shares(row).zip(found.shares(row)) {
                    assert!(
                        (expected - found).abs() < 0.01,
                        "{name}: {found} is not {expected}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let pools = [1, 2, 7].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    });
    // The network is large enough for a solve to be split among the threads.
    for input in [blobs(600, 3, 2.0), communities(4500, 3)] {
        let case = Case::cyclic(input, 3, 60);
        for kind in case.methods() {
            let [one, two, seven] = pools.each_ref().map(|pool| pool.install(|| case.run(kind)));
            assert!(one == two && one == seven, "{}", kind.name);
        }
    }
}

#[test]
fn the_seed_matters_only_to_stochastic_methods() {
    let case = overlapping();
    for kind in CLASSIFIERS.iter() {
        let [first, second] = [1, 2].map(|seed| case.try_run(kind, seed).unwrap());
        // A stochastic method may hand the work to a deterministic one, and then says so.
        let delegated = kind.about.stochastic && first.explanation.is_some();
        assert!(
            delegated || (first != second) == kind.about.stochastic,
            "{}",
            kind.name
        );
    }
}

#[test]
fn renaming_the_classes_renames_the_result() {
    let rename = |class: u32| (class + 1) % 3;
    let case = overlapping();
    let renamed = case
        .labels
        .iter()
        .map(|(row, class)| (row as u32, rename(class as u32)));
    let renamed = Case {
        input: case.input.clone(),
        labels: Labels::new(150, 3, renamed).unwrap(),
    };
    // A stochastic method may draw its random numbers in the order of the classes.
    for kind in CLASSIFIERS.iter().filter(|kind| !kind.about.stochastic) {
        let expected: Vec<_> = case
            .run(kind)
            .predicted()
            .iter()
            .map(|class| class.map(rename))
            .collect();
        assert_eq!(renamed.run(kind).predicted(), expected, "{}", kind.name);
    }
}

#[test]
fn methods_and_their_parameters_are_documented() {
    for kind in CLASSIFIERS.iter() {
        let about = kind.about;
        let namesakes = CLASSIFIERS
            .iter()
            .filter(|other| other.about.name == about.name);
        assert_eq!(namesakes.count(), 1, "{} is taken", about.name);
        for sentence in [about.summary, about.assumes, about.cost] {
            assert!(sentence.ends_with('.'), "{}: {sentence:?}", about.name);
        }
        assert!(!about.source.is_empty(), "{}", about.name);
        for parameter in (kind.parameters)() {
            assert!(
                parameter.help.ends_with('.'),
                "{}: {parameter:?}",
                about.name
            );
            if let Some(default) = &parameter.default {
                parameter.domain.check(&parameter.key, default).unwrap();
            }
        }
    }
}
