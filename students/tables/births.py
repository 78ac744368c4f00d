"""A column of birth dates. 9/4/2007 is the 9th of April, unless the other dates say otherwise."""

import re
from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from itertools import pairwise

from students.core.messages import InputError, gettext_noop
from students.tables import cells
from students.tables.grids import Cell

EARLIEST_YEAR = 1930
# Years of age; old enough for a primary school's sheet to be refused for its grade instead.
YOUNGEST = 5

_TYPED = re.compile(r"\s*(\d\d?)[-/.](\d\d?)[-/.]\d\d")
# If a larger share of dates is in the minority's order, the column is taken to mix both orders.
_MOST_SLIPS = 0.05
_FEWEST_CONVERTED = 5
_EITHER_ORDER = gettext_noop(
    "“%(value)s” could be day first or month first, as this column has both, so it was left blank."
)


class Births:
    """Only a date with a number above 12, such as 25/4/2007, proves the order of day and month."""

    def __init__(self, column: Mapping[int, Cell]) -> None:
        """`column` holds the cells by row number."""
        orders = {cell: _proven_order(cell) for cell in set(column.values())}
        proofs = {row: orders[cell] for row, cell in column.items() if orders[cell] is not None}
        month_firsts = sum(map(bool, proofs.values()))
        minority = min(month_firsts, len(proofs) - month_firsts)
        self.month_first = 2 * month_firsts > len(proofs)
        self.is_mixed = minority > _MOST_SLIPS * len(proofs)
        # Whoever typed one date the other way round may have typed its neighbours too.
        self.rows_beside_slips: set[int] = set()
        if minority:
            for above, below in pairwise([0, *proofs, max(column) + 1]):
                if (not self.month_first) in (proofs.get(above), proofs.get(below)):
                    self.rows_beside_slips.update(range(above + 1, below))
        self.were_converted = len(proofs) > 1 and _were_converted_by_excel(orders)
        self.latest_year = date.today().year - YOUNGEST

    def read(self, number: int, cell: Cell) -> date | None:
        is_in_doubt = self.is_mixed or number in self.rows_beside_slips
        may_be_mistyped = is_in_doubt and _is_typed_either_way(cell)
        may_be_misconverted = self.were_converted and _could_be_swapped(cell)
        if may_be_mistyped or may_be_misconverted:
            raise InputError(_EITHER_ORDER, value=cells.excerpt(cell))
        month_first = bool(_proven_order(cell)) if self.is_mixed else self.month_first
        born = cells.day(cell, month_first)
        if born and not EARLIEST_YEAR <= born.year <= self.latest_year:
            template = gettext_noop("%(value)s cannot be a date of birth.")
            raise InputError(template, value=cells.text(born))
        return born


def _were_converted_by_excel(orders: Mapping[Cell, bool | None]) -> bool:
    """Excel set to month first turns 9/4/2007 into 4 September, and leaves 25/4/2007 as text.

    The sign is that every date that could be converted is a date cell, and no other is.
    """
    converted = 0
    for cell, order in orders.items():
        if isinstance(cell, date):
            if cell.day > 12:
                return False
            converted += 1
        elif isinstance(cell, str) and order is None and _TYPED.match(cell):
            return False
    return converted >= _FEWEST_CONVERTED


@lru_cache(maxsize=4096)
def _proven_order(cell: Cell) -> bool | None:
    """True if it can only be month first, and False if only day first."""
    match = _TYPED.match(cell) if isinstance(cell, str) else None
    if not match or (int(match[1]) > 12) == (int(match[2]) > 12):
        return None
    return int(match[2]) > 12


def _is_typed_either_way(cell: Cell) -> bool:
    match = _TYPED.match(cell) if isinstance(cell, str) else None
    if not match:
        return False
    first, second = int(match[1]), int(match[2])
    return first != second and max(first, second) <= 12


def _could_be_swapped(cell: Cell) -> bool:
    return isinstance(cell, date) and cell.day != cell.month
