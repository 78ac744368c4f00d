"""Real servers and workers, on PostgreSQL if the suite runs on it."""

import os
import shutil
import signal

import pytest
from filelock import FileLock

from tests.accounts.helpers import PASSWORD
from tests.operations.add_fixture import seed
from tests.processes import Installation, wait_until
from tests.visitor import Visitor

POSTGRES = os.environ.get("TEST_DATABASE_URL")
FAR_FUTURE = "2999-01-01 00:00:00"
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals or permissions")


class School(Installation):
    """An installation that holds the invented school, with its forecasts made."""

    def visit(self, username):
        return Visitor(self.address).sign_in(username, PASSWORD)

    def close_gate(self, name):
        (self.data / f"{name}.closed").touch()

    def wait_at_gate(self, name):
        wait_until((self.data / f"{name}.held").exists)

    def open_gate(self, name):
        (self.data / f"{name}.held").unlink()

    def freeze(self, process):
        """Holding the write lock meanwhile, so that the process is not caught with it, renewing its
        lease.
        """
        with self.database() as database:
            database.execute("UPDATE jobs_job SET percent = percent")
            process.send_signal(signal.SIGSTOP)
            os.waitpid(process.pid, os.WUNTRACED)

    def wait_for_jobs(self):
        wait_until(
            lambda: (
                not self.value("SELECT COUNT(*) FROM jobs_job WHERE state IN ('queued', 'running')")
            )
        )
        assert self.sql("SELECT kind, message FROM jobs_job WHERE state = 'failed'") == [], (
            self.console()
        )

    def wait_for_workers(self, count):
        wait_until(lambda: self.value("SELECT COUNT(*) FROM jobs_worker") >= count)

    def retrainings(self):
        """The state and attempts of each since the test began."""
        return self.sql(
            "SELECT state, attempts FROM jobs_job WHERE kind = 'retrain' AND created_at < "
            f"'{FAR_FUTURE}' ORDER BY id"
        )

    def forecasts(self):
        return self.sql("SELECT student_id, content FROM scores_forecast ORDER BY student_id")

    def count_marks(self):
        return self.value("SELECT COUNT(*) FROM students_marks")

    @property
    def student(self):
        return self.value("SELECT student_id FROM students_user WHERE username = 'student'")


def fill(installation):
    seed(installation)
    installation.sql("UPDATE jobs_job SET kind = 'earlier' WHERE kind <> 'retrain'")
    # This sets the seed's retraining apart, and counts as today's, so that the daily one does
    # not join in.
    installation.sql(f"UPDATE jobs_job SET created_at = '{FAR_FUTURE}'")


@pytest.fixture(scope="session")
def original(tmp_path_factory, worker_id):
    """What each test copies. On SQLite, the first of pytest's workers makes it for them all."""
    if POSTGRES or worker_id == "master":
        # As new as its database: a module that imports this fixture sets it up a second time.
        folder = tmp_path_factory.mktemp("original")
    else:
        folder = tmp_path_factory.getbasetemp().parent / "original"
    with Installation(folder) as installation:
        if POSTGRES:
            installation.use_postgres(POSTGRES)
        with FileLock(folder / "lock"):
            if not installation.data.exists():
                fill(installation)
        yield installation


@pytest.fixture
def school(original, tmp_path):
    with School(
        tmp_path, DJANGO_SETTINGS_MODULE=f"{__package__}.gates", SITU_JOB_LEASE_SECONDS="4"
    ) as installation:
        shutil.copytree(original.data, installation.data)
        if POSTGRES:
            installation.use_postgres(POSTGRES, copy_of=original)
        yield installation
