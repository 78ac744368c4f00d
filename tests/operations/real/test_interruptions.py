"""A set-up, an upgrade or a restore that is killed at the worst moment."""

import re
import shutil
import sys

import pytest

from tests.accounts.helpers import PASSWORD
from tests.operations.add_fixture import FIXTURES
from tests.operations.real.conftest import POSTGRES, School, posix_only
from tests.processes import kill
from tests.visitor import Visitor


@pytest.fixture
def empty(tmp_path):
    with School(tmp_path, DJANGO_SETTINGS_MODULE=f"{__package__}.gates") as installation:
        installation.data.mkdir()
        if POSTGRES:
            installation.use_postgres(POSTGRES)
        yield installation


def stop_at(installation, gate, *command):
    installation.close_gate(gate)
    process = installation.spawn(sys.executable, "manage.py", *command)
    installation.wait_at_gate(gate)
    return process


def kill_a_start_before_it_records(installation, migration):
    kill(stop_at(installation, f"record-{migration}", "serve", "--port", 0, "--no-browser"))


def test_a_first_start_recovers_from_a_kill_before_a_migration_is_recorded(empty):
    kill_a_start_before_it_records(empty, "students.0001_initial")
    with pytest.raises(Exception, match="students_school"):
        empty.sql("SELECT * FROM students_school")
    empty.manage("migrate", "students", "0001", "--skip-checks")

    # The same kill left earlier versions with the tables but no record of them.
    empty.sql("DELETE FROM django_migrations WHERE app = 'students'")
    empty.serve()
    [link] = re.findall(r"/setup/\S+", empty.console())
    visitor = Visitor(empty.address)
    account = {"full_name": "Hà", "username": "ha", "password": PASSWORD}
    visitor.submit(visitor.get(link), school_name="THPT", password_again=PASSWORD, **account)
    # On loopback, no second factor stands in the way.
    assert visitor.get("/settings/").path == "/settings/"


@posix_only
def test_a_new_installation_is_readable_by_its_owner_alone_from_its_first_table(empty):
    empty.data.chmod(0o755)
    empty.env["DATABASE_URL"] = ""
    kill_a_start_before_it_records(empty, "students.0001_initial")
    private = [empty.data, empty.data / "secret_key", *empty.data.glob("situ.sqlite3*")]
    assert [path.stat().st_mode & 0o077 for path in private] == [0] * 5


def test_a_killed_upgrade_leaves_no_half_step_and_finishes_the_next_time(school):
    marks = school.count_marks()
    school.manage("migrate", "rights", "0001", "--skip-checks")
    kill_a_start_before_it_records(school, "rights.0002_traces")
    with pytest.raises(Exception, match="rights_trace"):
        school.sql("SELECT * FROM rights_trace")
    school.serve()
    assert school.visit("counselor").get("/overview/release/").status == 200
    assert school.count_marks() == marks


def test_the_working_copies_of_a_killed_restore_are_deleted_but_not_those_of_a_running_one(school):
    def erase(student):
        name = school.value(f"SELECT full_name FROM students_student WHERE id = {student}")
        school.visit("admin").post(f"/students/{student}/rights/erase/", typed=name)

    server = school.serve()
    restore = stop_at(school, "converted", "restore", FIXTURES / "0.2.0.zip")
    erase(1)
    assert list(school.data.glob("restoring-*/converted.zip"))
    kill(restore)
    [copies] = school.data.glob("restoring-*/")
    spare = shutil.copytree(copies, school.folder / "spare")
    erase(2)
    assert not list(school.data.glob("restoring-*"))

    kill(server)
    spare.rename(copies)  # as the killed restore left them
    school.serve()
    assert not list(school.data.glob("restoring-*"))
