"""Removing students for good."""

from django.db.models import QuerySet

from predictions.counseling.reports.models import Batch
from students import audit
from students.importing import privacy
from students.messages import Message, gettext_noop
from students.models import Homeroom, School, Student, User
from students.signals import announce_change, taking_turns


def erase_student(student: Student, by: User) -> None:
    school = student.school
    students = school.students.filter(pk=student.pk)
    with taking_turns(school):
        privacy.forget_students(school, students)
        _erase(school, students, by, Message(gettext_noop("One student of %(year)s"), {"year": student.exam_year}))


def purge_cohort(school: School, exam_year: int, by: User) -> None:
    students = school.students.filter(exam_year=exam_year)
    with taking_turns(school):
        privacy.forget_cohort(school, exam_year)
        Homeroom.objects.filter(teacher__school=school, exam_year=exam_year).delete()
        _erase(school, students, by, Message(gettext_noop("Cohort %(year)s"), {"year": exam_year}))


def _erase(school: School, students: QuerySet[Student], by: User, what: Message) -> None:
    students.delete()  # marks, logins, forecasts, wishes and notes go with them
    Batch.objects.filter(school=school).delete()
    audit.record(school, by, audit.Action.ERASE, what)
    announce_change(school)  # the retraining drops every model that learned from them
