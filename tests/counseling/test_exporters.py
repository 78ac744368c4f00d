"""A cohort's lists in Excel, which a job makes if they are long."""

import pytest
from django.urls import reverse

from predictions.counseling import exporters
from predictions.privacy.erasure import erase_student
from students.signals import announce_change
from tests.conftest import run_jobs, signed_in
from tests.counseling.helpers import add_student, get, sheet_of

every_list = pytest.mark.parametrize("view", ["export", "export_details", "export_checklist"])


@pytest.fixture
def long(monkeypatch):
    monkeypatch.setattr(exporters, "MOST_AT_ONCE", 0)


def ordered(user, view="export", **query):
    """The link to the file, once its job has run."""
    page = signed_in(user).get(reverse(f"counseling:{view}"), query, follow=True)
    assert "<progress" in page.text
    run_jobs()
    return page.request["PATH_INFO"] + "download/"


def names_at(user, link):
    return [row[1] for row in sheet_of(signed_in(user).get(link)).values][1:]


@every_list
def test_a_job_makes_the_same_file_as_a_click(world, monkeypatch, view):
    at_once = get(world.teacher, view)
    monkeypatch.setattr(exporters, "MOST_AT_ONCE", 0)
    by_job = signed_in(world.teacher).get(ordered(world.teacher, view))
    assert list(sheet_of(by_job).values) == list(sheet_of(at_once).values)
    assert by_job["Content-Disposition"] == at_once["Content-Disposition"]


def test_the_job_keeps_the_filters_and_leads_back_to_them(world, long):
    add_student(world, "Vũ Nam", "12A9")
    link = ordered(world.counselor, class_name="12A9")
    assert names_at(world.counselor, link) == ["Vũ Nam"]
    page = signed_in(world.counselor).get(link.removesuffix("download/"))
    assert 'href="/students/?class_name=12A9&amp;year=2027"' in page.text


def test_a_second_click_sees_a_release(world, long):
    world.school.students.update(released=False)
    add_student(world, "Vũ Nam", "12A9")
    assert "Vũ Nam" in names_at(world.counselor, ordered(world.counselor, show="unreleased"))
    world.school.students.filter(class_name="12A9").update(released=True)
    assert "Vũ Nam" not in names_at(world.counselor, ordered(world.counselor, show="unreleased"))


def test_a_student_who_leaves_the_filter_only_outdates_the_file(world, long):
    student = add_student(world, "Vũ Nam")
    link = ordered(world.counselor, show="no_electives")
    world.school.students.filter(pk=student.pk).update(electives=["physics", "history"])
    announce_change(world.school, [student])
    page = signed_in(world.counselor).get(link, follow=True)
    assert "may be out of date" in page.text
    assert "Do not hand out" not in page.text


@every_list
def test_an_erased_student_leaves_a_ready_file(world, long, view):
    student = add_student(world, "Vũ Nam")
    link = ordered(world.counselor, view)
    assert "Vũ Nam" in str(list(sheet_of(signed_in(world.counselor).get(link)).values))
    erase_student(student, world.admin)
    run_jobs()
    sheet = sheet_of(signed_in(world.counselor).get(link + "?outdated=1"))
    assert "Vũ Nam" not in str(list(sheet.values))
