"""A table of candidates as the matrix of numbers that scikit-learn's models take."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, QuantileTransformer

from predictions.enrolment.forecasting.history import is_number
from predictions.mining.binning import Floats

_BLOCK_ROWS = 5000


class ModelInputs:
    """A number enters by its rank, so neither its unit nor an outlier matters.

    `shape` turns ranks from 0 to 1 into inputs. A number that was ever blank gets a further input
    that says so. Each of a column's `levels` commonest words gets an input of its own.
    """

    def __init__(
        self, table: pd.DataFrame, shape: Callable[[Floats], Floats], levels: int, dense: bool
    ) -> None:
        self.shape = shape
        self.dense = dense
        self.numbers = [name for name in table.columns if is_number(table[name])]
        self.sometimes_blank = [name for name in self.numbers if table[name].hasnans]
        self.words = [name for name in table.columns if name not in self.numbers]
        self.ranks = make_pipeline(
            SimpleImputer(strategy="median", keep_empty_features=True),
            QuantileTransformer(n_quantiles=min(len(table), 100), random_state=0),
        )
        self.one_hot = OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=levels)
        if self.numbers:
            self.ranks.fit(table[self.numbers])
        if self.words:
            self.one_hot.fit(table[self.words])

    def matrix(self, table: pd.DataFrame) -> Any:
        blocks = list(self.blocks(table))
        return np.vstack(blocks) if self.dense else sparse.vstack(blocks, format="csr")

    def blocks(self, table: pd.DataFrame) -> Iterator[Any]:
        """The matrix a few rows at a time, since making it takes several times its own size."""
        for start in range(0, len(table), _BLOCK_ROWS):
            yield self._block(table.iloc[start : start + _BLOCK_ROWS])

    def _block(self, table: pd.DataFrame) -> Any:
        parts = []
        if self.numbers:
            parts.append(self.shape(self.ranks.transform(table[self.numbers])))
            parts.append(table[self.sometimes_blank].isna().to_numpy(float))
        if self.words:
            words = self.one_hot.transform(table[self.words])
            parts.append(words.toarray() if self.dense else words)
        if self.dense:
            return np.hstack(parts)
        # In single precision, since the whole matrix is held twice while its blocks are joined.
        return sparse.hstack(list(map(sparse.csr_matrix, parts)), format="csr", dtype=np.float32)
