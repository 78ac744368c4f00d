"""From probabilities to head counts, and from a quota to offers.

Light enough to run on every page view.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from predictions.mining.binning import Floats

RISK = 0.1  # on each side of an 80% range
_CURVE_POINTS = 25
_CURVE_RISK = 0.02  # the chart ends where a risk has fallen to this


@dataclass(frozen=True)
class OfferPlan:
    """What follows from making offers to the first `count` candidates."""

    count: int
    cutoff: float | None
    expected: float
    low: int
    high: int
    risk_short: float
    risk_over: float


@dataclass(frozen=True)
class QuotaPlan:
    closest: OfferPlan
    cautious: OfferPlan | None  # the most offers that are unlikely to run over
    generous: OfferPlan | None  # the fewest that are unlikely to fall short
    more_needed: int  # candidates beyond the list, when all of it is not enough
    curve: list[OfferPlan]


class Intake:
    """Candidates in the order of their offers: best score first, and those with no score last.

    A shock moves everyone's log odds together. Under one shock a head count is close to normal, and
    its distribution is the mean over the shocks.
    """

    def __init__(self, chances: Floats, scores: Floats, shocks: Sequence[float]) -> None:
        order = np.argsort(-scores, kind="stable")
        self.scores, chances = scores[order], chances[order]
        odds = np.outer(np.exp(shocks), chances / (1 - chances))
        shocked = odds / (1 + odds)  # a row for each shock
        # Running totals, so that position n - 1 describes offers to the first n candidates.
        self._expected = chances.cumsum()
        self._means = shocked.cumsum(axis=1)
        self._variances = (shocked * (1 - shocked)).cumsum(axis=1)

    def __len__(self) -> int:
        return len(self.scores)

    def head_count(self, offers: int) -> tuple[float, int, int]:
        """The expected number, and the ends of its 80% range."""
        expected = float(self._expected[offers - 1])
        low = min(self._quantile(RISK, offers), math.floor(expected))
        high = max(self._quantile(1 - RISK, offers), math.ceil(expected))
        return expected, low, high

    def plan(self, quota: int) -> QuotaPlan:
        stops = self._stops()
        misses = np.abs(self._expected[np.array(stops) - 1] - quota)
        cautious = self._first_to_run_over(stops, quota, RISK) - 1
        generous = self._first_to_fill(stops, quota, RISK)
        shortfall = quota / self._expected[-1] - 1  # as a share of the whole list
        return QuotaPlan(
            closest=self._offers(stops[misses.argmin()], quota),
            cautious=self._offers(stops[cautious], quota) if cautious >= 0 else None,
            generous=self._offers(stops[generous], quota) if generous < len(stops) else None,
            more_needed=max(round(shortfall * len(self)), 0),
            curve=self._curve(stops, quota),
        )

    def _stops(self) -> list[int]:
        """The numbers of offers that are possible, since a cut-off cannot part equal scores."""
        score_changes = np.flatnonzero(self.scores[1:] != self.scores[:-1]) + 1
        return [*score_changes.tolist(), len(self)]

    def _first_to_run_over(self, stops: list[int], quota: int, risk: float) -> int:
        """The index of the first stop with more than that risk of running over."""
        return bisect_left(stops, True, key=lambda offers: self._risk_over(offers, quota) > risk)

    def _first_to_fill(self, stops: list[int], quota: int, risk: float) -> int:
        """The index of the first stop with at most that risk of falling short."""
        return bisect_left(stops, True, key=lambda offers: self._risk_short(offers, quota) <= risk)

    def _curve(self, stops: list[int], quota: int) -> list[OfferPlan]:
        """Evenly spread, from offers that hardly ever run over to those that hardly fall short."""
        last = len(stops) - 1
        start = max(min(self._first_to_run_over(stops, quota, _CURVE_RISK), last) - 1, 0)
        end = min(self._first_to_fill(stops, quota, _CURVE_RISK), last)
        shown = np.unique(np.linspace(start, end, _CURVE_POINTS).round().astype(int))
        return [self._offers(stops[index], quota) for index in shown]

    def _offers(self, count: int, quota: int) -> OfferPlan:
        lowest_score = float(self.scores[count - 1])
        expected, low, high = self.head_count(count)
        return OfferPlan(
            count=count,
            cutoff=None if math.isnan(lowest_score) else lowest_score,
            expected=expected,
            low=low,
            high=high,
            risk_short=self._risk_short(count, quota),
            risk_over=self._risk_over(count, quota),
        )

    def _risk_short(self, offers: int, quota: int) -> float:
        return self._at_most(quota - 1, offers)

    def _risk_over(self, offers: int, quota: int) -> float:
        return 1 - self._at_most(quota, offers)

    def _quantile(self, share: float, offers: int) -> int:
        return bisect_left(range(offers), share, key=lambda count: self._at_most(count, offers))

    def _at_most(self, count: int, offers: int) -> float:
        """The probability that no more than `count` come."""
        if count >= offers:
            return 1.0
        means, variances = self._means[:, offers - 1], self._variances[:, offers - 1]
        # The normal distribution by `erfc`, as SciPy is slow to import. The half is for rounding.
        distances = (means - count - 0.5) / np.sqrt(2 * variances)
        return sum(map(math.erfc, distances.tolist())) / (2 * len(distances))
