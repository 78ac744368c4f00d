"""What holds for a whole table, from its title or a person's answers: year, university, method."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

from predictions.catalogue import identity
from predictions.catalogue.directory import Directory
from predictions.catalogue.reader.remarks import method_in, method_named, remarks_in
from predictions.catalogue.reader.title_words import ADMISSIONS, admission_year
from predictions.catalogue.spelling import university_key, words
from students import years
from students.core.messages import InputError, gettext_noop
from students.curriculum import EXAM_YEARS
from students.tables import cells
from students.tables.evidence import file_title, in_lines
from students.tables.grids import Cell
from students.tables.table import Table
from students.tables.titles import MOST_LINES, weigh, without_citations
from students.tables.years import STILL_TO_COME, YEAR_IN_DOUBT, mentioned_year

LONGEST_TEXT = 400
NO_YEAR = gettext_noop(
    "The year is not given. Add a column “Năm”, put it in the title, or state it when importing."
)

_INSTITUTION = re.compile(
    r"\b(?:ph[aâ]n hi[eệ]u )?(?:tr[uư][oờ]ng )?(?:[dđ][aạ]i h[oọ]c|[dđ]h|h[oọ]c vi[eệ]n|cao "
    r"[dđ][aẳ]ng|trung c[aấ]p) "
    r"(?!ch[ií]nh quy|h[eệ] |n[aă]m \d|năm |theo |[dđ][oợ]t |x[eé]t |\d)"
    r".+?(?= n[aă]m \d| 20\d\d| theo | [-–] ph[uư][oơ]ng| x[eé]t | c[oô]ng b[oố]| th[oô]ng b[aá]o"
    r"| [dđ]i[eể]m chu| ?[(:]|$)",
    re.IGNORECASE,
)
_NOTICE_WORDS = ADMISSIONS.with_openings(  # of a subtitle
    r"xet|phuong thuc|pt ?\d|theo (?:phuong thuc|ket qua|diem|hoc ba)|danh cho|danh gia|dgnl"
    r"|he|trinh do|nguong|cac nganh"
)
_SOME_ROWS = re.compile(
    r"\b(?:rieng|doi voi|tru|(?<!cac )nganh|cac nganh (?!nam|dao tao|dai hoc|trinh do)|"
    r"ghi chu|luu y)\b"
)
_STATED_CODE = re.compile(r"\bma truong (\w{3,10})\b")


@dataclass(frozen=True)
class TableContext:
    year: int | None = None
    university: str = ""  # a name or a code
    province: str = ""
    method: str = ""
    scale: int | None = None
    some_on_40: bool = False  # the text around the table says so, but not which rows
    source: str = ""
    year_hint: int | None = None  # these two are only mentioned, and are asked about
    method_hint: str = ""

    def under(self, heading: str) -> "TableContext":
        """What holds for the rows below a heading."""
        heading = without_citations(heading)
        folded = words(heading)
        method = method_named(heading) or ("other" if folded.startswith("phuong thuc") else "")
        university = "" if identity.full_name("", heading) else university_in(heading.split("|"))
        # In "Điểm thi tốt nghiệp năm 2024" the year is that of the papers.
        is_dated = not method or re.search(r"\bdiem (?:chuan|trung tuyen)\b", folded)
        year = in_lines(admission_year, [heading], ADMISSIONS).value if is_dated else None
        return replace(
            (replace(self, scale=None) if method else self).with_scale_from(heading),
            method=method or self.method,
            university=university or self.university,
            year=year or self.year,
        )

    def with_scale_from(self, text: str) -> "TableContext":
        remarks = remarks_in(text)
        for_all = not _SOME_ROWS.search(words(text))
        doubt = remarks.scale != 30 if remarks.scale else remarks.multiplied
        scale = remarks.scale if for_all else None
        return replace(
            self, scale=scale or self.scale, some_on_40=self.some_on_40 or (doubt and not scale)
        )


def context_of(
    table: Table, file_name: str, answers: TableContext, directory: Directory
) -> TableContext:
    """Answers outrank the title, which outranks the names of the sheet and the file."""
    lines = [line.text for line in table.sections[0].lines[-MOST_LINES:]]
    names = [re.sub(r"[_-]+", " ", table.grid.name), file_title(file_name)]
    year = in_lines(admission_year, lines, _NOTICE_WORDS)
    own = list(map(without_citations, lines))
    title = " ".join(
        line for line in own if any(weigh(line, _NOTICE_WORDS)[:2]) or _INSTITUTION.match(line)
    )
    letterhead = map(text_of, "|".join(own).split("|"))
    university = university_in(letterhead) or _university_in_names(names, directory)
    return replace(
        answers.with_scale_from(" ".join(lines)),
        year=answers.year or year.value or next(filter(None, map(admission_year, names)), None),
        year_hint=year.suggestion or mentioned_year(" ".join(lines)),
        university=answers.university or university,
        method=answers.method or next(filter(None, map(method_named, [title, *names])), ""),
        method_hint=method_in(" ".join(own)),
        source=answers.source or file_name,
    )


def year_of(cell: Cell, context: TableContext, ahead: int = 0) -> int:
    """The cell's year or else the context's, which may be at most so many years `ahead`."""
    year = context.year
    if text := text_of(cell):
        year = admission_year(text) or mentioned_year(text) or cells.whole_number(cell)
        if year not in EXAM_YEARS:
            raise InputError(gettext_noop("“%(value)s” is not a year."), value=cells.excerpt(cell))
    if year is None and context.year_hint:
        raise InputError(YEAR_IN_DOUBT, likely_year=context.year_hint)
    if year is None:
        raise InputError(NO_YEAR)
    if year > years.of_cutoffs(date.today())[-1] + ahead:
        raise InputError(STILL_TO_COME, year=str(year))
    return year


def university_in(lines: Iterable[str]) -> str:
    """A letterhead names the parent university above the member school."""
    lines = list(lines)
    if stated := _STATED_CODE.search(words(" ".join(lines))):
        return stated[1].upper()
    names = {}
    for line in lines:
        for name in _INSTITUTION.findall(line):
            names[university_key(name)] = name.strip(" -–,.")
    first, second, *_ = *names.values(), "", ""
    is_parent = words(first).startswith("dai hoc ")
    is_member = words(second).startswith(("truong ", "phan hieu "))
    return f"{second} - {first}" if is_parent and is_member else first


def text_of(cell: Cell) -> str:
    return _text_of(cell[: 4 * LONGEST_TEXT] if isinstance(cell, str) else cell)


@lru_cache(maxsize=8192, typed=True)
def _text_of(cell: Cell) -> str:
    return cells.content(cell)[:LONGEST_TEXT]


def _university_in_names(names: Sequence[str], directory: Directory) -> str:
    """In the name of a sheet or a file: a university's name, or else a known code."""
    for name in names:
        if university := university_in([name]):
            return university
    return next((word for word in " ".join(names).split() if word in directory.known), "")
