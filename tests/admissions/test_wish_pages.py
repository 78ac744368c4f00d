"""Editing a wish list."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from predictions.admissions.advice.simulation import MOST_WISHES
from predictions.admissions.applicants import applicants_of
from predictions.admissions.models import Wish
from students.models import AuditEvent
from students.signals import changed
from tests.admissions.helpers import give_forecast, page, url, wish_for
from tests.conftest import signed_in


def change(user, student, **button):
    return signed_in(user).post(url("change_wishes", student), button, follow=True)


def order(student):
    return list(student.wishes.values_list("pk", flat=True))


def test_a_wish_is_found_added_once_moved_and_removed(world, student, programmes):
    assert f'value="{programmes[0].key}"' in page(
        world.student_user,
        "search",
        student,
        q=f"{programmes[0].name} {programmes[0].university.code}",
    )
    for programme in [*programmes[:3], programmes[0]]:
        change(world.student_user, student, add=programme.key)
    a, b, c = order(student)
    change(world.student_user, student, above=f"{c}-{b}")
    change(world.student_user, student, below=f"{a}-{c}")
    assert order(student) == [c, a, b]
    change(world.student_user, student, remove=a)
    assert list(student.wishes.values_list("pk", "rank")) == [(c, 1), (b, 2)]


def test_edits_from_two_stale_pages_are_both_kept_and_a_repeat_does_no_harm(
    world, student, programmes
):
    a, b, c = wish_for(student, programmes[:3])
    change(world.counselor, student, add=programmes[3].key)
    change(world.counselor, student, above=f"{c}-{b}")
    for _ in range(2):
        change(world.student_user, student, above=f"{b}-{a}")
    assert order(student)[:3] == [b, a, c]
    assert len(order(student)) == 4
    change(world.counselor, student, remove=a)
    assert (
        "Someone has just changed this list"
        in change(world.student_user, student, above=f"{c}-{a}").text
    )


@pytest.mark.parametrize(
    "button", [{"add": "none"}, {"remove": "x"}, {"above": "1"}, {"below": "9" * 30 + "-1"}]
)
def test_a_meaningless_change_leaves_the_list_alone(world, student, programmes, button):
    before = wish_for(student, programmes[:2])
    assert change(world.student_user, student, **button).status_code == 200
    assert order(student) == before


def test_a_student_cannot_touch_a_classmates_wish_or_be_sent_to_another_site(
    world, student, programmes
):
    theirs = wish_for(world.classmate, programmes[:1])
    response = change(world.student_user, student, remove=theirs[0], next="//elsewhere.invalid/")
    assert order(world.classmate) == theirs
    assert response.redirect_chain == [(url("wishes", student), 302)]


def test_a_full_list_takes_no_more(world, student, programmes):
    wish_for(student, programmes[:MOST_WISHES])
    assert "Remove one first" in change(world.student_user, student, add=programmes[-1].key).text
    assert student.wishes.count() == MOST_WISHES


def test_a_list_with_no_safe_choice_is_offered_one_that_mends_it(world, student, programmes):
    wish_for(student, programmes[:3])
    before = signed_in(world.student_user).get(url("wishes", student)).context
    after = change(
        world.student_user, student, add=before["additions"][0].chance.programme.key
    ).context
    assert (before["status"].no_safe_choice, after["status"].no_safe_choice) == (True, False)
    assert before["status"].miss_all > 0.9 > 0.13 > after["status"].miss_all


def test_a_wish_outlives_its_programme_and_its_name_stays_text(world, student):
    Wish.objects.create(
        school=world.school, student=student, rank=1, programme_key="gone", programme_name="<i>Cũ"
    )
    html = page(world.student_user, "wishes", student)
    assert "&lt;i&gt;Cũ" in html
    assert "no longer in the catalogue" in html


def test_changes_are_announced_and_those_by_staff_are_logged(world, student, programmes):
    heard = []

    def listen(student_ids, marks, **_):
        heard.append((student_ids, marks))

    changed.connect(listen)
    change(world.student_user, student, add=programmes[0].key)
    change(world.teacher, student, add=programmes[1].key)
    signed_in(world.admin).post(reverse("admissions:rules"), {"reset": ""})
    assert heard == [([student.pk], False), ([student.pk], False), (None, False)]
    assert [event.user for event in AuditEvent.objects.filter(action="edit")] == [world.teacher]


def test_the_statuses_of_many_students_take_no_more_queries_than_one(world, student, programmes):
    give_forecast(world.classmate, 9.5)
    students = [student, world.classmate]
    for each in students:
        wish_for(each, programmes[100:103])
    counts = []
    for some in (students[:1], students):
        with CaptureQueriesContext(connection) as queries:
            statuses = {applicant.student.pk: applicant.status for applicant in applicants_of(some)}
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert statuses[student.pk].miss_all > statuses[world.classmate.pk].miss_all
