from io import BytesIO, StringIO
from itertools import chain

import pytest
from django.core.management import call_command
from hypothesis import given, strategies as st
from openpyxl import load_workbook

from predictions.counseling import release
from predictions.counseling.models import Placement, RevisionPlan
from predictions.counseling.rules.revision import ClassRanges, split_evenly
from predictions.privacy.data_export import own_data_workbook
from predictions.privacy.erasure import erase_student, purge_cohort
from predictions.situation.refresh_queue import refresh_now
from predictions.situation.situations import situation_of
from students.grades import merging
from students.models import Student
from students.signals import announce_change
from tests.conftest import signed_in
from tests.counseling.helpers import (
    add_student,
    get,
    give_forecast,
    give_mock,
    give_results,
    post,
    rows_in,
)
from tests.counseling.routes import a_plan

FORECASTS = [2.0, 2.2, 2.4, 2.6, 3.8, 4.0, 4.2, 4.4, 5.0, 7.0]


@pytest.fixture
def students(world):
    """The odd ones are in the teacher's class."""
    added = []
    for number, score in enumerate(FORECASTS):
        student = add_student(world, f"Em {number}", "12A1" if number % 2 else "12A2")
        give_forecast(student, score)
        added.append(student)
    refresh_now(world.school)
    return added


@pytest.fixture
def plan(world, students):
    keep(world)
    return RevisionPlan.objects.get()


def keep(world, year=2027, **changes):
    data = {"paper": "math", "threshold": "5", "class_size": 5} | changes
    return post(world.counselor, "keep_revision", data=data, query=f"?year={year}")


def classes():
    found = {}
    for placement in Placement.objects.order_by("student"):
        found.setdefault(placement.number, []).append(int(placement.student.full_name[3:]))
    return found


def move(world, plan, *ticks, **data):
    ticks = ["-".join(map(str, tick)) for tick in ticks]
    return post(world.counselor, "move_in_revision", plan.pk, data={"students": ticks, **data})


def due(user, plan):
    rows = get(user, "revision_moves", plan.pk).context["rows"]
    return {row.member.full_name: int(row.tick.split("-")[2]) for row in rows}


@given(st.integers(0, 300), st.integers(5, 60))
def test_classes_are_as_few_and_as_even_as_the_size_allows(count, most):
    split = split_evenly(range(count), most)
    sizes = [len(each) for each in split] or [0]
    assert list(chain(*split)) == list(range(count))
    assert max(sizes) <= most
    assert max(sizes) - min(sizes) <= 1
    assert (len(split) - 1) * most < count


@pytest.mark.parametrize(
    ("number", "was", "now", "expected"),
    [
        (1, 2.9, 3.3, 1),  # over the line, by too small a change
        (1, 2.9, 3.4, 2),
        (2, 3.6, 3.0, 2),  # on the line
        (3, 4.5, 2.0, 1),
        (3, 4.5, 5.2, 3),  # barely over the threshold
        (3, 4.5, 5.5, 0),
        (3, 2.0, 2.6, 3),  # put there by hand, and rising
        (0, None, 4.95, 3),
        (0, None, 5.0, 0),
        (0, 4.0, 3.9, 0),  # left out by hand
        (0, 4.0, 3.5, 2),
    ],
)
def test_which_class_is_due(number, was, now, expected):
    assert ClassRanges([3.0, 4.0, 4.9], threshold=5).class_due(now, number, was) == expected


def test_the_preview_keeps_nothing_and_the_plan_is_what_it_showed(world, students):
    page = get(world.counselor, "revision", paper="math", threshold="4,3", class_size=5)
    assert [len(members) for members in page.context["proposal"].classes] == [3, 4]
    assert not RevisionPlan.objects.exists()
    keep(world, threshold="4,3")
    assert classes() == {1: [0, 1, 2], 2: [3, 4, 5, 6]}


def test_only_those_who_sit_the_paper_are_placed(world, students):
    Student.objects.filter(pk=students[0].pk).update(electives=["history", "geography"])
    Student.objects.filter(pk=students[1].pk).update(electives=[])
    Student.objects.filter(pk=students[2].pk).update(opted_out=True)
    refresh_now(world.school)
    page = get(world.counselor, "revision", paper="physics", threshold="", class_size=35)
    assert "1 more student has such a forecast" in page.text
    keep(world, paper="physics", threshold="", class_size=35)
    assert classes() == {1: [3, 4, 5, 6, 7, 8, 9]}


@pytest.mark.parametrize(
    "changes",
    [{"threshold": "11"}, {"threshold": "1"}, {"class_size": 0}, {"paper": "art"}, {"year": 2031}],
)
def test_a_bad_or_empty_plan_is_refused_with_a_reason(world, students, changes):
    (message,) = keep(world, **changes).context["messages"]
    assert message.level_tag == "error"
    assert not RevisionPlan.objects.exists()


def test_keeping_again_from_a_stale_tab_replaces_nothing(world, plan):
    assert "left as they are" in keep(world, threshold="9").text
    assert classes() == {1: [0, 1, 2, 3], 2: [4, 5, 6, 7]}


def test_students_are_moved_added_and_left_out_and_a_refresh_keeps_that(world, students, plan):
    found = get(world.counselor, "revision_plan", plan.pk, q="em 9").context["rows"]
    assert [(row.member.pk, row.now) for row in found] == [(students[9].pk, "In no class")]
    move(world, plan, (students[0].pk, 1), (students[9].pk, 0), to=2)
    move(world, plan, (students[1].pk, 1), to=0)
    refresh_now(world.school)
    assert classes() == {0: [1], 1: [2, 3], 2: [0, 4, 5, 6, 7, 9]}
    assert due(world.counselor, plan) == {}
    assert (
        "over the size of 5" in get(world.counselor, "revision_plan", plan.pk, **{"class": 2}).text
    )


def test_a_repeated_move_is_harmless_and_a_stale_one_is_refused(world, students, plan):
    tick = (students[0].pk, 1)
    move(world, plan, tick, to=2)
    assert "Saved." in move(world, plan, tick, to=2).text
    assert "1 student was left" in move(world, plan, tick, to=0).text
    assert "1 student was left" in move(world, plan, (students[1].pk, 1), to=99).text
    assert classes() == {1: [1, 2, 3], 2: [0, 4, 5, 6, 7]}


def test_new_forecasts_propose_moves_until_staff_decide(world, students, plan):
    give_forecast(students[0], 4.0)
    give_forecast(students[3], 2.9)
    give_forecast(students[7], 6.0)
    give_forecast(students[8], 2.0)
    refresh_now(world.school)
    assert due(world.counselor, plan) == {"Em 8": 1, "Em 0": 2, "Em 7": 0}
    assert due(world.teacher, plan) == {"Em 7": 0}
    rows = rows_in(get(world.counselor, "export_revision", plan.pk), "Revision classes")
    proposed = {row[2]: row[6] for row in rows if row[6]}
    assert proposed == {"Em 8": "Mathematics 1", "Em 0": "Mathematics 2", "Em 7": "In no class"}
    move(world, plan, (students[0].pk, 1, 2), (students[8].pk, 0, 1))
    move(world, plan, (students[7].pk, 2, 0), stay="")
    assert due(world.counselor, plan) == {}
    assert classes() == {1: [1, 2, 3, 8], 2: [0, 4, 5, 6, 7]}


def test_a_student_who_drops_the_paper_is_proposed_to_leave(world, students):
    keep(world, paper="physics")
    Student.objects.filter(pk=students[0].pk).update(electives=["history", "geography"])
    assert due(world.counselor, RevisionPlan.objects.get()) == {"Em 0": 0}


def test_the_file_holds_what_the_page_shows_and_the_print_no_scores(world, students, plan):
    give_mock(students[0], 1, math=1.75)
    refresh_now(world.school)
    release.hold_student(world.counselor, students[0])
    post(world.counselor, "describe_revision_class", plan.pk, 1, data={"details": "=Phòng 3"})
    page = get(world.counselor, "revision_plan", plan.pk)
    rows = rows_in(get(world.counselor, "export_revision", plan.pk), "Revision classes")
    assert rows[0] == ["Mathematics 1", None, "Em 0", "12A2", 2, 1.75, None, "x", "=Phòng 3"]
    shown = [[row.member.forecast, row.member.mock] for row in page.context["rows"]]
    assert [row[4:6] for row in rows[:4]] == shown
    printed = get(world.counselor, "print_revision", plan.pk).text
    assert printed.count("<td>Em ") == 8
    assert "=Phòng 3" in printed
    assert "1.75" not in printed
    assert "Held back" not in printed


@pytest.mark.parametrize("name", ["revision_plan", "print_revision"])
def test_a_teacher_reads_only_their_own_class(world, plan, name):
    text = get(world.teacher, name, plan.pk, q="em").text
    assert [number for number in range(10) if f"Em {number}" in text] == [1, 3, 5, 7]


def test_a_teacher_exports_only_their_own_class(world, plan):
    rows = rows_in(get(world.teacher, "export_revision", plan.pk), "Revision classes")
    assert [row[2] for row in rows] == ["Em 1", "Em 3", "Em 5", "Em 7"]


def test_opting_out_keeps_the_seat_and_drops_the_forecast_at_once(world, students, plan):
    Student.objects.filter(pk=students[0].pk).update(opted_out=True)
    announce_change(world.school, students[:1])
    member = get(world.counselor, "revision_plan", plan.pk).context["rows"][0].member
    assert (member.full_name, member.forecast, member.decided_at) == ("Em 0", None, None)
    assert due(world.counselor, plan) == {}


@pytest.mark.parametrize("released", [True, False])
def test_a_students_own_data_names_their_class_only_with_their_forecast(students, plan, released):
    students[0].released = released
    workbook = load_workbook(BytesIO(own_data_workbook(situation_of(students[0], True))))
    rows = list(workbook["Other data"].values)
    assert (("Revision class", "Mathematics", "Mathematics 1") in rows) == released


def test_a_merge_carries_the_seat_over_and_its_undo_gives_it_back(world, students, plan):
    merging.merge(world.counselor, students[9], students[0], accept_losses=True)
    assert classes()[1] == [1, 2, 3, 9]
    (merge,) = merging.merges_into(students[9])
    merging.unmerge(world.counselor, students[9], merge[0])
    assert classes()[1] == [0, 1, 2, 3]


def test_merging_two_placed_records_leaves_one_seat(world, students, plan):
    merging.merge(world.counselor, students[7], students[0], accept_losses=True)
    assert classes() == {1: [1, 2, 3], 2: [4, 5, 6, 7]}


def test_erasure_takes_a_seat_and_a_purge_the_plan(world, students, plan):
    tick = (students[0].pk, 1)
    erase_student(students[0], world.admin)
    assert "1 student was left" in move(world, plan, tick, to=2).text
    assert classes()[1] == [1, 2, 3]
    purge_cohort(world.school, 2027, world.admin)
    assert not RevisionPlan.objects.exists()


def test_a_deleted_plan_comes_back_from_a_backup(world, plan):
    path = StringIO()
    call_command("backup", stdout=path, stderr=StringIO())
    post(world.counselor, "delete_revision", plan.pk)
    assert classes() == {}
    call_command("restore", path.getvalue().strip(), stdout=StringIO(), stderr=StringIO())
    assert classes() == {1: [0, 1, 2, 3], 2: [4, 5, 6, 7]}


def test_a_merge_can_be_undone_after_the_plan_of_its_lost_seat_was_deleted(world, students, plan):
    merging.merge(world.counselor, students[7], students[0], accept_losses=True)
    post(world.counselor, "delete_revision", plan.pk)
    (merge,) = merging.merges_into(students[7])
    assert merging.unmerge(world.counselor, students[7], merge.pk).full_name == "Em 0"
    assert classes() == {}


def test_whoever_prints_is_told_which_of_their_students_are_held_back(world, students, plan):
    warning = "Before you put them up, speak to"
    assert warning not in get(world.counselor, "print_revision", plan.pk).text
    for number in (0, 1, 9):  # the last is in no class
        release.hold_student(world.counselor, students[number])
    assert f"{warning}: Em 0, Em 1." in get(world.counselor, "print_revision", plan.pk).text
    assert f"{warning}: Em 1." in get(world.teacher, "print_revision", plan.pk).text


def test_a_result_is_not_listed_as_a_forecast(world, students, plan):
    assert "Forecast or result" not in get(world.counselor, "revision_plan", plan.pk).text
    give_results(students[0], math=6, literature=6, physics=6, history=6)
    refresh_now(world.school)
    assert "Forecast or result" in get(world.counselor, "revision_plan", plan.pk).text


@pytest.mark.parametrize("ending", ["move/", "1/", "delete/"])
def test_a_page_left_open_on_a_deleted_plan_says_so(world, ending):
    [pk] = a_plan(world)
    client = signed_in(world.counselor)
    client.post(f"/overview/revision/{pk}/delete/")
    page = client.post(f"/overview/revision/{pk}/{ending}", follow=True)
    assert "These revision classes have been deleted" in page.text
