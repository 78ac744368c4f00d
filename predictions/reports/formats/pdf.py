"""Text goes on the page as text, never as markup.

ReportLab makes the file and embeds the fonts. A page's drawing operators are written here, since
its own calls took three times as long, mostly to format numbers.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from io import BytesIO
from typing import Any

from reportlab import rl_config
from reportlab.lib.colors import HexColor
from reportlab.pdfgen.canvas import Canvas

from predictions.reports.document import Document
from predictions.reports.formats.layout import A4, Box, Page, lay_out
from predictions.reports.formats.typesetting import font_named, lettering

rl_config.useA85 = 0  # plain binary streams are smaller, and much quicker to write


def as_pdf(documents: Iterable[Document]) -> bytes:
    """Each document starts a new page."""
    file = BytesIO()
    canvas: Any = Canvas(file, pagesize=(A4.width, A4.height))
    canvas.setCreator("Sĩ Tử")
    shown = lru_cache(maxsize=4096)(partial(_shown, canvas._doc))  # most lines are on every sheet
    for document in documents:
        canvas.setTitle(document.kind)
        for page in lay_out(document, A4):
            operators = [_box(box, page.height) for box in page.boxes]
            operators += _texts(page, shown)
            canvas.addLiteral("\n".join(operators))
            canvas.showPage()
    canvas.save()
    return file.getvalue()


def _box(box: Box, page_height: float) -> str:
    """A rounded one is a smaller rectangle, outlined by a thick line with round corners."""
    colour, inset = _colour(box.colour), box.radius
    left, bottom = box.x + inset, page_height - box.y - box.height + inset
    # A rectangle with no width or height would get no round corners.
    width, height = max(box.width - 2 * inset, 0.01), max(box.height - 2 * inset, 0.01)
    filled = f"{colour} rg {left:.2f} {bottom:.2f} {width:.2f} {height:.2f} re"
    return f"{colour} RG {2 * inset:.2f} w 1 j {filled} B" if inset else f"{filled} f"


def _texts(page: Page, shown: Callable[[str, str, float], str]) -> Iterator[str]:
    yield "BT"
    for x, y, text, style in page.texts:
        size = style.size
        for run in lettering(text, style.font).runs:
            left, baseline = x + run.x * size, page.height - y + run.rise * size
            yield f"{_colour(style.colour)} rg 1 0 0 1 {left:.2f} {baseline:.2f} Tm"
            yield shown(run.text, run.font, size)
    yield "ET"


def _shown(pdf: Any, text: str, font_name: str, size: float) -> str:
    """A file embeds a font in subsets of 256 letters, each with its own one-byte codes."""
    font: Any = font_named(font_name)
    operators = []
    for subset, codes in font.splitString(text, pdf):
        name = font.getSubsetInternalName(subset, pdf)
        operators.append(f"{name} {size:.3f} Tf <{codes.hex()}> Tj")
    return " ".join(operators)


@cache
def _colour(code: str) -> str:
    return " ".join(f"{channel:.3f}" for channel in HexColor(code).rgb())
