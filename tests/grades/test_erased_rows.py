"""The next file of a student who was erased."""

import pytest
from django.urls import reverse

from predictions.privacy import consent, erasure
from tests.conftest import signed_in
from tests.grades.files import AN, OTHERS, classmates, held, load, marks, maths, pupil
from tests.grades.test_privacy import kept_by_importing
from tests.grades.test_settling import settle

NEXT_TERM = marks([pupil(AN, 9.75, code="77"), *classmates()], period="term2")


@pytest.fixture(autouse=True)
def _refused_and_erased(school, admin):
    load(school, marks([pupil(AN, code="77"), *classmates()]))
    student = school.students.get(full_name=AN)
    consent.decide(student, consent.ConsentDecision(False, "guardian"), admin)
    erasure.erase_student(student, admin)
    load(school, NEXT_TERM)


def test_the_row_waits_and_the_rest_go_in(school):
    assert (held(school), maths(school)) == (["ERASED"], [])
    assert maths(school, OTHERS[0]) == [[4, 4]]


def test_it_is_not_added_in_bulk(school, admin):
    signed_in(admin).post(
        reverse("grades:held"), {"rows": [school.held_rows.get().pk], "action": "new"}
    )
    assert held(school) == ["ERASED"]


def test_added_by_a_person_the_student_is_still_opted_out(school, admin):
    settle(admin, "new")
    assert school.students.get(full_name=AN).opted_out


def test_left_out_it_leaves_no_name_or_mark_and_is_not_asked_about_again(school, admin):
    settle(admin, "drop")
    assert not any(trace in kept_by_importing() for trace in ("Nguyễn", "nguyen", "9.75"))
    assert load(school, NEXT_TERM).store is None


def test_taken_back_it_waits_again_once_its_file_comes(school, admin):
    settle(admin, "drop")
    signed_in(admin).post(reverse("grades:left_out"), {"rows": [school.held_rows.get().pk]})
    load(school, NEXT_TERM)
    assert held(school) == ["ERASED"]
