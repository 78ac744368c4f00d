"""Forecasts made while a page waits: why, what if, and the quick form. None of them is stored."""

from collections.abc import Iterable

from predictions.scores import storage
from predictions.scores.apps import RETRAIN
from predictions.scores.forest.cohort import Cohort, Row
from predictions.scores.forest.forecasting import Forecaster
from predictions.scores.forest.model import Model
from predictions.scores.forest.outlook import Outlook
from predictions.scores.models import CohortScale
from predictions.scores.stored_forecasts import national_for
from students.core.jobs import queue
from students.models import School


def forecaster_for(school: School, year: int) -> Forecaster | None:
    """The one behind that cohort's stored forecasts.

    The cohort must still be waiting, and its model must load.
    """
    scales = CohortScale.objects.filter(school=school, exam_year=year)
    stored = scales.values_list("run", "run__stored__signature", "scale").first()
    if not stored:
        return None
    run_id, signature, scale = stored
    model = _model(school, run_id, signature)
    return Forecaster.from_json(model, national_for(school), year, scale) if model else None


def quick_outlook(school: School, year: int, marks: Iterable[Row]) -> Outlook:
    """Typed marks are read like those of the school's cohort of that year.

    Failing that, like those of its past cohorts.
    """
    forecaster = forecaster_for(school, year) or _without_cohort(school, year)
    return next(forecaster.outlooks(Cohort.from_rows(year, [0], marks), [()])).rounded()


def _without_cohort(school: School, year: int) -> Forecaster:
    runs = school.runs.filter(in_use=True, through__lt=year).order_by("through", "pk")
    stored = runs.values_list("pk", "stored__signature").last()
    model = _model(school, *stored) if stored else None
    return Forecaster.for_cohort(
        model or Model(), national_for(school), Cohort.from_rows(year, [], [])
    )


def _model(school: School, run_id: int, signature: str | None) -> Model | None:
    try:
        return storage.load_once(school.pk, run_id, signature)
    except storage.Unusable:
        queue.enqueue(school, RETRAIN)
        return None
