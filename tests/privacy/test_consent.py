from io import BytesIO

import pytest
from openpyxl import load_workbook

from predictions.admissions.models import Profile
from predictions.counseling.models import Advice, Note
from predictions.privacy.models import Consent
from predictions.scores.models import Forecast
from students.grades import steps
from students.grades.matching.history import Step
from students.grades.matching.rows import Change
from students.models import Marks, Student
from students.signals import announce_change
from tests.conftest import run_jobs, signed_in
from tests.grades.files import load, marks, pupil

ON_PAPER = {"given_by": "guardian", "evidence": "Phiếu ngày 05/09"}


@pytest.fixture
def forecast(world):
    scores = {"math": 8.1, "literature": 6.4, "physics": 7.7, "chemistry": 7.2}
    Marks.objects.create(
        school=world.school, student=world.student, grade=11, period="year", scores=scores
    )
    Student.objects.update(released=True)
    announce_change(world.school)
    run_jobs()


def choose(user, student, agreed, **more):
    signed_in(user).post(f"/students/{student.pk}/rights/", {"agreed": agreed, **more})
    run_jobs()
    student.refresh_from_db()


def own_data(world):
    response = signed_in(world.student_user).get(f"/students/{world.student.pk}/rights/data/")
    return {sheet.title: list(sheet.values) for sheet in load_workbook(BytesIO(response.content))}


def test_a_student_is_pointed_to_the_notice_until_they_answer(world, forecast):
    client, page = signed_in(world.student_user), f"/students/{world.student.pk}/"
    assert "you may opt out" in client.get(page).text
    choose(world.student_user, world.student, "yes")
    assert "you may opt out" not in client.get(page).text


def test_opting_out_removes_the_forecast_and_agreeing_brings_it_back(world, forecast):
    choose(world.student_user, world.student, "no")
    assert world.student.opted_out
    assert not Forecast.objects.exists()
    choose(world.student_user, world.student, "yes")
    assert Forecast.objects.get().student == world.student
    assert [(c.agreed, c.given_by) for c in world.student.consents.all()] == [
        (True, "student"),
        (False, "student"),
    ]


def test_a_student_can_neither_overrule_nor_speak_for_a_guardian(world):
    choose(world.teacher, world.student, "no", **ON_PAPER)
    choose(world.student_user, world.student, "yes", **ON_PAPER)
    assert world.student.opted_out
    assert world.student.consents.count() == 1


def test_staff_must_name_the_evidence(world):
    choose(world.teacher, world.student, "yes", given_by="guardian")
    assert not Consent.objects.exists()


def test_a_teacher_records_paper_forms_for_ticked_students_of_their_own_class(world):
    outsider = Student.objects.create(
        school=world.school, exam_year=2027, class_name="12A2", full_name="Vũ Nam"
    )
    answers = {"agreed": "yes", "students": [world.student.pk, outsider.pk], **ON_PAPER}
    signed_in(world.teacher).post("/reports/consent/?year=2027&class_name=12A1", answers)
    consent = Consent.objects.get()
    assert (consent.student, consent.recorded_by, consent.evidence) == (
        world.student,
        world.teacher,
        "Phiếu ngày 05/09",
    )


def test_a_students_copy_has_their_records_and_no_private_note(world, forecast):
    Advice.objects.create(student=world.student, text="Ôn hình học")
    Note.objects.create(student=world.student, text="chuyện gia đình")
    sheets = own_data(world)
    assert 8.1 in sheets["Marks"][1]
    assert "Mathematics" in sheets["Forecast"][1]
    assert "Ôn hình học" in str(sheets)
    assert "gia đình" not in str(sheets)
    assert "Bình" not in str(sheets)


def test_the_copy_puts_filters_imports_and_edits_into_words(world):
    filters = {
        "distance": "100",
        "ownership": "",
        "fields": ["748"],
        "provinces": ["Huế", "Hà Nội"],
    }
    Profile.objects.create(school=world.school, student=world.student, filters=filters)
    row = pupil(world.student.full_name, 5.5, code=world.student.school_code)
    load(world.school, marks([row], 10))
    edit = Change((10, "term1", 0), "math", 5.5, 7.25)
    steps.append([(world.student.pk, Step(changes=[edit]))])
    rows = own_data(world)["Other data"]
    assert ("Filters", "How far from home", "Within about 100 km") in rows
    assert ("Filters", "Provinces, besides those within the distance", "Huế, Hà Nội") in rows
    edited = "Term 1, grade 10 · Mathematics: 5.5 → 7.25"
    assert ("Typed in, or stored earlier", None, edited) in rows
    assert f"Full name: {world.student.full_name}" in str(rows)
    assert "{" not in str(rows)


def test_the_copy_holds_no_forecast_before_its_release(world, forecast):
    Student.objects.update(released=False)
    assert own_data(world)["Forecast"][1:] == []


def for_the_class(world, **answers):
    ticked = {"students": [world.student.pk, world.classmate.pk]}
    return signed_in(world.teacher).post(
        "/reports/consent/?year=2027&class_name=12A1", ticked | answers, follow=True
    )


@pytest.mark.parametrize("given_by", ["student", "guardian", "both"])
def test_a_yes_for_the_whole_class_passes_over_a_refusal_and_names_the_student(world, given_by):
    choose(world.teacher, world.student, "no", given_by=given_by, evidence="Phiếu")
    page = for_the_class(world, agreed="yes", given_by="both", evidence="Họp phụ huynh").text
    assert "Still opted out: Đặng Thùy An." in page
    assert list(Student.objects.filter(opted_out=True)) == [world.student]
    assert Consent.objects.get(agreed=True).student == world.classmate


@pytest.mark.parametrize(
    ("refusals", "agreements", "stays_out"),
    [
        (["guardian"], ["student"], True),
        (["student"], ["guardian"], True),
        (["both"], ["student"], True),
        (["student", "guardian"], ["guardian"], True),
        (["guardian"], ["guardian"], False),
        (["student"], ["both"], False),
        (["both"], ["student", "guardian"], False),
    ],
)
def test_only_whoever_refused_can_take_it_back(world, refusals, agreements, stays_out):
    for agreed, givers in (("no", refusals), ("yes", agreements)):
        for given_by in givers:
            choose(world.teacher, world.student, agreed, given_by=given_by, evidence="Phiếu")
    page = signed_in(world.student_user).get(f"/students/{world.student.pk}/rights/").text
    assert world.student.opted_out == stays_out
    assert ("Switch forecasts off" in page) == (not stays_out)


def test_staff_are_told_when_a_yes_leaves_forecasts_off(world):
    choose(world.student_user, world.student, "no")
    answer = {"agreed": "yes", **ON_PAPER}
    page = (
        signed_in(world.teacher)
        .post(f"/students/{world.student.pk}/rights/", answer, follow=True)
        .text
    )
    assert "forecasts stay off" in page
    assert "Only the student can take that back" in page


def test_a_student_cannot_lift_a_refusal_whose_giver_is_unknown(world):
    Student.objects.update(opted_out=True)
    choose(world.student_user, world.student, "no")
    choose(world.student_user, world.student, "yes")
    assert world.student.opted_out


def test_a_refused_form_keeps_its_ticks(world):
    page = for_the_class(world, students=[world.classmate.pk], agreed="yes", given_by="both").text
    assert f'value="{world.classmate.pk}" checked' in page
    assert f'value="{world.student.pk}" checked' not in page
