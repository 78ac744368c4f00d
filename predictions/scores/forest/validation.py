"""The report card: the method, tried on past students whose results it was not shown."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from predictions.scores.forest.accuracy import FEWEST_RESULTS, Trial
from predictions.scores.forest.cohort import COLUMN, Array, Cohort, points_at, standings_of
from predictions.scores.forest.combinations import TRADITIONAL, all_combinations
from predictions.scores.forest.estimates import Covariances
from predictions.scores.forest.features import FEATURES
from predictions.scores.forest.fitting import fit
from predictions.scores.forest.forecasting import Forecaster
from predictions.scores.forest.model import Model, model_rows
from predictions.scores.forest.national import National
from predictions.scores.forest.scale import Scale
from students import curriculum
from students.core.messages import Message, gettext_noop

STAGES = (1, 3, 4, 5)  # after grade 10, grade 11, term 1 of grade 12 and the full year
FEWEST_TESTED = 30
SURPRISING = 0.5  # a standing
MEAN_MISS = math.sqrt(2 / math.pi)  # the mean size of a normal error, in standard deviations
FOLDS = 4
ENOUGH_TESTED = 1000  # no further fold is needed
BANDS = (0, 25, 50, 75, 100)  # of ability, as the forecast national percentile
PLOTTED = 120
IMPORTANCE_ROWS = 600
CLEARLY_WORSE = 1.1  # and more for a small cohort, whose errors are partly luck
WORSE_THAN_BASELINE = gettext_noop(
    "On the cohort of %(year)s, the error was %(percent)s%% larger than with national "
    "figures alone. "
    "Check that past results were joined to the right students and years."
)


class Split(NamedTuple):
    training: list[Cohort]
    test: Cohort


class StageTrials(NamedTuple):
    """One stage's forecasts for held-out students."""

    subjects: dict[str, Trial]
    blocks: dict[str, Trial]
    combinations: dict[str, Trial]
    percentiles: Array  # of the subjects' forecasts, joined in order
    # The subjects' forecasts, had the year's national figures been known.
    in_hindsight: dict[str, Trial]

    @property
    def mae(self) -> float:
        return _mean_mae(self.subjects)

    @property
    def floor(self) -> float:
        """The error among students: what is left once the year's surprise is taken out."""
        return _mean_mae(self.in_hindsight)


def splits(cohorts: Sequence[Cohort]) -> list[Split]:
    """The latest cohort that is large enough, after the earlier ones.

    If it is the only one, shuffled folds.
    """
    large = [cohort for cohort in cohorts if len(cohort.examples()) >= FEWEST_TESTED]
    if not large:
        return []
    test = large[-1]
    earlier = [cohort for cohort in cohorts if cohort.year < test.year]
    if len(large) > 1:
        return [Split(earlier, test)]
    fold_of = np.random.default_rng(0).permutation(len(test)) % FOLDS
    needed = min(FOLDS, math.ceil(ENOUGH_TESTED * FOLDS / len(test.examples())))
    return [
        Split([*earlier, _hide(test, fold_of == n)], _hide(test, fold_of != n))
        for n in range(needed)
    ]


def report_card(
    cohorts: Sequence[Cohort],
    national: National,
    model: Model,
    on_progress: Callable[[float], None],
) -> dict[str, Any] | None:
    """None when there are too few results to judge by."""
    parts = splits(cohorts)
    if not parts:
        return None
    tried = []
    for training, test in parts:
        tried.append((fit(training, national, STAGES), test))
        on_progress(len(tried) / len(parts))
    year = parts[0].test.year
    whole = next(cohort for cohort in cohorts if cohort.year == year)
    cards = {}
    for stage in STAGES:
        reached = np.isfinite(whole.at_stage(stage).examples().marks[:, stage]).any(axis=1)
        if reached.sum() >= FEWEST_TESTED or stage == STAGES[-1]:
            trials = try_out(tried, national, stage)
            baseline = try_out([(Model(), test) for _, test in tried], national, stage)
            card = _card(trials, baseline)
            card["importance"] = _importance(model, whole, stage)
            card["surprise"] = _surprise(trials, year, national)
            cards[str(stage)] = card
    students = sum(len(test.examples()) for _, test in tried)
    surprises = [
        p
        for p in whole.papers
        if national.actual(p, year) and abs(national.surprise(p, year)) > SURPRISING
    ]
    optimistic = any(cohort.year == year for cohort in parts[0].training)
    return {
        "year": year,
        "optimistic": optimistic,
        "students": students,
        "surprises": surprises,
        "stages": cards,
    }


def rejection(report: dict[str, Any] | None) -> Message | None:
    """Judged with the year's difficulty known, so that the luck of one paper decides nothing."""
    if not report:
        return None
    card = report["stages"][str(STAGES[-1])]
    ratio = card["floor"] / card["baseline_floor"]
    if ratio <= CLEARLY_WORSE + report["students"] ** -0.5:
        return None
    return Message(
        WORSE_THAN_BASELINE, {"year": report["year"], "percent": round(100 * (ratio - 1))}
    )


def try_out(tried: Sequence[tuple[Model, Cohort]], national: National, stage: int) -> StageTrials:
    trials: dict[str, list[Trial]] = defaultdict(list)
    percentiles: dict[str, list[Array]] = defaultdict(list)
    for model, cohort in tried:
        known = cohort.at_stage(stage)
        estimates = Forecaster.for_cohort(model, national, known).estimates(known)
        results = dict(zip(cohort.papers, cohort.results.T, strict=True))
        covariances = Covariances(estimates, model.kinship)
        for code, weights, who in _sums(cohort):
            trial = _trial(weights, covariances, results)
            kept = who & np.isfinite(trial.score + trial.actual)
            if not kept.any():
                continue
            trials[code].append(trial.where(kept))
            if code in estimates:
                percentiles[code].append(np.asarray(estimates[code].percentile)[kept])

    def joined(codes: Iterable[str]) -> dict[str, Trial]:
        return {code: Trial.joined(trials[code]) for code in codes if code in trials}

    year = tried[0][1].year
    subjects = joined(curriculum.papers(year))
    in_hindsight = {
        paper: _in_hindsight(trial, paper, year, national) for paper, trial in subjects.items()
    }
    ranks = np.concatenate([np.concatenate(percentiles[paper]) for paper in subjects])
    return StageTrials(
        subjects, joined(curriculum.BLOCK_NAMES), joined(TRADITIONAL), ranks, in_hindsight
    )


def _hide(cohort: Cohort, students: Array) -> Cohort:
    return replace(cohort, results=np.where(students[:, None], np.nan, cohort.results))


def _sums(cohort: Cohort) -> Iterator[tuple[str, dict[str, float], Array]]:
    """Every paper, block and traditional combination.

    Each comes with its weights and the students it may apply to.
    """
    everyone = np.ones(len(cohort), dtype=bool)
    for paper in cohort.papers:
        yield paper, {paper: 1.0}, everyone
    for code in TRADITIONAL:
        yield code, dict.fromkeys(all_combinations()[code].papers, 1.0), everyone
    for code, block in curriculum.blocks(cohort.year).items():
        # A block's mean is over the papers that were sat, so students are grouped by those papers.
        sat = np.isfinite(cohort.results[:, [cohort.papers.index(paper) for paper in block]])
        # As bits: 0b101 is the first paper and the third.
        patterns = sat @ 2 ** np.arange(len(block))
        for pattern in np.unique(patterns[patterns > 0]):
            papers = [paper for n, paper in enumerate(block) if pattern >> n & 1]
            yield code, dict.fromkeys(papers, 1 / len(papers)), patterns == pattern


def _trial(weights: dict[str, float], covariances: Covariances, results: dict[str, Array]) -> Trial:
    below, above, *_ = covariances.spread_of_sum(weights)
    score = np.sum(
        [weight * covariances.papers[paper].score for paper, weight in weights.items()], axis=0
    )
    actual = np.sum([weight * results[paper] for paper, weight in weights.items()], axis=0)
    return Trial(score, score - below, score + above, actual)


def _common(subjects: dict[str, Trial]) -> list[str]:
    """The papers with enough results to be averaged, or all of them if none has."""
    common = [paper for paper, trial in subjects.items() if len(trial.score) >= FEWEST_RESULTS]
    return common or list(subjects)


def _mean_mae(subjects: dict[str, Trial]) -> float:
    return fmean(subjects[paper].mae for paper in _common(subjects))


def _surprise(trials: StageTrials, year: int, national: National) -> dict[str, Any] | None:
    """How far the year's papers were from what was expected.

    None until its national figures are in.
    """
    rows: list[dict[str, Any]] = []
    for paper in _common(trials.subjects):
        actual = national.actual(paper, year)
        if actual is None:
            continue
        floor = trials.in_hindsight[paper].mae
        usual_surprise = (
            MEAN_MISS * national.shock(paper, year + 1) * national.expected(paper, year + 1).sd
        )
        rows.append(
            {
                "code": paper,
                "easier_by": actual.mean - national.expected(paper, year).mean,
                "floor": floor,
                "mae": trials.subjects[paper].mae,
                "next_mae": math.hypot(floor, usual_surprise),  # independent errors add as squares
            }
        )
    if not rows:
        return None
    size = fmean(abs(row["easier_by"]) for row in rows)
    return {"size": size, "next_mae": fmean(row["next_mae"] for row in rows), "rows": rows}


def _in_hindsight(trial: Trial, paper: str, year: int, national: National) -> Trial:
    standings = standings_of(trial.score, national.expected(paper, year))
    return trial._replace(score=points_at(standings, national.known(paper, year)))


def _card(trials: StageTrials, baseline: StageTrials) -> dict[str, Any]:
    papers = Trial.joined(list(trials.subjects.values()))
    totals = list(trials.combinations.values())
    band_of = np.digitize(trials.percentiles, BANDS[1:-1])
    return {
        "mae": trials.mae,
        "floor": trials.floor,
        "baseline_mae": baseline.mae,
        "baseline_floor": baseline.floor,
        "coverage": papers.coverage,
        "combination_coverage": Trial.joined(totals).coverage if totals else None,
        "rows": [
            {"code": code, **trial.measures(), "points": _plotted(trial)}
            for code, trial in (trials.subjects | trials.blocks | trials.combinations).items()
        ],
        "bands": [
            {"from": low, "to": high, **papers.where(band_of == n).measures()}
            for n, (low, high) in enumerate(pairwise(BANDS))
            if (band_of == n).any()
        ],
    }


def _plotted(trial: Trial) -> list[list[float]]:
    chosen = np.random.default_rng(0).permutation(len(trial.score))[:PLOTTED]
    return np.column_stack([trial.score, trial.actual])[chosen].round(2).tolist()


def _importance(model: Model, cohort: Cohort, stage: int) -> list[tuple[str, float]]:
    """Each feature's share of how far forecasts move when it is shuffled among students."""
    known, rng = cohort.at_stage(stage), np.random.default_rng(0)
    sat = np.zeros(known.marks.shape[::2], dtype=bool)
    for paper, results in zip(cohort.papers, cohort.results.T, strict=True):
        sat[:, COLUMN[paper]] |= np.isfinite(results)
    students, subjects = rng.permutation(np.argwhere(sat))[:IMPORTANCE_ROWS].T
    standardised = Scale.of(known, model.school).standardise(known.marks[students])
    rows = model_rows(standardised, cohort.year)[range(len(students)), subjects]
    predict = model.stages[stage].predict
    usual = predict(rows, subjects)
    shuffled = rng.permutation(rows)
    moves = np.zeros(len(FEATURES))
    for feature in range(len(FEATURES)):
        changed = rows.copy()
        changed[:, feature] = shuffled[:, feature]
        moves[feature] = np.abs(predict(changed, subjects) - usual).mean()
    return list(zip(FEATURES.values(), (moves / (moves.sum() or 1)).tolist(), strict=True))
