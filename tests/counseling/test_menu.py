from django.urls import reverse

from config.navigation import main_menu
from predictions.scores.models import Run
from tests.conftest import signed_in
from tests.counseling.helpers import get


def menu_of(user):
    request = signed_in(user).get("/", follow=True).wsgi_request
    return [link.entry.label for link in main_menu(request)]


def test_counselors_see_enrolment_only_once_the_school_turns_it_on(world):
    assert "Enrolment" in menu_of(world.admin)
    assert "Enrolment" in menu_of(world.admissions)
    assert "Enrolment" not in menu_of(world.counselor)
    settings = {"name": world.school.name, "enrolment_for_counselors": "on"}
    signed_in(world.admin).post(reverse("students:settings"), settings)
    assert "Enrolment" in menu_of(world.counselor)


def test_the_report_card_is_one_sentence_on_the_overview(world):
    assert "Forecast model" not in menu_of(world.counselor)
    assert "too few past exam results" in get(world.counselor, "dashboard").text
    Run.objects.create(school=world.school, in_use=True, mae=0.72)
    Run.objects.create(school=world.school, in_use=False, mae=2)
    text = get(world.counselor, "dashboard").text
    assert "missed by about 0.7 points" in text
    assert reverse("scores:model") in text


def test_a_page_that_a_script_asks_for_comes_without_the_menu(world):
    client, address = signed_in(world.counselor), reverse("counseling:roster")
    assert 'id="menu"' in client.get(address).text
    renewed = client.get(address, headers={"HX-Request": "true"}).text
    assert 'id="menu"' not in renewed
    assert 'id="main"' in renewed
