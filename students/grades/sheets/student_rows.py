"""Telling students from the statistics, signatures and notes that share their columns."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from students.grades.sheets import titles, values, words
from students.grades.sheets.columns import MARK_MEANINGS, starts_with_surname
from students.names import fold
from students.tables import cells
from students.tables.grids import Cell
from students.tables.headers import header_key
from students.tables.lines import Kind, Line, numbers_the_columns
from students.tables.table import Rows, Table

# With accents, since without them Tống Công and Cao Nhật would be totals and maxima.
_FOOTER_PHRASES = (
    "tổng, tổng số, tổng cộng, cộng, trung bình, bình quân, điểm, đtb, số học sinh, "
    "số hs, số lượng, số bài, số thí sinh, sĩ số, tỉ lệ, tỷ lệ, thống kê, cao nhất, "
    "thấp nhất, lớn nhất, nhỏ nhất, xếp loại, loại, hệ số, toàn trường, toàn khối, "
    "toàn lớp, cả lớp, lớp, khối, trong đó, ghi chú, lưu ý:, danh sách này, giáo viên, "
    "gvcn, hiệu trưởng, phó hiệu trưởng, người lập, ban giám hiệu, xác nhận, duyệt, "
    "ký tên, độ lệch, phổ điểm, học lực, hạnh kiểm, kết quả, chưa đạt, xuất sắc, dưới, "
    "trên, nguồn, total, average, tb, trung vị, mean, median, toàn tỉnh, toàn quốc, "
    "cả nước, số em, xếp hạng, xếp thứ, chênh lệch, chỉ tiêu, mục tiêu, dự kiến, so với, "
    "năm trước, năm ngoái, kỳ trước, kì trước, học kỳ trước, nhận xét, đánh giá"
).split(", ")
_FOOTER = re.compile(rf"\W*(?:{'|'.join(_FOOTER_PHRASES)})(?!\w)")
_NAME_LIKE = ("tổng cộng", "cao nhất", "trung vị", "toàn tỉnh", "toàn quốc")
_NEVER_NAMES = [fold(text) for text in _FOOTER_PHRASES if " " in text and text not in _NAME_LIKE]
_UNACCENTED_FOOTER = re.compile(
    rf"\W*(?:{'|'.join(_NEVER_NAMES)}|diem (?:tb|trung binh|cao|thap))(?!\w)"
)
_FOOTER_KEYS = frozenset([*map(header_key, _FOOTER_PHRASES), "tblop", "max", "min"])
_STATISTICS_KEYS = frozenset([*words.RATINGS, *words.SUBJECTS, "nam", "nu", "sl"])
_OPENS_A_TABLE = re.compile(
    r"[\W\d]*(?:[ivx]+\W+)?"
    r"(?:lop|khoi|bang|ket qua|diem (?:thi|hoc|hk|ca nam|lop|khoi|mon)|danh sach(?! nay))"
)
_CODE = re.compile(r"(?!\d\d?[.,](\d\d|\d{4,})$)[^\s\d]*\d\S*")
_LETTERS = re.compile(r"[^\W\d_][\W\d_]*[^\W\d_]")


@lru_cache(maxsize=8192)
def is_footer(text: str) -> bool:
    lower = unicodedata.normalize("NFC", text).lower()
    if lower.split()[1:2] == ["thị"]:  # Điểm Thị Hà
        return False
    if lower.isascii() and (_UNACCENTED_FOOTER.match(lower) or header_key(lower) in _FOOTER_KEYS):
        return True
    return bool(_FOOTER.match(lower))


def opens_a_table(text: str) -> bool:
    return bool(_OPENS_A_TABLE.match(fold(text)))


class RowClassifier:
    """`has_content` says whether a row has something of what the table is for, such as a mark."""

    def __init__(self, table: Table, has_content: Callable[[Sequence[Cell]], bool]) -> None:
        self.has_content = has_content
        self.names, self.codes = table.indexes(*words.NAMES), table.indexes(*words.CODES)
        self.serials = table.indexes("row_number") + self.codes
        self.periods = table.indexes("grade", "period", "school_year", "subject")
        self.name_column = (self.names or self.codes or [0])[0]

    @classmethod
    def of_marks(cls, table: Table) -> "RowClassifier":
        marks = table.indexes(*MARK_MEANINGS)
        return cls(table, lambda row: any(_is_an_entry(row[index]) for index in marks))

    def students(self, rows: Rows) -> Iterator[int]:
        above: list[Cell] = []  # the student just before, if no other line stands between
        last, in_footer = None, False
        for number, row in rows.items():
            follows = last is None or (bool(above) and last == number - 1)
            if self._is_student(row, follows, in_footer) or (above and self._continues(row, above)):
                yield number
                above, in_footer = row, False
            else:
                above, in_footer = [], in_footer or _begins_a_footer(Line(number, row))
            last = number

    def nameless(self, lines: Iterable[Line]) -> Iterator[Line]:
        """Those above the footer whose marks or details belong to nobody."""
        for line in takewhile(lambda line: not _begins_a_footer(line), lines):
            if (
                self.has_content(line.row)
                and not numbers_the_columns(line.row)
                and not _is_statistic(line.row)
            ):
                yield line

    def _is_student(self, row: list[Cell], follows: bool, in_footer: bool) -> bool:
        """`follows` says that the row comes straight after the header or a student."""
        name = self._name(row)
        for index in self.codes:
            if _is_code(row[index], shortest=5 if self.names else 1):
                return bool(name) or (self.has_content(row) and not in_footer)
        is_numbered = any(_is_code(row[index], shortest=1) for index in self.serials)
        if not name or is_footer(name):
            # Điểm is a name too.
            return is_numbered and follows and name.istitle() and len(name.split()) > 2
        if is_numbered:
            return follows or _is_not_a_label(name, in_footer) or _looks_like_a_name(name)
        if self.has_content(row):
            return (not self.serials and _is_not_a_label(name, in_footer)) or _looks_like_a_name(
                name
            )
        return follows and not self.serials and _looks_like_a_name(name)

    def identity(self, row: list[Cell]) -> tuple[Cell, ...]:
        return tuple(row[index] for index in self.names + self.codes)

    def _continues(self, row: list[Cell], above: list[Cell]) -> bool:
        """A transcript writes the name once, merged over the rows of three grades."""
        is_unnamed = all(row[index] == "" for index in self.names + self.codes)
        moves_on = any(row[index] not in ("", above[index]) for index in self.periods)
        return (
            is_unnamed
            and moves_on
            and self.has_content(row)
            and not _is_statistic(row[: max(self.periods) + 1])
        )

    def _name(self, row: list[Cell]) -> str:
        parts = [cell for index in self.names if isinstance(cell := row[index], str)]
        name = " ".join(parts).strip()
        return name if _LETTERS.search(name) and name not in cells.ERRORS else ""


def may_be_a_title(line: Line) -> bool:
    """A teacher's name begins a footer, except in "GVCN: Lê Thu | Lớp: 12A2"."""
    names_a_teacher = fold(line.text).startswith(("gvcn", "giao vien"))
    if names_a_teacher and titles.line_facts(line.text).class_name:
        return True
    return line.kind is Kind.HEADING and not _begins_a_footer(line)


def _begins_a_footer(line: Line) -> bool:
    return is_footer(line.text) and not opens_a_table(line.text)


def _is_an_entry(cell: Cell) -> bool:
    return values.is_mark(cell) or values.is_absence(cell) or values.has_results(cell)


def _is_statistic(row: Sequence[Cell]) -> bool:
    label = next((cell for cell in row if isinstance(cell, str) and _LETTERS.search(cell)), "")
    return (is_footer(label) and not opens_a_table(label)) or header_key(label) in words.RATINGS


def _is_code(cell: Cell, shortest: int) -> bool:
    if isinstance(cell, str):
        return len(cell) >= shortest and bool(_CODE.fullmatch(cell.strip())) and "%" not in cell
    return isinstance(cell, float | int) and cell >= 10 ** (shortest - 1) and cell % 1 == 0


def _is_not_a_label(name: str, in_footer: bool) -> bool:
    return not in_footer and header_key(name) not in _STATISTICS_KEYS


def _looks_like_a_name(name: str) -> bool:
    parts = name.split()
    is_capitalised = all(part[0].isupper() for part in parts) and header_key(name).isalpha()
    return 2 <= len(parts) <= 8 and (is_capitalised or starts_with_surname(name))
