"""An estimator for each method that the engine has. Run this module to print `_generated.pyi`."""

import json
import keyword
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, make_dataclass
from functools import cache
from typing import Any, ClassVar

from . import _native
from ._estimator import Estimator, seed_of
from ._work import flattened


@dataclass(frozen=True)
class Parameter:
    key: str
    annotation: str
    default: Any
    help: str

    @property
    def name(self) -> str:
        return self.key + "_" * keyword.iskeyword(self.key)


GRAPH = Parameter(
    "graph",
    "Mapping[str, Any] | str | None",
    None,
    'The graph between the rows, as in ``{"kind": "knn", "k": 7}``; ``semigraph list graphs`` has the kinds. '
    "By default it is the network if there is one, and else the method's usual graph.",
)
SHARED = [
    Parameter("balanced", "bool", False, "Count every class alike, however rare."),
    Parameter(
        "scaling",
        "Literal['auto', 'none', 'standard']",
        "auto",
        "How numeric columns get a common scale; 'auto' standardises them if their ranges differ much.",
    ),
    Parameter(
        "reading",
        "Mapping[str, Any] | None",
        None,
        'Further options of the command for reading, as in ``{"text": "title", "ignore": ["zip"]}``.',
    ),
    Parameter(
        "random_state",
        "int | RandomState | None",
        1,
        "Starts every random choice; None draws a seed.",
    ),
    Parameter(
        "n_jobs",
        "int | None",
        None,
        "The threads, by default one per core. The result does not depend on it.",
    ),
]


class Registered(Estimator):
    """An estimator whose parameters are those of a method."""

    _method: ClassVar[str]
    _own: ClassVar[list[Parameter]]

    balanced: bool
    scaling: str
    reading: Mapping[str, Any] | None
    random_state: Any

    def _arguments(self) -> dict[str, Any]:
        # A default is not passed on, because the engine refuses a key that has no effect.
        settings = {
            own.key: value
            for own in self._own
            if not _is_same(value := getattr(self, own.name), own.default)
        }
        return {
            "method": self._method,
            "settings": flattened(settings),
            "balanced": self.balanced,
            "seed": seed_of(self.random_state),
        }

    def _reading(self) -> Mapping[str, Any]:
        if not isinstance(self.reading, Mapping | None):
            raise ValueError(f"`reading` cannot be {self.reading!r}; use a dict")  # noqa: TRY004
        return {"scaling": self.scaling, **(self.reading or {})}


@cache
def estimators() -> Mapping[str, type[Estimator]]:
    """The estimator of each method, under the method's name."""
    return {
        method["name"]: _estimator(method) for method in json.loads(_native.methods())
    }


def stubs() -> str:
    lines = [
        "# Printed by `python -m semigraph._registry`; `just reference` writes it.",
        "",
        "from collections.abc import Mapping",
        "from typing import Any, Literal",
        "",
        "from numpy.random import RandomState",
        "",
        "from ._registry import Registered",
    ]
    for kind in estimators().values():
        assert issubclass(kind, Registered)
        lines += ["", f"class {kind.__name__}(Registered):"]
        lines += [f"    {own.name}: {own.annotation}" for own in kind._own]
        lines += ["    def __init__(", "        self,", "        *,"]
        lines += [
            f"        {it.name}: {it.annotation} = {it.default!r},"
            for it in kind._own + SHARED
        ]
        lines += ["    ) -> None: ..."]
    return "\n".join(lines).replace("'", '"') + "\n"


def _estimator(method: dict[str, Any]) -> type[Estimator]:
    own = [_parameter(**each) for each in method["parameters"]] + [GRAPH] * method[
        "takes_graph"
    ]
    kind = make_dataclass(
        method["name"].title().replace("-", ""),
        [(it.name, it.annotation, it.default) for it in own + SHARED],
        bases=(Registered,),
        namespace={
            "_method": method["name"],
            "_own": own,
            "__doc__": _docstring(method, own + SHARED),
        },
        kw_only=True,
        eq=False,
        repr=False,
    )
    kind.__module__ = "semigraph"
    vars(kind)["__init__"].__annotations__.update(kind.__annotations__)
    return kind


def _parameter(
    key: str,
    help: str,
    type: str,
    words: list[str] | None,
    range: str | None,
    default: Any,
    from_data: bool,
) -> Parameter:
    annotation = (f"Literal{words}" if words else type) + " | None" * (default is None)
    help += (
        f" It is {range}." * bool(range) + " None chooses it for the data." * from_data
    )
    return Parameter(key, annotation, default, help)


def _docstring(method: dict[str, Any], parameters: list[Parameter]) -> str:
    def wrapped(text: str, indent: str = "") -> str:
        return textwrap.fill(text, 88, initial_indent=indent, subsequent_indent=indent)

    entries = [
        f"{it.name} : {it.annotation}, default={it.default!r}\n{wrapped(it.help, '    ')}"
        for it in parameters
    ]
    _, attributes = (Estimator.__doc__ or "\n\n").split("\n\n", 1)
    return "\n\n".join(
        [
            wrapped(method["summary"]),
            wrapped(f"Assumes: {method['assumes']}"),
            wrapped(f"Cost: {method['cost']}"),
            "Parameters\n----------\n" + "\n".join(entries),
            textwrap.dedent(attributes).strip(),
            "References\n----------\n" + wrapped(method["source"]),
        ]
    )


def _is_same(value: Any, default: Any) -> bool:
    return type(value) is type(default) and bool(value == default)


if __name__ == "__main__":
    print(stubs(), end="")
