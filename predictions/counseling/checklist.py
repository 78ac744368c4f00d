"""The lines of July's checklist, for the page and for Excel."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from predictions.admissions.models import Outcome, Profile, Tick
from predictions.catalogue.snapshot import Catalogue
from students.core.queries import by_student
from students.models import Student
from students.tables.writing import excel_bytes


class TickBox(NamedTuple):
    step: str
    label: str
    tick: Tick | None


class ChecklistLine(NamedTuple):
    student: Student
    boxes: list[TickBox]
    note: str  # why nothing more is expected of them


def checklist_lines(students: Sequence[Student]) -> list[ChecklistLine]:
    students = list(students)
    ticks = by_student(students, Tick.objects.all())
    outcomes = by_student(students, Outcome.objects.exclude(status=Outcome.Status.UNDECIDED))
    not_applying = Profile.objects.filter(intention__in=Profile.WITHOUT_WISHES)
    profiles = by_student(students, not_applying.only("student", "intention"))
    steps = [(step.value, str(step.label)) for step in Tick.Step]
    lines = []
    for student in students:
        theirs = {tick.step: tick for tick in ticks[student.pk]}
        boxes = [TickBox(step, label, theirs.get(step)) for step, label in steps]
        note = ""
        if outcomes[student.pk]:
            note = outcomes[student.pk][0].destination
        elif profiles[student.pk]:
            note = profiles[student.pk][0].get_intention_display()
        lines.append(ChecklistLine(student, boxes, note))
    return lines


def workbook(students: list[Student], catalogue: Catalogue) -> bytes:
    outcomes = by_student(students, Outcome.objects.all())
    rows = []
    for student, boxes, note in checklist_lines(students):
        row = [student.code, student.full_name, student.class_name]
        row += ["x" if box.tick else "" for box in boxes]
        row.append(note)
        for outcome in outcomes[student.pk]:
            row += [outcome.admitted_to, *outcome.codes_in(catalogue)]
        rows.append(row)
    headers = [_("Student code"), _("Full name"), _("Class"), *map(str, Tick.Step.labels)]
    headers += [_("Note"), _("Admitted to"), _("University code"), _("Programme code")]
    return excel_bytes({_("Admission checklist"): (headers, rows)})
