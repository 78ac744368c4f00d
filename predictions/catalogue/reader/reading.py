"""From files to cut-offs and certificate tables, with a report of the rows in doubt."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from pathlib import Path

from predictions.catalogue.directory import Directory
from predictions.catalogue.identity import listing_of
from predictions.catalogue.reader import national
from predictions.catalogue.reader.bands import read_bands
from predictions.catalogue.reader.context import TableContext, context_of, text_of
from predictions.catalogue.reader.findings import Findings, Place
from predictions.catalogue.reader.layout import score_columns
from predictions.catalogue.reader.rows import NO_SCORE, RowReader
from predictions.catalogue.reader.scales import classify, doubtful_30s
from predictions.catalogue.reader.vocabulary import CatalogueVocabulary, is_conversion_table
from predictions.catalogue.study_fields import major_in
from predictions.catalogue.types import Cutoff, University
from students.core.messages import InputError, gettext_noop, locating
from students.tables.grids import File, Grid, read_grids
from students.tables.sections import MISSING, NO_ROWS, Stack, find_tables, naming_formulas
from students.tables.table import Table

REPEATED = gettext_noop("It repeats an earlier row, and was left out.")
DRAGGED = gettext_noop(
    "The code counts up from the row above under the same name, so the first code is used."
)
CONFLICT = gettext_noop(
    "The same programme and combination has another cut-off in this file. The higher is used."
)
UNCLEAR_SCALE = gettext_noop(
    "The scale is unclear, so the cut-off is only listed, and no chance is worked out."
)
NOT_EXAM_SCORES = gettext_noop(
    "It is not a total of three exam papers, so it is only listed, and no chance is worked out."
)
NEEDS_A_FORMULA = gettext_noop(
    "It is a composite score, so it gets a chance only if the university's formula is known."
)
CONVERTED = gettext_noop(
    "It was converted to the common scale, so no student's own score is held against it."
)
DOUBTFUL_30 = gettext_noop(
    "It is taken as out of 30, as the file says, "
    "though a doubled subject or its neighbours suggest 40. Please check."
)
NO_COMBINATIONS = gettext_noop(
    "No combinations are given. Those of the nearest year are used, if there are any."
)
VOCABULARY = CatalogueVocabulary()

Placed = tuple[Place, Cutoff]


def read(
    files: Sequence[tuple[str, bytes]],
    answers: TableContext | None = None,
    known: Mapping[str, University] | None = None,
    mapping: Mapping[str, str] | None = None,
) -> Findings:
    """A file with nothing usable in it stops them all."""
    reading, directory = Findings(), Directory(known or {})
    json_files = {name: content for name, content in files if national.is_json(content)}
    with locating(", ".join(json_files)):
        json_tables = national.national_grids(json_files)
    for name, content in files:
        if name in json_files and name not in json_tables:
            continue  # it only names the universities of the other JSON file
        with locating(name):
            grids = [json_tables[name]] if name in json_tables else read_grids(content)
            columns = mapping if mapping and name not in json_tables else {}
            with naming_formulas(grids):
                _read_file(name, grids, answers or TableContext(), directory, columns, reading)
    return reading


def read_files(
    paths: Iterable[str | Path],
    answers: TableContext | None = None,
    known: Mapping[str, University] | None = None,
) -> Findings:
    return read([File.at(path) for path in paths], answers, known)


def _read_file(
    name: str,
    grids: list[Grid],
    answers: TableContext,
    directory: Directory,
    mapping: Mapping[str, str],
    reading: Findings,
) -> None:
    kept, skipped = len(reading.cutoffs) + len(reading.bands), len(reading.skipped)
    # Of two rows for one programme the later is used. A hidden sheet is likelier to be a draft, so
    # it is read first.
    found = find_tables(sorted(grids, key=lambda grid: not grid.hidden), VOCABULARY, mapping)
    reading.note(name, found.notices)
    for stack in found.stacks:
        _read_stack(stack, name, context_of(stack[0], name, answers, directory), directory, reading)
    if len(reading.cutoffs) + len(reading.bands) == kept:
        raise _nothing_usable(reading, skipped, list(chain(*found.stacks)))


def _nothing_usable(reading: Findings, skipped_before: int, tables: list[Table]) -> InputError:
    if len(reading.skipped) == skipped_before:
        return InputError(NO_ROWS)
    first = reading.skipped[skipped_before]
    if first.what.template == NO_SCORE and not any(map(score_columns, tables)):
        return InputError(MISSING, columns="Điểm chuẩn")
    return InputError(
        gettext_noop("No row can be used. Row %(row)s: %(what)s"),
        row=first.place.row,
        what=first.what,
    )


def _read_stack(
    stack: Stack, name: str, context: TableContext, directory: Directory, reading: Findings
) -> None:
    groups = defaultdict(list)
    reader = RowReader(reading, context, directory)
    for table in stack:
        if is_conversion_table(table):
            reader.context = read_bands(table, name, reader.context, directory, reading)
            continue
        for place, row in reader.read(table, name):
            groups[row.university_code, row.year].append((place, row))
    states_scales = any(map(_states_a_scale, stack))
    for group in groups.values():
        places, rows = zip(*_without_dragged_codes(group, reading), strict=True)
        unseen_40s = reader.context.some_on_40 and all((row.score or 0) <= 30 for row in rows)
        classified = classify(rows, must_be_stated=states_scales or unseen_40s)
        doubtful = doubtful_30s(classified)
        for place, row in _without_repeats(zip(places, classified, strict=True), reading):
            reading.cutoffs.append(row)
            doubt = DOUBTFUL_30 if row in doubtful and not _doubt(row) else _doubt(row)
            if doubt:
                reading.remark(place, doubt)


def _states_a_scale(table: Table) -> bool:
    for index in table.indexes("scale"):
        if any(text_of(row[index]) for row in table.rows.values()):
            return True
    return False


def _without_dragged_codes(rows: list[Placed], reading: Findings) -> Iterator[Placed]:
    """Dragging 7140201 down a programme's rows makes Excel count on: 7140202, 7140203."""
    yield rows[0]
    first_code = rows[0][1].programme_code
    for (_, above), (place, row) in pairwise(rows):
        if _counts_on(above, row):
            reading.remark(place, DRAGGED)
        else:
            first_code = row.programme_code
        yield place, row._replace(programme_code=first_code)


def _counts_on(above: Cutoff, row: Cutoff) -> bool:
    if row.programme_name != above.programme_name or not row.combinations:
        return False
    if not set(row.combinations).isdisjoint(above.combinations):
        return False
    major = major_in(above.programme_code)
    if not major or major != above.programme_code:
        return False
    return row.programme_code == str(int(major) + 1)


def _without_repeats(rows: Iterable[Placed], reading: Findings) -> Iterator[Placed]:
    """Where a programme's rows contradict each other, the highest comes last and so wins."""
    programmes: dict[object, dict[Cutoff, Place]] = defaultdict(dict)
    for place, row in rows:
        if programmes[listing_of(row), row.way_in].setdefault(row, place) != place:
            reading.remark(place, REPEATED)
    for places in programmes.values():
        clashes = _clashes(places)
        for row in clashes:
            reading.remark(places[row], CONFLICT)
        for row in sorted(places, key=lambda row: row.on_30) if clashes else places:
            yield places[row], row


def _clashes(rows: Iterable[Cutoff]) -> list[Cutoff]:
    """The rows that give a combination another score than an earlier row did."""
    scores: dict[str, float | None] = {}
    clashes = []
    for row in rows:
        for code in row.combinations or ("",):
            if scores.setdefault(code, row.score) != row.score:
                clashes.append(row)
                break
    return clashes


def _doubt(row: Cutoff) -> str:
    if row.score is None:
        return ""
    if row.method in ("talent", "other"):
        return NOT_EXAM_SCORES
    if row.method == "composite":
        return NEEDS_A_FORMULA
    if row.converted:
        return CONVERTED
    if not row.scale or (row.method == "exam" and not row.comparable):
        return UNCLEAR_SCALE
    return NO_COMBINATIONS if row.method == "exam" and not row.combinations else ""
