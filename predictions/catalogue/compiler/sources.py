"""The source files as institutions, cut-offs and certificate bands."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from predictions.catalogue import identity
from predictions.catalogue.notes import NOTES
from predictions.catalogue.places import regions
from predictions.catalogue.reader import reading
from predictions.catalogue.reader.scales import LOWEST_TOTAL
from predictions.catalogue.subjects import combinations_in
from predictions.catalogue.types import OWN_NOTICE, Band, Cutoff, Fee, University
from students.names import tidy

FIRST_YEAR = 2023
HISTORY = "cutoffs_2021_2025.csv"
NATIONAL_TABLE = ("diemchuan.json", "dean_tuyensinh.json")
HISTORY_SOURCE = "https://diemthi.tuyensinh247.com via github.com/kbaoooo/vn_schools_scores_data"
NATIONAL_SOURCE = "https://diemthi.tuyensinh247.com via github.com/dthang09/huongnghiep"

SAME_INSTITUTION = {"INU": "DCA", "TMA": "TMU", "DNV": "HCH"}  # renamed, listed twice, and merged
NO_LONGER_ADMITTING = ("stale listing", "listing dates from 2009")
GARBLED = "\ufffd"
MEDICINE_DENTISTRY_PHARMACY = ("7720101", "7720501", "7720201")

Row = dict[str, str]


def read_csv(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def institution_of(university_code: str, programme_code: str) -> str:
    """In 2026 Ngoại thương listed its southern campus, NTS, under its own code."""
    if university_code == "NTH" and programme_code.startswith("NTS"):
        return "NTS"
    return SAME_INSTITUTION.get(university_code, university_code)


def cited(source: str) -> str:
    """The publisher, then the repository that copied it.

    For example: "https:

    vnexpress.net via github.com/owner/name".
    """
    source = source.partition(";")[0]
    repository = re.search(
        r"(?:^|via |github\.com/)(?!github\.com|https?:)([\w-]+/[\w.-]+)", source
    )
    via = f" via github.com/{repository[1]}" if repository else ""
    if address := re.match(r"https?://\S+", source):
        return address[0] + via
    if "VnExpress" in source:
        return "https://vnexpress.net" + via
    if "tuyensinh247" in source:
        return "https://diemthi.tuyensinh247.com" + via
    return OWN_NOTICE + via if "notice" in source else via.removeprefix(" via ") or source


def universities(facts: Path) -> dict[str, University]:
    found = {}
    for row in read_csv(facts / "institutions.csv"):
        if row["code"] in SAME_INSTITUTION or row["note"] in NO_LONGER_ADMITTING:
            continue
        found[row["code"]] = University(
            code=row["code"],
            name=tidy(row["name"]),
            province=row["province"],
            region=regions().get(row["province"], ""),
            city=row["former_province"],
            ownership=row["ownership"],
            level=row["level"],
            aliases=tuple(filter(None, map(tidy, row["aliases"].split(";")))),
            website=row["website"],
            fee=fee_of(
                row["fee_low"], row["fee_high"], row["fee_year"], row["fee_source"], own=False
            ),
        )
    for other, code in SAME_INSTITUTION.items():
        found[code] = replace(found[code], other_codes=(*found[code].other_codes, other))
    return found


def fee_of(low: str, high: str, year: str, source: str, own: bool) -> Fee | None:
    if not low:
        return None
    return Fee(float(low), float(high or low), int(year) if year else None, cited(source), own)


def history(folder: Path) -> list[Cutoff]:
    rows = reading.read_files([folder / HISTORY]).cutoffs
    return [row._replace(source=HISTORY_SOURCE) for row in rows if row.year >= FIRST_YEAR]


def national_table(folder: Path) -> list[Cutoff]:
    rows = reading.read_files(folder / name for name in NATIONAL_TABLE).cutoffs
    return [row._replace(source=NATIONAL_SOURCE) for row in rows]


def exam_cutoffs(path: Path) -> list[Cutoff]:
    return [row._replace(source=cited(row.source)) for row in reading.read_files([path]).cutoffs]


def other_methods(facts: Path) -> list[Cutoff]:
    """This file states each method and scale.

    Of two figures for one programme, the higher comes last and so wins.
    """
    rows = []
    for row in read_csv(facts / "cutoffs_other_methods.csv"):
        score, scale = float(row["cutoff"]), int(row["scale"])
        code, name = row["programme_code"], tidy(row["programme_name"])
        # The two columns are swapped, and the name lost its spaces.
        if re.fullmatch(r"[A-Z]*\d+", name):
            code = name
        cutoff = Cutoff(
            year=int(row["year"]),
            university_code=row["university_code"],
            university_name=row["university_name"],
            province=row["province"],
            programme_code=code,
            programme_name=code if GARBLED in name else name,
            level=identity.level_of(code, name, row["university_name"]),
            method=row["method"],
            combinations=combinations_in(row["combinations"]).codes,
            score=score,
            scale=scale if LOWEST_TOTAL <= score <= scale else None,
            doubled=(),
            note="; ".join(NOTES[note] for note in row["note"].split(";") if note),
            source=cited(row["source"]),
        )
        rows.append(cutoff)
    return sorted(rows, key=lambda row: row.on_30)


def trades(facts: Path) -> Iterator[Cutoff]:
    """What colleges teach, as rows with no cut-off."""
    for row in read_csv(facts / "college_programmes.csv"):
        code, name, source = row["programme_code"], tidy(row["programme"]), HISTORY_SOURCE
        year = int(row["programme_year"])
        yield Cutoff(
            year,
            row["code"],
            row["name"],
            "",
            code,
            name,
            "college",
            "exam",
            (),
            None,
            None,
            (),
            "",
            source,
        )


def bands(facts: Path) -> Iterator[Band]:
    for row in read_csv(facts / "certificates.csv"):
        applies_to, minimum = row["applies_to"], float(row["min_score"])
        if "composite" in applies_to:
            methods = ["composite"]
        else:
            methods = [method for method in ("exam", "transcript") if method in applies_to]
        not_for: tuple[str, ...] = ("71402",) if "not teacher training" in applies_to else ()
        threshold = re.search(r"medicine, dentistry and pharmacy from ([\d.]+)", applies_to)
        if threshold and minimum < float(threshold[1]):
            not_for = MEDICINE_DENTISTRY_PHARMACY
        yield Band(
            year=int(row["year"]),
            university_code=row["university_code"],
            certificate=row["certificate"],
            minimum=minimum,
            mark=float(row["converted_mark"]) if row["converted_mark"] else None,
            bonus=round(float(row["bonus"]) * 30 / int(row["bonus_scale"]), 3)
            if row["bonus"]
            else None,
            source=cited(row["source"]),
            methods=tuple(methods),
            mark_or_bonus="not both" in applies_to,
            not_for=not_for,
        )
