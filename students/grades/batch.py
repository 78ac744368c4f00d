"""An upload's files as the reader understood them, and their rows as matching wants them."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils import timezone

from students import years
from students.core.messages import InputError, Message, Report, gettext_noop, report_nothing
from students.curriculum import ABSENT, SUBJECT_NAMES
from students.grades import corrections
from students.grades.matching.rows import Identity, Row, Slot, Source, UnreadCell, Values
from students.grades.sheets.files import read_tables
from students.grades.sheets.reading import (
    Corrections,
    Doubt,
    Facts,
    PeriodMarks,
    Problem,
    Reading,
    Sheet,
    SheetRow,
)
from students.grades.sheets.titles import IMPOSSIBLE_YEAR
from students.grades.sheets.words import NAMES
from students.tables.grids import File, Grid, read_grids
from students.uploads.models import Upload


class FileSheet(NamedTuple):
    """One sheet of one file."""

    source: Source
    sheet: Sheet
    is_left_out: bool

    @property
    def unknown(self) -> tuple[str, ...]:
        return () if self.is_left_out or not self.sheet.rows else self.sheet.unknown

    @property
    def name_column(self) -> int:
        return next((column.index for column in self.sheet.columns if column.meaning in NAMES), 0)


@dataclass
class UploadedFiles:
    instructions: list[corrections.Instructions]
    readings: list[Reading] = field(default_factory=list)
    errors: dict[int, Message] = field(default_factory=dict)  # by file number
    sheets: list[FileSheet] = field(default_factory=list)

    def add(self, reading: Reading, error: Message | None) -> None:
        number = len(self.readings)
        self.readings.append(reading)
        if error:
            self.errors[number] = error
        for sheet in reading.sheets:
            sheet.problems += _warn_of_future_exam(sheet)
            source = Source(len(self.sheets), number, reading.file_name, sheet.name)
            is_left_out = sheet.key in self.instructions[number]["left_out"]
            self.sheets.append(FileSheet(source, sheet, is_left_out))

    def require_understanding(self) -> None:
        """For a command, where nobody can be asked."""
        for number, error in self.errors.items():
            raise InputError(error.at(self.readings[number].file_name))
        for part in self.sheets:
            impossible = [
                p.message for p in part.sheet.problems if p.message.template == IMPOSSIBLE_YEAR
            ]
            if impossible and "exam_year" in part.unknown:
                raise InputError(
                    "%(file)s: %(cause)s Give --exam-year.",
                    file=part.source.file,
                    cause=impossible[0],
                )
            if part.unknown:
                raise InputError(
                    "%(file)s: sheet %(sheet)s does not state its %(facts)s. Give %(options)s.",
                    file=part.source.file,
                    sheet=part.sheet.name,
                    facts=" or ".join(part.unknown).replace("_", " "),
                    options=" and ".join(f"--{fact}" for fact in part.unknown).replace("_", "-"),
                )

    def rows(self) -> Iterator[Row]:
        for part in self.sheets:
            if part.is_left_out or part.unknown:
                continue
            rows = [row for listed in part.sheet.rows if (row := _matchable_row(part, listed))]
            columns = _keys_by_period(part.sheet, rows)
            for row in rows:
                row.columns = columns
            yield from rows


def read_batch(
    upload: Upload, files: Sequence[File], report: Report = report_nothing
) -> UploadedFiles:
    batch = UploadedFiles(corrections.instructions_for(upload, files))
    instructions = corrections.for_reader(upload, batch.instructions)
    # A workbook is unpacked in a process of its own, so the next ones are unpacked meanwhile.
    with ThreadPoolExecutor(2) as pool:
        unpacking = deque(pool.submit(read_grids, file.content) for file in files)
        for number, file in enumerate(files):
            report(5 + 65 * number / len(files), gettext_noop("Reading %(file)s"), file=file.name)
            batch.add(*_read(file.name, unpacking.popleft(), instructions[number]))
    return batch


def _read(
    file_name: str, grids: Future[list[Grid]], instructions: Corrections
) -> tuple[Reading, Message | None]:
    reading = Reading(file_name, [])
    try:
        reading = read_tables(grids.result(), file_name, instructions)
        reading.require_marks()
    except InputError as error:
        return reading, error.message
    return reading, None


def _warn_of_future_exam(sheet: Sheet) -> Iterator[Problem]:
    """Results of an exam that is still to come are targets or a mock, or their year is wrong."""
    last_held = years.of_exams_held(timezone.localdate())[-1]
    for row in sheet.rows:
        if (row.exam_year or 0) > last_held and any(marks.period == "exam" for marks in row.marks):
            template = gettext_noop(
                "These are read as results of the %(year)s exam, which has not been held yet, "
                "and would replace the forecasts. Check the period and the exam year."
            )
            message = Message(template, {"year": str(row.exam_year)})
            yield Problem(sheet.name, row.number, 0, message)
            return


def _matchable_row(part: FileSheet, row: SheetRow) -> Row | None:
    """None if its cohort or period could not be read. The sheet's problems name the cell."""
    facts = part.sheet.facts
    marks = {slot: _values(period) for period in row.marks if (slot := _slot(facts, period))}
    for doubt in row.doubts:
        if slot := _slot(facts, doubt):
            marks.setdefault(slot, {})
    if not marks:  # an empty row may still withdraw the marks of the sheet's own period
        own_period = PeriodMarks(facts.grade, facts.period, facts.sitting or 1)
        if slot := _slot(facts, own_period):
            marks[slot] = {}
    if not marks or row.exam_year is None:
        return None
    identity = Identity(
        row.full_name[:120],
        row.birth_date.isoformat() if row.birth_date else "",
        row.school_code[:40],
        row.ministry_code[:40],
        row.national_id[:20],
    )
    result = Row(part.source, row.number, row.exam_year, identity, row.class_name[:40], marks)
    result.in_error = row.in_error
    _add_details(result, row, facts)
    return result


def _keys_by_period(sheet: Sheet, rows: Sequence[Row]) -> dict[Slot, set[str]]:
    """What the sheet has a column for, by period.

    In a sheet of several periods, an empty column does not count.
    """
    columns: dict[Slot, set[str]] = defaultdict(set)
    for row in rows:
        for slot, values in row.marks.items():
            columns[slot].update(values)
        for doubt in row.doubts:
            columns[doubt.slot].add(doubt.subject)
    if len(columns) == 1:
        slot = grade, period, _ = next(iter(columns))
        for column in sheet.columns:
            is_of_this_period = column.grade in (None, grade) and column.period in (None, period)
            if is_of_this_period and column.meaning in SUBJECT_NAMES:
                columns[slot].add(column.meaning)
    return {slot: keys - {"class_name", "candidate_number"} for slot, keys in columns.items()}


def _add_details(result: Row, row: SheetRow, facts: Facts) -> None:
    latest = result.slot
    for slot, values in result.marks.items():
        if row.class_name and slot[0] == latest[0]:
            values["class_name"] = result.class_name
    if row.candidate_number and latest[1] in ("mock", "exam"):
        result.marks[latest]["candidate_number"] = row.candidate_number[:40]
    if row.doubts:
        result.doubts = tuple(
            UnreadCell(
                _slot(facts, doubt) or latest, doubt.field, doubt.raw[:200], doubt.suggestion
            )
            for doubt in row.doubts
        )
    if row.language or row.region or row.priority_group:
        details = {
            "language": row.language,
            "region": row.region,
            "priority_group": row.priority_group,
        }
        result.details = {name: value for name, value in details.items() if value}


def _slot(facts: Facts, period: PeriodMarks | Doubt) -> Slot | None:
    if period.grade is None or period.period is None:
        return None
    is_numbered = period.period == "mock" and (facts.sitting is not None or period.sitting > 1)
    return period.grade, period.period, period.sitting if is_numbered else 0


def _values(period: PeriodMarks) -> Values:
    values: Values = dict.fromkeys(period.absent, ABSENT) | period.scores
    if period.average is not None:
        values["average"] = period.average
    if period.level:
        values["level"] = period.level[:20]
    if period.conduct:
        values["conduct"] = period.conduct[:20]
    return values
