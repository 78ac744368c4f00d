"""A school's rows, deletions and corrections, laid over the built-in catalogue.

Only the institutions that they touch are put together again. All the rest is shared with the
catalogue beneath.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from predictions.catalogue.identity import level_of
from predictions.catalogue.linking import link
from predictions.catalogue.places import regions
from predictions.catalogue.programmes import describe, programmes_of
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.spelling import spelled_out, university_key
from predictions.catalogue.types import (
    Band,
    Cutoff,
    Fee,
    Hidden,
    InstitutionCorrection,
    Programme,
    ProgrammeRecord,
    University,
)


def build(
    rows: Sequence[Cutoff],
    exam_year: int,
    bands: Iterable[Band] = (),
    base: Catalogue | None = None,
    hidden: Collection[Hidden] = (),
    corrections: Sequence[InstitutionCorrection] = (),
) -> Catalogue:
    """Where rows disagree, the later wins.

    Cut-offs of the exam year or after play no part, not even in linking.

    A certificate table is announced before the exam, so that of the exam year itself counts.
    """
    base = base or Catalogue(exam_year, {}, {}, {})
    rows = without(rows, {one.fingerprint for one in hidden})
    known = [row for row in rows if row.year < exam_year]
    codes = base.names.codes_of(known)
    rows_of, hidden_of, corrections_of = defaultdict(list), defaultdict(set), defaultdict(list)
    for row in known:
        rows_of[codes[row.university_code]].append(row)
    for one in hidden:
        if one.university_code in base.records:
            hidden_of[one.university_code].add(one.fingerprint)
    for correction in corrections:
        corrections_of[codes.get(correction.university_code, correction.university_code)].append(
            correction
        )

    universities, by_university = dict(base.universities), dict(base.by_university)
    changed = frozenset([*rows_of, *hidden_of, *corrections_of])
    for code in changed:
        university = universities.get(code) or new_university(
            code, rows_of[code], corrections_of[code]
        )
        universities[code] = corrected(university, corrections_of[code])
        by_university[code] = programmes_with(
            universities[code],
            base.records.get(code, ()),
            base.by_university.get(code, ()) if universities[code] == university else (),
            tuple(rows_of[code]),
            frozenset(hidden_of[code]),
            tuple(correction for correction in corrections_of[code] if correction.programme_key),
            exam_year,
        )
    added = sorted(
        (universities[code] for code in changed - base.universities.keys()), key=universities_first
    )
    order = [*base.universities, *(university.code for university in added)]
    return Catalogue(
        exam_year,
        universities={code: universities[code] for code in order},
        by_university={code: by_university[code] for code in order},
        records=base.records,
        bands=bands_over(base.bands, [band for band in bands if band.year <= exam_year], codes),
        newest_year=max([base.newest_year, *(row.year for row in rows)]),
        base=base,
        changed=changed,
    )


def without(rows: Sequence[Cutoff], fingerprints: Collection[str]) -> Sequence[Cutoff]:
    return [row for row in rows if row.fingerprint not in fingerprints] if fingerprints else rows


def new_university(
    code: str, rows: list[Cutoff], corrections: list[InstitutionCorrection]
) -> University:
    newest_first = sorted(rows, key=lambda row: -row.year)
    names = [correction.university_name for correction in reversed(corrections)]
    names += [row.university_name for row in newest_first]
    name = next(filter(None, names), code)
    province = next((row.province for row in newest_first if row.province), "")
    levels = {row.level for row in rows}
    level = levels.pop() if len(levels) == 1 else level_of("", name)
    return University(code, name, province, regions().get(province, ""), level=level)


def corrected(university: University, corrections: list[InstitutionCorrection]) -> University:
    """What a correction leaves empty stays as it was."""
    for one in corrections:
        if one.province and one.province != university.province:
            university = replace(
                university, province=one.province, region=regions()[one.province], city=""
            )
        university = replace(
            university,
            ownership=one.ownership or university.ownership,
            level=one.level or university.level,
            website=one.website or university.website,
            fee=one.fee if one.fee and not one.programme_key else university.fee,
        )
    return university


def universities_first(university: University) -> tuple[bool, str]:
    return university.level != "university", university_key(university.name)


@lru_cache(maxsize=640)
def programmes_with(
    university: University,
    records: tuple[ProgrammeRecord, ...],
    reusable: tuple[Programme, ...],
    rows: tuple[Cutoff, ...],
    hidden: frozenset[str],
    fees: tuple[InstitutionCorrection, ...],
    exam_year: int,
) -> tuple[Programme, ...]:
    """One institution.

    Cached, so that a school's next edit, at another institution, does not link this one again.
    """
    shown = []
    for record in records:
        past = [row for row in record.rows if row.year < exam_year]
        left = without(past, hidden)
        if len(left) < len(past):
            record = record._replace(rows=tuple(left))
        shown.append(record)
    by_key = {record.key: record for record in shown}
    for built_in, own in link(rows, shown, exam_year):
        record = describe(own, university, built_in, exam_year)
        by_key[record.key] = record
    merged = [record._replace(fee=fee_of(record, fees)) for record in by_key.values()]
    as_shipped = {record.key: record for record in records}
    same = {record.key for record in merged if record == as_shipped.get(record.key)}
    unchanged = [programme for programme in reusable if programme.key in same]
    merged.sort(key=lambda record: (spelled_out(record.name), record.code))
    return programmes_of(merged, university, exam_year, unchanged)


def fee_of(record: ProgrammeRecord, corrections: Sequence[InstitutionCorrection]) -> Fee | None:
    for correction in reversed(corrections):
        if correction.fee and correction.programme_key in record.aliases:
            return correction.fee
    return record.fee


def bands_over(
    shipped: Sequence[Band], own: Sequence[Band], codes: dict[str, str]
) -> tuple[Band, ...]:
    """A school's table replaces the shipped one of that year.

    Its file cannot say where a band applies, so each band keeps the limits of the shipped band that
    it falls in.
    """
    kept, added = list(shipped), []
    for band in own:
        band = band._replace(university_code=codes.get(band.university_code, band.university_code))
        alike = [old for old in shipped if old.table == band.table]
        if alike:
            reached = [old for old in alike if old.minimum <= band.minimum]
            old = max(reached, key=lambda old: old.minimum, default=alike[0])
            band = band._replace(
                methods=old.methods, mark_or_bonus=old.mark_or_bonus, not_for=old.not_for
            )
            kept = [old for old in kept if old not in alike]
        added.append(band)
    return (*kept, *added)
