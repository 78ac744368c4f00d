"""A new school's first day, against a real `serve` process."""

import re

import pytest
from playwright.sync_api import expect

from predictions.demo.invented import invent_cohort
from predictions.demo.school import EXAM, SCHOOL_CAREER
from predictions.demo.workbooks import grade_workbook
from tests.browser.conftest import PHONE, assert_usable
from tests.processes import Installation

TERMS = [period for period in SCHOOL_CAREER if period[1].startswith("term")]
expect.set_options(timeout=90_000)


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path) as installation:
        yield installation


def write_workbooks(folder):
    for year, periods in [(2026, [*TERMS, EXAM]), (2027, TERMS[:5])]:
        pupils = invent_cohort(year, 80)
        for period in periods:
            path = folder / f"{year}-{SCHOOL_CAREER.index(period)}.xlsx"
            path.write_bytes(grade_workbook(pupils, period))
            yield path


def fill(page, **values):
    for name, value in values.items():
        page.fill(f"main [name={name}]", value)
    page.click("main button.primary")


def go(page, entry):
    page.locator("#menu").get_by_role("link", name=entry).click()


def test_from_set_up_to_a_student_reading_their_forecast(installation, open_page, tmp_path):
    installation.serve()
    admin = open_page(installation.address)
    admin.goto(re.search(r"http\S+/setup/\S+", installation.console())[0])
    secret = "mực tím sân trường"
    fill(
        admin,
        school_name="THPT Một",
        full_name="Quản trị",
        username="quantri",
        password=secret,
        password_again=secret,
    )

    go(admin, "Bảng điểm")
    admin.set_input_files("input[type=file]", list(write_workbooks(tmp_path)))
    admin.get_by_role("button", name="Lưu dữ liệu").click()
    expect(admin.get_by_role("button", name="Hoàn tác")).to_be_visible()

    go(admin, "Cài đặt")
    admin.get_by_role("link", name="Mô hình dự báo").click()
    admin.get_by_role("button", name="Huấn luyện lại").click()
    expect(admin.locator("progress")).to_be_visible()
    expect(admin.locator("progress")).to_have_count(0)
    expect(admin.locator("main")).to_contain_text("MAE")

    admin.goto("/overview/release/?year=2027")
    admin.check("[data-check-all]")
    fill(admin)
    go(admin, "Tài khoản học sinh")
    admin.check("[name=classes][value='2027/12A1']")
    fill(admin)
    username, password = (
        admin.locator(f"[data-{part}]").first.inner_text() for part in ("username", "password")
    )

    student = open_page(installation.address, viewport=PHONE)
    student.goto("/")
    fill(student, username=username, password=password)
    fill(student, password="hoa phượng đỏ", password_again="hoa phượng đỏ")
    for words in (
        "Khoa học tự nhiên (KHTN)",
        "Khoa học xã hội (KHXH)",
        "A00",
        "Thử sức",
        "Vừa sức",
        "An toàn",
    ):
        expect(student.locator("main")).to_contain_text(words)
    assert_usable(student)
