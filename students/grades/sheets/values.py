"""What one cell of a grade file holds.

Marks repeat endlessly, so each spelling is worked out once.
"""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from students.core.messages import InputError, gettext_noop
from students.grades.sheets import words
from students.grades.sheets.titles import class_name
from students.tables import cells
from students.tables.grids import Cell
from students.tables.headers import BRACKETS, header_key

RENUMBERED_GROUPS_YEAR = 2026  # group 04 moved from the first tier of priority to the second

_HUNDREDTHS = re.compile(r"0\d{3}|1000", re.ASCII)  # a database writes 6.5 as 0650
_UNIT = re.compile(r"(?<=\d) ?(đ|điểm|/10)$", re.IGNORECASE)
_RESULT_VALUE = re.compile(r"\s*(-?[.,]?\d[^\s;|]*?(?=[,.]?(?:[\s;|]|$)|,[^\W\d])|)[\s;|,.-]*")
_NOT_SUBJECTS = frozenset("khtn khxh tong tongdiem".split())


@lru_cache(maxsize=8192)
def mark(cell: Cell) -> float | None:
    """None for a blank, a pass or fail, an exemption or an absence."""
    if isinstance(cell, date):
        raise InputError(
            gettext_noop("Excel has turned this mark into a date, %(value)s."),
            value=cells.text(cell),
        )
    typed = _UNIT.sub("", cells.text(cell))
    if typed in cells.ERRORS:
        raise InputError(
            gettext_noop("The cell holds the error %(value)s, so it gives no mark."), value=typed
        )
    if not typed.strip("-–—_./* ") or header_key(typed) in words.NO_MARK:
        return None
    is_in_hundredths = isinstance(cell, str) and _HUNDREDTHS.fullmatch(typed)
    value = int(typed) / 100 if is_in_hundredths else cells.number(typed)
    if value is not None and not 0 <= round(value, 4) <= 10:
        raise InputError(
            gettext_noop("%(value)s is not a mark from 0 to 10."), value=cells.excerpt(cell)
        )
    return value and round(value, 4)


def is_absence(cell: Cell) -> bool:
    return isinstance(cell, str) and header_key(cell) in words.ABSENCES


@lru_cache(maxsize=8192)
def is_zero(cell: Cell) -> bool:
    return is_mark(cell) and mark(cell) == 0


@lru_cache(maxsize=8192)
def is_mark(cell: Cell) -> bool:
    try:
        return mark(cell) is not None
    except InputError:
        return False


def likely_mark(cell: Cell) -> float | None:
    """What the typist probably meant: 8.4 for 84, and 8.5 for 8 May.

    Only ever offered, never stored.
    """
    if isinstance(cell, date):
        value = float(f"{cell.day}.{cell.month}")
        return value if value <= 10 else None
    match = re.fullmatch(r"\D{0,3}?(?<!-)(10|\d)[.,;' ]*(\d{0,2})\D*", cells.text(cell), re.ASCII)
    return value if match and (value := float(f"{match[1]}.{match[2]}")) <= 10 else None


def results(cell: Cell) -> Iterator[tuple[str, str]]:
    """The labels and values in "Toán: 3.00   Ngữ văn: 5.50"."""
    label, *pieces = re.split("[:=]", cells.text(cell)[:1000].replace("_", " "))
    for piece in pieces:  # each holds a value and then the next label
        match = _RESULT_VALUE.match(piece)
        value, following = (match[1], piece[match.end() :]) if match else ("", piece)
        if not value:
            value, following = _split_off_remark(following)
        if header_key(label) not in _NOT_SUBJECTS:
            yield label.strip(), value
        label = following


def _split_off_remark(text: str) -> tuple[str, str]:
    """The remark "vắng thi" and the next label "Hóa", out of "vắng thi Hóa"."""
    parts = text.split()
    skipped = next(
        (count for count in (2, 1) if header_key("".join(parts[:count])) in words.NO_MARK), 0
    )
    return " ".join(parts[:skipped]), " ".join(parts[skipped:])


def has_results(cell: Cell) -> bool:
    return isinstance(cell, str) and any(
        header_key(label) in words.SUBJECTS for label, _ in results(cell)
    )


def subject(cell: Cell) -> str | None:
    return words.SUBJECTS.get(_key(cell))


@lru_cache(maxsize=256)
def rating(cell: Cell) -> str:
    return words.RATINGS.get(_key(cell).removeprefix("loai").removeprefix("muc"), "")


@lru_cache(maxsize=256)
def language(cell: Cell) -> str:
    key = _key(cell)
    code = key[:2] if key.startswith("n") else ""  # "N1 - Tiếng Anh"
    return words.LANGUAGES.get(key) or words.LANGUAGES.get(code, "")


@lru_cache(maxsize=256)
def region(cell: Cell) -> str:
    return words.REGIONS.get(_key(cell).replace("khuvuc", "").replace("nongthon", "nt"), "")


@lru_cache(maxsize=256)
def priority_group(cell: Cell, exam_year: int | None) -> str:
    key = _key(cell)
    if key in ("ut1", "ut2"):
        return key.upper()
    match = re.fullmatch(r"(?:dt)?0?([1-7])[a-z]?", key)
    if not match or (match[1] == "4" and exam_year is None):
        return ""
    last_of_first_tier = 3 if (exam_year or 0) >= RENUMBERED_GROUPS_YEAR else 4
    return "UT1" if int(match[1]) <= last_of_first_tier else "UT2"


def class_in(cell: Cell) -> str:
    if isinstance(cell, date):  # Excel takes class 12/1 for a date, in either order
        return (
            f"{cell.day}/{cell.month}" if cell.day in (10, 11, 12) else f"{cell.month}/{cell.day}"
        )
    return class_name(cells.content(cell))


def term_number(cell: Cell) -> int | None:
    """The 3 of "Kì 3", in a table that counts terms on through the grades."""
    key = _key(re.sub(r"[.,]0+$", "", cells.text(cell)))
    match = re.fullmatch(r"(?:hoc)?(?:k[yi]|hk|term)?0?([1-9]|ii?)", key)
    if not match:
        return None
    return {"i": 1, "ii": 2}.get(match[1]) or int(match[1])


def _key(cell: Cell) -> str:
    return header_key(BRACKETS.sub("", cells.text(cell)[:100]))
