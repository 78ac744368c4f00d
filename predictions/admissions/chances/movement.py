"""How a cut-off moves from one year to a later one.

The model gives quantiles of the move, from what is known beforehand.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from predictions.situation.draws import Array

LEVELS = np.array(
    [
        0.003,
        0.01,
        0.03,
        0.07,
        0.13,
        0.2,
        0.3,
        0.4,
        0.5,
        0.6,
        0.7,
        0.8,
        0.87,
        0.93,
        0.97,
        0.99,
        0.997,
    ]
)
MEDIAN = len(LEVELS) // 2
# Every effect is piecewise linear in the last cut-off, between these points.
FINE_KNOTS = (15, 16, 18, 21, 24, 26, 28)
COARSE_KNOTS = (15, 20, 25)
EFFECTS = ("shift", "gap", "major_gap", "teaching", "private", "big_city", "level")
TERMS_OF_EFFECT = (1, 2, 1, 1, 1, 1, 1)
WIDEST_GAP = 6
# A new year has more large moves than the years that were fitted on, so both tails are stretched.
WIDENING = np.interp(abs(LEVELS - 0.5), [0.2, 0.37], [1, 1.3])
PARAMETERS = files("predictions.facts") / "cutoff_movement.json"


class Traits(NamedTuple):
    """One value per cut-off, on the exam's 30 points."""

    last: Array
    shift: Array  # the move that would keep its national percentile
    gap: Array  # to its university's mean
    major_gap: Array  # to the mean of its major across the country
    teaching: Array
    private: Array
    big_city: Array
    age: Array  # in years


class Ties(NamedTuple):
    """The share of a cut-off's surprise that it has in common with others."""

    year: float
    university: float
    group: float


class Conversion(NamedTuple):
    """A straight line from a programme's exam cut-off to its cut-off by another method.

    Both are on 30 points.
    """

    intercept: float = 0
    slope: float = 1
    # Of programmes around that line, since each university converts in its own way.
    scatter: float = 1.5


@dataclass(frozen=True, eq=False)
class Movement:
    centre: Array  # coefficients of `centre_terms`
    spread: Array  # coefficients of `spread_terms`, a column for each of LEVELS
    ageing: float  # the spread grows as the age to this power
    ties: Ties
    conversions: Mapping[str, Conversion] = field(default_factory=dict)
    # Points added to the upper tail of cut-offs by other methods, once there is a year to measure
    # it on.
    other_rise: float = 0

    def effects(self, traits: Traits) -> Array:
        """The expected move in its parts, a row for each of EFFECTS."""
        starts = len(COARSE_KNOTS) * (np.cumsum(TERMS_OF_EFFECT) - TERMS_OF_EFFECT)
        return np.add.reduceat(centre_terms(traits) * self.centre, starts, axis=1).T

    def moves(self, traits: Traits) -> Array:
        """A row for each of LEVELS."""
        spread = np.sort(spread_terms(traits) @ self.spread).T * traits.age**self.ageing
        return centre_terms(traits) @ self.centre + spread * WIDENING[:, None]

    def quantiles(self, traits: Traits) -> Array:
        """The new cut-offs on exam scores."""
        return moved(traits.last, self.moves(traits))

    def following(self, last: Array) -> Array:
        """How much of the country's shift a cut-off at this level follows."""
        return hats(last, COARSE_KNOTS) @ self.centre[: len(COARSE_KNOTS)]

    def to_json(self) -> dict[str, Any]:
        fit = {
            name: np.round(getattr(self, name), 3).tolist()
            for name in ("centre", "spread", "ageing", "ties")
        }
        conversions = {
            method: np.round(line, 3).tolist() for method, line in self.conversions.items()
        }
        return fit | {"conversions": conversions, "other_rise": self.other_rise}


def moved(last: Array, moves: Array) -> Array:
    """The cut-offs after their moves, which are rounded to 0.05.

    Most low cut-offs stay exactly where they were. Unrounded, a fitted move of 0.001 would fail a
    student whose score equals the cut-off.
    """
    return np.clip(last + np.round(moves * 20) / 20, 0, 30)


def centre_terms(traits: Traits) -> Array:
    gap, major_gap = np.clip([traits.gap, traits.major_gap], -WIDEST_GAP, WIDEST_GAP)
    # A cut-off below its university's others is pulled harder than one above them.
    gaps = [gap, np.maximum(gap, 0), major_gap]
    return by_level(traits, [traits.shift, *gaps, traits.teaching, traits.private, traits.big_city])


def spread_terms(traits: Traits) -> Array:
    gap = np.clip(traits.gap, -WIDEST_GAP, WIDEST_GAP)
    return by_level(traits, [traits.shift, gap, traits.teaching, traits.private])


def by_level(traits: Traits, effects: list[Array]) -> Array:
    """The regression's inputs, which let an effect differ between high and low cut-offs.

    There is a column for each effect at each coarse knot, and then one for each fine knot.
    """
    coarse = hats(traits.last, COARSE_KNOTS)
    columns = [coarse * effect[:, None] for effect in effects]
    return np.hstack([*columns, hats(traits.last, FINE_KNOTS)])


def hats(values: Array, knots: tuple[int, ...]) -> Array:
    """Each value's weight on each knot."""
    return np.stack([np.interp(values, knots, row) for row in np.eye(len(knots))], axis=1)


def unfitted() -> Movement:
    """The rule for when there are no earlier years to learn from.

    A high cut-off keeps its percentile, and a low one its points.
    """
    coarse, fine = len(COARSE_KNOTS), len(FINE_KNOTS)
    centre = np.concatenate([[0, 0.5, 1], np.zeros((sum(TERMS_OF_EFFECT) - 2) * coarse + fine)])
    logistic = np.log(LEVELS / (1 - LEVELS))
    return Movement(
        centre, np.outer([0] * 4 * coarse + [1] * fine, logistic), 0.5, Ties(0.1, 0.2, 0.1)
    )


@cache
def shipped(exam_year: int) -> Movement:
    """The latest parameters that were fitted on cut-offs from before that year."""
    fits = json.loads(PARAMETERS.read_text(encoding="utf-8"))
    years = [int(year) for year in fits if int(year) < exam_year]
    if not years:
        return unfitted()
    fit = fits[str(max(years))]
    conversions = {method: Conversion(*line) for method, line in fit["conversions"].items()}
    centre, spread, ties = np.array(fit["centre"]), np.array(fit["spread"]), Ties(*fit["ties"])
    return Movement(centre, spread, fit["ageing"], ties, conversions, fit["other_rise"])
