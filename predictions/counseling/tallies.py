"""Adding students up, class by class, for the charts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from operator import add
from statistics import fmean

from predictions.counseling.classification import Classification
from predictions.counseling.models import Tally, place_of
from predictions.counseling.school_record import timeline
from predictions.scores.forest.estimates import Estimate
from predictions.scores.forest.national import Distribution
from predictions.scores.forest.outlook import Block, Outlook
from students import curriculum
from students.periods import TERMS, Period

BAND_EDGES = range(1, 10)


class Tallies:
    def __init__(self) -> None:
        self.rows: dict[tuple[int, str, str], Tally] = {}

    def add(self, found: Classification) -> None:
        terms = _marks_by_term(found)
        for measure in found.measures:
            tally = self._row(found, measure.code)
            tally.to_revise += measure.code in found.revise
            _add_score(tally, measure, found.outlook)
            _add_marks(tally, measure.papers, terms)
            if forecast := _forecast_before(found.outlook, measure.papers):
                _add_comparison(tally, forecast, measure.estimate.score)

    def _row(self, found: Classification, code: str) -> Tally:
        student = found.student
        if (key := (student.exam_year, student.class_name, code)) not in self.rows:
            self.rows[key] = Tally(
                **place_of(student),
                code=code,
                bands=[0] * 10,
                national_bands=[0] * 10,
                terms=[{"count": 0, "sum": 0} for _ in TERMS],
            )
        return self.rows[key]


def _add_score(tally: Tally, measure: Block, outlook: Outlook) -> None:
    estimate = measure.estimate
    parts = len(measure.papers)
    if estimate.real:
        nation = outlook.national.known(measure.papers, outlook.exam_year)
    else:
        nation = outlook.national.expected(measure.papers, outlook.exam_year)
    tally.count += 1
    tally.results += estimate.real
    tally.score_sum += estimate.score
    tally.national_sum += nation.mean / parts
    # A student is spread over their range, or the school would look more uniform than it is.
    tally.bands = _plus(tally.bands, _bands([estimate.chance_of(edge) for edge in BAND_EDGES]))
    tally.national_bands = _plus(tally.national_bands, _national_bands(nation, parts))


def _forecast_before(outlook: Outlook, papers: Sequence[str]) -> Estimate | None:
    """What the model had said, for papers whose results are all in."""
    if not all(paper in outlook.replaced for paper in papers):
        return None
    return replace(outlook, papers=outlook.replaced).total(dict.fromkeys(papers, 1 / len(papers)))


def _add_comparison(tally: Tally, forecast: Estimate, result: float) -> None:
    tally.compared += 1
    tally.within_range += forecast.low <= result <= forecast.high
    tally.forecast_sum += forecast.score
    tally.result_sum += result
    tally.error_sum += abs(result - forecast.score)


def _add_marks(tally: Tally, papers: Sequence[str], terms: dict[int, dict[str, float]]) -> None:
    subjects = {curriculum.subject_of(paper) for paper in papers}
    for term, scores in terms.items():
        if marks := [scores[subject] for subject in subjects if subject in scores]:
            tally.terms[term]["count"] += 1
            tally.terms[term]["sum"] += fmean(marks)


def _marks_by_term(found: Classification) -> dict[int, dict[str, float]]:
    """By the term's place in TERMS. A year's marks count as its second term."""
    marks = {}
    for step in timeline(found.transcript):
        term = Period(step.grade, "term1" if step.period == "term1" else "term2")
        marks[TERMS.index(term)] = found.transcript.scores[step]
    return marks


@lru_cache(maxsize=256)
def _national_bands(nation: Distribution, parts: int) -> list[float]:
    return _bands([1 - nation.percentile(edge * parts) / 100 for edge in BAND_EDGES])


def _bands(at_least: list[float]) -> list[float]:
    """The chances of at least 1, 2 ... 9 points become those of 0-1, 1-2 ... 9-10."""
    return [round(lower - upper, 4) for lower, upper in pairwise([1, *at_least, 0])]


def _plus(totals: Sequence[float], more: Sequence[float]) -> list[float]:
    return list(map(add, totals, more))
