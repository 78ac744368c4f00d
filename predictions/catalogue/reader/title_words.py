"""The words by which a line is known as the title of a document about admissions."""

from students.tables.titles import TitleWords

ADMISSIONS = TitleWords(
    topics=("tuyen sinh", "k[yi] tuyen", "trung tuyen", "nhap hoc", "quy doi"),
    openings=(
        "nguyen vong|khoa tuyen",
        "(?:thi sinh|sinh vien|hoc sinh) (?:trung tuyen|nhap hoc)",
        r"admi\w+|intake",
    ),
    after_a_name=("phuong thuc",),
)
