"""When the summaries are rebuilt. Receivers only queue the job, so an import or a retraining never waits for it."""

from typing import Any

from predictions.counseling.models import Summary
from predictions.scores.apps import RETRAIN
from students.jobs import queue
from students.jobs.models import Job
from students.models import School, Student

SUMMARISE = "summarise"
SOON = 0.5  # seconds; any delay leaves waking the worker to the sweep, so a command need not load Celery
AFTER_RETRAINING = 15  # new marks lead to a retraining, whose end brings the job forward

_FROM_FORECAST = (
    *("has_sat", "leaning", "graduation_score", "fail_chance", "at_risk", "best_combination", "best_total"),
    *("electives_misfit", "no_safe_wish", "study_group", "revise", "urgency", "scores"),
)


def on_marks_changed(school: School, **_: Any) -> None:
    forget_forecasts_of_those_opted_out(school)
    queue.enqueue(school, SUMMARISE, delay=AFTER_RETRAINING)


def on_advice_changed(school: School | None, student: Student | None = None, **_: Any) -> None:
    """For new forecasts, wishes, rules and cut-offs. No school means every school."""
    for each in [school] if school else School.objects.all():
        queue.enqueue(each, SUMMARISE, {"student": student.pk} if student else {}, delay=SOON)


def put_off_while_retraining(school: School) -> bool:
    """What another worker would classify now is redone as soon as the new forecasts are in."""
    if is_retraining := school.jobs.filter(kind=RETRAIN, state=Job.State.RUNNING).exists():
        queue.enqueue(school, SUMMARISE, delay=AFTER_RETRAINING)
    return is_retraining


def refresh_cohort_of(student: Student) -> None:
    queue.enqueue(student.school, SUMMARISE, {"year": student.exam_year}, delay=SOON)


def forget_forecasts_of_those_opted_out(school: School) -> None:
    """At once, rather than when the job next runs."""
    blank = Summary()
    opted_out = Summary.objects.filter(student__school=school, student__opted_out=True).exclude(scores={})
    opted_out.update(**{name: getattr(blank, name) for name in _FROM_FORECAST})
