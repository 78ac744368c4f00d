"""Which class, grade, year and period a row belongs to, from the strongest source that says."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import product
from typing import Any

from students import years
from students.curriculum import (
    GRADES,
    PERIOD_NAMES,
    SUBJECT_NAMES,
    TRANSCRIPT_PERIODS,
    exam_year_of,
)
from students.grades.sheets import titles, values, words
from students.grades.sheets.blocks import SheetBlock
from students.grades.sheets.columns import MARK_MEANINGS, SUMMARY_MEANINGS
from students.grades.sheets.reading import IGNORED, SITTINGS, Facts, GradeColumn
from students.grades.sheets.terms import Terms
from students.grades.sheets.vocabulary import PLACING_MEANINGS
from students.tables import cells
from students.tables.grids import Cell
from students.tables.headers import header_key
from students.tables.years import lone_year

# What each source says, by its key in SOURCE_NAMES, the strongest first.
Layers = list[tuple[str, Facts]]


class Context:
    """What holds for the rows of one block. `placing` columns give a row's own class or period."""

    def __init__(
        self, block: SheetBlock, file_name: str, correction: Facts, defaults: Facts
    ) -> None:
        self.correction, self.defaults = correction, defaults
        self.columns = _without_overruled(_without_unsaved(block), correction)
        self.placing = [column for column in self.columns if column.meaning in PLACING_MEANINGS]
        self.said: Layers = [
            ("title", block.title.facts),
            ("sheet_name", titles.sheet_name_facts(block.table.grid.name)),
            ("file_name", titles.file_name_facts(file_name)),
            ("layout", Facts(period="exam" if self._is_plainly_an_exam() else None)),
            ("option", defaults),
            ("file_name", Facts(exam_year=titles.file_name_cohort(file_name))),
        ]
        likely_period = titles.overlaid(facts for _, facts in self.said).likely_period
        self.mentioned = titles.overlaid([Facts(period=likely_period), block.title.mentioned])
        self.impossible_years: set[int] = set()
        self.lines = rows = list(block.rows.values())
        book = [column.index for column in self.columns if column.meaning.endswith("_mark")]
        self.is_subject_book = bool(book)
        self.has_book_marks = any(values.is_mark(row[index]) for index, row in product(book, rows))
        self.terms = Terms(self.columns, rows)
        self.last_grade = self._last_grade(rows)

    def of_row(self, placing_cells: Sequence[Cell]) -> tuple[Facts, dict[str, str]]:
        """The facts of rows with these cells in the `placing` columns, and the source of each."""
        own = self._row_facts(placing_cells)
        layers = [("correction", _tidied(self.correction)), ("columns", own), *self.said]
        # A title outranks the grade of a class, as a list may give old marks under today's classes.
        layers.insert(3, ("columns", Facts(grade=titles.grade_of(own.class_name or ""))))
        facts = titles.overlaid(layer for _, layer in layers)
        if facts.period == titles.UNCLEAR and self.defaults.period:
            layers.insert(0, ("option", Facts(period=self.defaults.period)))
            facts = replace(facts, period=self.defaults.period)
        layers.append(("layout", self._implied(facts)))
        facts = titles.overlaid([facts, layers[-1][1]])
        sources: dict[str, str] = {}
        for source, layer in reversed(layers):
            sources |= dict.fromkeys(titles.stated(layer), source)
        if facts.period == "exam" and facts.grade not in GRADES[-1:]:
            facts, sources["grade"] = replace(facts, grade=GRADES[-1]), "layout"
        sources["exam_year"], exam_year = self._exam_year(layers, facts, own)
        facts = replace(
            facts,
            exam_year=exam_year,
            period=None if facts.period == titles.UNCLEAR else facts.period,
            sitting=facts.sitting if facts.period == "mock" else None,
            subject=facts.subject if self.is_subject_book else None,
            lone_year=None,
            likely_period=None,
        )
        return facts, {name: sources[name] for name in titles.stated(facts)}

    def _row_facts(self, placing_cells: Sequence[Cell]) -> Facts:
        pairs = zip(self.placing, placing_cells, strict=True)
        return titles.overlaid(
            self._cell_facts(column.meaning, cell) for column, cell in pairs if cell != ""
        )

    def _cell_facts(self, meaning: str, cell: Cell) -> Facts:
        text = cells.text(cell)[:100]
        match meaning:
            case "class_name":
                return Facts(class_name=values.class_in(cell) or None)
            case "grade":
                return Facts(grade=titles.grade_of(re.sub(r"^\D+", "", text)))
            case "period":
                return self._period_facts(text)
            case "school_year":
                return Facts(school_year=titles.text_facts(text).school_year)
            case "exam_year":
                return Facts(exam_year=titles.text_facts(text).exam_year or lone_year(text))
        key = header_key(text)
        return Facts(subject=words.LANGUAGES.get(key) or words.SUBJECTS.get(key))

    def _period_facts(self, text: str) -> Facts:
        if not (number := values.term_number(text)):
            said = titles.sheet_name_facts(text)
            return replace(
                said, class_name=None, subject=None, period=said.period or titles.UNCLEAR
            )
        return self.terms.facts(number)

    def _last_grade(self, rows: list[list[Cell]]) -> int | None:
        """In a transcript of several grades, a school year in the title is that of the last."""
        marks = [column for column in self.columns if column.meaning in MARK_MEANINGS]
        if grades := [column.grade for column in marks if column.grade]:
            return max(grades)
        if not any(column.meaning in ("grade", "period") for column in self.placing):
            return None
        identity = [
            column.index
            for column in self.columns
            if column.meaning in (*words.NAMES, *words.CODES)
        ]
        people, placings = set(), set()
        for row in rows:
            people.add(tuple(row[index] for index in identity))
            placings.add(tuple(row[column.index] for column in self.placing))
        stated = [grade for placing in placings if (grade := self._row_facts(placing).grade)]
        has_several_rows_each = len(people) <= 0.7 * len(rows)
        return max(stated, default=None) if has_several_rows_each else None

    def _is_plainly_an_exam(self) -> bool:
        """One `--period year` serves many files, but is not meant for one from the exam board."""
        has_exam_columns = any(
            c.key in words.EXAM_BOARD_HEADERS or c.meaning == "results" for c in self.columns
        )
        has_summaries = any(column.meaning in SUMMARY_MEANINGS for column in self.columns)
        return self.defaults.period in TRANSCRIPT_PERIODS and has_exam_columns and not has_summaries

    def _implied(self, facts: Facts) -> Facts:
        period = facts.period or self._implied_period(facts)
        if not facts.period and self.mentioned.period not in (None, period):
            period = None  # the layout and a line nearby disagree, so a person is asked
        return Facts(period=period, grade=GRADES[-1] if period in SITTINGS else None)

    def _implied_period(self, facts: Facts) -> str | None:
        """Only the national exam can be told by its columns. A term and a year look alike."""
        meanings = {column.meaning for column in self.columns}
        keys = {column.key for column in self.columns}
        subjects = [column for column in self.columns if column.meaning in SUBJECT_NAMES]
        if meanings & SUMMARY_MEANINGS and not keys & words.EXAM_HEADERS:
            noted = {
                c.period
                for c in self.columns
                if c.meaning in SUMMARY_MEANINGS and c.header.endswith(")")
            }
            return noted.pop() if len(noted) == 1 else None  # vnEdu writes "(Học kỳ 2)" under these
        if any(column.period in TRANSCRIPT_PERIODS or column.grade for column in subjects):
            return None
        is_national = "candidate_number" in meanings and len(subjects) >= 7 and not facts.class_name
        has_codes = len(keys & words.MINISTRY_SUBJECT_CODES) >= 6
        has_exam_columns = "results" in meanings or keys & words.EXAM_HEADERS
        return "exam" if has_exam_columns or has_codes or is_national else None

    def _exam_year(self, layers: Layers, facts: Facts, own: Facts) -> tuple[str, int | None]:
        for source, layer in layers:
            grade = facts.grade if layer is own else self.last_grade or facts.grade
            year = layer.exam_year
            if not year and layer.school_year and grade:
                year = exam_year_of(grade, layer.school_year)
            elif not year and facts.period in SITTINGS and facts.grade == GRADES[-1]:
                year = layer.lone_year
            if year in years.of_cohorts(date.today()):
                return source, year
            if year:
                return "option", self._note_impossible_year(year, facts)
        return "", None

    def _note_impossible_year(self, year: int, facts: Facts) -> int | None:
        """Returns the year that a person gave in its place, if any."""
        if facts.grade in GRADES:  # or else the grade is what is wrong
            self.impossible_years.add(year)
        return self.defaults.exam_year if self.defaults.exam_year != year else None


def _tidied(facts: Facts) -> Facts:
    name = facts.class_name and titles.class_name(facts.class_name)
    period = facts.period if facts.period in PERIOD_NAMES else None
    return replace(
        facts,
        class_name=name or None,
        grade=facts.grade or titles.grade_of(name or ""),
        period=period,
    )


def _without_unsaved(block: SheetBlock) -> list[GradeColumn]:
    """A column of nothing but formulas with no value is ignored, and not read as blanks."""
    unsaved = {index for _, index in block.table.grid.unsaved}
    columns = []
    for column in block.table.columns:
        if column.index in unsaved and all(row[column.index] == "" for row in block.rows.values()):
            column = replace(column, meaning=IGNORED)
        columns.append(column)
    return columns


def _without_overruled(columns: Sequence[GradeColumn], correction: Facts) -> list[GradeColumn]:
    """A corrected period or grade also replaces one that every labelled column shares."""
    marks = [column for column in columns if column.meaning in MARK_MEANINGS]
    shared: dict[str, Any] = {}
    for name in ("period", "grade"):
        of_marks = {getattr(column, name) for column in marks}
        of_all = {getattr(column, name) for column in columns} - {None}
        if getattr(correction, name) and len(of_marks) == len(of_all) == 1:
            shared[name] = None
    return [replace(column, **shared) for column in columns] if shared else list(columns)
