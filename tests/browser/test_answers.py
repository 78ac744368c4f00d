"""A teacher uploads a form's export on a phone, and settles what waits."""

from tests.answers.exports import AN, BINH, export, response, wishes_of
from tests.browser.conftest import PHONE, assert_usable


def test_answers_are_uploaded_and_settled(world, live_server, open_page):
    rows = [
        response(name="Thùy An", wishes="CNTT bách khoa HN\nMarketing NEU", ielts="6,5"),
        response(name=BINH, wishes="BKA IT2", electives="Lý, Hóa", plan="Học đại học"),
    ]
    page = open_page(live_server.url, world.teacher, PHONE)
    page.goto("/answers/")
    file = {"name": "form.csv", "mimeType": "text/csv", "buffer": export(*rows)}
    page.set_input_files("input[type=file]", file)
    page.wait_for_url("**/uploads/*/")
    page.get_by_role("button", name="Lưu").click()
    page.get_by_role("link", name="Tiếp tục").click()
    page.get_by_role("link", name="Xử lý lần lượt").click()
    page.get_by_label(AN).check()
    page.get_by_role("button", name="Lưu").click()
    page.get_by_label("BKA IT1").check()
    assert_usable(page)
    page.get_by_role("button", name="Lưu").click()
    page.wait_for_url("**/answers/")
    assert wishes_of(world.student) == ["CNTT: Khoa học Máy tính", "Marketing"]
