from playwright.sync_api import expect

from tests.browser.conftest import PHONE, assert_usable
from tests.catalogue.rows import PUBLISHED, csv_of


def test_a_counselor_imports_a_notice_and_a_student_finds_it_on_a_phone(
    live_server, world, open_page
):
    page = open_page(live_server.url, world.counselor)
    page.goto("/universities/data/")
    notice = csv_of(PUBLISHED, "7220201|Ngôn ngữ Anh|D01|26,75|")
    page.set_input_files(
        "input[type=file]", {"name": "thong-bao.csv", "mimeType": "text/csv", "buffer": notice}
    )
    expect(page.get_by_role("alert")).to_contain_text("Chưa rõ của trường nào")
    page.fill("[name=university]", "Trường Đại học Sông Mây")
    page.fill("[name=year]", "2026")
    page.press("[name=year]", "Enter")
    expect(page.get_by_role("cell", name="26,75")).to_be_visible()
    assert_usable(page)
    page.get_by_role("button", name="Lưu dữ liệu").click()
    expect(page.get_by_role("link", name="Tất cả các trường")).to_be_visible()

    phone = open_page(live_server.url, world.student_user, PHONE)
    phone.goto("/universities/")
    phone.fill("[name=q]", "ngon ngu anh song may")
    phone.press("[name=q]", "Enter")
    phone.get_by_role("link", name="Ngôn ngữ Anh", exact=True).click()
    expect(phone.locator(".cutoff")).to_contain_text("26,75/30")
    assert_usable(phone)
