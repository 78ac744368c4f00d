"""A file that waits to be downloaded, while things change for the students in it."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from django.urls import reverse
from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from predictions.reports import files
from students.core.exports.models import ExportContent
from students.models import Role, Student, User
from tests.conftest import run_jobs, signed_in
from tests.counseling.helpers import add_student
from tests.reports.helpers import latest_link, order, pages_of

GONE = "That file is no longer kept"
AFRESH = "so it is made afresh"


def opt_out(world):
    signed_in(world.student_user).post(f"/students/{world.student.pk}/rights/", {"agreed": "no"})


def erase(world):
    address = f"/students/{world.student.pk}/rights/erase/"
    signed_in(world.admin).post(address, {"typed": world.student.full_name})


def hold(world):
    signed_in(world.counselor).post(f"/students/{world.student.pk}/release/")


def count_students(user, link):
    response = signed_in(user).get(link, {"outdated": 1})  # an erasure retrains every forecast
    if response["Content-Type"] == "application/pdf":
        return len(pages_of(response.content))
    if response["Content-Type"] == "application/zip":
        return len(ZipFile(BytesIO(response.content)).namelist()) / 2
    return load_workbook(BytesIO(response.content))["Details"].max_row - 1


@pytest.mark.parametrize(
    ("file", "change", "left"),
    [
        ("sheets", opt_out, 2),
        ("sheets", erase, 1),
        ("sheets", hold, 1),
        ("pictures", opt_out, 2),
        ("pictures", erase, 1),
        ("pictures", hold, 1),
        ("records", opt_out, 2),
        ("records", erase, 1),
    ],
)
def test_only_a_file_with_that_student_is_withdrawn_and_made_again(world, file, change, left):
    add_student(world, "Vũ Nam", "12A2")
    with_them, without = order(world.teacher, file), order(world.other_teacher, file)
    change(world)
    assert ExportContent.objects.get().export.user == world.other_teacher
    assert count_students(world.other_teacher, without) == 1
    assert AFRESH in signed_in(world.teacher).get(with_them, follow=True).text
    run_jobs()
    assert AFRESH in signed_in(world.teacher).get("/reports/").text
    assert count_students(world.teacher, latest_link(world.teacher)) == left


def test_a_hold_does_not_keep_a_student_out_of_the_staffs_own_records(world):
    link = order(world.teacher, "records")
    hold(world)
    assert count_students(world.teacher, link) == 2


@pytest.mark.parametrize("change", [opt_out, erase, hold])
def test_a_file_is_made_again_if_that_happens_while_it_is_made(world, change, monkeypatch):
    attempts = iter([lambda: change(world) or b"first", lambda: b"second"])
    monkeypatch.setattr(files, "pictures", lambda *_: next(attempts)())
    link = order(world.teacher, "pictures")
    assert signed_in(world.teacher).get(link, {"outdated": 1}).content == b"second"


def test_agreeing_again_withdraws_nothing(world):
    opt_out(world)
    link = order(world.teacher, "sheets")
    signed_in(world.student_user).post(f"/students/{world.student.pk}/rights/", {"agreed": "yes"})
    assert count_students(world.teacher, link) == 2


@pytest.mark.parametrize("taken", ["the class", "one student"])
def test_a_teacher_cannot_download_students_who_were_taken_from_them(world, taken):
    link = order(world.teacher, "pictures")
    if taken == "the class":
        world.teacher.homerooms.update(class_name="12A9")
    else:
        Student.objects.filter(pk=world.student.pk).update(class_name="12A2")
    page = signed_in(world.teacher).get(link, follow=True)
    assert AFRESH in page.text
    assert "Ready to download" not in page.text


def test_a_withdrawn_file_that_cannot_be_made_again_is_not_promised(world):
    link = order(world.teacher, "pictures")
    world.teacher.homerooms.all().delete()
    signed_in(world.teacher).get(link)
    run_jobs()
    page = signed_in(world.teacher).get(link, follow=True).text
    assert "so it was deleted. Do not hand out" in page
    assert AFRESH not in page


def test_the_report_is_for_counselors_only_even_once_it_is_made(world):
    signed_in(world.teacher).post("/reports/?year=2027", {"file": "report_pdf"})
    assert not world.school.jobs.exists()
    link = order(world.counselor, "report_pdf")
    User.objects.filter(pk=world.counselor.pk).update(role=Role.TEACHER)
    assert GONE in signed_in(world.counselor).get(link, follow=True).text


def test_a_stale_page_cannot_order_a_class_that_is_not_the_teachers(world):
    add_student(world, "Vũ Nam", "12A2")
    choices = {"file": "pictures", "class_name": "12A2"}
    page = signed_in(world.teacher).post("/reports/?year=2027", choices, follow=True)
    assert "That class is no longer here" in page.text
    assert not world.school.jobs.exists()


def test_the_page_shows_progress_and_then_every_ready_file_once(world):
    client = signed_in(world.teacher)
    assert "<progress" in client.post("/reports/?year=2027", {"file": "records"}, follow=True).text
    links = [order(world.teacher, file) for file in ("sheets", "records", "sheets")]
    page = client.get("/reports/").text
    assert [page.count(link) for link in links] == [1, 1, 1]
    assert page.count("/download/") == 2


def test_the_whole_catalogue_is_made_by_a_job_even_for_a_school_with_no_students(world):
    client = signed_in(world.other_admin)
    assert "<progress" in client.get(reverse("catalogue:export"), follow=True).text
    run_jobs()
    address = latest_link(world.other_admin)
    assert address in client.get("/reports/").text
    workbook = CalamineWorkbook.from_filelike(BytesIO(client.get(address).content))
    rows = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert len({row[1] for row in rows}) > 240
