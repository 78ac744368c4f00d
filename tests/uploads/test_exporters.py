"""A draft's whole preview and marked copy, which a job makes."""

import pytest
from django.urls import reverse

from predictions.privacy.erasure import erase_student
from students.core.exports.models import ExportContent
from students.tables.grids import read_grids
from students.uploads import flow
from tests.conftest import run_jobs, signed_in
from tests.uploads.helpers import commit, send

ROWS = "Họ và tên,Lớp,Mã học sinh,Toán,Ngữ văn\nĐặng Thùy An,12A1,0001,84,6\nVũ Nam,12A1,0003,7,6\n"
FILES = {"Bảng điểm học kỳ 1 lớp 12 năm học 2026-2027.csv": ROWS.encode()}


@pytest.fixture
def draft(world):
    return send(world.admin, "marks", FILES)


@pytest.mark.parametrize(
    ("view", "more"), [("uploads:whole_preview", []), ("grades:marked_copy", [0])]
)
def test_it_shows_progress_and_then_the_file(world, draft, view, more):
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
        lambda world, draft: flow.discard(draft),
        lambda world, draft: flow.revise(draft, world.admin, {"answer0_period": "term2"}),
        lambda world, draft: erase_student(world.student, world.admin),
    ],
    ids=["saved", "discarded", "corrected", "a student erased"],
)
def test_the_file_goes_when_its_draft_changes(world, draft, change):
    signed_in(world.admin).get(reverse("grades:marked_copy", args=[draft.pk, 0]))
    run_jobs()
    assert ExportContent.objects.exists()
    change(world, draft)
    assert not ExportContent.objects.exists()
