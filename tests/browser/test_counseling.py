from datetime import date

from django.utils import timezone
from playwright.sync_api import expect

from predictions.demo.invented import invent_cohort
from predictions.demo.school import MID_GRADE_12, store_cohort
from students.signals import announce_change
from tests.browser.conftest import DESKTOP, PHONE, assert_usable
from tests.conftest import run_jobs
from tests.counseling.helpers import give_marks


def test_a_counselor_finds_a_student_counsels_them_and_releases_the_forecast(
    world, live_server, open_page, monkeypatch
):
    monkeypatch.setattr(timezone, "localdate", lambda: date(2027, 1, 2))
    store_cohort(world.school, invent_cohort(2026, 30))
    store_cohort(world.school, invent_cohort(2027, 60), until=MID_GRADE_12)
    give_marks(world.student, 7.0, 11, "term2")
    give_marks(world.student, 3.5)
    announce_change(world.school)
    run_jobs()

    page = open_page(live_server.url, world.counselor, PHONE)
    for path in ("overview/mocks/?paper=math", "overview/?year=2026"):
        page.goto(f"/{path}")
        assert_usable(page)
    page.goto("/overview/")
    page.get_by_role("link", name="Điểm giảm mạnh").click()
    page.get_by_label("Tìm học sinh").fill("dang thuy an")
    page.wait_for_url("**q=dang**")
    expect(page.locator(".roster tbody tr")).to_have_count(1)
    assert "show=sharp_drop" in page.url
    assert "q=dang" in page.get_by_text("Xuất Excel").get_attribute("href")
    assert_usable(page)

    page.get_by_role("link", name=world.student.full_name).click()
    assert_usable(page)
    page.get_by_role("link", name="Viết ghi chú").click()
    page.get_by_label("Ghi chú", exact=True).fill("Chuyện gia đình")
    page.get_by_role("button", name="Lưu ghi chú").click()
    page.get_by_label("Lời khuyên", exact=True).fill("Mỗi ngày một đề Toán")
    page.get_by_role("button", name="Gửi cho học sinh").click()
    assert_usable(page)
    page.get_by_role("link", name="Xem như học sinh").click()
    expect(page.locator("main")).to_contain_text("Mỗi ngày một đề Toán")
    expect(page.locator("main")).not_to_contain_text("Chuyện gia đình")

    page.goto("/overview/revision/?paper=math&threshold=&class_size=35")
    page.get_by_role("button", name="Lưu cách xếp lớp này").click()
    page.get_by_role("checkbox", name=world.student.full_name).check()
    page.get_by_label("Chuyển các em đã đánh dấu sang").select_option("Toán 2")
    assert_usable(page)
    page.get_by_role("button", name="Chuyển", exact=True).click()
    page.get_by_role("link", name="Toán 2").click()
    expect(page.get_by_role("link", name=world.student.full_name)).to_be_visible()

    page.set_viewport_size(DESKTOP)
    page.goto("/overview/release/")
    page.get_by_label("Tất cả các lớp").check()
    assert_usable(page)
    page.get_by_role("button", name="Công bố dự báo").click()
    expect(page.get_by_role("status").first).to_contain_text("Đã công bố dự báo")
    page.get_by_role("link", name=world.student.full_name).click()  # held back for a talk
    page.get_by_role("button", name="Công bố cho em này").click()
    expect(page.get_by_role("button", name="Công bố cho em này")).to_have_count(0)

    phone = open_page(live_server.url, world.student_user, PHONE)
    phone.goto("/")
    expect(phone.get_by_role("heading", name="Điểm xét tốt nghiệp")).to_be_visible()
    assert_usable(phone)


def test_a_new_admin_is_led_to_the_upload_page(world, live_server, open_page):
    page = open_page(live_server.url, world.other_admin, PHONE)
    page.goto("/")
    assert_usable(page)
    page.get_by_role("link", name="Tải bảng điểm lên").click()
    expect(page.locator("input[type=file]")).to_be_attached()
