from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from students.access import STAFF, Request, allow
from students.core import downloads
from students.core.exports import flow
from students.core.exports.exporters import Options, exporter_of
from students.core.exports.models import Export, ExportContent
from students.core.language import say
from students.core.messages import InputError, Message, report_nothing
from students.models import Role

ROLES = (*STAFF, Role.ADMISSIONS)  # each exporter narrows these


def send_or_order(request: Request, kind: str, options: Options) -> HttpResponse:
    """For a feature's view: the file itself if it is quick, or else the page of its job."""
    exporter = exporter_of(kind)(request.school, request.user, options)
    if not exporter.is_quick():
        # Someone who left while it was being made comes back by the same link.
        wanted = (request.school, request.user, kind, options)
        ready = flow.up_to_date(*wanted) if exporter.is_reused else None
        export = ready or flow.order(*wanted)
        return redirect("exports:show", export.pk)
    try:
        content = exporter.content(report_nothing)
    except InputError as error:
        messages.error(request, say(error.message))
        return redirect(exporter.home())
    what = _described(exporter.title, exporter.scope())
    return downloads.export(request, what, content, exporter.file_name(), exporter.extension)


def files_of(request: Request) -> dict[str, object]:
    """What `exports/_list.html` needs, to show all of the user's files."""
    own = flow.exports_of(request.school).filter(user=request.user).defer("listed", "opted_out")
    exports = [export for export in own if export.exporter.is_allowed()]
    unfinished = [export for export in exports if not export.job.finished]
    return {"exports": exports, "watched": unfinished[-1] if unfinished else None}


@allow(*ROLES)
@require_GET
def show(request: Request, pk: int) -> HttpResponse:
    if (export := _find(request, pk)) is None:
        return _gone(request)
    return render(request, "exports/show.html", {"export": export})


@allow(*ROLES)
@require_GET
def download(request: Request, pk: int) -> HttpResponse:
    if (export := _find(request, pk)) is None:
        return _gone(request)
    if export.is_ready:
        flow.review(export)  # nothing announces that a class was taken from a teacher
    # Only a page that has warned of it links to an outdated file.
    if not export.is_ready or (export.is_outdated and "outdated" not in request.GET):
        return redirect("exports:show", pk)
    stored = ExportContent.objects.filter(export=export, export__job=export.job).first()
    if stored is None:  # withdrawn a moment ago
        return redirect("exports:show", pk)
    made, exporter = export.job.result, export.exporter
    what = _described(exporter.title, made["scope"] and Message.from_json(made["scope"]))
    content = bytes(stored.content)
    return downloads.export(request, what, content, made["file_name"], exporter.extension)


@allow(*ROLES)
@require_POST
def remake(request: Request, pk: int) -> HttpResponse:
    if (export := _find(request, pk)) is None:
        return _gone(request)
    export = flow.order(request.school, request.user, export.kind, export.options)
    return redirect("exports:show", export.pk)


def _find(request: Request, pk: int) -> Export | None:
    """None for a file that is no longer kept, and 404 for someone else's."""
    export = Export.objects.select_related("school", "user", "job").filter(pk=pk).first()
    if export and export.user != request.user:
        raise Http404
    return export if export and export.exporter.is_allowed() else None


def _gone(request: Request) -> HttpResponse:
    text = _("That file is no longer kept: it was old, or what it showed has changed.")
    messages.warning(request, text)
    return redirect("home")


def _described(title: str, scope: Message | None) -> Message:
    return scope.at(Message(title)) if scope else Message(title)
