"""A fitted model.

With no past cohorts it is the national prior, and each past student moves it a little.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from predictions.scores.forest.cohort import SUBJECTS, TERMS, Array
from predictions.scores.forest.estimates import Kinship
from predictions.scores.forest.features import FEATURES, features
from predictions.scores.forest.scale import PastMarking
from students import curriculum

FORMAT = 2  # raise it when the method or its prior changes, so that stored models are retrained


class Prior(NamedTuple):
    strength: float  # how strongly marks tell
    sd: float  # the error that is left
    level: float = 0  # a middling student's standing among those who choose the paper


class Exam(NamedTuple):
    """How one format of the exam follows marks. Arrays are by subject.

    `strength` and `sd` multiply the model's, so that what a school teaches it under one format
    serves the other.
    """

    strength: Array
    sd: Array
    level: Array


# The national prior, in standings. A stage's figures are multiplied by a subject's.
PRIOR_WEIGHTS = {"own": 0.42, "term_5": 0.04, "term_6": 0.05, "related": 0.18, "overall": 0.04}
PRIOR_STAGES = (  # one for each term
    Prior(0.8, 0.69),
    Prior(0.85, 0.67),
    Prior(0.88, 0.65),
    Prior(0.92, 0.63),
    Prior(0.96, 0.61),
    Prior(1, 0.59),
)
PRIOR_SUBJECTS = {
    "foreign_language": Prior(0.8, 0.85),
    "math": Prior(0.95, 0.85),
    "chemistry": Prior(0.9, 0.9, -0.25),
    "physics": Prior(1.05, 1.05, -0.35),
    "informatics": Prior(1, 1.15, -0.2),
    "technology": Prior(0.9, 1.25),
    "biology": Prior(0.95, 1.2, -0.2),
    "geography": Prior(1, 1.25, 0.2),
    "history": Prior(1.15, 1.3, 0.2),
    "civics": Prior(1.05, 1.35, 0.1),
    "literature": Prior(1, 1.05),
}
STRENGTHS, SDS, LEVELS = np.array([PRIOR_SUBJECTS[subject] for subject in SUBJECTS]).T
# The exam since 2025, against the one before.
# Printed by `python -m benchmarks.simulated_country --fit --seed 0`.
SINCE_2025 = {
    "foreign_language": Prior(1.21, 1.34, -0.04),
    "math": Prior(1.14, 1.18, 0.07),
    "chemistry": Prior(1.14, 1.23, -0.06),
    "physics": Prior(0.98, 1.10, -0.04),
    "informatics": Prior(0.89, 1.09, -0.03),
    "technology": Prior(0.86, 1.09, -0.03),
    "biology": Prior(1.11, 0.93, -0.05),
    "geography": Prior(0.77, 1.09, -0.03),
    "history": Prior(0.68, 1.04, -0.01),
    "civics": Prior(0.71, 0.99, -0.01),
    "literature": Prior(0.94, 1.12, 0.09),
}
OLD_EXAM = Exam(np.ones(len(SUBJECTS)), np.ones(len(SUBJECTS)), LEVELS)
NEW_EXAM = Exam(*np.array([SINCE_2025[subject] for subject in SUBJECTS]).T)
# How a school's level differs from what its marks suggest: in all subjects at once, in one, and in
# one year.
SCHOOL_SD, SUBJECT_SD, YEAR_SD = 0.17, 0.25, 0.14


@dataclass(frozen=True)
class Settings:
    """An `_evidence` is how much data weighs as much as the prior.

    For example, 30 means that 30 results count for half.
    """

    trees: int = 32
    leaf_size: int = 10
    features_per_split: int = 4
    rows_per_tree: int = 1500
    forest_rows: int = 15_000
    # Of the forecast, with plenty of data; the rest is the ridge regression.
    forest_share: float = 0.65
    forest_evidence: int = 300
    pooled_ridge: int = 100
    subject_ridge: int = 80
    noise_evidence: int = 30
    kinship_evidence: int = 300
    mock_evidence: float = 5
    # The correlation between the errors of a cohort's level in two subjects.
    level_kinship: float = 0.15
    least_widening: float = 1.005  # of a range, from one term to the term before
    recency: float = 0.8  # a cohort's weight relative to the cohort after it
    other_exam: float = 0.5  # the weight of a cohort from the other side of the 2025 reform


SETTINGS = Settings()


class Peers(NamedTuple):
    """Past students with similar marks in a subject, and their national standings' quartiles."""

    lowest: float
    under: float
    size: int
    quartiles: tuple[float, ...]


@dataclass(frozen=True)
class Stage:
    """The model for students whose marks end with one term. Arrays are by subject."""

    weights: Array  # by subject and feature
    level: Array  # the school's, above the prior's
    noise_sd: Array  # of a student within the cohort
    level_sd: Array  # of the whole cohort
    forest: Any = None
    forest_share: float = 0
    peers: dict[int, list[Peers]] = field(default_factory=dict)

    @classmethod
    def prior(cls, stage: int) -> "Stage":
        strength, sd, _ = PRIOR_STAGES[stage]
        weights = strength * np.outer(STRENGTHS, [PRIOR_WEIGHTS.get(name, 0) for name in FEATURES])
        level_sd = np.full(len(SUBJECTS), np.linalg.norm([SCHOOL_SD, SUBJECT_SD, YEAR_SD]))
        return cls(weights, np.zeros(len(SUBJECTS)), sd * SDS, level_sd)

    def linear(self, rows: Array, subjects: Array) -> Array:
        return (rows * self.weights[subjects]).sum(axis=1)

    def predict(self, rows: Array, subjects: Array) -> Array:
        standings = self.linear(rows, subjects)
        if self.forest and len(rows):
            inputs = forest_inputs(rows, subjects, standings)
            # The forest's own `predict` spends longer on threads and checks than one student's
            # trees take.
            total = sum(tree.tree_.predict(inputs)[:, 0] for tree in self.forest.estimators_)
            trees = total / len(self.forest)
            standings += self.forest_share * (trees - standings)
        return standings + self.level[subjects]


@dataclass(frozen=True)
class Model:
    stages: tuple[Stage, ...] = field(default_factory=lambda: tuple(map(Stage.prior, range(TERMS))))
    school: PastMarking | None = None
    kinship: Kinship = field(default_factory=Kinship)
    # How well this school's mock exams foretold the real one, relative to the prior.
    mock_trust: float = 1
    history: int = 0


def forest_inputs(rows: Array, subjects: Array, linear: Array) -> Array:
    return np.column_stack([rows, linear, subjects]).astype(np.float32)


def exam_of(year: int) -> Exam:
    return NEW_EXAM if year >= curriculum.NEW_EXAM_YEAR else OLD_EXAM


def model_rows(standardised: Array, year: int) -> Array:
    """By student, subject and feature. Scaled by how closely that year's paper follows marks."""
    return features(standardised) * exam_of(year).strength[:, None]
