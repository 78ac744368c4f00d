"""The rows of a sheet that are no records: headings, totals, notes and signatures."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import chain

from students.names import fold, tidy
from students.tables import cells
from students.tables.grids import Cell
from students.tables.headers import filled_count, header_key

NUMBERING = re.compile(r"(?:[IVX]+|[A-Z]|\d\d?)[.)/]?")
_TOTAL = re.compile(r"(tong( cong| so.*)?|cong|(grand )?total|sum)\W*\d*")
_NAMES_LIKE_A_TOTAL = ("công", "tòng", "tống")
_NOTE = re.compile(
    r"\W*(?:nguon ?:|(?:ghi chu|luu y|chu y|so voi|ngay|source|note)\b)|\(\*|.*, ngay\b|\(.*\d ?:"
)
_OFFICE = re.compile(
    r"người (lập|tổng hợp|kiểm tra)|(kt\W+)?(hiệu trưởng|giám đốc|chủ tịch)|trưởng phòng|thư ký$"
)
_LABELS_OF_THE_NEXT_CELL = ("lop", "khoi", "hocky", "hocki", "mon", "monhoc", "nam", "namhoc")
_SIGNATURE_ROWS = 10
_MOST_CELLS = 40


class Kind(Enum):
    HEADING = auto()  # the only kind that may say something about the rows below
    TOTAL = auto()
    NOTE = auto()
    SIGNATURE = auto()


@dataclass
class Line:
    number: int  # as the spreadsheet shows it
    row: Sequence[Cell]

    @cached_property
    def column(self) -> int:
        return next((index for index, cell in enumerate(self.row) if cells.text(cell)), 0)

    @cached_property
    def texts(self) -> list[str]:
        """Each once, since some programs repeat a merged cell."""
        filled = [cell for cell in self.row if cell != ""][:_MOST_CELLS]
        texts = (_with_line_breaks(cell) for cell in filled if cells.content(cell))
        # SMAS, a school management system, hides JSON above its headers.
        return [text for text in dict.fromkeys(texts) if not text.startswith("{")]

    @cached_property
    def text(self) -> str:
        """Cells are kept apart, except that "Lớp:" belongs with the next one."""
        parts = []
        for text in self.texts:
            is_label = text.endswith(":") or header_key(text) in _LABELS_OF_THE_NEXT_CELL
            parts += [text, " " if is_label else " | "]
        return "".join(parts[:-1])[:500]

    @cached_property
    def lone_text(self) -> str:
        """The text of a row that holds only one, besides its numbering."""
        texts = self.texts
        if len(texts) > 1 and NUMBERING.fullmatch(texts[0]):
            texts = texts[1:]
        is_one = len(texts) == 1 or (len(texts) == 2 and texts[0].endswith(":"))
        return tidy(" ".join(texts)) if is_one else ""

    @cached_property
    def kind(self) -> Kind:
        first = cells.text(self.row[self.column])
        if _is_total(first):
            return Kind.TOTAL
        if _OFFICE.match(first.lower()):
            return Kind.SIGNATURE
        return Kind.NOTE if _NOTE.match(fold(first[:200])) else Kind.HEADING


def is_total_or_note(row: Sequence[Cell]) -> bool:
    first = next(filter(None, row), "")
    if isinstance(first, str) and _is_total(first.strip()):
        return True
    if filled_count(row) > 2:
        return False
    line = Line(0, row)
    return line.kind is Kind.NOTE and bool(line.lone_text)


def signatures(rows: Mapping[int, Sequence[Cell]]) -> list[int]:
    """The numbers of the last rows, from one such as "Hiệu trưởng" on, if they hold no figure."""
    last = list(rows)[-_SIGNATURE_ROWS:]
    for position, number in enumerate(last):
        first_cell = next(filter(None, rows[number]), "")
        if _OFFICE.match(cells.text(first_cell).lower()):
            from_here = chain.from_iterable(rows[later] for later in last[position:])
            has_figures = any(cells.text(cell)[:1].isdigit() for cell in from_here)
            return [] if has_figures else last[position:]
    return []


def annotates_the_header(row: Sequence[Cell], following: Sequence[Cell] = ()) -> bool:
    """Whether the row under a header only gives the columns' units or numbers."""
    texts = list(filter(None, map(cells.content, row)))
    bracketed = (text.startswith(("(", "[")) and text.endswith((")", "]")) for text in texts)
    if len(texts) != 1 and all(bracketed):
        return True
    if not numbers_the_columns(row):
        return False
    # In a table of nothing but numbers, "1 2 3" is a record.
    return not following or any(map(str.isalpha, "".join(map(cells.text, following))))


def numbers_the_columns(row: Sequence[Cell]) -> bool:
    """As in "(1) (2) (3)" or "A B 1 2" under a header."""
    letters = numbers = 0
    for cell in row:
        text = cells.text(cell).strip("()")
        if text == str(numbers + 1):
            numbers += 1
        elif re.fullmatch("[A-Z]", text):
            letters += 1
        elif text:
            return False
    return numbers > 1 and letters + numbers > 2


def _is_total(text: str) -> bool:
    """Asked of every row, so the cheap tests come first."""
    if not text.startswith(tuple("TtCcGgSs")) or text.lower() in _NAMES_LIKE_A_TOTAL:
        return False
    if not header_key(text[:8]).startswith(("tong", "cong", "total", "grand", "sum")):
        return False
    return bool(_TOTAL.fullmatch(fold(text)))


def _with_line_breaks(cell: Cell) -> str:
    if not isinstance(cell, str):
        return cells.text(cell)
    return "\n".join(filter(None, map(tidy, cell[:1000].splitlines())))
