"""The tables of a sheet whose columns may have any name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, islice

from predictions.enrolment.lists import headings
from predictions.enrolment.lists.values import only_year
from students.messages import InputError, gettext_noop
from students.sheets.columns import given_name_column
from students.tables import cells
from students.tables.finding import rows_with, titled
from students.tables.grids import Grid
from students.tables.headers import filled_count, stacked, top_rows
from students.tables.table import Table
from students.tables.years import title_in

MAX_COLUMNS = 100
MAX_TABLES = 200  # in one sheet
GIVEN_NAME = "Tên"
_GROUPED = re.compile(r" *U[U ]*(BL+[U ]*)+")  # whether the Upper row, the Lower or Both label each column


def tables_in(grid: Grid) -> tuple[list[Table], dict[int, int]]:
    """Cut at every other header. With them come the years that titles between the rows name, by row number."""
    first = _table_at(grid, _first_header(grid))
    tables = list(map(_with_given_names, islice(titled([first, *_later_tables(first)]), MAX_TABLES + 1)))
    years = dict(_changes_of_year(tables))
    if len(tables) > MAX_TABLES or len(years) > MAX_TABLES:
        raise InputError(gettext_noop("A sheet has more than %(limit)s tables. Split the file."), limit=MAX_TABLES)
    return tables, years


def _changes_of_year(tables: list[Table]) -> Iterator[tuple[int, int]]:
    year = only_year(tables[0].title)
    for number, named in chain.from_iterable(map(_year_titles, tables)):
        if named != year:
            yield number, (year := named)


def _first_header(grid: Grid) -> range:
    """The first row, or pair of rows, that is about as full as the rows below."""
    filled = {index: filled_count(grid.rows[index]) for index in top_rows(grid)}
    usual = sorted(filled.values())[len(filled) // 2]
    headers = (_header_at(grid, index) for index in filled)
    return next(rows for rows in headers if sum(map(bool, stacked(grid.rows[rows.start : rows.stop]))) > 0.6 * usual)


def _header_at(grid: Grid, top: int) -> range:
    """The next row belongs to it if it labels the columns of a group, and is empty under every other header."""
    pairs = zip(*(map(cells.text, row) for row in grid.rows[top : top + 2]), strict=True)
    shape = "".join(_shape(*pair) for pair in pairs)
    return range(top, top + (2 if _GROUPED.fullmatch(shape) else 1))


def _shape(upper: str, lower: str = "") -> str:
    if lower in ("", upper):
        return "U" if upper else " "
    return "B" if upper else "L"


def _table_at(grid: Grid, header: range) -> Table:
    headers = [" ".join(path) for path in stacked(grid.rows[header.start : header.stop])]
    positions = defaultdict(list)
    for index, heading in enumerate(headers):
        if heading:
            positions[heading].append(index)
    if len(positions) > MAX_COLUMNS:
        raise InputError(gettext_noop("A list may have at most %(limit)s columns."), limit=MAX_COLUMNS)
    columns = {heading: found[0] for heading, found in positions.items()}
    twins = {heading: found[1:] for heading, found in positions.items() if found[1:]}
    carried = [*headings.GROUP, headings.YEAR, headings.OUTCOME]  # elsewhere "nt" may be "nông thôn"
    literal = tuple(heading for heading in columns if not headings.guess(carried, [heading]))
    return Table(grid, header, range(header.stop, len(grid.rows)), headers, columns, twins=twins, literal=literal)


def _later_tables(first: Table) -> Iterator[Table]:
    """Under a row that has more than half of the first table's headings, in any order and spelling."""
    grid = first.grid
    keys = {headings.key(text) for text in map(cells.text, grid.rows[first.header.start]) if text}
    key_of = cache(lambda cell: isinstance(cell, str) and headings.key(cell))
    for top in rows_with(grid, lambda cell: key_of(cell) in keys):
        if top >= first.body.start and 2 * len(keys.intersection(map(key_of, grid.rows[top]))) > len(keys):
            yield _table_at(grid, _header_at(grid, top))


def _year_titles(table: Table) -> Iterator[tuple[int, int]]:
    """In a table of one or two columns, a lone cell is more likely a candidate's."""
    headers = {*table.repeats, table.body.stop}
    for number, row in table.rows.items() if len(table.columns) > 2 else ():
        if filled_count(row) <= 2:
            is_letterhead = not headers.isdisjoint(range(number, number + 3))
            texts = map(cells.text, row) if is_letterhead else [table.heading(number)]
            if year := only_year(title_in(texts)):
                yield number, year


def _with_given_names(table: Table) -> Table:
    names = [heading for heading in table.columns if headings.says(headings.NAME, heading)]
    if len(names) != 1 or not (given := given_name_column(table, names[0])) or GIVEN_NAME in table.columns:
        return table
    columns = sorted((table.columns | {GIVEN_NAME: given}).items(), key=lambda column: column[1])
    return replace(table, columns=dict(columns))
