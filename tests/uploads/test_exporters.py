"""A draft's whole preview and marked copy, which a job makes if the draft is large."""

import pytest
from django.urls import reverse

from predictions.privacy.erasure import erase_student
from students.core.exports.models import ExportContent
from students.signals import announce_change
from students.tables.grids import read_grids
from students.uploads import exporters, flow
from tests.conftest import run_jobs, signed_in
from tests.uploads.helpers import commit, send

ROWS = "Họ và tên,Lớp,Mã học sinh,Toán,Ngữ văn\nĐặng Thùy An,12A1,0001,84,6\nVũ Nam,12A1,0003,7,6\n"
FILES = {"Bảng điểm học kỳ 1 lớp 12 năm học 2026-2027.csv": ROWS.encode()}


@pytest.fixture
def draft(world):
    return send(world.admin, "marks", FILES)


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(exporters, "QUICK_CELLS", 10)


both_files = pytest.mark.parametrize(
    ("view", "more"), [("uploads:whole_preview", []), ("grades:marked_copy", [0])]
)


@both_files
def test_a_small_drafts_file_comes_with_one_click(world, draft, view, more):
    response = signed_in(world.admin).get(reverse(view, args=[draft.pk, *more]))
    assert "Vũ Nam" in str(read_grids(response.content)[0].rows)


def test_an_unreadable_file_does_not_stop_its_neighbours_copy(world):
    draft = send(world.admin, "marks", FILES | {"scan.pdf": b"%PDF-1.7"})
    response = signed_in(world.admin).get(reverse("grades:marked_copy", args=[draft.pk, 0]))
    assert response.has_header("Content-Disposition")


def test_its_link_leads_back_to_a_ready_file_until_that_is_outdated(world, draft, large):
    client, link = signed_in(world.admin), reverse("uploads:whole_preview", args=[draft.pk])
    client.get(link)
    run_jobs()
    assert "Ready to download" in client.get(link, follow=True).text
    announce_change(world.school)
    assert "<progress" in client.get(link, follow=True).text


@both_files
def test_a_large_one_shows_progress_and_then_the_file(world, draft, large, view, more):
    client = signed_in(world.admin)
    page = client.get(reverse(view, args=[draft.pk, *more]), follow=True)
    assert "<progress" in page.text
    run_jobs()
    grids = read_grids(client.get(page.request["PATH_INFO"] + "download/").content)
    assert "Vũ Nam" in str(grids[0].rows)


@pytest.mark.parametrize(
    "change",
    [
        lambda world, draft: commit(world.admin, draft),
        lambda world, draft: flow.commit(draft, world.admin, "an older preview's digest"),
        lambda world, draft: flow.discard(draft),
        lambda world, draft: flow.revise(draft, world.admin, {"answer0_period": "term2"}),
        lambda world, draft: erase_student(world.student, world.admin),
    ],
    ids=["saved", "previewed again", "discarded", "corrected", "a student erased"],
)
def test_the_file_goes_when_its_draft_changes(world, draft, large, change):
    signed_in(world.admin).get(reverse("grades:marked_copy", args=[draft.pk, 0]))
    run_jobs()
    assert ExportContent.objects.exists()
    change(world, draft)
    assert not ExportContent.objects.exists()
