"""A restore that was asked for on the page, and is done by a job.

It differs from other jobs in two ways. It locks the table of jobs, so its progress goes into a
file. And it replaces its own row and may end every session, so its page goes by a secret token,
and a finished row with that token is added in the restore's own transaction.
"""

import json
import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from django.db.models import Q
from django.utils import timezone

from students.core.jobs import queue
from students.core.jobs.models import Job
from students.core.jobs.runner import Work
from students.core.messages import InputError, Message, gettext_noop
from students.models import School, User
from students.operations.apps import RESTORE
from students.operations.backups import restoring, storage
from students.operations.backups.archive import Archive

STARTS_WITHIN = timedelta(minutes=30)
GONE = gettext_noop("That file is no longer kept here. Choose another, or upload it again.")
NOT_RESUMED = gettext_noop(
    "The restore was interrupted or could not start in time, so nothing was changed. "
    "Start it again if you still want it."
)


def start(school: School, admin: User, kept: storage.KeptBackup, asked_at: datetime) -> Job:
    """A second click gets the first one's job, even if it had to wait for that to end."""
    payload = {
        "school": school.pk,
        "name": kept.path.name,
        # Its page says which backup it is, since an admin who chose another is sent there too.
        "made_at": f"{Archive(kept.path).made_at:%d/%m/%Y %H:%M}",
        "token": secrets.token_hex(16),
    }
    with queue.locked(school):
        if job := under_way(school, asked_at):
            return job
        return queue.enqueue(school, RESTORE, payload, admin)


def under_way(school: School, at: datetime) -> Job | None:
    jobs = Job.objects.filter(Q(finished_at=None) | Q(finished_at__gt=at))
    return jobs.last_of(RESTORE, payload__school=school.pk)


def with_progress(token: str) -> Job | None:
    job = Job.objects.last_of(RESTORE, payload__token=token)
    if job and not job.finished:
        with suppress(OSError, ValueError):  # not written yet, or just being written
            progress = json.loads(_progress_file(job).read_text())
            job.percent, job.message = progress["percent"], progress["message"]
    return job


def run(work: Work) -> None:
    job = work.job
    # People may have worked on since, and would not expect their work to vanish.
    if job.attempts > 1 or job.created_at < timezone.now() - STARTS_WITHIN:
        raise InputError(NOT_RESUMED)
    kept = storage.named(job.payload["name"])
    if kept is None or not kept.path.exists():
        raise InputError(GONE)
    try:
        restoring.restore(
            Archive(kept.path),
            restoring.scope_of(job.school),
            by=job.user.username if job.user else "",
            report=partial(_write_progress, job),
            before_commit=partial(_add_finished_row, job),
        )
    finally:
        kept.discard_if_uploaded()
        with suppress(OSError):  # on Windows, while its page reads it
            _progress_file(job).unlink()


def _add_finished_row(job: Job, notes: list[Message]) -> None:
    """Of no school, since the backup may number its school differently."""
    admin = job.user
    same_login = admin and User.objects.filter(username=admin.username, password=admin.password)
    Job.objects.create(
        kind=RESTORE,
        payload=job.payload,
        state=Job.State.DONE,
        percent=100,
        result={"same_password": bool(same_login), "notes": [note.to_json() for note in notes]},
        finished_at=timezone.now(),
    )


def _write_progress(job: Job, percent: float, step: str) -> None:
    progress = {"percent": int(percent), "message": Message(step).to_json()}
    with suppress(OSError):  # the restore matters more than its progress bar
        _progress_file(job).write_text(json.dumps(progress))


def _progress_file(job: Job) -> Path:
    return storage.temporary_path(f"progress-{job.pk}")
