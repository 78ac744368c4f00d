"""Whether the national prior, applied to a whole country, gives the ministry's figures for 2025.

python -m benchmarks.simulated_country [--seed N] [--fit]

Schools and marks are invented. Each student is forecast as in a school with no history, and their
result is drawn from that forecast. If the prior is too sure of itself, results follow marks more
closely than they really did. `--fit` prints the `SINCE_2025` table that comes closest.
"""

import argparse
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from benchmarks import harness
from benchmarks.harness import Target
from predictions.scores.forest.cohort import COLUMN, SUBJECTS, TERMS, Array, Cohort, points_at
from predictions.scores.forest.features import RELATED
from predictions.scores.forest.forecasting import Forecaster
from predictions.scores.forest.model import NEW_EXAM, Model, Prior
from predictions.scores.forest.national import Distribution, built_in
from predictions.scores.forest.scale import TERM_LIFT, USUAL_SPREADS
from students import curriculum

YEAR = 2025
SCHOOLS, STUDENTS = 2000, 200
TOLERANCE = 0.05


class MinistryFigures(NamedTuple):
    transcript: float  # the three-year mean mark of those who sat the paper
    correlation: float  # between that mark and the result
    assumed: str = ""  # which of the two was not published


# The ministry's figures, as the press reported them. Where it gave a range, this is its middle.
PUBLISHED = {
    # The mean of 0.67, 0.68 and 0.63, which are for single years.
    "math": MinistryFigures(7.03, 0.66),
    "literature": MinistryFigures(7.12, 0.598),
    # Said only to be under 0.6 for single years.
    "foreign_language": MinistryFigures(6.95, 0.62, "correlation"),
    "physics": MinistryFigures(7.35, 0.62, "mark"),
    "chemistry": MinistryFigures(7.37, 0.645),
    "biology": MinistryFigures(7.61, 0.645),
    "history": MinistryFigures(7.69, 0.475),
    "geography": MinistryFigures(7.6, 0.475, "mark"),
    "economics_law": MinistryFigures(7.8, 0.475, "mark"),
    "informatics": MinistryFigures(7.98, 0.55, "correlation"),
    # Named with history and geography as weakest.
    "industrial_technology": MinistryFigures(8.05, 0.475, "correlation"),
}

# How schools' mean marks differ, by intake and generosity together: in everything, in a subject,
# and in one term. The first follows from the model's own `SCHOOL_SD` and `BETWEEN_SCHOOLS`. The
# others are assumed.
SCHOOL_MARKS_SD, SUBJECT_MARKS_SD, TERM_MARKS_SD = 0.5, 0.25, 0.3
# In these, results within each of three real schools spread far less than the country's, so schools
# must differ more. Without this, the fit would make up the country's spread by overrating a
# student's lead over classmates.
UNEVEN_SUBJECTS, UNEVEN_MARKS_SD = ("math", "foreign_language", "chemistry"), 1.0
# The shares of a term mark's variance within a school; the rest is that term's own. In one real
# school, marks correlated 0.63 within a subject and 0.54 across subjects.
GENERAL, FAMILY, SUBJECT = 0.5, 0.07, 0.06
# Students tend to choose the electives in which they have good marks. Both figures are assumed.
TAKERS, CHOICE_BY_MARKS = 0.4, 0.3


class Takers(NamedTuple):
    """Everyone who sat one paper.

    A result is the sum of the last three and the paper's level, in standings.
    """

    year_marks: Array  # by student and grade
    from_marks: Array
    own_error: Array
    school_error: Array


class Figures(NamedTuple):
    gap: float  # the mean mark less the mean result
    correlation: float
    sd: float  # of the results


def simulate(seed: int, schools: int = SCHOOLS) -> dict[str, Takers]:
    """Each paper's takers, before `SINCE_2025` is applied, so that `figures` can try any table."""
    rng = np.random.default_rng(seed)
    # Drawn for all schools at once and centred, so that the country's mean is not left to chance.
    school_sd = np.where(np.isin(SUBJECTS, UNEVEN_SUBJECTS), UNEVEN_MARKS_SD, SCHOOL_MARKS_SD)
    school_marks = school_sd * _centred(rng, schools, 1, 1)
    school_marks = school_marks + SUBJECT_MARKS_SD * _centred(rng, schools, 1, len(SUBJECTS))
    school_marks = school_marks + TERM_MARKS_SD * _centred(rng, schools, TERMS, len(SUBJECTS))
    school_errors = _centred(rng, schools, len(SUBJECTS))
    forms, sits = _students(rng, 20_000)
    means = _means_for_published(forms, sits, school_marks)
    parts = []
    for marks_above, school_error in zip(school_marks, school_errors, strict=True):
        forms, sits = _students(rng, STUDENTS)
        cohort = _cohort(means + marks_above + forms)
        forecaster = Forecaster.for_cohort(Model(), built_in(), cohort)
        middle, noise_sd, level_sd = forecaster.from_marks(cohort)
        from_marks = (middle - NEW_EXAM.level) / NEW_EXAM.strength
        own_error = noise_sd / NEW_EXAM.sd * rng.normal(size=middle.shape)
        parts.append((sits, cohort.year_marks(), from_marks, own_error, level_sd * school_error))
    sits, *columns = map(np.concatenate, zip(*parts, strict=True))
    country = {}
    for paper in PUBLISHED:
        sat = sits[:, COLUMN[paper]]
        country[paper] = Takers(*(column[..., COLUMN[paper]][sat] for column in columns))
    return country


def figures(paper: str, takers: Takers, prior: Prior) -> Figures:
    standings = (
        prior.level
        + prior.strength * takers.from_marks
        + prior.sd * takers.own_error
        + takers.school_error
    )
    results = points_at(standings, _results(paper))
    transcripts = takers.year_marks.mean(axis=1)
    compared = takers.year_marks.T if paper == "math" else [transcripts]
    correlation = np.mean([np.corrcoef(marks, results)[0, 1] for marks in compared])
    return Figures(transcripts.mean() - results.mean(), float(correlation), results.std())


def published(paper: str) -> Figures:
    results = _results(paper)
    return Figures(
        PUBLISHED[paper].transcript - results.mean, PUBLISHED[paper].correlation, results.sd
    )


def shipped(paper: str) -> Prior:
    return Prior(*(values[COLUMN[paper]] for values in NEW_EXAM))


def fit(paper: str, takers: Takers) -> Prior:
    """The spread of results is matched too.

    Otherwise any correlation could be had by adding noise.
    """

    def misses(values: Array) -> Array:
        return np.subtract(figures(paper, takers, Prior(*values)), published(paper))

    return Prior(*least_squares(misses, [1, 1, 0]).x)


def check(country: dict[str, Takers]) -> list[Target]:
    print(
        f"{'simulated (published)':24}{'gap':>15}{'correlation':>15}{'SD of results':>15}  assumed"
    )
    misses = []
    for paper, takers in country.items():
        found, wanted = figures(paper, takers, shipped(paper)), published(paper)
        cells = "".join(
            f"{ours:8.2f} ({theirs:4.2f})" for ours, theirs in zip(found, wanted, strict=True)
        )
        print(f"{paper:24}{cells}  {PUBLISHED[paper].assumed}")
        misses.append(np.abs(np.subtract(found, wanted)))
    targets = []
    for name, worst in zip(Figures._fields, np.max(misses, axis=0), strict=True):
        targets.append(
            Target(
                f"Every paper's {name} is within {TOLERANCE}", f"{worst:.3f}", worst <= TOLERANCE
            )
        )
    return targets


def _results(paper: str) -> Distribution:
    return built_in().figures[YEAR, paper]


def _centred(rng: np.random.Generator, *shape: int) -> Array:
    values = rng.normal(size=shape)
    return (values - values.mean(axis=0)) / values.std(axis=0)


def _students(rng: np.random.Generator, count: int) -> tuple[Array, Array]:
    """How far each student's marks lie above their school's, and which subjects they sit."""
    same_family = RELATED + np.eye(len(SUBJECTS))
    covariance = GENERAL + FAMILY * same_family + SUBJECT * np.eye(len(SUBJECTS))
    np.fill_diagonal(covariance, GENERAL + FAMILY + SUBJECT)
    ability = rng.normal(size=(count, len(SUBJECTS))) @ np.linalg.cholesky(covariance).T
    luck = rng.normal(size=(count, TERMS, len(SUBJECTS))) * np.sqrt(1 - GENERAL - FAMILY - SUBJECT)
    other_reasons = rng.normal(size=ability.shape)
    appeal = (
        CHOICE_BY_MARKS * ability / ability.std() + np.sqrt(1 - CHOICE_BY_MARKS**2) * other_reasons
    )
    sits = appeal > np.quantile(appeal, 1 - TAKERS, axis=0)
    sits[:, [COLUMN[paper] for paper in curriculum.COMPULSORY_PAPERS]] = True
    return (ability[:, None] + luck) * USUAL_SPREADS, sits


def _means_for_published(forms: Array, sits: Array, school_marks: Array) -> Array:
    """The country's marks, by term and subject, that give a paper's takers the published mean."""
    wanted = np.empty(len(SUBJECTS))
    for paper, figure in PUBLISHED.items():
        wanted[COLUMN[paper]] = figure.transcript
    above = forms + np.resize(school_marks, forms.shape)
    means = wanted + TERM_LIFT
    for _ in range(3):  # marks stop at 10, so one correction falls short
        transcripts = _cohort(means + above).year_marks().mean(axis=1)
        means = means + wanted - np.average(transcripts, axis=0, weights=sits)
    return means


def _cohort(marks: Array) -> Cohort:
    results = np.full((len(marks), len(curriculum.papers(YEAR))), np.nan)
    return Cohort(
        YEAR, marks.clip(0, 10), results, {}, np.zeros(marks.shape, bool), np.full(len(marks), "")
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the shipped table was fitted with 0")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    simulated = simulate(options.seed)
    if not options.fit:
        harness.conclude(check(simulated))
    for code in sorted(simulated, key=COLUMN.__getitem__):
        strength, sd, level = fit(code, simulated[code])
        print(f'    "{SUBJECTS[COLUMN[code]]}": Prior({strength:.2f}, {sd:.2f}, {level:z.2f}),')
