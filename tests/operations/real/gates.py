"""Holds a real process still at a chosen point of the real code, so that a test can kill it just
there.

Processes get this by using this module as their settings. A gate is a file, and it stops one passer
only.
"""

import time
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from django.apps import AppConfig

from config.settings import *  # noqa: F403
from config.settings import DATA_DIR, INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.Gates"]


def pass_gate(name):
    try:
        held = Path(DATA_DIR / f"{name}.closed").rename(DATA_DIR / f"{name}.held")
    except FileNotFoundError:
        return
    while held.exists():
        time.sleep(0.05)


class Gates(AppConfig):
    """`<kind>-computed` comes before a job's transaction, and `<kind>-written` just before its
    commit.
    """

    name = __package__

    def ready(self):
        from students.core.jobs import queue
        from students.core.jobs.runner import Work

        publishing = Work.publishing

        @contextmanager
        def gated(work):
            pass_gate(f"{work.job.kind}-computed")
            with publishing(work):
                yield
                pass_gate(f"{work.job.kind}-written")

        Work.publishing = gated
        _gate_the_record_of_a_migration()
        _gate_a_conversion()
        queue.WAKE_AGAIN_AFTER = timedelta(seconds=3)  # so that a lost message costs a short wait


def _gate_the_record_of_a_migration():
    """`record-<app>.<name>` comes between a migration's changes and its record."""
    from django.db.migrations.recorder import MigrationRecorder

    record = MigrationRecorder.record_applied

    def gated(recorder, app, name):
        pass_gate(f"record-{app}.{name}")
        record(recorder, app, name)

    MigrationRecorder.record_applied = gated


def _gate_a_conversion():
    """`converted` comes while an older backup's working copies exist."""
    from students.operations.backups import restoring

    convert = restoring._convert

    def gated(*arguments):
        converted = convert(*arguments)
        pass_gate("converted")
        return converted

    restoring._convert = gated
