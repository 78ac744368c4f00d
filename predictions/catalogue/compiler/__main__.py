"""Build the shipped catalogue: python -m predictions.catalogue.compiler FACTS PUBLISHED PREVIOUS

FACTS holds institutions.csv, cutoffs.csv, cutoffs_other_methods.csv, certificates.csv,
programme_fees.csv, college_programmes.csv and majors.csv. PUBLISHED holds cutoffs_2021_2025.csv,
diemchuan.json and dean_tuyensinh.json.
"""

import argparse
import gzip
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from predictions import facts
from predictions.catalogue import built_in, identity
from predictions.catalogue.compiler import sources
from predictions.catalogue.compiler.records import records_of, with_fees
from predictions.catalogue.compiler.writing import Writer
from predictions.catalogue.reader import reading
from predictions.catalogue.spelling import university_key
from predictions.catalogue.types import Cutoff, ProgrammeRecord, University

SHIPPED = Path(facts.__file__).parent / built_in.FOLDER
SUCCESSORS = Path(built_in.__file__).parent / "migrations" / "successors_of_0_2_0.csv.gz"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("facts", type=Path, metavar="FACTS")
    parser.add_argument("published", type=Path, metavar="PUBLISHED")
    parser.add_argument(
        "previous", type=Path, metavar="PREVIOUS", help="predictions/facts/cutoffs.csv of 0.2.0"
    )
    parser.add_argument("--verbose", action="store_true", help="list the links of the second look")
    options = parser.parse_args()
    logging.basicConfig(
        level=logging.INFO if options.verbose else logging.WARNING, format="%(message)s"
    )

    writer = Writer(SHIPPED)
    writer.majors(sources.read_csv(options.facts / "majors.csv"))  # first, as linking reads it
    universities = sources.universities(options.facts)
    national = sources.national_table(options.published)
    previous = reading.read_files([options.previous]).cutoffs
    transcribed = sources.exam_cutoffs(options.facts / "cutoffs.csv")
    # Later rows win. The two national lists are whole, so they outrank the scattered figures of the
    # same years.
    rows = [
        *sources.trades(options.facts),
        *transcribed,
        *national,
        *sources.history(options.published),
        *sources.other_methods(options.facts),
    ]
    rows_of, previous_of = grouped(rows, universities), grouped(previous, universities)
    fees_of = defaultdict(list)
    for fee in sources.read_csv(options.facts / "programme_fees.csv"):
        fees_of[sources.institution_of(fee["university_code"], fee["programme_code"])].append(fee)

    records, fees_left_out = {}, 0
    for code, own in rows_of.items():
        spellings = {
            university_key(row.university_name) for row in own if row.university_code == code
        }
        spellings.discard(university_key(universities[code].name))
        universities[code] = replace(universities[code], spellings=tuple(sorted(spellings - {""})))
        records[code], left_out = with_fees(
            records_of(universities[code], own, previous_of[code]), fees_of[code]
        )
        fees_left_out += left_out

    writer.institutions(sorted(universities.values(), key=best_known_first(records)))
    writer.programmes(dict(sorted(records.items())))
    writer.bands(sources.bands(options.facts))
    writer.sources()
    write_successors([*previous, *national], records)
    print(f"{len(universities)} institutions, {sum(map(len, records.values()))} programmes")
    print(f"Fee and quota rows that fit no single programme: {fees_left_out}")


def grouped(rows: Iterable[Cutoff], universities: dict[str, University]) -> dict[str, list[Cutoff]]:
    """By institution. A code that the list of institutions lacks stops the build."""
    found = defaultdict(list)
    for row in rows:
        code = sources.institution_of(row.university_code, row.programme_code)
        found[universities[code].code].append(row)
    return found


def best_known_first(
    records: dict[str, list[ProgrammeRecord]],
) -> Callable[[University], tuple[bool, bool, str]]:
    def order(university: University) -> tuple[bool, bool, str]:
        return (
            university.level != "university",
            university.code not in records,
            university_key(university.name),
        )

    return order


def write_successors(former: Sequence[Cutoff], records: dict[str, list[ProgrammeRecord]]) -> None:
    """For the migration: each row that 0.2.0 had, and the rows that now say the same."""
    by_key: dict[str, tuple[str, ProgrammeRecord]] = {}
    for code, own in records.items():
        for record in own:
            by_key |= dict.fromkeys(record.aliases, (code, record))
    lines, lost = set(), 0
    for row in former:
        if identity.key_of(row) not in by_key:
            lost += 1
            continue
        code, record = by_key[identity.key_of(row)]
        same = [new for new in record.rows if new.overlaps(row) and new.score == row.score]
        lines.add(f"{row.fingerprint},{code},{' '.join(new.fingerprint for new in same)}\n")
    SUCCESSORS.write_bytes(gzip.compress("".join(sorted(lines)).encode(), mtime=0))
    print(f"Of {len(former)} rows of 0.2.0, {lost} have no programme")


if __name__ == "__main__":
    main()
