"""How changes to a school's records take turns, and how the rest of the product hears of new marks."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F
from django.dispatch import Signal

from students.models import School

marks_changed = Signal()  # sent with `school`, inside the transaction that made the change


@contextmanager
def taking_turns(school: School) -> Iterator[None]:
    """A transaction in which no one else changes this school's records."""
    with transaction.atomic():
        School.objects.select_for_update(no_key=True).get(pk=school.pk)
        yield


def announce_change(school: School) -> None:
    """Call after any write to students or marks, in the same transaction."""
    School.objects.filter(pk=school.pk).update(marks_version=F("marks_version") + 1)
    marks_changed.send(School, school=school)
