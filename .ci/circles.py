"""Fails if two modules of a crate import each other, directly or through others.

An import counts between the two children of the modules' closest common parent, so folders cannot
form a circle either. A module may use what its own parent or children define.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]


def paths_in(tree: str) -> Iterator[Module]:
    """`a::{b, c::d}` gives `(a, b)` and `(a, c, d)`."""
    prefixes: list[Module] = [()]
    path: Module = ()
    for token in re.findall(r"\w+|[{},]", re.sub(r"\bas \w+", "", tree) + ","):
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif token not in "},":
            path += (token,)
            continue
        elif path:
            yield prefixes[-1] + path
        if token == "}":
            prefixes.pop()
        path = ()


class Crate:
    def __init__(self, root: Path) -> None:
        self.code: dict[Module, str] = {}
        for file in root.rglob("*.rs"):
            parts = file.relative_to(root).with_suffix("").parts
            module = parts[:-1] if file.stem in ("mod", "lib", "main") else parts
            is_binary_of_library = file.stem == "main" and file.parent != root
            if file.stem != "tests" and not is_binary_of_library:
                code = re.sub(r"//.*", "", file.read_text(encoding="utf-8"))
                self.code[module] = code.split("#[cfg(test)]\nmod tests {")[0]

    def absolute(self, module: Module, path: Module) -> Module:
        for name in path:
            if name == "crate":
                module = ()
            elif name == "super":
                module = module[:-1]
            elif name != "self":
                module += (name,)
        return module

    def home(self, item: Module) -> Module:
        """The module that defines an item, behind any re-exports."""
        module = next(
            item[:n] for n in range(len(item), -1, -1) if item[:n] in self.code
        )
        if module == item:
            return module
        for tree in re.findall(r"(?m)^(?:pub\S* )?use ([^;]+);", self.code[module]):
            for path in paths_in(tree):
                source = self.absolute(module, path)
                is_own = len(path) > 1 and source[:-1] in self.code
                if is_own and path[-1] == item[len(module)]:
                    return self.home(source)
        return module

    def imports(self, module: Module) -> Iterator[Module]:
        trees = r"\b(?:crate|super)::(?:\w+::)*(?:\{[^;]*\}(?=;)|\w+)"
        for tree in re.findall(trees, self.code[module]):
            for path in paths_in(tree):
                yield self.home(self.absolute(module, path))

    def circle(self) -> list[Module]:
        sorter: TopologicalSorter[Module] = TopologicalSorter()
        for module in self.code:
            for other in self.imports(module):
                forks = [n + 1 for n, (a, b) in enumerate(zip(module, other)) if a != b]
                if forks:
                    sorter.add(module[: forks[0]], other[: forks[0]])
        try:
            sorter.prepare()
        except CycleError as error:
            return list(reversed(error.args[1]))
        return []


def main() -> int:
    roots = {file.parent for file in Path("crates").glob("*/src/lib.rs")}
    roots |= {file.parent for file in Path("crates").glob("*/src/*/main.rs")}
    circles = {root: Crate(root).circle() for root in sorted(roots)}
    for root, circle in circles.items():
        if circle:
            print(f"{root}: " + " imports ".join("::".join(each) for each in circle))
    return int(any(circles.values()))


if __name__ == "__main__":
    sys.exit(main())
