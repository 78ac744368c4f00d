"""Mock exams.

Only how a student did against the others who sat counts, so a hard mock frightens no one.
"""

from typing import NamedTuple

import numpy as np

from predictions.scores.forest.cohort import Array, Cohort, average, fill
from predictions.scores.forest.features import stages

FORESEEABLE = 0.5  # the share of a forecast's error variance that a perfect mock would reveal
MOCK_NOISE = 0.7  # the luck in one mock, as a share of that same variance
FEW_TAKERS = 8  # so many takers say as much about a mock's spread as the national figures do


class Ruler(NamedTuple):
    """Turns one sitting's points into national standings, by subject."""

    zero: Array
    per_point: Array

    @classmethod
    def of(
        cls, points: Array, forecast: Array, noise_sd: Array, usual_mean: Array, usual_sd: Array
    ) -> "Ruler":
        """Match the takers' scores to their forecasts.

        With very few takers, lean on a usual paper.
        """
        takers = np.isfinite(points).sum(axis=0)
        forecast = np.where(np.isfinite(points), forecast, np.nan)
        mean, level = fill(average(points, 0), 0), fill(average(forecast, 0), 0)
        wanted = fill(average((forecast - level) ** 2 + noise_sd**2, 0), 0)
        seen = fill(average((points - mean) ** 2, 0), 0)
        per_point = np.sqrt(
            (takers * wanted + FEW_TAKERS) / (takers * seen + FEW_TAKERS * usual_sd**2)
        )
        level += ((mean - usual_mean) / usual_sd - level) / (1 + takers**2)
        return cls(level - per_point * mean, per_point)


def evidence(cohort: Cohort, rulers: dict[tuple[int, int], Ruler]) -> tuple[Array, Array]:
    """By student and subject: the standing that mocks show, and how far to move toward it."""
    grade = 10 + stages(cohort.marks) // 2
    total, count = np.zeros(grade.shape), np.zeros(grade.shape)
    for sitting, points in cohort.mocks.items():
        if ruler := rulers.get(sitting):
            # A mock from an earlier grade says little by now.
            fresh = np.isfinite(points) & (sitting[0] >= grade)
            total += np.where(fresh, np.clip(ruler.zero + ruler.per_point * points, -3.5, 3.5), 0)
            count += fresh
    return total / np.maximum(count, 1), FORESEEABLE * count / (FORESEEABLE * count + MOCK_NOISE)
