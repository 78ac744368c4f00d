"""The zip named by WINDOWS_ZIP, run under Wine. Only .ci/check-windows collects this file."""

import os
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing, suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import pytest
from django.core.files.base import ContentFile
from pypdf import PdfReader

from predictions.demo.invented import invent_cohort
from tests.accounts.helpers import PASSWORD
from tests.operations.add_fixture import FIXTURES
from tests.operations.invented_school import CURRENT, PAST, SO_FAR, grade_files, next_term
from tests.processes import ROOT, wait_until
from tests.visitor import Visitor
from tests.windows.wine import PC

ZIP = os.environ["WINDOWS_ZIP"]
SCHOOL = "THPT Lê Quý Đôn"
PASSPHRASE = "hoa phượng đỏ cuối sân trường"


@pytest.fixture(scope="module")
def pc(tmp_path_factory):
    with PC(tmp_path_factory.mktemp("pc", numbered=False)) as pc:
        pc.install_windows()
        yield pc


@pytest.fixture(scope="module")
def unzipped(pc):
    return pc.unzip(ZIP, "Tải về (1)")


def database_files(pc):
    """None if the server wrote while they were read."""
    database = pc.home / "AppData/Local/situ/situ.sqlite3"
    journal = database.with_name("situ.sqlite3-wal")
    with suppress(FileNotFoundError):
        first, second = (
            {path.name: path.read_bytes() for path in (database, journal)} for _ in range(2)
        )
        if first == second:
            return first
    return None


def rows(pc, query):
    """Read from a copy, so that no lock has to hold between Linux and Wine."""
    with TemporaryDirectory() as copy:
        for name, content in wait_until(lambda: database_files(pc)).items():
            Path(copy, name).write_bytes(content)
        with closing(sqlite3.connect(Path(copy, "situ.sqlite3"))) as database:
            return database.execute(query).fetchall()


def wait_for_jobs(pc):
    wait_until(
        lambda: not rows(pc, "SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running')"),
        seconds=300,
    )
    failed = (
        "SELECT kind, message FROM jobs_job WHERE state = 'failed' AND message NOT LIKE '%stopped "
        "by a restore%'"
    )
    assert rows(pc, failed) == [], pc.console()


def count_marks(pc):
    return rows(pc, "SELECT COUNT(*) FROM students_marks")[0][0]


def origin(address):
    return f"http://{urlsplit(address).netloc}"


def set_up_school(link):
    visitor = Visitor(origin(link))
    account = {
        "full_name": "Hà",
        "username": "ha",
        "password": PASSWORD,
        "password_again": PASSWORD,
    }
    visitor.submit(visitor.get(urlsplit(link).path), school_name=SCHOOL, **account)


def sign_in(address, username="ha"):
    return Visitor(origin(address)).sign_in(username, PASSWORD)


def upload_and_retrain(pc, admin):
    for files in (
        grade_files(invent_cohort(2026, PAST)),
        grade_files(invent_cohort(2027, CURRENT), SO_FAR),
    ):
        admin.commit(admin.upload(files))
    admin.post("/model/retrain/")
    wait_for_jobs(pc)
    assert "MAE" in admin.get("/model/").text
    assert len(rows(pc, "SELECT DISTINCT student_id FROM scores_forecast")) == CURRENT


def read_a_forecast(pc, admin):
    student, name = rows(pc, "SELECT id, full_name FROM students_student WHERE exam_year = 2027")[0]
    page = admin.get(f"/students/{student}/").text
    assert name in page
    assert "A00" in page
    pdf = PdfReader(BytesIO(admin.get(f"/students/{student}/report/").content))
    assert name in pdf.pages[0].extract_text()


def add_a_term(pc, admin):
    before = count_marks(pc)
    admin.commit(admin.upload([next_term()]))
    assert count_marks(pc) == before + CURRENT


def go_back_by_command(pc, admin, starter):
    marks, backup = count_marks(pc), pc.windows_path(pc.home / "Bản sao lưu.zip")
    made = pc.run(starter, "backup", backup)
    assert made.returncode == 0, made.stdout
    add_a_term(pc, admin)
    restored = pc.run(starter, "restore", backup)
    assert restored.returncode == 0, restored.stdout
    wait_for_jobs(pc)
    assert count_marks(pc) == marks


def restore_on_the_page(pc, admin, content):
    question = admin.post(
        "/settings/backups/restore/", file=ContentFile(content, "sao lưu"), passphrase=PASSPHRASE
    )
    assert "The backup is restored" in admin.restore(question, PASSWORD).text, pc.console()
    wait_for_jobs(pc)


def go_back_on_the_page(pc, admin):
    marks = count_marks(pc)
    backup = admin.back_up(PASSPHRASE)
    add_a_term(pc, admin)
    restore_on_the_page(pc, admin, backup.content)
    assert count_marks(pc) == marks


def test_a_school_from_the_first_double_click_to_a_newer_zip(pc, unzipped):
    link = pc.double_click(unzipped / "SiTu.bat")
    assert "/setup/" in link
    set_up_school(link)
    admin = sign_in(link)
    upload_and_retrain(pc, admin)
    read_a_forecast(pc, admin)
    go_back_by_command(pc, admin, unzipped / "SiTu.bat")
    go_back_on_the_page(pc, sign_in(link))
    assert "Traceback" not in pc.console()

    pc.switch_off()  # as abrupt as closing the window
    address = pc.double_click(pc.unzip(ZIP, "Bản mới") / "SiTu.bat")
    admin = sign_in(address)
    assert SCHOOL in admin.get("/settings/").text
    read_a_forecast(pc, admin)

    # Migrated by a second process.
    restore_on_the_page(pc, admin, (FIXTURES / "0.1.0.zip").read_bytes())
    assert "A00" in sign_in(address, "student").get("/").text
    assert "Traceback" not in pc.console()


def test_the_zip_ignores_another_python_on_the_pc(pc, unzipped):
    done = pc.run(
        unzipped / "SiTu.bat", "check", PYTHONHOME=r"C:\Python27", PYTHONPATH=r"C:\Python27\Lib"
    )
    assert done.returncode == 0, done.stdout


def test_a_failed_command_fails_the_starter(pc, unzipped):
    done = pc.run(unzipped / "SiTu.bat", "restore", "missing.zip")
    assert done.returncode == 1
    assert "Nothing was restored" in done.stdout


@pytest.mark.parametrize("name", ["SiTu.bat", "SiTu-demo.bat"])
def test_a_starter_opened_inside_the_zip_says_to_unzip(pc, unzipped, name):
    alone = pc.home / f"Temp {name}" / name  # Explorer copies out only the file that was clicked
    alone.parent.mkdir()
    shutil.copy(unzipped / name, alone)
    assert "Unzip first" in pc.run(alone).stdout


def test_a_checkouts_starter_finds_python_or_says_that_there_is_none(pc, unzipped):
    checkout = pc.home / "Mã nguồn"
    checkout.mkdir()
    for name in ("SiTu.bat", "start.py"):
        shutil.copy(ROOT / name, checkout)
    assert "has no Python" in pc.run(checkout / "SiTu.bat", "--help").stdout
    with_python = pc.run(
        checkout / "SiTu.bat", "--help", WINEPATH=pc.windows_path(unzipped / "python")
    )
    assert "start.py demo" in with_python.stdout


def test_every_listed_licence_is_in_the_zip(unzipped):
    listed = re.findall(
        r"^ +(app/.+)$", (unzipped / "licences/INDEX.txt").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert any("numpy" in path for path in listed)
    assert [path for path in listed if not (unzipped / path).is_file()] == []
    assert (unzipped / "licences/python/LICENSE").is_file()
    assert (unzipped / "licences/vc14_runtime/LICENSE.TXT").is_file()


def test_paths_leave_room_for_the_users_folder():
    """Windows stops at 260 characters, and Wine does not."""
    with zipfile.ZipFile(ZIP) as archive:
        assert max(map(len, archive.namelist())) <= 150
