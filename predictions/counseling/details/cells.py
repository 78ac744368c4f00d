"""What the cells of a list of details hold.

None leaves a detail as it is; what cannot be read raises InputError.
"""

import re
from collections.abc import Iterator
from typing import Any

from predictions.admissions import credentials
from students import curriculum
from students.core.messages import InputError, gettext_noop
from students.curriculum import MOST_BONUS
from students.grades.sheets import values, words
from students.tables import cells
from students.tables.grids import Cell
from students.tables.headers import header_key

LONGEST_NAME = 8  # words, as in "Giáo dục kinh tế và pháp luật"

_NO = frozenset("0 00 khong ko k khongco no false chuachon notchosenyet".split())
_YES = frozenset("x v 1 co yes true chon dk dangky dangki mien mienthi exempt".split())
_TICKS = frozenset("✓✔☑☒√×")
_BLOCKS = dict.fromkeys(["khtn", "tunhien", "khoahoctunhien"], "natural") | dict.fromkeys(
    ["khxh", "xahoi", "khoahocxahoi"], "social"
)
# A language stands for its paper too, so the languages come last and win.
_CHOICES = words.SUBJECTS | _BLOCKS | words.LANGUAGES
_FILLERS = frozenset(["va", "and", "mon"])


def detail(name: str, cell: Cell, exam_year: int) -> Any:
    """Any detail but the electives."""
    if cells.is_blank(cell):
        return None
    cell = _plain(cell)
    if name in MOST_BONUS:
        return _bonus(cell, MOST_BONUS[name])
    if name == "language_exempt":
        return is_ticked(cell)
    if name == "graduation_priority":
        return _category(cell)
    if _says_no(cell):
        return None if name == "language" else ""
    if name == "priority_group":
        return values.priority_group(cell, exam_year) or _refuse(cell, "ƯT1, ƯT2, 01…07")
    if name == "region":
        return values.region(cell) or _refuse(cell, "KV1, KV2-NT, KV2, KV3")
    return values.language(cell) or _refuse(cell, "Tiếng Anh, N1…N7")


def is_ticked(cell: Cell) -> bool:
    if cells.is_blank(cell) or _says_no(cell):
        return False
    return cells.text(cell).rstrip("\ufe0f") in _TICKS or _key(cell) in _YES or _refuse(cell, "x")


def choices_in(cell: Cell) -> list[str] | None:
    """The subjects, languages and blocks that a cell names, however they are separated."""
    if cells.is_blank(cell):
        return None
    return [] if _says_no(cell) else list(_choices(cell)) or _refuse(cell, "Vật lí, Hóa học")


def names_choices(cell: Cell) -> bool:
    try:
        return bool(choices_in(cell))
    except InputError:
        return False


def named_scores(cell: Cell) -> dict[str, float]:
    return {} if _says_no(cell) else credentials.named_scores_in(cell)


def names_scores(cell: Cell) -> bool:
    try:
        named_scores(cell)
    except InputError:
        return False
    return True


def score(kind: str, cell: Cell) -> float | None:
    """In a test or a certificate. "Không" clears it, as 0 does."""
    return 0.0 if _says_no(cell) else credentials.score_in(kind, cell)


def electives_of(choices: list[str], exam_year: int) -> list[str]:
    """In the order of the exam's papers. Those that everyone sits are left out."""
    if "technology" in choices and exam_year >= curriculum.NEW_EXAM_YEAR:
        raise InputError(
            gettext_noop("Say which technology paper it is: industrial or agricultural.")
        )
    offered, blocks = curriculum.elective_papers(exam_year), curriculum.blocks(exam_year)
    papers = set()
    for choice in choices:
        for paper in blocks.get(choice, [choice]):
            papers.add("foreign_language" if paper in curriculum.LANGUAGE_NAMES else paper)
    if not curriculum.can_sit_together(papers, exam_year):
        raise InputError(
            gettext_noop("Choose at most two subjects, or until 2024 the subjects of one block.")
        )
    return [paper for paper in offered if paper in papers]


def _choices(cell: Cell) -> Iterator[str]:
    """The longest name first, so that "Kinh tế và pháp luật" and "Hóa học" are not split."""
    rest = re.findall(r"\w+", cells.text(cell)[:200])
    while rest:
        keys = {
            count: header_key("".join(rest[:count]))
            for count in range(min(len(rest), LONGEST_NAME), 0, -1)
        }
        count = next(
            (count for count, key in keys.items() if key in _CHOICES or key in _FILLERS), 0
        )
        if not count:
            _refuse(cell, "Vật lí, Hóa học")
        if keys[count] not in _FILLERS:
            yield _CHOICES[keys[count]]
        rest = rest[count:]


def _bonus(cell: Cell, most: float) -> float:
    points = 0.0 if _says_no(cell) else values.mark(cell)
    return (
        _refuse(cell, f"0…{most}")
        if points is None or points > most
        else curriculum.round_half_up(points, 2)
    )


def _category(cell: Cell) -> int:
    """Registration forms write the grounds after the category, as in D2-VS2."""
    match = re.fullmatch(r"(?:dien|d|category)?0?([123])(?:[a-z].*)?", _key(cell))
    return 1 if _says_no(cell) else int(match[1]) if match else _refuse(cell, "1, 2, 3")


def _says_no(cell: Cell) -> bool:
    return _key(cell) in _NO


def _plain(cell: Cell) -> Cell:
    """Some exports write 2 as 2.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell.strip()) if isinstance(cell, str) else cell


def _key(cell: Cell) -> str:
    """A number keeps its point and sign, or 0.1 would pass for category 01."""
    text = cells.text(_plain(cell))
    return text if re.fullmatch(r"[-+\d.,]+", text) else header_key(text)


def _refuse(cell: Cell, examples: str) -> Any:
    template = gettext_noop("“%(value)s” is not understood here. Write, for example: %(examples)s.")
    raise InputError(template, value=cells.excerpt(cell), examples=examples)
