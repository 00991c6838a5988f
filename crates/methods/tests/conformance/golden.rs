//! Stored trials are keyed by a version, so output must not change while its version stays.
//!
//! `golden.txt` holds a name, a version and a digest of output per line. After raising a version or
//! adding a method, run `UPDATE_GOLDEN=1 cargo test -p semigraph-methods golden`.

use blake3::Hasher;
use semigraph_graph::{Context, GRAPHS, GraphSpec};
use semigraph_methods::{CLASSIFIERS, ClassifierKind, DETECTORS};
use serde_json::json;

use crate::{Case, blobs, communities, graph_spec, object};

const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance/golden.txt");

#[test]
fn output_changes_only_with_its_version() {
    let methods = CLASSIFIERS
        .iter()
        .map(|kind| (kind.name, kind.about.version, method_digest(kind)));
    let names: Vec<String> = DETECTORS
        .iter()
        .map(|kind| format!("communities/{}", kind.name))
        .collect();
    let detectors = (DETECTORS.iter().zip(&names)).map(|(kind, name)| {
        (
            name.as_str(),
            kind.about.version,
            crate::communities::digest(kind),
        )
    });
    let graphs = ("graphs", GraphSpec::VERSION, graphs_digest());
    let stored = std::fs::read_to_string(TABLE).unwrap();
    let mut current = Vec::new();
    for (name, version, digest) in methods.chain(detectors).chain([graphs]) {
        let key = format!("{name} {version} ");
        let line = format!("{key}{}", &digest.finalize().to_hex()[..16]);
        let known = stored.lines().find(|line| line.starts_with(&key));
        assert!(
            known.is_none_or(|known| known == line),
            "the output of `{name}` changed: raise its version, then rerun with UPDATE_GOLDEN=1"
        );
        current.push(line);
    }
    current.sort();
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        std::fs::write(TABLE, current.join("\n") + "\n").unwrap();
    } else {
        assert_eq!(
            stored.lines().collect::<Vec<_>>(),
            current,
            "rerun with UPDATE_GOLDEN=1"
        );
    }
}

fn method_digest(kind: &'static ClassifierKind) -> Hasher {
    let mut digest = Hasher::new();
    // The smaller table is solved directly and the larger by iteration.
    for input in [blobs(60, 3, 2.0), blobs(1200, 3, 2.0), communities(90, 3)] {
        let case = Case::cyclic(input, 3, 10);
        // A method that needs features refuses the network.
        let Ok(outcome) = case.try_run(kind, 1) else {
            continue;
        };
        for class in outcome.predicted() {
            digest.update(&class.unwrap_or(u32::MAX).to_le_bytes());
        }
        let rows = outcome.predicted().len();
        let shares = (0..rows).flat_map(|row| outcome.shares(row));
        if kind.about.exact {
            shares.for_each(|share| add(&mut digest, share, true));
        } else {
            // Among thousands of rounded shares, one would lie on a boundary that last bits can cross.
            let squares: f64 = shares.map(|share| share * share).sum();
            add(&mut digest, squares / rows as f64, false);
        }
    }
    digest
}

fn graphs_digest() -> Hasher {
    let specs = [
        json!({"kind": "knn"}),
        json!({"kind": "knn", "k": 2, "symmetry": "mutual", "weights": "binary", "connect": true}),
        json!({"kind": "knn", "weights": "gaussian", "scale": 2, "metric": "cosine"}),
        json!({"kind": "epsilon", "radius": 1.5, "metric": "manhattan"}),
        json!({"kind": "rbf", "scale": 0.5}),
        json!({"kind": "lnp"}),
    ];
    for kind in GRAPHS.iter().filter(|kind| kind.name != "given") {
        assert!(
            specs.iter().any(|spec| spec["kind"] == kind.name),
            "add `{}` to these graphs",
            kind.name
        );
    }
    let (context, mut digest) = (Context::new(blobs(90, 3, 2.0)), Hasher::new());
    for spec in specs.map(object).map(graph_spec) {
        let graph = context.graph(&spec).unwrap();
        for (target, weight) in (0..graph.vertices()).flat_map(|vertex| graph.arcs_of(vertex)) {
            digest.update(&(target as u32).to_le_bytes());
            add(&mut digest, weight, true);
        }
    }
    digest
}

/// Adds a number's bits, or only three decimals where the last bits depend on the CPU.
fn add(digest: &mut Hasher, number: f64, exact: bool) {
    let bits = if exact {
        number.to_bits()
    } else {
        (number * 1e3).round() as u64
    };
    digest.update(&bits.to_le_bytes());
}
