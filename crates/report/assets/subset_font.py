"""Cuts the font of the PDF figures out of Liberation Sans 2.1.5. It needs fontTools.

    python subset_font.py LiberationSans-Regular.ttf

The licence reserves the font's name, so the subset has another one.
"""

import io
import sys
import zlib
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

# Latin with its accents, Greek, and the signs that names and ticks use.
CHARACTERS = [
    *range(0x20, 0x7F),
    *range(0xA0, 0x180),
    *range(0x391, 0x3CA),
    *map(ord, "–—‘’“”†‡…−≤≥≈∞→↑↓ℓ₀₁₂₃₄₅₆₇₈₉"),
]

font = TTFont(sys.argv[1], recalcTimestamp=False)
subsetter = subset.Subsetter(subset.Options(hinting=False, layout_features=[]))
subsetter.populate(unicodes=CHARACTERS)
subsetter.subset(font)
for record in font["name"].names:
    if record.nameID != 0:
        record.string = "SemigraphSans"

file = io.BytesIO()
font.save(file)
folder = Path(__file__).parent
(folder / "sans.ttf.zlib").write_bytes(zlib.compress(file.getvalue(), 9))
# A line for each character: its code, its glyph, and its width in thousandths of the font's size.
with open(folder / "sans-glyphs.txt", "w") as table:
    for code, glyph in sorted(font.getBestCmap().items()):
        width = round(1000 * font["hmtx"][glyph][0] / font["head"].unitsPerEm)
        print(code, font.getGlyphID(glyph), width, file=table)
