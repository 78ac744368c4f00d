"""A table of marks and a yes/no outcome, told as a few rules that a person can read."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from predictions.mining import id3
from predictions.mining.binning import Bands

MIN_GROUP = 20  # a smaller group could point at a person, and its share would be mostly chance
_BANDS = 20
_MAX_CONDITIONS = 2


@dataclass(frozen=True)
class Condition:
    column: str
    at_least: float | None
    under: float | None


@dataclass(frozen=True)
class MarksRule:
    """Of the `total` rows that meet every condition, `matches` had the outcome."""

    conditions: tuple[Condition, ...]
    matches: int
    total: int


def find_rules(
    marks: Mapping[str, ArrayLike], outcome: ArrayLike, limit: int = 4, step: float = 0.5
) -> list[MarksRule]:
    """The groups that differ most from the whole, highest share first.

    They do not overlap, and a gap meets no rule.
    """
    happened = np.asarray(outcome, dtype=bool).astype(np.intp)
    columns = {name: np.asarray(values, dtype=float) for name, values in marks.items()}
    cuts = []  # each is a yes/no question, such as "is math at least 6.5?"
    for name, values in columns.items():
        for edge in Bands.ranked(values, _BANDS, step).edges:
            cuts.append((name, Bands((edge,))))
    if not cuts:
        return []
    table = np.column_stack([bands.codes(columns[name]) for name, bands in cuts])
    tree = id3.prune(id3.grow(table, happened, _MAX_CONDITIONS, MIN_GROUP), len(cuts))
    rules = []
    for path, leaf in tree.leaves():
        rests_on_a_gap = any(code == cuts[cut][1].gap for cut, code in path)
        if path and leaf.total >= MIN_GROUP and not rests_on_a_gap:
            rules.append(MarksRule(_conditions(path, cuts), leaf.counts[1], leaf.total))
    rules.sort(
        key=lambda rule: -abs(rule.matches / rule.total - happened.mean()) * math.sqrt(rule.total)
    )
    return sorted(rules[:limit], key=lambda rule: -rule.matches / rule.total)


def _conditions(path: id3.Path, cuts: list[tuple[str, Bands]]) -> tuple[Condition, ...]:
    """One condition a column. A later cut of the same column is always the tighter one."""
    conditions: dict[str, Condition] = {}
    for cut, code in path:
        name, bands = cuts[cut]
        so_far = conditions.get(name, Condition(name, None, None))
        if code == 0:
            conditions[name] = replace(so_far, under=bands.edges[0])
        else:
            conditions[name] = replace(so_far, at_least=bands.edges[0])
    return tuple(conditions.values())
