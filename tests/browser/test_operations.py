import base64
import time

import pytest
from django_otp.oath import hotp

from students.models import Student
from tests.accounts.helpers import PASSWORD, with_password
from tests.browser.conftest import PHONE, assert_usable
from tests.conftest import run_jobs
from tests.operations.carrying import PASSPHRASE

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_teacher_turns_on_two_step_sign_in_and_gets_in_with_a_recovery_code(
    world, live_server, open_page
):
    page = open_page(live_server.url, with_password(world.teacher), PHONE)
    page.goto("/password/")
    page.get_by_role("link", name="Bật đăng nhập hai bước").click()
    key = base64.b32decode(page.inner_text("code").replace(" ", ""))
    assert_usable(page)
    page.fill("[name=current]", PASSWORD)
    page.fill("[name=code]", f"{hotp(key, int(time.time()) // 30):06}")
    page.click("main button.primary")
    recovery_code = page.inner_text("li code")

    page = open_page(live_server.url, viewport=PHONE)
    page.goto("/logins/")
    page.fill("[name=username]", "teacher")
    page.fill("[name=password]", PASSWORD)
    page.click("button.primary")
    page.fill("[name=code]", recovery_code)
    assert_usable(page)
    page.click("button.primary")
    page.wait_for_url(f"{live_server.url}/logins/")


def test_an_admin_downloads_a_backup_and_restores_it(
    world, live_server, open_page, settings, tmp_path
):
    settings.BACKUP_DIR = tmp_path / "backups"
    page = open_page(live_server.url, with_password(world.admin), PHONE)
    page.goto("/settings/backups/")
    page.get_by_role("button", name="Sao lưu và tải về").click()
    page.locator("progress").wait_for()
    run_jobs()
    page.fill("[name=passphrase]", PASSPHRASE)
    page.fill("[name=passphrase_again]", PASSPHRASE)
    with page.expect_download() as download:
        page.click("main button.primary")
    download.value.save_as(tmp_path / "backup.situ")
    world.classmate.delete()
    for path in ("audit/", "backups/"):
        page.goto(f"/settings/{path}")
        assert_usable(page)
    page.goto("/settings/backups/restore/")
    page.set_input_files("[name=file]", tmp_path / "backup.situ")
    assert "backup.situ" in page.inner_text(".drop")
    page.fill("[name=passphrase]", PASSPHRASE)
    page.click("main button.primary")
    page.get_by_role("cell", name="THPT Một").first.wait_for()
    assert_usable(page)
    page.fill("[name=current]", PASSWORD)
    page.click("button.danger")
    page.locator("progress").wait_for()
    assert_usable(page)
    run_jobs()
    page.get_by_text("Đã khôi phục xong").wait_for()
    assert Student.objects.count() == 2
