import os
import re
import unicodedata
from io import BytesIO

import pytest
from django.utils import timezone

from students.models import AuditEvent, Student
from students.operations import chores
from students.operations.backups import archive, encryption, storage
from students.operations.backups.archive import Archive
from tests.accounts.helpers import PASSWORD, with_password
from tests.conftest import run_jobs, signed_in
from tests.operations.add_fixture import FIXTURES
from tests.operations.carrying import (
    BACKUPS,
    PASSPHRASE,
    back_up,
    confirm,
    download,
    upload,
)


def uploaded_files():
    return [kept for kept in storage.listing() if kept.is_uploaded]


def manifest_of(content, tmp_path):
    (tmp_path / "clear.zip").write_bytes(
        b"".join(encryption.in_the_clear(BytesIO(content), PASSPHRASE))
    )
    return Archive(tmp_path / "clear.zip").manifest


def test_a_school_on_its_own_downloads_everything_and_restores_it_on_a_new_computer(
    alone, tmp_path, settings
):
    content = download(alone.admin)
    assert manifest_of(content, tmp_path).whole
    assert AuditEvent.objects.filter(action="backup", user=alone.admin).exists()
    Student.objects.all().delete()
    settings.SECRET_KEY = "the new computer has a key of its own"
    page = confirm(upload(alone.admin, content, unicodedata.normalize("NFD", PASSPHRASE)))
    assert "The backup is restored. Sign in with an account and password of that time." in page.text
    assert Student.objects.count() == 2
    assert uploaded_files() == []


def test_a_kept_backup_is_encrypted_on_its_way_out_too(alone, tmp_path):
    content = download(
        alone.admin, f"{BACKUPS}{storage.keep(storage.BackupReason.DAILY).name}/download/"
    )
    assert b"students.student" not in content
    assert manifest_of(content, tmp_path).tables["students.student"]["rows"] == 2


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("", "", "required"),
        ("ngắn", "ngắn", "at least 12"),
        ("091234567890",) * 2 + ("digits",),
        (PASSPHRASE, "x", "differ"),
    ],
)
def test_nothing_is_downloaded_without_a_good_passphrase_typed_twice(alone, first, second, reason):
    address = back_up(alone.admin).request["PATH_INFO"]
    typed = {"passphrase": first, "passphrase_again": second}
    assert reason in signed_in(alone.admin).post(address, typed).text


def test_a_backup_is_one_job_with_progress_however_often_it_is_asked_for(alone):
    client = signed_in(alone.admin)
    client.post(BACKUPS)
    client.post(BACKUPS)
    assert storage.listing() == []
    assert "<progress" in client.get(BACKUPS).text
    run_jobs()
    assert len(storage.listing()) == 1
    assert "<progress" not in client.get(BACKUPS).text


def test_progress_rises_with_the_rows_written(alone, monkeypatch):
    monkeypatch.setattr(archive, "ROWS_PER_REPORT", 2)
    percents = []
    storage.keep(storage.BackupReason.MANUAL, report=lambda percent, _: percents.append(percent))
    assert percents == sorted(set(percents))
    assert 75 < percents[-1] < 100


@pytest.mark.parametrize(
    ("passphrase", "reason"), [("", "is encrypted"), ("một câu khác", "not the passphrase")]
)
def test_a_missing_or_wrong_passphrase_is_named_and_nothing_is_kept(
    alone, settings, passphrase, reason
):
    assert reason in upload(alone.admin, download(alone.admin), passphrase).text
    assert len(list(settings.BACKUP_DIR.iterdir())) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: whole[:-21],
        lambda whole: whole[:30],
        lambda whole: whole[:200] + whole[200:][::-1],
        lambda _: b"STT",
    ],
    ids=["the end cut off", "only the start", "changed", "no backup"],
)
def test_a_damaged_file_gets_a_message(alone, damage):
    assert (
        "not a Sĩ Tử backup, or it is damaged"
        in upload(alone.admin, damage(download(alone.admin))).text
    )
    assert uploaded_files() == []


def test_a_files_school_and_date_are_shown_before_anything_changes(alone):
    old = FIXTURES / "0.2.0.zip"
    preview = upload(alone.admin, old.read_bytes(), passphrase="")
    assert "THPT Minh Họa" in preview.text
    assert f"{Archive(old).made_at:%d/%m/%Y %H:%M}" in preview.text
    assert "a school with another name" in preview.text
    assert Student.objects.count() == 2
    confirm(preview)
    assert Student.objects.count() == 80


def test_a_cancelled_upload_is_deleted_and_its_stale_tab_says_so(alone):
    preview = upload(alone.admin, download(alone.admin))
    confirm(preview, cancel="")
    assert uploaded_files() == []
    assert "no longer kept here" in confirm(preview).text


def test_an_upload_that_is_left_unanswered_is_deleted_after_an_hour(alone):
    upload(alone.admin, download(alone.admin))
    chores.do_due()
    (left,) = uploaded_files()
    os.utime(left.path, (0, timezone.now().timestamp() - 3601))
    chores.do_due()
    assert uploaded_files() == []


def test_a_kept_backup_is_restored_only_with_the_admins_password(alone):
    storage.keep(storage.BackupReason.DAILY)
    Student.objects.all().delete()
    client = signed_in(with_password(alone.admin))
    link = re.search(r'href="([^"]+daily[^"]+/restore/)"', client.get(BACKUPS).text)[1]
    client.post(link, {"current": "wrong"})
    run_jobs()
    assert Student.objects.count() == 0
    client.post(link, {"current": PASSWORD})
    run_jobs()
    assert Student.objects.count() == 2


def test_a_backup_folder_that_cannot_be_written_is_named(alone, settings):
    settings.BACKUP_DIR.write_text("a file where the folder should be")
    assert "No backup could be written" in back_up(alone.admin).text


@pytest.mark.parametrize("leaves", ["operator", "other_school"])
def test_on_a_shared_installation_an_admin_reaches_only_their_own_school(world, tmp_path, leaves):
    getattr(world, leaves).delete()
    everything, client = storage.keep(storage.BackupReason.DAILY), signed_in(world.admin)
    assert everything.name not in client.get(BACKUPS).text
    for action in ("download", "restore"):
        assert client.post(f"{BACKUPS}{everything.name}/{action}/").status_code == 404
    manifest = manifest_of(download(world.admin), tmp_path)
    assert (manifest.whole, manifest.schools, manifest.has_operator) == (
        False,
        [world.school.pk],
        False,
    )


def test_an_admin_cannot_upload_another_schools_backup(world):
    assert "Only a backup of this school" in upload(world.other_admin, download(world.admin)).text
    assert uploaded_files() == []
