"""What importing keeps about a student beyond their record, and how to be rid of it."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet

from students.grades import relations, steps, storage
from students.grades.matching.mentions import Mentions
from students.grades.matching.register import BLANK_DETAILS, Register
from students.grades.matching.rows import Row, Slot
from students.grades.models import HeldRow, LoggedStep
from students.models import School, Student
from students.uploads import erasing


def forget_students(school: School, students: QuerySet[Student]) -> None:
    """Call before deleting the students.

    Their steps, undoable merges, aliases and settled rows then go with them.
    """
    register = storage.StoredRegister(students)
    others = school.students.exclude(pk__in=students.values("pk"))
    cohorts = set()
    for person in register.people:
        cohorts |= {person.exam_year, *(alias.exam_year for alias in person.aliases)}
    mentions = Mentions(register.people, storage.StoredRegister(others).people)
    for module in relations.personal_data_modules():
        module.forget_students(school, mentions)
    erasing.remove_from_drafts(school, cohorts, mentions)
    for held in _unsettled_rows_about(school, register):
        held.delete()


def forget_cohort(school: School, exam_year: int) -> None:
    school.held_rows.filter(exam_year=exam_year, student=None).delete()
    for module in relations.personal_data_modules():
        module.forget_cohort(school, exam_year)
    forget_students(school, school.students.filter(exam_year=exam_year))


class Statement(NamedTuple):
    """What a file or a person said about a student: their details, or one period's marks."""

    at: datetime | None  # of the import; None if typed by hand, or stored before any import
    slot: Slot | None  # None for the details
    values: dict[str, Any]
    replaced: dict[str, Any]  # the earlier values, where an edit recorded them


def statements_about(student: Student) -> list[Statement]:
    """Oldest first, for the student's own download."""
    logged = student.steps.exclude(kind=LoggedStep.Kind.MERGE).order_by("pk")
    statements: list[Statement] = []
    for at, kind, content in logged.values_list("upload__committed_at", "kind", "content"):
        if kind == LoggedStep.Kind.VALUES:
            by_slot: dict[Slot | None, Statement] = {}
            for slot, key, old, new in steps.changes_in(content):
                statement = by_slot.setdefault(slot, Statement(at, slot, {}, {}))
                statement.values[key] = new
                if slot or old != BLANK_DETAILS[key]:
                    statement.replaced[key] = old
            statements += by_slot.values()
            continue
        for row in steps.rows_in(content):
            place = {"exam_year": row.exam_year, "class_name": row.class_name}
            statements.append(Statement(at, None, row.identity._asdict() | place | row.details, {}))
            for slot, values in row.marks.items():
                statements.append(Statement(at, slot, values, {}))
    return statements


def count_rows_in_doubt(student: Student) -> int:
    """Such a row may be a namesake's, so the student is not shown what it says."""
    register = storage.StoredRegister(Student.objects.filter(pk=student.pk))
    return len(_unsettled_rows_about(student.school, register))


def _unsettled_rows_about(school: School, register: Register) -> list[HeldRow]:
    """Any that might be theirs: under their name or code, or naming them as a candidate."""
    return [
        held
        for held in school.held_rows.filter(student=None)
        if register.named(held.exam_year, held.name)
        or register.holders(Row.from_json(held.row).identity)
        or not register.by_pk.keys().isdisjoint(held.candidates)
    ]
