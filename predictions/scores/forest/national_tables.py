"""Reading a table of national figures: one row for each subject or combination."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise
from typing import NamedTuple

from predictions.scores.forest.combinations import all_combinations
from predictions.scores.forest.national import NORMAL, STANDINGS, Distribution, National, interpolate
from students import curriculum
from students.messages import InputError, Message, gettext_noop
from students.sheets.words import LANGUAGES, SUBJECTS
from students.tables import cells
from students.tables.grids import Cell, place, read_grids
from students.tables.headers import BRACKETS, Table, find_tables, header_key

SPELLINGS = {
    "year": ["Năm", "Năm thi", "Exam year"],
    "code": ["Môn", "Môn thi", "Môn học", "Tên môn", "Môn/Tổ hợp", "Tổ hợp", "Khối", "Mã", "Subject", "Combination"],
    "mean": ["Điểm trung bình", "Trung bình", "ĐTB", "Điểm TB", "Mean score", "Average"],
    "sd": ["Độ lệch chuẩn", "ĐLC", "Standard deviation", "Std"],
    "median": ["Trung vị", "Điểm trung vị"],
}
PERCENTILE_HEADER = re.compile(r"(?:p|bpv|bách phân vị)\s*(\d{1,2}(?:[.,]\d+)?)\s*%?", re.IGNORECASE)
YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")


class Figure(NamedTuple):
    year: int
    code: str
    distribution: Distribution


def read_figures(content: bytes, national: National, latest_year: int) -> Iterator[Figure | Message]:
    """The figures, and a Message for each row that is passed over. What a row leaves out is shaped on earlier years."""
    for table in find_tables(read_grids(content), SPELLINGS, ("code", "mean")):
        year, percents = _stated_year(table), _percentile_columns(table)
        for number, record in table.records():
            row = _Row(table, number)
            if not cells.is_blank(record.get("year", "")):  # a merged cell leaves the rows below it blank
                year = _year(record["year"])
            code, name = _code(record["code"], year or latest_year), cells.text(record["code"])
            if code and not cells.is_blank(record["mean"]):
                row.check_year(year, latest_year)
                yield Figure(year, code, row.distribution(national, code, year, percents))
            elif name:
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

    def check_year(self, year: int, latest: int) -> None:
        if not 0 < year <= latest:
            template = gettext_noop("The exam year is missing or still to come. Give it in a column named Năm.")
            raise self._error(self.table.columns.get("year", 0), Message(template))

    def distribution(self, national: National, code: str, year: int, percents: Mapping[float, int]) -> Distribution:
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
        return self.table.grid.rows[self.number - 1][column]

    def _error(self, column: int, reason: Message) -> InputError:
        return InputError(reason.at(place(self.table.grid.name, self.number, column)))


def _year(cell: Cell) -> int:
    """The school year 2026-2027 ends in its exam. 0 if there is no year."""
    years = YEAR.findall(re.sub(r"^2[., ]0", "20", cells.text(cell)))
    return int(years[-1]) if years else 0


def _stated_year(table: Table) -> int:
    years = set(YEAR.findall(f"{table.title} {table.grid.name}"))
    return int(years.pop()) if len(years) == 1 else 0


def _percentile_columns(table: Table) -> dict[float, int]:
    """Told by the header's own text, since a header key would make P2.5 and P25 the same."""
    matches = {column: PERCENTILE_HEADER.fullmatch(header) for column, header in enumerate(table.headers)}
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
