import json

from django.apps import apps

from predictions.counseling.models import Note
from students.core.exports import flow as exports
from students.models import AuditEvent, Student
from tests.conftest import run_jobs, signed_in
from tests.uploads.helpers import commit, send

HEADER = "Mã học sinh,Họ và tên,Lớp,Toán,Văn\n"
FILE_NAME = "lop 12 hoc ky 1 nam hoc 2026-2027.csv"


def tables_that_mention(text):
    return {
        model._meta.db_table
        for model in apps.get_models()
        for row in model.objects.values_list()
        for value in row
        if text.encode() in as_bytes(value)
    }


def as_bytes(value):
    if isinstance(value, bytes | memoryview):
        return bytes(value)
    return json.dumps(value, default=str, ensure_ascii=False).encode()


def erase(world, typed):
    signed_in(world.admin).post(f"/students/{world.student.pk}/rights/erase/", {"typed": typed})
    run_jobs()


def test_an_erased_student_is_in_no_table_and_a_classmate_stays(world):
    rows = HEADER + "0001,Đặng Thùy An,12A1,7,8\n0002,Lê Văn Bình,12A1,6,5\n"
    commit(world.counselor, send(world.counselor, "marks", {FILE_NAME: rows.encode()}))
    commit(
        world.counselor,
        send(world.counselor, "marks", {FILE_NAME: rows.replace(",7,", ",84,").encode()}),
    )
    send(world.counselor, "marks", {FILE_NAME: rows.replace(",7,", ",9,").encode()})
    Note.objects.create(student=world.student, text="Gặp Thùy An")
    exports.order(world.school, world.counselor, "sheets", {"year": 2027})
    run_jobs()
    assert len(tables_that_mention("Thùy An")) >= 4
    erase(world, "dang thuy an")
    assert tables_that_mention("Thùy An") == set()
    assert world.school.exports.get().listed == [world.classmate.pk]
    assert world.classmate.marks.get().scores == {"math": 6, "literature": 5}
    assert AuditEvent.objects.get(action="erase").user == world.admin


def test_erasing_needs_the_name_typed(world):
    erase(world, "Lê Văn Bình")
    assert Student.objects.count() == 2


def test_purging_takes_one_former_cohort_of_one_school(world):
    for school, year in [(world.school, 2020), (world.school, 2021), (world.other_school, 2020)]:
        Student.objects.create(school=school, exam_year=year, full_name="Vũ Nam")
    signed_in(world.admin).post("/settings/cohorts/2020/", {"typed": "2020"})
    left = Student.objects.filter(full_name="Vũ Nam").values_list("school", "exam_year")
    assert set(left) == {(world.school.pk, 2021), (world.other_school.pk, 2020)}


def test_a_cohort_still_at_school_cannot_be_purged(world):
    Student.objects.update(exam_year=2099)
    assert (
        signed_in(world.admin).post("/settings/cohorts/2099/", {"typed": "2099"}).status_code == 404
    )
