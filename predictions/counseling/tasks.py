"""The refresh job, which renews the forecasts, summaries and tallies in its scope."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta

from django.db.models import Q, QuerySet

from predictions.counseling.classification import Classification, classify
from predictions.counseling.mocks.records import MockTallies, results_of
from predictions.counseling.models import MockResult, MockTally, Summary, Tally
from predictions.counseling.summaries import mark_what_is_still_to_do, summarise
from predictions.counseling.tallies import Tallies
from predictions.scores.forecast_updates import renew_for
from predictions.situation.refresh_queue import REFRESH, Scope
from students.core.exports.flow import mark_outdated
from students.core.jobs import queue
from students.core.jobs.models import Job
from students.core.jobs.runner import Work
from students.core.messages import Report, gettext_noop
from students.models import School, Student
from students.signals import taking_turns

# In a rush the next job is waiting before this one ends. A pause lets it gather more students, and
# leaves the processor to their pages.
PAUSE_IN_A_RUSH = timedelta(seconds=3)
FINISHED_JOBS_KEPT = 20  # on results day there is one every few seconds
MOST_CLASSES = 200  # SQLite refuses a condition with many more parts

ClassKey = tuple[int, str]  # exam year and name


@dataclass
class Refreshed:
    """What replaces the stored rows of these students and classes."""

    students: QuerySet[Student]
    classes: Q
    summaries: list[Summary] = field(default_factory=list)
    opted_out: set[int] = field(default_factory=set)  # when they were read
    mock_results: list[MockResult] = field(default_factory=list)
    tallies: Tallies = field(default_factory=Tallies)
    mock_tallies: MockTallies = field(default_factory=MockTallies)

    def add_student(self, found: Classification) -> Summary:
        summary = summarise(found)
        self.summaries.append(summary)
        self.mock_results += results_of(found.situation)
        if found.student.opted_out:
            self.opted_out.add(found.student.pk)
        return summary

    def add_to_class(self, found: Classification) -> None:
        self.tallies.add(found)
        self.mock_tallies.add(found.situation)


def refresh(work: Work) -> None:
    school, scope = work.job.school, Scope.from_json(work.job.payload)
    if scope.to_forecast:
        renew_for(school, scope.to_forecast)
    some_were_deleted = school.students.filter(pk__in=scope.students).count() < len(scope.students)
    # A deleted student's class is no longer known, so every class must be tallied again.
    if scope.everyone or some_were_deleted:
        refreshed = _everyone(school, work.report)
    else:
        refreshed = _some(school, scope)
    with work.publishing(), taking_turns(school):
        _store(school, refreshed)
        mark_outdated(school, scope.to_forecast)  # a file made just before had the old figures
        refreshes = school.jobs.filter(kind=REFRESH)
        queue.put_off(refreshes, PAUSE_IN_A_RUSH)
        finished = refreshes.filter(state=Job.State.DONE).order_by("-pk")
        oldest = list(finished.values_list("pk", flat=True)[FINISHED_JOBS_KEPT:])
        Job.objects.filter(pk__in=oldest).delete()


def _everyone(school: School, report: Report) -> Refreshed:
    refreshed = Refreshed(school.students.all(), classes=Q())
    years = sorted(school.students.values_list("exam_year", flat=True).distinct())
    for done, year in enumerate(years):
        report(100 * done / len(years), gettext_noop("Classifying cohort %(year)s"), year=year)
        for found in classify(school.students.filter(exam_year=year).order_by("pk")):
            refreshed.add_student(found)
            refreshed.add_to_class(found)
    return refreshed


def _some(school: School, scope: Scope) -> Refreshed:
    refreshed = Refreshed(school.students.filter(pk__in=scope.students), classes=Q(pk__in=[]))
    before = Summary.objects.in_bulk(scope.students)
    classes: set[ClassKey] = set()
    for found in classify(refreshed.students.all()):
        new = refreshed.add_student(found)
        old = before.get(new.pk)
        # A new wish changes no tally, and most changes are new wishes.
        has_same_scores = old and old.scores == new.scores and old.revise == new.revise
        if has_same_scores and new.pk not in scope.to_forecast:
            continue
        classes.add((new.exam_year, new.class_name))
        if old:
            classes.add((old.exam_year, old.class_name))
    if classes:
        refreshed.classes = _in_any(classes)
        for found in classify(school.students.filter(refreshed.classes).order_by("pk")):
            refreshed.add_to_class(found)
    return refreshed


def _in_any(classes: Collection[ClassKey]) -> Q:
    if len(classes) > MOST_CLASSES:
        return Q()
    return Q(*(Q(exam_year=year, class_name=name) for year, name in classes), _connector=Q.OR)


def _store(school: School, refreshed: Refreshed) -> None:
    """Whoever was erased or opted out meanwhile is left to the job that their change queued."""
    unchanged = set()
    for pk, opted_out in refreshed.students.values_list("pk", "opted_out"):
        if opted_out == (pk in refreshed.opted_out):
            unchanged.add(pk)
    columns = [column.name for column in Summary._meta.fields if not column.primary_key]
    Summary.objects.bulk_create(
        [summary for summary in refreshed.summaries if summary.pk in unchanged],
        batch_size=500,
        update_conflicts=True,
        unique_fields=["student"],
        update_fields=columns,
    )
    mark_what_is_still_to_do(refreshed.students)
    Tally.objects.filter(refreshed.classes, school=school).delete()
    Tally.objects.bulk_create(refreshed.tallies.rows.values(), batch_size=500)
    MockResult.objects.filter(student__in=refreshed.students).delete()
    results = [result for result in refreshed.mock_results if result.student_id in unchanged]
    MockResult.objects.bulk_create(results, batch_size=500)
    MockTally.objects.filter(refreshed.classes, school=school).delete()
    MockTally.objects.bulk_create(refreshed.mock_tallies.rows.values(), batch_size=500)
