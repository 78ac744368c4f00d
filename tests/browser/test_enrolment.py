import pytest
from playwright.sync_api import expect

from predictions.demo.admitted import sample_workbooks
from tests.browser.conftest import PHONE, assert_usable
from tests.conftest import run_jobs


@pytest.mark.django_db(transaction=True)
def test_an_officer_goes_from_lists_to_offers_on_a_phone(live_server, world, open_page, tmp_path):
    files = {tmp_path / name: content for name, content in sample_workbooks(size=250).items()}
    for path, content in files.items():
        path.write_bytes(content)
    page = open_page(live_server.url, world.admissions, PHONE)
    page.goto("/enrolment/")
    assert_usable(page)

    page.set_input_files("input[type=file]", list(files))
    expect(page.get_by_label("Cột cho biết ai nhập học")).to_have_value("Nhập học", timeout=60_000)
    assert_usable(page)
    page.get_by_role("button", name="Lưu dữ liệu").click()
    page.get_by_role("link", name="Xem dự báo").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.goto("about:blank")  # the test database cannot be polled while the job writes to it
    run_jobs()

    page.goto("/enrolment/")
    page.get_by_label("Chỉ tiêu").fill("100")
    page.get_by_role("button", name="Tính số cần gọi").click()
    expect(page.locator(".answer")).to_contain_text("trở lên")
    assert_usable(page)
    page.goto("/enrolment/patterns/")
    boxes = [node.bounding_box() for node in page.locator(".tree .node").all()]
    assert len(boxes) > 3
    assert all(box["x"] + box["width"] <= PHONE["width"] for box in boxes)
