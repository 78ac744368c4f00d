"""The marks of a row.

One that cannot be right becomes a doubt, and nothing is guessed in its place.
"""

import re
from collections.abc import Iterator, Sequence

from students.core.messages import InputError, Message, gettext_noop
from students.curriculum import COMPULSORY_PAPERS, SUBJECT_NAMES, TRANSCRIPT_PERIODS, subject_of
from students.grades.sheets import scoring, values
from students.grades.sheets.labels import COMPONENTS, Label, read_label
from students.grades.sheets.reading import Doubt, GradeColumn, PeriodMarks, Problem, SheetRow
from students.grades.sheets.slots import PeriodColumns
from students.tables import cells
from students.tables.grids import Cell, Grid
from students.tables.table import MOST_ALIKE, first_few

_UNSAVED = gettext_noop("The cell holds a formula with no saved value.")
_ZERO_FILLED = Message(
    gettext_noop("This table has 0 for every paper that was not sat, so no 0 was read as a mark.")
)
_COMPULSORY_NOT_SAT = gettext_noop(
    "This table writes 0 or “vắng” for papers that were not chosen, "
    "so Toán or Văn was left empty in these rows (%(count)s): %(rows)s. "
    "A real 0 or absence there fails the exam: enter it on the student's page."
)


class MarksReader:
    def __init__(self, grid: Grid, columns: Sequence[GradeColumn], lines: list[list[Cell]]) -> None:
        self.sheet_name, self.unsaved = grid.name, set(grid.unsaved)
        self.is_zero_filled = scoring.is_zero_filled(
            lines, [column.index for column in columns if column.meaning in SUBJECT_NAMES]
        )
        self.is_absence_filled = scoring.is_absence_filled(lines, columns)
        self.compulsory_not_sat: dict[int, int] = {}  # a column's index, by row number
        # The cells read so far, since marks repeat endlessly.
        self.mark_of: dict[Cell, float | None] = {}
        self.parts = scoring.parts_of_tests(columns, lines)
        self.problems: list[Problem] = []
        self.has_new_papers = any(column.meaning in scoring.NEW_PAPERS for column in columns)

    def fill(self, row: SheetRow, line: list[Cell], slot: PeriodColumns) -> None:
        marks = PeriodMarks(slot.grade, slot.period, slot.sitting)
        if not cells.ERRORS.isdisjoint(line):
            row.in_error |= _in_error(line, slot)
        for index, subject in slot.subjects:
            if (plain := self.mark_of.get(line[index])) and subject not in marks.scores:
                marks.scores[subject] = plain
            else:
                self._score(row, marks, subject, line[index], index)
        for index, language in slot.languages:
            self._score_language(row, marks, language, line[index], index)
        for index in slot.results:
            self._score_results(row, marks, line[index], index)
        for index in slot.electives:
            self._score_named(row, marks, cells.text(line[index - 1]), line[index], index)
        for index, meaning in slot.summaries:
            self._summarise(row, marks, meaning, line[index], index)
        if slot.components:
            self._score_components(row, marks, line, slot)
        if 0 in marks.scores.values():
            self._drop_zeros(row, marks, slot)
        if marks.absent:  # someone who sat French was not absent from the foreign language
            marks.absent = tuple(subject for subject in marks.absent if subject not in marks.scores)
        if (
            marks.scores
            or marks.absent
            or marks.level
            or marks.conduct
            or marks.average is not None
        ):
            row.marks.append(marks)

    def notices(self, header_row: int) -> Iterator[Problem]:
        """About the whole table, once its rows are read."""
        if self.is_zero_filled:
            yield Problem(self.sheet_name, header_row, 0, _ZERO_FILLED)
        if numbers := list(self.compulsory_not_sat):
            message = Message(
                _COMPULSORY_NOT_SAT, {"count": len(numbers), "rows": first_few(numbers, MOST_ALIKE)}
            )
            yield Problem(self.sheet_name, numbers[0], self.compulsory_not_sat[numbers[0]], message)

    def _score(
        self, row: SheetRow, marks: PeriodMarks, subject: str, cell: Cell, index: int
    ) -> None:
        is_absent = marks.period == "exam" and values.is_absence(cell)
        is_filler = (
            self.is_absence_filled if is_absent else self.is_zero_filled and values.is_zero(cell)
        )
        if is_filler and subject in COMPULSORY_PAPERS:
            self.compulsory_not_sat.setdefault(row.number, index)
        elif is_absent and subject not in marks.absent:
            marks.absent += (subject,)
        if is_filler or is_absent:
            return
        value = self._mark(row, marks, subject, cell, index)
        if value is not None and marks.scores.setdefault(subject, value) != value:
            template = gettext_noop(
                "The row gives two marks for one subject, %(first)s and %(second)s."
            )
            message = Message(template, {"first": marks.scores.pop(subject), "second": value})
            self._doubt(row, marks, subject, cell, index, message)

    def _mark(
        self, row: SheetRow, marks: PeriodMarks, meaning: str, cell: Cell, index: int
    ) -> float | None:
        if self.unsaved and (row.number - 1, index) in self.unsaved:
            self._doubt(row, marks, meaning, cell, index, Message(_UNSAVED))
        try:
            return self.mark_of.setdefault(cell, values.mark(cell))
        except InputError as error:
            if cell in cells.ERRORS:  # a lookup that found nothing: there is no mark to settle
                self._note(row, index, error.message)
            else:
                self._doubt(row, marks, meaning, cell, index, error.message)
            return None

    def _score_language(
        self, row: SheetRow, marks: PeriodMarks, language: str, cell: Cell, index: int
    ) -> None:
        """The first language with a mark is the foreign language, and any other is a second one."""
        if not _has_language(row, marks):
            self._score(row, marks, "foreign_language", cell, index)
            if language and _has_language(row, marks):
                row.language = language

    def _score_named(
        self, row: SheetRow, marks: PeriodMarks, name: str, cell: Cell, index: int
    ) -> None:
        label = read_label(name) or Label()
        if label.meaning == "foreign_language":
            self._score_language(row, marks, label.language, cell, index)
        elif label.meaning in SUBJECT_NAMES:
            subject = (
                subject_of(label.meaning) if marks.period in TRANSCRIPT_PERIODS else label.meaning
            )
            self._score(row, marks, subject, cell, index)
        elif values.is_mark(cell):
            template = gettext_noop("“%(value)s” is not a subject, and was left out.")
            self._note(row, index, Message(template, {"value": cells.excerpt(name)}))

    def _score_results(self, row: SheetRow, marks: PeriodMarks, cell: Cell, index: int) -> None:
        if values.is_absence(cell):
            for subject in COMPULSORY_PAPERS:
                self._score(row, marks, subject, cell, index)
        found = list(values.results(cell))
        # English comes before any other language, so that it counts as the first.
        found.sort(key=lambda result: values.language(result[0]) not in ("", "english"))
        for name, value in found:
            self._score_named(row, marks, name, value, index)
        if not any(value for _, value in found) and re.search(r"\d", cells.text(cell)):
            template = gettext_noop("No subject's mark was found in “%(value)s”.")
            self._note(row, index, Message(template, {"value": cells.excerpt(cell)}))

    def _summarise(
        self, row: SheetRow, marks: PeriodMarks, meaning: str, cell: Cell, index: int
    ) -> None:
        if meaning != "average":
            setattr(marks, meaning, getattr(marks, meaning) or values.rating(cell))
        elif marks.average is None:
            marks.average = self._mark(row, marks, meaning, cell, index)

    def _score_components(
        self, row: SheetRow, marks: PeriodMarks, line: list[Cell], slot: PeriodColumns
    ) -> None:
        tests: dict[str, list[float]] = {meaning: [] for meaning in COMPONENTS}
        for index, meaning in slot.components:
            try:
                if (value := values.mark(line[index])) is not None:
                    tests[meaning].append(value)
            except InputError as error:
                self._note(row, index, error.message)
                return
        for meaning, indexes in self.parts.items():
            tests[meaning] = (
                [round(sum(tests[meaning]), 4)] if len(tests[meaning]) == len(indexes) else []
            )
        if (term_mark := scoring.term_mark(*tests.values())) is not None:
            marks.scores.setdefault(slot.book_subject, term_mark)

    def _drop_zeros(self, row: SheetRow, marks: PeriodMarks, slot: PeriodColumns) -> None:
        if not (not_sat := scoring.not_sat(marks, row.exam_year, self.has_new_papers)):
            return
        marks.scores = {
            subject: mark for subject, mark in marks.scores.items() if subject not in not_sat
        }
        columns = [index for index, subject in slot.subjects if subject in not_sat]
        index = (columns or slot.results or [0])[0]
        template = gettext_noop("%(count)s zeros together were read as not sat.")
        self._note(row, index, Message(template, {"count": len(not_sat)}))

    def _note(self, row: SheetRow, index: int, message: Message) -> None:
        self.problems.append(Problem(self.sheet_name, row.number, index, message))

    def _doubt(
        self,
        row: SheetRow,
        marks: PeriodMarks,
        meaning: str,
        cell: Cell,
        index: int,
        message: Message,
    ) -> None:
        suggestion = None if values.is_mark(cell) else values.likely_mark(cell)
        if suggestion is not None:
            template = gettext_noop("%(problem)s Is it %(suggestion)s?")
            message = Message(template, {"problem": message, "suggestion": suggestion})
        where = self.sheet_name, row.number, index
        when = marks.grade, marks.period, marks.sitting
        row.doubts += (Doubt(*where, message, cells.excerpt(cell), meaning, suggestion, *when),)


def _has_language(row: SheetRow, marks: PeriodMarks) -> bool:
    if "foreign_language" in marks.scores:
        return True
    for doubt in row.doubts:
        when = doubt.grade, doubt.period, doubt.sitting
        if doubt.field == "foreign_language" and when == (marks.grade, marks.period, marks.sitting):
            return True
    return False


def _in_error(line: list[Cell], slot: PeriodColumns) -> set[str]:
    """The subjects and summaries that would be read from a cell that holds an error."""
    errors = {index for index, cell in enumerate(line) if cell in cells.ERRORS}
    found = {meaning for index, meaning in slot.subjects + slot.summaries if index in errors}
    if any(index in errors for index, _ in slot.languages):
        found.add("foreign_language")
    if any(index in errors for index, _ in slot.components):
        found.add(slot.book_subject)
    elective_names = [index - 1 for index in slot.electives]
    if errors.intersection(slot.results + slot.electives + elective_names):
        found.update(SUBJECT_NAMES)  # such a cell may be about any subject
    return found
