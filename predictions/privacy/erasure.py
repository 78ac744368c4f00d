"""Removing students for good."""

from django.db.models import QuerySet

from predictions.counseling.models import RevisionPlan
from predictions.privacy import traces
from predictions.privacy.consent import refused_by
from students.core import audit
from students.core.messages import Message, gettext_noop
from students.grades import personal_data
from students.models import Homeroom, School, Student, User
from students.operations.backups import working_copies
from students.signals import announce_change, taking_turns, withdrawn


def erase_student(student: Student, by: User) -> None:
    school = student.school
    students = school.students.filter(pk=student.pk)
    with taking_turns(school):
        leave_traces(school, students)
        remove(school, students)
        _finish(
            school,
            by,
            Message(gettext_noop("One student of %(year)s"), {"year": student.exam_year}),
        )


def purge_cohort(school: School, exam_year: int, by: User) -> None:
    """Erase a whole cohort.

    The school may upload it again, so a later file is checked only for those who had opted out.
    """
    students = school.students.filter(exam_year=exam_year)
    with taking_turns(school):
        leave_traces(school, students.filter(opted_out=True))
        traces.leave(school, set().union(*map(traces.record_clues, students)), cohort=exam_year)
        forget_cohort(school, exam_year)
        remove(school, students)
        _finish(school, by, Message(gettext_noop("Cohort %(year)s"), {"year": exam_year}))


def forget_cohort(school: School, exam_year: int) -> None:
    """What is kept about a cohort besides its students."""
    personal_data.forget_cohort(school, exam_year)
    RevisionPlan.objects.filter(school=school, exam_year=exam_year).delete()
    Homeroom.objects.filter(teacher__school=school, exam_year=exam_year).delete()


def remove(school: School, students: QuerySet[Student]) -> None:
    personal_data.forget_students(school, students)
    students.delete()  # marks, logins, forecasts, wishes and notes go with them
    withdrawn.send(School, school=school)


def leave_traces(school: School, students: QuerySet[Student]) -> None:
    for student in students.prefetch_related("aliases", "consents"):
        traces.leave(school, traces.all_clues(student), refused_by=refused_by(student))


def _finish(school: School, by: User, what: Message) -> None:
    audit.record(school, by, audit.Action.ERASE, what)
    working_copies.clear_abandoned()
    announce_change(school)  # the retraining drops every model that learned from them
