"""A counselor's judgement beside the computed value."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from predictions.counseling.classification import Classification
from predictions.counseling.models import Override
from predictions.counseling.refreshing import refresh_cohort_of
from predictions.counseling.rules import levels
from predictions.counseling.rules.leaning import LEANING_NAMES
from students import audit, curriculum
from students.formats import estimate, mark
from students.messages import Message, gettext_noop
from students.models import Student, User

NAMES = {
    "level": gettext_noop("Academic level"),
    "leaning": gettext_noop("Block leaning"),
    "risk": gettext_noop("Graduation at risk"),
    **curriculum.SUBJECT_NAMES,
}
STAFF_ONLY = "risk"  # a student reads what to do next, never this label


class Value(NamedTuple):
    """Something that can be overridden, in words for the page."""

    what: str
    computed: str
    options: Mapping[str, str]  # none for a score
    override: Override | None

    @property
    def name(self) -> str:
        return _(NAMES[self.what])

    @property
    def judged(self) -> str:
        value = self.override.value if self.override else ""
        return self.options.get(value, value) if self.options or not value else mark(float(value))


def values(found: Classification) -> list[Value]:
    """A real result cannot be overridden: it is corrected with the marks."""
    return [Value(what, computed, options, found.overrides.get(what)) for what, computed, options in _offers(found)]


def overridden(found: Classification, for_student: bool) -> list[Value]:
    offered = values(found) if found.overrides else []
    return [value for value in offered if value.override and not (for_student and value.what == STAFF_ONLY)]


@transaction.atomic
def override(student: Student, author: User, what: str, value: str, reason: str) -> None:
    student.overrides.update_or_create(what=what, defaults={"value": value, "reason": reason, "author": author})
    _record(student, author, gettext_noop("Adjusted: %(what)s"), what)


@transaction.atomic
def withdraw(student: Student, author: User, what: str) -> None:
    student.overrides.filter(what=what).delete()
    _record(student, author, gettext_noop("Went back to the computed value: %(what)s"), what)


def _record(student: Student, author: User, template: str, what: str) -> None:
    detail = Message(template, {"what": Message(NAMES[what])})
    audit.record(student.school, author, audit.Action.OVERRIDE, detail, student)
    refresh_cohort_of(student)


def _offers(found: Classification) -> Iterator[tuple[str, str, Mapping[str, str]]]:
    yield "level", found.computed_level or "–", {level: level for level in levels.scale(found.student.exam_year)}
    if found.computed_leaning:
        leanings = {code: _(name) for code, name in LEANING_NAMES.items()}
        yield "leaning", leanings[found.computed_leaning.code], leanings
    if found.graduation and not found.graduation.real:
        answers = {"yes": _("At risk"), "no": _("Not at risk")}
        yield "risk", answers["yes" if found.computed_at_risk else "no"], answers
    for paper, forecast in found.computed_outlook.papers.items() if found.computed_outlook else ():
        if not forecast.real and (paper in found.to_come or paper in found.overrides):
            yield paper, estimate(forecast.score), {}
