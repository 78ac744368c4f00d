"""The content of each file that can be ordered."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BytesIO
from zipfile import ZipFile

from predictions.counseling.cohorts import VisibleCohort
from predictions.reports.cohort_report import cohort_report
from predictions.reports.document import Document
from predictions.reports.file_names import paths_of
from predictions.reports.formats.excel import as_excel
from predictions.reports.formats.pdf import as_pdf
from predictions.reports.formats.picture import as_picture
from predictions.reports.formats.word import as_word
from predictions.reports.student_sheet import student_sheets
from predictions.reports.workbook import record_sheets
from students.core.messages import Report, gettext_noop
from students.models import School, Student
from students.tables.writing import Rows, excel_bytes

REPORT_EVERY = 20
WRITERS: dict[str, Callable[[Document], bytes]] = {
    "docx": as_word,
    "xlsx": as_excel,
    "pdf": lambda document: as_pdf([document]),
}


def printed_sheets(school: School, students: Sequence[Student], report: Report) -> bytes:
    return as_pdf(_sheets(school, students, report))


def pictures(
    school: School, students: Sequence[Student], left_out: Iterable[Student], report: Report
) -> bytes:
    # A namesake who is held back still makes the bare name unsafe.
    paths = paths_of([*students, *(each for each in left_out if each not in students)])
    file = BytesIO()
    with ZipFile(file, "w") as archive:  # stored as they are, since both formats are compressed
        for student, sheet in zip(students, _sheets(school, students, report), strict=True):
            archive.writestr(f"{paths[student.pk]}.png", as_picture(sheet))
            archive.writestr(f"{paths[student.pk]}.pdf", as_pdf([sheet]))
    return file.getvalue()


def for_the_principal(
    school: School, cohort: VisibleCohort, extension: str, report: Report
) -> bytes:
    document = cohort_report(school, cohort)
    report(50, gettext_noop("Writing the file"))
    return WRITERS[extension](document)


def records(students: Sequence[Student], report: Report) -> bytes:
    sheets = record_sheets(students)

    def announced(number: int, rows: Rows) -> Rows:
        step = gettext_noop("Writing sheet %(done)s of %(total)s")
        report(95 * number / len(sheets), step, done=number + 1, total=len(sheets))
        yield from rows

    for number, (title, (headers, rows)) in enumerate(sheets.items()):
        sheets[title] = headers, announced(number, rows)
    return excel_bytes(sheets)


def _sheets(school: School, students: Sequence[Student], report: Report) -> Iterator[Document]:
    for done, sheet in enumerate(student_sheets(school, students)):
        if done % REPORT_EVERY == 0:
            step = gettext_noop("Report %(done)s of %(total)s")
            report(95 * done / len(students), step, done=done + 1, total=len(students))
        yield sheet
