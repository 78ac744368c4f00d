"""A school's admitted lists and its choice of columns. Every change drops the forecast and queues a new one."""

from collections.abc import Iterable
from dataclasses import asdict

from django.db.models import QuerySet

from predictions.enrolment.lists import headings
from predictions.enrolment.lists.admitted import Admitted
from predictions.enrolment.lists.choices import Choices
from predictions.enrolment.models import AdmittedList, ColumnChoice, Forecast
from students import audit
from students.access import COUNSELORS
from students.jobs import queue
from students.messages import Message, gettext_noop
from students.models import Role, School, User
from students.signals import taking_turns

JOB = "enrolment"
UPLOAD = "admitted"
ROLES = (*COUNSELORS, Role.ADMISSIONS)


def lists_of(school: School) -> QuerySet[AdmittedList]:
    return school.admitted_lists.filter(replaced_by=None).defer("content", "fingerprints").order_by("pk")


def headings_of(school: School) -> list[str]:
    """As the newest list spells them."""
    return headings.distinct(h for each in lists_of(school).reverse().values_list("headings", flat=True) for h in each)


def load(lists: QuerySet[AdmittedList]) -> list[Admitted]:
    return [
        Admitted(each.name, each.year, **each.content | {"columns": dict(each.content["columns"])}, fingerprints=[])
        for each in lists.defer(None)
    ]


def add(school: School, admitted: Admitted, replacing: Iterable[int]) -> AdmittedList:
    outcomes = admitted.enrolled
    content = {
        "columns": list(admitted.columns.items()),  # PostgreSQL would reorder an object's keys
        "withheld": admitted.withheld,
        "labels": admitted.labels if outcomes is None else [""] * len(admitted),
        "enrolled": outcomes,
    }
    added = school.admitted_lists.create(
        name=admitted.name,
        year=admitted.year,
        size=len(admitted),
        enrolled=None if outcomes is None else outcomes.count(True),
        headings=list(admitted.columns),
        fingerprints=admitted.fingerprints,
        content=content,
    )
    school.admitted_lists.filter(pk__in=replacing).update(replaced_by=added)
    return added


def withdraw(school: School, pks: Iterable[int]) -> None:
    """Remove these lists, and put what each replaced in its place."""
    for pk in pks:
        if gone := school.admitted_lists.filter(pk=pk).only("replaced_by").first():
            gone.replaced.update(replaced_by=gone.replaced_by_id)
            gone.delete()


def delete(admitted: AdmittedList, user: User) -> None:
    """For good, with the earlier copies that it replaced."""
    with taking_turns(admitted.school):
        admitted.delete()
        audit.record(admitted.school, user, audit.Action.ERASE, Message(gettext_noop("Deleted an admitted list")))
        refresh(admitted.school, user)


def choices_of(school: School) -> Choices:
    choice = ColumnChoice.objects.filter(school=school).first()
    return Choices(choice.score, choice.group, choice.ignored) if choice else Choices()


def choose(school: School, choices: Choices, user: User | None) -> None:
    with taking_turns(school):
        ColumnChoice.objects.update_or_create(school=school, defaults=asdict(choices))
        refresh(school, user)


def can_forecast(school: School) -> bool:
    return {enrolled is None for enrolled in lists_of(school).values_list("enrolled", flat=True)} == {True, False}


def refresh(school: School, user: User | None) -> None:
    Forecast.objects.filter(school=school).delete()
    if can_forecast(school):
        queue.enqueue(school, JOB, user=user)
