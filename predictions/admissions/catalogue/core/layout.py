"""Which columns of a table hold cut-offs, and what each heading says about them."""

import re
from bisect import bisect
from dataclasses import replace
from typing import NamedTuple

from predictions.admissions.catalogue.core.context import COMMON_COLUMNS, text_of, year_in
from predictions.admissions.catalogue.core.remarks import method_named, remarks_in
from predictions.admissions.catalogue.core.spelling import words
from predictions.admissions.catalogue.core.subjects import combinations_in, doubled_in
from students.tables.finding import Vocabulary
from students.tables.grids import Cell
from students.tables.headers import BRACKETS, stacked
from students.tables.table import Table

COLUMNS = {
    "programme_name": [
        "Tên ngành",
        "Ngành",
        "Tên ngành đào tạo",
        "Ngành đào tạo",
        "Ngành học",
        "Tên ngành/chuyên ngành",
        "Ngành/chuyên ngành",
        "Tên ngành/chương trình",
        "Ngành/chương trình",
        "Tên ngành/chương trình đào tạo",
        "Ngành/chương trình đào tạo",
        "Tên chương trình",
        "Tên chương trình đào tạo",
        "Chương trình đào tạo",
        "Tên ngành xét tuyển",
        "Ngành xét tuyển",
        "Tên ngành tuyển sinh",
        "Ngành tuyển sinh",
        "Tên mã xét tuyển",
        "Ngành, nghề",
        "Tên ngành, nghề",
        "Tên nghề",
        "programme",
        "program name",
        "major",
    ],
    "programme_code": [
        "Mã xét tuyển",
        "Mã tuyển sinh",
        "Mã ngành",
        "Mã ngành xét tuyển",
        "Mã ngành tuyển sinh",
        "Mã chương trình",
        "Mã ĐKXT",
        "Mã ngành, nghề",
        "Mã nghề",
        "Mã số",
        "Mã",
        "program code",
    ],
    "combinations": [
        "Mã tổ hợp",
        "Mã tổ hợp xét tuyển",
        "Mã tổ hợp môn",
        "Tổ hợp môn",
        "Tổ hợp",
        "Tổ hợp xét tuyển",
        "Tổ hợp môn xét tuyển",
        "Các tổ hợp xét tuyển",
        "Tổ hợp gốc",
        "Khối",
        "Khối thi",
        "Khối xét tuyển",
        "combination",
    ],
    "cutoff": ["Điểm chuẩn", "Điểm trúng tuyển", "Điểm chuẩn trúng tuyển", "Mức điểm trúng tuyển", "cut-off score"],
    "scale": ["Thang điểm", "Thang"],
    "method": ["Phương thức", "Phương thức xét tuyển", "Tên phương thức", "Mã phương thức", "PTXT"],
    "doubled": ["Môn nhân hệ số 2", "Môn chính", "Môn nhân hệ số", "Môn hệ số 2"],
    "level": ["Trình độ", "Trình độ đào tạo", "Bậc", "Bậc đào tạo"],
    "note": ["Ghi chú", "notes", "Điều kiện", "Điều kiện phụ", "Tiêu chí phụ"],
    "sex": ["Giới tính", "Đối tượng"],
    "campus": ["Cơ sở", "Địa điểm đào tạo", "Nơi đào tạo"],
    **COMMON_COLUMNS,
}

_NUMBERED = re.compile(r"(?:(?<=h[oợ]p)|(?<=tuy[eể]n)|(?<=m[oô]n))[ _]?\d$", re.IGNORECASE)

_CUTOFF = re.compile(r"\b(?:(?:muc )?diem (?:chuan|trung tuyen|tt)(?: trung tuyen)?|cut ?off(?: score)?|dc)\b")
_SOMETHING_ELSE = re.compile(
    r"\b(?:chi tieu|to hop(?! [a-z]\d\d)|tieu chi|san|nguong|ma|so luong|hoc phi|chenh lech|dieu kien)\b"
)
_SAYS_NOTHING = re.compile(r"\b(?:nam|20\d\d|thang(?: diem)? \d+|dot 1|diem|chinh thuc)\b")
_SCORE = re.compile(r"[1-3]\d(?:[.,]\d+)?")
_COMBINATIONS = re.compile(r"(?:to hop |khoi )?[a-dx]\d\d?(?: [a-dx]\d\d?)*")


class ScoreColumn(NamedTuple):
    position: int
    year: int | None = None
    method: str = ""
    scale: int | None = None
    combinations: tuple[str, ...] = ()
    note: str = ""


def _with_subheadings(table: Table) -> Table:
    """Takes in further header rows, such as years or methods under one "Điểm chuẩn"."""
    rows = table.grid.rows[table.header.start : table.header.stop + 1]
    below = [text_of(cell) for cell in rows[-1]]
    labels = list(filter(None, below))
    named = any(
        below[table.columns[meaning]] for meaning in ("programme_name", "programme_code") if meaning in table.columns
    )
    if not table.body or len(rows) > 3 or named or len(labels) < 2 or not all(map(_is_label, labels)):
        return table
    headers = [" ".join(path) for path in stacked(rows)]
    header = range(table.header.start, table.body.start + 1)
    return _with_subheadings(replace(table, header=header, body=table.body[1:], headers=headers))


VOCABULARY = Vocabulary(
    COLUMNS,
    required=["programme_name"],
    naming=["programme_name"],
    notes=re.compile(f"{BRACKETS.pattern}|{_NUMBERED.pattern}", re.IGNORECASE),
    deepened=_with_subheadings,
)


def without_groups_of_scores(table: Table) -> Table:
    """Over scores, "Phương thức" and "Tổ hợp" only group their columns, and "Nam" is a sex and no year."""
    groups = {
        meaning
        for meaning in (table.twins.keys() & {"method", "combinations"}) | (table.columns.keys() & {"year"})
        if table.mostly(table.columns[meaning], lambda cell: _SCORE.fullmatch(text_of(cell)))
    }
    columns = {meaning: index for meaning, index in table.columns.items() if meaning not in groups}
    return replace(
        table, columns=columns, twins={name: found for name, found in table.twins.items() if name in columns}
    )


def own_columns(table: Table, scores: list[int]) -> dict[int, dict[str, list[int]]]:
    """For each column of scores, the columns that give each meaning.

    "Tổ hợp" or "Ghi chú" may be repeated beside each year's scores, and a whole table beside another. Each score
    takes the nearest, on the side where the first score has it.
    """
    chosen: dict[int, dict[str, list[int]]] = {score: {} for score in scores}
    for meaning in table.columns.keys() - {"cutoff"}:
        runs = [_combinations(table, run) if meaning == "combinations" else run[:1] for run in _runs(table, meaning)]
        for score in scores:
            nearest = bisect(runs, [score]) - (runs[0][0] < scores[0])
            chosen[score][meaning] = runs[min(nearest, len(runs) - 1)]
    return chosen


def _runs(table: Table, meaning: str) -> list[list[int]]:
    """A meaning's columns, with neighbours together."""
    runs = [[table.columns[meaning]]]
    for index in table.further(meaning):
        if index == runs[-1][-1] + 1:
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs


def _combinations(table: Table, run: list[int]) -> list[int]:
    """Headers that differ by more than a serial number may be of different methods or years."""

    def stem(index: int) -> str:
        return re.sub(r"(?<!\d)\d\d?$", "", words(table.headers[index])).strip()

    def names_one(cell: Cell) -> bool:
        return bool(combinations_in(text_of(cell)).codes or doubled_in(words(text_of(cell))))

    first, *rest = run
    return [first, *(index for index in rest if stem(index) in ("", stem(first)) and table.mostly(index, names_one))]


def score_columns(table: Table) -> list[ScoreColumn]:
    others = {index for meaning in table.columns if meaning != "cutoff" for index in table.fitting(meaning)}
    floors = bool(re.search(r"\b(?:diem san|nguong)\b", words(table.title)))  # a table of minimums, not of cut-offs
    headers = {i: text_of(header) for i, header in enumerate(table.headers) if i not in others}
    found = [i for i, header in headers.items() if _holds_scores(header, floors)]
    # Columns headed by a combination alone are cut-offs only if nothing else is: they may hold ticks or quotas.
    if not (found or floors or "chi tieu" in words(table.title)):
        found = [i for i, header in headers.items() if _COMBINATIONS.fullmatch(words(header))]
    return [_described(index, headers[index], len(found) > 1) for index in found]


def _is_label(text: str) -> bool:
    return bool(year_in(text)) or not re.fullmatch(r"[\d.,]+", text)


def _holds_scores(header: str, floors: bool) -> bool:
    folded = words(header)
    if _SOMETHING_ELSE.search(
        re.sub(r"\(.*\)", "", folded) if not _CUTOFF.search(folded) else _CUTOFF.split(folded)[0]
    ):
        return False
    if _CUTOFF.search(folded):
        return not re.search(r"\b(?:tieu chi phu|chenh lech)\b", folded)
    return not floors and bool(re.fullmatch(r"(?:nam )?20\d\d|diem(?: xet tuyen)?", folded) or method_named(header))


def _described(position: int, header: str, one_of_several: bool) -> ScoreColumn:
    codes = combinations_in(header).codes
    sex = re.search(r"(?<![^\W_])(?<!miền )(?<!phía )(nam|nữ)\)?$", header.lower())
    area = re.search(r"(?:miền|phía) (?:bắc|nam)", header.lower())
    note = ", ".join(filter(None, [sex and f"Thí sinh {sex[1]}", area and area[0]]))
    codes = tuple(code for code in codes if not re.fullmatch(r"(?:PT|NV)\d", code))
    unexplained = _SAYS_NOTHING.sub("", _CUTOFF.sub("", words(header))).strip() and not (codes or note)
    # Among several columns, one headed "PT2" may be any method, and must not pass for the exam.
    method = method_named(header) or ("other" if unexplained and one_of_several else "")
    return ScoreColumn(position, year_in(header), method, remarks_in(header).scale, codes, note)
