"""Learning from past cohorts, one stage at a time, on just what was known at that stage."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls
from sklearn.ensemble import RandomForestRegressor

from predictions.scores.forest import mocks
from predictions.scores.forest.cohort import (
    COLUMN,
    SUBJECTS,
    TERMS,
    Array,
    Cohort,
    average,
    fill,
    standings_of,
)
from predictions.scores.forest.estimates import Kinship, are_related
from predictions.scores.forest.features import FEATURES
from predictions.scores.forest.forecasting import Forecaster
from predictions.scores.forest.model import (
    SCHOOL_SD,
    SETTINGS,
    STRENGTHS,
    SUBJECT_SD,
    YEAR_SD,
    Model,
    Peers,
    Stage,
    exam_of,
    forest_inputs,
    model_rows,
)
from predictions.scores.forest.national import National
from predictions.scores.forest.peers import peer_groups
from predictions.scores.forest.scale import SMALL_COHORT, PastMarking, Scale
from students import curriculum

FARTHEST_RESULT = 3  # a standing; an abandoned paper should not bend the fit


@dataclass(frozen=True)
class Past:
    cohort: Cohort
    scale: Scale
    standings: Array  # by student and subject: the results, above the prior's level
    weight: float
    doubt: Array  # by subject: the variance of the cohort's level as evidence about the school


class Examples(NamedTuple):
    """One row for each result."""

    rows: Array
    standings: Array
    subjects: Array
    cohorts: Array
    students: Array
    marks: Array  # the subject's plain mean so far

    @property
    def groups(self) -> Array:
        """One number for each pair of a cohort and a subject."""
        return self.cohorts * len(SUBJECTS) + self.subjects


def fit(
    cohorts: Sequence[Cohort],
    national: National,
    stages: Sequence[int] = range(TERMS),
    on_progress: Callable[[float], None] = lambda share: None,
) -> Model:
    """Stages that are not asked for get no forest."""
    cohorts = [cohort for cohort in cohorts if len(cohort.examples())]
    if not cohorts:
        return Model()
    latest = max(cohort.year for cohort in cohorts)
    weights = [_relevance(cohort.year, latest) for cohort in cohorts]
    school = PastMarking.of(cohorts, weights)
    pasts = [
        _past(cohort, weight, school, national)
        for cohort, weight in zip(cohorts, weights, strict=True)
    ]
    fitted = []
    for stage in range(TERMS):
        fitted.append(_fit_stage(pasts, stage, with_forest=stage in stages))
        on_progress(len(fitted) / TERMS)
    history = sum(len(cohort.examples()) for cohort in cohorts)
    model = Model(_joined([stage for stage, _ in fitted]), school, fitted[-1][1], history=history)
    return replace(model, mock_trust=_mock_trust(model, pasts, national))


def _relevance(year: int, latest: int) -> float:
    same_exam = (year >= curriculum.NEW_EXAM_YEAR) == (latest >= curriculum.NEW_EXAM_YEAR)
    return SETTINGS.recency ** (latest - year) * (1 if same_exam else SETTINGS.other_exam)


def _past(cohort: Cohort, weight: float, school: PastMarking, national: National) -> Past:
    standings = np.full((len(cohort), len(SUBJECTS)), np.nan)
    doubt = np.full(len(SUBJECTS), YEAR_SD**2 / weight)
    for paper, points in zip(cohort.papers, cohort.results.T, strict=True):
        column = COLUMN[paper]
        standings[:, column] = fill(
            standings_of(points, national.known(paper, cohort.year)), standings[:, column]
        )
        # Without the year's national figures, a good year cannot be told from an easy paper.
        if not national.actual(paper, cohort.year):
            doubt[column] += national.shock(paper, cohort.year) ** 2
    standings = np.clip(standings, -FARTHEST_RESULT, FARTHEST_RESULT) - exam_of(cohort.year).level
    return Past(cohort, Scale.of(cohort, school), standings, weight, doubt)


def _fit_stage(pasts: list[Past], number: int, with_forest: bool) -> tuple[Stage | None, Kinship]:
    prior, examples = Stage.prior(number), _examples(pasts, number)
    if not len(examples.rows):
        return None, Kinship()
    stage = replace(prior, weights=_weights(examples, prior.weights))
    linear = stage.linear(examples.rows, examples.subjects)
    # Each cohort's level in each subject is set aside, so the rest describes students, not years.
    errors = _within_groups(examples.standings - linear, examples.groups)
    level, level_sd = _levels(examples, examples.standings - linear, pasts, prior.noise_sd)
    # Errors are larger in the exam since 2025. That is taken out here, and put back for the year
    # being forecast.
    exam_sds = np.array([exam_of(past.cohort.year).sd for past in pasts])
    noise = errors / exam_sds[examples.cohorts, examples.subjects]
    stage = replace(
        stage, level=level, level_sd=level_sd, noise_sd=_noise_sd(examples, noise, prior.noise_sd)
    )
    if with_forest:
        forest = _forest(forest_inputs(examples.rows, examples.subjects, linear), linear + errors)
        share = SETTINGS.forest_share * len(errors) / (len(errors) + SETTINGS.forest_evidence)
        stage = replace(stage, forest=forest, forest_share=share, peers=_peers(examples, pasts))
    return stage, _kinship(examples, noise, stage)


def _examples(pasts: list[Past], stage: int) -> Examples:
    parts, first_student = [], 0
    for number, past in enumerate(pasts):
        known = past.cohort.at_stage(stage).marks
        students, subjects = np.nonzero(
            np.isfinite(past.standings) & np.isfinite(known).any(axis=1)
        )
        rows = model_rows(past.scale.standardise(known), past.cohort.year)[students, subjects]
        standings, marks = past.standings[students, subjects], average(known, 1)[students, subjects]
        parts.append(
            (
                rows,
                standings,
                subjects,
                np.full(len(students), number),
                first_student + students,
                marks,
            )
        )
        first_student += len(known)
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _within_groups(values: Array, groups: Array) -> Array:
    """Each value less its group's mean."""
    return values - (np.bincount(groups, values) / np.maximum(np.bincount(groups), 1))[groups]


def _weights(examples: Examples, prior: Array) -> Array:
    """Ridge regression toward the prior: for all subjects together, and from there for each."""
    rows = np.column_stack([_within_groups(column, examples.groups) for column in examples.rows.T])
    standings = _within_groups(examples.standings, examples.groups)
    pooled = _ridge(
        rows * STRENGTHS[examples.subjects, None],
        standings,
        prior.mean(axis=0),
        SETTINGS.pooled_ridge,
    )
    weights = []
    for column, strength in enumerate(STRENGTHS):
        own = examples.subjects == column
        weights.append(_ridge(rows[own], standings[own], pooled * strength, SETTINGS.subject_ridge))
    return np.array(weights)


def _ridge(rows: Array, targets: Array, toward: Array, strength: float) -> Array:
    """Ridge regression that shrinks to `toward` and allows no negative weight."""
    factor = np.linalg.cholesky(rows.T @ rows + strength * np.eye(len(toward)))
    return nnls(factor.T, np.linalg.solve(factor, rows.T @ targets + strength * toward))[0]


def _levels(
    examples: Examples, errors: Array, pasts: list[Past], noise_sd: Array
) -> tuple[Array, Array]:
    """The school's level in each subject and a new cohort's doubt about it.

    Subjects never sat borrow from the rest.
    """
    shape = (len(pasts), len(SUBJECTS))
    count = np.bincount(examples.groups, minlength=np.prod(shape)).reshape(shape)
    total = np.bincount(examples.groups, errors, minlength=np.prod(shape)).reshape(shape)
    mean = total / np.maximum(count, 1)
    # A handful of results may be early or odd ones, so they count for less than their number.
    sampling = noise_sd**2 * (1 + SMALL_COHORT / np.maximum(count, 1))
    precision = count / (count * np.array([past.doubt for past in pasts]) + sampling)
    prior = SCHOOL_SD**2 + SUBJECT_SD**2 * np.eye(len(SUBJECTS))
    covariance = np.linalg.inv(np.linalg.inv(prior) + np.diag(precision.sum(axis=0)))
    return covariance @ (precision * mean).sum(axis=0), np.sqrt(np.diag(covariance) + YEAR_SD**2)


def _noise_sd(examples: Examples, errors: Array, prior: Array) -> Array:
    """By subject, the spread of a student's error, shrunk toward the prior's.

    Group means and weights were fitted to these same errors and make them look small. So the
    squares are divided by the degrees of freedom that are left, and not by the count.
    """
    squares = np.bincount(examples.subjects, errors**2, minlength=len(SUBJECTS))
    count = np.bincount(examples.subjects, minlength=len(SUBJECTS))
    groups = np.bincount(np.unique(examples.groups) % len(SUBJECTS), minlength=len(SUBJECTS))
    free = (count - groups) * (1 - len(FEATURES) / 2 / (count + SETTINGS.subject_ridge))
    evidence = SETTINGS.noise_evidence
    overall = (np.sum(squares / prior**2) + evidence) / (free.sum() + evidence)
    return np.sqrt((squares + evidence * overall * prior**2) / (free + evidence))


def _forest(inputs: Array, targets: Array) -> RandomForestRegressor:
    chosen = np.random.default_rng(0).permutation(len(targets))[: SETTINGS.forest_rows]
    forest = RandomForestRegressor(
        n_estimators=SETTINGS.trees,
        min_samples_leaf=SETTINGS.leaf_size,
        max_features=SETTINGS.features_per_split,
        max_samples=min(max(len(chosen) // 2, 1), SETTINGS.rows_per_tree),
        monotonic_cst=[*[1] * (inputs.shape[1] - 1), 0],  # free only in the subject
        random_state=0,
    )
    return forest.fit(inputs[chosen], targets[chosen])


def _joined(fitted: list[Stage | None]) -> tuple[Stage, ...]:
    """Stages before the first known marks borrow the school's level.

    No stage is surer than a later one.
    """
    stages: list[Stage] = []
    for number, own in reversed(list(enumerate(fitted))):
        stage = own or replace(
            Stage.prior(number), level=stages[0].level, level_sd=stages[0].level_sd
        )
        if stages:
            noise_sd = np.maximum(stage.noise_sd, stages[0].noise_sd * SETTINGS.least_widening)
            stage = replace(
                stage, noise_sd=noise_sd, level_sd=np.maximum(stage.level_sd, stages[0].level_sd)
            )
        stages.insert(0, stage)
    return tuple(stages)


def _kinship(examples: Examples, errors: Array, stage: Stage) -> Kinship:
    """How far a student who beats the forecast in one paper also beats it in another."""
    table = np.full((examples.students.max() + 1, len(SUBJECTS)), np.nan)
    table[examples.students, examples.subjects] = errors / stage.noise_sd[examples.subjects]
    products = fill(table, 0).T @ fill(table, 0)
    counts = np.isfinite(table).T.astype(float) @ np.isfinite(table)
    # The cohort's level errs in all subjects together as well.
    level_share = np.mean(stage.level_sd**2 / (stage.level_sd**2 + stage.noise_sd**2))

    def correlation(related: bool, prior: float) -> float:
        cells = tuple(np.transpose(list(_pairs(related))))
        count = counts[cells].sum()
        from_students = (1 - level_share) * products[cells].sum()
        seen = from_students + level_share * SETTINGS.level_kinship * count
        evidence = SETTINGS.kinship_evidence
        shrunk = (seen + evidence * prior) / (count + evidence)
        return round(float(np.clip(shrunk, 0, 0.9)), 3)

    unrelated = correlation(False, Kinship().unrelated)
    return Kinship(max(correlation(True, Kinship().related), unrelated), unrelated)


def _pairs(related: bool) -> Iterable[tuple[int, int]]:
    return (
        (COLUMN[a], COLUMN[b]) for a, b in combinations(SUBJECTS, 2) if are_related(a, b) == related
    )


def _mock_trust(model: Model, pasts: list[Past], national: National) -> float:
    """Regress past errors on the corrections that mock exams would have made."""
    agreement = size = SETTINGS.mock_evidence
    linear = replace(model, stages=tuple(replace(stage, forest=None) for stage in model.stages))
    for past in pasts:
        if not past.cohort.mocks:
            continue
        forecaster = Forecaster.for_cohort(linear, national, past.cohort)
        middle = forecaster.from_marks(past.cohort).middle
        shown, pull = mocks.evidence(past.cohort, forecaster.rulers)
        errors = past.standings + exam_of(past.cohort.year).level - middle
        correction = np.where(np.isfinite(errors), pull * (shown - middle), 0)
        agreement += np.sum(correction * fill(errors, 0))
        size += np.sum(correction**2)
    return float(np.clip(agreement / size, 0, 1.5))


def _peers(examples: Examples, pasts: list[Past]) -> dict[int, list[Peers]]:
    levels = np.array([exam_of(past.cohort.year).level for past in pasts])
    standings = examples.standings + levels[examples.cohorts, examples.subjects]
    peers = {}
    for column in np.unique(examples.subjects).tolist():
        own = examples.subjects == column
        peers[column] = list(peer_groups(examples.marks[own], standings[own]))
    return peers
