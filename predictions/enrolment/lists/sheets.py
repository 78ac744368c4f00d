"""A file's sheets as columns of text, one row for each candidate."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby, islice
from pathlib import PurePath
from statistics import median

from predictions.enrolment.lists import headings
from predictions.enrolment.lists.tables import tables_in
from predictions.enrolment.lists.values import only_year
from students.messages import InputError, Message, gettext_noop, locating
from students.names import fold
from students.tables import cells
from students.tables.carrying import filled_down
from students.tables.grids import Grid, read_grids
from students.tables.headers import filled_count, top_rows
from students.tables.table import Table

_TOTAL = re.compile(r"(tong( cong| so.*)?|cong|(grand )?total|sum)\W*\d*")
_SIGNER = re.compile(r"người (lập|tổng hợp|kiểm tra)|(kt\W+)?(hiệu trưởng|giám đốc|chủ tịch)|trưởng phòng|thư ký$")
_FOOTER_ROWS = 10


@dataclass
class Sheet:
    file_name: str
    table: Table
    row_numbers: list[int]
    columns: dict[str, list[str]]  # a blank is ""
    skipped_rows: list[int]
    titled_year: int | None  # of a title between the rows, above these

    @property
    def name(self) -> str:
        return " · ".join(filter(None, [self.file_name, self.table.grid.name]))

    @property
    def stated_year(self) -> int | None:
        """From a title between the rows, or else the sheet's name, its title or the file's name."""
        texts = (self.table.grid.name, self.table.title, PurePath(self.file_name).stem)
        return self.titled_year or next(filter(None, map(only_year, texts)), None)

    def error(self, position: int, heading: str, template: str) -> InputError:
        """About one cell, whose text fills the template's `value`."""
        where = self.table.where(self.row_numbers[position], heading)
        problem = Message(template, {"value": cells.excerpt(self.columns[heading][position])})
        return InputError(
            gettext_noop("%(file)s, %(where)s: %(problem)s"), file=self.file_name, where=where, problem=problem
        )


def read_sheets(file_name: str, data: bytes) -> tuple[list[Sheet], list[Message]]:
    """The sheets that list candidates, and remarks on what was passed over."""
    with locating(file_name):
        grids = [grid for grid in read_grids(data) if not grid.hidden and top_rows(grid)]
        found = [sheet for grid in grids for sheet in _sheets(file_name, grid)]
        if not (found := [sheet for sheet in found if sheet.row_numbers]):
            raise InputError(gettext_noop("The file lists no candidates."))
    main = max(found, key=lambda sheet: len(sheet.row_numbers) * len(sheet.columns))
    lists = [sheet for sheet in found if _resembles(sheet, main)]
    unlike = gettext_noop("%(sheet)s was passed over: its columns are not those of the list.")
    remarks = [Message(unlike, {"sheet": sheet.name}) for sheet in found if not _resembles(sheet, main)]
    remarks += [remark for sheet in lists for remark in _unused_twins(sheet)]
    remarks += [_dated(sheet) for sheet in lists if sheet.titled_year]
    return lists, remarks + [_skipped(sheet) for sheet in lists if sheet.skipped_rows]


def headings_of(sheets: Iterable[Sheet]) -> list[str]:
    return headings.distinct(heading for sheet in sheets for heading in sheet.columns)


def _sheets(file_name: str, grid: Grid) -> Iterator[Sheet]:
    """One for each year of each table. A row is weighed against its whole table, as a year may hold only a footer."""
    tables, years = tables_in(grid)
    titles, text = list(years), cache(cells.content)
    for table in tables:
        grid.check_commas(table.header, table.body)
        rows = {number: list(map(text, record.values())) for number, record in table.records() if number not in years}
        usual = median([filled_count(row) for row in rows.values()] or [0])
        for passed, numbers in groupby(rows, key=lambda number: bisect(titles, number)):
            year = years[titles[passed - 1]] if passed else None
            yield _sheet(file_name, table, {number: rows[number] for number in numbers}, usual, year)


def _sheet(file_name: str, table: Table, rows: dict[int, list[str]], usual: float, year: int | None) -> Sheet:
    signatures = _signatures(rows)
    kept = {number: row for number, row in rows.items() if _is_candidate(row, usual) and number not in signatures}
    columns = {heading: [row[n] for row in kept.values()] for n, heading in enumerate(table.columns)}
    for heading, values in columns.items():
        if headings.guess(headings.GROUP, [heading]) and _looks_merged(values):
            columns[heading] = filled_down(values)
    return Sheet(file_name, table, list(kept), columns, [number for number in rows if number not in kept], year)


def _is_candidate(row: list[str], usually_filled: float) -> bool:
    """Not a total, a section's title or a signature."""
    filled = [value for value in row if value]
    if not filled or (len(filled) <= 2 and 2 * len(filled) < usually_filled and not filled[0].isdigit()):
        return False
    return not _is_total(filled[0])


def _signatures(rows: dict[int, list[str]]) -> list[int]:
    """From a row that begins with a signer's office to the end, if no number follows."""
    last = list(rows)[-_FOOTER_ROWS:]
    for position, number in enumerate(last):
        if _SIGNER.match(next(filter(None, rows[number]), "").lower()):
            below = (value for later in last[position:] for value in rows[later])
            return [] if any(value[:1].isdigit() for value in below) else last[position:]
    return []


def _is_total(text: str) -> bool:
    return text[0] in "TtCcGgSs" and text.lower() not in ("công", "tòng", "tống") and bool(_TOTAL.fullmatch(fold(text)))


def _looks_merged(values: list[str]) -> bool:
    """A merged cell is read as its value once, and then blanks."""
    filled = [value for value in values if value]
    return bool(values and values[0]) and len(filled) < len(values) / 4


def _resembles(sheet: Sheet, main: Sheet) -> bool:
    keys = set(map(headings.key, main.columns))
    return 2 * len(keys & set(map(headings.key, sheet.columns))) >= len(keys)


def _unused_twins(sheet: Sheet) -> Iterator[Message]:
    table = sheet.table
    for heading in table.columns:
        for _, remark in islice(table.unused_twins(heading, table.columns.values(), sheet.row_numbers), 1):
            yield remark.at(sheet.name)


def _dated(sheet: Sheet) -> Message:
    template = gettext_noop("%(sheet)s: rows %(first)s to %(last)s stand under a heading that names %(year)s.")
    span = {"first": sheet.row_numbers[0], "last": sheet.row_numbers[-1]}
    return Message(template, {"sheet": sheet.name, "year": sheet.titled_year, **span})


def _skipped(sheet: Sheet) -> Message:
    rows = ", ".join(map(str, sheet.skipped_rows[:10])) + ("…" if len(sheet.skipped_rows) > 10 else "")
    template = gettext_noop("%(sheet)s: these rows are totals or nearly empty, and are not counted: %(rows)s.")
    return Message(template, {"sheet": sheet.name, "rows": rows})
