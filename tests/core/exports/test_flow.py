"""The life of any ordered file, shown on a cohort's workbook."""

from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.utils import timezone

from predictions.reports import files
from students.core.exports import flow
from students.core.exports.models import Export, ExportContent
from students.core.jobs import runner
from students.grades.merging import merge
from students.models import AuditEvent, Student
from students.operations.backups import storage
from students.signals import announce_change
from tests.conftest import run_jobs, signed_in
from tests.counseling.helpers import add_student
from tests.reports.helpers import order
from tests.uploads.helpers import commit, send, undo

OUTDATED = "so it may be out of date"


def is_handed_out(user, link):
    return signed_in(user).get(link).has_header("Content-Disposition")


def test_a_second_click_makes_no_second_file(world):
    for _ in range(2):
        flow.order(world.school, world.teacher, "records", {"year": 2027})
    assert Export.objects.count() == 1
    assert world.school.jobs.count() == 1


def test_two_people_who_order_the_same_each_get_their_own(world):
    for user in (world.counselor, world.admin):
        flow.order(world.school, user, "records", {"year": 2027})
    run_jobs()
    assert ExportContent.objects.count() == 2


def test_each_download_is_in_the_audit_log(world):
    link = order(world.teacher, "records")
    for _ in range(2):
        signed_in(world.teacher).get(link)
    logged = [event.detail["en"] for event in AuditEvent.objects.filter(action="export")]
    assert logged == ["Everything in Excel: Cohort 2027 · All classes · Students: 2"] * 2


def import_marks(world):
    announce_change(world.school)


def correct_a_mark(world):
    announce_change(world.school, [world.student])


def add_a_classmate(world):
    add_student(world, "Vũ Nam", "12A1")


def give_advice(world):
    signed_in(world.teacher).post(
        f"/students/{world.student.pk}/notes/advice/", {"advice-text": "Cố lên"}
    )


@pytest.mark.parametrize("change", [import_marks, correct_a_mark, add_a_classmate, give_advice])
def test_a_link_from_before_a_change_leads_to_a_warning_and_not_to_the_file(world, change):
    link = order(world.teacher, "records")
    change(world)
    assert OUTDATED in signed_in(world.teacher).get(link, follow=True).text
    assert OUTDATED in signed_in(world.teacher).get("/reports/").text


def test_an_outdated_file_can_be_taken_knowingly_or_made_again(world):
    link = order(world.teacher, "records")
    correct_a_mark(world)
    assert is_handed_out(world.teacher, f"{link}?outdated=1")
    page = signed_in(world.teacher).post(link.replace("download", "remake"), follow=True)
    assert "<progress" in page.text
    run_jobs()
    assert is_handed_out(world.teacher, link)


@pytest.mark.parametrize("how", ["undone", "merged"])
def test_not_even_the_old_file_is_handed_out_once_a_student_in_it_is_gone(world, how):
    rows = "Họ và tên,Lớp,Toán\nVũ Nam,12A1,7\n".encode()
    sent = {"Bảng điểm học kỳ 1 lớp 12 năm học 2026-2027.csv": rows}
    upload = commit(world.admin, send(world.admin, "marks", sent))
    newcomer = Student.objects.get(full_name="Vũ Nam")
    link = order(world.counselor, "records")
    if how == "undone":
        undo(world.admin, upload)
    else:
        merge(world.admin, world.student, newcomer, accept_losses=True)
    assert not is_handed_out(world.counselor, f"{link}?outdated=1")


def test_a_change_in_another_class_outdates_only_the_files_that_count_it(world):
    stranger = add_student(world, "Vũ Nam", "12A2")
    own_class, report = order(world.teacher, "records"), order(world.counselor, "report_excel")
    announce_change(world.school, [stranger], marks=False)
    assert is_handed_out(world.teacher, own_class)
    assert not is_handed_out(world.counselor, report)


def test_a_change_while_a_file_waits_its_turn_is_in_it(world):
    export = flow.order(world.school, world.teacher, "records", {"year": 2027})
    announce_change(world.school, marks=False)
    run_jobs()
    assert is_handed_out(world.teacher, f"/exports/{export.pk}/download/")


@pytest.mark.parametrize("kind", ["records", "report_excel"])
def test_a_file_made_before_the_forecasts_have_caught_up_is_outdated_when_they_do(world, kind):
    export = flow.order(world.school, world.counselor, kind, {"year": 2027})
    correct_a_mark(world)
    runner.run(export.job.pk)
    run_jobs()
    assert not is_handed_out(world.counselor, f"/exports/{export.pk}/download/")


def test_a_change_while_a_file_is_written_outdates_it(world, monkeypatch):
    monkeypatch.setattr(files, "records", lambda *_: correct_a_mark(world) or b"old marks")
    assert not is_handed_out(world.teacher, order(world.teacher, "records"))


def test_a_failure_is_shown_until_the_next_order(world):
    flow.order(world.school, world.teacher, "records", {"year": 2027})
    Student.objects.update(exam_year=2028)
    run_jobs()
    assert "no students to report on" in signed_in(world.teacher).get("/reports/").text
    flow.order(world.school, world.teacher, "sheets", {"year": 2028})
    assert "no students to report on" not in signed_in(world.teacher).get("/reports/").text


def test_an_old_file_is_dropped_and_its_link_says_so(world):
    link = order(world.counselor, "records")
    flow.drop_old()
    assert is_handed_out(world.counselor, link)
    world.school.jobs.update(finished_at=timezone.now() - timedelta(hours=12, minutes=1))
    flow.drop_old()
    assert not ExportContent.objects.exists()
    assert "no longer kept" in signed_in(world.counselor).get(link, follow=True).text


def test_a_backup_carries_no_ready_file(world, settings, tmp_path):
    settings.BACKUP_DIR = tmp_path
    order(world.counselor, "records")
    assert Export.objects.exists()
    with ZipFile(storage.keep(storage.BackupReason.MANUAL)) as archive:
        tables = [entry for entry in archive.infolist() if entry.filename.startswith("exports.")]
    assert [table.file_size for table in tables] == [0, 0]
