"""Taking an erased student's rows out of the files that wait to be saved."""

import json
from collections.abc import Collection, Sequence
from typing import Protocol

from students.core.messages import InputError, Message, gettext_noop
from students.models import School
from students.tables import copies
from students.tables.grids import Cell, read_grids
from students.uploads import flow
from students.uploads.importers import importer_of
from students.uploads.models import StoredFile, Upload

ROWS_REMOVED = gettext_noop(
    "A student was erased after these files were uploaded, "
    "so the rows that name them were taken out: %(count)s. "
    "The rest can still be saved."
)


class Erased(Protocol):
    def are_in_row(self, row: Sequence[Cell]) -> bool: ...
    def are_in_text(self, text: str) -> bool: ...


def remove_from_drafts(school: School, exam_years: Collection[int], erased: Erased) -> None:
    """A draft that does not mention these students is left as it is."""
    for draft in school.uploads.filter(state=Upload.State.DRAFT):
        if not importer_of(draft.kind).may_list(draft, exam_years):
            continue
        flow.drop_exports([draft.pk])
        if count := sum(_remove_rows(file, erased) for file in draft.files.iterator(chunk_size=1)):
            flow.preview_again(draft, Message(ROWS_REMOVED, {"count": count}))
        elif erased.are_in_text(json.dumps(draft.preview, ensure_ascii=False)):
            flow.preview_again(draft, None)


def _remove_rows(file: StoredFile, erased: Erased) -> int:
    try:
        grids = read_grids(bytes(file.content))
    except InputError:  # nothing of it can be saved, and nobody can tell whom it names
        StoredFile.objects.filter(pk=file.pk).update(content=b"")
        return 0
    theirs: list[list[Cell]] = []
    for grid in grids:
        theirs += filter(erased.are_in_row, grid.rows)
    for row in theirs:
        row[:] = [""] * len(row)
    if theirs:
        StoredFile.objects.filter(pk=file.pk).update(content=copies.as_workbook(grids))
    return len(theirs)
