"""A column whose meaning is still being worked out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from students.grades.sheets.labels import Label
from students.grades.sheets.reading import IGNORED
from students.tables.grids import Cell
from students.tables.headers import header_key


@dataclass(eq=False)
class Draft:
    index: int
    path: tuple[str, ...]
    label: Label
    sample: list[Cell]  # with blanks, so that two columns can be compared row by row

    @property
    def meaning(self) -> str:
        return self.label.meaning

    @cached_property
    def key(self) -> str:
        return header_key(self.path[-1]) if self.path else ""

    @cached_property
    def whole_key(self) -> str:
        """Of all its labels, where `key` is of the lowest."""
        return header_key(" ".join(self.path))

    def means(self, meaning: str) -> None:
        self.label = replace(self.label, meaning=meaning)

    def filled(self) -> list[Cell]:
        return [cell for cell in self.sample if cell != ""]

    def mostly(self, test: Callable[[Cell], object], share: float = 0.6) -> bool:
        filled = self.filled()
        may_pass, needed = len(filled), share * len(filled)
        for cell in filled:
            may_pass -= not test(cell)
            if may_pass < needed:
                return False
        return bool(filled)


def first_of(drafts: list[Draft], meaning: str) -> Draft | None:
    return next((draft for draft in drafts if draft.meaning == meaning), None)


def ignore(drafts: Iterable[Draft]) -> None:
    for draft in drafts:
        draft.means(IGNORED)
