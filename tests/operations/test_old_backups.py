"""Backups that earlier versions wrote on SQLite.

The suite's run on PostgreSQL restores them there.
"""

import pytest

from predictions.counseling.models import Note
from students.accounts import second_factor
from students.models import School, User
from students.operations.backups.archive import Archive
from students.operations.backups.restoring import restore
from tests.accounts.helpers import try_signing_in
from tests.conftest import run_jobs, signed_in
from tests.operations import invented_school
from tests.operations.add_fixture import FIXTURES
from tests.situation.helpers import outlook_for
from tests.uploads.helpers import commit, send, undo


def test_there_is_a_backup_to_restore():
    assert list(FIXTURES.glob("*.zip"))


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.zip")), ids=lambda path: path.stem)
def test_an_earlier_versions_backup_restores_and_the_school_works_on(db, path):
    backup = Archive(path)
    restore(backup)
    school, student = School.objects.get(), User.objects.get(username="student").student
    assert school.students.count() == 80
    assert school.marks.count() == backup.manifest.tables["students.marks"]["rows"]
    assert Note.objects.get(student=student).text == "Em muốn học ngành sư phạm."
    assert second_factor.is_on(User.objects.get(username="teacher"))

    run_jobs()  # the stored model was signed with another key
    assert school.jobs.filter(kind="retrain").latest("pk").result["trained"]
    assert outlook_for(student).history == 60
    assert student.full_name in try_signing_in("student")[0].get("/", follow=True).text

    admin, earlier = User.objects.get(username="admin"), school.uploads.latest("pk")
    assert "Grade files, upload 1" in signed_in(admin, "en").get("/settings/audit/").text
    assert "Bảng điểm" in signed_in(admin, "vi").get("/settings/audit/").text
    new = commit(admin, send(admin, "marks", dict([invented_school.next_term()])))
    assert [undo(admin, upload).state for upload in (new, earlier)] == ["undone", "undone"]
    assert not school.marks.filter(student__exam_year=2027).exists()
