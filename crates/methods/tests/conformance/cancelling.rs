//! Long work asks again and again whether to go on, and stops when told to.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use semigraph_core::{Cancelled, Progress};
use semigraph_graph::{Context, Metric, Search};
use semigraph_methods::{CLASSIFIERS, DETECTORS, Run};
use serde_json::json;

use crate::{Case, blobs, communities, default_graph, graph_spec, object};

/// Cancels once it has been asked a few times, so that a single check at the start cannot pass.
#[derive(Default)]
struct Impatient(AtomicUsize);

impl Progress for Impatient {
    fn is_cancelled(&self) -> bool {
        self.0.fetch_add(1, Ordering::Relaxed) >= 3
    }
}

fn is_cancelled<T>(work: impl FnOnce(&dyn Progress) -> T) -> bool {
    Cancelled::catch::<T, Cancelled>(|| Ok(work(&Impatient::default()))).is_err()
}

#[test]
fn iterating_classifiers_stop_in_the_middle_of_a_run() {
    let case = Case::cyclic(blobs(1200, 3, 2.0), 3, 12);
    // These would take hours.
    let endless = ["particles", "pcc", "pcc-fuzzy", "pcc-noise"]
        .map(|name| (name, json!({"visits": 1_000_000_000})));
    let others = "auto lgc label-propagation lnp poisson poisson-mbo quadratic-criterion mincut modularity \
        d-walks markov-walks tsvm svm gaussian-mixture naive-bayes data-dependent harmonic-mixing";
    let others = others.split(' ').map(|name| (name, json!({})));
    for (name, settings) in endless.into_iter().chain(others) {
        let kind = CLASSIFIERS.find(name).unwrap();
        let classifier = case.prepare(kind, &object(settings), None).unwrap();
        let run = Run::new(&case.labels, 1);
        assert!(
            is_cancelled(|progress| classifier.classify(Run { progress, ..run })),
            "{name}"
        );
    }
}

#[test]
fn factorisations_and_eigenvectors_stop_while_they_are_prepared() {
    for (name, vertices) in [("lgc", 400), ("eigenmaps", 1200), ("auto", 1200)] {
        let (kind, input) = (CLASSIFIERS.find(name).unwrap(), communities(vertices, 3));
        let graph = default_graph(kind.about, input.shape()).map(graph_spec);
        let method = (kind.configure)(&object(json!({})))
            .unwrap()
            .on(graph)
            .unwrap();
        assert!(
            is_cancelled(|progress| method.prepare(&Context::new(input).with_progress(progress))),
            "{name}"
        );
    }
}

/// Cancels once the work is half done.
#[derive(Default)]
struct Halfway(AtomicBool);

impl Progress for Halfway {
    fn advance(&self, share: f64) {
        self.0.store((0.5..0.6).contains(&share), Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[test]
fn unfolding_tells_its_progress_and_stops_halfway() {
    let (input, progress) = (blobs(300, 3, 2.0), Halfway::default());
    let method = (CLASSIFIERS.find("mvu").unwrap().configure)(&object(json!({}))).unwrap();
    let context = Context::new(input);
    // The search for neighbours has shares of its own.
    context
        .neighbours(Metric::EUCLIDEAN, Search::Auto, 3)
        .unwrap();
    let context = context.with_progress(&progress);
    assert!(Cancelled::catch::<_, Cancelled>(|| Ok(method.prepare(&context))).is_err());
}

#[test]
fn every_detector_stops() {
    let context = Context::new(communities(300, 3));
    for kind in DETECTORS.iter() {
        let graph = default_graph(kind.about, context.input().shape()).map(graph_spec);
        let method = (kind.configure)(&object(json!({})))
            .unwrap()
            .on(graph)
            .unwrap();
        let detector = method.prepare(&context).unwrap();
        assert!(
            is_cancelled(|progress| detector.detect(Some(3), 1, progress)),
            "{}",
            kind.name
        );
        assert!(is_cancelled(|progress| detector.rewiring(1, progress)));
    }
}
