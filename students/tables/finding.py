"""Finding the tables of a sheet by what their headers say, wherever they stand."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby
from typing import NamedTuple

from students.messages import InputError, gettext_noop
from students.tables import cells
from students.tables.grids import Cell, Grid
from students.tables.headers import BRACKETS, filled_count, header_key, stacked, top_rows
from students.tables.table import NUMBERING, Table, ended

_LONGEST_LABEL = 100
_VALUE = re.compile(r"(?!20\d\d\b)\d\S*")  # a year may head a column
_BY_GROUP = 4  # the last of a path's readings: only the label at its top is known


class _Fit(NamedTuple):
    spelling: int  # these two are ranks, and the lowest wins
    reading: int
    meaning: str


@dataclass(frozen=True)
class Vocabulary:
    """The headers of one kind of table. Of two columns for one meaning, the earlier spelling wins."""

    spellings: Mapping[str, Sequence[str]]
    required: Collection[str] = ()
    naming: Collection[str] = ()  # the meanings that say what a row is about
    notes: re.Pattern[str] = BRACKETS  # what a header may add to its spelling
    deepened: Callable[[Table], Table] = lambda table: table  # takes in header rows that have no known spelling

    def find(self, grids: list[Grid]) -> list[list[Table]]:
        """The tables of each sheet that has the required columns."""
        best = [self._main(grid) for grid in grids if top_rows(grid)]
        if found := [self._with_others(table) for table in best if self._is_complete(table)]:
            return found
        closest = max(best, key=self._merit).columns if best else {}
        missing = [(*self.spellings[name], name)[0] for name in self.required or self.spellings if name not in closest]
        raise InputError(gettext_noop("No header row has these columns: %(columns)s."), columns=", ".join(missing))

    @cached_property
    def _keys(self) -> dict[str, tuple[int, str]]:
        ranked = [
            (header_key(name), (rank, meaning))
            for meaning, names in self.spellings.items()
            for rank, name in enumerate((*names, meaning))
        ]
        return dict(reversed(ranked))

    def _fit(self, path: Sequence[str]) -> _Fit | None:
        """Read upwards, "Mã" under "Ngành" is "Mã ngành"."""
        bare = [self.notes.sub("", label) for label in path]
        readings = ["".join(labels) for labels in (path, bare, bare[::-1], bare[-1:], bare[:1])]
        for text in dict.fromkeys(filter(None, readings)):
            if known := self._keys.get(header_key(text)):
                return _Fit(known[0], readings.index(text), known[1])
        return None

    def _meaning(self, cell: Cell) -> str:
        is_label = isinstance(cell, str) and len(cell) <= _LONGEST_LABEL and not cell.endswith(":")
        known = is_label and self._keys.get(header_key(self.notes.sub("", str(cell))))
        return known[1] if known else ""

    def _is_complete(self, table: Table) -> bool:
        return bool(table.columns) and all(meaning in table.columns for meaning in self.required)

    def _merit(self, table: Table) -> tuple[int, bool, int, int]:
        """A second row is worth taking if it finds more columns, or tells twins apart."""
        fitting = set(filter(self._fit, set(stacked(table.labels)))) if table.columns else ()
        required = sum(meaning in table.columns for meaning in self.required)
        return required, not table.columns.keys().isdisjoint(self.naming), len(table.columns), len(fitting)

    def _main(self, grid: Grid) -> Table:
        """The header that has most of the columns, unless it is only a row of data under an earlier one."""
        tables = [self._at(grid, top) for top in top_rows(grid)]
        best = max(tables, key=self._merit)
        named = (table for table in tables if self._is_table(table) and table.columns.keys() & self.naming)
        width = filled_count(best.headers)
        first = next((one for one in named if len(one.columns) > 1 and filled_count(one.headers) >= width), best)
        return first if first.header.stop <= best.header.start and not self._is_another(best, first) else best

    def _at(self, grid: Grid, top: int) -> Table:
        return max(self._candidates(grid, top), key=self._merit)

    def _candidates(self, grid: Grid, top: int) -> Iterator[Table]:
        """The row alone, with the row below, and under a row of groups."""
        yield (alone := self._table(grid, range(top, top + 1)))
        naming = [alone.columns[meaning] for meaning in self.naming if meaning in alone.columns]
        if alone.columns and top + 1 < len(grid.rows):
            paths = stacked(grid.rows[top : top + 2])
            if not any((fit := self._fit(paths[index])) and fit.reading == _BY_GROUP for index in naming):
                yield self._table(grid, range(top, top + 2))  # or else the row below names somebody
        if naming and top and _holds_groups(grid.rows[top - 1], naming[0]):
            yield self._table(grid, range(top - 1, top + 1))

    def _table(self, grid: Grid, header: range) -> Table:
        paths = stacked(grid.rows[header.start : header.stop])
        fits = defaultdict(list)
        for index, path in enumerate(paths):
            if fit := self._fit(path):
                fits[fit].append(index)
        best = {fit.meaning: fits[fit] for fit in sorted(fits, reverse=True)}
        columns = {meaning: best[meaning][0] for meaning in self.spellings if meaning in best}
        twins = {meaning: found[1:] for meaning, found in best.items() if found[1:]}
        headers = [" ".join(path) for path in paths]
        return Table(grid, header, range(header.stop, len(grid.rows)), headers, columns, twins=twins)

    def _with_others(self, main: Table) -> list[Table]:
        grid, tables = main.grid, {main.header.start: main}
        taken = set(main.header)
        for top in rows_with(grid, lambda cell: self._meaning(cell) in self.naming):
            table = None if top in taken else self._at(grid, top)
            if table and taken.isdisjoint(table.header) and self._is_another(table, main):
                tables[table.header.start] = table
                taken.update(table.header)
        return titled([self.deepened(tables[top]) for top in sorted(tables)])

    def _is_another(self, table: Table, main: Table) -> bool:
        """A row of data may hold a header's word, such as "Học sinh" under "Vai trò"."""
        rows, top = table.grid.rows, table.header.start
        names = [rows[top][main.columns[meaning]] for meaning in self.naming if meaning in main.columns]
        is_alike = len(table.columns.keys() & main.columns.keys()) > 1 or any(map(self._meaning, names))
        follows_a_break = not top or filled_count(rows[top - 1]) <= 1
        return (is_alike or follows_a_break) and self._is_table(table) and _holds_labels(rows[top], main)

    def _is_table(self, table: Table) -> bool:
        return self._is_complete(table) and (filled_count(table.headers) if self.required else len(table.columns)) > 1


def _holds_labels(row: list[Cell], main: Table) -> bool:
    """Unlike a section's title it has several, and unlike data it has no score, code or serial number."""
    texts = [text for text in map(cells.text, row) if text]
    has_values = any(map(_VALUE.fullmatch, set(texts).difference(map(cells.text, main.labels[0]))))
    return not has_values and sum(not NUMBERING.fullmatch(text) for text in texts) > 1


def rows_with(grid: Grid, test: Callable[[Cell], object]) -> list[int]:
    """The indexes of the rows that have such a cell."""
    found = set(filter(test, set(chain.from_iterable(grid.rows))))
    return [index for index, row in enumerate(grid.rows) if not found.isdisjoint(row)]


def titled(tables: list[Table]) -> list[Table]:
    """One sheet's tables under its title. A header that only repeats the one above, as on a new page, starts none."""
    first = tables[0]
    title = " ".join(cells.text(cell) for row in first.grid.rows[: first.header.start] for cell in row if cell != "")
    runs = [list(run) for _, run in groupby(tables, key=lambda table: list(map(header_key, table.headers)))]
    return ended(
        replace(table, title=title, repeats={index for again in rest for index in again.header})
        for table, *rest in runs
    )


def _holds_groups(row: list[Cell], naming_column: int) -> bool:
    """Unlike a title it has several labels, all to the right of the names, and unlike data it has no marks."""
    labels = list(filter(None, map(cells.text, row)))
    has_marks = any(re.fullmatch(r"\d\d?([.,]\d+)?", label) for label in labels)
    return len(labels) > 1 and not any(row[: naming_column + 1]) and not has_marks
