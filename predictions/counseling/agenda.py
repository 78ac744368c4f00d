"""What the dashboard says needs doing."""

from django.db.models import Exists, OuterRef, Q

from predictions.admissions.models import Outcome
from predictions.counseling import figures, notes
from predictions.counseling.cohorts import Cohort
from predictions.counseling.concerns import CONCERNS, Concern, concerns_of
from predictions.counseling.models import Note, Summary
from predictions.counseling.refreshing import SUMMARISE
from predictions.counseling.rules.leaning import LEANING_NAMES
from predictions.scores.apps import RETRAIN
from students.access import COUNSELORS
from students.importing import coverage
from students.jobs.models import Job
from students.models import School

SHORT_LIST = 8
_NAMED = ("student__full_name", "student__class_name")


class Agenda:
    def __init__(self, school: School, cohort: Cohort) -> None:
        self.headcount, self.subjects = figures.headcount(cohort), figures.by_subject(cohort)
        self.has_sat = 2 * sum(f.results for f in self.subjects) > sum(f.students for f in self.subjects)
        # A cohort whose year has passed is still worked with until most of its results are in.
        self.is_over = cohort.is_former and self.has_sat
        self.to_see, self.follow_ups = ([], []) if self.is_over else (_to_see(cohort), _follow_ups(cohort))
        self.destinations = figures.destinations(cohort) if cohort.is_former or self.has_sat else None
        self.job = _unfinished_job(school)
        if cohort.user.role in COUNSELORS:  # these concern the whole school
            self.held_rows = coverage.held_count(school)
            self.gaps = coverage.gaps_of(coverage.classes_by_cohort(school, only=cohort.year).get(cohort.year, []))
            self.has_logins = school.users.filter(student__isnull=False).exists()

    @property
    def compared(self) -> list[figures.Figure]:
        return [figure for figure in self.subjects if figure.compared]

    @property
    def concerns(self) -> list[tuple[Concern, int]]:
        return [(concern, self.headcount.concerns[concern.key]) for concern in CONCERNS]

    @property
    def leanings(self) -> list[tuple[str, str, int]]:
        return [(code, LEANING_NAMES[code], count) for code, count in self.headcount.leanings.items()]


def _to_see(cohort: Cohort) -> list[tuple[Summary, list[Concern]]]:
    """The most urgent students whom nobody has in hand, so the list moves on as the counselor works through it."""
    in_hand = notes.in_hand(cohort.user).filter(student=OuterRef("student"))
    unplaced = Q(student__outcome=None) | Q(student__outcome__status=Outcome.Status.UNDECIDED)
    waiting = cohort.summaries.filter(_is_visible(cohort), ~Exists(in_hand), unplaced, urgency__gt=0)
    shown = waiting.select_related("student").only(*_NAMED, "fail_chance", *(concern.key for concern in CONCERNS))
    first = shown.order_by("-urgency", "student__sort_key")[:SHORT_LIST]
    return [(summary, concerns_of(summary)) for summary in first]


def _follow_ups(cohort: Cohort) -> list[Note]:
    """In every cohort, since an appointment does not wait for its cohort to be chosen."""
    due = notes.follow_ups_due(cohort.user).filter(_is_visible(cohort))
    return list(due.select_related("student").only(*_NAMED, "follow_up").order_by("follow_up", "pk")[:SHORT_LIST])


def _is_visible(cohort: Cohort) -> Exists:
    return Exists(cohort.everyone.filter(pk=OuterRef("student")))


def _unfinished_job(school: School) -> Job | None:
    """A retraining or classification that is under way; otherwise the last, if it failed."""
    latest = school.jobs.filter(kind__in=(RETRAIN, SUMMARISE)).last_of_each("kind")
    return min(latest.exclude(state=Job.State.DONE), key=lambda job: (job.finished, job.kind != RETRAIN), default=None)
