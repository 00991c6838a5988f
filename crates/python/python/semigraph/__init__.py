"""Semi-supervised learning on graphs: label your own data, or compare methods for a paper.

    model = semigraph.Auto().fit(X, y)    # -1, None or NaN is unlabelled
    model.transduction_, model.predict(new)
    semigraph.label(frame)                # the same with an error estimate, as the command does it

There is an estimator for each method; ``semigraph.estimators()`` has them all.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._native import VERSION

__version__ = VERSION

if TYPE_CHECKING:
    from ._communities import Communities as Communities
    from ._communities import communities as communities
    from ._comparisons import Comparison as Comparison
    from ._comparisons import run as run
    from ._comparisons import stats as stats
    from ._display import Figure as Figure
    from ._estimator import Estimator as Estimator
    from ._generated import *
    from ._label_spreading import LabelSpreading as LabelSpreading
    from ._labelling import Labelling as Labelling
    from ._labelling import Model as Model
    from ._labelling import Predictions as Predictions
    from ._labelling import label as label
    from ._registry import estimators as estimators
    from ._shipped import DataSet as DataSet
    from ._shipped import load as load
    from ._temporal import Transitions as Transitions
    from ._temporal import temporal_arcs as temporal_arcs
    from ._work import show_progress as show_progress
else:
    # Importing scikit-learn and pandas takes a second, for which the command must not wait.
    _HOMES = {
        "_communities": ["Communities", "communities"],
        "_comparisons": ["Comparison", "run", "stats"],
        "_display": ["Figure"],
        "_estimator": ["Estimator"],
        "_label_spreading": ["LabelSpreading"],
        "_labelling": ["Labelling", "Model", "Predictions", "label"],
        "_registry": ["estimators"],
        "_shipped": ["DataSet", "load"],
        "_temporal": ["Transitions", "temporal_arcs"],
        "_work": ["show_progress"],
    }

    def __getattr__(name: str) -> Any:
        if name == "__all__":
            return __dir__()
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f".{module}", __name__), name)
        if name[:1].isupper() and name in (classes := _classes()):
            return classes[name]
        raise AttributeError(f"module 'semigraph' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*_classes(), *(name for names in _HOMES.values() for name in names)]

    def _classes() -> dict[str, type]:
        return {kind.__name__: kind for kind in __getattr__("estimators")().values()}
