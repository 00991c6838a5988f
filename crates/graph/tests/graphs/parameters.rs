use semigraph_graph::GRAPHS;
use serde_json::json;

use crate::configure;

#[test]
fn settings_list_the_defaults_and_configure_the_same_graph() {
    let settings = configure("knn", json!({})).unwrap().settings();
    let expected = json!({"kind": "knn", "k": 10, "symmetry": "union", "weights": "local",
        "metric": "euclidean", "search": "auto", "connect": false});
    assert_eq!(json!(settings), expected);
    for kind in GRAPHS.iter() {
        let given = if kind.name == "epsilon" {
            json!({"radius": 1})
        } else {
            json!({})
        };
        let spec = configure(kind.name, given).unwrap();
        let mut settings = spec.settings();
        assert_eq!(settings.shift_remove("kind"), Some(kind.name.into()));
        assert_eq!((kind.configure)(&settings), Ok(spec));
        assert!((kind.parameters)().iter().all(|key| !key.help.is_empty()));
    }
}

#[test]
fn keys_without_effect_are_cleared() {
    let same = |a, b| assert_eq!(configure("knn", a).unwrap(), configure("knn", b).unwrap());
    same(
        json!({"weights": "binary", "sigma": 2}),
        json!({"weights": "binary"}),
    );
    same(json!({"p": 3}), json!({}));
    same(
        json!({"metric": "minkowski", "p": 1}),
        json!({"metric": "manhattan"}),
    );
}

#[test]
fn mistakes_name_their_key() {
    for (kind, settings, key) in [
        ("rbf", json!({"sigma": 1, "scale": 1}), "scale"),
        ("rbf", json!({"sigma": 0}), "sigma"),
        ("knn", json!({"k": 0}), "k"),
        ("knn", json!({"metric": "minkowski"}), "metric"),
        ("knn", json!({"metric": "cosin"}), "metric"),
        ("lnp", json!({"ridge": 0}), "ridge"),
        ("epsilon", json!({}), "radius"),
        ("given", json!({"k": 3}), "k"),
        ("kn", json!({}), "kind"),
    ] {
        assert_eq!(configure(kind, settings).unwrap_err().key, key);
    }
}
