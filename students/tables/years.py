"""The year that a title is about, as against those that a line only mentions."""

import re
from collections.abc import Iterable

from students.names import fold

_CITED = re.compile(
    r"(?<!\d)(?:\d{1,5}/){1,2}(?=[A-ZĐ]{2})"
    r"|(?i:\b(?:ct|(?:ct)?gdpt|ch[uư][oơ]ng tr[iì]nh(?: gi[aá]o d[uụ]c ph[oổ] th[oô]ng)?) (?:n[aă]m )?20(?:06|18)\b)"
)
_REMARK = re.compile(r"\((?!(?:nam (?:hoc )?)?\d{4}(?: ?- ?\d+)?\))[^)]*\)")  # in brackets, and more than a year
_TITLE = re.compile(
    r"\W*(?:\w{1,4}[.)] )?(?:nam(?! \d{4} (?!dot)[a-z])|khoa(?= thi| tuyen| \d)|ky thi|dot|tuyen sinh|trung tuyen"
    r"|nhap hoc|danh sach|bang|pho diem|diem (?:thi|trung binh|quy doi)|ket qua|thong ke|quy doi"
    r"|(?:ma )?truong|dai hoc|hoc vien|year|admi\w+|intake|class of|results)\b"
)
_OTHER_YEARS = re.compile(
    r"\b(?:thong tu|quyet dinh|nghi dinh|cong van|quy che|bao luu|du bi|hsg|chi tieu|hoc ba nam hoc|han)\b.*"
    r"|\b(?:ngay \d|thang \d|\d\d?[/.]\d).*?\d{4}"
    r"|\b(?:truoc|sau|tu|den|gom|co|so|(?<!tuyen )(?<!thi )sinh|(?<!thi )tot nghiep(?: thpt)?) (?:nam )?\d{4}"
)


def without_citations(text: str) -> str:
    """Neither "Thông tư 08/2022/TT-BGDĐT" nor "Chương trình GDPT 2018" dates a table."""
    return _CITED.sub(" ", text)


def title_in(texts: Iterable[str]) -> str:
    """Of the cells of a row between a table's rows, a title, folded and with no year but its own. A remark gives ""."""
    folded = [_REMARK.sub("", fold(without_citations(text[:300]))) for text in texts if text]
    start = next((index for index, text in enumerate(folded) if _TITLE.match(text)), len(folded))
    return _OTHER_YEARS.sub("", " ".join(folded[start:]))
