"""Reading a table of national figures: one row for each subject or combination."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from predictions.scores.forest.combinations import all_combinations
from predictions.scores.forest.national import NORMAL, STANDINGS, Distribution, National, interpolate
from students import curriculum
from students.messages import InputError, Message, gettext_noop
from students.sheets.words import LANGUAGES, SUBJECTS
from students.tables import cells
from students.tables.finding import Vocabulary
from students.tables.grids import Cell, place, read_grids
from students.tables.headers import BRACKETS, header_key
from students.tables.table import Table
from students.tables.years import title_in, without_citations

SPELLINGS = {
    "year": ["Năm", "Năm thi", "Exam year"],
    "code": ["Môn", "Môn thi", "Môn học", "Tên môn", "Môn/Tổ hợp", "Tổ hợp", "Khối", "Mã", "Subject", "Combination"],
    "mean": ["Điểm trung bình", "Trung bình", "ĐTB", "Điểm TB", "Mean score", "Average"],
    "sd": ["Độ lệch chuẩn", "ĐLC", "Standard deviation", "Std"],
    "median": ["Trung vị", "Điểm trung vị"],
}
FIGURES = ("mean", "sd", "median")
PERCENTILE_HEADER = re.compile(
    r"(?!chênh|so )(?:.* )?(?:p|bpv|bách phân vị)\s*(\d{1,2}(?:[.,]\d+)?)\s*%?", re.IGNORECASE
)
YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_SCHOOL_YEAR = re.compile(r"(?<!\d)(20\d\d) ?[-–—/] ?(?:20)?(\d\d)(?![\d/-])")
_LOCAL = re.compile(  # with accents, since "tính" is no province; "34 tỉnh" is the country
    r"(?!.*\b(?:\d\d|các) tỉnh).*\b(?:tỉnh|toan tinh|thành phố|thanh pho|tp|trường|truong|province|school)\b"
)
_NOTES = re.compile(
    rf"{BRACKETS.pattern}|(?:n[aă]m (?:thi |h[oọ]c )?)?20\d\d(?: ?[-–] ?\d+)?|c[aả] n[uư][oớ]c|to[aà]n qu[oố]c",
    re.IGNORECASE,
)
VOCABULARY = Vocabulary(SPELLINGS, required=("code", "mean"), naming=("code",), notes=_NOTES)


class Figure(NamedTuple):
    year: int
    code: str
    distribution: Distribution


def read_figures(content: bytes, national: National, latest_year: int) -> Iterator[Figure | Message]:
    """The figures, and a Message for each row that is passed over. What a row leaves out is shaped on earlier years."""
    for tables in VOCABULARY.find(read_grids(content)):
        year = _year_in(f"{tables[0].title} {tables[0].grid.name}")
        for table in tables:
            table.grid.check_commas(table.header, table.body)
            views = [(headed, view, _percentile_columns(view)) for headed, view in _by_year(_nationwide(table))]
            for number, record in table.records():
                year = _year_from(table, number, record, year)
                rows = [_Row(view, number, headed or year, percents) for headed, view, percents in views]
                figures = [figure for row in rows if (figure := row.figure(national, latest_year))]
                yield from figures or _passed_over(table, number, record["code"])


def _passed_over(table: Table, number: int, name: Cell) -> Iterator[Message]:
    if cells.text(name) and not _years(_title_at(table, number)):
        template = gettext_noop("%(place)s: “%(name)s” was passed over, as it has no mean or is not used.")
        yield Message(template, {"place": table.where(number, "code"), "name": cells.excerpt(name)})


def shaped(like: Distribution, mean: float, sd: float | None, known: Mapping[float, float]) -> Distribution:
    """`like`, moved to that mean and deviation, and bent to pass through the known percentiles."""
    moved = like.moved(mean - like.mean, (sd or like.sd) / like.sd)
    standings = [NORMAL.inv_cdf(percent / 100) for percent in known] or [0]
    bends = [score - moved.score_at(percent) for percent, score in known.items()] or [0]
    bent = (point + interpolate(z, standings, bends) for z, point in zip(STANDINGS[1:-1], moved.points, strict=True))
    points = tuple(round(min(max(point, 0), like.top), 2) for point in accumulate(bent, max))
    return Distribution(points, mean, round(moved.sd, 2), like.top)


class _Row(NamedTuple):
    table: Table
    number: int
    year: int
    percents: Mapping[float, int]

    def figure(self, national: National, latest_year: int) -> Figure | None:
        columns = self.table.columns
        code = _code(self._cell(columns["code"]), self.year or latest_year)
        if code:
            self._check_twins()
        if not code or cells.is_blank(self._cell(columns["mean"])):
            return None
        if not 0 < self.year <= latest_year:
            template = gettext_noop("The exam year is missing or still to come. Give it in a column named Năm.")
            raise self._error(columns.get("year", 0), Message(template))
        return Figure(self.year, code, self._distribution(national, code))

    def _check_twins(self) -> None:
        """A number beside a figure and under no header of its own is another figure, or the first one's decimals."""
        for meaning in filter(self.table.columns.__contains__, FIGURES):
            column = self.table.columns[meaning]
            others = [other for other in self.table.further(meaning) if cells.text(self._cell(other))[:1].isdigit()]
            if clash := self.table.clash(self.number, column, others):
                template = gettext_noop(
                    "%(clash)s Keep only the national figure, or put each one's year in its header."
                )
                raise self._error(column, Message(template, {"clash": clash}))

    def _distribution(self, national: National, code: str) -> Distribution:
        year, percents = self.year, self.percents
        like = national.expected(all_combinations()[code].papers if code in all_combinations() else code, year)
        top, columns = like.top, self.table.columns
        mean = self._number(columns["mean"], 0.1 * top, 0.97 * top) or like.mean
        sd = self._number(columns["sd"], 0.03 * top, 0.35 * top) if "sd" in columns else None
        scores = {percent: self._number(column, 0, top) for percent, column in percents.items()}
        known = {percent: score for percent, score in scores.items() if score is not None}
        for (_, lower), (percent, higher) in pairwise(known.items()):
            if higher < lower:
                raise self._error(percents[percent], Message(gettext_noop("A higher percentile has a lower score.")))
        return shaped(like, mean, sd, known)

    def _number(self, column: int, lowest: float, highest: float) -> float | None:
        try:
            value = cells.number(self._cell(column))
        except InputError as error:
            raise self._error(column, error.message) from error
        if value is not None and not lowest <= value <= highest:
            values = {"value": f"{value:g}", "lowest": f"{lowest:g}", "highest": f"{highest:g}"}
            template = gettext_noop("%(value)s is not between %(lowest)s and %(highest)s.")
            raise self._error(column, Message(template, values))
        return value

    def _cell(self, column: int) -> Cell:
        return self.table.rows[self.number][column]

    def _error(self, column: int, reason: Message) -> InputError:
        return InputError(reason.at(place(self.table.grid.name, self.number, column)))


def _nationwide(table: Table) -> Table:
    """Without the figures of a province or a school that stand beside the country's."""
    kept = _narrowed(table, lambda header: not _LOCAL.match(header.lower()))
    if "mean" not in kept.columns:
        template = gettext_noop("Column “%(column)s” does not hold national figures. Delete it.")
        raise InputError(template, column=table.name_of(table.columns["mean"]))
    return kept


def _by_year(table: Table) -> Iterator[tuple[int, Table]]:
    """The columns of each year that a header of means names, or all of them under the year 0."""
    years = {_year_in(table.headers[index]) for index in table.fitting("mean")}
    for year in sorted(years):
        yield year, _narrowed(table, lambda header, year=year: _year_in(header) in (0, year) or years == {0})


def _narrowed(table: Table, keeps: Callable[..., bool]) -> Table:
    """Without the columns of figures whose header fails the test."""
    headers = [header if keeps(header) else "-" for header in table.headers]
    kept = {
        name: [i for i in table.fitting(name) if name not in FIGURES or headers[i] != "-"] for name in table.columns
    }
    columns = {meaning: found[0] for meaning, found in kept.items() if found}
    return replace(table, headers=headers, columns=columns, twins={name: found[1:] for name, found in kept.items()})


def _year_from(table: Table, number: int, record: Mapping[str, Cell], above: int) -> int:
    """A row's year is its own cell's, or else that of the merged cell or the title above it."""
    own = cells.content(record.get("year", ""))
    if not (_code(record["code"], above) or re.fullmatch(r"[\d.,]+", cells.text(record["mean"]))):
        title = own if YEAR.fullmatch(own) else _title_at(table, number)
        return _year_in(title) if _years(title) else above
    return max(_years(re.sub(r"^2[., ]0", "20", own)), default=0) if own else above


def _title_at(table: Table, number: int) -> str:
    heading = table.heading(number)
    return heading if YEAR.fullmatch(heading) else title_in(map(cells.content, table.rows[number]))


def _years(text: str) -> set[int]:
    """The school year 2026-2027 ends in its exam."""

    def ending(span: re.Match[str]) -> str:
        return f"20{span[2]}" if int(span[1]) + 1 == 2000 + int(span[2]) else span[0]

    return set(map(int, YEAR.findall(_SCHOOL_YEAR.sub(ending, without_citations(text)))))


def _year_in(text: str) -> int:
    """0 unless the text names exactly one."""
    years = _years(text)
    return years.pop() if len(years) == 1 else 0


def _percentile_columns(table: Table) -> dict[float, int]:
    """Told by the header's own text, since a header key would make P2.5 and P25 the same."""
    labels = (_NOTES.sub("", header).strip() for header in table.headers)
    matches = dict(enumerate(map(PERCENTILE_HEADER.fullmatch, labels)))
    percents = {float(match[1].replace(",", ".")): column for column, match in matches.items() if match}
    median = {50.0: table.columns["median"]} if "median" in table.columns else {}
    return {percent: column for percent, column in sorted((percents | median).items()) if percent}


def _code(cell: Cell, year: int) -> str | None:
    """English stands for the language paper, as nearly all candidates sit it."""
    key = header_key(BRACKETS.sub("", cells.text(cell))).removeprefix("mon").removeprefix("khoi").removeprefix("tohop")
    if key.upper() in all_combinations():
        return key.upper()
    is_paper = SUBJECTS.get(key) in curriculum.papers(year) and LANGUAGES.get(key, "english") == "english"
    return SUBJECTS[key] if is_paper else None
