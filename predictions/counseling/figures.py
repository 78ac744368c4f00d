"""A cohort's figures, from the stored summaries and tallies that the reader may see."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from predictions.admissions.models import Outcome
from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.concerns import CONCERNS
from predictions.counseling.models import COUNTED, Tally
from predictions.counseling.rules.leaning import LEANING_NAMES
from predictions.situation import levels
from students import curriculum
from students.names import class_order

CODES = (*curriculum.SUBJECT_NAMES, *curriculum.BLOCK_NAMES)
CAN_SEE = Q(released=True, opted_out=False)
MOST_UNIVERSITIES = 10
_SUMS = (
    *("count", "results", "to_revise", "score_sum", "national_sum"),
    *("compared", "within_range", "forecast_sum", "result_sum", "error_sum"),
)


@dataclass
class Headcount:
    students: int
    can_see: int
    concerns: dict[str, int]  # by the key of each of CONCERNS
    levels: dict[str, int]  # best first
    leanings: dict[str, int]


class ScoreFigure(NamedTuple):
    """Some students in one paper or block.

    `name` is the paper, class or exam year that they were grouped by.
    """

    name: Any
    students: int
    results: int
    to_revise: int
    score_sum: float
    national_sum: float
    compared: int
    within_range: int
    forecast_sum: float
    result_sum: float
    error_sum: float

    @property
    def mean(self) -> float:
        """Of the real scores where they are in, and of the forecasts elsewhere."""
        return self.score_sum / self.students

    @property
    def national_mean(self) -> float:
        return self.national_sum / self.students

    @property
    def lead(self) -> float:
        """Our mean less the country's, both rounded as the page shows them."""
        ours = curriculum.round_half_up(self.mean, 1)
        national = curriculum.round_half_up(self.national_mean, 1)
        return ours - national

    @property
    def comparison(self) -> "ForecastComparison | None":
        if not self.compared:
            return None
        return ForecastComparison(
            forecast=self.forecast_sum / self.compared,
            result=self.result_sum / self.compared,
            error=self.error_sum / self.compared,
            coverage=self.within_range / self.compared,
        )


class ForecastComparison(NamedTuple):
    """Means over the students who have both a forecast and a result."""

    forecast: float
    result: float
    error: float
    coverage: float


class Destinations(NamedTuple):
    # The commonest first, and last those of whom nothing is known.
    statuses: list[tuple[Outcome.Status, int]]
    universities: list[tuple[str, int]]  # where the most students enrolled

    def __bool__(self) -> bool:
        return any(status != Outcome.Status.UNDECIDED for status, _count in self.statuses)


def headcount(cohort: VisibleCohort) -> Headcount:
    counts: Counter[tuple[str, Any]] = Counter()
    for *values, count in cohort.summaries.values_list(*COUNTED).annotate(n=Count("*")):
        for column, value in zip(COUNTED, values, strict=True):
            counts[column, value] += count
    return Headcount(
        **cohort.students.aggregate(students=Count("*"), can_see=Count("pk", filter=CAN_SEE)),
        concerns={concern.key: counts[concern.key, True] for concern in CONCERNS},
        levels={level: counts["level", level] for level in levels.scale(cohort.year)},
        leanings={code: counts["leaning", code] for code in LEANING_NAMES},
    )


def by_subject(cohort: VisibleCohort) -> list[ScoreFigure]:
    """Each paper, then the two blocks."""
    return sorted(_grouped(cohort.tallies, "code"), key=lambda figure: CODES.index(figure.name))


def by_class(cohort: VisibleCohort, code: str) -> list[ScoreFigure]:
    rows = cohort.tallies.filter(code=code).values_list("class_name", *_SUMS)
    figures = [ScoreFigure(*row) for row in rows]
    return sorted(figures, key=lambda figure: class_order(figure.name))


def by_cohort(cohort: VisibleCohort, code: str) -> list[ScoreFigure]:
    """This cohort and all the others that its reader may see, oldest first."""
    return sorted(_grouped(cohort.tallies_of_all_years.filter(code=code), "exam_year"))


def destinations(cohort: VisibleCohort) -> Destinations:
    statuses: Counter[str] = Counter()
    enrolled: dict[str, int] = {}
    outcomes = cohort.students.values_list("outcome__status", "outcome__university_name")
    for status, university, count in outcomes.annotate(n=Count("*")):
        statuses[status or Outcome.Status.UNDECIDED] += count
        if status == Outcome.Status.ENROLLED and university:
            enrolled[university] = count
    ordered = sorted(statuses.most_common(), key=lambda pair: pair[0] == Outcome.Status.UNDECIDED)
    return Destinations(
        [(Outcome.Status(status), count) for status, count in ordered],
        sorted(enrolled.items(), key=lambda pair: (-pair[1], pair[0]))[:MOST_UNIVERSITIES],
    )


def _grouped(tallies: QuerySet[Tally], column: str) -> list[ScoreFigure]:
    sums = [Sum(name) for name in _SUMS]
    return [ScoreFigure(*row) for row in tallies.values_list(column).annotate(*sums)]
