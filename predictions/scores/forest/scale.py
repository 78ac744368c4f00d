"""Putting marks on one scale, whoever gave them and however generously.

A school's intake changes little from year to year, and its marking changes a lot. So when a whole
cohort's marks differ from those of the school's past cohorts, the difference is put down to the
markers and removed.

With no past cohort to compare with, marks are compared with the country's. Part of a small
difference is removed and most of a large one is kept, since a cohort far above the usual is
probably just strong.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from predictions.scores.forest.cohort import SUBJECTS, Array, Cohort, average, fill
from students import curriculum

# Subject: a middling student's three-year mark until 2024, the same from 2025, and the spread
# within a school.
USUAL = {
    "foreign_language": (6.5, 6.95, 1.1),
    "math": (6.5, 7.05, 1.15),
    "chemistry": (6.6, 7.35, 1.1),
    "physics": (6.5, 7.35, 1.05),
    "informatics": (7.4, 8.0, 0.9),
    "technology": (7.6, 8.05, 0.8),
    "biology": (6.7, 7.6, 1.0),
    "geography": (7.1, 7.6, 0.9),
    "history": (6.9, 7.7, 0.95),
    "civics": (7.4, 7.8, 0.8),
    "literature": (6.3, 7.1, 0.9),
}
OLD_MARKS, NEW_MARKS, USUAL_SPREADS = np.array([USUAL[subject] for subject in SUBJECTS]).T
TERM_LIFT = np.array([-0.3, -0.15, -0.15, 0.1, 0.1, 0.5])[:, None]  # marks rise toward graduation
SMALL_COHORT = 10  # what n students show is given a weight of n / (n + this)
SPREAD_TRUST = 0.8  # a narrow spread is partly a selective intake, however many students show it
FARTHEST = 3.5
COMPARABLE_SIZE = 0.5  # under this share of the other's size, one of two cohorts may be a selection
SMALLEST_CLASS = 10  # the mean of fewer marks is mostly chance
FEWEST_CLASSES = 3  # to tell which of them stands apart
# How far a class's change may lie from the middle class's, in marks. Up to the first it is the
# cohort's change; from the second it is the class's own.
IN_STEP, APART = 0.4, 0.8


@dataclass(frozen=True)
class Generosity:
    """The markers' part of a difference in mean marks: a share, up to a limit in marks."""

    share: float
    limit: float

    def of(self, difference: Array) -> Array:
        return self.limit * np.tanh(self.share * difference / self.limit)


BETWEEN_SCHOOLS = Generosity(0.4, 0.6)
# Of one school, such as one class against a whole year.
BETWEEN_UNLIKE_COHORTS = Generosity(0.82, 1.0)
BETWEEN_TERMS_AND_SUBJECTS = Generosity(0.65, 2.5)


@dataclass(frozen=True)
class PastMarking:
    """How a school's past cohorts were marked. Each array is by term and subject.

    `mean` and `centre` are differences from the country's usual marks, so that they span curricula.
    """

    mean: Array
    centre: Array
    count: Array  # of marks in all the cohorts
    cohort_size: Array  # how many marks a usual cohort has
    class_leads: dict[str, Array]  # how far each class, such as A1, was above its cohort's mean

    @classmethod
    def of(cls, cohorts: list[Cohort], weights: list[float]) -> "PastMarking":
        scales = [Scale.of(cohort) for cohort in cohorts]
        usual = np.array([usual_marks(cohort.year) for cohort in cohorts])
        counts = np.array([scale.count for scale in scales])
        weight = counts * np.array(weights)[:, None, None]
        leads = defaultdict(list)
        for cohort, scale in zip(cohorts, scales, strict=True):
            for name in np.unique(cohort.classes[cohort.classes != ""]).tolist():
                marks = cohort.marks[cohort.classes == name]
                if len(marks) >= SMALLEST_CLASS:
                    leads[name].append(_class_mean(marks) - scale.mean)
        means = np.array([scale.mean for scale in scales]) - usual
        centres = np.array([scale.centre for scale in scales]) - usual
        return cls(
            mean=fill(average(means, 0, weight), 0),
            centre=fill(average(centres, 0, weight), 0),
            count=counts.sum(axis=0),
            cohort_size=fill(average(counts, 0, weight), 0),
            class_leads={name: fill(average(np.array(each), 0), 0) for name, each in leads.items()},
        )

    def drift(self, cohort: Cohort) -> Array:
        """How far the marks lie above past cohorts', without any class that stands apart.

        Each class is compared with the past classes of its name. If eight classes are 0.3 higher
        than those and two are 1.2 higher, the drift is 0.3, and the two keep the rest as their own.
        """
        changes = cohort.marks - usual_marks(cohort.year) - self.mean
        if np.isin(cohort.classes, list(self.class_leads)).sum() <= len(cohort) / 2:
            return average(changes, 0)  # the classes are unknown, or were renamed
        members = {name: cohort.classes == name for name in np.unique(cohort.classes).tolist()}
        for name, rows in members.items():
            changes[rows] -= self.class_leads.get(name, 0)
        by_class = np.array([_class_mean(changes[rows]) for rows in members.values()])
        weights = np.empty_like(changes)
        for rows, weight in zip(members.values(), _in_step(by_class), strict=True):
            weights[rows] = weight
        return fill(average(changes, 0, weights), average(changes, 0))

    def likeness(self, count: Array) -> Array:
        """From 0 to 1: whether so many students can be taken for a usual year's intake."""
        smaller, larger = np.minimum(count, self.cohort_size), np.maximum(count, self.cohort_size)
        ratio = smaller / np.maximum(larger, 1)
        return np.minimum(ratio / COMPARABLE_SIZE, 1) ** 2


@dataclass(frozen=True)
class Scale:
    """One cohort's marking. Each array is by term and subject."""

    mean: Array  # of the cohort's marks
    centre: Array  # the mark that a nationally middling student would have had in this cohort
    spread: Array
    count: Array
    drift: Array  # how far the marks lie above the school's past ones; 0 where either has none
    allowance: Array  # the part of the drift that is put down to the markers

    @classmethod
    def of(cls, cohort: Cohort, past: PastMarking | None = None) -> "Scale":
        usual = usual_marks(cohort.year)
        count = np.isfinite(cohort.marks).sum(axis=0)
        mean = average(cohort.marks, axis=0)
        centre = usual + _fill_terms(_generosity(mean - usual, count, BETWEEN_SCHOOLS), count)
        drift = allowance = np.zeros_like(usual)
        if past:
            drift = np.where(past.count > 0, past.drift(cohort), np.nan)
            in_part = _generosity(drift, count, BETWEEN_UNLIKE_COHORTS)
            allowance = in_part + past.likeness(count) * (_belief(count) * drift - in_part)
            by_school = usual + past.centre + _fill_terms(allowance, count)
            centre += _belief(past.count) * (by_school - centre)
        variance = fill(average((cohort.marks - mean) ** 2, axis=0), 0)
        trust = SPREAD_TRUST * _belief(np.maximum(count - 1, 0))
        spread = np.sqrt(trust * variance + (1 - trust) * USUAL_SPREADS**2)
        return cls(fill(mean, centre), centre, spread, count, fill(drift, 0), fill(allowance, 0))

    def standardise(self, marks: Array) -> Array:
        return np.clip((marks - self.centre) / self.spread, -FARTHEST, FARTHEST)

    def to_json(self) -> dict[str, Any]:
        return {name: values.tolist() for name, values in vars(self).items()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Scale":
        return cls(**{name: np.array(values) for name, values in data.items()})


def usual_marks(year: int) -> Array:
    """A nationally middling student's, by term and subject."""
    return (NEW_MARKS if year >= curriculum.NEW_EXAM_YEAR else OLD_MARKS) + TERM_LIFT


def _class_mean(marks: Array) -> Array:
    """By term and subject; NaN where too few of the class have a mark."""
    return np.where(np.isfinite(marks).sum(axis=0) >= SMALLEST_CLASS, average(marks, 0), np.nan)


def _in_step(changes: Array) -> Array:
    """By class, term and subject: 1 for a change like the other classes', 0 for one far off."""
    enough = np.isfinite(changes).sum(axis=0) >= FEWEST_CLASSES
    middle = np.full(enough.shape, np.nan)
    middle[enough] = np.nanmedian(changes[:, enough], axis=0)
    distance = fill(np.abs(changes - middle), 0)
    return np.interp(distance, [IN_STEP, APART], [1, 0])


def _generosity(difference: Array, count: Array, overall: Generosity) -> Array:
    """The markers' part of what all terms and subjects share, and of what each has alone."""
    common = fill(average(difference, None, count), 0)
    own = BETWEEN_TERMS_AND_SUBJECTS.of(difference - common)
    return _belief(count) * (overall.of(common) + own)


def _fill_terms(generosity: Array, count: Array) -> Array:
    """A term without marks is taken to be as generous as that subject's other terms."""
    return fill(generosity, fill(average(generosity, 0, count), 0))


def _belief(count: Array) -> Array:
    return count / (count + SMALL_COHORT)
