"""Reading a province's mean scores.

A table has a row for each subject, or a row for each province and a column for each subject.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from predictions.catalogue.places import province_of
from students import curriculum
from students.core.messages import InputError, Message, gettext_noop, locating
from students.grades.sheets.words import LANGUAGES, SUBJECTS
from students.tables import cells
from students.tables.evidence import in_lines
from students.tables.grids import Cell, place, read_grids
from students.tables.headers import BRACKETS, header_key
from students.tables.sections import find_tables, naming_formulas
from students.tables.table import Rows, Table
from students.tables.vocabulary import COMMON_NAMES, Path, Vocabulary
from students.tables.years import exam_year

LOWEST, HIGHEST = 1, 9.7  # anything else is a count, a rank or a total
PAPERS = tuple(dict.fromkeys(curriculum.papers(2024) + curriculum.papers(2025)))
_MEAN = ("Điểm trung bình", "Trung bình", "ĐTB", "Điểm TB", "Mean score", "Average")
_PROVINCE = ("toàn tỉnh", "tỉnh", "của tỉnh", "toàn thành phố", "thành phố")
_SOMEONE_ELSES = re.compile("canuoc|toanquoc|truong|national|country|school")

NO_YEAR = gettext_noop("The exam year is missing. Give it in the title, or in a column named Năm.")
NOT_HELD = gettext_noop(
    "The exam of %(year)s has not been held yet, so it has no figures. Check the year."
)
TWICE = gettext_noop("%(name)s appears twice for %(year)s, with different figures.")
NOT_A_PAPER = gettext_noop("“%(name)s” was passed over, as it is not a paper of that year's exam.")
NOT_A_PROVINCE = gettext_noop("“%(name)s” was passed over, as it is not a province.")
OTHER_TITLE = gettext_noop("The title names %(other)s, but the school is in %(province)s.")
NOTHING = gettext_noop("The file has no mean score for %(province)s.")


def paper_named(text: str) -> str:
    """English stands for the language paper, as nearly all candidates sit it."""
    key = header_key(BRACKETS.sub("", text)).removeprefix("mon")
    if LANGUAGES.get(key, "english") != "english":
        return ""
    return {header_key(paper): paper for paper in PAPERS}.get(key) or SUBJECTS.get(key, "")


def _spellings() -> dict[str, list[str]]:
    """A mean that is called the province's comes before one that is not."""
    spellings = {
        "year": ["Năm", "Năm thi", "Exam year"],
        "province": ["Tỉnh", "Tỉnh/Thành phố", "Tỉnh/TP", "Tỉnh thành", "Địa phương", "Sở GD&ĐT"],
        "subject": ["Môn", "Môn thi", "Môn học", "Tên môn"],
        "mean": [],
    }
    for mean in _MEAN:
        spellings["mean"] += [f"{mean} {whose}" for whose in _PROVINCE]
    spellings["mean"] += ["Toàn tỉnh", *_MEAN]
    for paper in PAPERS:
        spellings[paper] = [word for word in SUBJECTS if paper_named(word) == paper]
    return spellings


class ProvinceFigures(Vocabulary):
    names = {
        **COMMON_NAMES,
        "year": gettext_noop("Exam year"),
        "province": gettext_noop("Province"),
        "subject": gettext_noop("Subject"),
        "mean": gettext_noop("Mean score"),
        **{paper: curriculum.SUBJECT_NAMES[paper] for paper in PAPERS},
    }
    spellings = _spellings()
    naming = ("subject", "province")
    required = ("subject", "mean")
    notes = re.compile(rf"{BRACKETS.pattern}|(?:n[aă]m )?20\d\d", re.IGNORECASE)

    def understand(self, table: Table, paths: Mapping[int, Path]) -> Table:
        """Without the country's or a school's figures, which often stand beside the province's."""
        own = {
            index: path
            for index, path in paths.items()
            if not _SOMEONE_ELSES.search(header_key(table.headers[index]))
        }
        return super().understand(table, own)

    def records(self, table: Table, rows: Rows) -> Iterable[int]:
        scores = table.indexes("mean", *PAPERS)
        for number in super().records(table, rows):
            if any(not cells.is_blank(rows[number][column]) for column in scores):
                yield number

    def missing(self, table: Table) -> list[str]:
        has_a_column_a_subject = "province" in table.index and table.indexes(*PAPERS)
        return [] if has_a_column_a_subject else super().missing(table)


VOCABULARY = ProvinceFigures()


@dataclass
class ProvinceReading:
    province: str
    latest_year: int
    answered_year: int | None = None
    means: dict[tuple[int, str], float] = field(default_factory=dict)  # by year and paper
    notices: list[Message] = field(default_factory=list)

    def read(self, content: bytes, mapping: Mapping[str, str]) -> None:
        with naming_formulas(grids := read_grids(content)):
            found = find_tables(grids, VOCABULARY, mapping)
            self.notices += [notice.located() for notice in found.notices]
            for stack in found.stacks:
                year = exam_year(stack[0].grid.name)
                for table in stack:
                    year = self._read_table(table, year)
            if not self.means:
                raise InputError(NOTHING, province=self.province)

    def _read_table(self, table: Table, year: int | None) -> int | None:
        """Returns the year, which holds for a table below until a title gives another."""
        table.check_commas()
        self.notices += [notice.located() for notice in table.unused(table.indexes(*table.index))]
        titled = province_of(" ".join(line.text for line in table.title))
        if "province" not in table.index and titled not in ("", self.province):
            self.notices.append(Message(OTHER_TITLE, {"other": titled, "province": self.province}))
        named = ""
        for section in table.sections:
            year = in_lines(exam_year, [line.text for line in section.headings]).value or year
            for number, row in section.rows.items():
                record = table.record(row)
                # A merged cell is filled in its first row only.
                named = cells.content(record.get("province", "")) or named
                if own_year := cells.content(record.get("year", "")):
                    year = exam_year(own_year) or exam_year(re.sub(r"\D", "", own_year))  # "2.026"
                if not named or province_of(named) == self.province:
                    self._read_row(table, number, year or self.answered_year)
                elif not province_of(named):
                    self._pass_over(NOT_A_PROVINCE, named, table.where(number, "province"))
        return year

    def _read_row(self, table: Table, number: int, row_year: int | None) -> None:
        for column, name in _figures_in(table, number):
            where = place(table.grid.name, number, column)
            with locating(where):
                year = exam_year(table.headers[column]) or row_year
                if not year:
                    raise InputError(NO_YEAR)
                if year > self.latest_year:
                    raise InputError(NOT_HELD, year=str(year))
                if paper_named(name) in curriculum.papers(year):
                    self._add(year, paper_named(name), table.rows[number][column])
                else:
                    self._pass_over(NOT_A_PAPER, name, where)

    def _add(self, year: int, paper: str, cell: Cell) -> None:
        mean = cells.number(cell) or 0
        if not LOWEST <= mean <= HIGHEST:
            template = gettext_noop("%(value)s is not between %(lowest)s and %(highest)s.")
            raise InputError(template, value=mean, lowest=LOWEST, highest=HIGHEST)
        if self.means.setdefault((year, paper), round(mean, 2)) != round(mean, 2):
            raise InputError(TWICE, name=Message(curriculum.SUBJECT_NAMES[paper]), year=str(year))

    def _pass_over(self, template: str, name: str, where: Message) -> None:
        self.notices.append(Message(template, {"name": cells.excerpt(name)}).at(where))


def _figures_in(table: Table, number: int) -> Iterator[tuple[int, str]]:
    """Each column that has a mean in this row, and the name of its subject."""
    row = table.rows[number]
    for column in table.columns:
        if cells.is_blank(row[column.index]):
            continue
        if column.meaning in PAPERS:
            yield column.index, column.meaning
        elif column.meaning == "mean" and "subject" in table.index:
            yield column.index, cells.text(row[table.index["subject"]])
