"""The catalogue's offers as arrays, so that all of a student's chances take milliseconds."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from predictions.admissions.chances.floors import FLOOR_GROUPS, floor_group
from predictions.admissions.chances.formulas import Formula, Part
from predictions.admissions.chances.groups import Groups
from predictions.admissions.chances.ways import METHODS, Offer, university_offers
from predictions.catalogue.methods import TEST_SCALES
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.types import Programme
from predictions.situation import university_rules
from predictions.situation.university_rules import UniversityRule
from students import curriculum

T = TypeVar("T")
MOST_REMEMBERED = 64
BIG_CITIES = ("Hà Nội", "TP. Hồ Chí Minh")
EditedRules = tuple[tuple[str, UniversityRule], ...]


class Offers:
    """An array has a value for each offer, its *row*, unless it says otherwise.

    A programme's rows lie together.
    """

    def __init__(self, catalogue: Catalogue, edited: EditedRules) -> None:
        self.university_rules = university_rules.built_in(catalogue.exam_year) | dict(edited)
        self.rows: list[Offer] = []
        self.rows_of: dict[Programme, range] = {}
        new_exam = catalogue.exam_year >= curriculum.NEW_EXAM_YEAR
        for code, programmes in catalogue.by_university.items():
            table = tuple(catalogue.table_of(code))
            for offers in university_offers(programmes, self.rule_of(code), table, new_exam):
                if offers:
                    self.rows_of[offers[0].programme] = range(
                        len(self.rows), len(self.rows) + len(offers)
                    )
                    self.rows += offers
        self.programmes = list(self.rows_of)
        self.starts = np.array([rows.start for rows in self.rows_of.values()], dtype=int)
        self.sizes = np.diff(self.starts, append=len(self.rows))
        self._by_programme = Groups(np.arange(len(self.rows)), self.starts)

        self.position = self.spread(np.arange(len(self.programmes)), int)  # of its programme
        self.last = np.array([offer.last for offer in self.rows])  # on 30 points
        self.year = np.array([offer.cutoff.year for offer in self.rows], dtype=int)
        self.method = np.array(
            [METHODS.index(offer.cutoff.method) for offer in self.rows], dtype=int
        )
        self.by_exam = self.method == METHODS.index("exam")
        self.by_test = np.isin(self.method, [METHODS.index(test) for test in TEST_SCALES])
        self.teaching = self.spread([p.teaching for p in self.programmes], bool)
        self.degree = self.spread([p.level == "university" for p in self.programmes], bool)
        self.private = self.spread(
            [p.university.ownership in ("private", "foreign") for p in self.programmes], bool
        )
        self.big_city = self.spread(
            [p.university.province in BIG_CITIES for p in self.programmes], bool
        )
        self.floor_group = self.spread(
            [FLOOR_GROUPS.index(floor_group(p)) for p in self.programmes], int
        )
        self.university = self.spread(numbered([p.university.code for p in self.programmes]), int)

        self.menus = Menus([offer.formulas for offer in self.rows])
        self.menu = self.menus.number
        self.certified = self.menus.certified[self.menu]
        self.uses_exam = self.menus.uses_exam[self.menu]

        # A cut-off by another method is taken to follow its programme's exam cut-off.
        first = self.spread(self.starts, int)
        self.level = np.where(self.by_exam | ~self.by_exam[first], self.last, self.last[first])
        self.paired = ~self.by_exam & self.by_exam[first] & (self.year == self.year[first])
        # Cut-offs that a university published together, and those of one major across the country.
        lists = self.grouped(self.university, self.year)
        majors = self.spread(numbered([p.major or p.group.code for p in self.programmes]), int)
        self.gap, self.major_gap = self.gap_within(lists), self.gap_within(self.grouped(majors))
        self.at_threshold = self.thresholds_in(lists)

    def rule_of(self, university_code: str) -> UniversityRule:
        return self.university_rules.get(university_code, UniversityRule())

    def spread(self, per_programme: Sequence[object] | np.ndarray, dtype: type) -> np.ndarray:
        return np.repeat(np.array(per_programme, dtype=dtype), self.sizes)

    def highest(self, per_row: np.ndarray) -> np.ndarray:
        """Per programme, the highest of its rows' values."""
        return self._by_programme.highest(per_row)

    def programmes_with(self, rows: np.ndarray) -> np.ndarray:
        """Per programme, whether one of these rows is its own."""
        found = np.zeros(len(self.programmes), dtype=bool)
        found[self.position[rows]] = True
        return found

    def grouped(self, *labels: np.ndarray) -> np.ndarray:
        """One number for the offers that share these labels and their way in."""
        group = 2 * self.method + self.certified
        for label in labels:
            group = np.unique(group * (label.max(initial=0) + 1) + label, return_inverse=True)[1]
        return group

    def gap_within(self, group: np.ndarray) -> np.ndarray:
        """How far the mean of its group lies above each offer."""
        return (np.bincount(group, self.level) / np.bincount(group))[group] - self.level

    def thresholds_in(self, group: np.ndarray) -> np.ndarray:
        """For each offer, whether its cut-off is a threshold set by hand.

        That is the lowest figure of a list, where several programmes share it: the university took
        all who reached it.
        """
        lowest = np.full(group.max(initial=0) + 1, np.inf)
        np.minimum.at(lowest, group, self.last)
        is_lowest = self.last == lowest[group]
        return is_lowest & (np.bincount(group, is_lowest)[group] > 1)


def _uses_exam(menu: tuple[Formula, ...]) -> bool:
    return any(formula.papers for formula in menu)


class Menus:
    """The lists of formulas that offers accept. Each distinct list is a *menu*.

    All the offers share a few thousand menus, and those share their formulas.
    """

    def __init__(self, per_offer: list[tuple[Formula, ...]]) -> None:
        self.number = numbered(per_offer)
        self.each = list(dict.fromkeys(per_offer))
        self.certified = np.array(
            [menu[0].certificate is not None for menu in self.each], dtype=bool
        )
        self.uses_exam = np.array([_uses_exam(menu) for menu in self.each], dtype=bool)

        # An *entry* is one formula on one menu. A menu's entries lie together, from its start on.
        entries = list(chain.from_iterable(self.each))
        sizes = np.array([len(menu) for menu in self.each], dtype=int)
        self.formulas = list(dict.fromkeys(entries))
        self.entry_formula = numbered(entries)
        self.entry_menu = np.repeat(np.arange(len(sizes)), sizes)
        self.starts = np.cumsum(sizes) - sizes
        self._by_menu = Groups(self.entry_formula, self.starts)
        # Random numbers, whose sum tells one set of formulas from any other.
        self.tokens = np.random.default_rng(0).integers(1, 2**56, len(self.formulas))[
            self.entry_formula
        ]
        # For each formula, whether it is on a menu that uses the exam.
        self.takes_exam = np.zeros(len(self.formulas), dtype=bool)
        self.takes_exam[self.entry_formula[self.uses_exam[self.entry_menu]]] = True
        self.index_parts()
        self._remembered: dict[tuple, Any] = {}

    def highest(self, per_formula: np.ndarray) -> np.ndarray:
        """Per menu, the highest of its formulas' values."""
        return self._by_menu.highest(per_formula)

    def remembered(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(self, *arguments)`. An `lru_cache` would keep outdated menus in memory."""
        key = (function, *arguments)
        if (found := self._remembered.get(key)) is None:
            if len(self._remembered) >= MOST_REMEMBERED:
                self._remembered.clear()
            found = self._remembered[key] = function(self, *arguments)
        return found

    def index_parts(self) -> None:
        """Tables of formulas by parts."""
        columns: dict[Part, int] = {}
        cells: dict[str, list[tuple[int, int, float]]] = {
            "weights": [],
            "three": [],
            "bonus": [],
            "unless": [],
        }
        for row, formula in enumerate(self.formulas):
            found = [("weights", part, weight) for part, weight in formula.terms]
            found += [("three", part, 1) for part in formula.three]
            found += [("bonus", formula.bonus, 1)] if formula.bonus else []
            found += [("unless", formula.unless, 1)] if formula.unless else []
            for table, part, value in found:
                cells[table].append((row, columns.setdefault(part, len(columns)), value))
        self.columns = columns
        self.certificate_parts = [part for part in columns if part.table]
        tables = {name: np.zeros((len(self.formulas), len(columns))) for name in cells}
        for name, table_cells in cells.items():
            for row, column, value in table_cells:
                tables[name][row, column] += value
        self.weights = tables["weights"]
        self.three = tables["three"] > 0
        has_bonus = tables["bonus"].any(axis=1)
        # Past the last column for a formula with no bonus.
        self.bonus_column = np.full(len(self.formulas), len(columns))
        self.bonus_column[has_bonus] = tables["bonus"].nonzero()[1]
        # A formula is usable when `needs @ has == needed`: a part that rules it out counts against.
        needs = (self.weights > 0) | (tables["bonus"] > 0)
        self.needs = (needs - tables["unless"]).astype(np.float32)
        self.needed = needs.sum(axis=1)
        self.unevenness = np.array([formula.unevenness for formula in self.formulas])


@lru_cache(maxsize=3)
def offers_in(catalogue: Catalogue, edited: EditedRules) -> Offers:
    return Offers(catalogue, edited)


def numbered(values: Sequence[Hashable]) -> np.ndarray:
    """Equal values get equal numbers, counted in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=int)
