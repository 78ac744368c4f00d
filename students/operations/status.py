"""Is everything running? For a monitor, and for a person."""

import shutil
from datetime import datetime, timedelta

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_safe

from students.access import Request, allow, public
from students.jobs import queue, runner
from students.jobs.models import Job, Worker
from students.models import Role
from students.operations.backups import shelf

BACKUP_IS_OLD_AFTER = timedelta(days=2)
LITTLE_SPACE = 10**9
RECENT_JOBS = 15


@public
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """Pages work without a worker, so only the database decides the status code."""
    try:
        return JsonResponse({"status": "ok", "worker": Worker.alive().exists()})
    except DatabaseError:
        return JsonResponse({"status": "database unavailable"}, status=503)


@allow(Role.ADMIN, Role.OPERATOR)
@require_GET
def status(request: Request) -> HttpResponse:
    jobs = Job.objects.all() if request.user.role == Role.OPERATOR else request.school.jobs.all()
    counts = {state: Count("pk", filter=Q(state=state)) for state in ("queued", "running")}
    recent = jobs.select_related("school").defer("payload", "result").order_by("-pk")[:RECENT_JOBS]
    last_backup = shelf.last_backup_at()
    free_space = shutil.disk_usage(settings.DATA_DIR).free
    context = {
        "workers": Worker.alive().count(),
        "queue": jobs.unfinished().aggregate(**counts),
        "stuck": bool(settings.REDIS_URL)
        and queue.due(jobs).filter(woken_at=None, not_before__lt=_long_ago()).exists(),
        "jobs": [(runner.title_of(job.kind), job) for job in recent],
        "last_backup": last_backup,
        "backup_is_old": not last_backup or last_backup < timezone.now() - BACKUP_IS_OLD_AFTER,
        "free_space": free_space,
        "little_space": free_space < LITTLE_SPACE,
        "database": connection.display_name,
        "uses_redis": bool(settings.REDIS_URL),
        "public_url": settings.PUBLIC_URL,
    }
    return render(request, "operations/status.html", context)


def _long_ago() -> datetime:
    """A due job that no sweep has managed to announce since then means that Redis is down."""
    return timezone.now() - queue.WAKE_AGAIN_AFTER
