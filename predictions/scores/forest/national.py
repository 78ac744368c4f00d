"""National score distributions: what they were, and what to expect of a year that has not come.

A *standing* is a national percentile written as a normal score: 0 is the median, 1.28 the 90th
percentile.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from statistics import NormalDist, fmean

from predictions.facts import read_facts
from predictions.scores.forest.combinations import all_combinations
from students import curriculum

NORMAL = NormalDist()
PERCENTS = (0.5, 1, 2.5, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 97.5, 99, 99.5, 99.9)
FARTHEST = 4.0  # the standing of a score of 10; a score of 0 has minus this
STANDINGS = (-FARTHEST, *(NORMAL.inv_cdf(percent / 100) for percent in PERCENTS), FARTHEST)

# Years in which the exam's purpose or format changed, each announced beforehand.
REFORMS = (2017, 2020, curriculum.NEW_EXAM_YEAR)
RECENCY = 0.8  # a year's weight relative to the year after it
# How far a year strays from what was expected of it, in standings.
SHOCK = 0.29
SHOCK_FROM_ONE_YEAR = 0.34  # one year is a poorer guide than the mean of several
SHOCK_AFTER_REFORM = 0.6
SHOCK_EVIDENCE = 4  # how many years of surprises weigh as much as what was assumed before them
LARGEST_SURPRISE = 1.2  # one redesigned paper says little about the others
SHOCK_PER_YEAR_AHEAD = 0.15
SHOCK_CORRELATION = 0.15  # between two papers of one year

CORRELATIONS_YEAR = 2026
USUAL_CORRELATION = 0.5
FORERUNNERS = {"economics_law": "civics"}


@dataclass(frozen=True)
class Distribution:
    """The country's scores in one paper or one total."""

    points: tuple[float, ...]  # at each of PERCENTS
    mean: float
    sd: float
    top: float = 10

    @classmethod
    def normal(cls, mean: float, sd: float, top: float = 10) -> "Distribution":
        return cls(tuple(min(max(mean + sd * z, 0), top) for z in STANDINGS[1:-1]), mean, sd, top)

    @property
    def knots(self) -> tuple[float, ...]:
        """The points at each of STANDINGS."""
        return (0, *self.points, self.top)

    def score(self, standing: float) -> float:
        return interpolate(standing, STANDINGS, self.knots)

    def standing(self, score: float) -> float:
        return interpolate(score, self.knots, STANDINGS)

    def percentile(self, score: float) -> float:
        """From 0 to 100."""
        return 100 * NORMAL.cdf(self.standing(score))

    def score_at(self, percentile: float) -> float:
        return self.score(NORMAL.inv_cdf(min(max(percentile / 100, 1e-9), 1 - 1e-9)))

    def moved(self, by: float, stretch: float) -> "Distribution":
        mean = self.mean + by
        points = tuple(
            min(max(mean + (point - self.mean) * stretch, 0), self.top) for point in self.points
        )
        return replace(self, points=points, mean=mean, sd=self.sd * stretch)


UNKNOWN_PAPER = Distribution.normal(6.0, 1.6)
Figures = Mapping[tuple[int, str], Distribution]  # by year and the code of a paper or a combination


class National:
    def __init__(self, figures: Figures) -> None:
        self.figures = dict(figures)
        self._expected: dict[tuple[frozenset[str], int], Distribution] = {}
        self._actual: dict[tuple[frozenset[str], int], Distribution | None] = {}
        self._shocks: dict[tuple[str, int], float] = {}

    def years(self) -> list[int]:
        return sorted({year for year, _ in self.figures})

    def actual(self, papers: str | Iterable[str], year: int) -> Distribution | None:
        """That year's own figures for a paper or a sum of papers.

        Never use them to forecast that year.
        """
        key = (_as_set(papers), year)
        if key not in self._actual:
            self._actual[key] = self._published(*key) or self._built(*key)
        return self._actual[key]

    def expected(self, papers: str | Iterable[str], year: int) -> Distribution:
        """What to expect for a paper or a sum of papers, from earlier years only.

        Forecasts are on this scale.
        """
        key = (_as_set(papers), year)
        if key not in self._expected:
            self._expected[key] = (
                self._expect_paper(min(key[0]), year)
                if len(key[0]) == 1
                else self._expect_total(*key)
            )
        return self._expected[key]

    def known(self, papers: str | Iterable[str], year: int) -> Distribution:
        """The scale for real results: the year's own figures once they are in."""
        wanted = _as_set(papers)
        return self.actual(wanted, year) or self.expected(wanted, year)

    def shock(self, paper: str, year: int) -> float:
        """The standard deviation, in standings, of the year's unknown difficulty."""
        if (paper, year) not in self._shocks:
            self._shocks[paper, year] = self._shock(paper, year)
        return self._shocks[paper, year]

    def _shock(self, paper: str, year: int) -> float:
        earlier = self._years_of(paper, before=year)
        if not earlier or _era(earlier[-1]) != _era(year):
            return SHOCK_AFTER_REFORM
        usual = {
            (y, code) for y, code in self.figures if code in curriculum.SUBJECT_NAMES and y < year
        }
        misses = {}
        for past_year, code in sorted(usual):
            same_format = _era(past_year - 1) == _era(past_year) == _era(year)
            if same_format and (past_year - 1, code) in usual:
                miss = min(abs(self.surprise(code, past_year)), LARGEST_SURPRISE)
                misses[past_year, code] = miss**2
        # Start from the assumed shock, move it toward all papers' past surprises, then toward this
        # paper's own.
        years = len({y for y, _ in misses})
        assumed = SHOCK if years else SHOCK_FROM_ONE_YEAR
        variance = _pooled(assumed**2, fmean(misses.values() or [0]), years)
        own = [miss for (_, code), miss in misses.items() if code == paper]
        variance = _pooled(variance, fmean(own or [0]), len(own))
        return math.sqrt(variance + (year - earlier[-1] - 1) * SHOCK_PER_YEAR_AHEAD**2)

    def surprise(self, paper: str, year: int) -> float:
        """How much easier than expected a past paper was, in standings."""
        expected = self.expected(paper, year)
        return (self.figures[year, paper].mean - expected.mean) / expected.sd

    def correlation(self, first: str, second: str, year: int) -> float:
        """Between two papers' scores across the country, as known before that year."""
        if first == second:
            return 1
        measured = _correlations() if year > CORRELATIONS_YEAR else {}
        return measured.get(frozenset((first, second)), USUAL_CORRELATION)

    def _years_of(self, code: str, before: int) -> list[int]:
        return sorted(year for year, other in self.figures if other == code and year < before)

    def _expect_paper(self, paper: str, year: int) -> Distribution:
        earlier = self._years_of(paper, before=year)
        if not earlier:
            return (
                self.expected(FORERUNNERS[paper], year) if paper in FORERUNNERS else UNKNOWN_PAPER
            )
        alike = [y for y in earlier if _era(y) == _era(earlier[-1])]
        past = [self.figures[y, paper] for y in alike]
        weights = [RECENCY ** (alike[-1] - y) for y in alike]
        by_percent = zip(*(each.points for each in past), strict=True)
        return Distribution(
            tuple(fmean(points, weights) for points in by_percent),
            fmean([each.mean for each in past], weights),
            fmean([each.sd for each in past], weights),
        )

    def _expect_total(self, papers: frozenset[str], year: int) -> Distribution:
        """The latest published total, moved as its papers are expected to move.

        Where none is published, the papers are added up. That is second best, since those who sit
        all of A00 are stronger than those who sit maths.
        """
        summed = self._sum({paper: self.expected(paper, year) for paper in papers}, year)
        for earlier in reversed([y for y in self.years() if y < year]):
            published = self._published(papers, earlier)
            built = self._built(papers, earlier, known_before=year)
            if published and built:
                return published.moved(summed.mean - built.mean, summed.sd / built.sd)
        return summed

    def _published(self, papers: frozenset[str], year: int) -> Distribution | None:
        codes = papers if len(papers) == 1 else _codes().get(papers, ())
        return next(
            (self.figures[year, code] for code in codes if (year, code) in self.figures), None
        )

    def _built(
        self, papers: frozenset[str], year: int, known_before: int | None = None
    ) -> Distribution | None:
        if any((year, paper) not in self.figures for paper in papers):
            return None
        return self._sum(
            {paper: self.figures[year, paper] for paper in papers}, known_before or year + 1
        )

    def _sum(self, parts: Mapping[str, Distribution], year: int) -> Distribution:
        shared = math.fsum(
            self.correlation(a, b, year) * (parts[a].sd * parts[b].sd)
            for a, b in combinations(parts, 2)
        )
        variance = math.fsum(part.sd**2 for part in parts.values()) + 2 * shared
        return Distribution.normal(
            math.fsum(p.mean for p in parts.values()), math.sqrt(variance), 10 * len(parts)
        )


@cache
def built_in() -> National:
    return National(
        {
            (int(row["year"]), row["code"]): _distribution(row)
            for row in read_facts("national_scores.csv")
        }
    )


def _distribution(row: Mapping[str, str]) -> Distribution:
    points = tuple(float(row[f"p{percent}"]) for percent in PERCENTS)
    return Distribution(
        points, float(row["mean"]), float(row["sd"]), 10 if row["kind"] == "subject" else 30
    )


@cache
def _correlations() -> dict[frozenset[str], float]:
    rows = read_facts(f"subject_correlations_{CORRELATIONS_YEAR}.csv")
    return {
        frozenset((row["subject_a"], row["subject_b"])): float(row["correlation"]) for row in rows
    }


@cache
def _codes() -> dict[frozenset[str], list[str]]:
    """National figures pool the languages, so D01's serve D02 to D06 as well."""
    codes: dict[frozenset[str], list[str]] = {}
    for combination in all_combinations().values():
        codes.setdefault(frozenset(combination.papers), []).append(combination.code)
    return codes


def _as_set(papers: str | Iterable[str]) -> frozenset[str]:
    return frozenset([papers] if isinstance(papers, str) else papers)


def _pooled(assumed: float, seen: float, years: int) -> float:
    return (SHOCK_EVIDENCE * assumed + years * seen) / (SHOCK_EVIDENCE + years)


def _era(year: int) -> int:
    """Years with the same number had the same format of exam."""
    return bisect_right(REFORMS, year)


def interpolate(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    """Piecewise linear. Where several knots share an x, as full marks can, the first counts."""
    right = bisect_left(xs, x)
    if right in (0, len(xs)):
        return ys[min(right, len(xs) - 1)]
    left = right - 1
    return ys[left] + (ys[right] - ys[left]) * (x - xs[left]) / (xs[right] - xs[left])
