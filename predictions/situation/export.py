"""A student's scores as the rows of a table, for the command and for Excel."""

from collections.abc import Iterator
from typing import NamedTuple

from predictions.scores.forest.estimates import Estimate
from predictions.situation.situations import Situation
from students.curriculum import round_half_up


class ScoreRow(NamedTuple):
    kind: str  # "subject", "block" or "combination"
    code: str
    basis: str  # a key of BASIS_NAMES
    figures: tuple[float, ...]  # score, low, high and percentile; none for a paper with no score


def score_rows(situation: Situation) -> Iterator[ScoreRow]:
    """A real result stands in its forecast's place, with a range of no width."""
    for paper in situation.papers():
        figures = figures_of(paper.estimate) if paper.estimate else ()
        yield ScoreRow("subject", paper.code, paper.basis, figures)
    for block in situation.outlook.blocks():
        yield ScoreRow("block", block.code, block.estimate.basis, figures_of(block.estimate))
    for option in situation.outlook.combinations():
        total = option.estimate
        yield ScoreRow("combination", option.combination.code, total.basis, figures_of(total))


def figures_of(estimate: Estimate) -> tuple[float, ...]:
    """With the decimals that the pages show."""
    score, decimals = round(estimate.score, 2), 2 if estimate.real else 1
    low, high = round_half_up(estimate.low, decimals), round_half_up(estimate.high, decimals)
    return score, min(low, score), max(high, score), round(estimate.percentile, 1)
