"""The built-in catalogue, with the years that it lacks added from files."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from predictions.catalogue import built_in, overlay
from predictions.catalogue.reader import reading
from predictions.catalogue.snapshot import Catalogue

HISTORY = "cutoffs_2021_2025.csv"
FIRST_BUILT_IN_YEAR = 2023


def history_with(files: Iterable[Path]) -> tuple[Callable[[int], Catalogue], range]:
    """A function from an exam year to the catalogue before it, and the years that have cut-offs."""
    built_in_years = range(FIRST_BUILT_IN_YEAR, built_in.newest_year() + 1)
    found = reading.read_files(files, known=built_in.universities())
    rows = [row for row in found.cutoffs if row.year not in built_in_years]

    @cache
    def catalogue_before(year: int) -> Catalogue:
        return overlay.build(rows, year, base=built_in.catalogue(year))

    years = {*built_in_years, *(row.year for row in rows)}
    return catalogue_before, range(min(years), max(years) + 1)
