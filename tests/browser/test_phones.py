"""From the admin's computer to a student's phone, through Caddy on loopback as the tunnel."""

import sys

import pytest
from playwright.sync_api import expect

from students.core.qr import qr_code
from tests.accounts.helpers import PASSWORD
from tests.browser.conftest import PHONE, assert_usable
from tests.operations.real.conftest import original, school  # noqa: F401
from tests.processes import free_port, is_listening, program, wait_until

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="elsewhere Caddy keeps its files outside the test's folder"
)

CADDYFILE = """{{
    admin off
    skip_install_trust
    auto_https disable_redirects
}}
{address} {{
    bind 127.0.0.1
    tls internal
    reverse_proxy 127.0.0.1:{upstream}
}}
"""


def start_tunnel(site):
    """Gives its address. Chromium takes any name under .localhost for loopback."""
    port = free_port()
    address = f"https://truong.localhost:{port}"
    config = site.folder / "Caddyfile"
    upstream = site.env["SITU_TUNNEL_PORT"]
    config.write_text(CADDYFILE.format(address=address, upstream=upstream))
    site.env |= dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(site.folder))
    site.spawn(program("caddy"), "run", "--config", config)
    wait_until(lambda: "certificate obtained successfully" in site.console() and is_listening(port))
    return address


def sign_in(page, username, password):
    page.fill("[name=username]", username)
    page.fill("[name=password]", password)
    page.click("button.primary")


def test_a_student_goes_from_a_slip_through_the_tunnel_to_a_saved_wish(
    school,  # noqa: F811
    chromium,
    open_page,
):
    school.sql("DELETE FROM admissions_wish")
    school.serve()
    address = start_tunnel(school)
    computer = open_page(school.address)
    computer.goto("/settings/phones/")
    sign_in(computer, "admin", PASSWORD)
    computer.fill("[name=address]", address)
    assert_usable(computer)
    computer.fill("[name=current]", PASSWORD)
    computer.click("main button.primary")
    link = computer.inner_text("[data-link]")

    # The test's certificate authority is Caddy's own.
    with chromium.new_context(viewport=PHONE, ignore_https_errors=True) as context:
        phone = context.new_page()
        phone.set_default_timeout(90_000)
        assert phone.goto(address).status == 503
        phone.goto(link)
        phone.get_by_role("button", name="Cho điện thoại vào").click()
        computer.get_by_role("button", name="Tắt truy cập từ điện thoại").wait_for()
        assert_usable(computer)

        computer.goto("/logins/")
        computer.locator("[data-check-all]").first.check()
        computer.click("main button.primary")
        slip = computer.locator(".slip").first
        on_the_slip = slip.locator("[data-address]").inner_text()
        drawn = computer.locator("#address-qr path").last.get_attribute("d")
        assert f'd="{drawn}"' in qr_code(on_the_slip)
        username = slip.locator("[data-username]").inner_text()

        phone.goto(on_the_slip)
        sign_in(phone, "admin", PASSWORD)
        expect(phone.get_by_text("cần đăng nhập hai bước")).to_be_visible()
        sign_in(phone, username, slip.locator("[data-password]").inner_text())
        phone.fill("[name=password]", PASSWORD)
        phone.fill("[name=password_again]", PASSWORD)
        phone.click("main button.primary")
        student = school.value(
            f"SELECT student_id FROM students_user WHERE username = '{username}'"
        )
        phone.wait_for_url(f"{address}/students/{student}/")
        phone.goto(f"{address}/students/{student}/majors/")
        phone.locator("button[name=add]:visible").first.click()
        wait_until(lambda: school.sql("SELECT student_id FROM admissions_wish") == [(student,)])
        assert all(cookie["secure"] for cookie in context.cookies())
        phone.wait_for_load_state("networkidle")

        computer.goto("/settings/phones/")
        computer.get_by_role("button", name="Tắt truy cập từ điện thoại").click()
        computer.get_by_text("Đang tắt").wait_for()
        assert phone.reload().status == 503
