"""What a title, a sheet name or a file name says about class, grade, year, period and subject."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from students.core.messages import gettext_noop
from students.grades.sheets.reading import Facts
from students.grades.sheets.words import LANGUAGES, OTHER_SUBJECTS, SUBJECTS
from students.names import tidy
from students.tables.evidence import file_title, in_lines
from students.tables.headers import header_key
from students.tables.lines import Line
from students.tables.titles import (
    MOST_LINES,
    TARGET_WORDS,
    Phrases,
    TitleWords,
    weigh,
    without_names,
)
from students.tables.years import DATE, lone_year, only, take_spans

# A period that is named but is none of ours, or is two at once; only a person may fill it.
UNCLEAR = "unclear"
OTHER_SUBJECT = "other"
IMPOSSIBLE_YEAR = gettext_noop(
    "The file gives the exam year %(year)s, which no student of today can have."
)

# An entrance exam's list looks like a sheet of marks, so its title must be known for one.
_TITLE_WORDS = TitleWords(
    topics=("tuyen sinh", "k[yi] tuyen", "trung tuyen", "nhap hoc"),
    openings=("nguyen vong", "(?:thi sinh|hoc sinh) (?:trung tuyen|nhap hoc)"),
)
# What an inherited fact becomes when a line near the later table mentions another.
_WHEN_DISPUTED: dict[str, Any] = {
    "period": UNCLEAR,
    "class_name": None,
    "grade": None,
    "school_year": None,
}

# Word boundaries, for which an accented letter or an underscore is no part of a word.
_START, _END = r"(?<![a-z0-9])", r"(?![a-z0-9])"
_ORDINALS = {"i": 1, "mot": 1, "nhat": 1, "ii": 2, "hai": 2, "iii": 3, "ba": 3, "iv": 4, "v": 5}

_COHORT = re.compile(r"(?:khoa thi|nam thi|nam tot nghiep|exam year)[ :]*(?:nam )?(20\d\d)(?!\d)")
_OWN_FILE_NAME = re.compile(r"(20\d\d) (1[012]) (?:term[12]|year)")

_TERM = re.compile(
    r"(?:hoc ?k[yi]|(?<![a-z])(?:hk|k[yi])|term|semester)[ .:-]*(?:th[uứ] )?0?(1|2|ii|i|"
    r"mot|hai|nhat)"
    rf"{_END}( ?(?:,|va|&|\+) ?(?:2|ii){_END})?"
)
_WHOLE_YEAR = re.compile(
    rf"(?<![a-z])ca ?nam|(?<!school )(?<!exam )(?<!academic ){_START}year{_END}"
)
_YEAR_END = re.compile(r"cuoi nam|tong ket nam|trung binh nam(?! hoc)")
# Without accents, "thi thử" (a mock exam) is spelt like the name "Thị Thu". It is a mock exam only
# where the words beside it are those of a title. Beside any other word, a person is asked.
_THI_THU = r"thi ?thu(?![a-z])(?! tu)"
_NO_WORD_BEFORE = r"(?<![^\W\d])(?<![^\W\d] )"
_BEFORE_A_MOCK = "diem|ket ?qua|kq|danh sach|ds|tong hop|thong ke|k[yi]|de|bai|lan|dot|nghiep|tn"
_AFTER_A_MOCK = r"(?:lan|dot) ?(?:\d|[iv]+\b|th[uứ] )|tn\b|tot nghiep|thpt ?(?:quoc gia|qg)"
_LABELS = r"(?:lop|khoi|mon|nam|thang|hk|hoc k[yi]|k ?1[012]|thpt|dai hoc|dh)(?![a-z])"
_MOCK = re.compile(
    rf"thi ?thử(?![a-z])(?! tu)|khao ?sat|{_START}(?:kscl|mock)"
    rf"|(?<![a-z])(?:bang)?(?:{_BEFORE_A_MOCK}) ?{_THI_THU}"  # "Ket qua thi thu"
    rf"|{_THI_THU} (?:{_AFTER_A_MOCK})"  # "Sao Mai thi thu lan 2"
    rf"|{_NO_WORD_BEFORE}{_THI_THU}(?: {_LABELS}|(?! [^\W\d]))"  # "THI THU KHOI 12", "THI THU"
)
# Matched as written. "Thi thu Toan" has neither the surname nor the capitals of a name.
_MOCK_BY_ITS_CASE = re.compile(rf"{_NO_WORD_BEFORE}[Tt]hi ?thu\b(?! tu)")
_MOCK_OR_NAME = re.compile(_THI_THU)
_EXAM = re.compile(
    r"(?<!xet )(?<!nhan )(?<!nam )tot ?nghiep|thpt ?(?:quoc gia|qg)"
    rf"|{_START}(?<!xet )(?<!lop 1[012] )(?:diem|thi|kq)*tn(?:thpt)?(?![a-z])|{_START}exam(?! year)"
)
_LOWER_SCHOOL = re.compile(
    r"vao (?:lop )?10(?![\d/:h])|(?:tot ?nghiep|(?<![a-z])tn) ?(?:thcs|trung hoc co so|"
    r"nghe\b(?! an\b))"
)
# Not "Phú Quốc tỉnh…" or "Nguyễn Du Kiến Xương", nor a remark such as "Chỉ tiêu 80% khá giỏi".
_TARGETS = re.compile(
    rf"(?:(?<![a-z])(?<!nguyen )|(?<=diem))(?:{TARGET_WORDS.replace(' ', ' ?')})(?![a-z]| ?:|.*%)"
    rf"|{_START}(?:target|expected|predicted|forecast)"
)
_ONE_TEST = re.compile(
    rf"giua (?:hoc ?)?k[yi]|giua hk|{_START}(?:ghk|gk)[12i]*{_END}|kiem tra|tuyen sinh|thi lai"
    r"|(?<![a-z])thi (?:cuoi |het )?(?:hoc ?k[yi]|hk|k[yi] )|thi hoc sinh gioi|thi hsg"
)
_SITTING = re.compile(
    r"(?:(?<![a-z])(?:lan|dot)(?: th[uứ])?|mock|thi ?th[uử]) ?(\d\d?|"
    rf"iv|v|i{{1,3}}|mot|nhat|hai|ba){_END}"
)

_STREAM = (
    r"(?:chuyen )?(?:toan|ly|li|hoa|sinh|van|su|dia|anh|tin|phap|nga|trung|nhat)(?! (?:hoc|binh|"
    r"truong|khoi))(?: ?\d)?"
)
_TAIL = rf"(?:[a-z]{{1,8}}(?:[./-]?\d\d?)?|[/.-][a-z]?\d\d?| {_STREAM}| [a-z]{{1,3}}\d\d?| [a-e])"
_NAMED_CLASS = re.compile(
    rf"(?<![a-z])(?:lop|class)[ :.]*((?:1[012]|[1-9]){_TAIL}|[a-z]{{1,2}}\d\d?){_END}"
)
_BARE_CLASS = re.compile(rf"{_START}((?:1[012]|[6-9])[a-z]{{1,3}}\d\d?){_END}")
_WHOLE_CLASS = re.compile(rf"((?:1[012]|[6-9])(?:{_TAIL}| [a-z]{{2}}))")
_GRADE = re.compile(
    rf"(?:(?<![a-z])(?:khoi|lop|grade)[ :.]*|{_START}k ?(?=1[012]))(1[012]|[1-9]){_END}(?: ?(?:,|"
    rf"va|&|\+|-) ?(1[012]){_END})?"
)
_LONE_GRADE = re.compile(rf"(?<![\d/.-]){_START}(1[012]){_END}(?![/.-]\d)")
_LEADING_GRADE = re.compile(r"(1[012]|[1-9](?!\d))")
_SUBJECT = re.compile(
    r"(?<![a-z])(?<!bo )(?<!cac )(?<!chuyen )mon(?= |:)(?: hoc)?[ :]*([a-z0-9&. ]+)"
)
_AFTER_SUBJECT = re.compile(r" (?:lop|khoi|nam|nh|gv|giao vien|cua|thi|khao sat|1[012])\b.*")
_HEAD_COUNT = re.compile(
    r"(?:si so(?: lop| hoc sinh)?|tong so (?:hoc sinh|hs|thi sinh))[ :|]*(\d{1,6})(?![\d.,]\d)"
    r"|(?:danh sach[a-z ]{0,12} (?:co|gom)|tong (?:so|cong)(?: co)?)[ :|"
    r"]*(\d{1,6})[ |]*(?:hoc sinh|hs|thi sinh|em)"
)


class Title(NamedTuple):
    """What the lines above a table say."""

    facts: Facts = Facts()
    mentioned: Facts = Facts()  # by lines that are not recognisably the title
    lines: Sequence[str] = ()

    def under(self, earlier: "Title") -> "Title":
        """What a later title leaves unsaid is inherited, as on the second page of a list."""
        inherited = earlier.facts
        if self.facts.grade and self.facts.grade != inherited.grade:
            inherited = replace(inherited, class_name=None, exam_year=None)
        if self.facts.school_year:
            inherited = replace(inherited, exam_year=None)
        elif (
            self.facts.lone_year
            and inherited.school_year
            and self.facts.lone_year - inherited.school_year not in (0, 1)
        ):
            inherited = replace(inherited, school_year=None)
        for name, hinted in stated(self.mentioned).items():
            if name in _WHEN_DISPUTED and getattr(inherited, name) not in (None, hinted):
                inherited = replace(inherited, **{name: _WHEN_DISPUTED[name]})
        lines = [*earlier.lines[:MOST_LINES], *self.lines]
        mentioned = overlaid([self.mentioned, earlier.mentioned])
        return Title(overlaid([self.facts, inherited]), mentioned, lines)


def near(lines: Sequence[Line]) -> list[str]:
    return [line.text for line in lines[-MOST_LINES:]]


def title_of(lines: Sequence[str]) -> Title:
    return _title_of(tuple(lines))


@lru_cache(maxsize=1024)
def _title_of(lines: tuple[str, ...]) -> Title:
    parts = [weigh(line, _TITLE_WORDS) for line in lines]
    title = _agreed(part.title for part in parts)
    letterhead = _agreed(part.letterhead for part in parts)
    mentioned = _agreed(part.mention for part in parts)
    mentions_a_mock = any(
        "thi thử" in f"{part.letterhead} {part.mention}".lower() for part in parts
    )
    if title.period == "exam" and mentions_a_mock:
        # A mock is announced in the words of the exam that it imitates.
        title = replace(title, period=UNCLEAR)
    year = in_lines(lone_year, lines, _TITLE_WORDS)
    hinted = Facts(exam_year=year.suggestion, period=mentioned.likely_period)
    mentioned = overlaid([mentioned, hinted])
    facts = _with_period_in_doubt(overlaid([title, letterhead, Facts(lone_year=year.value)]))
    return Title(facts, mentioned, lines)


def _with_period_in_doubt(facts: Facts) -> Facts:
    """Where "thi thu" may be a name, the period is asked. Another that is named is the likelier."""
    if not facts.likely_period or facts.period == "mock":
        return replace(facts, likely_period=None)
    likely = "mock" if facts.period in (None, UNCLEAR) else facts.period
    return replace(facts, period=UNCLEAR, likely_period=likely)


def line_facts(line: str) -> Facts:
    return title_of([line]).facts


@lru_cache(maxsize=4096)
def text_facts(text: str) -> Facts:
    """Of a text that is known to be about the table, such as a cell under "Năm học"."""
    return _facts(Phrases(text))


def _agreed(texts: Iterable[str]) -> Facts:
    """Of two lines that disagree, the one that says more wins, or else the nearer.

    Two periods are unclear.
    """
    said = sorted(
        (text_facts(text) for text in texts if text), key=lambda facts: len(stated(facts))
    )
    periods = {facts.period for facts in said if facts.period}
    return overlaid([Facts(period=_one_period(periods)), *reversed(said)]) if said else Facts()


def overlaid(layers: Iterable[Facts]) -> Facts:
    """Each fact from the first layer that has it."""
    values: dict[str, Any] = {}
    for layer in layers:
        values = stated(layer) | values
    return Facts(**values)


def stated(facts: Facts) -> dict[str, Any]:
    return {name: value for name, value in vars(facts).items() if value is not None}


@lru_cache(maxsize=1024)
def sheet_name_facts(name: str) -> Facts:
    text = Phrases(without_names(name, _TITLE_WORDS))
    if (
        _WHOLE_CLASS.fullmatch(text.rest)
        and not _TERM.search(text.rest)
        and not _WHOLE_YEAR.search(text.rest)
    ):
        return Facts(class_name(text.written), grade_of(text.written))
    facts = _name_facts(text)
    rest = header_key(text.rest)
    return overlaid([facts, Facts(subject=_subject_named(rest) if len(rest) > 2 else None)])


@lru_cache(maxsize=1024)
def file_name_facts(name: str) -> Facts:
    return _name_facts(Phrases(_words_of(name)))


def _words_of(file_name: str) -> str:
    before_a_grade = r"(?i)(?:(?<=diem)|(?<=year)|(?<![a-z\d])g)(?=1[012](?![a-z\d]))"
    spaced = re.sub(before_a_grade, " lop ", file_name)  # "diem10" and "g11" name grades
    return without_names(file_title(spaced), _TITLE_WORDS)


def _name_facts(text: Phrases) -> Facts:
    """A name is terse: "CN" is the whole year there, and a lone 11 is the grade."""
    facts = _facts(text)
    year = "year" if text.take(re.compile(rf"(?<![a-z])cn{_END}")) else None
    period = _one_period({facts.period, year} - {None})
    grade = _lone_grade(text.rest, bool(period))
    rest = Facts(grade=grade, lone_year=lone_year(text.written))
    return _with_period_in_doubt(overlaid([Facts(period=period), facts, rest]))


def _lone_grade(rest: str, has_period: bool) -> int | None:
    """Not a month, nor the serial number of a file or a sheet."""
    grades = []
    for match in _LONE_GRADE.finditer(rest):
        before, after = header_key(rest[: match.start()]), header_key(rest[match.end() :])
        if (
            before.endswith("diem")
            or not (before or after)
            or (has_period and before and not before.endswith("thang"))
        ):
            grades.append(int(match[1]))
    return only(grades)


def _facts(text: Phrases) -> Facts:
    text.take(DATE)
    school_year, exam_year = _years(text)
    likely = "mock" if _MOCK_OR_NAME.search(text.rest) else None
    period, sitting = _period(text)
    name, grade = _class_and_grade(text)
    subject = only(
        _subject_named(_AFTER_SUBJECT.sub("", match[1])) for match in _SUBJECT.finditer(text.rest)
    )
    return Facts(
        name, grade, school_year, exam_year, period, sitting, subject, likely_period=likely
    )


def _years(text: Phrases) -> tuple[int | None, int | None]:
    """A span of one year is a school year, and one of three is a cohort's whole stay."""
    spans = take_spans(text)
    cohorts = [end for start, end in spans if end - start == 3]
    cohorts += [int(match[1]) for match in _COHORT.finditer(text.rest)]
    return only(start for start, end in spans if end - start == 1), only(cohorts)


def _period(text: Phrases) -> tuple[str | None, int | None]:
    whole = text.rest
    terms = text.take(_TERM)
    periods = {UNCLEAR if match[2] else f"term{_ordinal(match[1])}" for match in terms}
    if text.take(_WHOLE_YEAR) or (not terms and _YEAR_END.search(whole)):
        periods.add("year")
    sittings = [match for match in _SITTING.finditer(text.rest) if 0 < _ordinal(match[1]) < 10]
    sitting = only(_ordinal(match[1]) for match in sittings)
    for match in sittings:
        text.blank(match)
    if _LOWER_SCHOOL.search(whole) or _TARGETS.search(whole):
        return UNCLEAR, sitting
    if _MOCK.search(whole) or _MOCK_BY_ITS_CASE.search(text.written):
        return "mock", sitting
    if _EXAM.search(whole):
        periods.add("exam")
    return UNCLEAR if _ONE_TEST.search(whole) else _one_period(periods), sitting


def _one_period(periods: set[Any]) -> str | None:
    if "mock" in periods:  # its title often names the term it fell in, or the exam that it imitates
        return "mock"
    return UNCLEAR if len(periods) > 1 else next(iter(periods), None)


def _class_and_grade(text: Phrases) -> tuple[str | None, int | None]:
    matches = text.take(_NAMED_CLASS) + text.take(_BARE_CLASS)
    names = [class_name(text.as_written(match)) for match in matches]
    names = [name for name in names if not re.fullmatch(r"1[012]-1[012]", name)]
    grades = []
    for match in text.take(_GRADE):
        grades += [int(grade) for grade in match.groups() if grade]
    return only(names), only(grades or map(grade_of, names))


def _subject_named(text: str) -> str | None:
    """A language keeps its own name, so that a French book can be told from an English one."""
    key = header_key(text)
    return (
        LANGUAGES.get(key)
        or SUBJECTS.get(key)
        or (OTHER_SUBJECT if key in OTHER_SUBJECTS else None)
    )


def _ordinal(word: str) -> int:
    return _ORDINALS.get(word) or int(word)


def class_name(text: str) -> str:
    """One spelling for "Lớp 12 a1" and "12A1"."""
    name = re.sub(r"^L[ỚO]P[ :]*", "", tidy(text).upper())
    return re.sub(r"^(\d\d?) (?=[A-Z]{1,2}\d*$)", r"\1", name)[:40]


def grade_of(name: str) -> int | None:
    match = _LEADING_GRADE.match(name)
    return int(match[1]) if match else None


def file_name_cohort(name: str) -> int | None:
    """Our own way to name files: 2021_10_term1 is the cohort of 2021 in grade 10."""
    match = _OWN_FILE_NAME.search(Phrases(_words_of(name)).rest.replace("-", " "))
    return int(match[1]) if match else None


def head_count(line: str) -> int | None:
    match = _HEAD_COUNT.search(Phrases(line).rest)
    return int(match[1] or match[2]) if match else None
