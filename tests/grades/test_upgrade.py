"""An invented school's imports, edits, settled rows and merge, from a backup made by 0.2.0."""

from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from predictions.enrolment import storage
from predictions.scores.stored_forecasts import national_for
from students.grades.forms import files_in
from students.models import School
from students.operations.backups.archive import Archive
from students.operations.backups.restoring import restore
from tests.grades.files import AN, OTHERS, STRANGERS, held, load, marks, maths, pupil
from tests.uploads.helpers import undo

BICH, CHAU, DUNG, GIANG, HAN, KHANG = OTHERS
REPEATER = STRANGERS[1]


def test_a_draft_of_version_0_2_0_gets_the_keys_that_the_pages_read(school):
    file = {"told": {"sheets": {}}, "bases": [["by name alone", 3]]}
    draft = school.uploads.create(
        kind="marks", file_names=[], size=0, preview={"detail": {"files": [file]}}
    )
    migration = import_module("students.grades.migrations.0007_named_instructions")
    migration.rename_the_keys(apps, SimpleNamespace(connection=connection))
    draft.refresh_from_db()
    assert files_in(draft) == [
        {"instructions": {"sheets": {}}, "bases": [{"label": "by name alone", "count": 3}]}
    ]


def test_what_version_0_2_0_imported_is_recognised_and_can_be_undone(db):
    """One test, since a restore is slow."""
    restore(Archive(Path(__file__).with_name("history-0.2.0.zip")))
    school = School.objects.get()

    def undone(name):
        upload = next(
            upload for upload in school.uploads.all() if upload.file_names == [f"{name}.csv"]
        )
        assert undo(school.users.get(), upload).state == "undone"

    def student(name):
        return school.students.get(full_name=name)

    # Bích's marks were edited by hand. Châu's row was settled, Dũng's left out, and Giang's still
    # waits.
    rows = [(BICH, 5, "2"), (CHAU, 84, "3"), (DUNG, 91, "4"), (GIANG, 77, "5")]
    assert (
        load(
            school,
            marks([pupil(name, math, code=code, room="11A") for name, math, code in rows], 11),
        ).store
        is None
    )
    assert held(school) == ["DOUBTFUL_CELL"]

    undone("corrected")  # it had replaced a 6 that was typed over the first file's 5
    assert (maths(school), student(AN).birth_date) == ([[6]], None)

    undone("KV1")
    assert student(AN).region == "KV2"
    undone("KV2")
    assert student(AN).region == ""

    undone("duplicate")  # its student had been merged into Khang
    assert maths(school, KHANG) == [[5]]

    undone("repeated")
    assert (student(REPEATER).exam_year, maths(school, REPEATER)) == (2026, [[3]])
    undone("failed")
    assert maths(school, REPEATER) == []

    undone("first")
    assert [student(name).marks.get().scores for name in (AN, BICH)] == [{"math": 6}, {"math": 9}]
    assert (maths(school, CHAU), held(school)) == ([], [])
    # Added by hand.
    assert (maths(school, HAN), student(HAN).school_code, student(HAN).region) == ([[]], "", "KV3")

    undone("national4")
    assert national_for(school).actual("math", 2026).mean == 7
    undone("national7")
    assert not school.national_figures.exists()

    undone("admitted29")
    assert storage.lists_of(school).get().size == 28
    undone("admitted28")
    assert storage.lists_of(school).get().size == 30
