"""The admin's backups.

Where the installation is shared, they reach their own school's records and nothing else.
"""

from pathlib import Path

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET
from django_htmx.http import HttpResponseClientRefresh

from students.access import Request, allow, polled, public
from students.accounts.forms import ConfirmForm
from students.core import audit
from students.core.forms import posted
from students.core.jobs import queue
from students.core.jobs.models import Job
from students.core.language import say
from students.core.messages import InputError, Message, gettext_noop
from students.core.paging import ids_in
from students.models import Role
from students.operations.apps import BACKUP
from students.operations.backups import encryption, restore_job, restoring, storage
from students.operations.backups.archive import Archive
from students.operations.forms import FileForm, PassphraseForm


@allow(Role.ADMIN)
def backups(request: Request) -> HttpResponse:
    """The passphrase is asked only once the backup is made, so that no job has to store it."""
    running = restore_job.under_way(request.school, timezone.now())
    if running and not running.stranded:  # with no worker, the kept backups must stay in reach
        return _to_restore(running)
    if request.method == "POST":
        job = queue.enqueue(request.school, BACKUP, user=request.user)
        return redirect(reverse("operations:backups", query={"job": job.pk}))
    jobs = request.school.jobs.filter(kind=BACKUP)
    asked_for = jobs.filter(pk__in=ids_in(request.GET.getlist("job"))).first()
    if asked_for and asked_for.state == Job.State.DONE:
        messages.success(request, _("The backup is made, and kept on the server."))
        return redirect("operations:download_backup", asked_for.result["name"])
    kept = []
    for backup in storage.listing():
        if backup.school == request.school.pk and not backup.is_uploaded:
            kept.append(backup)
    context = {
        "job": asked_for or jobs.unfinished().first(),
        "kept": kept,
        "whole": restoring.scope_of(request.school) is None,
        "folder": settings.BACKUP_DIR,
    }
    return render(request, "operations/backups.html", context)


@allow(Role.ADMIN)
def download(request: Request, name: str) -> HttpResponseBase:
    kept, form = _find(request, name), PassphraseForm(posted(request))
    if kept is None:
        return _gone(request)
    if form.is_valid():
        return _send(request, kept.path, form)
    return render(request, "operations/download.html", {"form": form, "kept": kept})


@allow(Role.ADMIN)
def restore_file(request: Request) -> HttpResponse:
    """Only takes the file in. The next page shows what it holds, and asks."""
    form = FileForm(posted(request), request.FILES or None)
    if form.is_valid():
        try:
            content = encryption.in_the_clear(
                form.cleaned_data["file"], form.cleaned_data["passphrase"]
            )
            return redirect(
                "operations:restore_kept", storage.take_in(content, request.school.pk).name
            )
        except InputError as error:
            form.add_error(None, say(error.message))
    return render(request, "operations/restore_file.html", {"form": form})


@allow(Role.ADMIN)
def restore_kept(request: Request, name: str) -> HttpResponse:
    asked_at = timezone.now()
    # First, since checking the password writes, and would wait for a running restore.
    if running := restore_job.under_way(request.school, asked_at):
        return _to_restore(running)
    kept = _find(request, name)
    if kept is None:
        return _gone(request)
    if "cancel" in request.POST:
        kept.discard_if_uploaded()
        return redirect("operations:backups")
    form = ConfirmForm(request, posted(request))
    try:
        backup = Archive(kept.path)
        restoring.check(backup, restoring.scope_of(request.school))
        if form.is_valid():
            return _to_restore(restore_job.start(request.school, request.user, kept, asked_at))
    except InputError as error:
        kept.discard_if_uploaded()
        messages.error(request, say(error.message))
        return redirect("operations:restore_file" if kept.is_uploaded else "operations:backups")
    context = {"form": form, "backup": backup, "students_today": request.school.students.count()}
    return render(request, "operations/restore.html", context)


@public
@polled
@require_GET
def await_restore(request: Request, token: str) -> HttpResponse:
    job = restore_job.with_progress(token)
    context = {"job": job, "progress_url": request.path}
    if not request.htmx:
        return render(request, "operations/restoring.html", context)
    if job is None or job.finished:
        return HttpResponseClientRefresh()
    return render(request, "core/_progress.html", context)


def _to_restore(job: Job) -> HttpResponse:
    return redirect("operations:await_restore", job.payload["token"])


def _find(request: Request, name: str) -> storage.KeptBackup | None:
    """None for one of this school's that has since been deleted."""
    kept = storage.named(name)
    if kept is None or kept.school != request.school.pk:
        raise Http404
    return kept if kept.path.exists() else None


def _gone(request: Request) -> HttpResponse:
    messages.warning(request, _(restore_job.GONE))
    return redirect("operations:backups")


def _send(request: Request, path: Path, form: PassphraseForm) -> StreamingHttpResponse:
    name = path.with_suffix(encryption.SUFFIX).name
    detail = Message(gettext_noop("Downloaded the backup %(name)s"), {"name": name})
    audit.record(request.school, request.user, audit.Action.BACKUP, detail)
    content = encryption.encrypted(path.open("rb"), form.cleaned_data["passphrase"])
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(content, content_type="application/octet-stream", headers=headers)
