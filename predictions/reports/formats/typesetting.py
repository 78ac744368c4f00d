"""Which font draws each character, and where.

The site's typeface has no ĭ, ŏ, ŭ, ĕ or ƀ, which Ê-đê, Jrai and Bahnar names use, and no arrows or
ticks. A PDF or picture library would drop them, so they are taken from a spare font.
"""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

REGULAR, BOLD = "BeVietnamPro_400Regular", "BeVietnamPro_600SemiBold"
SPARE = {REGULAR: "DejaVuSans", BOLD: "DejaVuSans-Bold"}
UNDRAWABLE = "□"  # for what neither font has, so that the reader sees that something is missing

# In ems. The spare font's accents take no room, and are drawn for a small letter that has just
# ended.
ACCENT_CENTRE, ACCENT_HEIGHT = -0.25, 0.2
ABOVE = 230  # Unicode's combining class


class TextRun(NamedTuple):
    text: str
    font: str
    x: float  # in ems, as is the rise
    rise: float = 0


class Lettering(NamedTuple):
    runs: list[TextRun]
    width: float  # in ems


def font_file(name: str) -> Path:
    return Path(__file__).with_name("fonts") / f"{name}.ttf"


@cache
def font_named(name: str) -> TTFont:
    font = TTFont(name, font_file(name))
    registerFont(font)
    return font


@lru_cache(maxsize=4096)
def lettering(text: str, font: str) -> Lettering:
    """Splits text in composed form (NFC) into runs of one font.

    An accent that has no composed form, as in the Ê-đê letter ê̆, is a run of its own.
    """
    if _letters_of(font).issuperset(text):
        return Lettering([TextRun(text, font, 0)], _width(text, font))
    runs: list[TextRun] = []
    x, letter, letter_width = 0.0, "", 0.0
    for character in text:
        shown, its_font = _drawable(character, font)
        if unicodedata.combining(shown):
            centred = x - letter_width / 2 - ACCENT_CENTRE
            runs.append(TextRun(shown, its_font, centred, _rise(shown, letter)))
            continue
        if runs and runs[-1].font == its_font and not unicodedata.combining(runs[-1].text[0]):
            runs[-1] = runs[-1]._replace(text=runs[-1].text + shown)
        else:
            runs.append(TextRun(shown, its_font, x))
        letter, letter_width = shown, _width(shown, its_font)
        x += letter_width
    return Lettering(runs, x)


def _drawable(character: str, font: str) -> tuple[str, str]:
    if character in _letters_of(font):
        return character, font
    spare = SPARE[font]
    return character if ord(character) in font_named(spare).face.charToGlyph else UNDRAWABLE, spare


@cache
def _letters_of(font: str) -> frozenset[str]:
    """Without loose accents, which all come from the spare font so that one rule places them."""
    characters = map(chr, font_named(font).face.charToGlyph)
    return frozenset(each for each in characters if not unicodedata.combining(each))


def _width(text: str, font: str) -> float:
    return sum(map(_widths_of(font).__getitem__, text))


@cache
def _widths_of(font: str) -> dict[str, float]:
    """In ems. Adding these up is several times as quick as asking the font."""
    face = font_named(font).face
    return {chr(code): face.getCharWidth(code) / 1000 for code in face.charToGlyph}


def _rise(accent: str, letter: str) -> float:
    """To clear a capital, and the accents that the letter has already."""
    if unicodedata.combining(accent) != ABOVE:
        return 0
    accents_above = sum(
        unicodedata.combining(part) == ABOVE for part in unicodedata.normalize("NFD", letter)
    )
    return ACCENT_HEIGHT * (letter.isupper() + accents_above)
