"""The tabs under a student's Majors."""

import re

import pytest
from django.urls import reverse

from predictions.admissions.models import Profile
from predictions.catalogue import store
from predictions.scores.models import Forecast
from predictions.scores.stored_forecasts import pack
from students.models import Marks, School, Student
from tests.admissions.helpers import give_forecast, page, url, wish_for
from tests.admissions.markets import offer
from tests.admissions.outlooks import forecast
from tests.conftest import signed_in

TABS = (
    "suggestions",
    "wishes",
    "electives",
    "search",
    "routes",
    "filters",
    "interests",
    "colleges",
)


def test_a_student_sees_three_bands_with_place_price_and_the_assumed_rules(world, student):
    html = page(world.student_user, "suggestions", student)
    assert [html.count(f'class="odds {band}"') for band in ("reach", "match", "safe")] == [4, 4, 4]
    assert len(re.findall("· (Public|Private|Foreign)", html)) == 12
    assert html.count("What you study, and the work") == 12
    assert "The rules of 2027 are assumed to be those of 2026." in html
    assert "other-paths" not in html
    assert (
        page(world.student_user, "suggestions", student, band="safe").count('class="odds safe"')
        == 12
    )


def test_the_students_home_shows_one_of_each_band(world, student):
    home = signed_in(world.student_user).get(reverse("counseling:student", args=[student.pk]))
    assert home.text.split('id="suggestions"')[1].count("odds") == 3


@pytest.mark.parametrize("hidden", [{"released": False}, {"opted_out": True}])
def test_no_chance_shows_before_release_or_after_an_opt_out(world, student, programmes, hidden):
    wish_for(student, programmes[:2])
    Student.objects.filter(pk=student.pk).update(**hidden)
    pages = [page(world.student_user, name, student, q="cong nghe") for name in TABS]
    pages.append(page(world.counselor, "wishes", student, **{"as": "student"}))
    pages.append(
        signed_in(world.student_user)
        .get(reverse("catalogue:programme", args=[programmes[0].key]))
        .text
    )
    assert not any(
        sign in html for html in pages for sign in ('class="odds', "getting a place", "in reach")
    )
    assert programmes[0].university.name in pages[1]


def test_a_programmes_page_shows_the_chance_of_a_student_whom_the_reader_may_see(
    world, student, programmes
):
    def shows_chance(user, **query):
        return (
            'class="odds'
            in signed_in(user)
            .get(reverse("catalogue:programme", args=[programmes[0].key]), query)
            .text
        )

    assert shows_chance(world.student_user)
    assert shows_chance(world.teacher, student=student.pk)
    assert not shows_chance(world.counselor, student="9" * 30)
    outsiders = (world.other_teacher, world.classmate_user, world.other_admin, world.admissions)
    assert not any(shows_chance(user, student=student.pk) for user in outsiders)


def test_a_college_that_staff_added_is_shown_with_its_trade(world, student):
    give_forecast(student, 4)
    School.objects.update(province="Lai Châu")
    college = {
        "level": "college",
        "programme_code": "6480201",
        "university_name": "Trường Cao đẳng Sông Mây",
        "province": "Lai Châu",
    }
    store.add(world.school, [offer(None, **college)])
    html = page(world.student_user, "suggestions", student)
    assert "Vocational (trung cấp)" in html
    assert "Cao đẳng Sông Mây" in html
    assert "Công nghệ thông tin" in html.partition("Cao đẳng Sông Mây")[2].partition("</li>")[0]


def test_filters_and_interests_are_kept_and_can_be_cleared(world, student):
    client = signed_in(world.student_user)
    client.post(url("interests", student), {"S0": "2", "S1": "2", "R0": "0"})
    response = client.post(
        url("filters", student), {"fields": ["772"], "provinces": ["Hà Nội"]}, follow=True
    )
    picks = [
        suggestion.chance.programme
        for _, band, _ in response.context["bands"]
        for suggestion in band
    ]
    assert {(programme.field.code, programme.university.province) for programme in picks} == {
        ("772", "Hà Nội")
    }
    assert "Helping" in response.text
    client.post(url("filters", student), {"clear": ""})
    assert list(Profile.objects.values_list("filters", "answers")) == [
        ({}, {"S0": 2, "S1": 2, "R0": 0})
    ]
    assert client.post(url("filters", student), {"fields": ["nonsense"]}).status_code == 200


def test_test_scores_are_checked_and_one_editor_does_not_undo_another(world, student):
    store.add(world.school, [offer(90, method="hsa", scale=150)])
    signed_in(world.counselor).post(url("routes", student), {"ielts": "6,5"})
    html = (
        signed_in(world.student_user)
        .post(url("routes", student), {"hsa": "95", "ielts": ""}, follow=True)
        .text
    )
    assert Profile.objects.get().credentials == {"ielts": 6.5, "hsa": 95}
    assert "HSA 95" in html
    assert (
        "from 0 to 9"
        in signed_in(world.student_user).post(url("routes", student), {"ielts": "65"}).text
    )


def test_staff_record_the_electives_from_the_comparison(world, student):
    assert page(world.teacher, "electives", student).count('class="pair"') == 3
    client = signed_in(world.teacher)
    for papers in ("physics chemistry biology", "math physics", "physics physics", ""):
        assert client.post(url("choose_electives", student), {"papers": papers}).status_code == 400
    assert (
        "Chosen"
        in client.post(
            url("choose_electives", student), {"papers": "physics chemistry"}, follow=True
        ).text
    )
    assert Student.objects.get(pk=student.pk).electives == ["physics", "chemistry"]


def test_after_the_exam_the_real_scores_count(world, student, programmes):
    scores = {"math": 9.25, "literature": 5, "physics": 9, "chemistry": 8.5}
    Marks.objects.create(
        school=world.school, student=student, grade=12, period="exam", scores=scores
    )
    store.add(world.school, [offer(20)])
    assert "Exam scores, A00: <b>26.75</b>" in page(world.student_user, "search", student, q="Z00")
    assert "The exam is over" in page(world.student_user, "electives", student)


@pytest.mark.parametrize(
    ("year", "electives", "papers"),
    [
        # No earlier cut-offs.
        (2021, ["physics"], "math literature foreign_language physics chemistry history"),
        (2027, [], "math literature physics"),
        (2027, [], "math history geography physics"),
        (2027, ["biology", "informatics"], "math literature physics chemistry"),
        (2027, ["physics", "chemistry", "biology"], "math literature physics chemistry biology"),
        (2027, ["civics"], "math"),
    ],
)
def test_every_tab_opens_for_a_student_with_odd_papers(world, programmes, year, electives, papers):
    student, outlook = world.student, forecast(year=year, **dict.fromkeys(papers.split(), 6))
    Student.objects.filter(pk=student.pk).update(exam_year=year, electives=electives)
    Forecast.objects.create(
        student=student, school=world.school, exam_year=year, content=pack(outlook)
    )
    for wishes in ([], programmes[-2:]):
        wish_for(student, wishes)
        assert all(
            student.full_name in page(world.counselor, name, student, q="kinh te")
            for name in TABS[:5]
        )
