"""Pawlak's rough sets, in linear time: they work on classes of rows, never on pairs of rows.

A *class* is the rows that agree in the chosen columns. The *positive region* is the rows whose
class has only one decision, and the *boundary* is the rest. A *reduct* is a set of columns that
keeps the positive region of all the columns, and has none to spare.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from predictions.mining.binning import Codes, cross_count

ALL_REDUCTS_UP_TO = 12  # columns; the number of reducts can double with each one more
MAX_MATRIX_CLASSES = 500  # the matrix alone is quadratic, and nothing else here needs it
_MIXED = -1

Columns = tuple[int, ...]
Mask = NDArray[np.bool_]


def classes(table: Codes, columns: Iterable[int]) -> Codes:
    """Each row's indiscernibility class, numbered in order of first appearance."""
    keys, size = np.zeros(len(table), np.int64), 1
    for column in columns:
        width = int(table[:, column].max()) + 1
        if size * width >= 2**63:  # renumber the keys before they overflow
            keys, size = pd.factorize(keys)[0], len(table)
        keys, size = keys * width + table[:, column], size * width
    return pd.factorize(keys)[0]


def first_rows(numbers: Codes) -> Codes:
    """The first row of each class.

    Classes are numbered as they appear, so it is where the running maximum rises.
    """
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))


@dataclass(frozen=True)
class Approximation:
    lower: Mask  # rows that surely belong to the target
    upper: Mask  # rows that may

    @property
    def boundary(self) -> Mask:
        return self.upper & ~self.lower

    @property
    def outside(self) -> Mask:
        return ~self.upper

    @property
    def accuracy(self) -> float:
        return float(self.lower.sum() / self.upper.sum()) if self.upper.any() else 1.0


@dataclass(frozen=True)
class DecisionRule:
    conditions: tuple[tuple[int, int], ...]  # (column, code)
    decision: int
    support: int  # rows with the conditions and the decision
    total: int  # rows with the conditions

    @property
    def confidence(self) -> float:
        return self.support / self.total

    @property
    def certain(self) -> bool:
        return self.support == self.total


class DecisionTable:
    def __init__(self, table: Codes, decision: Codes) -> None:
        self.table, self.decision = np.asfortranarray(table), decision
        self.columns: Columns = tuple(range(table.shape[1]))

    def approximate(self, decision: int, columns: Columns | None = None) -> Approximation:
        numbers = classes(self.table, self.columns if columns is None else columns)
        others, members = cross_count(numbers, (self.decision == decision).astype(np.intp), 2).T
        return Approximation(lower=(others == 0)[numbers], upper=(members > 0)[numbers])

    def positive_region(self, columns: Columns | None = None) -> Mask:
        """The rows whose decision these columns settle."""
        numbers, counts = self._counts(columns)
        return (np.count_nonzero(counts, axis=1) == 1)[numbers]

    def dependency(self, columns: Columns | None = None) -> float:
        return float(self.positive_region(columns).mean())

    @cached_property
    def core(self) -> Columns:
        """The columns that every reduct holds."""
        return tuple(
            column for column in self.columns if not self._suffice(_without(self.columns, column))
        )

    def reducts(self) -> list[Columns]:
        """All of them, shortest first, up to `ALL_REDUCTS_UP_TO` columns.

        Beyond that, one good one.
        """
        if len(self.columns) > ALL_REDUCTS_UP_TO:
            return [self.good_reduct()]
        subsets = np.arange(2 ** len(self.columns))  # as bits: 0b101 is columns 0 and 2
        possible = np.ones(len(subsets), bool)
        found = []
        for subset in sorted(subsets.tolist(), key=int.bit_count):
            if not possible[subset]:
                continue
            columns = tuple(column for column in self.columns if subset >> column & 1)
            confused = self._confused(columns)
            if len(confused):
                # Each such pair is one cell of the discernibility matrix, and rules out every
                # subset that misses it.
                for cell in self._cells(confused[:100]):
                    possible &= (subsets & cell) != 0
            else:
                found.append(columns)
                # A set that holds a reduct has columns to spare.
                possible &= (subsets & subset) != subset
        return found

    def good_reduct(self) -> Columns:
        """One reduct, found greedily.

        From the core, add the column that leaves the fewest classes confused; then drop spare ones.
        """
        chosen = self.core
        while not self._suffice(chosen):
            wider = [(*chosen, column) for column in self.columns if column not in chosen]
            chosen = min(wider, key=lambda columns: len(self._confused(columns)))
        for column in chosen[len(self.core) :]:
            if self._suffice(fewer := _without(chosen, column)):
                chosen = fewer
        return tuple(sorted(chosen))

    def discernibility(self, among: Sequence[int] | None = None) -> dict[tuple[int, int], Columns]:
        """For each pair of classes that must be told apart, the columns in which they differ.

        A class is named by its first row. Two classes of the boundary need not be told apart, which
        makes the matrix agree with the positive region.
        """
        rows, verdicts = self._distinct
        among = range(len(rows)) if among is None else among
        if len(among) > MAX_MATRIX_CLASSES:
            raise ValueError(f"A discernibility matrix holds at most {MAX_MATRIX_CLASSES} classes.")
        firsts = first_rows(self._counts(None)[0]).tolist()
        matrix = {}
        for a, b in combinations(among, 2):
            if verdicts[a] != verdicts[b]:
                matrix[firsts[a], firsts[b]] = tuple(np.flatnonzero(rows[a] != rows[b]).tolist())
        return matrix

    def rules(self, columns: Columns, min_support: int = 1) -> list[DecisionRule]:
        """Best supported first.

        Certain rules come from the lower approximations, and possible ones from the boundary.
        """
        numbers, counts = self._counts(columns)
        values = self.table[first_rows(numbers)][:, list(columns)]
        rules = []
        for number, decision in np.argwhere(counts >= min_support).tolist():
            conditions = tuple(zip(columns, values[number].tolist(), strict=True))
            support, total = int(counts[number, decision]), int(counts[number].sum())
            rules.append(DecisionRule(conditions, decision, support, total))
        return sorted(rules, key=lambda rule: -rule.support)

    def shorten(self, rule: DecisionRule) -> DecisionRule:
        """The rule without the conditions that add nothing to its confidence."""
        for condition in reversed(rule.conditions):
            fewer = tuple(other for other in rule.conditions if other != condition)
            met = np.ones(len(self.table), bool)
            for column, code in fewer:
                met &= self.table[:, column] == code
            support = int((self.decision[met] == rule.decision).sum())
            shorter = DecisionRule(fewer, rule.decision, support, int(met.sum()))
            if fewer and shorter.confidence >= rule.confidence:
                rule = shorter
        return rule

    def _counts(self, columns: Columns | None) -> tuple[Codes, Codes]:
        numbers = classes(self.table, self.columns if columns is None else columns)
        return numbers, cross_count(numbers, self.decision, int(self.decision.max()) + 1)

    @cached_property
    def _distinct(self) -> tuple[Codes, Codes]:
        """One row for each class on all columns, and its decision, or `_MIXED`."""
        numbers, counts = self._counts(None)
        verdicts = np.where(np.count_nonzero(counts, axis=1) == 1, counts.argmax(axis=1), _MIXED)
        return np.asfortranarray(self.table[first_rows(numbers)]), verdicts

    def _confused(self, columns: Columns) -> Codes:
        """Pairs of classes that these columns merge although their verdicts differ.

        There is at most one pair a class.
        """
        rows, verdicts = self._distinct
        numbers = classes(rows, columns)
        firsts = first_rows(numbers)[numbers]
        differing = np.flatnonzero(verdicts != verdicts[firsts])
        return np.column_stack([firsts[differing], differing])

    def _suffice(self, columns: Columns) -> bool:
        return not len(self._confused(columns))

    def _cells(self, pairs: Codes) -> set[int]:
        """The columns in which each pair of classes differs, as bits."""
        rows = self._distinct[0]
        differs = rows[pairs[:, 0]] != rows[pairs[:, 1]]
        return set((differs @ (1 << np.array(self.columns))).tolist())


def _without(columns: Columns, column: int) -> Columns:
    return tuple(other for other in columns if other != column)
