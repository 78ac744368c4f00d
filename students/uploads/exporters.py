"""Files that are made from a draft, and deleted when it is changed, saved or abandoned."""

from collections.abc import Set
from functools import cached_property

from django.urls import reverse
from django.utils.translation import gettext as _

from students.access import STAFF
from students.core.exports.exporters import Exporter
from students.core.language import say
from students.core.messages import InputError, Message, Report, gettext_noop
from students.models import Role
from students.tables.grids import File, read_grids
from students.tables.writing import Rows, excel_bytes
from students.uploads import flow
from students.uploads.importers import Cell, importer_of
from students.uploads.models import Upload

# A draft within all of these, such as one class's workbook, needs no job.
QUICK_FILES = 4
QUICK_BYTES = 256 << 10
QUICK_PROBLEMS = 500
QUICK_CELLS = 20_000


class DraftFile(Exporter):
    """The option `upload` is the draft's id."""

    roles = (*STAFF, Role.ADMISSIONS)

    @cached_property
    def upload(self) -> Upload:
        return self.school.uploads.get(pk=self.options["upload"])

    def home(self) -> str:
        return reverse("uploads:upload", args=[self.options["upload"]])

    def is_allowed(self) -> bool:
        kind = self.school.uploads.values_list("kind", flat=True).get(pk=self.options["upload"])
        return self.user.role in importer_of(kind).roles

    def is_quick(self) -> bool:
        upload = self.upload
        if len(upload.file_names) > QUICK_FILES or upload.size > QUICK_BYTES:
            return False
        if not upload.preview or upload.preview["problem_count"] > QUICK_PROBLEMS:
            return False
        # Even a small workbook can unpack to very many cells.
        return sum(map(_cells_in, flow.files_of(upload))) <= QUICK_CELLS

    @staticmethod
    def is_outdated_by(changed: Set[int] | None, listed: Set[int]) -> bool:
        return changed is None or bool(changed)  # a draft is compared with all the school's records


class WholePreview(DraftFile):
    """The lists of a preview that is too long for its page."""

    title = gettext_noop("What will be saved")

    def content(self, report: Report) -> bytes:
        importer = importer_of(self.upload.kind)
        reading = importer.read(self.upload, flow.files_of(self.upload), report)
        plan = importer.plan(self.upload, reading)
        report(70, gettext_noop("Writing the file"))
        sheets: dict[str, tuple[list[str], Rows]] = {
            _(self.title): (
                [_(column) for column in plan.columns],
                (list(map(_translated, row)) for row in plan.rows),
            ),
            _("Problems"): ([_("Problems")], ([say(problem)] for problem in plan.problems)),
        }
        return excel_bytes(sheets)


def _cells_in(file: File) -> int:
    try:
        grids = read_grids(file.content)
    except InputError:  # the preview names it as a problem
        return 0
    return sum(sum(map(len, grid.rows)) for grid in grids)


def _translated(cell: Cell) -> Cell:
    return say(cell) if isinstance(cell, Message) else cell
