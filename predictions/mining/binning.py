"""Numbers and words as the small whole-number codes that ID3 and rough sets work on."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Bands:
    """Ranges of a number, coded from 0 upwards.

    A band includes its lower edge, and a gap has a code of its own.
    """

    edges: tuple[float, ...]

    @classmethod
    def ranked(cls, values: Floats, count: int, step: float = 0) -> "Bands":
        """At most `count` bands of about equal size. With `step`, edges are multiples of it."""
        known = values[~np.isnan(values)]
        edges = np.unique(known)
        if len(edges) > count:
            edges = np.quantile(known, np.arange(1, count) / count, method="higher")
            # A crowded lowest value is its own band.
            edges[edges == known.min()] = known[known > known.min()].min()
        if step:
            edges = np.round(edges / step) * step
        return cls(
            tuple(float(edge) for edge in np.unique(edges) if known.min() < edge <= known.max())
        )

    @property
    def gap(self) -> int:
        return len(self.edges) + 1

    def codes(self, values: Floats) -> Codes:
        return np.where(
            np.isnan(values), self.gap, np.searchsorted(self.edges, values, side="right")
        )

    def bounds(self, code: int) -> tuple[float | None, float | None]:
        """At least the first and under the second. None is an open end."""
        ends = (None, *self.edges, None)
        return ends[code], ends[code + 1]


@dataclass(frozen=True)
class Categories:
    """The commonest values of a category. All others, unseen ones included, share the last code."""

    values: tuple[str, ...]

    @classmethod
    def commonest(cls, values: Iterable[str], count: int, min_rows: int = 1) -> "Categories":
        ranked = sorted(Counter(values).items(), key=lambda pair: (-pair[1], pair[0]))
        return cls(tuple(value for value, rows in ranked[:count] if rows >= min_rows))

    @property
    def other(self) -> int:
        return len(self.values)

    def codes(self, values: Collection[str]) -> Codes:
        code_of = {value: code for code, value in enumerate(self.values)}
        return np.fromiter(
            (code_of.get(value, self.other) for value in values), np.intp, len(values)
        )


def cross_count(codes: Codes, outcome: Codes, outcomes: int) -> Codes:
    """How many rows have each code (down) and each outcome (across)."""
    size = int(codes.max(initial=0)) + 1
    counts = np.bincount(codes * outcomes + outcome, minlength=size * outcomes)
    return counts.reshape(size, outcomes)
