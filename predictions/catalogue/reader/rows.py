"""The rows of a cut-off table, one at a time."""

import re
from collections.abc import Iterator, Mapping

from predictions.catalogue import identity
from predictions.catalogue.directory import Directory
from predictions.catalogue.methods import METHOD_NAMES
from predictions.catalogue.reader.context import TableContext, text_of, year_of
from predictions.catalogue.reader.findings import Findings, Place, RowProblem
from predictions.catalogue.reader.layout import ScoreColumn, own_columns, score_columns
from predictions.catalogue.reader.remarks import method_named, remarks_in
from predictions.catalogue.reader.scales import by_combination, scale_in, score_in
from predictions.catalogue.reader.vocabulary import heading_in
from predictions.catalogue.spelling import words
from predictions.catalogue.subjects import TALENT, combinations_in, doubled_in
from predictions.catalogue.types import Cutoff
from students.core.messages import InputError, Message, gettext_noop
from students.tables import cells
from students.tables.grids import Cell
from students.tables.lines import Kind, Line
from students.tables.table import Table, listed

NO_SCORE = gettext_noop("It has no cut-off.")
NO_PROGRAMME = gettext_noop("It names no programme.")
SPLIT_SCORE = gettext_noop(
    "“%(value)s” seems to have been split at its comma. Write it with a decimal point."
)
SWAPPED = gettext_noop("The code and the name were in each other's columns, and were swapped back.")
NAMELESS = gettext_noop("The programme has a code but no name.")
NO_CODE = gettext_noop("The programme has no code, so it is recognised by its name alone.")
UNREAD = gettext_noop("Part of the combinations could not be read, such as “%(value)s”.")
METHOD_IN_DOUBT = gettext_noop(
    "The title names no method, though a line beside it mentions one: %(method)s. "
    "State the method when importing."
)
UNKNOWN_METHOD = gettext_noop("The method “%(value)s” is not known, so the cut-off is only listed.")

_PROGRAMME = ("programme_code", "programme_name")
_UNIVERSITY = ("university_code", "university_name")
_TELLS_ROWS_APART = ("combinations", "method", "note", "sex", "campus", "year")
_LOOKS_LIKE_A_CODE = re.compile(r"(?=.*\d)[A-Z0-9][A-Za-z0-9_.-]*")
_NUMBERING = re.compile(r"^(?:[IVX]+|[A-Z]|\d+)[.)/] ?")

Cells = Mapping[str, Cell]
Scores = list[tuple[ScoreColumn, Cell]]


class RowReader:
    """Carries down what merged cells and section headings leave blank."""

    def __init__(self, reading: Findings, context: TableContext, directory: Directory) -> None:
        self.reading, self.context, self.directory = reading, context, directory
        self._section = ""
        self._above: dict[str, Cell] = {}
        self._scores_above: Scores = []

    def read(self, table: Table, file_name: str) -> Iterator[tuple[Place, Cutoff]]:
        columns, self._above = score_columns(table), {}
        positions = [column.position for column in columns] or [0]
        own = own_columns(table, positions)
        used = set(positions)
        for chosen in own.values():
            used.update(*chosen.values())
        self.reading.note(file_name, table.unused(used))
        first = own[positions[0]]
        # Where a later score has, say, its own "Tổ hợp" column beside it.
        moved = {}
        for position, chosen in own.items():
            moved[position] = {name: run for name, run in chosen.items() if run != first[name]}
        for section in table.sections:
            self._pass(table.below_the_title(section.lines))
            for number, row in section.rows.items():
                place = Place(file_name, table.grid.name, number)
                record, scores = self._completed(_record_in(row, first), _scores_in(row, columns))
                without_a_score = [(ScoreColumn(0), "", record)]
                for column, cell, said in (
                    _one_by_one(scores, record, row, moved) or without_a_score
                ):
                    try:
                        _check_decimal_comma(table, row, column.position)
                        yield place, self._cutoff(place, said, column, cell)
                    except InputError as error:
                        self.reading.skipped.append(RowProblem(place, error.message))
        self._pass(table.footer)

    def _pass(self, lines: list[Line]) -> None:
        """A heading holds for the rows below it. A note may cast doubt on the scale."""
        for line in lines:
            if line.kind is Kind.HEADING:
                heading = _NUMBERING.sub("", heading_in(line) or line.text)
                self.context = self.context.under(heading)
                self._section, self._above = identity.full_name("", heading).strip(" ()"), {}
            elif line.kind is Kind.NOTE:
                self.context = self.context.with_scale_from(line.text)

    def _cutoff(self, place: Place, record: Cells, column: ScoreColumn, cell: Cell) -> Cutoff:
        text = {meaning: text_of(value) for meaning, value in record.items()}.get
        context = self.context
        typed_code = cells.code(record.get("programme_code", ""))[:60]
        code, name = self._programme(place, typed_code, text("programme_name", ""))
        university = self.directory.identify(
            text("university_code", ""),
            text("university_name") or ("" if text("university_code") else context.university),
            text("province") or context.province,
        )
        if clash := self.directory.clash(university):
            self.reading.remark(place, clash.template, **clash.values)
        score, aside = score_in(cell)
        note = self._note(record, column, aside)
        level = identity.level_of(code, text("level", ""), name, note, university.name)
        if score is None and level == "university":
            raise InputError(NO_SCORE)
        combinations, needs_talent = self._combinations(place, text("combinations", ""))
        method = column.method or self._method(place, text("method", "")) or context.method
        if not method and context.method_hint:
            hint = context.method_hint if context.method_hint in METHOD_NAMES else "other"
            raise InputError(
                METHOD_IN_DOUBT, method=Message(METHOD_NAMES[hint]), likely_method=hint
            )
        # A note that speaks of a scale ("thang 40") outranks the table's title.
        scale_of_table = None if "thang" in words(note) else context.scale
        return Cutoff(
            year=year_of(str(column.year or "") or record.get("year", ""), context),
            university_code=university.code,
            university_name=university.name,
            province=university.province,
            programme_code=code,
            programme_name=name,
            level=level,
            method="talent" if needs_talent and method in ("", "exam") else method,
            combinations=column.combinations or combinations,
            score=score,
            scale=scale_in(text("scale", "")) or column.scale or scale_of_table,
            doubled=doubled_in(words(text("doubled", ""))),
            note=note,
            source=text("source") or context.source,
        )

    def _completed(self, record: dict[str, Cell], scores: Scores) -> tuple[dict[str, Cell], Scores]:
        given = {meaning for meaning, cell in record.items() if text_of(cell)}
        inherited = [] if given.intersection(_UNIVERSITY) else [*_UNIVERSITY, "province", "year"]
        # A score with nothing to tell it from the row above is most likely a total.
        if given.isdisjoint(_PROGRAMME) and not given.isdisjoint(_TELLS_ROWS_APART):
            inherited += [*_PROGRAMME, "level", "scale"]
            scores = scores or (self._scores_above if "combinations" in given else [])
        for meaning in inherited:
            if meaning in self._above and meaning not in given:
                record[meaning] = self._above[meaning]
        self._above, self._scores_above = record, scores
        return record, scores

    def _programme(self, place: Place, code: str, name: str) -> tuple[str, str]:
        if (
            _LOOKS_LIKE_A_CODE.fullmatch(name)
            and code
            and not _LOOKS_LIKE_A_CODE.match(code.replace(" ", "|"))
        ):
            self.reading.remark(place, SWAPPED)
            return name, code
        if not words(code + name):
            raise InputError(NO_PROGRAMME)
        if not name or (_LOOKS_LIKE_A_CODE.fullmatch(name) and code in ("", name)):
            self.reading.remark(place, NAMELESS)
            return code or name, code or name
        if not code:
            self.reading.remark(place, NO_CODE)
        return code, name

    def _note(self, record: Cells, column: ScoreColumn, aside: str) -> str:
        """Everything that qualifies the cut-off, wherever the table put it."""
        sex, campus, subjects, note = (
            text_of(record.get(key, "")) for key in ("sex", "campus", "combinations", "note")
        )
        campus = campus and f"Cơ sở {campus.removeprefix('Cơ sở ')}"
        doubling = subjects if remarks_in(subjects).multiplied else ""
        return "; ".join(
            filter(None, [sex, column.note, campus, self._section, doubling, note, aside])
        )

    def _method(self, place: Place, text: str) -> str:
        if text and not method_named(text):
            self.reading.remark(place, UNKNOWN_METHOD, value=cells.excerpt(text))
        return text and (method_named(text) or "other")

    def _combinations(self, place: Place, text: str) -> tuple[tuple[str, ...], bool]:
        codes, unread = combinations_in(text)
        if unread:
            self.reading.remark(place, UNREAD, value=cells.excerpt(unread))
        return codes, not codes and bool(TALENT.search(words(unread)))


def _record_in(row: list[Cell], columns: Mapping[str, list[int]]) -> dict[str, Cell]:
    record = {}
    for meaning, run in columns.items():
        record[meaning] = row[run[0]] if len(run) == 1 else listed(row, run)
    return record


def _scores_in(row: list[Cell], columns: list[ScoreColumn]) -> Scores:
    return [(column, row[column.position]) for column in columns if text_of(row[column.position])]


def _one_by_one(
    scores: Scores, record: Cells, row: list[Cell], moved: Mapping[int, Mapping[str, list[int]]]
) -> list[tuple[ScoreColumn, Cell, Cells]]:
    """Each score with what the row says of it.

    A cell with one for each combination counts as that many columns.
    """
    single: list[tuple[ScoreColumn, Cell, Cells]] = []
    for column, cell in scores:
        said = dict(record)
        for meaning, run in moved[column.position].items():
            said[meaning] = listed(row, run)
        parts = by_combination(cell, said.get("combinations", ""))
        each = [(column._replace(combinations=codes), score, said) for codes, score in parts]
        single += each or [(column, cell, said)]
    return single


def _check_decimal_comma(table: Table, row: list[Cell], position: int) -> None:
    """Unquoted in a CSV file, 24,5 becomes two cells, and the row sticks out past the header."""
    last = len(row) - 1
    if table.grid.name or table.headers.get(last) or position == last:
        return
    if table.headers.get(position + 1) and position + 1 != table.index.get("note"):
        return
    if re.fullmatch(r"\d\d,\d\d?", typed := f"{row[position]},{row[position + 1]}"):
        raise InputError(SPLIT_SCORE, value=typed)
