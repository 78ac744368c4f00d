"""What the words around a cut-off say about its method and its scale."""

import re
from functools import lru_cache
from typing import NamedTuple

from predictions.catalogue.methods import METHOD_NAMES
from predictions.catalogue.spelling import spelled_out, words
from predictions.catalogue.subjects import SUBJECT, TALENT, doubled_in

_CERTIFICATE = r"(?:chung chi|cc\w*|ielts)"
_METHODS = {
    "composite": r"bca|bo cong an|bai thi ca\d|ket hop(?! tieu chi| (?:\w+ ){0,12}nang khieu)|"
    r"khccta|ccnn\w*|ccqt|ccta"
    r"|nang luc (?:ta|tieng anh)|(?:diem|xet|xet tuyen|phuong thuc) tong hop|xet (?:\w+ "
    rf"){{0,6}}{_CERTIFICATE}"
    r"|phong van|composite|combined",
    "tsa": r"tsa|dgtd|danh gia tu duy",
    "vsat": r"v ?sat",
    "hsa": r"hsa|(?:dgnl|danh gia nang luc) (?:cua )?(?:dhqg ?|dai hoc quoc gia )?(?:hn|ha noi)",
    "vact": (
        r"v ?act|apt|(?:dgnl|danh gia nang luc) (?:cua )?(?:dhqg ?|"
        r"dai hoc quoc gia )?(?:tp ?)?(?:hcm|ho chi minh)"
    ),
    "aptitude": r"dgnl|danh gia nang luc|aptitude",
    "transcript": r"(?<!tieng anh )(?<!khong xet )hoc ba|ket qua hoc tap|kqht|transcript"
    r"|xet (?:theo )?(?:dtb|diem tb|diem trung binh|diem lop 1\d|\d hoc k[iy])",
    "other": r"hsg|hoc sinh gioi|tuyen thang|uu tien xet tuyen|xet tuyen tai nang|xttn|"
    r"spt|thi tuyen"
    r"|(?:^|diem |chi |xet )sat|thi rieng|(?:ky thi|bai thi) (?:rieng|doc lap)",
}
# "Học bạ: 27" gives another method's figure in passing.
_METHOD_PATTERNS = {
    method: re.compile(rf"\b(?:{pattern})\b(?! [1-9]\d{{1,2}}\b(?<! 1[012]))")
    for method, pattern in _METHODS.items()
}
_EXAM = re.compile(r"\b(?:thpt|thptqg|tnthpt|tot nghiep|diem thi|tn|exam)\b")
# The ministry's codes, and the word that exports use.
_SHORT_NAMES = {
    "100": "exam",
    "200": "transcript",
    "402": "aptitude",
    "405": "talent",
    "khac": "other",
}
_IN_A_NAME = re.compile(rf"\b(?:khccta|ket hop (?:\w+ ){{0,3}}{_CERTIFICATE}|hoc ba|dgnl|dgtd)\b")
_TWICE = r"(?:(?:duoc |tinh |nhan )*(?:he so|hs) ?2|nhan (?:2|doi|hai)|x ?2)\b"
_DOUBLED = re.compile(
    rf"\b((?:{SUBJECT} (?:va |hoac )?){{1,3}})(?:{_TWICE}|la mon chinh)"
    rf"|\b(?:mon chinh|nhan doi|he so 2) (?:la |mon )?({SUBJECT})\b"
)
_MULTIPLIED = re.compile(rf"\b(?:{_TWICE}|(?:nhan|he so) \d)")
# Without accents, "tháng 10 năm 2025" looks like a scale.
_SCALE = re.compile(
    r"\b(ve |sang |tu )?(?:thang diem|scale|thang(?! 1[012] nam| 1[12]\b)) ([1-9]\d{1,3})\b"
)


class Remarks(NamedTuple):
    """What the words around a cut-off say about its scale."""

    scale: int | None
    doubled: tuple[str, ...]
    multiplied: bool
    talent: bool


@lru_cache(maxsize=4096)
def method_in(text: str) -> str:
    """The method other than the exam that a note or a title speaks of, if any."""
    folded = words(text)
    named = [method for method, pattern in _METHOD_PATTERNS.items() if pattern.search(folded)]
    return named[0] if named else ""


def method_in_name(programme_name: str) -> str:
    """Stricter than `method_in`, since many ordinary names hold its words."""
    return method_in(programme_name) if _IN_A_NAME.search(spelled_out(programme_name)) else ""


def method_named(text: str) -> str:
    """As `method_in`, for a heading or a cell that may also name the exam."""
    folded = words(text)
    if folded in METHOD_NAMES or folded in _SHORT_NAMES:
        return _SHORT_NAMES.get(folded, folded)
    if re.search(r"\bhb\b", folded):  # in a note it is as often "học bổng"
        return method_in(text) or "transcript"
    if method := method_in(text):
        return method
    if TALENT.search(folded):
        return "talent"
    return "exam" if _EXAM.search(folded) else ""


@lru_cache(maxsize=32768)
def remarks_in(text: str) -> Remarks:
    folded = words(text)
    scales = _scales_in(folded)
    # In "Toán, Văn, Anh x2" only the last is doubled.
    clauses = " ; ".join(map(words, re.split("[,;]", text)))
    phrases = " ".join(before or after for before, after in _DOUBLED.findall(clauses))
    return Remarks(
        scale=min(scales) if len(scales) == 1 else None,
        doubled=doubled_in(phrases),
        multiplied=len(scales) > 1 or bool(_MULTIPLIED.search(folded)),
        talent=bool(TALENT.search(folded)),
    )


def _scales_in(folded: str) -> set[int]:
    """In "thang 40, quy về thang 30" and "thang 30, quy đổi từ thang 40", only the 30 counts."""
    found = _SCALE.findall(folded)
    converted = {int(scale) for before, scale in found if before in ("ve ", "sang ")}
    return converted or {int(scale) for before, scale in found if not before}
