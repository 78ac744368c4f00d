"""Details from a file, through the shared flow of preview, commit and undo."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from predictions.admissions import credentials, imported_scores
from predictions.counseling.details import changes
from predictions.counseling.details.reading import (
    DETAIL_NAMES,
    VOCABULARY,
    DetailList,
    DetailsRow,
    read_details,
)
from students import curriculum
from students.access import STAFF, visible_students
from students.core.forms import ExamYearField
from students.core.messages import Message, Report, gettext_noop, locating
from students.core.queries import by_student
from students.grades.column_mapping import mapping_for
from students.grades.lookup import Wanted, find_students
from students.grades.matching.register import same_value
from students.grades.undoing import undo_import
from students.models import Marks, Student
from students.periods import coming_exam_year
from students.tables.grids import File
from students.transcript import Transcript
from students.uploads.importers import Cell, Importer, Plan
from students.uploads.models import Upload

COLUMNS = [
    *(gettext_noop("Full name"), gettext_noop("Class"), gettext_noop("Detail")),
    *(gettext_noop("Stored now"), gettext_noop("In the file")),
]
CONTRADICTION = Message(gettext_noop("Another row says something else about the same student."))
WITHOUT_MARKS = gettext_noop(
    "There are no marks in %(subjects)s. Check that this is the student's elective."
)
SCORES_KEPT = gettext_noop("Test scores kept because of later edits or imports: %(count)s.")
OTHER_EXAM = Message(gettext_noop("These electives are not offered in this student's exam year."))


class CohortForm(forms.Form):
    exam_year = ExamYearField(
        required=False, help_text=_("Only if the students were looked for in the wrong cohort.")
    )


class DetailsImporter(Importer):
    title = gettext_noop("Electives, priority and test scores")
    roles = STAFF
    home = "counseling:details"
    vocabulary = VOCABULARY

    def read(self, upload: Upload, files: Sequence[File], report: Report) -> DetailList:
        whole, this_year, mapping = DetailList(), coming_exam_year(), mapping_for(upload)
        for file in files:
            with locating(file.name):
                part = read_details(
                    file.content, upload.options.get("exam_year"), this_year, mapping
                )
            whole.entries += [
                entry._replace(where=entry.where.at(file.name)) for entry in part.entries
            ]
            whole.problems += [problem.at(file.name) for problem in part.problems]
        return whole

    def form(self, upload: Upload, data: QueryDict | None) -> forms.BaseForm:
        return CohortForm(data, initial=upload.options)

    def plan(self, upload: Upload, reading: DetailList) -> Plan:
        problems = list(reading.problems)
        stated = dict(_stated(upload, reading.entries, problems))
        scores = imported_scores.stored_for(stated)
        differences = {}
        for student, details in stated.items():
            if found := _differences(student, scores.get(student.pk, {}), details):
                differences[student] = found
        problems += _electives_without_marks(differences)
        rows: list[Any] = []
        for student, found in differences.items():
            rows.extend(_rows(student, found))
        return Plan(
            store=partial(_store, upload, stated) if differences else None,
            counts={
                gettext_noop("Students changed"): len(differences),
                gettext_noop("Students unchanged"): len(stated) - len(differences),
                gettext_noop("Problems"): len(problems),
            },
            problems=problems,
            columns=COLUMNS,
            rows=rows,
        )

    def undo(self, upload: Upload, record: Any) -> Message | None:
        remark = undo_import(upload)
        if kept := imported_scores.undo(upload):
            scores = Message(SCORES_KEPT, {"count": kept})
            return (
                Message("%(first)s %(second)s", {"first": remark, "second": scores})
                if remark
                else scores
            )
        return remark

    def may_list(self, draft: Upload, exam_years: Collection[int]) -> bool:
        return True


def _stated(
    upload: Upload, entries: list[DetailsRow], problems: list[Message]
) -> Iterator[tuple[Student, dict[str, Any]]]:
    """What the rows say about each student whom the uploader may see.

    Rows left out are added to `problems`.
    """
    students = visible_students(upload.user) if upload.user else Student.objects.none()
    answers = find_students(
        students, [Wanted(entry.exam_year, entry.identity, entry.class_name) for entry in entries]
    )
    about = defaultdict(list)
    for entry, answer in zip(entries, answers, strict=True):
        if isinstance(answer, Message):
            problems.append(answer.at(entry.where))
        else:
            about[answer].append(entry)
    found = students.in_bulk(list(about))
    for pk, rows in about.items():
        details: dict[str, Any] = {}
        for row in rows:
            details |= row.details
        if fault := _fault(found[pk], rows, details):
            problems.extend(fault.at(row.where) for row in rows)
        else:
            yield found[pk], details


def _fault(student: Student, rows: list[DetailsRow], details: dict[str, Any]) -> Message | None:
    for row in rows:
        if any(details[name] != value for name, value in row.details.items()):
            return CONTRADICTION
    if not curriculum.can_sit_together(details.get("electives", ()), student.exam_year):
        return OTHER_EXAM
    return None


def _differences(
    student: Student, scores: dict[str, float], details: dict[str, Any]
) -> dict[str, list[Any]]:
    """What is stored and what the file says, for each detail in which they differ."""
    found = {}
    for name in (*DETAIL_NAMES, *credentials.NAMES):
        stored = getattr(student, name) if name in DETAIL_NAMES else scores.get(name, 0)
        if name in details and not same_value(stored, details[name]):
            found[name] = [stored, details[name]]
    return found


def _store(upload: Upload, stated: dict[Student, dict[str, Any]]) -> None:
    details, scores = {}, {}
    for student, said in stated.items():
        if own := {name: said[name] for name in DETAIL_NAMES if name in said}:
            details[student.pk] = _as_stored(student, own)
        if own := {kind: said[kind] for kind in credentials.NAMES if kind in said}:
            scores[student] = own
    if details:
        changes.store(upload.school, details, upload)
    if scores:
        imported_scores.store(upload, scores)


def _electives_without_marks(differences: dict[Student, dict[str, list[Any]]]) -> Iterator[Message]:
    """They are saved all the same, but may be a slip, and can get no forecast."""
    chosen = {
        student: found["electives"][1]
        for student, found in differences.items()
        if "electives" in found
    }
    marks = by_student(chosen, Marks.objects.all())
    for student, electives in chosen.items():
        if papers := Transcript(marks[student.pk]).without_marks(electives):
            warning = Message(WITHOUT_MARKS, {"subjects": changes.in_words("electives", papers)})
            yield warning.at(", ".join(filter(None, [student.full_name, student.class_name])))


def _as_stored(student: Student, details: dict[str, Any]) -> dict[str, Any]:
    """Electives that are only listed in another order keep theirs."""
    stored = {name: getattr(student, name) for name in details}
    return {
        name: stored[name] if same_value(stored[name], value) else value
        for name, value in details.items()
    }


def _rows(student: Student, found: dict[str, list[Any]]) -> Iterator[list[Cell]]:
    for name, pair in found.items():
        values = (changes.in_words(name, value) for value in pair)
        yield [
            student.full_name,
            student.class_name,
            Message((DETAIL_NAMES | credentials.NAMES)[name]),
            *values,
        ]
