"""The three steps on the ministry's portal. Missing any one of them loses the place.

A change names one tick and the state that it should have, so a second tap changes nothing and a
stale page undoes nobody's work.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from predictions.admissions.july import calendar
from predictions.admissions.models import Outcome, Profile, Tick
from students.core import audit
from students.core.messages import Message, gettext_noop
from students.models import Role, School, Student, User
from students.signals import announce_change, taking_turns

EVENTS = {
    Tick.Step.REGISTERED: calendar.WISHES,
    Tick.Step.PAID: calendar.FEE,
    Tick.Step.CONFIRMED: calendar.CONFIRMATION,
}
TICKED = gettext_noop("Changed the admission checklist")


class TickChange(NamedTuple):
    student: Student
    step: str
    done: bool


def apply(school: School, user: User, changes: Iterable[TickChange]) -> None:
    by_student, changed = user.role == Role.STUDENT, set()
    with taking_turns(school):
        for student, step, done in changes:
            if done:
                _tick, is_news = Tick.objects.get_or_create(
                    {"by_student": by_student}, student=student, step=step
                )
            else:
                is_news = Tick.objects.filter(student=student, step=step).delete()[0] > 0
            if is_news:
                changed.add(student)
        if not by_student:
            for student in changed:
                audit.record(school, user, audit.Action.EDIT, Message(TICKED), student)
        if changed:
            announce_change(school, changed, marks=False)


def lacking(step: str) -> Q:
    """Students who are applying, have no known destination, and have not ticked this step."""
    ticks = Tick.objects.filter(student=OuterRef("pk"))
    is_unplaced = Q(outcome=None) | Q(outcome__status=Outcome.Status.UNDECIDED)
    wants_wishes = ~Q(advice_profile__intention__in=Profile.WITHOUT_WISHES)
    return Q(~Exists(ticks.filter(step=step))) & is_unplaced & (wants_wishes | Q(Exists(ticks)))


def next_to_do(done: Collection[str], dates: calendar.Calendar) -> str:
    """The first step after the last one ticked for which it is not too late, or nothing."""
    found = ""
    for step, event in reversed(EVENTS.items()):
        if step in done:
            break
        if dates.is_open(event):
            found = step
    return found
