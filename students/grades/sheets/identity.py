"""Who a row is about: name, codes and birth date."""

import re
from collections.abc import Sequence
from datetime import date

from students.core.messages import InputError, Message, gettext_noop
from students.grades.sheets import words
from students.grades.sheets.reading import Doubt, GradeColumn, Problem, SheetRow
from students.names import tidy
from students.tables import cells
from students.tables.births import Births
from students.tables.grids import Cell
from students.tables.table import Rows

LONGEST = {
    "full_name": 120,
    "national_id": 20,
    "school_code": 40,
    "ministry_code": 40,
    "candidate_number": 40,
}
_DATE_IN_NAME = re.compile(r"\d\d?[/.-]\d\d?[/.-]\d{4}")
_CODE_IN_NAME = re.compile(r"[A-Z]{0,4}\d[\d-]{5,}")
_LABEL_IN_NAME = re.compile(r"(?i)(ngày sinh|ns|mã hs|mã học sinh|mã) ?:|[(),;|]| - ")
# "(LT)" or a star; "(A)" tells namesakes apart.
_NOTE_IN_NAME = re.compile(r"\([^\W\d][^()\d]+\)|\(?\*+\)?")


class IdentityReader:
    """A code or a date that cannot be read is reported and left blank, and the row is kept."""

    def __init__(self, sheet_name: str, columns: Sequence[GradeColumn], rows: Rows) -> None:
        self.sheet_name = sheet_name
        self.problems: list[Problem] = []
        at = {column.meaning: column.index for column in reversed(columns)}
        self.names = [at[meaning] for meaning in words.NAMES if meaning in at]
        self.codes = [(meaning, at[meaning]) for meaning in words.CODES if meaning in at]
        self.naming = self.names + [index for _, index in self.codes]
        self.births = [column.index for column in columns if column.meaning == "birth_date"]
        self.birth_parts = [
            at[part] for part in ("birth_day", "birth_month", "birth_year") if part in at
        ]
        typed = {}
        for number, line in rows.items():
            for index in self.births:
                if line[index] != "":
                    typed[number] = line[index]
        self.birth_dates = Births(typed)

    def fill(self, row: SheetRow, line: list[Cell], above: SheetRow | None) -> None:
        if above and all(line[index] == "" for index in self.naming):
            # Merged down over a transcript's rows.
            for name in ("full_name", "birth_date", *words.CODES):
                setattr(row, name, getattr(above, name))
            return
        for meaning, index in self.codes:
            self._set(row, meaning, self._code(row, meaning, line[index], index), index)
        row.birth_date = self._birth_date(row, line)
        if self.names:
            parts = [str(line[index]) for index in self.names if line[index] not in cells.ERRORS]
            name = cells.text(" ".join(parts))
            if not name.replace(" ", "").isalpha():
                name = self._name_among_details(row, name[:300])
            self._set(row, "full_name", name, self.names[0])

    def _set(self, row: SheetRow, meaning: str, text: str, index: int) -> None:
        setattr(row, meaning, text[: LONGEST[meaning]])
        if len(text) > LONGEST[meaning]:
            message = Message(
                gettext_noop("This is longer than %(limit)s characters."),
                {"limit": LONGEST[meaning]},
            )
            row.doubts += (
                Doubt(self.sheet_name, row.number, index, message, cells.excerpt(text), meaning),
            )

    def _name_among_details(self, row: SheetRow, text: str) -> str:
        """The name in a cell such as "Lê An (LT)" or "Lê An - Ngày sinh: 09/04/2009 - 2401234"."""
        name = text = tidy(_NOTE_IN_NAME.sub(" ", text))
        if born := _DATE_IN_NAME.search(name):
            name = name.replace(born[0], " ")
            row.birth_date = row.birth_date or self._day(row, born[0], self.names[0])
        if (code := _CODE_IN_NAME.search(name)) and len(name.split()) > 2:
            name = name.replace(code[0], " ")
            self._set(row, "school_code", row.school_code or code[0], self.names[0])
        return text if name == text else tidy(_LABEL_IN_NAME.sub(" ", name)).strip(" -")

    def _birth_date(self, row: SheetRow, line: list[Cell]) -> date | None:
        for index in self.births:
            if line[index] != "":
                return self._day(row, line[index], index)
        if self.birth_parts and line[self.birth_parts[0]] != "":
            typed = "/".join(cells.text(line[index]) for index in self.birth_parts)
            return self._day(row, typed, self.birth_parts[0])
        return None

    def _day(self, row: SheetRow, cell: Cell, index: int) -> date | None:
        try:
            return self.birth_dates.read(row.number, cell)
        except InputError as error:
            self.problems.append(Problem(self.sheet_name, row.number, index, error.message))
            return None

    def _code(self, row: SheetRow, meaning: str, cell: Cell, index: int) -> str:
        try:
            return cells.national_id(cell) if meaning == "national_id" else cells.code(cell)
        except InputError as error:
            self.problems.append(Problem(self.sheet_name, row.number, index, error.message))
            return ""
