"""Which wishes a student clears in each of many imagined years.

Wishes fail together: they share the student's marks, the year, and often a university or a subject.
"""

import math
from collections.abc import Sequence

import numpy as np

from predictions.admissions.chances.assessment import Assessment
from predictions.admissions.chances.chance import Chance
from predictions.admissions.chances.movement import LEVELS
from predictions.admissions.chances.odds import SHOCK_OVERLAP
from predictions.admissions.chances.offers import numbered
from predictions.scores.forest.national import NORMAL
from predictions.situation.draws import Array
from predictions.situation.rules import FULL_SCALE

YEARS = 2048
MOST_WISHES = 40
STANDINGS = np.array([NORMAL.inv_cdf(level) for level in LEVELS])
COMMON, OF_UNIVERSITY, OF_GROUP, OWN = np.random.default_rng(1).standard_normal(
    (4, MOST_WISHES, YEARS)
)
SHOCK_IN_CUTOFFS, SURPRISE_OF_THE_YEAR = COMMON[0], COMMON[2]
SHOCK_IN_SCORES = SHOCK_OVERLAP * SHOCK_IN_CUTOFFS + math.sqrt(1 - SHOCK_OVERLAP**2) * COMMON[1]


def cleared(assessment: Assessment, chances: Sequence[Chance]) -> np.ndarray:
    """Wishes by years.

    The simulation decides which years go well; how many do is each wish's own chance.
    """
    scoring, rows = assessment.scoring, [chance.row for chance in chances]
    choices = np.array([assessment.choice_of(row) for row in rows])
    scores = (
        scoring.scores_in(choices, YEARS) + scoring.totals.shock[choices, None] * SHOCK_IN_SCORES
    )
    margins = scores - cutoffs(assessment, chances)

    # A way in by transcript or test still needs the minimum exam total. In the years that miss it,
    # all such wishes fail together.
    core, core_shock = scoring.core_total(YEARS)
    exam = core + math.sqrt(core_shock) * SHOCK_IN_SCORES
    is_bound = assessment.offers.degree[rows] & ~assessment.offers.by_exam[rows]
    margins[is_bound] = np.minimum(margins[is_bound], exam - (assessment.rules.minimum_total or 0))
    # The years in which the student fails to graduate must be missed for every wish together. So
    # they get margins far below any real one, the same for all wishes.
    if failing := round((1 - assessment.pass_chance) * YEARS):
        margins[:, np.argsort(core)[:failing]] = np.arange(failing) - YEARS - FULL_SCALE

    clears = np.ones(margins.shape, dtype=bool)
    for number, chance in enumerate(chances):
        if missed := YEARS - round(chance.probability * YEARS):
            worst_years = np.argpartition(margins[number], missed - 1)[:missed]
            clears[number, worst_years] = False
    return clears


def landings(clears: np.ndarray) -> tuple[list[float], float]:
    """The chance of ending up at each wish, and of missing them all.

    Only the first wish cleared is offered.
    """
    still_looking = np.logical_and.accumulate(~clears).mean(axis=1)
    return (-np.diff(still_looking, prepend=1)).tolist(), float(still_looking[-1])


def cutoffs(assessment: Assessment, chances: Sequence[Chance]) -> Array:
    market, ties = assessment.market, assessment.market.movement.ties
    rows = [chance.row for chance in chances]
    universities = numbered([chance.programme.university.code for chance in chances])
    groups = numbered([chance.programme.group.code for chance in chances])
    surprises = (
        math.sqrt(ties.year) * SURPRISE_OF_THE_YEAR
        + math.sqrt(ties.university) * OF_UNIVERSITY[universities]
        + math.sqrt(ties.group) * OF_GROUP[groups]
        + math.sqrt(1 - sum(ties)) * OWN[: len(rows)]
    )
    moved = [
        np.interp(z, STANDINGS, market.quantiles[:, row])
        for z, row in zip(surprises, rows, strict=True)
    ]
    # A trace of the surprise is kept, to put in order the years in which a cut-off stays put.
    return np.array(moved) + market.swing[rows, None] * SHOCK_IN_CUTOFFS + 1e-6 * surprises
