"""The copy of an uploaded grade file in which its problems are marked."""

from pathlib import PurePath

from django.utils.translation import gettext as _

from students.core.language import say
from students.core.messages import Report, gettext_noop
from students.grades import preview
from students.grades.batch import read_batch
from students.grades.importer import reconcile
from students.grades.storage import StoredRegister
from students.tables import copies
from students.uploads import flow
from students.uploads.exporters import DraftFile


class MarkedCopy(DraftFile):
    """The option `number` is the file's place in the upload."""

    title = gettext_noop("Copy with problems marked")

    def file_name(self) -> str:
        name = self.upload.file_names[self.options["number"]]
        return PurePath(name).stem + " " + _("problems marked")

    def content(self, report: Report) -> bytes:
        number, files = self.options["number"], flow.files_of(self.upload)
        batch = read_batch(self.upload, files, report)
        result = reconcile(self.school, StoredRegister(self.school.students.all()), batch)
        notes = []
        for part, problem in preview.problems_of(batch, result.outcomes):
            if part.source.file_number == number:
                text = say(problem.message)
                notes.append((part.sheet.position, problem.row, problem.column, text))
        report(70, gettext_noop("Writing the file"))
        return copies.marked_copy(files[number].content, notes)
