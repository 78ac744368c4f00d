"""From probabilities to head counts, and from a quota to offers.

Light enough to run on every page view.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from predictions.mining.binning import Floats

RISK = 0.1  # on each side of an 80% range
_CURVE_POINTS = 25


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

    Given a shock to everyone's log odds, a head count is close to normal; its distribution is the
    mean over the shocks.
    """

    def __init__(self, chances: Floats, scores: Floats, shocks: Sequence[float]) -> None:
        order = np.argsort(-scores, kind="stable")
        self.scores, chances = scores[order], chances[order]
        odds = np.outer(np.exp(shocks), chances / (1 - chances))
        shocked = odds / (1 + odds)
        self._expected, self._means, self._variances = (
            values.cumsum(axis=-1) for values in (chances, shocked, shocked * (1 - shocked))
        )

    def __len__(self) -> int:
        return len(self.scores)

    def head_count(self, offers: int) -> tuple[float, int, int]:
        """The expected number, and the ends of its 80% range."""
        expected = float(self._expected[offers - 1])
        low, high = (
            bisect_left(range(offers), share, key=lambda count: self._at_most(count, offers))
            for share in (RISK, 1 - RISK)
        )
        return expected, min(low, math.floor(expected)), max(high, math.ceil(expected))

    def plan(self, quota: int) -> QuotaPlan:
        stops = self._stops()

        def first(reached: Callable[[int], bool]) -> int:
            return bisect_left(stops, True, key=reached)

        def offers_at(index: int) -> OfferPlan | None:
            return self._offers(stops[index], quota) if 0 <= index < len(stops) else None

        start = min(first(lambda offers: self._at_most(quota, offers) < 0.98), len(stops) - 1)
        end = min(first(lambda offers: self._at_most(quota - 1, offers) < 0.02), len(stops) - 1)
        shown = np.unique(np.linspace(max(start - 1, 0), end, _CURVE_POINTS).round().astype(int))
        return QuotaPlan(
            closest=self._offers(
                stops[np.abs(self._expected[np.array(stops) - 1] - quota).argmin()], quota
            ),
            cautious=offers_at(first(lambda offers: self._at_most(quota, offers) < 1 - RISK) - 1),
            generous=offers_at(first(lambda offers: self._at_most(quota - 1, offers) <= RISK)),
            more_needed=max(round((quota / self._expected[-1] - 1) * len(self)), 0),
            curve=[self._offers(stops[index], quota) for index in shown],
        )

    def _stops(self) -> list[int]:
        """Where the offers can end: a cut-off cannot part equal scores."""
        return [*(np.flatnonzero(self.scores[1:] != self.scores[:-1]) + 1).tolist(), len(self)]

    def _offers(self, count: int, quota: int) -> OfferPlan:
        score = float(self.scores[count - 1])
        risks = self._at_most(quota - 1, count), 1 - self._at_most(quota, count)
        return OfferPlan(
            count, None if math.isnan(score) else score, *self.head_count(count), *risks
        )

    def _at_most(self, count: int, offers: int) -> float:
        """The probability that no more than `count` come."""
        if count >= offers:
            return 1.0
        distances = (self._means[:, offers - 1] - count - 0.5) / np.sqrt(
            2 * self._variances[:, offers - 1]
        )
        return sum(map(math.erfc, distances.tolist())) / (2 * len(distances))
