"""Putting jobs in the queue, and making sure that none is forgotten."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import ManyToOneRel, Max, Q, QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.module_loading import import_string

from students.core.jobs.models import Job
from students.core.messages import Message, gettext_noop
from students.models import School, User
from students.signals import taking_turns

RUN_JOB = "run_job"  # the name of the Celery task
MAX_ATTEMPTS = 3
FINISHED_KEPT_FOR = timedelta(days=30)
WAKE_AGAIN_AFTER = timedelta(seconds=15)
GAVE_UP = Message(
    gettext_noop("The work was interrupted several times. Nothing was changed; please try again.")
)

Payload = dict[str, Any]
Fold = Callable[[Payload, Payload], Payload]

log = logging.getLogger(__name__)
embedded_worker = threading.Event()  # set while this process has a worker of its own
_broker_down = threading.Event()
swept = Signal()  # sent after each sweep, for other periodic work


def enqueue(
    school: School | None,
    kind: str,
    payload: Payload | None = None,
    user: User | None = None,
    fold: Fold | None = None,
) -> Job:
    """Queue a job for the workers. With no school, it is the whole installation's."""
    job = add(school, kind, payload, user, fold)
    if not job.woken_at and job.not_before <= timezone.now():
        transaction.on_commit(lambda: wake(Job.objects.filter(pk=job.pk)), robust=True)
    return job


def add(
    school: School | None,
    kind: str,
    payload: Payload | None = None,
    user: User | None = None,
    fold: Fold | None = None,
) -> Job:
    """Wakes no worker. An equal job that still waits is reused, so a burst makes one run.

    With `fold`, any waiting job of the kind is reused, and given the payload that `fold` makes of
    the two.
    """
    payload = payload or {}
    with locked(school):
        waiting = Job.objects.select_for_update().filter(
            school=school, kind=kind, state=Job.State.QUEUED
        )
        if not fold:
            waiting = waiting.filter(payload=payload)
        job = waiting.order_by("pk").last()
        if job is None:
            school_id = school.pk if school else None
            return Job.objects.create(school_id=school_id, kind=kind, payload=payload, user=user)
        folded = fold(job.payload, payload) if fold else job.payload
        if user or folded != job.payload:
            job.payload = folded
            job.user_id = user.pk if user else job.user_id
            job.save(update_fields=["payload", "user"])
    return job


@contextmanager
def locked(school: School | None) -> Iterator[None]:
    """A transaction in which no one else adds or claims a job of this school, or of no school."""
    with taking_turns(school) if school else transaction.atomic():
        if school is None and connection.vendor == "postgresql":  # SQLite has one writer anyway
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(hashtext('jobs of no school'))")
        yield


def due(jobs: QuerySet[Job]) -> QuerySet[Job]:
    return jobs.filter(state=Job.State.QUEUED, not_before__lte=timezone.now()).order_by("pk")


def put_off(jobs: QuerySet[Job], delay: timedelta) -> None:
    """Those that still wait are left to the first sweep after the delay."""
    jobs.filter(state=Job.State.QUEUED).update(not_before=timezone.now() + delay, woken_at=None)


def wake(jobs: QuerySet[Job]) -> None:
    """Tell the workers about those of these jobs that are due.

    The sweep makes up for a lost message.
    """
    if not (settings.REDIS_URL or embedded_worker.is_set()):
        return
    pks = list(due(jobs).values_list("pk", flat=True))
    if pks and _send(pks):
        Job.objects.filter(pk__in=pks).update(woken_at=timezone.now())


def celery_app() -> Any:
    return import_string(settings.JOB_CELERY_APPLICATION)


def _send(pks: list[int]) -> bool:
    from kombu.exceptions import OperationalError  # slow to import, and most commands never need it

    try:
        for pk in pks:
            celery_app().send_task(RUN_JOB, [pk], retry=False, ignore_result=True)
    except OperationalError:
        if not _broker_down.is_set():  # once for each outage, not at every sweep
            log.warning("The message broker is unreachable; queued jobs will wait for it.")
        _broker_down.set()
        return False
    _broker_down.clear()
    return True


def sweep() -> None:
    """Requeue the jobs of dead workers, and wake whatever is waiting."""
    now = timezone.now()
    lapsed = Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=now)
    if lapsed.exists():  # reading first keeps an idle sweep from taking SQLite's write lock
        hopeless = lapsed.filter(attempts__gte=MAX_ATTEMPTS)
        hopeless.update(state=Job.State.FAILED, message=GAVE_UP.to_json(), finished_at=now)
        lapsed.update(state=Job.State.QUEUED, percent=0, message=None, woken_at=None)
    wake(Job.objects.filter(Q(woken_at=None) | Q(woken_at__lt=now - WAKE_AGAIN_AFTER)))
    swept.send_robust(Job)


def prune() -> None:
    """Delete old finished jobs, except those that a page may still show.

    Those are each user's last of a kind, and any that another row points at.
    """
    finished = Job.objects.filter(state__in=[Job.State.DONE, Job.State.FAILED])
    latest = finished.values("school", "kind", "user").annotate(last=Max("pk")).values("last")
    old = finished.filter(finished_at__lt=timezone.now() - FINISHED_KEPT_FOR).exclude(pk__in=latest)
    for relation in Job._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            key = relation.field
            pointing = key.model._base_manager.exclude(**{key.name: None})
            old = old.exclude(pk__in=pointing.values(key.name))
    old.delete()
