"""A second look at programmes that seem to close in the year in which a very similar one opens.

Universities renumber and reword their lists. An import leaves such pairs apart, as nobody checks
its links; here the build can print them all. `links.csv` settles the pairs that names alone get
wrong, and is model-labelled.
"""

import csv
from functools import cache
from pathlib import Path

from predictions.catalogue.identity import ListedProgramme, listing_of
from predictions.catalogue.linking import overlap
from predictions.catalogue.methods import USES_THE_EXAM
from predictions.catalogue.study_fields import major_in
from predictions.catalogue.types import Cutoff

ALIKE = 0.7  # the share of all their words that two names must have in common


def joined(programmes: list[list[Cutoff]]) -> list[tuple[int, int]]:
    """Pairs of positions (closing, opening). Each is listed, or the other's only best match."""
    first = [
        min(rows, key=lambda row: (row.year, row.method not in USES_THE_EXAM))
        for rows in programmes
    ]
    last = [
        max(rows, key=lambda row: (row.year, row.method in USES_THE_EXAM)) for rows in programmes
    ]
    years = sorted({row.year for row in first + last})
    pairs = listed_pairs(programmes, "same")
    different = listed_pairs(programmes, "different")
    for year in years:
        continued = {old for old, _ in pairs}
        closing = [old for old, row in enumerate(last) if row.year < year and old not in continued]
        opening = [new for new, row in enumerate(first) if row.year == year]
        scores = {}
        for old in closing:
            for new in opening:
                if score := likeness(listing_of(last[old]), listing_of(first[new])):
                    scores[old, new] = (score, last[old].year)
        for (old, new), best in scores.items():
            rivals = [
                pair for pair in scores if pair != (old, new) and (pair[0] == old or pair[1] == new)
            ]
            if all(scores[rival] < best for rival in rivals) and (old, new) not in different:
                pairs.append((old, new))
    return pairs


def listed_pairs(programmes: list[list[Cutoff]], verdict: str) -> list[tuple[int, int]]:
    """A line whose codes do not each name one programme stops the build."""
    pairs = []
    for link in links():
        if link["university"] == programmes[0][0].university_code and link["verdict"] == verdict:
            pairs.append(
                (position_of(link["old"], programmes), position_of(link["new"], programmes))
            )
    return pairs


def position_of(code: str, programmes: list[list[Cutoff]]) -> int:
    found = []
    for number, rows in enumerate(programmes):
        if any(row.programme_code == code for row in rows):
            found.append(number)
    if len(found) != 1:
        raise ValueError(f"links.csv: {len(found)} programmes have the code {code}.")
    return found[0]


@cache
def links() -> list[dict[str, str]]:
    with Path(__file__).with_name("links.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def likeness(old: ListedProgramme, new: ListedProgramme) -> float:
    """0 for two programmes. "7340101_407" that became "407" counts for more than any name."""
    if old.variant != new.variant or not (old.name and new.name):
        return 0
    old_major, new_major = major_in(old.code), major_in(new.code)
    if old_major and new_major and old_major != new_major:
        return 0
    ours, theirs = set(old.name.split()), set(new.name.split())
    share = len(ours & theirs) / len(ours | theirs)
    keeps_its_number = len(new.code) >= 3 and old.code == old_major + new.code
    if keeps_its_number and overlap(old, new) >= 0.5:
        return 1 + share
    return share if share >= ALIKE else 0
