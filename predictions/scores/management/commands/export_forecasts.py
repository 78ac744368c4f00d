from itertools import chain
from typing import Any

from django.core.management.base import CommandError, CommandParser

from predictions.scores.apps import RETRAIN
from predictions.scores.exporting import COLUMNS, forecast_rows
from students import audit, curriculum
from students.commands import SituCommand, find_school
from students.messages import Message, gettext_noop
from students.tables.writing import csv_text


class Command(SituCommand):
    help = "Print a cohort's forecasts as CSV. A real result stands in the place of its forecast."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--school", required=True, metavar="NAME")
        parser.add_argument("--exam-year", required=True, type=int, metavar="Y")

    def handle(self, *args: Any, exam_year: int, **options: Any) -> None:
        school = find_school(options["school"])
        cohort = school.students.filter(exam_year=exam_year).order_by("class_name", "sort_key", "pk")
        students = list(cohort) if exam_year in curriculum.EXAM_YEARS else []
        if not students:
            years = school.students.order_by("exam_year").values_list("exam_year", flat=True).distinct()
            raise CommandError(f"{school} has no cohort of {exam_year}. Known: {', '.join(map(str, years)) or 'none'}.")
        rows = forecast_rows(students)
        if not (first := next(rows, None)):
            raise CommandError(f"The cohort of {exam_year} has no forecasts. Import its marks, then run `retrain`.")
        if school.jobs.unfinished().filter(kind=RETRAIN).exists():
            self.stderr.write("Marks have changed since these forecasts were made. Run `retrain` to renew them.")
        detail = Message(gettext_noop("Forecasts of the cohort of %(year)s"), {"year": exam_year})
        audit.record(school, None, audit.Action.EXPORT, detail)
        self.stdout.write(csv_text(COLUMNS, chain([first], rows)))
