from importlib import import_module
from io import BytesIO

import pytest
from django.apps import apps
from pypdf import PdfReader

from predictions.privacy.models import Consent
from predictions.situation.models import Hold
from students.models import Student
from tests.conftest import run_jobs, signed_in
from tests.counseling.helpers import add_student, doing_well, get, post, struggling
from tests.reports.helpers import latest_link

earlier = import_module("predictions.privacy.migrations.0003_earlier_holds_and_refusals")


def release(world, *classes, **choices):
    return post(
        world.counselor,
        "release",
        data={"classes": classes or ["12A1"], **choices},
        query="?year=2027",
    )


def released():
    return set(Student.objects.filter(released=True))


def class_pdf(user, **choices):
    client = signed_in(user)
    client.post("/reports/?year=2027", {"class_name": "12A1", **choices})
    run_jobs()
    content = client.get(latest_link(user)).content
    return " ".join(page.extract_text() for page in PdfReader(BytesIO(content)).pages)


@pytest.fixture
def held(world):
    doing_well(world.classmate)
    struggling(world.student)
    release(world, talk_first="on")
    return world.student


def test_holding_back_is_ticked_beforehand(world):
    assert 'name="talk_first" checked' in get(world.counselor, "release").text


def test_a_hold_outlasts_releasing_hiding_and_releasing_every_class(world, held):
    other = add_student(world, "Vũ Nam", "12A2")
    release(world, withhold="")
    page = release(world, "12A1", "12A2").text
    assert released() == {world.classmate, other}
    assert "Students held back for a talk first: 1." in page
    assert held.full_name in page


def test_a_hold_outlasts_the_risk_that_caused_it(world, held):
    held.marks.all().delete()
    doing_well(held)
    release(world, talk_first="on")
    assert released() == {world.classmate}


def test_releasing_a_student_by_name_lifts_the_hold(world, held):
    post(world.counselor, "release_student", held.pk, data={"release": ""})
    release(world, talk_first="on")
    assert released() == {held, world.classmate}
    assert not Hold.objects.exists()


def test_a_forecast_hidden_from_one_student_stays_hidden_when_the_class_is_released(world):
    release(world)
    post(world.counselor, "release_student", world.student.pk)
    release(world)
    assert released() == {world.classmate}


def test_the_class_pdf_leaves_a_held_student_out_and_says_so(world, held):
    text = class_pdf(world.teacher)
    assert world.classmate.full_name in text
    assert held.full_name not in text
    assert "<b>Held back and left out: 1</b>" in signed_in(world.teacher).get("/reports/").text


def test_staff_include_a_held_student_by_name_for_one_pdf(world, held):
    assert f'name="included" value="{held.pk}"' in signed_in(world.teacher).get("/reports/").text
    assert held.full_name in class_pdf(world.teacher, included=[held.pk])
    assert held.full_name not in class_pdf(world.teacher)


def test_a_class_that_is_all_held_gets_a_reason_and_no_pdf(world, held):
    post(world.counselor, "release_student", world.classmate.pk)
    signed_in(world.teacher).post("/reports/?year=2027")
    run_jobs()
    assert "All of these students are held back" in signed_in(world.teacher).get("/reports/").text


def test_the_release_page_counts_those_with_no_consent_recorded(world):
    add_student(world, "Vũ Nam", "12A2")
    add_student(world, "Hồ Lan", "12A2", opted_out=True)
    Consent.objects.create(student=world.student, agreed=True, given_by="both")
    page = get(world.counselor, "release")
    assert "Students with no consent recorded: 2." in page.text
    assert [row["unanswered"] for row in page.context["classes"]] == [1, 1]


def test_an_upgrade_holds_those_left_out_of_a_released_class_and_no_one_else(world):
    by_name, _waiting = add_student(world, "Vũ Nam", "12A2"), add_student(world, "Hồ Lan", "12A2")
    post(world.counselor, "release_student", by_name.pk, data={"release": ""})
    Student.objects.filter(pk=world.classmate.pk).update(released=True)
    earlier.hold_those_hidden_or_left_out(apps, None)
    assert [hold.student for hold in Hold.objects.all()] == [world.student]


def test_an_upgrade_holds_a_student_who_was_hidden_by_name_in_a_class_that_is_not_released(world):
    post(world.counselor, "release_student", world.student.pk)
    Hold.objects.all().delete()
    earlier.hold_those_hidden_or_left_out(apps, None)
    assert [hold.student for hold in Hold.objects.all()] == [world.student]


def test_an_upgrade_honours_a_refusal_that_someone_else_had_overridden(world):
    for student, later_yes in ((world.student, "student"), (world.classmate, "guardian")):
        Consent.objects.create(student=student, agreed=False, given_by="guardian")
        Consent.objects.create(student=student, agreed=True, given_by=later_yes)
    earlier.honour_overridden_refusals(apps, None)
    assert list(Student.objects.filter(opted_out=True)) == [world.student]
