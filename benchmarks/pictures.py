"""A student's picture against a page of a class's PDF, and the time that each ordered file takes.

python -m benchmarks.pictures [--students N] [--seed N] [--keep FOLDER]
"""

import time
from collections.abc import Callable
from functools import partial

from benchmarks import harness, installations
from benchmarks.harness import Target

CLASS_SIZE, CLASSES = 40, 10


def measure(site: installations.Installation) -> list[Target]:
    harness.start_django(harness.copy_of(site.folder()))
    from benchmarks.lived_in import YEAR
    from predictions.reports.apps import FILES
    from predictions.reports.exporters import MOST_IN_A_ZIP, ForFamilies
    from predictions.reports.formats.layout import A4, lay_out
    from predictions.reports.formats.pdf import as_pdf
    from predictions.reports.formats.picture import as_picture
    from predictions.reports.student_sheet import student_sheets
    from students.core.exports.exporters import exporter_of
    from students.core.messages import report_nothing
    from students.core.queries import batches, in_class_order
    from students.models import Role, School

    school = School.objects.filter(students__exam_year=YEAR).earliest("pk")
    students = in_class_order(school.students.filter(exam_year=YEAR))
    [first] = student_sheets(school, students[:1])
    as_pdf([first])  # so that loading the catalogue and the fonts is charged to neither
    as_picture(first)

    # In turns, and each student once, so that no cache has seen them before.
    timed = students[1 : 1 + CLASS_SIZE * CLASSES]
    describing = printing = drawing = 0.0
    pages = 0
    for group in batches(timed, CLASS_SIZE):
        start = time.process_time()
        sheets = list(student_sheets(school, group))
        describing += time.process_time() - start
        printing += _cpu_seconds(partial(as_pdf, sheets))
        drawing += sum(_cpu_seconds(partial(as_picture, sheet)) for sheet in sheets)
        pages += sum(len(lay_out(sheet, A4)) for sheet in sheets)
    print(f"\n{site}\nMilliseconds of processor time a student")
    for name, seconds in (("describing", describing), ("PDF", printing), ("picture", drawing)):
        print(f"  {name:14}{1000 * seconds / len(timed):7.1f}")

    print("Seconds and MiB of each whole file")
    counselor = school.users.filter(role=Role.COUNSELOR).earliest("pk")
    for file in FILES:
        exporter = exporter_of(file)(school, counselor, {"year": YEAR})
        if isinstance(exporter, ForFamilies):
            del exporter.listed[MOST_IN_A_ZIP:]
        start = time.process_time()
        content = exporter.content(report_nothing)
        print(f"  {file:14}{time.process_time() - start:7.1f}{len(content) / 2**20:7.1f}")

    per_sheet = (describing + drawing) / (describing + printing)
    ratio = per_sheet * pages / len(timed)  # some sheets take two pages
    found = f"{ratio:.2f}x, or {per_sheet:.2f}x a sheet; drawing alone {drawing / printing:.2f}x"
    return [Target("A picture costs at most twice a PDF page", found, ratio <= 2)]


def _cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


if __name__ == "__main__":
    parser = installations.parser_for(__doc__)
    parser.set_defaults(students=[500])
    harness.conclude(measure(installations.asked_for(parser.parse_args())[0]))
