"""Which columns of a table hold cut-offs, and what each heading says about them."""

import re
from bisect import bisect
from collections import Counter
from typing import NamedTuple

from predictions.catalogue.reader.context import text_of
from predictions.catalogue.reader.remarks import method_named, remarks_in
from predictions.catalogue.reader.title_words import admission_year
from predictions.catalogue.spelling import words
from predictions.catalogue.subjects import combinations_in, doubled_in
from students.tables.grids import Cell
from students.tables.table import IGNORED, Column, Table
from students.tables.titles import MOST_LINES, without_citations

SCORE_MEANINGS = (
    "cutoff",
    *(
        f"cutoff_{method}"
        for method in ("exam", "transcript", "hsa", "vact", "tsa", "vsat", "other")
    ),
)

_CUTOFF = re.compile(
    r"\b(?:(?:muc )?diem (?:chuan|trung tuyen|tt)(?: trung tuyen)?|cut ?off(?: score)?|dc)\b"
)
_SOMETHING_ELSE = re.compile(
    r"\b(?:chi tieu|to hop(?! [a-z]\d\d)|tieu chi|san|nguong|ma|so luong|hoc phi|chenh "
    r"lech|dieu kien)\b"
)
_SAYS_NOTHING = re.compile(r"\b(?:nam|20\d\d|thang(?: diem)? \d+|dot 1|diem|chinh thuc)\b")
_COMBINATIONS = re.compile(r"(?:to hop |khoi )?[a-dx]\d\d?(?: [a-dx]\d\d?)*")


class ScoreColumn(NamedTuple):
    position: int
    year: int | None = None
    method: str = ""
    scale: int | None = None
    combinations: tuple[str, ...] = ()
    note: str = ""


def own_columns(table: Table, scores: list[int]) -> dict[int, dict[str, list[int]]]:
    """For each column of scores, the columns that give each meaning.

    "Tổ hợp" or "Ghi chú" may be repeated beside each year's scores, and a whole table beside
    another. Each score takes the nearest, on the side where the first score has it.
    """
    chosen: dict[int, dict[str, list[int]]] = {score: {} for score in scores}
    for meaning in table.index.keys() - {*SCORE_MEANINGS}:
        runs = [
            run if meaning == "combinations" else run[:1] for run in _runs(table.indexes(meaning))
        ]
        for score in scores:
            nearest = bisect(runs, [score])  # the first run to the right of this score
            if runs[0][0] < scores[0]:  # this meaning stands to the left of its scores
                nearest -= 1
            chosen[score][meaning] = runs[min(nearest, len(runs) - 1)]
    return chosen


def _runs(indexes: list[int]) -> list[list[int]]:
    """With neighbours together."""
    runs: list[list[int]] = []
    for index in indexes:
        if runs and index == runs[-1][-1] + 1:
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs


def combination_columns(table: Table) -> dict[int, str]:
    """The meanings of the columns that follow one of combinations, under its header or a like one.

    Headers that differ by more than a serial number may be of different methods or years.
    """

    def stem(index: int) -> str:
        return re.sub(r"(?<!\d)\d\d?$", "", words(table.headers[index])).strip()

    def names_one(cell: Cell) -> bool:
        return bool(combinations_in(text_of(cell)).codes or doubled_in(words(text_of(cell))))

    meanings = {}
    for first, *rest in _runs(table.indexes("combinations")[:1] + table.further("combinations")):
        for index in rest:
            goes_on = stem(index) in ("", stem(first)) and table.mostly(index, names_one)
            meanings[index] = "combinations" if goes_on else IGNORED
    return meanings


def score_indexes(table: Table) -> list[int]:
    """Among the columns that have no meaning yet."""
    lines = (table.sections[0].headings or table.title)[-MOST_LINES:]
    title = words(" ".join(without_citations(line.text) for line in lines))
    # A table of minimums, not of cut-offs.
    floors = bool(re.search(r"\b(?:diem san|nguong)\b", title))
    free = [column for column in table.columns if column.meaning == IGNORED and column.header]
    found = [column.index for column in free if _holds_scores(column.header, floors)]
    # Columns headed by a combination alone are cut-offs only if nothing else is: they may hold
    # ticks or quotas.
    if not (found or floors or "chi tieu" in title):
        found = [column.index for column in free if _COMBINATIONS.fullmatch(words(column.header))]
    return [index for index in found if not _holds_ticks(table, index)]


def score_columns(table: Table) -> list[ScoreColumn]:
    """The columns of cut-offs, each with what its header says.

    Two that nothing else tells apart, such as two ways to count a transcript, keep their headers as
    notes.
    """
    columns = [column for column in table.columns if column.meaning in SCORE_MEANINGS]
    described = [_described(column, len(columns) > 1) for column in columns]
    alike = Counter((*score[1:], table.headers[score.position]) for score in described)
    kinds = Counter(kind[:-1] for kind in alike)
    return [
        score._replace(note=table.headers[score.position])
        if kinds[score[1:]] > 1 and score.method not in ("", "exam")
        else score
        for score in described
    ]


def _holds_ticks(table: Table, index: int) -> bool:
    """Under the name of a method, a 1 or an x only says that the programme offers it."""
    written = {text_of(row[index]).lower() for row in table.rows.values()} - {""}
    return bool(written) and all(
        len(text) == 1 or text in ("1.0", "có", "không") for text in written
    )


def _holds_scores(header: str, floors: bool) -> bool:
    folded = words(header)
    # "Tổ hợp điểm chuẩn" holds no scores, while "Điểm chuẩn theo tổ hợp" does.
    if _SOMETHING_ELSE.search(_CUTOFF.split(folded)[0]):
        return False
    if _CUTOFF.search(folded):
        return not re.search(r"\b(?:tieu chi phu|chenh lech)\b", folded)
    if floors:
        return False
    return bool(
        re.fullmatch(r"(?:nam )?20\d\d|diem(?: xet tuyen)?", folded) or method_named(header)
    )


def _described(column: Column, one_of_several: bool) -> ScoreColumn:
    header = column.header
    codes = combinations_in(header).codes
    sex = re.search(r"(?<![^\W_])(?<!miền )(?<!phía )(nam|nữ)\)?$", header.lower())
    area = re.search(r"(?:miền|phía) (?:bắc|nam)", header.lower())
    note = ", ".join(filter(None, [sex and f"Thí sinh {sex[1]}", area and area[0]]))
    codes = tuple(code for code in codes if not re.fullmatch(r"(?:PT|NV|HK)\d|[KL]1[012]", code))
    other_words = _SAYS_NOTHING.sub("", _CUTOFF.sub("", words(header))).strip()
    method = column.meaning[len("cutoff_") :] or method_named(header)
    # Among several columns, one headed "PT2" may be any method, and must not pass for the exam.
    if one_of_several and other_words and not (method or codes or note):
        method = "other"
    return ScoreColumn(
        column.index, admission_year(header), method, remarks_in(header).scale, codes, note
    )
