"""Housekeeping: the check that runs each minute, and the backup and tidying jobs."""

from axes.models import AccessAttempt
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from students.core import audit
from students.core.jobs import queue, schedule, threads
from students.core.jobs.runner import Work
from students.core.messages import Message, gettext_noop
from students.models import School
from students.operations import disk_space
from students.operations.apps import DAILY_BACKUP, TIDYING
from students.operations.backups import restoring, storage, working_copies


def start() -> None:
    threads.repeat(do_due, every=60, first_after=10)


def do_due() -> None:
    working_copies.clear_abandoned()
    storage.clear_leftovers()
    disk_space.fill()
    if School.objects.exists():
        # First, so that it does not wait for every school's retraining.
        schedule.queue_once_a_day(DAILY_BACKUP)
        schedule.queue_daily_jobs()
        schedule.queue_once_a_day(TIDYING)


def back_up_daily(work: Work) -> None:
    """A restore forgets today's job. A second file for the day would push out an older day's."""
    for kept in storage.listing():
        if kept.reason == storage.BackupReason.DAILY and kept.made_at >= schedule.start_of_day():
            return
    storage.keep(storage.BackupReason.DAILY, report=work.report_from_snapshot)


def back_up_on_request(work: Work) -> None:
    school = work.job.school
    scope = restoring.scope_of(school)
    path = storage.keep(storage.BackupReason.MANUAL, scope, work.report_from_snapshot)
    work.result["name"] = path.name
    audit.record(school, work.job.user, audit.Action.BACKUP, Message(gettext_noop("Made a backup")))


def tidy(work: Work) -> None:
    call_command("clearsessions")
    queue.prune()
    expired = timezone.now() - settings.AXES_COOLOFF_TIME
    AccessAttempt.objects.filter(attempt_time__lt=expired).delete()
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            # SQLite's log may still hold pages with erased records.
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
