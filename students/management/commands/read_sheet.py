from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from students.commands import SituCommand
from students.messages import locating
from students.sheets.files import read_file
from students.sheets.listing import HEADERS, mark_lines
from students.sheets.reading import IGNORED, Sheet
from students.tables.grids import File
from students.tables.writing import csv_text


class Command(SituCommand):
    help = "Print the marks that the importer reads in a grade file, as CSV. Stores nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="an .xlsx, .xls, .ods or .csv file")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        name, content = File.at(file)
        with locating(name):
            reading = read_file(content, name)
            reading.require_marks()
        self.stdout.write(csv_text(HEADERS, mark_lines(reading)))
        for sheet in reading.sheets:
            for remark in _remarks(sheet):
                self.stderr.write(remark)


def _remarks(sheet: Sheet) -> Iterator[str]:
    name = f"Sheet {sheet.name}" if sheet.name else "The table"
    if sheet.skipped:
        yield f"{name} was skipped. {sheet.skipped}"
        return
    if ignored := [column.header or f"column {column.letter}" for column in sheet.columns if column.meaning == IGNORED]:
        yield f"{name}, columns not used: {', '.join(ignored)}."
    if sheet.unknown:
        yield f"{name} does not give its {', '.join(sheet.unknown).replace('_', ' ')}."
    yield from (str(problem.located()) for problem in sheet.all_problems())
