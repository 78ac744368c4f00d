"""Ordering what a search found for one student."""

import numpy as np

from predictions.admissions.advice.preferences import Preferences
from predictions.admissions.advice.table import table_of
from predictions.admissions.chances.assessment import Assessment
from predictions.admissions.chances.chance import MATCH, REACH
from predictions.catalogue.search import SearchResult
from predictions.catalogue.types import Programme

# The lowest chance of each step: even, reach, long shot, and "<5%". Below the last there is none.
STEPS = (MATCH, REACH, 0.05, 0)


def enterable_first(
    found: SearchResult, preferences: Preferences, assessment: Assessment | None
) -> list[Programme]:
    """By even chance, reach, long shot and no chance; then by the filters; then by region.

    What the text names stays ahead of what only shares its words, however much easier that is.
    Programmes that tie keep the order of the search, in which the closest name leads.
    """
    step_and_filters: dict[Programme, tuple[int, bool]] = {}
    if assessment:
        table = table_of(assessment.offers)
        positions = table.positions_of(found.programmes)
        steps = np.digitize(assessment.of_positions(positions), STEPS).tolist()
        filtered_out = (~table.allowed(preferences)[positions]).tolist()
        for position, step, is_out in zip(positions.tolist(), steps, filtered_out, strict=True):
            step_and_filters[table.programmes[position]] = (step, is_out)
    region = preferences.region

    def order(programme: Programme) -> tuple[bool, bool, int, bool, bool]:
        step, is_out = step_and_filters.get(programme, (len(STEPS), True))
        is_loose_match = programme not in found.named
        is_far = programme.university.region != region
        return programme.maybe_closed, is_loose_match, step, is_out, is_far

    return sorted(found.programmes, key=order)
