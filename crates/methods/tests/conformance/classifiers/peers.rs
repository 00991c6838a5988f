//! Results of scikit-learn 1.9.1 and GraphLearning 1.7.5 on the same input. `benches/classifiers.py`
//! compares on larger data.

use serde_json::json;

use super::{assert_near, classes, iris, wrong_on_iris};
use crate::{Case, unweighted};

/// A ring of 400 vertices with chords, large enough for the iterative eigensolver.
fn ring() -> Case {
    let near = (0..400)
        .flat_map(|at| [1, 2 + at * at % 7, 9 + at % 5].map(|step| (at, (at + step) % 400)));
    let far = (0..400).step_by(3).map(|at| (at, (at * at + 17) % 400));
    let labels = [(0, 0), (30, 0), (140, 1), (170, 1), (270, 2), (330, 2)];
    Case::new(
        unweighted(400, &near.chain(far).collect::<Vec<_>>()),
        3,
        labels,
    )
}

/// `SVC(C=10)` for each class against the rest, on features scaled to a total variance of 1.
#[test]
fn svm_gives_the_outputs_of_libsvm() {
    let gaussian = [
        0.8719, -0.7536, -1.1254, -1.1351, -0.2058, 0.1745, -1.0392, -1.0632, 1.0476,
    ];
    let linear = [
        0.8169, -0.4309, -5.7785, -1.507, -1.2689, 0.2653, -2.3028, -0.0668, 1.1046,
    ];
    for (kernel, expected) in [("gaussian", gaussian), ("linear", linear)] {
        let outcome = iris().run_with("svm", json!({"kernel": kernel, "c": 10}), None);
        let scores = [20, 70, 120]
            .into_iter()
            .flat_map(|row| outcome.scores(row));
        let outputs: Vec<f64> = scores.map(|score| 2.0 * score - 1.0).collect();
        assert_near(&outputs, &expected, 2e-3);
    }
}

/// `SelfTrainingClassifier(GaussianNB(var_smoothing=0.1), threshold=0.75)`.
#[test]
fn self_training_makes_the_mistakes_of_scikit_learn() {
    let outcome = iris().run_with(
        "self-training",
        json!({"base": "naive-bayes", "batch": 1}),
        None,
    );
    let expected = [
        106, 113, 119, 121, 123, 126, 127, 133, 134, 138, 142, 146, 149,
    ];
    assert_eq!(wrong_on_iris(&outcome), expected);
}

/// `spectral_embedding(n_components=4)`, then `KNeighborsClassifier(1)`.
#[test]
fn eigenmaps_label_as_scikit_learn_does() {
    let expected = concat!(
        "00000000000000000000000000000000000000000000000000000000000000000000000000000000",
        "00000000000000000000000000000010001110111111111111111111111111111111111111111111",
        "11111111111111111111111111111111121011111212222222222222222222222222222222222222",
        "22222222222222222222222222222222222222222222222222222222222222222222222222222222",
        "22222222222222222222222222222222222002000000000000000000000000000000000000000000"
    );
    assert_eq!(
        classes(&ring().run_with("eigenmaps", json!({"dimensions": 4}), None)),
        expected
    );
}

/// `ssl.poisson_mbo(W, [0.25, 0.25, 0.5])`.
#[test]
fn poisson_mbo_labels_as_graphlearning_does() {
    let expected = concat!(
        "00000000000000000220000000000000000000000020000000000000000000000000000000000000",
        "00002000022222222222222222222222222122111111111111111111111111111111111111111111",
        "11111111111111111111111111111111111111111111111111111111212222222222222222222222",
        "22222222222222222222222222222222222222222222222222222222222222222222222222222222",
        "22222222222222222222222222222222222222222222222222222222222222202200000000000000"
    );
    assert_eq!(
        classes(&ring().run_with("poisson-mbo", json!({"shares": "1:1:2"}), None)),
        expected
    );
}

/// `LogisticRegression(C=10)` on features of total variance 1, with the propagation written out in NumPy.
#[test]
fn the_convolution_baselines_give_the_chances_of_scikit_learn() {
    let edges = (0..150).flat_map(|at| [at + 1, at * 7 + 3].map(|to| (at, to % 150, 1.0)));
    let mut case = iris();
    let network = semigraph_core::Graph::undirected(150, edges).unwrap();
    case.input =
        semigraph_core::Input::both(case.input.features().unwrap().clone(), network).unwrap();
    let cases = [
        (
            "sgc",
            json!({"steps": 0}),
            [
                0.8821, 0.1179, 0.0000, 0.0272, 0.4499, 0.5229, 0.0008, 0.1764, 0.8227,
            ],
        ),
        (
            "sgc",
            json!({}),
            [
                0.3047, 0.5802, 0.1151, 0.5143, 0.4571, 0.0286, 0.0100, 0.4492, 0.5408,
            ],
        ),
        (
            "correct-and-smooth",
            json!({}),
            [
                0.5411, 0.1253, 0.3362, 0.3911, 0.4260, 0.1856, 0.1649, 0.4145, 0.4232,
            ],
        ),
    ];
    for (kind, settings, expected) in cases {
        let outcome = case.run_with(kind, settings, None);
        let found = [20, 70, 120].map(|row| outcome.scores(row)).concat();
        assert_near(&found, &expected, 2e-3);
    }
}
