"""Headers as people write them: in any spelling, and over several rows."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from students.tables import cells
from students.tables.grids import Cell, Grid

SEARCHED_ROWS = 50  # that are not empty
BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())


@lru_cache(maxsize=8192)
def header_key(header: str) -> str:
    """Equal for "Họ tên", "HO_TEN" and "HoTen".

    Quicker than `names.fold`, as every text of a sheet passes here.
    """
    letters = unicodedata.normalize("NFD", header.lower().replace("đ", "d").replace("ð", "d"))
    return letters.encode("ascii", "ignore").translate(None, _PUNCTUATION).decode()


def is_empty(row: Sequence[Cell]) -> bool:
    for cell in row:  # noqa: SIM110 - twice as quick as `any`, and asked of every row
        if not isinstance(cell, str) or cell.strip():
            return False
    return True


def filled_count(row: Sequence[Cell]) -> int:
    return len(row) - row.count("")


def top_rows(grid: Grid) -> list[int]:
    """The indexes of the rows among which a first header is looked for."""
    filled = (index for index, row in enumerate(grid.rows) if not is_empty(row))
    return list(islice(filled, SEARCHED_ROWS))


def stacked(rows: Sequence[Sequence[Cell]]) -> list[tuple[str, ...]]:
    """Each column's labels from the top down, such as ("Điểm thi", "Toán").

    A group's label is repeated over the columns that it spans. Spans are told from the text alone,
    because CSV and ODS files do not say which cells are merged.
    """
    return list(_stacked(tuple(zip(*rows, strict=True))))


@lru_cache(maxsize=64)  # the sheets of a workbook mostly have the same header
def _stacked(columns: tuple[tuple[Cell, ...], ...]) -> list[tuple[str, ...]]:
    paths: list[tuple[str, ...]] = []
    left: list[str] = []
    for column in columns:
        labels = [cells.text(cell) for cell in column]
        own = next((level for level, label in enumerate(labels) if label), 0)
        if any(left[own:]):
            labels[:own] = left[:own]
        paths.append(tuple(dict.fromkeys(filter(None, labels))))
        left = labels
    return paths
