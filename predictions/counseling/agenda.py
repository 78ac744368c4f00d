"""What the dashboard says needs doing."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, Subquery

from predictions.admissions.july import calendar
from predictions.admissions.models import Outcome
from predictions.counseling import figures, notes
from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.concerns import AFTER_WISHES_CLOSE, CONCERNS, Concern, concerns_of
from predictions.counseling.models import Note, Summary
from predictions.counseling.rules.leaning import LEANING_NAMES
from predictions.counseling.season import focus_of
from predictions.scores.apps import RETRAIN
from predictions.situation.refresh_queue import REFRESH
from students import curriculum
from students.access import COUNSELORS
from students.core.jobs.models import Job
from students.grades import coverage
from students.models import School

SHORT_LIST = 8
_NAMED = ("student__full_name", "student__class_name")


class FollowUp(NamedTuple):
    student_id: int
    full_name: str
    class_name: str
    day: date


class FollowUps(NamedTuple):
    """The students of one cohort who have a follow-up due, as the roster lists them."""

    exam_year: int
    students: int
    first: list[FollowUp]


class Agenda:
    def __init__(self, school: School, cohort: VisibleCohort) -> None:
        self.headcount = figures.headcount(cohort)
        self.subjects = figures.by_subject(cohort)
        results = sum(figure.results for figure in self.subjects)
        scores = sum(figure.students for figure in self.subjects)
        self.has_sat = results > scores / 2
        # A cohort whose year has passed is still worked with until most of its results are in.
        self.is_over = cohort.is_former and self.has_sat
        self.focus = focus_of(school.pk, cohort, self.has_sat)
        self.still_matter = CONCERNS
        if self.focus and not self.focus.calendar.is_open(calendar.WISHES):
            self.still_matter = AFTER_WISHES_CLOSE
        self.to_see = [] if self.is_over else _to_see(cohort, self.still_matter)
        self.follow_ups = _follow_ups(cohort)
        is_recording = self.focus is not None and self.focus.is_recording
        shows_outcomes = cohort.is_former or self.has_sat or is_recording
        self.destinations = figures.destinations(cohort) if shows_outcomes else None
        self.job = _unfinished_job(school)
        if cohort.user.role in COUNSELORS:  # these concern the whole school
            self.held_rows = coverage.held_count(school)
            classes = coverage.classes_by_cohort(school).get(cohort.year, [])
            self.gaps = coverage.gaps_of(classes)
            in_use = school.runs.filter(in_use=True).order_by("through", "pk")
            self.usual_miss = in_use.values_list("mae", flat=True).last()
            self.has_logins = school.users.filter(student__isnull=False).exists()

    @property
    def papers(self) -> list[figures.ScoreFigure]:
        return [figure for figure in self.subjects if figure.name not in curriculum.BLOCK_NAMES]

    @property
    def compared(self) -> list[figures.ScoreFigure]:
        return [figure for figure in self.subjects if figure.compared]

    @property
    def concerns(self) -> list[tuple[Concern, int]]:
        return [(concern, self.headcount.concerns[concern.key]) for concern in self.still_matter]

    @property
    def leanings(self) -> list[tuple[str, str, int]]:
        return [
            (code, LEANING_NAMES[code], count) for code, count in self.headcount.leanings.items()
        ]


def _to_see(
    cohort: VisibleCohort, concerns: Sequence[Concern]
) -> list[tuple[Summary, list[Concern]]]:
    """The most urgent students whom nobody has in hand.

    So the list moves on as the counselor works through it.
    """
    in_hand = notes.in_hand(cohort.user).filter(student=OuterRef("student"))
    unplaced = Q(student__outcome=None) | Q(student__outcome__status=Outcome.Status.UNDECIDED)
    least = min(concern.weight for concern in concerns if concern.weight)
    waiting = cohort.summaries.filter(
        _is_visible(cohort), ~Exists(in_hand), unplaced, urgency__gte=least
    )
    shown = waiting.select_related("student").only(
        *_NAMED, "fail_chance", "has_sat", *(concern.key for concern in CONCERNS)
    )
    first = shown.order_by("-urgency", "student__sort_key")[:SHORT_LIST]
    return [(summary, concerns_of(summary, concerns)) for summary in first]


def _follow_ups(cohort: VisibleCohort) -> list[FollowUps]:
    """The follow-ups of every cohort, this one first.

    An appointment is due whichever cohort the page shows.
    """
    year_if_visible = cohort.everyone.filter(pk=OuterRef("student")).values("exam_year")
    due = notes.follow_ups_due(cohort.user).order_by("follow_up", "student")
    # Hundreds may be due, so names and dates are read only for the few that are shown.
    earliest: dict[int, dict[int, int]] = {}  # exam year -> student -> note
    for year, student, note in due.values_list(Subquery(year_if_visible), "student", "pk"):
        if year:
            earliest.setdefault(year, {}).setdefault(student, note)
    shown = []
    for of_year in earliest.values():
        shown += list(of_year.values())[:SHORT_LIST]
    found = {year: FollowUps(year, len(of_year), []) for year, of_year in earliest.items()}
    first = Note.objects.filter(pk__in=shown).order_by("follow_up", "student")
    for year, *columns in first.values_list("student__exam_year", "student", *_NAMED, "follow_up"):
        if year in found:
            found[year].first.append(FollowUp(*columns))
    return [found[year] for year in sorted(found, key=lambda year: (year != cohort.year, year))]


def _is_visible(cohort: VisibleCohort) -> Exists:
    """Given a join instead, SQLite starts from every student and takes three times as long."""
    return Exists(cohort.everyone.filter(pk=OuterRef("student")))


def _unfinished_job(school: School) -> Job | None:
    """A retraining or classification that is under way; otherwise the last, if it failed."""
    latest = school.jobs.filter(kind__in=(RETRAIN, REFRESH)).last_of_each("kind")
    return min(
        latest.exclude(state=Job.State.DONE),
        key=lambda job: (job.finished, job.kind != RETRAIN),
        default=None,
    )
