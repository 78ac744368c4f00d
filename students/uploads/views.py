from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _, gettext_lazy
from django.views.decorators.http import require_GET, require_POST

from students.access import STAFF, Request, allow
from students.core.exports.views import send_or_order
from students.core.forms import posted
from students.core.language import say
from students.core.messages import InputError
from students.core.paging import paged
from students.models import Role
from students.names import tidy
from students.tables.grids import File
from students.uploads import flow
from students.uploads.importers import Importer, importer_of, kinds
from students.uploads.models import Upload

UPLOADERS = (*STAFF, Role.ADMISSIONS)  # each importer narrows these
PAGE_SIZE = 30
_TOO_LATE: dict[str, Any] = {
    Upload.State.DRAFT: gettext_lazy(
        "This upload has not been saved, so there is nothing to undo."
    ),
    Upload.State.COMMITTED: gettext_lazy(
        "This upload had already been saved. You can undo it here."
    ),
    Upload.State.UNDONE: gettext_lazy(
        "This upload had already been saved and undone. Nothing was changed now."
    ),
    Upload.State.DISCARDED: gettext_lazy(
        "This upload had already been discarded. Nothing was changed now."
    ),
    Upload.State.EXPIRED: gettext_lazy("This upload had already expired. Nothing was changed now."),
}


def visible_uploads(request: Request) -> QuerySet[Upload]:
    """A homeroom teacher sees only their own, since a colleague's may be about another class."""
    uploads = request.school.uploads.select_related("user", "job").defer("undo_record")
    return uploads.filter(user=request.user) if request.user.role == Role.TEACHER else uploads


def history_of(request: Request, kind: str) -> QuerySet[Upload]:
    return (
        visible_uploads(request)
        .filter(kind=kind)
        .exclude(state__in=Upload.NEVER_SAVED)
        .defer("preview", "tables", "options")
        .order_by("-pk")
    )


def get_importer(request: Request, kind: str) -> Importer:
    if kind not in kinds() or request.user.role not in importer_of(kind).roles:
        raise Http404
    return importer_of(kind)


def get_upload(request: Request, pk: int, *, only_detail: bool = False) -> Upload:
    """`only_detail` leaves the rest of the preview unread, which can be a megabyte of rows."""
    uploads = visible_uploads(request)
    if only_detail:
        uploads = uploads.defer("preview").annotate(detail=F("preview__detail"))  # type: ignore[no-redef]
    upload = get_object_or_404(uploads, pk=pk)
    get_importer(request, upload.kind)
    return upload


def too_late(request: Request, upload: Upload) -> HttpResponse:
    """The answer to a page that was left open while the upload moved on."""
    messages.warning(request, _TOO_LATE[upload.state])
    return redirect("uploads:upload", upload.pk)


@allow(*UPLOADERS)
@require_POST
def start(request: Request, kind: str) -> HttpResponse:
    importer, sent = get_importer(request, kind), request.FILES.getlist("files")
    try:
        flow.check_size([file.size or 0 for file in sent])  # before any is read into memory
    except InputError as error:
        messages.error(request, say(error.message))
        return redirect(importer.home)
    files = [File(tidy(file.name or "")[-255:], file.read()) for file in sent]
    return redirect("uploads:upload", flow.start(request.school, request.user, kind, files).pk)


@allow(*UPLOADERS)
def show(request: Request, pk: int) -> HttpResponse:
    upload = get_upload(request, pk)
    if request.method == "POST" and not upload.is_draft:
        return too_late(request, upload)
    importer = importer_of(upload.kind)
    can_ask = upload.is_draft and not upload.is_busy
    form = importer.form(upload, posted(request)) if can_ask else None
    if form and form.is_valid():
        flow.revise(upload, request.user, form.cleaned_data)
        return redirect("uploads:upload", pk)
    context: dict[str, Any] = {"upload": upload, "importer": importer, "form": form}
    for name in ("problems", "rows"):
        items = (upload.preview or {}).get(name, [])
        context[name] = Paginator(items, PAGE_SIZE).get_page(request.GET.get(name))
    return render(request, importer.template, context)


@allow(*UPLOADERS)
@require_POST
def commit(request: Request, pk: int) -> HttpResponse:
    upload = get_upload(request, pk)
    if not upload.is_draft:
        return too_late(request, upload)
    flow.commit(upload, request.user, tidy(request.POST.get("digest", ""))[:64])
    return redirect("uploads:upload", pk)


@allow(*UPLOADERS)
@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    upload = get_upload(request, pk)
    if upload.state != Upload.State.COMMITTED:
        return too_late(request, upload)
    flow.undo(upload, request.user)
    return redirect("uploads:upload", pk)


@allow(*UPLOADERS)
@require_POST
def discard(request: Request, pk: int) -> HttpResponse:
    upload = get_upload(request, pk)
    if not flow.discard(upload):
        return too_late(request, get_upload(request, pk))
    messages.success(request, _("The upload was discarded. Nothing from it was saved."))
    return redirect(importer_of(upload.kind).home)


@allow(*UPLOADERS)
@require_GET
def whole_preview(request: Request, pk: int) -> HttpResponse:
    upload = get_upload(request, pk)
    if not upload.is_draft or not upload.preview:
        return redirect("uploads:upload", pk)
    return send_or_order(request, "whole_preview", {"upload": pk})


@allow(*UPLOADERS)
@require_GET
def history(request: Request, kind: str) -> HttpResponse:
    importer = get_importer(request, kind)
    page = paged(request, history_of(request, kind), PAGE_SIZE)
    return render(request, "uploads/history.html", {"importer": importer, "page": page})
