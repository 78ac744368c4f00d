"""A school's admitted lists and its choice of columns.

Every change drops the forecast and queues a new one.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import QuerySet

from predictions.enrolment.apps import EXPORT, JOB as JOB, UPLOAD as UPLOAD
from predictions.enrolment.lists import headings, packing
from predictions.enrolment.lists.admitted import Admitted
from predictions.enrolment.lists.choices import Choices
from predictions.enrolment.models import AdmittedList, ColumnChoice, Forecast, Replacement
from students.access import COUNSELORS
from students.core import audit
from students.core.jobs import queue
from students.core.messages import Message, gettext_noop
from students.models import Role, School, User
from students.signals import taking_turns

ROLES = (*COUNSELORS, Role.ADMISSIONS)


class Stored(NamedTuple):
    pk: int
    uploaded: Admitted
    counted: list[int]  # the positions that no later list replaces


def lists_of(school: School) -> QuerySet[AdmittedList]:
    return school.admitted_lists.filter(size__gt=0).defer("content").order_by("pk")


def headings_of(school: School) -> list[str]:
    """As the newest list spells them."""
    newest_first = lists_of(school).reverse().values_list("headings", flat=True)
    return headings.distinct(chain.from_iterable(newest_first))


def load(lists: QuerySet[AdmittedList]) -> list[Admitted]:
    """The candidates who still count."""
    return [each.uploaded.only(each.counted) for each in with_replaced_candidates(lists)]


def with_replaced_candidates(lists: QuerySet[AdmittedList]) -> Iterator[Stored]:
    for stored in lists.defer(None).prefetch_related("replacements").order_by("pk"):
        uploaded = _admitted(stored)
        replaced = set()
        for replacement in stored.replacements.all():
            replaced.update(replacement.positions)
        counted = [row for row in range(len(uploaded)) if row not in replaced]
        yield Stored(stored.pk, uploaded, counted)


def add(school: School, admitted: Admitted, replacing: Mapping[int, list[int]]) -> AdmittedList:
    """`replacing` gives positions in earlier lists, by their ids."""
    added = school.admitted_lists.create(
        name=admitted.name,
        year=admitted.year,
        headings=list(admitted.columns),
        content=_content(admitted),
        **_counts(admitted),
    )
    Replacement.objects.bulk_create(
        Replacement(old_id=pk, new=added, positions=rows) for pk, rows in replacing.items()
    )
    _recount(replacing)
    return added


def withdraw(school: School, pks: Collection[int]) -> None:
    """Remove these lists, so that the candidates whom they replaced count again."""
    replaced = list(Replacement.objects.filter(new__in=pks).values_list("old", flat=True))
    school.admitted_lists.filter(pk__in=pks).delete()
    _recount(replaced)


def delete(admitted: AdmittedList, user: User) -> None:
    """Delete a list for good, with the earlier copies of its candidates."""
    with taking_turns(admitted.school):
        for replacement in Replacement.objects.filter(new=admitted.pk):
            _delete_candidates(replacement.old, set(replacement.positions))
        admitted.delete()
        audit.record(
            admitted.school,
            user,
            audit.Action.ERASE,
            Message(gettext_noop("Deleted an admitted list")),
        )
        refresh(admitted.school, user)


def choices_of(school: School) -> Choices:
    choice = ColumnChoice.objects.filter(school=school).first()
    return Choices(choice.score, choice.group, choice.ignored) if choice else Choices()


def choose(school: School, choices: Choices, user: User | None) -> None:
    with taking_turns(school):
        ColumnChoice.objects.update_or_create(school=school, defaults=asdict(choices))
        refresh(school, user)


def has_past_and_new_lists(school: School) -> bool:
    """A forecast needs a list with outcomes to learn from, and one that still awaits them."""
    lists = lists_of(school)
    return lists.exclude(enrolled=None).exists() and lists.filter(enrolled=None).exists()


def refresh(school: School, user: User | None) -> None:
    Forecast.objects.filter(school=school).delete()
    school.exports.filter(kind=EXPORT).delete()
    if has_past_and_new_lists(school):
        queue.enqueue(school, JOB, user=user)


def _recount(pks: Iterable[int]) -> None:
    for each in with_replaced_candidates(AdmittedList.objects.filter(pk__in=pks)):
        AdmittedList.objects.filter(pk=each.pk).update(**_counts(each.uploaded.only(each.counted)))


def _delete_candidates(stored: AdmittedList, positions: set[int]) -> None:
    admitted = _admitted(stored)
    kept = [row for row in range(len(admitted)) if row not in positions]
    if not kept:
        stored.delete()
        return
    stored.content = _content(admitted.only(kept))
    stored.save()
    renumbered = {old: new for new, old in enumerate(kept)}
    for replacement in stored.replacements.all():
        replacement.positions = [
            renumbered[row] for row in replacement.positions if row in renumbered
        ]
        replacement.save()


def _counts(admitted: Admitted) -> dict[str, int | None]:
    return {
        "size": len(admitted),
        "enrolled": None if admitted.enrolled is None else admitted.enrolled.count(True),
    }


def _content(admitted: Admitted) -> dict[str, Any]:
    return {
        # A list, since PostgreSQL would reorder an object's keys.
        "columns": [packing.pack(heading, cells) for heading, cells in admitted.columns.items()],
        "withheld": admitted.withheld,
        "labels": admitted.labels if admitted.enrolled is None else [""] * len(admitted),
        "enrolled": admitted.enrolled,
        "names": admitted.names,
        "numbers": admitted.numbers,
    }


def _admitted(stored: AdmittedList) -> Admitted:
    columns = {column["heading"]: packing.unpack(column) for column in stored.content["columns"]}
    return Admitted(stored.name, stored.year, **stored.content | {"columns": columns})
