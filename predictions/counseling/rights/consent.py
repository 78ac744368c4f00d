"""Recording who agreed to forecasts, and acting on a refusal."""

from collections.abc import Sequence

from django.db.models import OuterRef, QuerySet, Subquery

from predictions.counseling.reports.models import Batch
from predictions.counseling.rights.models import Consent
from students import audit
from students.messages import Message, gettext_noop
from students.models import School, Student, User
from students.signals import announce_change, taking_turns


def decide(
    school: School, students: Sequence[Student], agreed: bool, by: User, given_by: str, evidence: str = ""
) -> None:
    """A refusal takes the students out of training and forecasts; agreeing puts them back."""
    with taking_turns(school):
        Consent.objects.bulk_create(
            Consent(student=student, agreed=agreed, given_by=given_by, evidence=evidence, recorded_by=by)
            for student in students
        )
        if school.students.filter(pk__in=[s.pk for s in students], opted_out=agreed).update(opted_out=not agreed):
            Batch.objects.filter(school=school).delete()  # ready-made reports may hold their forecasts
            announce_change(school)
        what = gettext_noop("Agreed to forecasts: %(count)s") if agreed else gettext_noop("Opted out: %(count)s")
        only = students[0] if len(students) == 1 else None
        audit.record(school, by, audit.Action.CONSENT, Message(what, {"count": len(students)}), only)


def guardian_objects(student: Student) -> bool:
    """A student may not switch forecasts back on over a guardian's standing refusal."""
    latest = student.consents.exclude(given_by=Consent.Giver.STUDENT).first()
    return latest is not None and not latest.agreed


def with_latest_decision(students: QuerySet[Student]) -> QuerySet[Student]:
    latest = Consent.objects.filter(student=OuterRef("pk"))
    return students.annotate(decided_at=Subquery(latest.values("at")[:1]))
