"""How results show themselves in a notebook. A user's text is only ever text there."""

import base64
import html
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Figure:
    """A picture, which a notebook shows."""

    svg: str = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes it as SVG."""
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg


def page(text: str, *parts: Any) -> str:
    """The text, then each figure or frame that is not None."""
    blocks = [f"<pre>{html.escape(text)}</pre>"]
    for part in parts:
        if isinstance(part, Figure):
            # As an image it keeps its styles to itself.
            data = base64.b64encode(part.svg.encode()).decode()
            blocks.append(
                f'<img style="max-width:100%" alt="Figure" src="data:image/svg+xml;base64,{data}">'
            )
        elif part is not None:
            blocks.append(part.to_html(max_rows=10, max_cols=12))
    return "\n".join(blocks)
