"""Where each piece of a document goes, on sheets of A4 or down one narrow picture.

Lengths are in points from the top left corner. A text's `y` is its baseline.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from predictions.reports.document import (
    Block,
    Cell,
    Choice,
    Document,
    Either,
    Heading,
    Lead,
    Paragraph,
    RangeBar,
    Signatures,
    Strong,
    Table,
    Tile,
    Tiles,
)
from predictions.reports.formats.typesetting import BOLD, REGULAR, lettering
from students.core.queries import batches
from students.names import tidy

# The site's colours.
WHITE, TEXT, MUTED, LINE, PALE = "#ffffff", "#24222f", "#605d70", "#e4e0d6", "#c5c1e0"
ACCENT = {"plain": "#4a3f9f", "good": "#17694a", "warn": "#85520a", "bad": "#a5332b"}
TINT = {"plain": "#eeecf9", "good": "#e2f3ea", "warn": "#fcf1d9", "bad": "#fbe9e6"}
INK = ACCENT["plain"]
LINE_HEIGHT = 1.42  # Vietnamese stacks its accents
SMALL = 0.86
SQUEEZED = 0.9
ROWS_KEPT_TOGETHER = 14
SEPARATOR = "·"


class Medium(NamedTuple):
    width: float
    height: float
    margin: float
    font_size: float
    tiles_in_a_row: int


A4 = Medium(595.28, 841.89, 40, 9.5, 4)
PHONE = Medium(360, inf, 14, 13, 2)


class Style(NamedTuple):
    size: float
    font: str = REGULAR
    colour: str = TEXT
    background: str = WHITE

    @property
    def line_height(self) -> float:
        return self.size * LINE_HEIGHT


class Text(NamedTuple):
    x: float
    y: float
    text: str
    style: Style


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str
    radius: float = 0


class Page:
    def __init__(self, height: float) -> None:
        self.height = height
        self.boxes: list[Box] = []
        self.texts: list[Text] = []  # drawn over the boxes


def lay_out(document: Document, medium: Medium) -> list[Page]:
    """In slightly smaller type where that saves a second page, often of the signatures alone."""
    pages = _Layout(document, medium).pages
    if len(pages) == 2:
        smaller = medium._replace(font_size=medium.font_size * SQUEEZED)
        if len(squeezed := _Layout(document, smaller).pages) == 1:
            return squeezed
    return pages


class _Layout:
    """Fills pages from the top down. `y` is the top of the free space."""

    def __init__(self, document: Document, medium: Medium) -> None:
        self.document, self.medium, self.on_phone = document, medium, medium is PHONE
        self.left, self.width = medium.margin, medium.width - 2 * medium.margin
        self.em = medium.font_size
        self.body, self.bold = Style(self.em), Style(self.em, BOLD)
        self.note = Style(self.em * SMALL, colour=MUTED)
        self.footer = wrapped(document.footer, self.note, self.width)
        footer_height = len(self.footer) * self.note.line_height + self.em
        self.bottom = medium.height - 0.7 * medium.margin - footer_height
        self.pages = [Page(medium.height)]
        self.y = 0.8 * medium.margin
        self._letterhead()
        self._blocks(document.blocks)
        self._end_page()

    def _blocks(self, blocks: Sequence[Block]) -> None:
        for place, block in enumerate(blocks, 1):
            match block:
                case Lead():
                    self._lead(block)
                case Heading():
                    self._heading(block, blocks[place : place + 2])
                case Paragraph():
                    self.y += 0.3 * self.em
                    self._flow(block.text, self.note if block.is_note else self.body)
                case Table():
                    self._table(block)
                case Tiles():
                    for row in batches(block.tiles, self.medium.tiles_in_a_row):
                        self._tiles(row)
                case Choice():
                    self._choice(block)
                case Signatures():
                    self._signatures(block)
                case Either():
                    self._blocks(block.on_phone if self.on_phone else block.on_paper)

    def _letterhead(self) -> None:
        document = self.document
        self._two_sided(document.school.name, Style(self.em, BOLD, INK), document.kind, self.note)
        self.y += 0.3 * self.em
        self._rule(INK)
        self.y += 0.7 * self.em
        self._flow(document.title, Style(self.em * 1.7, BOLD))
        self._flow(document.subtitle, self.note)

    def _lead(self, lead: Lead) -> None:
        style = Style(self.em * 1.15, BOLD, ACCENT[lead.tone], TINT[lead.tone])
        padding = 0.8 * self.em
        lines = wrapped(lead.text, style, self.width - 2 * padding)
        height = len(lines) * style.line_height + 2 * padding
        self.y += 0.8 * self.em
        self._make_room(height)
        self._box(Box(self.left, self.y, self.width, height, style.background, 6))
        self._write(lines, style, self.left + padding, self.y + padding)
        self.y += height

    def _heading(self, heading: Heading, following: Sequence[Block]) -> None:
        """Never last on its page, and on the same page as the whole of a short table."""
        tables = [block for block in following if isinstance(block, Table)]
        rows = min(len(tables[0].rows), ROWS_KEPT_TOGETHER) if tables else 0
        self.y += self.em
        self._make_room((7 + 2 * rows) * self.em)
        self._flow(heading.text, self.bold if heading.minor else Style(self.em * 1.15, BOLD, INK))

    def _table(self, table: Table) -> None:
        shown = [n for n, c in enumerate(table.columns) if c.on_phone or not self.on_phone]
        unit = self.width / sum(table.columns[number].width for number in shown)
        widths = [unit * table.columns[number].width for number in shown]
        headers = [table.columns[number].header for number in shown]
        self._row(headers, widths, self.note)
        for row in table.rows:
            if self._make_room(2.5 * self.body.line_height):
                self._row(headers, widths, self.note)
            self._row([row[number] for number in shown], widths, self.body)

    def _row(self, cells: Sequence[Cell], widths: Sequence[float], usual: Style) -> None:
        padding = 0.2 * self.em
        x, top, height = self.left, self.y + padding, usual.line_height
        for cell, width in zip(cells, widths, strict=True):
            if isinstance(cell, RangeBar):
                self._range_bar(cell, x + self.em, top + usual.line_height / 2, width - self.em)
            else:
                style = self.bold if isinstance(cell, Strong) else usual
                lines = wrapped(str(cell), style, width - 2 * padding)
                self._write(lines, style, x, top, right_edge=x + width if x > self.left else None)
                height = max(height, len(lines) * style.line_height)
            x += width
        self.y = top + height + padding
        self._rule()

    def _range_bar(self, bar: RangeBar, x: float, middle: float, width: float) -> None:
        point = width / 10
        self._box(Box(x, middle - 1, width, 2, LINE))
        self._box(Box(x + bar.low * point, middle - 3, (bar.high - bar.low) * point, 6, PALE, 3))
        self._box(Box(x + bar.score * point - 3, middle - 3, 6, 6, INK, 3))

    def _tiles(self, tiles: Sequence[Tile]) -> None:
        gap, padding, tint = 0.6 * self.em, 0.6 * self.em, TINT["plain"]
        width = (self.width + gap) / self.medium.tiles_in_a_row - gap
        small, large = self.note._replace(background=tint), Style(self.em * 1.35, BOLD, INK, tint)
        styles = (small, large, small)
        contents, heights = [], [0.0, 0.0, 0.0]  # so that the figures of a row stand level
        for tile in tiles:
            parts = [wrapped(t, s, width - 2 * padding) for t, s in zip(tile, styles, strict=True)]
            contents.append(parts)
            for number, lines in enumerate(parts):
                heights[number] = max(heights[number], len(lines) * styles[number].line_height)
        height = sum(heights) + 2 * padding
        self.y += gap
        self._make_room(height)
        for place, parts in enumerate(contents):
            x, y = self.left + place * (width + gap), self.y + padding
            self._box(Box(x, self.y, width, height, tint, 6))
            for lines, style, part_height in zip(parts, styles, heights, strict=True):
                self._write(lines, style, x + padding, y)
                y += part_height
        self.y += height

    def _choice(self, choice: Choice) -> None:
        self._make_room(3 * self.body.line_height)
        self.y += 0.2 * self.em
        verdict = Style(self.em, BOLD, ACCENT[choice.tone])
        self._two_sided(choice.title, self.bold, choice.verdict, verdict)
        self._flow(("\n" if self.on_phone else " · ").join(choice.details), self.note)
        self.y += 0.2 * self.em
        self._rule()

    def _signatures(self, signatures: Signatures) -> None:
        height = 6 * self.em
        self._make_room(height + self.em)
        self.y += self.em
        width = self.width / len(signatures.signers)
        for place, signer in enumerate(signatures.signers):
            middle = self.left + (place + 0.5) * width
            self._write([signer], self.body, middle - width_of(signer, self.body) / 2, self.y)
            self._box(Box(middle - 0.35 * width, self.y + height - 4, 0.7 * width, 0.5, MUTED))
        self.y += height

    def _two_sided(self, text: str, style: Style, aside: str, aside_style: Style) -> None:
        lines = wrapped(text, style, self.width - width_of(aside, aside_style) - self.em)
        self._make_room(len(lines) * style.line_height)
        self._write(lines, style, self.left, self.y)
        level = self.y + style.size - aside_style.size
        self._write([aside], aside_style, self.left, level, right_edge=self.left + self.width)
        self.y += len(lines) * style.line_height

    def _flow(self, text: str, style: Style) -> None:
        """Across the whole width, and on to the next page if need be."""
        for line in wrapped(text, style, self.width):
            self._make_room(style.line_height)
            self._write([line], style, self.left, self.y)
            self.y += style.line_height if line else style.line_height / 2

    def _write(
        self,
        lines: Iterable[str],
        style: Style,
        x: float,
        top: float,
        right_edge: float | None = None,
    ) -> None:
        for number, line in enumerate(lines):
            if line:
                start = x if right_edge is None else right_edge - width_of(line, style)
                baseline = top + number * style.line_height + 1.1 * style.size
                self.pages[-1].texts.append(Text(start, baseline, line, style))

    def _box(self, box: Box) -> None:
        self.pages[-1].boxes.append(box)

    def _rule(self, colour: str = LINE) -> None:
        self._box(Box(self.left, self.y, self.width, 0.5, colour))

    def _make_room(self, height: float) -> bool:
        """Tells whether it took a new page."""
        if self.y + height <= self.bottom:
            return False
        self._end_page()
        self.pages.append(Page(self.medium.height))
        self.y = 0.8 * self.medium.margin
        # So that a loose page still says whose it is.
        title = f"{self.document.title} · {self.document.subtitle}"
        self._two_sided(title, self.note, str(len(self.pages)), self.note)
        self.y += self.em
        return True

    def _end_page(self) -> None:
        self.y = (self.y if self.on_phone else self.bottom) + self.em
        self._write(self.footer, self.note, self.left, self.y)
        if self.on_phone:
            footer_height = len(self.footer) * self.note.line_height
            self.pages[-1].height = self.y + footer_height + self.medium.margin


def width_of(text: str, style: Style) -> float:
    return lettering(text, style.font).width * style.size


@lru_cache(maxsize=4096)
def wrapped(text: str, style: Style, width: float) -> list[str]:
    """Nothing is cut, and the text's own line breaks stay."""
    lines: list[str] = []
    for paragraph in text.strip().splitlines():
        for line in _lines_of(tidy(paragraph), style.font, width / style.size):
            if line or lines[-1:] != [""]:  # one empty line stands for many
                lines.append(line)
    return lines


def _lines_of(paragraph: str, font: str, room: float) -> Iterator[str]:
    """`room` is in ems. A line break takes the place of a separator that it falls beside."""
    words: list[str] = []
    used, space = 0.0, _word_width(" ", font)
    for word in _pieces(paragraph, font, room):
        needed = _word_width(word, font)
        if words and used + needed > room:
            yield " ".join(words).removesuffix(f" {SEPARATOR}")
            words, used = [], 0.0
            if word == SEPARATOR:
                continue
        words.append(word)
        used += needed + space
    if words or not paragraph:
        yield " ".join(words)


def _pieces(paragraph: str, font: str, room: float) -> Iterator[str]:
    """Its words. One that is wider than a line, such as a pasted address, comes in parts."""
    for word in paragraph.split():
        while len(word) > 1 and _word_width(word, font) > room:
            fitting = 1
            while _word_width(word[: fitting + 1], font) <= room:
                fitting += 1
            yield word[:fitting]
            word = word[fitting:]
        yield word


@lru_cache(maxsize=8192)
def _word_width(word: str, font: str) -> float:
    """In ems. Apart from the cache of whole lines, which would keep pushing the words out."""
    return lettering(word, font).width
