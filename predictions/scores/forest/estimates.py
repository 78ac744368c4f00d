"""A score with its 80% range, and how the ranges of several papers add up."""

from collections.abc import Mapping
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from predictions.scores.forest.national import NORMAL, SHOCK_CORRELATION
from students import curriculum

Z80 = NORMAL.inv_cdf(0.9)  # an 80% range reaches this many standard deviations each way
SCIENCES = frozenset(("math", *curriculum.blocks(curriculum.NEW_EXAM_YEAR)["natural"]))
HUMANITIES = frozenset(("literature", "history", "geography", "civics", "economics_law"))


class Estimate(NamedTuple):
    """A paper or a total, in points. A real result has no spread."""

    score: float
    low: float
    high: float
    percentile: float  # national, from 0 to 100
    own_sd: float = 0  # how the student may do against the rest of the country
    # How easy the year's paper may be, which moves everyone and the cut-offs together.
    shock_sd: float = 0
    real: bool = False
    top: float = 10
    adjusted: bool = False  # by a counselor; of a total, in any of its papers

    @property
    def sd(self) -> float:
        return (self.own_sd**2 + self.shock_sd**2) ** 0.5

    @property
    def basis(self) -> str:
        if self.real:
            return "result"
        return "adjusted" if self.adjusted else "forecast"

    def rounded(self) -> "Estimate":
        if self.real:
            return self
        score = curriculum.round_half_up(self.score, 1)
        return Estimate(score, min(self.low, score), max(self.high, score), *self[3:])

    def chance_of(self, target: float) -> float:
        """The chance of scoring at least this.

        It is 90% at `low`, 50% at `score` and 10% at `high`.
        """
        reach = self.high - self.score if target > self.score else self.score - self.low
        if not reach or not 0 < target <= self.top:
            return float(target <= self.score + 1e-9)
        return NORMAL.cdf((self.score - target) * Z80 / reach)


class Kinship(NamedTuple):
    """The correlation of a student's own errors in two papers."""

    related: float = 0.28
    unrelated: float = 0.17

    def between(self, first: str, second: str) -> float:
        if first == second:
            return 1
        return self.related if are_related(first, second) else self.unrelated


def are_related(first: str, second: str) -> bool:
    return (first in SCIENCES and second in SCIENCES) or (
        first in HUMANITIES and second in HUMANITIES
    )


class Covariances(dict[tuple[str, str], tuple[Any, ...]]):
    """How the errors of each pair of papers go together.

    A pair is worked out when first needed and then kept, since dozens of combinations share it.
    This is arithmetic only, so the estimates may hold arrays of a whole cohort.
    """

    def __init__(self, papers: Mapping[str, Estimate], kinship: Kinship) -> None:
        self.papers, self.kinship = papers, kinship

    def __missing__(self, pair: tuple[str, str]) -> tuple[Any, ...]:
        """Four covariances, in the order of `spread_of_sum`.

        A range's reach below and above are kept apart, because near 0 and 10 it is lopsided, as
        8.9 (7.6-9.6) is.
        """
        a, b = (self.papers[paper] for paper in pair)
        own = self.kinship.between(*pair) * a.own_sd * b.own_sd
        shock = (1 if pair[0] == pair[1] else SHOCK_CORRELATION) * a.shock_sd * b.shock_sd
        linked = (own + shock) / (a.sd * b.sd)
        below = (a.score - a.low) * (b.score - b.low)
        above = (a.high - a.score) * (b.high - b.score)
        return self.setdefault(pair, (linked * below, linked * above, own, shock))

    def spread_of_sum(self, weights: Mapping[str, float]) -> list[Any]:
        """How far a sum's range reaches below and above, and its own and shock deviations."""
        below = above = own = shock = 0.0
        for first, second in combinations_with_replacement(weights, 2):
            weight = weights[first] * weights[second] * (1 if first == second else 2)
            pair_below, pair_above, pair_own, pair_shock = self[first, second]
            below = below + weight * pair_below
            above = above + weight * pair_above
            own = own + weight * pair_own
            shock = shock + weight * pair_shock
        return [variance**0.5 for variance in (below, above, own, shock)]
