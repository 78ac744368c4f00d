"""A cohort's charts for one paper or block."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.figures import ScoreFigure
from students import curriculum
from students.core.charts import Axis, Chart, Series


def distribution_and_marks(cohort: VisibleCohort, code: str) -> tuple[Chart, Chart | None]:
    rows = cohort.tallies.filter(code=code).values_list("bands", "national_bands", "terms")
    bands, national_bands, terms = zip(*rows, strict=True)
    return _distribution(_shares(bands), _shares(national_bands)), _marks_by_term(terms)


def cohort_by_cohort(figures: Sequence[ScoreFigure]) -> Chart | None:
    if len(figures) < 2:
        return None
    ours = [(figure.name, figure.mean) for figure in figures]
    nation = [(figure.name, figure.national_mean) for figure in figures]
    years = {figure.name: f"{figure.name}{'' if figure.results else '*'}" for figure in figures}
    return Chart(
        _("The mean score of each cohort, beside the country's"),
        Axis(min(years) - 0.3, max(years) + 0.3, _("Exam year (* is a forecast)"), years),
        _score_axis(ours + nation),
        [Series(_("Our students"), ours), Series(_("The whole country"), nation)],
    )


def _distribution(ours: list[tuple[float, float]], nation: list[tuple[float, float]]) -> Chart:
    return Chart(
        _("The share of students in each band of scores, beside the country's"),
        Axis(0, 10, _("Exam score")),
        Axis.around([0, *(share for _middle, share in ours + nation)], _("Share of students"), "%"),
        [Series(_("Our students"), ours, "bars"), Series(_("The whole country"), nation)],
    )


def _marks_by_term(classes: Sequence[list[dict[str, float]]]) -> Chart | None:
    means = []
    for number, totals in enumerate(zip(*classes, strict=True)):
        count = sum(total["count"] for total in totals)
        if count:
            means.append((float(number), sum(total["sum"] for total in totals) / count))
    if len(means) < 2:
        return None
    names = []
    for grade in curriculum.GRADES:
        names += [f"{grade}·I", f"{grade}·II"]
    axis = Axis(-0.3, len(names) - 0.7, _("Grade and term"), dict(enumerate(names)))
    return Chart(
        _("The mean transcript mark in each term"), axis, _score_axis(means), [Series("", means)]
    )


def _score_axis(points: Sequence[tuple[float, float]]) -> Axis:
    """Half a point to spare each way, so that a small change does not look like a cliff."""
    scores = [score for _x, score in points]
    return Axis.around([max(min(scores) - 0.5, 0), min(max(scores) + 0.5, 10)], _("Mean score"))


def _shares(classes: Sequence[list[float]]) -> list[tuple[float, float]]:
    """For each whole-point band: its middle, and the percentage of students in it."""
    counts = [sum(band) for band in zip(*classes, strict=True)]
    return [(band + 0.5, 100 * count / sum(counts)) for band, count in enumerate(counts)]
