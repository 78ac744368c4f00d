"""What one format tells the reader: the words of its headers, and what a record looks like."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from students.core.messages import InputError, gettext_noop
from students.tables import cells
from students.tables.grids import Cell
from students.tables.headers import BRACKETS, header_key, stacked
from students.tables.limits import column_letters
from students.tables.lines import is_total_or_note
from students.tables.table import IGNORED, Column, Rows, Table

Path = tuple[str, ...]  # the labels over one column, from the top down

COMMON_NAMES = {IGNORED: gettext_noop("Not used"), "row_number": gettext_noop("Row number")}
ROW_NUMBER = ("stt", "tt", "sott", "sothutu", "thutu", "no")
NO_SUCH_MEANING = gettext_noop("“%(value)s” is not a meaning that a column can have.")
_LONGEST_LABEL = 100


class _Fit(NamedTuple):
    """How well a column's labels fit a meaning. The lowest ranks win."""

    spelling_rank: int  # the place of the spelling among those of its meaning
    reading_rank: int  # how much of the labels had to be left out, as `Vocabulary._fit` lists
    meaning: str


class Vocabulary:
    # The meanings that a person may give a column, and what each is called.
    names: Mapping[str, str] = COMMON_NAMES
    # Of two columns for one meaning, the earlier spelling wins.
    spellings: Mapping[str, Sequence[str]] = {}
    # The meanings that say what a row is about; a header is found by them.
    naming: Collection[str] = ()
    required: Collection[str] = ()
    several: Collection[str] = ()  # meanings that more than one column may have
    notes: re.Pattern[str] = BRACKETS  # what a header may add to its spelling

    def meaning(self, label: str) -> str:
        """Of one label alone, or "" if it is unknown.

        IGNORED is for a known one that is of no use.
        """
        if len(label) > _LONGEST_LABEL:
            return ""
        known = self._keys().get(header_key(self.notes.sub("", label)))
        return known[1] if known else ""

    def is_naming(self, text: str) -> bool:
        """Whether it heads a column of names or codes. Asked of every distinct text of a sheet."""
        if text[:1].isdigit() or len(text) > _LONGEST_LABEL:
            return False
        return header_key(self.notes.sub("", text)) in self._naming_keys()

    def are_groups(self, above: list[Cell], header: list[list[Cell]], first_naming: int) -> bool:
        """Whether the row above a header is part of it, because with it more columns are known."""
        if any(above[: first_naming + 1]) or sum(bool(cells.text(cell)) for cell in above) < 2:
            return False
        alone = set(filter(self._fit, stacked(header)))
        together = set(filter(self._fit, stacked([above, *header])))
        return len(together) > len(alone)

    def understand(self, table: Table, paths: Mapping[int, Path]) -> Table:
        """Gives its columns their meanings.

        So far it has one section, of every row under its header.
        """
        fits = defaultdict(list)
        for index, path in paths.items():
            if fit := self._fit(path):
                fits[fit].append(index)
        best = {fit.meaning: fits[fit] for fit in sorted(fits, reverse=True)}
        meanings: dict[int, str] = {}
        for meaning, indexes in best.items():
            meanings |= dict.fromkeys(indexes, meaning)
        return table.with_meanings(meanings)

    def mapped(self, columns: Sequence[Column], mapping: Mapping[str, str]) -> Sequence[Column]:
        """With the meanings that a person gave, by key.

        A column that was only guessed to have such a meaning loses it.
        """
        given = {column.key: mapping[column.key] for column in columns if column.key in mapping}
        for meaning in given.values():
            if meaning not in self.names:
                raise InputError(NO_SUCH_MEANING, value=meaning)
        taken = set(given.values()).difference(self.several)
        mapped = []
        for column in columns:
            guessed = IGNORED if column.meaning in taken else column.meaning
            mapped.append(replace(column, meaning=given.get(column.key, guessed)))
        return mapped

    def records(self, table: Table, rows: Rows) -> Iterable[int]:
        """Which of the rows under one header are records.

        The table has its columns, but no sections yet.
        """
        return (number for number, row in rows.items() if not is_total_or_note(row))

    def takes_dittos(self, column: Column) -> bool:
        """Whether "nt" in this column repeats the cell above."""
        return True

    def missing(self, table: Table) -> list[str]:
        """The headers without which a table is not of this format."""
        return [
            self.spellings[meaning][0] for meaning in self.required if meaning not in table.index
        ]

    @classmethod
    @cache
    def _keys(cls) -> dict[str, tuple[int, str]]:
        """The rank and the meaning of each spelling, by its `header_key`."""
        keys: dict[str, tuple[int, str]] = {}
        for meaning, spellings in {**cls.spellings, "row_number": ROW_NUMBER}.items():
            for rank, spelling in enumerate((*spellings, meaning)):
                keys.setdefault(header_key(spelling), (rank, meaning))
        return keys

    @classmethod
    @cache
    def _naming_keys(cls) -> set[str]:
        return {key for key, (_, meaning) in cls._keys().items() if meaning in cls.naming}

    def _fit(self, path: Path) -> _Fit | None:
        """Tries five readings of a column's labels, and takes the first that is known.

        For "Mã (3 ký tự)" under "Trường" they are: both as written; both without the note; both
        upwards ("Mã Trường"); the lowest alone; the top one alone.
        """
        bare = [self.notes.sub("", label[:400]) for label in path]
        readings = ["".join(labels) for labels in (path, bare, bare[::-1], bare[-1:], bare[:1])]
        for text in dict.fromkeys(filter(None, readings)):
            if known := self._keys().get(header_key(text)):
                return _Fit(known[0], readings.index(text), known[1])
        return None


def plain_columns(paths: Mapping[int, Path]) -> list[Column]:
    """Columns that mean nothing yet."""
    headers = {index: " ".join(path)[:200] for index, path in paths.items()}
    keys = numbered(
        header_key(header) or f"@{column_letters(index)}" for index, header in headers.items()
    )
    return [
        Column(index, header, key)
        for (index, header), key in zip(headers.items(), keys, strict=True)
    ]


def numbered(keys: Iterable[str]) -> Iterator[str]:
    """A second column under one header is "toan#2"."""
    seen: Counter[str] = Counter()
    for key in keys:
        seen[key] += 1
        yield f"{key}#{seen[key]}" if seen[key] > 1 else key
