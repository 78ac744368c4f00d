"""Recording who agreed to forecasts, and acting on a refusal.

Only whoever refused can take that back.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from predictions.privacy.models import Consent
from students.core import audit
from students.core.messages import Message, gettext_noop
from students.models import School, Student, User
from students.signals import announce_change, taking_turns, withdrawn

STUDENT, GUARDIAN, BOTH = Consent.Giver


class ConsentDecision(NamedTuple):
    agreed: bool
    given_by: str
    evidence: str = ""


def refused_by(student: Student) -> str:
    """Whose refusal stands, as a `Consent.Giver`, or "" if nobody's.

    For many students, prefetch `consents`.
    """
    if not student.opted_out:
        return ""
    decisions = list(student.consents.all())
    refusing = [party for party in (STUDENT, GUARDIAN) if _refuses(party, decisions)]
    # A refusal that no recorded decision explains takes both of them to lift.
    return refusing[0] if len(refusing) == 1 else BOTH


def decide(student: Student, decision: ConsentDecision, by: User) -> str:
    """Gives whose refusal stands afterwards."""
    with taking_turns(student.school):
        student.refresh_from_db()
        overruled = student.opted_out and decision.given_by not in (BOTH, refused_by(student))
        _record(student.school, [student], decision, by)
        _set_opted_out(student.school, [student], overruled or not decision.agreed)
        student.refresh_from_db()
        return refused_by(student)


def decide_for_class(
    school: School, students: Sequence[Student], decision: ConsentDecision, by: User
) -> list[Student]:
    """A yes for many lifts no refusal. Gives those who were passed over for that reason."""
    with taking_turns(school):
        refusing: set[int] = set()
        if decision.agreed:
            refusing.update(school.students.filter(opted_out=True).values_list("pk", flat=True))
        if chosen := [student for student in students if student.pk not in refusing]:
            _record(school, chosen, decision, by)
            _set_opted_out(school, chosen, not decision.agreed)
    return [student for student in students if student.pk in refusing]


def after_split(student: Student, new: Student, since: datetime | None = None, **_: Any) -> None:
    """Nobody knows which of the two refused, so the refusal and its evidence go to both."""
    shared = list(student.consents.filter(at__gte=since) if since else student.consents.all())
    if _refuses(STUDENT, shared) or _refuses(GUARDIAN, shared):
        for decision in reversed(shared):
            decision.copy_to(new)
        Student.objects.filter(pk__in=[student.pk, new.pk]).update(opted_out=True)


def _refuses(party: str, newest_first: list[Consent]) -> bool:
    for decision in newest_first:
        if decision.given_by in (party, BOTH):
            return not decision.agreed
    return False


def _record(
    school: School, students: Sequence[Student], decision: ConsentDecision, by: User
) -> None:
    Consent.objects.bulk_create(
        Consent(student=student, recorded_by=by, **decision._asdict()) for student in students
    )
    if decision.agreed:
        what = gettext_noop("Agreed to forecasts: %(count)s")
    else:
        what = gettext_noop("Opted out: %(count)s")
    only = students[0] if len(students) == 1 else None
    audit.record(school, by, audit.Action.CONSENT, Message(what, {"count": len(students)}), only)


def _set_opted_out(school: School, students: Sequence[Student], opted_out: bool) -> None:
    """Takes them out of training and forecasts, or puts them back."""
    changing = school.students.filter(pk__in=[student.pk for student in students]).exclude(
        opted_out=opted_out
    )
    if changing.update(opted_out=opted_out):
        withdrawn.send(School, school=school)
        announce_change(school, students)
