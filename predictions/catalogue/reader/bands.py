"""Tables that turn a language certificate into a mark or into bonus points."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from predictions.catalogue.directory import Directory
from predictions.catalogue.methods import CERTIFICATE_NAMES, CERTIFICATE_RANGES
from predictions.catalogue.reader.context import TableContext, text_of, year_of
from predictions.catalogue.reader.findings import Findings, Place, RowProblem
from predictions.catalogue.reader.vocabulary import COMMON_COLUMNS
from predictions.catalogue.spelling import words
from predictions.catalogue.types import Band
from students.core.messages import InputError, gettext_noop
from students.tables import cells
from students.tables.grids import Cell
from students.tables.headers import header_key
from students.tables.table import Table

_VSTEP_LEVELS = {"b1": 4, "bac 3": 4, "b2": 6, "bac 4": 6, "c1": 8.5, "bac 5": 8.5}


def read_bands(
    table: Table, file_name: str, context: TableContext, directory: Directory, reading: Findings
) -> TableContext:
    """Either a row for each band, or as published: a column for each certificate.

    Returns what holds below them.
    """
    above: dict[str, Cell] = {}
    table.check_commas()
    reading.note(file_name, table.unused(table.index.values()))
    for section in table.sections:
        for line in table.below_the_title(section.headings):
            context = context.under(line.text)
        for number, row in section.rows.items():
            record = table.record(row)
            merged = ["certificate"] + ([] if _university_given(record) else list(COMMON_COLUMNS))
            above = record | {
                key: above[key] for key in merged if key in above and not text_of(record[key])
            }
            try:
                reading.bands += list(_bands(above, context, directory))
            except InputError as error:
                reading.skipped.append(
                    RowProblem(Place(file_name, table.grid.name, number), error.message)
                )
    return context


def _university_given(record: Mapping[str, Cell]) -> bool:
    return any(text_of(record.get(key, "")) for key in ("university_code", "university_name"))


def _bands(
    record: Mapping[str, Cell], context: TableContext, directory: Directory
) -> Iterator[Band]:
    text = {meaning: text_of(cell) for meaning, cell in record.items()}.get
    name = text("university_name", "") if _university_given(record) else context.university
    university = directory.identify(text("university_code", ""), name, "")
    if university.code not in directory.known:
        template = gettext_noop(
            "“%(name)s” is not in the catalogue. Add its programmes first, or give its code."
        )
        raise InputError(template, name=university.name or university.code)
    # These tables are announced the autumn before.
    year = year_of(record.get("year", ""), context, ahead=1)
    mark, bonus = _points(text("mark", ""), 10), _points(text("bonus", ""), 3)
    minimums = {code: text(code, "") for code in CERTIFICATE_NAMES if text(code)}
    if text("minimum"):
        minimums[_certificate(text("certificate", ""))] = text("minimum", "")
    if not minimums or (mark is None and bonus is None):
        raise InputError(
            gettext_noop("It needs a certificate score, and a converted mark or bonus points.")
        )
    for code, minimum in minimums.items():
        yield Band(
            year,
            university.code,
            code,
            _minimum(code, minimum),
            mark,
            bonus,
            text("source") or context.source,
        )


def _certificate(text: str) -> str:
    for code in CERTIFICATE_NAMES:
        if header_key(text).startswith(header_key(code)):
            return code
    template = gettext_noop("“%(value)s” is not one of these certificates: %(known)s.")
    raise InputError(
        template, value=cells.excerpt(text), known=", ".join(CERTIFICATE_NAMES.values())
    )


def _minimum(code: str, text: str) -> float:
    """The lower end of "6.5", "46 - 59" or "từ 7,0 trở lên"."""
    text = unicodedata.normalize("NFKC", text)
    level = _VSTEP_LEVELS.get(words(text)) if code == "vstep" else None
    numbers = re.findall(r"\d+(?:[.,]\d+)?", "" if re.search("<|dưới|/", text.lower()) else text)
    minimum = level or (numbers and cells.number(numbers[0]))
    lowest, highest = CERTIFICATE_RANGES[code]
    if not minimum or not lowest <= minimum <= highest:
        template = gettext_noop("“%(value)s” is not a lowest score in %(certificate)s.")
        raise InputError(template, value=cells.excerpt(text), certificate=CERTIFICATE_NAMES[code])
    return minimum


def _points(text: str, top: float) -> float | None:
    points = cells.number(text.removesuffix("điểm"))
    if points is not None and not 0 <= points <= top:
        raise InputError(
            gettext_noop("“%(value)s” is not between 0 and %(top)s."),
            value=cells.excerpt(text),
            top=top,
        )
    return points
