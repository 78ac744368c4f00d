"""One candidate's chances. A programme's is that of the best way into it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from predictions.admissions.chances.candidate import ExamCandidate
from predictions.admissions.chances.chance import Chance, ways_into
from predictions.admissions.chances.difficulty import results_are_in
from predictions.admissions.chances.market import Market, market_of
from predictions.admissions.chances.movement import shipped
from predictions.admissions.chances.odds import CLOSED, Odds
from predictions.admissions.chances.offers import offers_in
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.types import Programme
from predictions.situation.draws import Array
from predictions.situation.rules import Rules


def assess(candidate: ExamCandidate, catalogue: Catalogue, rules: Rules) -> "Assessment":
    """For a candidate with at least three papers."""
    outlook, year = candidate.outlook, rules.exam_year
    are_real = all(outlook.papers[paper].real for paper in outlook.sitting)
    results_in = are_real and results_are_in(outlook.national, year)
    offers = offers_in(catalogue, rules.universities)
    return Assessment(
        candidate, market_of(offers, outlook.national, rules, shipped(year), results_in)
    )


class Assessment(Odds):
    def __init__(self, candidate: ExamCandidate, market: Market) -> None:
        super().__init__(candidate, market)
        self._with_electives: dict[tuple[str, ...], Assessment] = {}

    def with_electives(self, papers: tuple[str, ...]) -> "Assessment":
        """Remembered, since the wish list and the advice on electives try the same pairs."""
        if papers not in self._with_electives:
            self._with_electives[papers] = Assessment(self.candidate.taking(papers), self.market)
        return self._with_electives[papers]

    def improved(self, paper: str, points: float) -> "Assessment":
        return Assessment(self.candidate.improved(paper, points), self.market)

    def of(self, programme: Programme) -> Chance | None:
        """None when the programme has no usable cut-off by any way that the candidate has."""
        return self.of_each([programme])[0]

    def of_each(self, programmes: Sequence[Programme]) -> list[Chance | None]:
        return [ways[0] if ways else None for ways in ways_into(self, programmes)]

    @cached_property
    def by_row(self) -> Array:
        return self.chances(np.arange(len(self.offers.rows)))

    @cached_property
    def by_programme(self) -> Array:
        """In the order of `offers.programmes`."""
        return self.offers.highest(self.by_row)

    def of_positions(self, positions: np.ndarray) -> Array:
        """As `by_programme[positions]`, without working out the rest."""
        sizes = self.offers.sizes[positions]
        starts = np.cumsum(sizes) - sizes
        rows = np.repeat(self.offers.starts[positions] - starts, sizes) + np.arange(sizes.sum())
        return np.maximum.reduceat(self.chances(rows), starts) if rows.size else np.empty(0)

    def meets_expected(self) -> np.ndarray:
        """Per programme, whether the mean score reaches the expected cut-off.

        That is about an even chance, and quicker to find.
        """
        if not self.offers.rows or not self.scoring.usable.any():
            return self.roughly_meets_expected
        choice = self.scoring.choice[self.offers.menu]
        means = np.append(self.scoring.totals.mean, CLOSED)
        rows = np.flatnonzero(means[choice] >= self.market.enough)
        rows = rows[self.chance_of_qualifying(rows, choice[rows]) >= 0.5]
        return self.offers.programmes_with(rows)

    @cached_property
    def roughly_meets_expected(self) -> np.ndarray:
        """Quicker still: without the ministry's rules, or the gain from several combinations."""
        if not self.offers.rows:
            return np.zeros(0, dtype=bool)
        scores = self.offers.menus.highest(self.scoring.scores)[self.offers.menu]
        return self.offers.programmes_with(np.flatnonzero(scores >= self.market.enough))
