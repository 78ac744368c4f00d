"""From one programme's rows to its description, its history and its usable combinations."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from predictions.catalogue import identity
from predictions.catalogue.methods import USES_THE_EXAM
from predictions.catalogue.places import city_of, province_of, regions
from predictions.catalogue.spelling import is_language_major, plain_name, spelled_out
from predictions.catalogue.study_fields import (
    field_and_group,
    field_of,
    group_of,
    major_in,
    major_named,
    majors,
)
from predictions.catalogue.subjects import is_talent_combination
from predictions.catalogue.types import (
    AcceptedCombination,
    Cutoff,
    Programme,
    ProgrammeRecord,
    University,
)
from predictions.scores.forest.combinations import all_combinations
from students import curriculum
from students.core.messages import Message, gettext_noop

FULL_LIST = 0.8  # a list with this share of an earlier year's programmes is taken to be complete
HALF_LIST = 0.5  # is enough when a second later list leaves a programme out too
SHORTEST_LIST = 3

GONE = Message(gettext_noop("This programme is no longer in the catalogue."))
NO_CUTOFF = Message(gettext_noop("No cut-off on exam scores is known."))
COMPOSITE = Message(
    gettext_noop("Its cut-off is a composite score, not a total of three exam papers.")
)
TALENT = Message(gettext_noop("It needs a talent paper, which cannot be forecast."))
UNCLEAR_SCALE = Message(gettext_noop("It is unclear whether its cut-off is out of 30 points."))
NO_COMBINATIONS = Message(gettext_noop("Its combinations are not known."))
UNKNOWN_COMBINATIONS = Message(
    gettext_noop("None of its combinations is three papers of this exam.")
)

Options = tuple[AcceptedCombination, ...]


def describe(
    rows: Sequence[Cutoff],
    university: University,
    built_in: ProgrammeRecord | None = None,
    exam_year: int = 0,
) -> ProgrammeRecord:
    """What linked rows say of their programme. They come in order of precedence, the last winning.

    Rows that join a built-in programme add to its cut-offs. They rename it only if they are the
    newest.
    """
    keys = list(map(identity.key_of, rows))
    newest_first = sorted(rows, key=lambda row: (-row.year, row.method not in USES_THE_EXAM))
    if built_in:
        past, newest = [row for row in built_in.rows if row.year < exam_year], newest_first[0]
        if identity.listing_of(newest).name and all(row.year < newest.year for row in past):
            built_in = built_in._replace(
                code=newest.programme_code or built_in.code, name=identity.shown_name(newest)
            )
        aliases = tuple(dict.fromkeys([*built_in.aliases, *keys]))
        return built_in._replace(
            aliases=aliases, rows=in_effect([*past, *rows]), overridden=(*past, *rows)
        )
    named = next((row for row in newest_first if identity.listing_of(row).name), newest_first[0])
    listing, name = identity.listing_of(named), identity.shown_name(named)
    codes = [row.programme_code for row in newest_first if row.programme_code]
    major = next(filter(None, map(major_in, codes)), "")
    if not major and listing.level == "university":
        major = major_named(name)
    field, group = field_and_group(major, listing.name)
    return ProgrammeRecord(
        aliases=tuple(dict.fromkeys(keys)),
        code=codes[0] if codes else "",
        name=name,
        level=listing.level,
        major=major,
        group=group.code,
        campus=city_of(listing.campus),
        sex=listing.sex,
        area=listing.area,
        armed_forces=identity.is_armed_forces(university.name) or field.code == "786",
        rows=in_effect(rows),
        overridden=tuple(rows),
    )


def programmes_of(
    records: Sequence[ProgrammeRecord],
    university: University,
    exam_year: int,
    unchanged: Iterable[Programme] = (),
) -> tuple[Programme, ...]:
    """One institution's programmes before an exam year.

    Those in `unchanged` need not be put together again.
    """
    past = []
    listed: Counter[int] = Counter()
    for record in records:
        if record.rows and record.rows[-1].year >= exam_year:
            record = as_it_stood(record, exam_year)
        if record.rows:
            past.append(record)
            listed.update({row.year for row in record.rows})
    closing_years = {year for year in listed if is_superseded(year, listed)}
    ready = {programme.key: programme for programme in unchanged}
    programmes = []
    for record in past:
        maybe_closed = record.rows[-1].year in closing_years
        programme = ready.get(record.key)
        if programme is None or programme.maybe_closed != maybe_closed:
            programme = programme_of(record, university, exam_year, maybe_closed)
        programmes.append(programme)
    return tuple(programmes)


def is_superseded(last: int, listed: Counter[int]) -> bool:
    """Whether later lists are full enough to tell that what they leave out may have closed."""
    later = [count for year, count in listed.items() if year > last and count >= SHORTEST_LIST]
    enough = HALF_LIST if len(later) > 1 else FULL_LIST
    return max(later, default=0) >= enough * listed[last]


def as_it_stood(record: ProgrammeRecord, exam_year: int) -> ProgrammeRecord:
    rows = tuple(row for row in record.rows if row.year < exam_year)
    if not rows:
        return record._replace(rows=())
    last = max(rows, key=lambda row: (row.year, row.method in USES_THE_EXAM))
    return record._replace(
        rows=rows, code=last.programme_code or record.code, name=last.programme_name
    )


def programme_of(
    record: ProgrammeRecord, university: University, exam_year: int, maybe_closed: bool
) -> Programme:
    options, no_chance = options_of(record, exam_year)
    screening = (identity.SCREENING,) if record.armed_forces else ()
    major = majors().get(record.major) if record.level == "university" else None
    return Programme(
        key=record.key,
        aliases=record.aliases,
        university=at_campus(university, record.campus) if record.campus else university,
        code=record.code,
        name=record.name,
        level=record.level,
        field=field_of(record.group),
        group=group_of(record.group),
        major=record.major,
        conditions=screening + identity.conditions_of(record.sex, record.area),
        armed_forces=record.armed_forces,
        cutoffs=record.rows,
        options=options,
        no_chance=no_chance,
        maybe_closed=maybe_closed,
        fee=record.fee or university.fee,
        quota=record.quota,
        years=major.years if major else None,
    )


def stand_in(key: str, name: str, university: University) -> Programme:
    """For a wish whose programme has lost all its rows."""
    field, group = field_and_group("", plain_name(spelled_out(name)))
    return Programme(
        key,
        (key,),
        university,
        "",
        name,
        "university",
        field,
        group,
        "",
        (),
        False,
        (),
        (),
        GONE,
        True,
    )


def in_effect(rows: Sequence[Cutoff]) -> tuple[Cutoff, ...]:
    """Within a year and a way in, a later row takes over the combinations that it names."""
    kept: dict[tuple[int, tuple[object, ...]], list[Cutoff]] = {}
    for row in rows:
        earlier = kept.get((row.year, row.way_in), [])
        if not any(says_more(old, row) for old in earlier):
            remainders = [remainder_of(old, row) for old in earlier]
            kept[row.year, row.way_in] = [*filter(None, remainders), row]
    ordered: list[Cutoff] = []
    for year_and_way in sorted(kept):
        ordered += kept[year_and_way]
    return tuple(ordered)


def says_more(old: Cutoff, new: Cutoff) -> bool:
    """The same figure from a vaguer source, which should not wipe out what is known about it."""
    vaguer = (old.combinations and not new.combinations) or (old.scale and not new.scale)
    return (
        old.score == new.score and set(new.combinations) <= set(old.combinations) and bool(vaguer)
    )


def remainder_of(old: Cutoff, new: Cutoff) -> Cutoff | None:
    left = tuple(code for code in old.combinations if code not in new.combinations)
    if not left or not (new.combinations or new.source == old.source):
        return None
    return old if left == old.combinations else old._replace(combinations=left)


@lru_cache(maxsize=256)
def at_campus(university: University, city: str) -> University:
    province = province_of(city)
    return replace(university, province=province, region=regions()[province], city=city)


def options_of(record: ProgrammeRecord, exam_year: int) -> tuple[Options, Message | None]:
    """The combinations of its last year on exam scores, or else why there are none."""
    scored = [row for row in record.rows if row.method in USES_THE_EXAM and row.score is not None]
    last = [row for row in scored if row.year == scored[-1].year]
    comparable = [row for row in last if row.comparable]
    if not comparable:
        return (), why_no_chance(last)
    offered = [(row, row.combinations) for row in last if row.method == "exam" and row.combinations]
    lender = None
    if not offered:
        lender, codes = borrowed_combinations(record.overridden or record.rows, last[0].year)
        offered = [(comparable[0], codes)]
    options: dict[frozenset[str], AcceptedCombination] = {}
    for row, codes in offered:
        if not row.comparable:
            continue
        doubled = row.doubled or (usually_doubled(scored, record.name) if row.scale == 40 else ())
        for papers, code, subjects, weights in formulas_of(codes, doubled, exam_year):
            # Of two codes for the same papers, the one made for this exam (X..) is the one that its
            # candidates used.
            if papers not in options or code[0] == "X" or options[papers].combination[0] != "X":
                options[papers] = AcceptedCombination(
                    code, subjects, weights, row, record.rows, lender
                )
    if options:
        return tuple(sorted(options.values())), None
    named: list[str] = []
    for _, codes in offered:
        named += codes
    if any(map(is_talent_combination, named)):
        return (), TALENT
    return (), UNKNOWN_COMBINATIONS if named else NO_COMBINATIONS


def why_no_chance(last: list[Cutoff]) -> Message:
    methods = {row.method for row in last}
    if not methods:
        return NO_CUTOFF
    if "talent" in methods or all(
        any(map(is_talent_combination, row.combinations)) for row in last
    ):
        return TALENT
    return UNCLEAR_SCALE if "exam" in methods else COMPOSITE


def borrowed_combinations(rows: Sequence[Cutoff], year: int) -> tuple[int | None, tuple[str, ...]]:
    """For a cut-off that names none: the nearest year that does, and its combinations."""
    lenders = [row for row in rows if row.combinations and row.method in USES_THE_EXAM]
    if not lenders:
        return None, ()
    nearest = min((row.year for row in lenders), key=lambda other: (abs(other - year), -other))
    codes: list[str] = []
    for row in lenders:
        # If that year's cut-off was a composite, this one probably is too.
        if row.year == nearest and row.method == "exam":
            codes += row.combinations
    return nearest, tuple(codes)


def usually_doubled(rows: Sequence[Cutoff], name: str) -> tuple[str, ...]:
    """For a cut-off out of 40 that names no subject: another year's, or else its language."""
    for row in reversed(rows):
        if row.doubled:
            return row.doubled
    return ("language",) if is_language_major(name) else ()


@lru_cache(maxsize=8192)
def formulas_of(
    codes: tuple[str, ...], doubled: tuple[str, ...], exam_year: int
) -> list[tuple[frozenset[str], str, tuple[str, ...], tuple[int, ...]]]:
    """Those of the combinations that this exam has the papers for."""
    return list(filter(None, (formula_of(code, doubled, exam_year) for code in codes)))


@cache
def formula_of(
    code: str, doubled: tuple[str, ...], exam_year: int
) -> tuple[frozenset[str], str, tuple[str, ...], tuple[int, ...]] | None:
    """Its papers, code, subjects and weights.

    Civics is filled with its successor, Economics and law.
    """
    combination = all_combinations().get(code)
    if combination is None:
        return None
    successor = {"civics": "economics_law"} if exam_year >= curriculum.NEW_EXAM_YEAR else {}
    subjects = tuple(successor.get(subject, subject) for subject in combination.subjects)
    if not {*curriculum.papers(exam_year), *curriculum.LANGUAGE_NAMES}.issuperset(subjects):
        return None
    weights = []
    for subject in subjects:
        kind = "language" if subject in curriculum.LANGUAGE_NAMES else subject
        weights.append(2 if kind in doubled else 1)
    return frozenset(subjects), code, subjects, tuple(weights)
