"""The national catalogue that ships with the product.

`compiler` has cleaned and linked it, so this only reads.
"""

import csv
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby, islice
from operator import itemgetter
from sys import intern

from predictions import facts
from predictions.catalogue.places import regions
from predictions.catalogue.programmes import programmes_of
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.types import Band, Cutoff, Fee, ProgrammeRecord, Quota, University

FOLDER = "catalogue"
LIST_SIGN = ";"  # between the items of a list of names; codes and keys are parted by spaces

# Thousands of rows share one object for each year and score.
whole_number, decimal = cache(int), cache(float)


@lru_cache(maxsize=6)
def catalogue(exam_year: int) -> Catalogue:
    """As it stood before that exam. Every school of the process shares it."""
    newest = newest_year()
    bands = tuple(band for band in all_bands() if band.year <= exam_year)
    if exam_year > newest + 1:
        return replace(catalogue(newest + 1), exam_year=exam_year, bands=bands)
    by_university = {}
    for code, university in universities().items():
        by_university[code] = programmes_of(records().get(code, ()), university, exam_year)
    return Catalogue(exam_year, universities(), by_university, records(), bands, newest)


@cache
def universities() -> dict[str, University]:
    found = {}
    for row in facts.read_facts(f"{FOLDER}/institutions.csv"):
        found[row["code"]] = University(
            code=row["code"],
            name=row["name"],
            province=row["province"],
            region=regions().get(row["province"], ""),
            city=row["city"],
            ownership=row["ownership"],
            level=row["level"],
            aliases=names_in(row["aliases"]),
            website=row["website"],
            fee=fee_in(row, own=False),
            other_codes=tuple(row["other_codes"].split()),
            spellings=names_in(row["spellings"]),
        )
    return found


@cache
def records() -> dict[str, tuple[ProgrammeRecord, ...]]:
    """By university, each programme with its cut-offs of every year.

    The two files list programmes in the same order. Reading them line by line saves 10 MiB.
    """
    folder = files(facts) / FOLDER
    found = defaultdict(list)
    with (
        (folder / "programmes.csv").open(encoding="utf-8") as programmes,
        (folder / "cutoffs.csv").open(encoding="utf-8") as cutoffs,
    ):
        by_programme = groupby(islice(csv.reader(cutoffs), 1, None), key=itemgetter(0))
        for row, (key, lines) in zip(csv.DictReader(programmes), by_programme, strict=True):
            if key != row["key"]:
                raise ValueError(f"The cut-offs of {row['key']} are out of order.")
            found[row["university"]].append(record_in(row, lines))
    return {code: tuple(own) for code, own in found.items()}


def record_in(row: dict[str, str], cutoff_lines: Iterable[list[str]]) -> ProgrammeRecord:
    """A cut-off's line leaves out the code and name if they are its programme's. "-" is no code."""
    university = universities()[row["university"]]
    source_of = sources()
    level = intern(row["level"])
    own_code, own_name = intern(row["code"]), intern(row["name"])
    cutoffs = []
    for _, year, method, codes, score, scale, doubled, note, source, code, name in cutoff_lines:
        cutoff = Cutoff(
            whole_number(year),
            university.code,
            university.name,
            university.province,
            "" if code == "-" else intern(code) or own_code,
            intern(name) or own_name,
            level,
            intern(method),
            words_in(codes),
            decimal(score) if score else None,
            whole_number(scale) if scale else None,
            words_in(doubled),
            intern(note),
            source_of[source],
        )
        cutoffs.append(cutoff)
    return ProgrammeRecord(
        aliases=(row["key"], *row["other_keys"].split()),
        code=own_code,
        name=own_name,
        level=level,
        major=intern(row["major"]),
        group=intern(row["group"]),
        campus=row["campus"],
        sex=row["sex"],
        area=row["area"],
        armed_forces=bool(row["armed_forces"]),
        rows=tuple(cutoffs),
        fee=fee_in(row, own=True),
        quota=Quota(int(row["quota_year"]), int(row["quota"])) if row["quota"] else None,
    )


@cache
def all_bands() -> tuple[Band, ...]:
    bands = []
    for row in facts.read_facts(f"{FOLDER}/certificates.csv"):
        band = Band(
            year=int(row["year"]),
            university_code=row["university"],
            certificate=row["certificate"],
            minimum=float(row["minimum"]),
            mark=float(row["mark"]) if row["mark"] else None,
            bonus=float(row["bonus"]) if row["bonus"] else None,
            source=sources()[row["source"]],
            methods=tuple(row["methods"].split()),
            mark_or_bonus=bool(row["mark_or_bonus"]),
            not_for=tuple(row["not_for"].split()),
        )
        bands.append(band)
    return tuple(bands)


@cache
def newest_year() -> int:
    newest = 0
    for own in records().values():
        newest = max(newest, *(record.rows[-1].year for record in own))
    return newest


@cache
def sources() -> dict[str, str]:
    return {row["id"]: row["source"] for row in facts.read_facts(f"{FOLDER}/sources.csv")}


@cache
def words_in(cell: str) -> tuple[str, ...]:
    """Cached, so that thousands of rows share one tuple."""
    return tuple(cell.split())


def names_in(cell: str) -> tuple[str, ...]:
    return tuple(cell.split(LIST_SIGN)) if cell else ()


def fee_in(row: dict[str, str], own: bool) -> Fee | None:
    if not row["fee_low"]:
        return None
    year = int(row["fee_year"]) if row["fee_year"] else None
    return Fee(
        float(row["fee_low"]), float(row["fee_high"]), year, sources()[row["fee_source"]], own
    )
