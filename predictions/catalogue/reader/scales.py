"""What kind of score a cut-off is: its scale, and whether it is a total of exam papers.

In doubt it is left unclear, never taken for a total of three exam papers.
"""

import re
from collections.abc import Sequence

from predictions.catalogue.identity import is_police
from predictions.catalogue.methods import TEST_SCALES
from predictions.catalogue.reader.context import text_of
from predictions.catalogue.reader.remarks import Remarks, method_in, method_in_name, remarks_in
from predictions.catalogue.spelling import is_language_major
from predictions.catalogue.subjects import combinations_in, is_talent_combination
from predictions.catalogue.types import Cutoff
from students.core.messages import InputError, gettext_noop
from students.tables import cells
from students.tables.grids import Cell

LOWEST_TOTAL = 10  # anything lower is one paper's mark, or an average
OVERFLOW = 32  # converting between combinations has pushed 30-point cut-offs up to here
# Police schools count their own test for 60%, whether or not a listing says so.
POLICE_TEST_SINCE = 2022


def classify(rows: Sequence[Cutoff], must_be_stated: bool) -> list[Cutoff]:
    """Settle the method, scale and weights of one university's rows of one year.

    With `must_be_stated`, no scale is inferred: a blank in a scale column means that its author did
    not know.
    """
    rows = [_with_method(row) for row in rows]
    table = _Table(rows)
    return [row._replace(scale=_scale(row, table, must_be_stated)) for row in rows]


def doubtful_30s(rows: Sequence[Cutoff]) -> set[Cutoff]:
    """Classified rows that are out of 30 only on the word of the file's scale column."""
    table = _Table(rows)
    return {
        row
        for row in rows
        if row.scale == 30 and not (_remarks(row).scale or _inferred_scale(row, table))
    }


def _remarks(row: Cutoff) -> Remarks:
    """A name may speak of the scale too: "Ngôn ngữ Anh (hệ số 2)", "(thang 40)"."""
    if re.search("[024]", row.programme_name):
        return remarks_in(f"{row.note}; {row.programme_name}")
    return remarks_in(row.note)


def _with_method(row: Cutoff) -> Cutoff:
    return row._replace(method=_method(row), doubled=row.doubled or _remarks(row).doubled)


def _method(row: Cutoff) -> str:
    """A note on the row outranks a title that calls the whole table exam cut-offs."""
    stated = "" if row.method == "exam" else row.method
    method = stated or method_in(row.note) or method_in_name(row.programme_name)
    score, scale = row.score or 0, row.scale or _remarks(row).scale
    if method == "aptitude" or (not method and scale in (150, 1200)):
        return _test_with(score, scale)
    if method:
        return method
    if score > 40 or (scale or 0) > 40:
        return "composite"
    if row.year >= POLICE_TEST_SINCE and is_police(row.university_name):
        return "composite"
    # Where some combinations have the talent paper, the note is about those alone.
    if _remarks(row).talent and not any(map(is_talent_combination, row.combinations)):
        return "talent"
    return "exam"


def _test_with(score: float, scale: int | None) -> str:
    """Which aptitude test a bare "ĐGNL" means, by the size of its score."""
    if 300 < score <= 1200:
        return "vact"
    return "hsa" if 40 < score <= 150 and scale != 100 else "other"


class _Table:
    """What a university's other cut-offs tell about one whose scale nobody stated."""

    def __init__(self, rows: Sequence[Cutoff]) -> None:
        totals = [
            row
            for row in rows
            if row.method in ("exam", "talent", "transcript") and 0 < (row.score or 0) <= 40
        ]
        scores = [row.score or 0 for row in totals]
        self.stops_near_30 = max(scores, default=0) <= OVERFLOW
        mostly_within = len(scores) >= 10 and 3 * sum(score > 30 for score in scores) <= len(scores)
        self.overflows = (
            self.stops_near_30 and mostly_within and any(28 <= score <= 30 for score in scores)
        )
        high = [row for row in totals if (row.score or 0) > 30 and not self.overflowed(row)]
        unexplained = [row for row in high if not _explains_40(row)]
        self.has_40 = bool(high)
        self.languages_on_40 = any(is_language_major(row.programme_name) for row in unexplained)
        on_40 = [row for row in totals if (row.score or 0) > 30 or _remarks(row).multiplied]
        nearly_all_on_40 = self.has_40 and len(on_40) > 0.75 * len(totals)
        has_unusual_40 = not all(map(_commonly_on_40, unexplained))
        self.any_may_be_40 = nearly_all_on_40 or has_unusual_40

    def overflowed(self, row: Cutoff) -> bool:
        return self.overflows and (row.score or 0) > 30 and not _explains_40(row)

    def may_be_40(self, row: Cutoff) -> bool:
        language = self.languages_on_40 and is_language_major(row.programme_name)
        return self.any_may_be_40 or language or (self.has_40 and bool(row.doubled))


def _explains_40(row: Cutoff) -> bool:
    remarks = _remarks(row)
    return bool(remarks.scale or remarks.multiplied or row.doubled)


def _commonly_on_40(row: Cutoff) -> bool:
    talent = bool(row.combinations) and all(map(is_talent_combination, row.combinations))
    return talent or is_language_major(row.programme_name)


def _scale(row: Cutoff, table: _Table, must_be_stated: bool) -> int | None:
    noted = _remarks(row).scale
    stated = row.scale or noted
    if row.score is None or (noted and noted != stated) or (stated and row.score > stated):
        return None
    if row.method in TEST_SCALES:
        full = TEST_SCALES[row.method]
        # Lower ones were converted to 30 points.
        return stated or (full if 30 < row.score <= full else None)
    if row.method in ("composite", "other"):
        return stated
    if row.score < LOWEST_TOTAL:
        return stated if stated == 10 else None
    if table.overflowed(row):
        return None
    return stated or (None if must_be_stated else _inferred_scale(row, table))


def _inferred_scale(row: Cutoff, table: _Table) -> int | None:
    score = row.score or 0
    if score > 30:
        may_overflow = table.stops_near_30 and not (_explains_40(row) or _commonly_on_40(row))
        return None if score > 40 or may_overflow else 40
    return None if _remarks(row).multiplied or table.may_be_40(row) else 30


HIGHEST_SCORE = 1600  # the SAT's; above it a decimal sign was lost
IMPOSSIBLE_SCORE = gettext_noop("%(value)s cannot be a cut-off.")

_ANNOTATED = re.compile(
    r"(\d+(?:[.,]\d+)?) ?(\*+|\((?!.*\)\W*\d).*|đ|điểm|/ ?(?:30|40|100|150|1200))"
)
_TOTAL = r"(?P<score>\d\d(?:[.,]\d\d?)?)"
_CODES = r"(?P<codes>[A-Z]\d\d(?:[,; ]+[A-Z]\d\d){0,40})"
_PAIRS = (re.compile(rf"{_CODES} ?[:=] ?{_TOTAL}"), re.compile(rf"{_TOTAL} ?\({_CODES}\)"))


def by_combination(cell: Cell, combinations: Cell) -> list[tuple[tuple[str, ...], str]]:
    """The combinations and the score of each cut-off, in a cell that holds several.

    The cell may read "A00: 23,5; D01: 22" or "23,5 (A00) 22 (D01)", or have a score for each of the
    row's codes.
    """
    text = text_of(cell)
    for pair in _PAIRS:
        if pair.match(text) and not pair.sub("", text).strip(",;. "):
            return [
                (combinations_in(found["codes"]).codes, found["score"])
                for found in pair.finditer(text)
            ]
    scores, codes = text.replace(";", " ").split(), combinations_in(text_of(combinations)).codes
    in_step = len(scores) == len(codes) > 1 and all(re.fullmatch(_TOTAL, score) for score in scores)
    return [((code,), score) for code, score in zip(codes, scores, strict=True)] if in_step else []


def score_in(cell: Cell) -> tuple[float | None, str]:
    """The number, and what "33,5 (thang 40)" or "33,5/40" adds to it."""
    text = text_of(cell)
    annotated = _ANNOTATED.fullmatch(text)
    number, aside = annotated.groups() if annotated else (text, "")
    has_thousands = re.fullmatch(r"1[.,][0-2]\d\d", text)  # a V-ACT score such as 1.050
    score = cells.whole_number(text) if has_thousands else cells.number(number)
    if score is not None and not 0 < round(score, 2) <= HIGHEST_SCORE:
        raise InputError(IMPOSSIBLE_SCORE, value=cells.excerpt(cell))
    if aside.startswith("/"):
        aside = f"Thang {aside[1:]}"
    elif not aside.startswith("("):  # an asterisk, or the word "điểm"
        aside = ""
    return None if score is None else round(float(score), 3), aside.strip("()")


def scale_in(text: str) -> int | None:
    if not text or text == "?":
        return None
    found = re.fullmatch(r"\D*([1-9]\d{1,3})(?:[.,]0+)?\D*", text)
    if not found:
        raise InputError(
            gettext_noop("“%(value)s” is not a scale, such as 30 or 40."), value=cells.excerpt(text)
        )
    return int(found[1])
