"""The rows of a form's export: who says they sent each, when, and what they typed."""

import hashlib
import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from predictions.admissions import credentials, interests
from predictions.answers import timestamps
from predictions.answers.vocabulary import FormExport
from students import curriculum
from students.core.messages import InputError, Message, gettext_noop, locating
from students.grades.matching.rows import Identity
from students.grades.sheets import titles, values
from students.grades.sheets.identity import IdentityReader
from students.grades.sheets.reading import SheetRow
from students.names import fold, tidy
from students.tables import cells
from students.tables.grids import Cell, read_grids
from students.tables.headers import header_key
from students.tables.sections import find_tables, naming_formulas
from students.tables.table import Table, gathered

VOCABULARY = FormExport()
LONGEST_TEXT = 200
NO_SENDER = gettext_noop("This row names no student, and was left out.")
# Excel takes an answer such as "- BKA IT1" for a formula when it opens a CSV.
SPOILT = gettext_noop(
    "A spreadsheet has turned this answer into %(value)s, so the row was left out. "
    "Download the answers again, and upload them without opening the file."
)
NO_TIMES = gettext_noop(
    "No column gives the time of answering, so a lower row counts as the later answer."
)
# What students type into a question that does not apply to them.
NOTHING = re.compile(
    r"0|no|none|(k|ko|kh|khong|chua)( ?(co|thi|biet|ro|chon|chac|nghi ra|quyet dinh))?( (gi|a|ah))*"
)
_POLITE_OPENING = re.compile(r"^((da|em|e|hien tai|hien|van) )+")  # "Dạ em vẫn chưa biết"
_LIST_NUMBER = re.compile(r"^\W*(?:(?:nv|nguyện vọng) ?\d\d?\b|\d\d?[.):/](?!\d))?\W*", re.I)
_BETWEEN_WISHES = re.compile(r"[\r\n;]+|[ ,]+(?=nv ?\d\d?\b|\d\d?[.)] )", re.I)
_WISH_NUMBER = re.compile(r"(?:nguyenvong|nv)(?:so|thu)?(\d\d?)(?!\d)")


class FormRow(NamedTuple):
    where: Message
    fingerprint: str
    answered_at: datetime
    exam_year: int
    identity: Identity
    class_name: str
    # By topic: a list of texts for `wishes`, a dict of texts for `interests` and `outcome`, and
    # one text for the others. A question that was skipped is left out.
    typed: dict[str, Any]


@dataclass
class FormRows:
    rows: list[FormRow] = field(default_factory=list)
    problems: list[Message] = field(default_factory=list)


def read_export(
    data: bytes, now: datetime, options: Mapping[str, Any], mapping: Mapping[str, str]
) -> FormRows:
    """`options` may hold a person's `exam_year` and `date_order`. `now` is in the school's zone."""
    grids = read_grids(data)
    with naming_formulas(grids):
        found = find_tables(grids, VOCABULARY, mapping)
    export = FormRows(problems=[notice.located() for notice in found.notices])
    for stack in found.stacks:
        for table in stack:
            _read_table(table, now, options, export)
    return export


def _read_table(table: Table, now: datetime, options: Mapping[str, Any], export: FormRows) -> None:
    table.check_commas()
    used = [*table.index.values(), *table.indexes(*VOCABULARY.several)]
    export.problems += [notice.located() for notice in table.unused(used)]
    times = {}
    if "timestamp" in table.index:
        times = {number: row[table.index["timestamp"]] for number, row in table.rows.items()}
    else:
        export.problems.append(table.problem(Message(NO_TIMES)).located())
    order = timestamps.order_of(times, now, options.get("date_order") or "")
    identities = IdentityReader(table.grid.name, table.columns, table.rows)
    naming = next(meaning for meaning in VOCABULARY.naming if meaning in table.index)
    seen: Counter[str] = Counter()
    for number, row in table.rows.items():
        if broken := [index for index in used if row[index] in cells.ERRORS]:
            message = Message(SPOILT, {"value": row[broken[0]]})
            export.problems.append(table.problem(message, number, broken[0]).located())
            continue
        where, typed = table.where(number, naming), _typed(table, row)
        if not typed:
            continue
        identity = _identity(identities, number, row)
        if not (identity.full_name or identity.has_codes):
            export.problems.append(Message(NO_SENDER).at(where))
            continue
        try:
            with locating(table.where(number, "timestamp")):
                sent = timestamps.read(times[number], order, now) if times else None
        except InputError as error:
            export.problems.append(error.message)
            continue
        class_name = values.class_in(table.record(row).get("class_name", ""))
        exam_year = options.get("exam_year") or _cohort(class_name, sent or now, typed)
        digest = _digest(identity, class_name, sent, typed)
        seen[digest] += 1  # someone may answer one thing, then another, then the first again
        fingerprint = f"{digest}/{seen[digest]}"
        export.rows.append(
            FormRow(where, fingerprint, sent or now, exam_year, identity, class_name, typed)
        )
    export.problems += [problem.located() for problem in gathered(identities.problems)]


def _identity(identities: IdentityReader, number: int, row: list[Cell]) -> Identity:
    read = SheetRow(number)
    identities.fill(read, row, None)
    codes = [read.school_code, read.ministry_code, read.national_id]
    codes = [code if re.search(r"\d", code) else "" for code in codes]  # "em không nhớ"
    return Identity(read.full_name, str(read.birth_date or ""), *codes)


def _cohort(class_name: str, sent: datetime, typed: Mapping[str, Any]) -> int:
    """Whoever says where they went has sat the exam, which is over by July."""
    if "outcome" in typed:
        return sent.year if sent.month >= 7 else sent.year - 1
    return curriculum.next_exam_year(sent.date()) + 12 - (titles.grade_of(class_name) or 12)


def _typed(table: Table, row: list[Cell]) -> dict[str, Any]:
    texts = {}
    for meaning, cell in table.record(row).items():
        if text := _text(cell):
            texts[meaning] = text
    electives = filter(None, (_text(row[index]) for index in table.indexes("electives")))
    typed = {
        "wishes": _wishes(table, row),
        "electives": ", ".join(electives),
        "outcome": {name: texts[name] for name in ("destination", "enrolled_at") if name in texts},
        "interests": _likings(table.record(row)),
    }
    for name in ("intention", "named_scores", *credentials.NAMES):
        typed[name] = texts.get(name, "")
    return {topic: value for topic, value in typed.items() if value}


def _text(cell: Cell) -> str:
    text = unicodedata.normalize("NFKC", cells.content(cell))[:LONGEST_TEXT]
    words = " ".join(re.findall(r"[^\W_]+", fold(text)))
    return "" if not words or NOTHING.fullmatch(_POLITE_OPENING.sub("", words)) else text


def _likings(record: Mapping[str, Cell]) -> dict[str, str]:
    """Here "không" is an answer."""
    texts = {name: cells.content(record.get(name, "")) for name in interests.QUESTIONS}
    return {name: text[:LONGEST_TEXT] for name, text in texts.items() if text}


def _wishes(table: Table, row: list[Cell]) -> list[str]:
    """From one box with a wish on each line, or from numbered questions.

    "NV1 - Trường" and "NV1 - Ngành" are one wish.
    """
    numbered, listed = defaultdict(list), []
    for index in table.indexes("wishes"):
        if number := _WISH_NUMBER.search(header_key(table.headers[index].partition("(")[0])):
            numbered[int(number[1])].append(_text(row[index]))
        else:
            listed += _BETWEEN_WISHES.split(str(row[index])[:10_000])
    lines = [" ".join(numbered[number]) for number in sorted(numbered)] + listed
    return list(filter(None, (_text(_LIST_NUMBER.sub("", tidy(line))) for line in lines)))


def _digest(
    identity: Identity, class_name: str, sent: datetime | None, typed: Mapping[str, Any]
) -> str:
    """The same for a row in the form's workbook and in its CSV, which may lack the seconds."""
    minute = int(sent.timestamp() // 60) if sent else None
    content = json.dumps([identity.label, class_name, typed], sort_keys=True, ensure_ascii=False)
    return hashlib.sha256(f"{minute} {header_key(content)}".encode()).hexdigest()[:32]
