# Printed by `python -m semigraph._registry`; `just reference` writes it.

from collections.abc import Mapping
from typing import Any, Literal

from numpy.random import RandomState

from ._registry import Registered

class Auto(Registered):
    def __init__(
        self,
        *,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Particles(Registered):
    lambda_: float
    delta: float
    domination: Literal["team", "particle"]
    reanimation: Literal["home", "territory"]
    visits: int
    tolerance: float | None
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        lambda_: float = 0.5,
        delta: float = 1.0,
        domination: Literal["team", "particle"] = "team",
        reanimation: Literal["home", "territory"] = "home",
        visits: int = 400,
        tolerance: float | None = None,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Pcc(Registered):
    greedy: float
    step: float
    visits: int | None
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        greedy: float = 0.5,
        step: float = 0.1,
        visits: int | None = None,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class PccFuzzy(Registered):
    greedy: float
    step: float
    visits: int | None
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        greedy: float = 0.5,
        step: float = 0.1,
        visits: int | None = None,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class PccNoise(Registered):
    variant: Literal["restarts", "team-tables"]
    runs: int | None
    greedy: float
    step: float
    visits: int | None
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        variant: Literal["restarts", "team-tables"] = "restarts",
        runs: int | None = None,
        greedy: float = 0.5,
        step: float = 0.1,
        visits: int | None = None,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Lgc(Registered):
    alpha: float | None
    class_mass: bool
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        alpha: float | None = None,
        class_mass: bool = False,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class LabelPropagation(Registered):
    class_mass: bool
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        class_mass: bool = False,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Lnp(Registered):
    alpha: float
    class_mass: bool
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        alpha: float = 0.8,
        class_mass: bool = False,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Poisson(Registered):
    leak: float | None
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        leak: float | None = None,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Modularity(Registered):
    pool: bool
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        pool: bool = False,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class PoissonMbo(Registered):
    shares: str
    slack: float | None
    rounds: int
    steps: int
    mu: float
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        shares: str = "labels",
        slack: float | None = None,
        rounds: int = 20,
        steps: int = 40,
        mu: float = 1.0,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Mincut(Registered):
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class QuadraticCriterion(Registered):
    mu: float
    epsilon: float
    class_mass: bool
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        mu: float = 0.01,
        epsilon: float = 1e-06,
        class_mass: bool = True,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class DiscreteRegularisation(Registered):
    mu: float
    class_mass: bool
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        mu: float = 0.05,
        class_mass: bool = False,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class DataDependent(Registered):
    match_shares: bool
    slack: float | None
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        match_shares: bool = True,
        slack: float | None = None,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class HarmonicMixing(Registered):
    prior: float
    conditionals: Literal["learned", "identity"]
    match_shares: bool
    slack: float | None
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        prior: float = 0.1,
        conditionals: Literal["learned", "identity"] = "learned",
        match_shares: bool = True,
        slack: float | None = None,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class DWalks(Registered):
    length: int | None
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        length: int | None = None,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class MarkovWalks(Registered):
    steps: int | None
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        steps: int | None = None,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Eigenmaps(Registered):
    dimensions: int | None
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        dimensions: int | None = None,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Mvu(Registered):
    k: int
    dimensions: int | None
    metric: Literal["euclidean", "cosine", "manhattan", "minkowski"]
    p: float | None
    def __init__(
        self,
        *,
        k: int = 3,
        dimensions: int | None = None,
        metric: Literal["euclidean", "cosine", "manhattan", "minkowski"] = "euclidean",
        p: float | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Sgt(Registered):
    dimensions: int
    c: float
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        dimensions: int = 80,
        c: float = 3200.0,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class ClusterKernel(Registered):
    transfer: Literal["step", "poly-step"]
    dimensions: int | None
    c: float
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        transfer: Literal["step", "poly-step"] = "step",
        dimensions: int | None = None,
        c: float = 100.0,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class LaplacianRls(Registered):
    sigma: float | None
    width: float | None
    ambient: float
    intrinsic: float
    normalised: bool
    power: int
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        sigma: float | None = None,
        width: float | None = None,
        ambient: float = 1e-06,
        intrinsic: float = 0.01,
        normalised: bool = True,
        power: int = 1,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Tsvm(Registered):
    kernel: Literal["gaussian", "linear"] | None
    sigma: float | None
    width: float | None
    c: float
    unlabelled_weight: float | None
    def __init__(
        self,
        *,
        kernel: Literal["gaussian", "linear"] | None = None,
        sigma: float | None = None,
        width: float | None = None,
        c: float = 1.0,
        unlabelled_weight: float | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Lds(Registered):
    rho: float
    c: float
    unlabelled_weight: float
    def __init__(
        self,
        *,
        rho: float = 4.0,
        c: float = 1.0,
        unlabelled_weight: float = 1.0,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Sgc(Registered):
    steps: int
    penalty: float
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        steps: int = 2,
        penalty: float = 0.1,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class CorrectAndSmooth(Registered):
    correction: float
    smoothing: float
    penalty: float
    graph: Mapping[str, Any] | str | None
    def __init__(
        self,
        *,
        correction: float = 0.8,
        smoothing: float = 0.8,
        penalty: float = 0.1,
        graph: Mapping[str, Any] | str | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class GaussianMixture(Registered):
    start: float
    peak: float
    dimensions: int | None
    ridge: float
    def __init__(
        self,
        *,
        start: float = 0.8,
        peak: float = 1.2,
        dimensions: int | None = None,
        ridge: float = 1e-06,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class SelfTraining(Registered):
    base: Literal["nearest-neighbour", "naive-bayes"]
    metric: Literal["euclidean", "cosine", "manhattan", "minkowski"]
    p: float | None
    threshold: float
    batch: float
    smoothing: float
    def __init__(
        self,
        *,
        base: Literal["nearest-neighbour", "naive-bayes"] = "nearest-neighbour",
        metric: Literal["euclidean", "cosine", "manhattan", "minkowski"] = "euclidean",
        p: float | None = None,
        threshold: float = 0.75,
        batch: float = 0.1,
        smoothing: float = 0.1,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class Svm(Registered):
    kernel: Literal["gaussian", "linear"]
    sigma: float | None
    width: float | None
    c: float
    def __init__(
        self,
        *,
        kernel: Literal["gaussian", "linear"] = "gaussian",
        sigma: float | None = None,
        width: float | None = None,
        c: float = 100.0,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class NaiveBayes(Registered):
    level: float
    columns: int
    def __init__(
        self,
        *,
        level: float = 0.05,
        columns: int = 50,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...

class NearestNeighbour(Registered):
    metric: Literal["euclidean", "cosine", "manhattan", "minkowski"]
    p: float | None
    def __init__(
        self,
        *,
        metric: Literal["euclidean", "cosine", "manhattan", "minkowski"] = "euclidean",
        p: float | None = None,
        balanced: bool = False,
        scaling: Literal["auto", "none", "standard"] = "auto",
        reading: Mapping[str, Any] | None = None,
        random_state: int | RandomState | None = 1,
        n_jobs: int | None = None,
    ) -> None: ...
