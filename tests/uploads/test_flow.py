from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from students.core.jobs import queue
from students.models import School
from students.tables.grids import File, read_grids
from students.uploads import flow
from students.uploads.models import StoredFile, Upload
from tests.conftest import run_jobs, signed_in
from tests.uploads import renaming  # noqa: F401
from tests.uploads.helpers import commit, page_of, send, undo


def draft(world, name="THPT Mới"):
    return send(world.counselor, "renaming", {"name.txt": name.encode()})


def name_of(world):
    return School.objects.get(pk=world.school.pk).name


def test_a_preview_shows_the_change_as_text_and_stores_nothing(world):
    assert "&lt;b&gt;Mới" in page_of(world.counselor, draft(world, "<b>Mới"))
    assert name_of(world) == "THPT Một"


def test_a_long_preview_shows_its_start_and_offers_the_rest(world):
    upload = draft(world)
    Upload.objects.update(
        preview=upload.preview | {"rows": [[f"row {n}."] for n in range(60)], "row_count": 60}
    )
    url, client = reverse("uploads:upload", args=[upload.pk]), signed_in(world.admin)
    assert "1–30 / 60" in client.get(url).text
    assert "row 59." not in client.get(url).text
    assert "row 59." in client.get(f"{url}?rows=2").text


def test_a_preview_too_long_for_its_page_can_be_downloaded_whole(world):
    address = reverse("uploads:whole_preview", args=[draft(world).pk])
    changes, _problems = read_grids(signed_in(world.admin).get(address).content)
    assert changes.rows[1] == ["THPT Một", "THPT Mới", "Saved."]


def test_a_commit_stores_the_change_and_keeps_neither_files_nor_preview(world):
    upload = commit(world.admin, draft(world))
    assert (name_of(world), upload.state, upload.user) == ("THPT Mới", "committed", world.admin)
    assert upload.preview is None
    assert not StoredFile.objects.exists()
    assert world.school.audit_events.filter(action="import", user=world.admin).count() == 1


def test_a_commit_that_fails_half_way_changes_nothing(world):
    upload = commit(world.counselor, draft(world, "Fails"))
    assert (name_of(world), upload.state) == ("THPT Một", "draft")
    assert "It failed half-way." in page_of(world.counselor, upload)


def test_a_commit_notices_that_the_data_changed_and_shows_a_new_preview(world):
    upload = draft(world)
    School.objects.filter(pk=world.school.pk).update(name="THPT Khác")
    upload = commit(world.counselor, upload)
    assert name_of(world) == "THPT Khác"
    assert "The data changed" in page_of(world.counselor, upload)
    assert commit(world.counselor, upload).state == "committed"


def test_a_second_click_on_save_or_undo_does_nothing(world):
    upload = draft(world)
    for step in (commit, commit, undo, undo, commit):
        step(world.counselor, upload)
    assert name_of(world) == "THPT Một"
    assert world.school.audit_events.filter(action__in=["import", "undo"]).count() == 2


def test_a_refused_file_gives_its_reason_and_no_save_button(world):
    page = page_of(world.counselor, draft(world, " "))
    assert "The file is empty." in page
    assert "Save this import" not in page


def test_a_large_upload_shows_progress_until_a_worker_has_read_it(world, monkeypatch):
    monkeypatch.setattr(flow, "QUICK_BYTES", 1)
    upload = flow.start(world.school, world.counselor, "renaming", [File("name.txt", b"New")])
    assert "<progress" in page_of(world.counselor, upload)
    run_jobs()
    assert "Save this import" in page_of(world.counselor, upload)


@pytest.mark.parametrize(
    ("size", "reason"), [(None, "at least one file"), (2 << 20, "at most 100 files and 1 MB")]
)
def test_no_files_or_too_much_is_refused_before_anything_is_kept(world, monkeypatch, size, reason):
    monkeypatch.setattr(flow, "MAX_MIB", 1)
    files = [SimpleUploadedFile("big.txt", bytes(size))] if size else []
    page = signed_in(world.admin).post(
        reverse("uploads:start", args=["renaming"]), {"files": files}, follow=True
    )
    assert reason in page.text
    assert not Upload.objects.exists()


def test_the_sweep_drops_old_drafts_and_keeps_the_history(world):
    kept = commit(world.counselor, draft(world))
    draft(world, "Never saved")
    Upload.objects.update(created_at=timezone.now() - timedelta(days=3))
    fresh = draft(world, "Fresh")
    queue.sweep()
    assert set(Upload.objects.exclude(state="expired")) == {kept, fresh}
    assert StoredFile.objects.get().upload == fresh


def test_the_history_says_who_imported_what(world):
    commit(world.counselor, draft(world))
    page = signed_in(world.admin).get(reverse("uploads:history", args=["renaming"])).text
    for text in ("name.txt", "Counselor", "Imported", "Changed: 1"):
        assert text in page
