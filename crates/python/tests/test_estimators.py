"""The estimators as scikit-learn's users meet them."""

import inspect
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import semigraph
from semigraph._registry import stubs
from sklearn import semi_supervised
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

X, TRUTH = load_iris(return_X_y=True)
Y = np.where(np.arange(150) % 10 == 0, TRUTH, -1)

EXPECTED_FAILURES = {
    "check_classifiers_classes": "It uses -1 as a class, which here means unlabelled. "
    "scikit-learn excuses its own semi-supervised estimators from that part by name.",
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "kind", [*semigraph.estimators().values(), semigraph.LabelSpreading]
)
def test_the_checks_of_scikit_learn_pass(kind: type[semigraph.Estimator]) -> None:
    results = check_estimator(
        kind(), expected_failed_checks=EXPECTED_FAILURES, on_fail=None
    )
    failed = {
        it["check_name"]: repr(it["exception"])
        for it in results
        if it["status"] == "failed"
    }
    assert not failed
    assert sum(it["status"] == "passed" for it in results) > 45


def test_the_stubs_are_current() -> None:
    path = Path(semigraph.__file__).with_name("_generated.pyi")
    assert path.read_text(encoding="utf-8") == stubs(), "run `just reference`"


def test_an_estimator_has_its_methods_signature_and_manual() -> None:
    parameters = inspect.signature(semigraph.Lnp).parameters
    assert list(parameters)[:3] == ["alpha", "class_mass", "graph"]
    assert (parameters["alpha"].default, parameters["alpha"].annotation) == (
        0.8,
        "float",
    )
    manual = inspect.getdoc(semigraph.Lnp) or ""
    assert "\nalpha : float, default=0.8\n" in manual and "\ntransduction_ : " in manual
    assert repr(semigraph.Particles(lambda_=0.3)) == "Particles(lambda_=0.3)"


def test_parameters_reach_the_method_and_its_graph() -> None:
    model = semigraph.Lgc(alpha=np.float64(0.9), graph={"kind": "knn", "k": 7}).fit(
        X, Y
    )
    assert (model.settings_["alpha"], model.settings_["graph.k"]) == (0.9, 7)
    assert semigraph.Poisson().fit(X, Y).settings_["leak"] == 0.05
    assert semigraph.Modularity(pool=True).fit(X, Y).settings_["pool"] is True
    assert semigraph.Poisson(leak=0.0).fit(X, Y).settings_["leak"] == 0


def test_a_pipeline_is_searched_cloned_and_pickled() -> None:
    pipeline = make_pipeline(StandardScaler(), semigraph.Lgc())
    search = GridSearchCV(
        pipeline, {"lgc__alpha": [0.5, 0.9]}, cv=KFold(3, shuffle=True, random_state=0)
    )
    best = search.fit(X, Y).best_estimator_
    assert search.best_score_ > 0.7 and best.score(X, TRUTH) > 0.8
    for copy in (pickle.loads(pickle.dumps(best)), clone(best).fit(X, Y)):
        np.testing.assert_array_equal(
            copy.predict_proba(X + 0.05), best.predict_proba(X + 0.05)
        )


def test_label_spreading_gives_the_scores_of_scikit_learn() -> None:
    arguments: dict[str, Any] = {
        "gamma": 2.0,
        "alpha": 0.8,
        "max_iter": 1000,
        "tol": 1e-12,
    }
    theirs = semi_supervised.LabelSpreading(**arguments).fit(X, Y)
    ours = semigraph.LabelSpreading(**arguments).fit(X, Y)
    np.testing.assert_allclose(
        ours.label_distributions_, theirs.label_distributions_, atol=1e-6
    )
    assert (
        semigraph.LabelSpreading().get_params()
        == semi_supervised.LabelSpreading().get_params()
    )
    assert (
        np.mean(semigraph.LabelSpreading("knn").fit(X, Y).transduction_ == TRUTH) > 0.85
    )


@pytest.mark.parametrize(
    ("estimator", "words"),
    [
        (semigraph.Lgc(alpha=2), "`alpha` cannot be 2"),
        (semigraph.Lgc(alpha=np.nan), "`alpha` cannot be nan"),
        (semigraph.Lgc(graph={"kk": 3}), "`kk` is not a parameter"),
        (semigraph.Lgc(graph={"radius": 1}), 'graph={"kind": "epsilon"}'),
        (semigraph.Lgc(graph={"k": 999}), "from 1 to 149"),
        (semigraph.Auto(scaling="minmax"), '`scaling` cannot be "minmax"'),  # type: ignore[arg-type]
        (semigraph.Auto(balanced="yes"), "use True or False"),  # type: ignore[arg-type]
        (semigraph.Auto(reading={"ignor": 1}), "did you mean `ignore`"),
        (semigraph.Auto(n_jobs=0), "`n_jobs` cannot be 0"),
        (semigraph.LabelSpreading("poly"), "use 'rbf' or 'knn'"),  # type: ignore[arg-type]
    ],
)
def test_a_bad_parameter_is_a_value_error_in_pythons_words(
    estimator: semigraph.Estimator, words: str
) -> None:
    with pytest.raises(ValueError) as error:
        estimator.fit(X, Y)
    assert words in str(error.value) and "--" not in str(error.value)
