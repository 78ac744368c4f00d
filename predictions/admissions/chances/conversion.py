"""How cut-offs by transcript, test or composite move, beyond following those on exam scores.

Since 2025 a university sets one cut-off and converts it to its other methods, by a table that it
draws up anew each year. No earlier years show how such tables change, so the constants here are
reasoned and not fitted.
"""

import math

import numpy as np

from predictions.admissions.chances.movement import LEVELS, WIDENING, Conversion, Movement, Traits
from predictions.admissions.chances.offers import Offers
from predictions.admissions.chances.ways import METHODS
from predictions.situation.draws import Array

# The share of a change in the exam's difficulty that reaches cut-offs by other methods. A
# university that converts by percentiles passes none on, and one with a fixed table all of it.
OTHER_METHODS_FOLLOW = 0.5
TABLE_PERSISTS = 0.8  # the correlation of one year's table with the next
THRESHOLD_FOLLOWS = 0.3  # of a change of table; a threshold such as 600 in V-ACT is set by hand
TEST_SHOCK = 1.0  # points on 30; about what an ordinary year does to a total of three exam papers
# Quantiles of a change with variance 1 that is most often small: Laplace's distribution.
TABLE_CHANGE = np.sign(LEVELS - 0.5) * -np.log(1 - 2 * abs(LEVELS - 0.5)) / math.sqrt(2)
UPPER_TAIL = np.interp(LEVELS, [0.7, 0.93], [0, 1])


def exposure(offers: Offers) -> Array:
    """How much of the exam's difficulty reaches each cut-off."""
    return np.where(offers.by_exam, 1, OTHER_METHODS_FOLLOW)


def conversions_for(offers: Offers, movement: Movement) -> Array:
    """A row for each field of Conversion. A cut-off on exam scores converts to itself."""
    lines = np.array([movement.conversions.get(method, Conversion()) for method in METHODS])
    lines[METHODS.index("exam")] = Conversion(scatter=0)
    return lines[offers.method].T


def table_changes(offers: Offers, movement: Movement, traits: Traits) -> tuple[Array, Array]:
    """How a university's new conversion table moves each cut-off: the mean and the deviation."""
    intercept, slope, scatter = conversions_for(offers, movement)
    counts = np.where(offers.at_threshold, THRESHOLD_FOLLOWS, 1)
    # A university whose table was unlike the others' tends to come closer to them.
    unlikeness = offers.paired * (intercept + slope * offers.level - offers.last)
    pull = counts * (1 - TABLE_PERSISTS) * unlikeness

    # A test has easy and hard years like the exam, and no figures on them are at hand.
    test_sd = offers.by_test * np.clip(movement.following(offers.level), 0, 1) * slope * TEST_SHOCK
    table_sd = scatter * math.sqrt(1 - TABLE_PERSISTS**2)
    sd = counts * np.hypot(table_sd, test_sd) * traits.age**movement.ageing
    return pull, sd


def table_quantiles(sd: Array, rise: Array) -> Array:
    """A row for each of LEVELS."""
    return np.outer(TABLE_CHANGE * WIDENING, sd) + np.outer(UPPER_TAIL, rise)
