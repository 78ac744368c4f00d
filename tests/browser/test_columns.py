from playwright.sync_api import expect

from tests.browser.conftest import PHONE, assert_usable
from tests.catalogue.rows import TITLE, csv_of


def test_a_counselor_explains_the_columns_of_a_refused_notice(live_server, world, open_page):
    page = open_page(live_server.url, world.counselor, PHONE)
    page.goto("/universities/data/")
    notice = csv_of(
        TITLE,
        "CTĐT|Tổ hợp|Mức|Chỉ tiêu",
        "Ngôn ngữ Anh|D01|26,75|80",
        "Công nghệ thông tin|A00|24|120",
    )
    page.set_input_files(
        "input[type=file]", {"name": "thong-bao.csv", "mimeType": "text/csv", "buffer": notice}
    )
    expect(page.get_by_role("alert")).to_contain_text("Tên ngành")
    page.locator("a[href$='/columns/']").click()
    page.get_by_label("CTĐT").select_option("programme_name")
    page.get_by_label("Mức").select_option("cutoff_exam")
    assert_usable(page)
    page.locator("main button.primary").click()
    expect(page.get_by_role("cell", name="26,75")).to_be_visible()
