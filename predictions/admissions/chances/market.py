"""Where every cut-off may end up in one exam year, on the scale that a student's scores are on.

A forecast is on the scale of a year of expected difficulty, so cut-offs are moved onto that scale
too, and the year's shock counts only where it moves scores and cut-offs apart. Real scores are on
the year's own scale.
"""

import math
from functools import lru_cache

import numpy as np

from predictions.admissions.chances import difficulty
from predictions.admissions.chances.conversion import (
    conversions_for,
    exposure,
    table_changes,
    table_quantiles,
)
from predictions.admissions.chances.floors import FLOOR_GROUPS, floor_of
from predictions.admissions.chances.movement import (
    EFFECTS,
    LEVELS,
    MEDIAN,
    Movement,
    Traits,
    moved,
)
from predictions.admissions.chances.offers import Offers
from predictions.admissions.chances.ways import METHODS
from predictions.scores.forest.national import National
from predictions.situation.draws import Array
from predictions.situation.rules import Rules
from students import curriculum

SHARES = (np.diff(LEVELS) / (LEVELS[-1] - LEVELS[0])).astype(np.float32)
# Offers worked on at a time. Larger arrays leave the cache and are fetched from the system anew
# each time.
AT_ONCE = 1500
# tanh(x / (sd * this)) is a logistic curve with that deviation.
LOGISTIC_SD = 2 * math.sqrt(3) / math.pi
ON_THE_LINE = 0.002  # a total that falls short by less has only been rounded so
REASONS = (*EFFECTS, "conversion")


class Market:
    def __init__(
        self, offers: Offers, national: National, rules: Rules, movement: Movement, results_in: bool
    ) -> None:
        self.offers, self.rules, self.movement = offers, rules, movement
        self.results_in = results_in
        floors = np.array([floor_of(group, rules) for group in FLOOR_GROUPS])
        self.floor = floors[offers.floor_group] * offers.uses_exam
        self.unconfirmed = self.unconfirmed_ways()

        traits = traits_of(offers, national, rules.exam_year, results_in)
        slope = conversions_for(offers, movement)[1]
        pull, table_sd = table_changes(offers, movement, traits)
        # Single precision halves the time and the memory. A row for each of LEVELS, and of REASONS.
        self.quantiles = np.empty((len(LEVELS), len(offers.last)), dtype=np.float32)
        self.reasons = np.empty((len(REASONS), len(offers.last)), dtype=np.float32)
        for start in range(0, len(offers.last), AT_ONCE):
            some = slice(start, start + AT_ONCE)
            their_traits = Traits(*(values[some] for values in traits))
            moves = movement.moves(their_traits) * slope[some]
            own = moves - moves[MEDIAN]
            table = table_quantiles(table_sd[some], ~offers.by_exam[some] * movement.other_rise)
            spread = np.sign(own + table) * np.hypot(own, table)
            quantiles = moved(offers.last[some], moves[MEDIAN] + pull[some] + spread)
            self.quantiles[:, some] = np.maximum(quantiles, self.floor[some] * offers.by_exam[some])
            self.reasons[:, some] = np.vstack(
                [movement.effects(their_traits) * slope[some], pull[some]]
            )
        self.enough = self.quantiles[MEDIAN] - ON_THE_LINE  # to meet the expected cut-off
        # The standard deviation that the year's unknown difficulty adds to each cut-off.
        self.swing = np.zeros(len(offers.last))
        if not results_in:
            follows = movement.following(offers.level) * slope * exposure(offers)
            self.swing = follows * difficulty.swings(offers, national, rules.exam_year)
        self._open: dict[tuple[tuple[str, ...], str], np.ndarray] = {}

    def unconfirmed_ways(self) -> np.ndarray:
        """For each offer, whether its way in may have closed.

        Every year some universities stop admitting by transcript, and a test last seen two years
        ago may have gone too.
        """
        offers = self.offers
        by_transcript = offers.method == METHODS.index("transcript")
        checked = {code for code, rule in offers.university_rules.items() if rule.takes_transcripts}
        confirmed = offers.spread(
            [programme.university.code in checked for programme in offers.programmes], bool
        )
        is_old = self.rules.exam_year - offers.year > 1
        return np.where(by_transcript, ~confirmed, is_old & ~offers.uses_exam)

    def chance_of_meeting(self, total: Array, variance: Array, rows: np.ndarray) -> Array:
        """For a total with this mean and variance.

        A cut-off is as likely anywhere between two of its quantiles.
        """
        total, variance = total.astype(np.float32), variance.astype(np.float32)
        chances = np.empty(len(rows))
        for start in range(0, len(rows), AT_ONCE):
            some = slice(start, start + AT_ONCE)
            quantiles = self.quantiles.take(rows[some], axis=1)
            low, high = quantiles[:-1], quantiles[1:]
            chances[some] = SHARES @ at_least(
                total[some], (low + high) / 2, (high - low) ** 2 / 12 + variance[some]
            )
        return chances

    def open_formulas(self, chosen: tuple[str, ...], language: str) -> np.ndarray:
        """For each formula, whether a student with these electives and language can use it."""
        if (chosen, language) not in self._open:
            formulas, year = self.offers.menus.formulas, self.rules.exam_year
            needed = {formula.papers for formula in formulas}
            possible = {
                papers for papers in needed if curriculum.can_sit_together((*papers, *chosen), year)
            }
            suits = [
                formula.language in (None, language) and formula.papers in possible
                for formula in formulas
            ]
            self._open[chosen, language] = np.array(suits, dtype=bool)
        return self._open[chosen, language]


market_of = lru_cache(maxsize=3)(Market)


def at_least(mean: Array, line: Array | float, variance: Array) -> Array:
    """The chance that a total reaches a line.

    With no variance, a total exactly on the line reaches it.
    """
    distance = (mean + ON_THE_LINE) - line
    distance /= np.sqrt(variance * LOGISTIC_SD**2 + 1e-8)
    return 0.5 + 0.5 * np.tanh(distance)


def traits_of(offers: Offers, national: National, year: int, results_in: bool) -> Traits:
    shift = difficulty.shifts(offers, national, year, results_in) * exposure(offers)
    return Traits(
        last=offers.level,
        shift=shift,
        gap=offers.gap,
        major_gap=offers.major_gap,
        teaching=offers.teaching.astype(float),
        private=offers.private.astype(float),
        big_city=offers.big_city.astype(float),
        age=year - offers.year,
    )
