"""Reading a list of students' electives, exam language, priority and bonus points."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from predictions.counseling.details.cells import choices_in, detail, electives_of, is_ticked, names_choices
from students import curriculum
from students.importing.matching.rows import Identity
from students.messages import InputError, Message, gettext_noop
from students.names import fold
from students.sheets import titles, values, words
from students.sheets.columns import given_name_column
from students.sheets.reading import Facts
from students.tables import cells
from students.tables.carrying import unmerged
from students.tables.finding import Vocabulary
from students.tables.grids import Cell, read_grids
from students.tables.table import Table, is_aside

T = TypeVar("T")
Records = dict[int, dict[str, Cell]]

DETAIL_NAMES = {
    "electives": gettext_noop("Exam electives"),
    "language": gettext_noop("Exam language"),
    "language_exempt": gettext_noop("Language exemption"),
    "region": gettext_noop("Priority region"),
    "priority_group": gettext_noop("Priority group"),
    "admission_bonus": gettext_noop("Bonus points for admission"),
    "graduation_priority": gettext_noop("Graduation priority"),
    "graduation_bonus": gettext_noop("Bonus points for graduation"),
}
_WHO = ("row_number", *words.NAMES, *Identity._fields, "class_name", "exam_year")
_TICKED = tuple(dict.fromkeys([*curriculum.SUBJECT_NAMES, *curriculum.LANGUAGE_NAMES, *curriculum.BLOCK_NAMES]))
_OWN_SPELLINGS = {
    "electives": "monthituchon montuchon cacmontuchon haimontuchon 2montuchon tuchon monthi mondangky mondangki "
    "mondangkythi mondangkithi monthitotnghiep baithitohop baitohop examelectives",
    "elective_1": "monthituchon1 montuchon1 tuchon1 montc1 mon1 monthi1",
    "elective_2": "monthituchon2 montuchon2 tuchon2 montc2 mon2 monthi2",
    "elective_3": "mon3 monthi3",
    "elective_4": "mon4 monthi4",
    "language": "ngoainguduthi",
    "language_exempt": "mienthingoaingu mienthinn mienngoaingu miennn mienthi languageexemption",
    "priority_group": "nhomdoituonguutien nhomuutien doituong",
    "admission_bonus": "diemcongxettuyen diemcong diemthuong bonuspointsforadmission",
    "graduation_priority": "dienxettotnghiep dienxettn dientotnghiep dienuutien dien",
    "graduation_bonus": "diemkhuyenkhichtotnghiep diemkhuyenkhich khuyenkhich diemkk kk bonuspointsforgraduation",
    "natural": "khtn khoahoctunhien",
    "social": "khxh khoahocxahoi",
}
_KNOWN = words.DETAILS | words.SUBJECTS | words.LANGUAGES
SPELLINGS = {
    meaning: [*_OWN_SPELLINGS.get(meaning, "").split(), *(word for word in _KNOWN if _KNOWN[word] == meaning)]
    for meaning in (*_WHO, *DETAIL_NAMES, *_OWN_SPELLINGS, *_TICKED)
}
_NOT_THEIR_CLASS = re.compile(r"\b(?:cũ|chuyển|tự do)\b|^phòng\b", re.IGNORECASE)
VOCABULARY = Vocabulary(SPELLINGS, naming=(*words.NAMES, *words.CODES))


class Entry(NamedTuple):
    where: Message
    exam_year: int
    identity: Identity
    class_name: str
    details: dict[str, Any]  # only those that the row states


@dataclass
class Reading:
    entries: list[Entry] = field(default_factory=list)
    problems: list[Message] = field(default_factory=list)


def read_details(data: bytes, exam_year: int | None, grade_12_year: int) -> Reading:
    """A row's cohort is its own column's, else `exam_year`, else that of its class in this school year."""
    sheets = [list(map(_arranged, tables)) for tables in VOCABULARY.find(read_grids(data))]
    if not (sheets := [tables for tables in sheets if any(map(_lists_details, tables))]):
        raise InputError(
            gettext_noop("No sheet has both students and a column of electives, language, priority or bonus points.")
        )
    reading = Reading()
    for tables in sheets:
        facts = titles.overlaid([titles.line_facts(tables[0].title), titles.sheet_name_facts(tables[0].grid.name)])
        for table in tables:
            table.grid.check_commas(table.header, table.body)
            sheet = _Sheet(table, facts, exam_year, grade_12_year)
            sheet.add_to(reading)
            facts = sheet.facts
    return reading


def _arranged(table: Table) -> Table:
    """With the name and the electives taken from every column that they spread over."""
    columns = dict(table.columns)
    before = columns.get("given_name", 0) - 1
    if before >= 0 and fold(table.headers[before]).split()[-1:] == ["ho"]:  # elsewhere HO is chemistry's code
        columns = {meaning: index for meaning, index in columns.items() if index != before} | {"family_name": before}
    for meaning in words.NAMES[:2]:
        if "given_name" not in columns and (given := given_name_column(table, meaning)):
            columns["given_name"] = given
    beside_names = table.twins.keys() & words.NAMES and "given_name" not in columns  # two lists side by side
    if "electives" in columns and not beside_names:
        table = table.joining("electives", _second_elective(table))
    return replace(table, columns=columns, literal=("region",))


def _second_elective(table: Table) -> list[int]:
    """The next column, under the same header, if the first does not hold both subjects already."""
    first = table.columns["electives"]
    has_both = table.mostly(first, lambda cell: names_choices(cell) and len(choices_in(cell) or ()) > 1)
    is_second = first + 1 in table.further("electives") and table.mostly(first + 1, names_choices)
    return [first + 1] if is_second and not has_both else []


class _Sheet:
    def __init__(self, table: Table, facts: Facts, exam_year: int | None, grade_12_year: int) -> None:
        self.table, self.facts, self.exam_year, self.grade_12_year = table, facts, exam_year, grade_12_year
        self.written = [meaning for meaning in table.columns if meaning.startswith("elective")]
        ticked = [meaning for meaning in table.columns if meaning in _TICKED]
        self.ticked = ticked if len(ticked) > 1 and not self.written else []
        self.month_first = cells.is_month_first(row.get("birth_date", "") for _, row in table.records())
        self.number = 0
        self.row: Mapping[str, Cell] = {}

    def add_to(self, reading: Reading) -> None:
        if _lists_details(self.table):
            reading.problems.extend(_unused_columns(self.table))
        for facts, records in list(self._sections()):
            self.facts = facts
            for number, row in _unmerged(records) if _lists_details(self.table) else ():
                try:
                    reading.entries.extend(self._entries(number, row))
                except InputError as error:
                    reading.problems.append(error.message)

    def _sections(self) -> Iterator[tuple[Facts, Records]]:
        """The rows under each heading, such as "Lớp 11A2" or the next table's title."""
        facts = self.facts
        records: Records = {}
        for number, row in self.table.records():
            if (said := self._heading(number, row)) == Facts():
                records[number] = row
            else:
                yield facts, records
                facts, records = titles.following(said, facts), {}
        yield facts, records

    def _heading(self, number: int, row: Mapping[str, Cell]) -> Facts:
        """What a row that names no student says about the rows below."""
        if any(_may_be_a_student(meaning, cells.content(row.get(meaning, ""))) for meaning in VOCABULARY.naming):
            return Facts()
        own = {self.table.columns.get(meaning) for meaning in ("class_name", "exam_year")}
        texts = (cells.text(cell) for index, cell in enumerate(self.table.rows[number]) if index not in own)
        text = self.table.heading(number) or " ".join(filter(None, texts))
        return Facts() if is_aside(text) or _NOT_THEIR_CLASS.search(text) else titles.line_facts(text)

    def _entries(self, number: int, row: Mapping[str, Cell]) -> Iterator[Entry]:
        """The row's entry, unless it states nothing, as a footer does."""
        self.number, self.row = number, row
        if all(cells.is_blank(cell) for meaning, cell in row.items() if meaning not in _WHO):
            return
        class_name = self._read("class_name", values.class_in) or self.facts.class_name or ""
        year = self._read("exam_year", cells.whole_number) or self.exam_year or self._year_of(class_name)
        if details := self._details(year):
            first = next(meaning for meaning in (*words.NAMES, *words.CODES) if meaning in row)
            yield Entry(self.table.where(number, first), year, self._identity(), class_name, details)

    def _year_of(self, class_name: str) -> int:
        grade = titles.grade_of(class_name) or self.facts.grade or 12
        if self.facts.school_year:
            return curriculum.exam_year_of(grade, self.facts.school_year)
        return self.facts.exam_year or self.grade_12_year + 12 - grade

    def _identity(self) -> Identity:
        born = self._read("birth_date", cells.day, self.month_first)
        return Identity(
            " ".join(filter(None, (self._read(part, cells.text) for part in self._name_columns()))),
            born.isoformat() if born else "",
            self._read("school_code", cells.code),
            self._read("ministry_code", cells.code),
            self._read("national_id", cells.national_id),
        )

    def _name_columns(self) -> tuple[str, ...]:
        """Beside a column of given names, "Họ và tên" may hold the whole name or only the rest of it."""
        whole, given = (cells.text(self.row.get(part, "")) for part in ("full_name", "given_name"))
        return ("full_name",) if whole and f" {whole}".endswith(f" {given}".rstrip()) else words.NAMES

    def _details(self, year: int) -> dict[str, Any]:
        found = {name: self._read(name, partial(detail, name), year) for name in DETAIL_NAMES if name != "electives"}
        choices = self._choices()
        if choices is not None:
            found["electives"] = self._at((self.written or self.ticked)[0], electives_of, choices, year)
        named = [choice for choice in choices or () if choice in curriculum.LANGUAGE_NAMES]
        in_subject_column = values.language(self.row.get("foreign_language", ""))
        found["language"] = found["language"] or in_subject_column or next(iter(named), None)
        return {name: value for name, value in found.items() if value is not None}

    def _choices(self) -> list[str] | None:
        """Written in one column or several, or ticked under each subject."""
        written = [found for meaning in self.written if (found := self._read(meaning, choices_in)) is not None]
        if written:
            return [choice for found in written for choice in found]
        return [subject for subject in self.ticked if self._is_chosen(subject)] or None

    def _is_chosen(self, subject: str) -> bool:
        names_language = subject == "foreign_language" and values.language(self.row[subject])
        return bool(names_language) or self._read(subject, is_ticked)

    def _read(self, meaning: str, reader: Callable[..., T], *more: Any) -> T:
        return self._at(meaning, reader, self.row.get(meaning, ""), *more)

    def _at(self, meaning: str, reader: Callable[..., T], *arguments: Any) -> T:
        try:
            return reader(*arguments)
        except InputError as error:
            raise InputError(error.message.at(self.table.where(self.number, meaning))) from error


def _lists_details(table: Table) -> bool:
    names_students = any(meaning in table.columns for meaning in (*words.NAMES, *words.CODES))
    return names_students and any(meaning not in _WHO for meaning in table.columns)


def _may_be_a_student(meaning: str, text: str) -> bool:
    if meaning in words.CODES:
        return any(map(str.isdigit, text)) and not (" " in text and any(map(str.isalpha, text)))
    return bool(text) and not re.search(r"[\d:]", text)


def _unmerged(records: Records) -> Iterable[tuple[int, dict[str, Cell]]]:
    for meaning in ("class_name", "exam_year"):
        filled = unmerged([row.get(meaning, "") for row in records.values()])
        for row, cell in zip(records.values(), filled, strict=True):
            row[meaning] = cell
    return records.items()


def _unused_columns(table: Table) -> Iterator[Message]:
    """Those with a header, and those with none that hold something for most rows."""
    used = set(chain(table.columns.values(), *table.joined.values()))
    rest = (index for index in range(len(table.headers)) if index not in used)
    if unused := [table.name_of(i) for i in rest if table.headers[i] or 2 * len(table.filled(i)) > len(table.rows)]:
        template = gettext_noop("Sheet %(sheet)s: these columns are not used: %(columns)s.")
        yield Message(template, {"sheet": table.grid.name or "CSV", "columns": ", ".join(unused[:20])})
