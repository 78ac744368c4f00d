"""Reading a list of students' electives, exam language, priority, bonus points and test scores."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from predictions.admissions import credentials
from predictions.counseling.details.cells import (
    choices_in,
    detail,
    electives_of,
    is_ticked,
    named_scores,
    score,
)
from predictions.counseling.details.vocabulary import DETAIL_NAMES, TICKED, Details, roll_of
from students import curriculum, years
from students.core.messages import InputError, Message, gettext_noop
from students.grades.matching.rows import Identity
from students.grades.sheets import titles, values
from students.grades.sheets.identity import IdentityReader
from students.grades.sheets.reading import Facts, SheetRow
from students.grades.sheets.student_rows import may_be_a_title
from students.tables import cells
from students.tables.fill_down import unmerged
from students.tables.grids import Cell, place, read_grids
from students.tables.lines import Line
from students.tables.sections import Stack, find_tables, naming_formulas
from students.tables.table import Rows, Table, gathered

T = TypeVar("T")

VOCABULARY = Details()
_GRADE_IN_DOUBT = gettext_noop(
    "The title gives no class, though a line beside it mentions grade %(grade)s. "
    "Choose the exam year."
)
_NO_NAME = Message(gettext_noop("This row names no student, and was left out."))


class DetailsRow(NamedTuple):
    where: Message
    exam_year: int
    identity: Identity
    class_name: str
    details: dict[str, Any]  # only those that the row states, test scores among them


@dataclass
class DetailList:
    entries: list[DetailsRow] = field(default_factory=list)
    problems: list[Message] = field(default_factory=list)


def read_details(
    data: bytes, exam_year: int | None, grade_12_year: int, mapping: Mapping[str, str] | None = None
) -> DetailList:
    """Read a file of details.

    A row's cohort comes from its own column, or else `exam_year`, or else its class in this school
    year.
    """
    with naming_formulas(grids := read_grids(data)):
        found = find_tables(grids, VOCABULARY, mapping or {})
    reading = DetailList(problems=[notice.located() for notice in found.notices])
    for stack in found.stacks:
        _read_stack(stack, exam_year, grade_12_year, reading)
    return reading


def _read_stack(
    stack: Stack, exam_year: int | None, grade_12_year: int, reading: DetailList
) -> None:
    title, named = titles.Title(), titles.Title(titles.sheet_name_facts(stack[0].grid.name))
    for table in stack:
        table.check_commas()
        reader, roll = _RowReader(table, exam_year, grade_12_year), roll_of(table)
        reading.problems += [notice.located() for notice in table.unused(reader.used)]
        for section in table.sections:
            headings = [line for line in section.lines if may_be_a_title(line)]
            title = titles.title_of(titles.near(headings)).under(title)
            facts = titles.Title(title.facts).under(named).facts
            reader.add(section.rows, facts, title.mentioned, reading)
        reading.problems += [problem.located() for problem in gathered(reader.identities.problems)]
        between_rows = [section.lines for section in table.sections if not section.header_row]
        for lines in [*between_rows, table.footer]:
            for line in filter(_is_a_row, roll.nameless(lines)):
                problem = table.problem(_NO_NAME, line.number, roll.name_column)
                reading.problems.append(problem.located())


def _is_a_row(line: Line) -> bool:
    """A heading may stand in the columns of details."""
    return len(line.texts) > 1 and titles.line_facts(line.text) == Facts()


class _RowReader:
    def __init__(self, table: Table, exam_year: int | None, grade_12_year: int) -> None:
        self.table, self.exam_year, self.grade_12_year = table, exam_year, grade_12_year
        self.written = table.indexes("electives")
        ticked = [meaning for meaning in table.index if meaning in TICKED]
        self.ticked = ticked if len(ticked) > 1 and not self.written else []
        idle = set(ticked) - {*self.ticked, "foreign_language"}
        self.used = table.indexes(*(meaning for meaning in table.index if meaning not in idle))
        self.identities = IdentityReader(table.grid.name, table.columns, table.rows)
        self.facts, self.mentioned, self.number = Facts(), Facts(), 0
        self.row: Mapping[str, Cell] = {}

    def add(self, rows: Rows, facts: Facts, mentioned: Facts, reading: DetailList) -> None:
        self.facts, self.mentioned = facts, mentioned
        records = {number: self.table.record(row) for number, row in rows.items()}
        for meaning in ("class_name", "exam_year"):
            filled = unmerged([record.get(meaning, "") for record in records.values()])
            for record, cell in zip(records.values(), filled, strict=True):
                record[meaning] = cell
        for self.number, self.row in records.items():
            try:
                reading.entries.extend(self._entries())
            except InputError as error:
                if error.message not in reading.problems[-1:]:
                    reading.problems.append(error.message)

    def _entries(self) -> Iterator[DetailsRow]:
        """The row's entry, unless it states nothing."""
        class_name = self._read("class_name", values.class_in) or self.facts.class_name or ""
        year = (
            self._read("exam_year", cells.whole_number)
            or self.exam_year
            or self._year_of(class_name)
        )
        if details := self._details(year):
            where = self.table.where(
                self.number, next(name for name in VOCABULARY.naming if name in self.row)
            )
            if year not in years.of_cohorts(date.today()):
                raise InputError(Message(titles.IMPOSSIBLE_YEAR, {"year": str(year)}).at(where))
            yield DetailsRow(where, year, self._identity(), class_name, details)

    def _year_of(self, class_name: str) -> int:
        grade = titles.grade_of(class_name) or self.facts.grade
        if not (grade or self.facts.exam_year) and self.mentioned.grade not in (None, 12):
            raise InputError(_GRADE_IN_DOUBT, grade=self.mentioned.grade)
        grade = grade or 12
        if self.facts.school_year:
            return curriculum.exam_year_of(grade, self.facts.school_year)
        return self.facts.exam_year or self.grade_12_year + 12 - grade

    def _identity(self) -> Identity:
        self.identities.fill(row := SheetRow(self.number), self.table.rows[self.number], None)
        born = row.birth_date.isoformat() if row.birth_date else ""
        return Identity(row.full_name, born, row.school_code, row.ministry_code, row.national_id)

    def _details(self, year: int) -> dict[str, Any]:
        found = {
            name: self._read(name, partial(detail, name), year)
            for name in DETAIL_NAMES
            if name != "electives"
        }
        choices = self._choices()
        if choices is not None:
            found["electives"] = self._at(
                (self.written or self.table.indexes(*self.ticked))[0], electives_of, choices, year
            )
        named = [choice for choice in choices or () if choice in curriculum.LANGUAGE_NAMES]
        in_subject_column = values.language(self.row.get("foreign_language", ""))
        found["language"] = found["language"] or in_subject_column or next(iter(named), None)
        stated = {name: value for name, value in found.items() if value is not None}
        return stated | self._scores()

    def _scores(self) -> dict[str, float]:
        scores = self._read("certificates", named_scores)
        for kind in credentials.NAMES:
            if (own := self._read(kind, partial(score, kind))) is not None:
                scores[kind] = own
        return scores

    def _choices(self) -> list[str] | None:
        """Written in one column or several, or ticked under each subject."""
        row = self.table.rows[self.number]
        written = [
            found
            for index in self.written
            if (found := self._at(index, choices_in, row[index])) is not None
        ]
        if written:
            return list(chain.from_iterable(written))
        return [subject for subject in self.ticked if self._is_chosen(subject)] or None

    def _is_chosen(self, subject: str) -> bool:
        names_language = subject == "foreign_language" and values.language(self.row[subject])
        return bool(names_language) or self._read(subject, is_ticked)

    def _read(self, meaning: str, reader: Callable[..., T], *more: Any) -> T:
        return self._at(self.table.index.get(meaning, 0), reader, self.row.get(meaning, ""), *more)

    def _at(self, column: int, reader: Callable[..., T], *arguments: Any) -> T:
        try:
            return reader(*arguments)
        except InputError as error:
            raise InputError(
                error.message.at(place(self.table.grid.name, self.number, column))
            ) from error
