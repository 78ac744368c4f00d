"""Going back to a backup: all of it or none of it, while others keep reading."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from students.core import audit
from students.core.jobs.models import Job
from students.core.messages import InputError, Message, Report, gettext_noop, report_nothing
from students.models import Role, School, User
from students.operations import schema
from students.operations.apps import BACKUP, DAILY_BACKUP, RESTORE
from students.operations.backups import storage, tables, working_copies
from students.operations.backups.archive import DAMAGED, Archive
from students.operations.backups.privacy_requests import LaterRequests
from students.signals import announce_change

INTERRUPTED = Message(
    gettext_noop("This work was stopped by a restore from a backup. Please start it again.")
)
NOT_THIS_SCHOOLS = gettext_noop(
    "Only a backup of this school that was made on this installation can be restored here."
)
_SOURCE_ROOT = Path(__file__).resolve().parents[3]


class Restored(NamedTuple):
    replaced: Path | None  # the backup of what was there
    notes: list[Message]  # what was kept from today, and who came back


def is_one_schools_own() -> bool:
    """Whether one school has the installation to itself, so that its admin manages all of it."""
    return School.objects.count() <= 1 and not User.objects.filter(role=Role.OPERATOR).exists()


def scope_of(school: School) -> int | None:
    """What its admin backs up and restores: the school's id, or None for everything."""
    return None if is_one_schools_own() else school.pk


def check(backup: Archive, school: int | None) -> None:
    """One school of several is restored only from a file that this installation signed.

    Rows keep their ids, also inside JSON, so an edited file could point into another school.
    """
    if school is not None and not (backup.made_here and school in backup.schools):
        raise InputError(NOT_THIS_SCHOOLS)


def restore(
    backup: Archive,
    school: int | None = None,
    by: str = "",
    report: Report = report_nothing,
    before_commit: Callable[[list[Message]], None] | None = None,
) -> Restored:
    """Replace everything, or one school's records, and queue retraining.

    `report` must not write to the database. `before_commit` gets the notes.
    """

    def report_saving(percent: float, step: str) -> None:
        report(5 + 0.25 * percent, gettext_noop("Backing up today's records"))

    def report_loading(percent: float, step: str) -> None:
        report(30 + 0.65 * percent, step)

    check(backup, school)
    report(0, gettext_noop("Reading the backup"))
    current = tables.after(tables.that_matter(schema.shipped()))
    with _fitted(backup, school) as fitted, tables.writing_alone(current):
        versions = dict(School.objects.values_list("pk", "marks_version"))
        replaced = None
        if versions:
            replaced = storage.add(storage.BackupReason.RESTORE, school, report_saving)
        requests = LaterRequests(school)
        with _withdrawn_if_refused(replaced):
            tables.empty(current, school)
            fitted.load(report_loading)
        notes = requests.honour(backup.made_here)
        schools, jobs = School.objects.all(), Job.objects.all()
        if school is None:
            Session.objects.all().delete()
        else:
            schools, jobs = schools.filter(pk=school), jobs.filter(school=school)
        # A backup holds the job that was writing it, which did finish.
        jobs.unfinished().filter(kind__in=[BACKUP, DAILY_BACKUP]).delete()
        jobs.filter(kind=RESTORE).delete()
        for restored in schools:
            _resume(restored, versions.get(restored.pk, 0), _describe(backup, by))
        if before_commit:
            before_commit(notes)
    storage.prune()
    return Restored(replaced, notes)


@contextmanager
def _withdrawn_if_refused(safety_copy: Path | None) -> Iterator[None]:
    """Delete the safety copy of a refused restore, or a few tries would push out the real ones."""
    try:
        yield
    except InputError:
        if safety_copy:
            safety_copy.unlink()
        raise


def _describe(backup: Archive, by: str) -> Message:
    values = {
        "time": f"{backup.made_at:%d/%m/%Y %H:%M}",
        "who": by or Message(gettext_noop("The console")),
    }
    return Message(gettext_noop("Restored the backup of %(time)s (%(who)s)"), values)


def _resume(school: School, replaced_version: int, detail: Message) -> None:
    # Ended and not queued again, so that a worker which is still on one of them cannot publish.
    school.jobs.unfinished().update(
        state=Job.State.FAILED, message=INTERRUPTED.to_json(), finished_at=timezone.now()
    )
    # A version is never used twice, or work based on the replaced marks would pass for current.
    School.objects.filter(pk=school.pk, marks_version__lt=replaced_version).update(
        marks_version=replaced_version
    )
    announce_change(school)
    audit.record(school, None, audit.Action.BACKUP, detail)


@contextmanager
def _fitted(backup: Archive, school: int | None) -> Iterator[Archive]:
    """The backup in today's tables, with only the rows that are wanted."""
    is_current = backup.migrations == tables.that_matter(schema.shipped())
    if is_current and (school is None or not backup.manifest.whole):
        yield backup
        return
    with working_copies.folder() as folder:
        yield _convert(backup, school, folder)


def _convert(backup: Archive, school: int | None, folder: Path) -> Archive:
    """In a process of its own, so that no migration can touch the live database."""
    target = folder / "converted.zip"
    arguments = [str(backup.path.resolve()), str(target)]
    if school is not None:
        arguments.append(str(school))
    own = {
        "SITU_DATA_DIR": str(folder),
        "SECRET_KEY": settings.SECRET_KEY,
        "DATABASE_URL": "",
        "REDIS_URL": "",
    }
    done = subprocess.run(
        [sys.executable, "-m", "students.operations.backups.converting", *arguments],
        cwd=_SOURCE_ROOT,
        env=os.environ | own | {"DJANGO_SETTINGS_MODULE": "config.settings"},
        stdout=subprocess.PIPE,
    )
    if done.returncode:
        raise InputError(Message.from_json(json.loads(done.stdout)) if done.stdout else DAMAGED)
    return Archive(target)
