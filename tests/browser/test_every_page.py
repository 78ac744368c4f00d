"""Follow every link in a small invented school, and look at each page on a phone."""

from predictions.demo import story
from students.models import Role, School
from tests.browser.conftest import PHONE, assert_usable
from tests.browser.crawling import crawl
from tests.conftest import signed_in

COUNT_BANNERS = "document.querySelectorAll('.banner').length"  # a locator is slower to start


def test_no_link_is_dead_and_every_page_is_usable_on_a_phone(live_server, open_page):
    school = School.objects.create(name="THPT Một", is_demo=True)
    story.fill_school(school, size=60)
    looked_at = set()
    for user in story.add_people(school):
        browser = open_page(live_server.url, user, PHONE)
        for page in crawl(signed_in(user), per_view=3):
            assert page.status == 200, (user.role, page.url)
            if (
                not page.is_download
                and (look := (page.view, user.role == Role.STUDENT)) not in looked_at
            ):
                looked_at.add(look)
                browser.goto(page.url)
                assert_usable(browser)
                assert browser.evaluate(COUNT_BANNERS) == 1, page.url
    assert len(looked_at) > 50
