"""A header and the rows under it."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from students.messages import Message, gettext_noop
from students.names import fold
from students.tables import cells
from students.tables.carrying import without_dittos
from students.tables.grids import Cell, Grid, place
from students.tables.headers import is_empty
from students.tables.limits import column_letters

NUMBERING = re.compile(r"(?:[IVX]+|[A-Z]|\d\d?)[.)/]?")
_ASIDE = re.compile(r"\W*(?:nguon|ghi chu|luu y|chu y|so voi|tong|ngay|source|note|total)\b|\(?\*|.*, ngay\b")


@dataclass
class Table:
    grid: Grid
    header: range  # these two are indexes into the grid
    body: range
    headers: list[str]
    columns: dict[str, int]
    title: str = ""  # what stands above the sheet's first table
    twins: dict[str, list[int]] = field(default_factory=dict)  # later columns whose header fits a meaning as well
    joined: dict[str, list[int]] = field(default_factory=dict)  # later columns that go on with a meaning's list
    literal: tuple[str, ...] = ()  # meanings under which "nt" is no ditto mark
    repeats: Collection[int] = ()  # rows of the body that are the header again

    @property
    def labels(self) -> list[list[Cell]]:
        return self.grid.rows[self.header.start : self.header.stop]

    @cached_property
    def rows(self) -> dict[int, list[Cell]]:
        """By the spreadsheet's numbers, without empty rows and repeats of the header."""
        labels, rows = self.labels, ((index, self.grid.rows[index]) for index in self.body if index not in self.repeats)
        kept = {index + 1: row for index, row in rows if row not in labels and not is_empty(row)}
        dittoed = set(range(len(self.headers))) - {self.columns.get(meaning) for meaning in self.literal}
        return dict(zip(kept, without_dittos(list(kept.values()), dittoed), strict=True))

    def records(self) -> Iterator[tuple[int, dict[str, Cell]]]:
        for number, row in self.rows.items():
            record = {meaning: row[index] for meaning, index in self.columns.items()}
            for meaning, more in self.joined.items():
                record[meaning] = listed(row, [self.columns[meaning], *more])
            yield number, record

    def where(self, row_number: int, meaning: str) -> Message:
        return place(self.grid.name, row_number, self.columns.get(meaning, 0))

    def name_of(self, column: int) -> str:
        return cells.excerpt(self.headers[column]) or column_letters(column)

    def filled(self, column: int) -> list[Cell]:
        return [row[column] for row in self.rows.values() if not cells.is_blank(row[column])]

    def mostly(self, column: int, test: Callable[[Cell], object]) -> bool:
        filled = self.filled(column)
        return 2 * sum(bool(test(cell)) for cell in filled) > len(filled)

    def fitting(self, meaning: str) -> list[int]:
        """Its column and that column's twins."""
        return [self.columns[meaning], *self.twins.get(meaning, ())] if meaning in self.columns else []

    def further(self, meaning: str) -> list[int]:
        """Its twins, and the columns with no header of their own that its header may be merged over."""
        found = []
        for column in self.fitting(meaning):
            found.append(column)
            while self.headers[found[-1] + 1 : found[-1] + 2] == [""]:
                found.append(found[-1] + 1)
        return [index for index in found[1:] if self.headers[index] or any(row[index] for row in self.rows.values())]

    def joining(self, meaning: str, columns: list[int]) -> "Table":
        return replace(self, joined=self.joined | {meaning: columns}) if columns else self

    def clash(self, number: int, column: int, others: Iterable[int]) -> Message | None:
        """Says so if, in that row, one of the others has a value that `column` has not."""
        row = self.rows[number]
        for other in others:
            if cells.content(row[other]) not in ("", cells.content(row[column])):
                first, second = (self._described(index) for index in (column, other))
                template = gettext_noop("Columns %(first)s and %(second)s fit the same meaning, but differ.")
                return Message(template, {"first": first, "second": second})
        return None

    def unused_twins(self, meaning: str, used: Collection[int], rows: Iterable[int]) -> Iterator[tuple[int, Message]]:
        """A remark for each of those rows in which a column that is not used says something else than its twin."""
        others = [index for index in self.further(meaning) if index not in used]
        for number in rows if others else ():
            if clash := self.clash(number, self.columns[meaning], others):
                yield number, Message(gettext_noop("%(clash)s Only the first is used."), {"clash": clash})

    def _described(self, column: int) -> str:
        return f"{column_letters(column)} “{cells.excerpt(self.headers[column])}”".removesuffix(" “”")

    def heading(self, number: int) -> str:
        """The text of a row that holds only one, besides its numbering. A footnote or a signature heads nothing."""
        texts = [text for text in dict.fromkeys(map(cells.content, self.rows[number])) if text]
        texts = texts[1:] if len(texts) > 1 and NUMBERING.fullmatch(texts[0]) else texts
        is_one = len(texts) == 1 or (len(texts) == 2 and texts[0].endswith(":"))
        return " ".join(texts) if is_one and not is_aside(texts[0]) else ""


def is_aside(text: str) -> bool:
    return bool(_ASIDE.match(fold(text[:200])))


def listed(row: list[Cell], columns: Iterable[int]) -> str:
    return ", ".join(filter(None, (cells.content(row[index]) for index in columns)))


def ended(tables: Iterable[Table], others: Iterable[Table] = ()) -> list[Table]:
    """The tables of one sheet from the top down, each ending where the next of them or of the others begins."""
    tables = sorted(tables, key=lambda table: table.header.start)
    tops = sorted(table.header.start for table in (*tables, *others))
    ends = dict(pairwise(tops))
    stops = (min(table.body.stop, ends.get(table.header.start, table.body.stop)) for table in tables)
    return [replace(table, body=range(table.body.start, stop)) for table, stop in zip(tables, stops, strict=True)]
