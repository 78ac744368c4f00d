"""The words that mark the title of a document about admissions, and the year that it names."""

from students.tables.titles import TitleWords
from students.tables.years import Wording, only, years_in

ADMISSIONS = TitleWords(
    topics=("tuyen sinh", "k[yi] tuyen", "trung tuyen", "nhap hoc", "quy doi"),
    openings=(
        "nguyen vong|khoa tuyen",
        "(?:thi sinh|sinh vien|hoc sinh) (?:trung tuyen|nhap hoc)",
        r"admi\w+|intake",
    ),
    after_a_name=("phuong thuc",),
)
_WORDING = Wording(asides=(r"\bdu bi\b[^|)]*", r"\bchi tieu \d{4}"), before_exam=("diem chuan",))


def admission_year(text: str) -> int | None:
    """The school year 2025-2026 admits in 2025."""
    years = years_in(text, _WORDING)
    return only([*years.plain, *(start for start, _ in years.spans)] or years.exams)
