"""A file's sheets as columns of text, one row for each candidate."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain

from predictions.catalogue.reader.title_words import admission_year
from predictions.enrolment.lists import headings
from predictions.enrolment.lists.values import is_far_ahead
from predictions.enrolment.lists.vocabulary import (
    PARTS,
    STANDARD_HEADINGS,
    AdmittedLists,
    year_under,
)
from students.core.messages import InputError, Message, gettext_noop, locating
from students.tables import cells
from students.tables.evidence import file_title
from students.tables.fill_down import filled_down
from students.tables.grids import place, read_grids
from students.tables.sections import TOO_MANY_TABLES, Stack, find_tables, naming_formulas
from students.tables.table import IGNORED, Table, first_few
from students.tables.years import STILL_TO_COME

MAX_TABLES = 200  # in one sheet
VOCABULARY = AdmittedLists()


@dataclass
class ListSheet:
    """The rows of one table that stand under one year."""

    file_name: str
    table: Table
    row_numbers: list[int]
    columns: dict[str, list[str]]  # a blank is ""
    titled_year: int | None  # of a title between the rows, above these

    @property
    def name(self) -> str:
        return " · ".join(filter(None, [self.file_name, self.table.grid.name]))

    @property
    def stated_year(self) -> int | None:
        """From a title between the rows, or else the sheet's name, its title or the file's name."""
        return (
            self.titled_year
            or admission_year(self.table.grid.name)
            or year_under(self.table.title).value
            or admission_year(file_title(self.file_name))
        )

    @property
    def mentioned_year(self) -> int | None:
        """Where none is stated, one that a line above the table hints at."""
        return None if self.stated_year else year_under(self.table.title).suggestion

    @property
    def parts(self) -> dict[str, str]:
        """The headings of the columns to which a person gave a part."""
        named = {index: heading for heading, index in _indexes(self.table).items()}
        return {part: named[self.table.index[part]] for part in PARTS if part in self.table.index}

    def error(self, position: int, heading: str, template: str) -> InputError:
        """About one cell, whose text fills the template's `value`."""
        where = place(
            self.table.grid.name, self.row_numbers[position], _indexes(self.table)[heading]
        )
        problem = Message(template, {"value": cells.excerpt(self.columns[heading][position])})
        return InputError(
            gettext_noop("%(file)s, %(where)s: %(problem)s"),
            file=self.file_name,
            where=where,
            problem=problem,
        )


def read_sheets(
    file_name: str, data: bytes, mapping: Mapping[str, str] | None = None
) -> tuple[list[ListSheet], list[Message]]:
    """The sheets that list candidates, and remarks on what was passed over."""
    with locating(file_name), naming_formulas(grids := read_grids(data)):
        stacks, notices = find_tables(grids, VOCABULARY, mapping or {})
        found: list[ListSheet] = []
        for stack in stacks:
            found += _sheets(file_name, stack)
        if not found:
            raise InputError(gettext_noop("The file lists no candidates."))
        for sheet in found:
            if is_far_ahead(sheet.stated_year):
                raise InputError(STILL_TO_COME, year=str(sheet.stated_year))
    main = max(found, key=_prominence)
    unlike = gettext_noop("%(sheet)s was passed over: its columns are not those of the list.")
    lists, remarks = [], []
    for sheet in found:
        if _resembles(sheet, main):
            lists.append(sheet)
        else:
            remarks.append(Message(unlike, {"sheet": sheet.name}))

    # A table of several years gives several lists, but is remarked on once.
    one_of_each_table = {id(sheet.table): sheet for sheet in lists}.values()
    used_sheets = {sheet.table.grid.name for sheet in lists}
    notices = [notice for notice in notices if notice.sheet in used_sheets]
    for sheet in one_of_each_table:
        notices += sheet.table.unused(_indexes(sheet.table).values())
    remarks += [notice.located().at(file_name) for notice in notices]
    remarks += [_dated(sheet) for sheet in lists if sheet.titled_year]
    for sheet in one_of_each_table:
        remarks += _uncounted(sheet)
    return lists, remarks


def _prominence(sheet: ListSheet) -> tuple[bool, int]:
    """A visible sheet comes before a hidden one, and then the larger."""
    return not sheet.table.grid.hidden, len(sheet.row_numbers) * len(sheet.columns)


def headings_of(sheets: Iterable[ListSheet]) -> list[str]:
    return headings.distinct(chain.from_iterable(sheet.columns for sheet in sheets))


def _sheets(file_name: str, stack: Stack) -> list[ListSheet]:
    """One for each year of each table."""
    runs: list[tuple[Table, int | None, list[int]]] = []
    year, titled_year = year_under(stack[0].title).value, None
    for table in stack:
        table.check_commas()
        for section in table.sections:
            if (named := year_under(section.headings).value) not in (None, year):
                year = titled_year = named
            if not runs or runs[-1][0] is not table or runs[-1][1] != titled_year:
                runs.append((table, titled_year, []))
            runs[-1][2].extend(section.rows)
    if len(runs) > MAX_TABLES:
        raise InputError(TOO_MANY_TABLES, limit=MAX_TABLES)
    return [
        ListSheet(file_name, table, rows, _columns(table, rows), year)
        for table, year, rows in runs
        if rows
    ]


def _indexes(table: Table) -> dict[str, int]:
    """Of the columns in use, by heading."""
    indexes: dict[str, int] = {}
    for column in table.columns:
        if column.meaning != IGNORED:
            heading = STANDARD_HEADINGS.get(column.meaning) or column.header or column.letter
            if heading in indexes:
                heading = f"{heading} ({column.letter})"
            indexes[heading] = column.index
    return indexes


def _columns(table: Table, numbers: list[int]) -> dict[str, list[str]]:
    rows = [table.rows[number] for number in numbers]
    text = cache(cells.content)  # so that equal cells share one string
    columns = {}
    for heading, index in _indexes(table).items():
        values = [text(row[index]) for row in rows]
        is_group = index == table.index.get("group") or headings.guess(headings.GROUP, [heading])
        columns[heading] = filled_down(values) if is_group and _looks_merged(values) else values
    return columns


def _looks_merged(values: list[str]) -> bool:
    """A merged cell is read as its value once, and then blanks."""
    filled = [value for value in values if value]
    return bool(values and values[0]) and len(filled) < len(values) / 4


def _resembles(sheet: ListSheet, main: ListSheet) -> bool:
    keys = set(map(headings.key, main.columns))
    return 2 * len(keys & set(map(headings.key, sheet.columns))) >= len(keys)


def _dated(sheet: ListSheet) -> Message:
    template = gettext_noop(
        "%(sheet)s: rows %(first)s to %(last)s stand under a heading that names %(year)s."
    )
    span = {"first": sheet.row_numbers[0], "last": sheet.row_numbers[-1]}
    return Message(template, {"sheet": sheet.name, "year": sheet.titled_year, **span})


def _uncounted(sheet: ListSheet) -> Iterator[Message]:
    table = sheet.table
    lines = table.below_the_title(chain.from_iterable(section.lines for section in table.sections))
    if numbers := [line.number for line in (*lines, *table.footer) if not year_under([line]).value]:
        template = gettext_noop(
            "%(sheet)s: these rows are totals or nearly empty, and are not counted: %(rows)s."
        )
        yield Message(template, {"sheet": sheet.name, "rows": first_few(numbers, 10)})
