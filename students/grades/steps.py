"""Reading and writing the log of students' steps."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from students.grades import bulk
from students.grades.matching.history import Step
from students.grades.matching.rows import (
    NO_SOURCE,
    Change,
    Identity,
    Row,
    periods_from_json,
    periods_to_json,
    slot_from_json,
    slot_to_json,
)
from students.grades.models import LoggedStep
from students.models import Student

Kind = LoggedStep.Kind


class Log:
    """Of some students.

    An import needs the steps of few, so each one's are decoded only when asked for.
    """

    def __init__(self, students: QuerySet[Student]) -> None:
        logged = LoggedStep.objects.filter(student__in=students).order_by("pk")
        self._entries = defaultdict(list)
        columns = "student", "joined_by", "pk", "upload", "kind", Cast("content", TextField())
        for student, joined_by, *entry in logged.values_list(*columns):
            self._entries[student, joined_by].append(entry)

    def steps_of(self, student: int | None, joined_by: int | None = None) -> list[Step]:
        steps = []
        for pk, upload, kind, text in self._entries.get((student, joined_by), ()):
            if kind == Kind.MERGE:
                steps.append(Step(pk, upload, joined=self.steps_of(student, pk)))
            elif kind == Kind.ROWS:
                steps.append(Step(pk, upload, rows=rows_in(json.loads(text))))
            else:
                steps.append(Step(pk, upload, changes=changes_in(json.loads(text))))
        return steps


def rows_in(content: list[Any]) -> list[Row]:
    return [_row_from_json(row) for row in content]


def changes_in(content: list[Any]) -> list[Change]:
    return [
        Change(**change | {"slot": change["slot"] and slot_from_json(change["slot"])})
        for change in content
    ]


def append(steps: Iterable[tuple[int | None, Step]], joined_by: int | None = None) -> None:
    """Each with its student's id. A step that says nothing is passed over."""
    entries = (
        (student, step.upload, joined_by, _kind(step), bulk.as_json(_content(step)))
        for student, step in steps
        if step.rows or step.changes
    )
    bulk.insert(LoggedStep, ("student_id", "upload_id", "joined_by_id", "kind", "content"), entries)


def rewrite(step: Step) -> None:
    logged = LoggedStep.objects.filter(pk=step.pk or 0)
    if step.rows or step.changes:
        logged.update(content=_content(step))
    else:
        logged.delete()


def _kind(step: Step) -> str:
    return Kind.ROWS.value if step.rows else Kind.VALUES.value


def _content(step: Step) -> list[Any]:
    if step.rows:
        return [_row_as_json(row) for row in step.rows]
    return [_change_as_json(change) for change in step.changes]


def _change_as_json(change: Change) -> dict[str, Any]:
    return change._asdict() | {"slot": change.slot and slot_to_json(change.slot)}


def _row_as_json(row: Row) -> dict[str, Any]:
    """Without the parts that most rows leave empty, since every imported row is written here."""
    data: dict[str, Any] = {
        "exam_year": row.exam_year,
        "identity": row.identity._asdict(),
        "class_name": row.class_name,
        "marks": periods_to_json(row.marks),
    }
    if row.details:
        data["details"] = row.details
    if row.blanks:
        data["blanks"] = periods_to_json(row.blanks)
    if row.is_under_alias:
        data["is_under_alias"] = True
    return data


def _row_from_json(data: dict[str, Any]) -> Row:
    return Row(
        source=NO_SOURCE,
        line=0,
        exam_year=data["exam_year"],
        identity=Identity(**data["identity"]),
        class_name=data["class_name"],
        marks=periods_from_json(data["marks"]),
        details=data.get("details", {}),
        blanks=periods_from_json(data.get("blanks", [])),
        is_under_alias=data.get("is_under_alias", False),
    )
