"""Six ways to give each candidate a probability of enrolling, from the simplest up."""

import warnings
from abc import ABC, abstractmethod
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from predictions.enrolment.forecasting.history import MIN_GROUP, Coding, History, is_number
from predictions.enrolment.forecasting.inputs import ModelInputs
from predictions.mining import id3
from predictions.mining.binning import Codes, Floats
from predictions.mining.roughsets import classes

MAX_QUESTIONS = 4  # of a tree or a rule; more cannot be read
_SLOW_METHOD_ROWS = 20_000
_REGRESSION_ROWS = 200_000
_REGRESSION_INPUTS = 15_000_000  # over all rows; at 8 bytes each, they take 115 MiB
_BENDS = (0.1, 0.3, 0.5, 0.7, 0.9)  # the ranks at which the regression's line may bend
_NETWORK_STEPS = 400
_LEAST_CHANCE = 0.002  # of either outcome, which keeps log odds finite


class Method(ABC):
    name: str

    @abstractmethod
    def __init__(self, past: History) -> None: ...

    @abstractmethod
    def predict(self, table: pd.DataFrame) -> Floats: ...


class LastRate(Method):
    """Each group's rate in the latest year. With no years, the overall rate."""

    name = "last_year_rate"

    def __init__(self, past: History) -> None:
        latest = past.rows(past.years == past.years.max())
        self.overall = float(latest.enrolled.mean())
        self.group = past.group if past.years.any() else None
        if self.group:
            self.rates = pd.Series(latest.enrolled).groupby(latest.groups).mean()

    def predict(self, table: pd.DataFrame) -> Floats:
        if not self.group:
            return np.full(len(table), self.overall)
        return self.rates.reindex(table[self.group]).fillna(self.overall).to_numpy()


class Learner(Method):
    """A method that learns from the columns of all years.

    Its forecasts are then shifted, all together, to the level of a typical year.
    """

    def __init__(self, past: History) -> None:
        self._fit(past)
        odds = self._log_odds(past.table)
        levels = []
        for year in np.unique(past.years):
            rows = past.years == year
            levels.append(_level(odds[rows], past.enrolled[rows]))
        self.shift = _next_level(levels)

    def predict(self, table: pd.DataFrame) -> Floats:
        return expit(self._log_odds(table) + self.shift)

    def _log_odds(self, table: pd.DataFrame) -> Floats:
        return logit(np.clip(self._chances(table), _LEAST_CHANCE, 1 - _LEAST_CHANCE))

    @abstractmethod
    def _fit(self, past: History) -> None: ...

    @abstractmethod
    def _chances(self, table: pd.DataFrame) -> Floats: ...


class Tree(Learner):
    name = "id3"

    def _fit(self, past: History) -> None:
        self.coding = Coding(past.table)
        grown = id3.grow(self.coding.codes(past.table), past.enrolled, MAX_QUESTIONS, MIN_GROUP)
        self.root = id3.prune(grown, len(self.coding.names))

    def _chances(self, table: pd.DataFrame) -> Floats:
        return id3.probabilities(self.root, self.coding.codes(table), MIN_GROUP)[:, 1]


class RoughSets(Learner):
    """The share who enrolled in a candidate's class: those who agree in the chosen columns.

    A small or unseen class leans on the coarser one that leaves out the last column.
    """

    name = "rough_sets"

    def _fit(self, past: History) -> None:
        self.coding = Coding(past.table)
        self.codes = self.coding.codes(past.table)
        self.enrolled = past.enrolled
        self.columns: tuple[int, ...] = ()
        # Real outcomes are too noisy for an exact reduct. So columns join, the best first, while
        # they help to foretell each candidate from the others.
        chances = np.full(len(past), self.enrolled.mean())
        while len(self.columns) < MAX_QUESTIONS:
            errors: dict[tuple[int, ...], float] = {self.columns: self._error(chances)}
            for column in range(self.codes.shape[1]):
                if column not in self.columns:
                    wider = (*self.columns, column)
                    errors[wider] = self._error(self._from_the_others(wider, chances))
            best = min(errors, key=lambda columns: errors[columns])
            if best == self.columns:
                break
            self.columns = best
            chances = self._from_the_others(best, chances)

    def _from_the_others(self, columns: tuple[int, ...], coarser: Floats) -> Floats:
        """Each past candidate's chance by the rest of their class."""
        class_of = classes(self.codes, columns)
        others = np.bincount(class_of)[class_of] - 1
        enrolled = np.bincount(class_of, self.enrolled)[class_of] - self.enrolled
        return (enrolled + MIN_GROUP * coarser) / (others + MIN_GROUP)

    def _error(self, chances: Floats) -> float:
        return float(np.mean((chances - self.enrolled) ** 2))

    def _chances(self, table: pd.DataFrame) -> Floats:
        # Classes are numbered over the past and these candidates together, so that they match.
        codes = np.vstack([self.codes, self.coding.codes(table)])
        chances = np.full(len(table), self.enrolled.mean())
        for depth in range(1, len(self.columns) + 1):
            class_of = classes(codes, self.columns[:depth])
            past, asked = np.split(class_of, [len(self.codes)])
            sizes = np.bincount(past, minlength=len(codes))[asked]
            enrolled = np.bincount(past, self.enrolled, minlength=len(codes))[asked]
            chances = (enrolled + MIN_GROUP * chances) / (sizes + MIN_GROUP)
        return chances


class _FromLibrary(Learner):
    """One of scikit-learn's classifiers."""

    levels: int  # how many of a column's words get an input of their own
    dense = True

    @abstractmethod
    def _model(self, rows: int) -> Any: ...

    def _fit(self, past: History) -> None:
        past = past.sample(self._most_rows(past.table))
        self.inputs = ModelInputs(past.table, self._shaped, self.levels, self.dense)
        self.model = self._model(len(past))
        # The rounds are capped on purpose.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self.model.fit(self.inputs.matrix(past.table), past.enrolled)

    def _chances(self, table: pd.DataFrame) -> Floats:
        by_outcome = [self.model.predict_proba(block) for block in self.inputs.blocks(table)]
        # Not simply the second column: a sample may have held only one outcome.
        return np.vstack(by_outcome) @ self.model.classes_.astype(float)

    def _most_rows(self, table: pd.DataFrame) -> int:
        """A longer history is sampled."""
        return _SLOW_METHOD_ROWS

    @staticmethod
    def _shaped(ranks: Floats) -> Floats:
        return 4 * (ranks - 0.5)


class Regression(_FromLibrary):
    name = "logistic_regression"
    levels = 2000
    dense = False

    def _model(self, rows: int) -> Any:
        # The scikit-learn of Python 3.11 knows only C, and later ones print a warning at it.
        penalty = {"alpha": 5} if "alpha" in LogisticRegression().get_params() else {"C": 0.2}
        return LogisticRegression(max_iter=300, **penalty)

    def _most_rows(self, table: pd.DataFrame) -> int:
        numbers = sum(is_number(table[name]) for name in table.columns)
        inputs_in_a_row = len(table.columns) + numbers * len(_BENDS)
        return min(_REGRESSION_ROWS, _REGRESSION_INPUTS // inputs_in_a_row)

    @staticmethod
    def _shaped(ranks: Floats) -> Floats:
        """A line that may bend, as when the best go elsewhere.

        The inputs are stretched, or the penalty would flatten the line.
        """
        line = 12 * (ranks - 0.5)
        bends = [6 * np.abs(ranks - bend) for bend in _BENDS]
        return np.hstack([line, *bends])


class Network(_FromLibrary):
    name = "neural_network"
    levels = 20

    def _model(self, rows: int) -> Any:
        # The same number of steps, and the same pull towards zero, for a long history as for a
        # short one.
        batch = min(rows, 256)
        rounds = max(_NETWORK_STEPS * batch // rows, 5)
        return MLPClassifier(
            (16,),
            alpha=5 * batch / rows,
            batch_size=batch,
            learning_rate_init=0.01,
            max_iter=rounds,
            random_state=0,
        )


class Forest(_FromLibrary):
    name = "random_forest"
    levels = 20

    def _model(self, rows: int) -> Any:
        return RandomForestClassifier(
            60, min_samples_leaf=8, max_features=0.3, max_samples=min(rows, 4000), random_state=0
        )


METHODS: tuple[type[Method], ...] = (LastRate, Regression, Tree, RoughSets, Network, Forest)


def _level(odds: Floats, enrolled: Codes) -> float:
    """What to add to the log odds so that the probabilities sum to the head count."""
    count = np.clip(enrolled.sum(), 0.5, len(enrolled) - 0.5)
    return brentq(lambda shift: expit(odds + shift).sum() - count, -30, 30, xtol=1e-6)


def _next_level(levels: list[float]) -> float:
    """The level to expect next year, from those of the past years, oldest first.

    It is their median, which one freak year cannot move, unless following the latest year would
    have cut past misses by a quarter.
    """
    missed_by_latest = missed_by_median = 0.0
    for year in range(2, len(levels)):
        missed_by_latest += abs(levels[year] - levels[year - 1])
        missed_by_median += abs(levels[year] - median(levels[:year]))
    return levels[-1] if missed_by_latest < 0.75 * missed_by_median else median(levels)
