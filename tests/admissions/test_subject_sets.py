"""The choice of four subjects in grade 10."""

import pytest
from django.urls import reverse
from django.utils import timezone

from predictions.admissions.advice.careers import CAREERS
from predictions.admissions.advice.subject_sets import Demands, demands_in
from predictions.admissions.models import AdviceSettings
from predictions.catalogue import built_in
from predictions.catalogue.overlay import build
from students.curriculum import next_exam_year
from tests.admissions.markets import offer
from tests.conftest import signed_in
from tests.situation.helpers import page, read, set_details

SCIENCES = ["physics", "chemistry", "biology", "informatics"]
SOCIAL = ["geography", "economics_law", "technology", "art"]
MEDICINE = {"programme_code": "7720101", "programme_name": "Y khoa"}


def for_a_doctor(subjects, *accepted):
    rows = [offer(25, n, combinations=codes, **MEDICINE) for n, codes in enumerate(accepted)]
    return Demands(build(rows, 2027).programmes).prospects(subjects)["doctor"]


def send(world, **data):
    return signed_in(world.counselor).post(reverse("admissions:subject_sets"), data)


@pytest.mark.parametrize(
    ("subjects", "verdict"),
    [
        (SCIENCES, "open"),
        (["physics", "chemistry", "geography", "informatics"], "narrow"),
        (SOCIAL, "closed"),
    ],
)
def test_a_set_is_judged_by_the_programmes_that_accept_its_subjects(subjects, verdict):
    assert for_a_doctor(subjects, ("B00",), ("B00", "A00")).verdict == verdict


def test_a_set_that_gets_in_without_the_courses_subjects_says_so():
    prospect = for_a_doctor(SOCIAL, ("D01",))
    assert prospect.verdict == "unprepared"
    assert prospect.lacks == ["chemistry", "biology"]


def test_history_and_english_count_since_everyone_studies_them():
    assert for_a_doctor(SCIENCES, ("A05",), ("D07",)).share == 1


def test_every_career_has_programmes_in_the_built_in_catalogue():
    assert list(demands_in(built_in.catalogue(2027)).prospects(SCIENCES)) == list(CAREERS)


def test_a_student_with_no_marks_sees_the_schools_sets_best_first(world):
    send(world, name="<b>Xã hội", subjects=SOCIAL)
    send(world, name="Tự nhiên", subjects=SCIENCES)
    set_details(world.student, exam_year=2029, released=False)
    response = page(
        world.student_user, "admissions:student_subjects", world.student.pk, career="doctor"
    )
    assert [shown.offered.name for shown in response.context["sets"]] == ["Tự nhiên", "<b>Xã hội"]
    assert "Mathematics, Chemistry, Biology (B00)" in response.text
    assert "Few schools, if any" in response.text
    assert "&lt;b&gt;Xã hội" in response.text
    assert "only examples" not in response.text


@pytest.mark.parametrize("tab", ["admissions:suggestions", "admissions:electives"])
def test_a_student_in_grade_10_is_led_to_the_sets(world, tab):
    set_details(world.student, exam_year=next_exam_year(timezone.localdate()) + 2)
    assert "You need no marks" in read(world.student_user, tab, world.student.pk)


def test_a_future_architect_is_told_which_schools_the_verdicts_leave_out(world):
    text = read(world.student_user, "admissions:subjects", career="designer")
    assert "They are not counted below" in text
    assert "just two of the others" in text


def test_another_school_sees_examples_that_are_called_so(world):
    send(world, name="Tự nhiên 1", subjects=SCIENCES)
    text = read(world.other_admin, "admissions:subjects", career="astronaut")
    assert "only examples" in text
    assert "Tự nhiên 1" not in text


def test_a_set_sent_twice_is_kept_once_and_can_be_removed(world):
    send(world, name="A", subjects=SCIENCES)
    send(world, name="B", subjects=SCIENCES[::-1])
    assert AdviceSettings.objects.get().subject_sets == [{"name": "B", "subjects": SCIENCES}]
    send(world, remove=" ".join(SCIENCES))
    assert AdviceSettings.objects.get().subject_sets == []


@pytest.mark.parametrize("subjects", [[], SCIENCES[:3], [*SCIENCES, "art"], ["physics"] * 4])
def test_a_set_needs_four_different_subjects(world, subjects):
    assert "Tick exactly four subjects." in send(world, subjects=subjects).text
    assert not AdviceSettings.objects.exists()
