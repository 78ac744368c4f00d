"""The words around a table, sorted by how far they can be trusted to be about it.

In "Trường THPT Tứ Kỳ II - Bảng điểm học kỳ 1 (theo Thông tư 22/2021)" only the middle is a title.
The names of people, schools and places, addresses and cited documents are no evidence of anything,
and are dropped.

The patterns are matched against text without accents (see `Phrases`). They list how any school
document may be titled. A format adds the words of its own trade as `TitleWords`.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from students.names import fold, tidy

SURNAMES = frozenset(
    "nguyen tran le pham hoang huynh phan vu vo dang bui do ho ngo duong ly dinh trinh dao doan "
    "truong mai luong "
    "lam cao ha ta luu to chu thai nong lo vuong".split()
)
# Words for figures that are only hoped for or guessed: "mục tiêu" (target), "dự kiến" (expected).
TARGET_WORDS = (
    "muc tieu|chi tieu|du kien|du bao|du doan|ky vong|ki vong|phan dau|uoc tinh|uoc tính|mong muon"
)

MOST_LINES = 30  # of a title
_LONGEST = 500
# The accented spelling that a word must have, if it has accents at all, to count as a keyword.
_KEYWORDS = frozenset(
    "thi thí thu học kỳ kì cả năm lớp khối môn lần đợt trường điểm bảng tỉnh xã dự kiến từ".split()
)
_FOLDED_KEYWORDS = frozenset(map(fold, _KEYWORDS))


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


# How a title begins: with a label such as "Học kỳ 1" or "Lớp 12A1", or a topic such as "Bảng điểm".
_CLASS = r"(?:1[012]|[6-9])(?:[a-z]{1,4}\d{0,2}|[/.]\d\d?)\b"
_LABEL = _any(
    r"hoc ?k[yi]|hk ?[12i]|ca nam",
    r"nam hoc|nh ?\d|nien khoa|20\d\d ?[-–—/] ?\d\d",
    r"(?:hoc sinh )?(?:lop|khoi)[ :.]*[a-z]{0,2}\d|k ?1[012]\b",
    (
        r"mon(?: hoc)?(?: ?:| (?:thi|toan|van|ngu|ngoai|tieng|anh|vat|l[iy]|hoa|sinh|lich|su|dia|"
        r"tin|gd|giao|cong|kt))"
    ),
    r"(?:lan|dot) (?:th[uứ] )?(?:\d|[iv]+\b|mot|nhat|hai|ba)",
)
_TOPIC = _any(
    (
        "bang|so (?:diem|goi|ghi|theo doi)|diem|ket qua|kq|danh sach|ds|pho diem"
        "|(?:tong|so) ket|hoc ba"
    ),
    "k[yi] thi|khao sat|kscl|tot nghiep",
)
_FIRST_WORDS = _any(
    _TOPIC,
    TARGET_WORDS,
    "thong ke|thong tin|so lieu|tong hop|bao cao|phieu|phu luc",
    "xep loai|d?tbm?|mon|dang k[yýií]|nam tot nghiep",
    "(?:de |bai )?(?:thi(?! sinh)|kiem tra(?! ?:))|(?:giua|cuoi) (?:hoc|k[yi]|hk|nam)",
    "(?:thi sinh|sinh vien|hoc sinh) dang k[yýií]",
    (
        r"(?:school |academic )?year|final|term|semester|grades?|"
        r"class|exam|mock|marks|scores|results|national"
    ),
)
_NUMBERING = r"\W*(?:(?:[ivx]+|[a-z]|\d\d?)[.)/] ?)?"
_ANNOUNCING = (
    r"(?:(?:thong bao|quyet dinh|v/v|ve viec|cong bo|phe duyet|muc|theo doi|tra cuu|phan tich|"
    r"du lieu):? )*"
)
_OPENING = _any(
    _LABEL,
    rf"{_FIRST_WORDS}\b",
    rf"{_CLASS} ?(?:$|\(|{_LABEL})",  # but not "12A2 Lê Lợi", which is a house
    rf"(?:lop )?(?:chuyen|chon) (?:\w+ ){{0,2}}{_CLASS}",
    r"k[yi] ?(?:\d|i+\b)|khoa (?:thi|ngay|hoc \d|\d)",
    r"nam[ :]+\d{4}(?! (?!dot|lan|lop|khoi)[a-z])",  # but not "Năm 2025 không công bố"
)
# A sentence is a remark, however it begins: "Học kỳ 2 bắt đầu từ 19/1".
_SENTENCE = re.compile(r"[^(]*\b(?:sẽ|là|này|xem|cùng|bắt đầu|dùng để|không tính|đã công bố)\b")
# "Giữa kỳ" (mid-term) or "dự kiến" changes what a title means, so it is kept even after a name.
_QUALIFIER = _any("giua (?:hoc|k[yi]|hk)|kiem tra|thi (?:thử|hoc|hk|lai|het|cuoi)", TARGET_WORDS)
# A dash or a comma ends a clause, except in "2023 - 2024", "lớp 10, 11" and "II. Năm 2024".
_BREAK = _any(
    r"(?<!\d) [-–—]", r"[-–—] (?=[a-z~])", r"[,.;] (?!i+\b|\d)(?<![ivx\d]\. )", r"\n(?!\()"
)
_CLAUSE = re.compile(rf"(?:(?!{_BREAK})[^|])+")

# Text that is about something else: a cited document, an address, a signer, a note or a name.
CURRICULUM = r"\b(?:ct|(?:ct)?gdpt|chuong trinh(?: giao duc pho thong)?) (?:nam )?20(?:06|18)\b"
_DOCUMENT = _any(
    (
        r"(?:thong tu|quyet dinh|nghi dinh|nghi quyet|cong van|ke hoach|huong dan|thong bao|tt|qd|"
        r"cv)[ :]+(?:so[ :]*)?\d"
    ),
    r"\d+/(?:\d{4}/)?(?:qd|tt|nd|nq|cv|kh|tb|hd|bc|[bsp]?gd\w*|ubnd|dh\w*|thpt)\b",
    "quy che",
)
_CITATION = re.compile(
    _any(
        # A line of its own.
        rf"(?:^|(?<=\| )|(?<=\n))\W*(?:theo |thuc hien |so[ :]*)?{_DOCUMENT}[^|\n]*",
        rf"\b{_DOCUMENT}(?:(?! [-–—] )[^|\n()])*",  # inside a title
        (
            r"\b(?:can cu|kem theo|dia chi|dia diem|d/c|dc ?:|"
            r"noi nhan|so voi|thanh lap|cap nhat)[^|\n)]*"
        ),
        # An address.
        r"\b(?:khoi |so )?\d\w*,? (?:phuong(?! thuc)|th[iị] (?:tran|xa)|xa(?! hoi)|duong)\b[^|\n]*",
        r"\blop \S+ cu\b|\bchuyen (?:tu|sang|den) lop \S+|\bphong (?:thi |hoc )?(?:so )?\w*\d\w*",
        CURRICULUM,
    )
)
_OFFICE = _any(
    r"gv(?:cn|bm)?|giao vien|hieu tr\w+|chu tich|giam doc|can bo|th[uư] k[yýií]|giam th[iị]",
    "nguoi (?:lap|nhap|k[yý]|kiem|tong|duyet|cham)",
)
_SIGNER = re.compile(
    rf"\b{_OFFICE}\b(?:(?! [-–—] |\b(?:lop|khoi|nam hoc|hoc k[yi]|mon) ?:)[^|\n()])*"
)
_NOTE = re.compile(r"(?:\b(?:ghi chu|luu y|chu y|nguon(?= ?:)|note|source)\b|\(\*+\))[^|\n)]*")
# Typed without accents, the name "Thị Thu" is spelt like "thi thử", a mock exam. Beside a common
# name it is surely a person: "Nguyen Thi Thu", "Thi Thu Nguyen", "Thi Thu Trang". Elsewhere it is
# left for the format to judge.
_SURNAME = _any(*sorted(SURNAMES - {"ly"}))  # "Lý" is physics too
_AFTER_THU = _any(*"ha hang hien hoai hong huong huyen ngan phuong thao thuy trang uyen".split())
_NAMED_THI_THU = _any(
    rf"{_SURNAME} thi thu(?! (?:lan|dot|tn|tot|thpt))",
    rf"(?<![a-z] )thi thu(?: {_AFTER_THU}| {_SURNAME}){{1,2}}(?! [a-z])",
)
_BEFORE_A_NAME = _any(
    "(?:ma )?(?<!toan )truong|dai hoc|dh|hoc vien|cao dang|trung cap|(?<!nghiep )(?<!tn )thcs",
    (
        "(?<!thi )(?<!th[uử] )(?<!nghiep )(?<!tn )(?<!ba )(?<!tap )(?<!cap )(?<!khoi )"
        "thpt(?! ?(?:quoc gia|qg))"
    ),
    r"(?:so|bo) (?:gd|giao duc)\w*|(?<!uoc )tinh|huyen|thanh pho|tp|xa(?! hoi)|cum",
    _NAMED_THI_THU,
)
# A name has no mark at its end, so it runs until a phrase that no name holds.
_AFTER_A_NAME = _any(
    _QUALIFIER,
    _LABEL,
    _CLASS,
    rf"(?:{_TOPIC}|xet|theo|cn|tn|year|exam|mock)\b",
    r"term ?\d|(?:nam )?20\d\d|thi (?:thu (?:lan|dot|tn|tot|thpt|\d)|tot|tn)",
)


class TitleWords(NamedTuple):
    """What a format adds to the rules, as patterns over text without accents."""

    # What its tables are about. Such a word begins a title, makes one of a line in capitals, and
    # ends a school's name.
    topics: tuple[str, ...] = ()
    openings: tuple[str, ...] = ()  # further ways in which a title begins
    after_a_name: tuple[str, ...] = ()  # further words that end a name

    def with_openings(self, *more: str) -> "TitleWords":
        return self._replace(openings=(*self.openings, *more))


COMMON_WORDS = TitleWords()


class Weighed(NamedTuple):
    """Parts of a line as written, with bars in place of the rest."""

    title: str  # a clause that is recognisably one
    letterhead: str  # what follows a name: "Trường THPT Sao Mai năm học 2025-2026"
    mention: str  # anything else, which may be about something else


class Phrases:
    """Text from which each phrase is taken once: the 2 of "học kỳ 2" cannot also be a class.

    Patterns are matched against `rest`, which is `written` letter for letter, in lower case and
    without accents. A word whose accents show that it is not the keyword it resembles keeps them:
    "Thị Thư" is not "thi thu". So does "thử", which no name can be.
    """

    def __init__(self, text: str) -> None:
        lines = unicodedata.normalize("NFKC", text[:_LONGEST]).replace("_", " ").splitlines()
        self.written = "\n".join(filter(None, map(tidy, lines)))
        self.rest = re.sub(r"[^\W\d]+", lambda word: _without_accents(word[0]), self.written)

    def take(self, pattern: re.Pattern[str], filler: str = "|") -> list[re.Match[str]]:
        """Finds the pattern and blanks it out. A bar ends a clause; a tilde stands for a name."""
        matches = list(pattern.finditer(self.rest))
        for match in matches:
            self.blank(match, filler)
        return matches

    def blank(self, match: re.Match[str], filler: str = "|") -> None:
        self.rest = self.rest[: match.start()] + filler * len(match[0]) + self.rest[match.end() :]

    def as_written(self, match: re.Match[str]) -> str:
        return self.written[match.start(1) : match.end(1)]

    def only(self, matches: list[re.Match[str]]) -> str:
        """The written text of these matches, without what was taken before they were found."""
        if not matches:
            return ""
        kept = ["|"] * len(self.written)
        for match in matches:
            for index in range(*match.span()):
                if match.string[index] not in "|~":
                    kept[index] = self.written[index]
        # A title wrapped over two lines is whole again.
        text = re.sub(r"(?<=[^| ])\|(?=[^|])", " ", "".join(kept))
        return re.sub(r"[ |]*\|[ |]*", " | ", text).replace("\n", " ").strip(" |")


@lru_cache(maxsize=4096)
def _without_accents(word: str) -> str:
    folded = "".join(fold(letter)[:1] or " " for letter in word)
    lower = word.lower().replace("thữ", "thử")
    only_resembles_a_keyword = folded in _FOLDED_KEYWORDS and lower not in _KEYWORDS
    return lower if only_resembles_a_keyword and len(lower) == len(word) else folded


@lru_cache(maxsize=4096)
def weigh(line: str, words: TitleWords = COMMON_WORDS) -> Weighed:
    """Sorts the clauses of a line by how far they can be trusted."""
    text = Phrases(line)
    if re.fullmatch(r"20\d\d", text.rest):
        return Weighed(text.written, "", "")
    text.take(_CITATION, "~")
    text.take(_SIGNER, "~")
    titles: list[re.Match[str]] = []
    letterheads, mentions = [], text.take(_NOTE)
    text.take(_name(words), "~")
    for clause in _CLAUSE.finditer(text.rest):
        begins_with_a_name = clause[0].lstrip(" (-–—,.;").startswith("~")
        qualifies_a_title = bool(titles) and _qualifies(clause, titles[-1])
        if begins_with_a_name and not clause[0].strip().endswith(":"):
            letterheads.append(clause)
        elif qualifies_a_title or _is_title(clause, text.written, words):
            titles.append(clause)
        else:
            mentions.append(clause)
    return Weighed(text.only(titles), text.only(letterheads), text.only(mentions))


def _is_title(clause: re.Match[str], line: str, words: TitleWords) -> bool:
    """It begins as titles do, or it is in capitals and has a title's words further on."""
    written = line[clause.start() : clause.end()]
    if written.isupper() and _topic(words).search(clause[0]):
        return True
    return bool(_opening(words).match(clause[0].strip())) and not _SENTENCE.match(written)


@cache
def _opening(words: TitleWords) -> re.Pattern[str]:
    opening = _any(_OPENING, *_whole(*words.topics, *words.openings))
    return re.compile(_NUMBERING + _ANNOUNCING + opening)


@cache
def _topic(words: TitleWords) -> re.Pattern[str]:
    return re.compile(rf"\b{_any(_TOPIC, 'xep loai|nam hoc', *words.topics)}\b")


@cache
def _name(words: TitleWords) -> re.Pattern[str]:
    after = _any(_AFTER_A_NAME, *_whole(*words.topics, *words.after_a_name))
    return re.compile(rf"\b{_BEFORE_A_NAME}\b(?:(?!\b{after}| [-–—] )[^|\n(),])*")


def _whole(*patterns: str) -> list[str]:
    """Each, provided that it ends where a word does."""
    return [rf"(?:{pattern})\b" for pattern in patterns]


def _qualifies(clause: re.Match[str], title: re.Match[str]) -> bool:
    """As in "Bảng điểm học kỳ 1 - số liệu dự kiến"."""
    is_same_line = not re.search(r"[|\n]", clause.string[title.end() : clause.start()])
    return is_same_line and bool(re.search(_QUALIFIER, clause[0]))


@lru_cache(maxsize=1024)
def without_names(name: str, words: TitleWords) -> str:
    """A sheet's or a file's name, without the people, schools and places that it names."""
    text = Phrases(name)
    text.take(_name(words))
    return text.only(list(re.finditer(".+", text.rest)))


@lru_cache(maxsize=1024)
def without_citations(line: str) -> str:
    text = Phrases(line)
    text.take(_CITATION)
    return text.only(list(re.finditer(".+", text.rest)))
