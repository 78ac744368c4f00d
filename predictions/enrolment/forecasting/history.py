"""Candidates as the methods see them: a table of numbers (NaN if blank) and words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from predictions.mining.binning import Bands, Categories, Codes

MIN_GROUP = 20  # rows; the share of a smaller band, leaf or class is mostly chance
_BANDS = 4
_LEVELS = 10  # information gain and rough sets both favour a column with many values


@dataclass(frozen=True)
class History:
    table: pd.DataFrame
    enrolled: Codes  # 1 or 0
    years: Codes  # all 0 when the lists have none
    group: str | None = None  # a column of `table`

    def __len__(self) -> int:
        return len(self.enrolled)

    @property
    def groups(self) -> NDArray[np.object_]:
        """Each candidate's group, or "" for all if there is no group column."""
        if not self.group:
            return np.full(len(self), "", dtype=object)
        return self.table[self.group].to_numpy()

    def rows(self, chosen: NDArray[np.bool_] | Codes) -> "History":
        return History(
            self.table.iloc[chosen], self.enrolled[chosen], self.years[chosen], self.group
        )

    def sample(self, size: int) -> "History":
        if len(self) <= size:
            return self
        return self.rows(np.random.default_rng(0).permutation(len(self))[:size])


def is_number(column: pd.Series) -> bool:
    return column.dtype.kind == "f"


class Coding:
    """Numbers ranked into bands and words cut to the commonest, for ID3 and rough sets."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.names = list(table.columns)
        self.coders = [_coder(table[name]) for name in self.names]

    def codes(self, table: pd.DataFrame) -> Codes:
        """One byte a cell, which is enough for so few bands and levels."""
        codes = np.empty((len(table), len(self.names)), "int8", order="F")
        for column, (name, coder) in enumerate(zip(self.names, self.coders, strict=True)):
            codes[:, column] = coder.codes(table[name].to_numpy())
        return codes


def _coder(column: pd.Series) -> Bands | Categories:
    if is_number(column):
        return Bands.ranked(column.to_numpy(), _BANDS)
    return Categories.commonest(column.to_numpy(), _LEVELS, MIN_GROUP // 2)
