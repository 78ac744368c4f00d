"""An upload's outcomes, put into words and figures for the person who must approve them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from typing import Any

from students import curriculum
from students.core.messages import Message, gettext_noop
from students.curriculum import period_order
from students.grades.batch import FileSheet, UploadedFiles
from students.grades.change_list import COLUMNS, Lines
from students.grades.matching.outcomes import (
    Basis,
    KeptValue,
    OutcomeKind,
    OutcomeReason,
    RowOutcome,
)
from students.grades.matching.rows import Row
from students.grades.sheets.reading import IGNORED, SOURCE_NAMES, GradeColumn, Problem
from students.grades.sheets.titles import stated
from students.grades.wording import field_name, value_in_words
from students.periods import Period
from students.uploads.importers import Plan

MOST_SHEETS_LISTED = 30
NEW_STUDENTS = gettext_noop("New students")
CLEARED = gettext_noop("Rows in doubt now corrected")
_LEFT_OUT = Message(gettext_noop("Left out, as you asked."))
_TWINS = Message(
    gettext_noop("An earlier row has the same name and marks. They are taken as two students.")
)


def describe(
    batch: UploadedFiles,
    outcomes: Sequence[RowOutcome],
    cleared: int,
    store: Callable[[], Any] | None,
) -> Plan:
    """`cleared` rows in doubt are replaced by their corrected versions."""
    by_sheet = _by_sheet(outcomes)
    problems = [
        error.at(batch.readings[number].file_name) for number, error in batch.errors.items()
    ]
    found = problems_of(batch, outcomes)
    problems += [problem.located().at(part.source.file) for part, problem in found]
    flawed = {part.source.file_number for part, _ in found}
    files = [
        _file_summary(batch, number, by_sheet) | {"has_problems": number in flawed}
        for number in range(len(batch.readings))
    ]
    counts = _counts(outcomes) | ({CLEARED: cleared} if cleared else {})
    lines = Lines(outcomes)
    detail = {
        "files": files,
        "lists_sheets": len(batch.sheets) <= MOST_SHEETS_LISTED,
        "held": counts[OutcomeKind.HELD.value],
        "changes_first": lines.change_stored_values,
    }
    return Plan(store, counts, problems, COLUMNS, lines, detail, lines.checksum)


def problems_of(
    batch: UploadedFiles, outcomes: Sequence[RowOutcome]
) -> list[tuple[FileSheet, Problem]]:
    """The reader's problems, and a note on each row that is not simply stored."""
    by_sheet = _by_sheet(outcomes)
    found = []
    for part in batch.sheets:
        if not part.is_left_out:
            problems = part.sheet.all_problems()
            problems += _row_problems(part, by_sheet[part.source.number])
            problems.sort(key=lambda problem: problem.row)
            found += [(part, problem) for problem in problems]
    return found


def _row_problems(part: FileSheet, outcomes: Sequence[RowOutcome]) -> Iterator[Problem]:
    newcomers: dict[str, Row] = {}
    for outcome in outcomes:
        row, notes = outcome.row, list(map(_why_kept, outcome.kept))
        if (
            isinstance(outcome.why, OutcomeReason)
            and outcome.why is not OutcomeReason.DOUBTFUL_CELL
        ):
            notes.append(Message(outcome.why.value))
        elif outcome.why is Basis.NEWCOMER:
            first = newcomers.setdefault(row.name, row)
            if first is not row and (first.identity, first.marks) == (row.identity, row.marks):
                notes.append(_TWINS)
        for note in notes:
            name = row.identity.full_name
            yield Problem(
                part.sheet.name, row.line, part.name_column, note.at(name) if name else note
            )


def _why_kept(kept: KeptValue) -> Message:
    _, key, stored, offered = kept.refused
    if not kept.was_typed:
        template = gettext_noop("%(item)s is %(offered)s here, but the stored %(stored)s stays.")
    elif value_in_words(key, stored) is None:
        template = gettext_noop("%(item)s (%(offered)s) was deleted by hand, and stays deleted.")
    else:
        template = gettext_noop(
            "%(item)s is %(offered)s here, but was corrected by hand to %(stored)s, and stays so."
        )
    values = {"offered": value_in_words(key, offered), "stored": value_in_words(key, stored)}
    shown = {name: "–" if value is None else value for name, value in values.items()}
    return Message(template, {"item": field_name(key), **shown})


def _by_sheet(outcomes: Sequence[RowOutcome]) -> dict[int, list[RowOutcome]]:
    by_sheet = defaultdict(list)
    for outcome in outcomes:
        by_sheet[outcome.row.source.number].append(outcome)
    return by_sheet


def _counts(outcomes: Sequence[RowOutcome]) -> dict[str, int]:
    kinds = [outcome.kind for outcome in outcomes]
    counts = {
        kind.value: kinds.count(kind)
        for kind in OutcomeKind
        if kind is not OutcomeKind.SKIPPED or kind in kinds
    }
    return {NEW_STUDENTS: sum(outcome.why is Basis.NEWCOMER for outcome in outcomes)} | counts


def _file_summary(
    batch: UploadedFiles, number: int, by_sheet: dict[int, list[RowOutcome]]
) -> dict[str, Any]:
    parts = [part for part in batch.sheets if part.source.file_number == number]
    outcomes: list[RowOutcome] = []
    columns: dict[str, GradeColumn] = {}
    suggested: dict[str, Any] = {}
    for part in reversed(parts):  # so that the first sheet has the last word
        outcomes += by_sheet[part.source.number]
        columns |= {column.key: column for column in part.sheet.columns}
        suggested |= stated(part.sheet.suggested)
    in_order = sorted(columns.values(), key=lambda column: column.index)
    return _summary(parts, outcomes) | {
        "number": number,
        "name": batch.readings[number].file_name,
        "error": batch.errors.get(number),
        "suggested": suggested,
        "instructions": batch.instructions[number],
        "columns": [asdict(column) | {"letter": column.letter} for column in in_order],
        "sheets": [_sheet_summary(part, by_sheet[part.source.number]) for part in parts],
    }


def _sheet_summary(part: FileSheet, outcomes: Sequence[RowOutcome]) -> dict[str, Any]:
    sheet = part.sheet
    by_name = [each.row.identity.full_name for each in outcomes if each.why is Basis.NAME]
    return _summary([part], outcomes) | {
        "key": sheet.key,
        "name": sheet.name,
        "class_name": sheet.facts.class_name,
        "skipped": _LEFT_OUT if part.is_left_out else sheet.skipped,
        "by_name": by_name[:60],
        "by_name_count": len(by_name),
    }


def _summary(parts: Sequence[FileSheet], outcomes: Sequence[RowOutcome]) -> dict[str, Any]:
    """What a file and a sheet both show."""
    unknown: list[str] = []
    ignored: list[str] = []
    meanings: set[str | None] = set()
    sources: set[str] = set()
    for part in parts:
        unknown += part.unknown
        if part.sheet.rows and not part.is_left_out:
            columns = part.sheet.columns
            meanings |= {part.sheet.facts.subject, *(column.meaning for column in columns)}
            ignored += [each.header or each.letter for each in columns if each.meaning == IGNORED]
            sources.update(part.sheet.sources.values())
    slots = set(chain.from_iterable(outcome.row.marks for outcome in outcomes))
    kinds = [outcome.kind for outcome in outcomes]
    bases = [outcome.why for outcome in outcomes]
    return {
        "years": sorted({outcome.row.exam_year for outcome in outcomes}),
        "periods": [Period(*slot).message for slot in sorted(slots, key=period_order)],
        "sources": [name for source, name in SOURCE_NAMES.items() if source in sources],
        "unknown": list(dict.fromkeys(unknown)),
        "subjects": [subject for subject in curriculum.SUBJECT_NAMES if subject in meanings],
        "ignored": list(dict.fromkeys(ignored)),
        "counts": {kind.name: kinds.count(kind) for kind in OutcomeKind},
        "bases": [
            {"label": basis.value, "count": bases.count(basis)} for basis in Basis if basis in bases
        ],
    }
