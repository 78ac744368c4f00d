"""From the rows of every source to one record for each programme."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from predictions.catalogue import identity
from predictions.catalogue.compiler.renamed import joined
from predictions.catalogue.compiler.sources import Row, fee_of
from predictions.catalogue.linking import link
from predictions.catalogue.notes import NOTES
from predictions.catalogue.programmes import describe
from predictions.catalogue.spelling import plain_name, spelled_out
from predictions.catalogue.study_fields import field_of
from predictions.catalogue.types import Cutoff, ProgrammeRecord, Quota, University

log = logging.getLogger(__name__)

# characters; what a note adds to a name is a label such as "Cơ sở Nam Định", never a sentence.
LONGEST_CLAUSE = 60


def cleaned(row: Cutoff, university: University) -> Cutoff:
    """With the institution's one spelling and no note but ours. A variant moves to the name."""
    labels = [
        clause for clause in identity.variant_clauses(row.note) if len(clause) <= LONGEST_CLAUSE
    ]
    listing = identity.listing_of(row)
    who = identity.who_may_apply(listing.sex, listing.area)
    name = identity.shown_name(row._replace(note="; ".join([*labels, *who])))
    is_ours = set(row.note.split("; ")) <= set(NOTES.values())
    note = row.note if is_ours else NOTES["converted"] if row.converted else ""
    return row._replace(
        university_code=university.code,
        university_name=university.name,
        province=university.province,
        programme_name=name,
        note=note,
    )


def records_of(
    university: University, rows: Sequence[Cutoff], former: Sequence[Cutoff]
) -> list[ProgrammeRecord]:
    """`rows` come in order of precedence.

    Wishes may hold the key of any of them, or of a `former` row.
    """
    with_cutoff = {row.programme_code for row in rows if row.score is not None}
    rows = [row for row in rows if row.score is not None or row.programme_code not in with_cutoff]
    clean = with_names([cleaned(row, university) for row in (*former, *rows)])
    records = told_apart([record_of(own, university) for own in linked(clean[len(former) :])])
    position: dict[str, int] = {}
    for number, record in enumerate(records):
        position |= dict.fromkeys(record.aliases, number)
    for row, clean_row in zip((*former, *rows), clean, strict=True):
        key, clean_key = identity.key_of(row), identity.key_of(clean_row)
        if clean_key in position and key not in position:
            number = position[key] = position[clean_key]
            records[number] = records[number]._replace(aliases=(*records[number].aliases, key))
    return sorted(records, key=lambda record: (spelled_out(record.name), record.code, record.key))


def with_names(rows: list[Cutoff]) -> list[Cutoff]:
    """A row that has only a code takes the name that another row gives that code."""
    names = {
        row.programme_code: row.programme_name for row in rows if identity.listing_of(row).name
    }
    named = []
    for row in rows:
        if row.programme_code and not identity.listing_of(row).name:
            row = row._replace(programme_name=names.get(row.programme_code, row.programme_name))
        named.append(row)
    return named


def linked(rows: list[Cutoff]) -> list[list[Cutoff]]:
    programmes = [own for _, own in link(rows)]
    moved_to: dict[int, int] = {}
    for old, new in joined(programmes):
        # Either may already be part of a third, when a programme was renamed twice.
        while old in moved_to:
            old = moved_to[old]
        while new in moved_to:
            new = moved_to[new]
        if old == new:
            continue
        moved_to[old] = new
        log.info(
            "%s: %s = %s",
            rows[0].university_code,
            programmes[old][-1][4:6],
            programmes[new][0][4:6],
        )
        programmes[new], programmes[old] = programmes[old] + programmes[new], []
    return list(filter(None, programmes))


def told_apart(records: list[ProgrammeRecord]) -> list[ProgrammeRecord]:
    """Some lists give 7220204 and 7220204QT one name. The special one then shows its code."""
    namesakes = Counter((record.name, record.rows[-1].year) for record in records)
    renamed = []
    for record in records:
        if namesakes[record.name, record.rows[-1].year] > 1 and record.code not in (
            "",
            record.major,
        ):
            record = record._replace(name=f"{record.name} ({record.code})")
        renamed.append(record)
    return renamed


def record_of(rows: Sequence[Cutoff], university: University) -> ProgrammeRecord:
    scored = [row for row in rows if row.score is not None]
    record = describe(scored or rows, university)
    oldest = min(rows, key=lambda row: row.year)  # its key stays the same when a year is added
    aliases = tuple(dict.fromkeys(map(identity.key_of, [oldest, *rows])))
    group = record.group
    if not group and record.level == "college" and record.code.startswith("6"):
        # Colleges number their fields as universities do.
        group = field_of(f"7{record.code[1:3]}").code
    is_service_school = (
        university.ownership in ("military", "police") and university.level == "university"
    )
    armed_forces = (record.armed_forces or is_service_school) and "dân sự" not in university.name
    return record._replace(aliases=aliases, group=group, armed_forces=armed_forces)


def with_fees(
    records: list[ProgrammeRecord], fees: Iterable[Row]
) -> tuple[list[ProgrammeRecord], int]:
    """Also gives the number of rows that fit no single programme, and were left out."""
    by_code, by_name = defaultdict(set), defaultdict(set)
    for number, record in enumerate(records):
        for row in record.rows:
            by_code[row.programme_code.upper()].add(number)
            by_name[plain_name(spelled_out(row.programme_name))].add(number)
    records, left_out = list(records), 0
    for fee in sorted(fees, key=lambda fee: fee["year"]):
        coded = by_code[fee["programme_code"].upper()]
        named = (
            set()
            if "7-digit major" in fee["note"]
            else by_name[plain_name(spelled_out(fee["programme_name"]))]
        )
        fitting = coded & named or coded or named
        newest = max((records[number].rows[-1].year for number in fitting), default=0)
        current = [number for number in fitting if records[number].rows[-1].year == newest]
        if len(current) != 1 or not (coded or is_ordinary_code(fee["programme_code"])):
            left_out += 1
            continue
        record = records[current[0]]
        records[current[0]] = record._replace(
            fee=fee_of(fee["fee"], fee["fee_high"], fee["year"], fee["source"], own=True)
            or record.fee,
            quota=Quota(int(fee["year"]), int(fee["quota"])) if fee["quota"] else record.quota,
        )
    return records, left_out


def is_ordinary_code(code: str) -> bool:
    """A name alone must not hand the fee of 7480201CLC to the ordinary programme."""
    return code.isdigit()
