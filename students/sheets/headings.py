"""Where the headers of a sheet are. There may be several, below each other or side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from students.sheets import values, words
from students.sheets.labels import SOME_MARK, Label, read_label
from students.sheets.reading import IGNORED
from students.sheets.titles import line_facts
from students.tables import cells
from students.tables.grids import Cell, Grid
from students.tables.headers import BRACKETS, filled_count, header_key, is_empty, top_rows

_IDENTITY = (*words.NAMES, *words.CODES)
_IDENTITY_KEYS = frozenset(key for key, meaning in words.DETAILS.items() if meaning in _IDENTITY)
_LONGEST_STACK = 4
_MOST_PANELS = 8


@dataclass(frozen=True)
class Heading:
    """The rows `top` to `end`, exclusive. They are equal where a table has no header."""

    top: int
    end: int


def find_headings(grid: Grid) -> list[Heading]:
    headings: list[Heading] = []
    for index in _identity_rows(grid):
        floor = headings[-1].end if headings else 0
        if index >= floor and _is_header(grid.rows[index], is_first=not headings):
            headings.append(_whole_stack(grid, index, floor))
    return headings or _unnamed_heading(grid)


def _identity_rows(grid: Grid) -> Iterator[int]:
    """Looks at each distinct text once, since nearly all cells are marks that repeat."""
    texts = {cell for cell in set(chain.from_iterable(grid.rows)) if isinstance(cell, str) and _is_identity(cell)}
    return (index for index, row in enumerate(grid.rows) if not texts.isdisjoint(row))


def _is_identity(text: str) -> bool:
    if text[:1].isdigit() or len(text) > 100:
        return False
    return header_key(BRACKETS.sub("", text) if "(" in text else text) in _IDENTITY_KEYS


def _labels(row: Sequence[Cell]) -> dict[int, Label]:
    texts = ((index, cells.text(cell)) for index, cell in enumerate(row) if isinstance(cell, str) and cell)
    return {index: label for index, text in texts if not text.isdigit() and (label := read_label(text))}


def _is_header(row: Sequence[Cell], is_first: bool) -> bool:
    """Not a student whose note says "CCCD", nor the "Họ và tên" under a signature."""
    known = {label for label in _labels(row).values() if label.meaning != IGNORED}
    numbers = sum(cells.text(cell)[:1].isdigit() for cell in row if cell != "")
    others = filled_count(row) - numbers - len(known)
    is_form = any(isinstance(cell, str) and cell.rstrip().endswith(":") for cell in row)
    return not is_form and len(known) > numbers - is_first and (len(known) > 1 or (is_first and others > 0))


def _whole_stack(grid: Grid, index: int, floor: int) -> Heading:
    labels = _labels(grid.rows[index])
    identity = [column for column, label in labels.items() if label.meaning in (*_IDENTITY, "row_number")]
    top, end = index, index + 1
    while top > max(floor, index - 2) and _names_groups(grid.rows[top - 1], min(identity, default=0)):
        top -= 1
    while end < min(len(grid.rows), index + _LONGEST_STACK) and _continues(grid.rows[end], identity):
        end += 1
    below = grid.rows[end : end + 2]  # a tall merged cell leaves an empty row inside the header
    if len(below) == 2 and is_empty(below[0]) and _names_subjects(below[1]) and _continues(below[1], identity):
        end += 0 if any(map(_names_subjects, grid.rows[top:end])) else 2
    return Heading(top, end)


def _names_subjects(row: Sequence[Cell]) -> bool:
    return len({label.meaning for label in _labels(row).values()} & set(words.SUBJECTS.values())) > 1


def _names_groups(row: Sequence[Cell], first_column: int) -> bool:
    """Two terms, grades or subjects over parts of the header. A title names at most one of each."""
    labels = {label for index, label in _labels(row).items() if index > first_column}
    periods = {(label.period, label.sitting, label.sat) for label in labels if label.meaning == SOME_MARK}
    grades = {label.grade for label in labels} - {None}
    is_mixed = any(label.sat for label in labels) and len(periods) > 1
    is_several = len(grades) > 1 or len(periods - {(None, None, False)}) > 1
    return is_several or is_mixed or _names_subjects(row[first_column + 1 :])


def _continues(row: Sequence[Cell], identity: list[int]) -> bool:
    if is_empty(row) or not identity:
        return False
    texts = [cells.text(cell) for cell in row if cell != ""]
    below_identity = [text for index in identity if (text := cells.text(row[index]))]
    if not all(_is_header_word(text) for text in below_identity):
        return False
    is_section = len(texts) == 1 and line_facts(texts[0]).class_name
    return not is_section and not any(values.is_mark(text) and not text.isdigit() for text in texts)


def _is_header_word(text: str) -> bool:
    key = header_key(text)
    return key in words.DETAILS or key in ("ho", "vaten") or (text.startswith("(") and not key.isdigit())


def _unnamed_heading(grid: Grid) -> list[Heading]:
    """With no known word for a name or a code: a row of subjects, or else the top of whatever table there is."""
    rows = top_rows(grid)
    for index in rows:
        if _names_subjects(grid.rows[index]):
            return [Heading(index, index + 1)]
    for index in rows:
        row = [cell for cell in grid.rows[index] if cell != ""]
        if len(row) > 1 and any(values.is_mark(cell) or values.has_results(cell) for cell in row):
            return [_above_first_record(grid, index)]
    return []


def _above_first_record(grid: Grid, index: int) -> Heading:
    def has_digits(row: Sequence[Cell]) -> bool:
        return filled_count(row) > 1 and any(cells.text(cell)[-4:].isdigit() for cell in row)

    while index and has_digits(grid.rows[index - 1]):  # candidates who have no marks
        index -= 1
    has_header = index and grid.rows[index - 1].count("") <= grid.rows[index].count("") + 1
    return Heading(index - 1 if has_header else index, index)


def panels(header: Sequence[tuple[str, ...]]) -> list[range]:
    """Two lists printed side by side begin with the same headers, and each has its own names."""
    named = [index for index, path in enumerate(header) if path]
    starts = [index for index in named if header[index] == header[named[0]]]
    spans = [range(start, end) for start, end in pairwise([*starts, len(header)])]
    if 1 < len(spans) <= _MOST_PANELS and all(
        len(span) > 1 and any(_is_identity(" ".join(header[i])) for i in span) for span in spans
    ):
        return spans
    return [range(len(header))]
