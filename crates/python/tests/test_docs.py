"""The examples in Python of the README and the manual run as written. tests/docs.rs checks the rest."""

import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
PAGES = [
    ROOT / "README.md",
    ROOT / "crates/python/README.md",
    *(ROOT / "docs").rglob("*.md"),
]


def examples(page: Path) -> str:
    """Without the blocks that are marked as not run, or that quote a file."""
    text = page.read_text(encoding="utf-8")
    blocks = re.findall(r"(<!-- Not run:[^\n]*\n)?```python\n(.*?)```", text, re.DOTALL)
    return "\n".join(
        code for mark, code in blocks if not mark and not code.startswith("# examples/")
    )


@pytest.mark.parametrize(
    "page",
    sorted(page.relative_to(ROOT).as_posix() for page in PAGES if examples(page)),
)
def test_the_examples_run(
    page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    exec(examples(ROOT / page), {})  # noqa: S102
