"""Renewing stored forecasts.

Everyone's are renewed after a retraining, and a few students' with the model in use.
"""

from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import F, Q
from django.utils import timezone

from predictions.scores import live_forecasts
from predictions.scores.apps import queue_retraining
from predictions.scores.cohorts import Enrolled, read_cohorts
from predictions.scores.forest.forecasting import Forecaster
from predictions.scores.models import Forecast, StoredModel
from predictions.scores.stored_forecasts import pack
from students.core.queries import batches
from students.models import School
from students.signals import taking_turns

VISIBLE_CHANGE = 0.05  # points


class Renewal:
    """New forecasts, worked out before the lock is taken to store them."""

    def __init__(self, school: School) -> None:
        self.school = school
        self.forecast_count = 0
        self.changed: list[Forecast] = []
        self.unmarked: list[int] = []  # students with nothing to forecast from

    def add(self, students: Enrolled, forecaster: Forecaster) -> None:
        stored = (
            self.school.forecasts.filter(exam_year=forecaster.year)
            .defer("seen")
            .in_bulk(students.ids)
        )
        outlooks = forecaster.outlooks(students.cohort, students.electives)
        for pk, outlook in zip(students.ids, outlooks, strict=True):
            if not outlook.papers:
                self.unmarked.append(pk)
                continue
            self.forecast_count += 1
            new = Forecast(
                student_id=pk, school=self.school, exam_year=forecaster.year, content=pack(outlook)
            )
            old = stored.get(pk)
            if old is None or old.content != new.content:
                new.previous = _previous(old, new) if old else None
                self.changed.append(new)

    def store(self) -> None:
        """Call under the school's lock.

        A student may have been erased, or have opted out, meanwhile.
        """
        forecasts = self.school.forecasts
        present = set(self.school.students.filter(opted_out=False).values_list("pk", flat=True))
        forecasts.filter(
            Q(student__opted_out=True) | ~Q(exam_year=F("student__exam_year"))
        ).delete()
        for batch in batches(self.unmarked):
            forecasts.filter(pk__in=batch).delete()
        Forecast.objects.bulk_create(
            [forecast for forecast in self.changed if forecast.pk in present],
            batch_size=500,
            update_conflicts=True,
            unique_fields=["student"],
            update_fields=["content", "previous", "made_at"],
        )


def renew_for(school: School, student_ids: Collection[int]) -> None:
    """Classmates' forecasts stay as they are.

    The model learns of the change at its next retraining.
    """
    renewal, cohorts = Renewal(school), read_cohorts(school, only=student_ids)
    for students in cohorts:
        if forecaster := live_forecasts.forecaster_for(school, students.cohort.year):
            renewal.add(students, forecaster)
        elif students.cohort.share_waiting():  # the first of a new cohort
            queue_retraining(school)
    with taking_turns(school):
        renewal.store()
        if _learned_from_someone_gone(school, student_ids, cohorts):
            queue_retraining(school)


def _learned_from_someone_gone(
    school: School, student_ids: Collection[int], present: Sequence[Enrolled]
) -> bool:
    """No model may be kept that learned from a student who has since opted out or been erased."""
    gone = set(student_ids).difference(*(students.ids for students in present))
    if not gone:
        return False
    models = StoredModel.objects.filter(run__school=school).values_list("student_ids", flat=True)
    return any(not gone.isdisjoint(learned_from) for learned_from in models)


def _previous(old: Forecast, new: Forecast) -> dict[str, Any] | None:
    """The last forecast that differed visibly."""
    before, after = old.content["papers"], new.content["papers"]
    for paper in before.keys() & after.keys():
        if abs(before[paper]["score"] - after[paper]["score"]) >= VISIBLE_CHANGE:
            return old.content | {"made_on": timezone.localdate(old.made_at).isoformat()}
    return old.previous
