"""What a grade file says, and what a person may say to correct that."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from students.core.messages import InputError, Message, gettext_noop
from students.curriculum import SUBJECT_NAMES
from students.tables import table
from students.tables.table import IGNORED as IGNORED, Problem
from students.tables.vocabulary import COMMON_NAMES

SITTINGS = ("mock", "exam")

MEANING_NAMES = {
    **COMMON_NAMES,
    "full_name": gettext_noop("Full name"),
    "family_name": gettext_noop("Family and middle names"),
    "given_name": gettext_noop("Given name"),
    "school_code": gettext_noop("Student code"),
    "ministry_code": gettext_noop("Ministry code"),
    "national_id": gettext_noop("National ID"),
    "candidate_number": gettext_noop("Candidate number"),
    "birth_date": gettext_noop("Date of birth"),
    "birth_day": gettext_noop("Day of birth"),
    "birth_month": gettext_noop("Month of birth"),
    "birth_year": gettext_noop("Year of birth"),
    "class_name": gettext_noop("Class"),
    "grade": gettext_noop("Grade"),
    "period": gettext_noop("Period"),
    "school_year": gettext_noop("School year"),
    "exam_year": gettext_noop("Exam year"),
    **SUBJECT_NAMES,
    "results": gettext_noop("All marks in one cell"),
    "elective": gettext_noop("Name of an elective"),
    "elective_score": gettext_noop("Mark in the elective to its left"),
    "subject": gettext_noop("Name of the subject"),
    "subject_mark": gettext_noop("Mark in the subject named"),
    "regular_mark": gettext_noop("Regular assessment"),
    "midterm_mark": gettext_noop("Mid-term test"),
    "final_mark": gettext_noop("End-of-term test"),
    "average": gettext_noop("Overall average"),
    "level": gettext_noop("Academic level"),
    "conduct": gettext_noop("Conduct"),
    "language": gettext_noop("Exam language"),
    "region": gettext_noop("Priority region"),
    "priority_group": gettext_noop("Priority group"),
}

# Strongest first.
SOURCE_NAMES = {
    "correction": gettext_noop("your correction"),
    "columns": gettext_noop("the columns"),
    "title": gettext_noop("the title"),
    "sheet_name": gettext_noop("the sheet name"),
    "file_name": gettext_noop("the file name"),
    "option": gettext_noop("your answer"),
    "layout": gettext_noop("the kind of table"),
}


@dataclass(frozen=True)
class Facts:
    """What holds for a whole sheet. None is unknown, or differs from row to row."""

    class_name: str | None = None
    grade: int | None = None
    school_year: int | None = None  # the year in whose autumn it began
    exam_year: int | None = None
    period: str | None = None
    sitting: int | None = None
    subject: str | None = None  # of a one-subject grade book
    # "năm 2025" in a title or a name, which is the cohort only of an exam or a mock.
    lone_year: int | None = None
    likely_period: str | None = None  # to fill in the question, where the words leave it in doubt


@dataclass(frozen=True)
class Corrections:
    # Column.key -> "math", "math:term1" or "math:term1:10".
    columns: Mapping[str, str] = field(default_factory=dict)
    # Sheet.key -> facts that overrule the file.
    sheets: Mapping[str, Facts] = field(default_factory=dict)
    defaults: Facts = Facts()  # for what the file does not say


@dataclass(frozen=True)
class GradeColumn(table.Column):
    # Set where the header itself says so, as in "10.Toán HK I" or "Tiếng Pháp".
    grade: int | None = None
    period: str | None = None
    sitting: int | None = None
    language: str = ""


@dataclass(frozen=True)
class Doubt(Problem):
    """A cell that a person must settle before its row is stored."""

    raw: str = ""
    field: str = ""  # a subject, or another key of MEANING_NAMES
    suggestion: float | None = None
    grade: int | None = None
    period: str | None = None
    sitting: int = 0


@dataclass(slots=True)
class PeriodMarks:
    grade: int | None  # grade and period are None only while the sheet lists them as unknown
    period: str | None
    sitting: int = 0
    scores: dict[str, float] = field(default_factory=dict)
    average: float | None = None
    level: str = ""
    conduct: str = ""
    absent: tuple[str, ...] = ()  # papers of the graduation exam marked "vắng"


@dataclass(slots=True)
class SheetRow:
    number: int  # as the spreadsheet shows it
    full_name: str = ""
    school_code: str = ""
    ministry_code: str = ""
    national_id: str = ""
    candidate_number: str = ""
    birth_date: date | None = None
    class_name: str = ""
    exam_year: int | None = None
    language: str = ""
    region: str = ""
    priority_group: str = ""
    marks: list[PeriodMarks] = field(default_factory=list)
    doubts: tuple[Doubt, ...] = ()
    # Subjects and summaries whose cell holds an error such as #N/A, and so is not simply empty.
    in_error: frozenset[str] = frozenset()


@dataclass
class Sheet:
    """One table of students. A worksheet with several class blocks gives several."""

    key: str
    name: str
    position: int  # of the worksheet in the file, from 0
    facts: Facts = Facts()
    sources: dict[str, str] = field(default_factory=dict)  # field of Facts -> key of SOURCE_NAMES
    # Fields of Facts that must be supplied before the marks can be stored.
    unknown: tuple[str, ...] = ()
    suggested: Facts = Facts()  # for those, from lines that are not recognisably the title
    columns: list[GradeColumn] = field(default_factory=list)
    rows: list[SheetRow] = field(default_factory=list)
    stated_count: int | None = None
    skipped: Message | None = None  # why it has no rows
    problems: list[Problem] = field(default_factory=list)  # worth a look, but holding no row back

    def all_problems(self) -> list[Problem]:
        problems = list(self.problems)
        for row in self.rows:
            problems += row.doubts
        return sorted(problems, key=lambda problem: (problem.row, problem.column))


@dataclass
class Reading:
    file_name: str
    sheets: list[Sheet]

    def require_marks(self) -> None:
        if not any(sheet.rows for sheet in self.sheets):
            closest = max(self.sheets, key=lambda sheet: len(sheet.columns))
            raise InputError(
                gettext_noop("The file has no marks to read. %(reason)s"), reason=closest.skipped
            )
