"""The pages on which counselors keep the catalogue up to date."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from predictions.catalogue import export as exporting, services, store
from predictions.catalogue.forms import CutoffForm
from predictions.catalogue.identity import key_of
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.types import Cutoff, Programme
from predictions.catalogue.views.programmes import FILTERS, get_programme
from students.access import COUNSELORS, Request, allow
from students.core import downloads
from students.core.exports.views import send_or_order
from students.core.forms import posted
from students.names import tidy
from students.periods import coming_exam_year

_CARRIED_TO_A_NEW_YEAR = (
    "university university_code province programme_name programme_code level combinations".split()
)


@allow(*COUNSELORS)
@require_GET
def data(request: Request) -> HttpResponse:
    context = {
        "catalogue": store.whole_catalogue(request.school.pk),
        "hidden": services.count_hidden(request.school),
    }
    return render(request, "catalogue/data.html", context)


@allow(*COUNSELORS)
@require_http_methods(["GET", "POST"])
def add(request: Request) -> HttpResponse:
    catalogue = store.whole_catalogue(request.school.pk)
    programme = catalogue.get(request.GET.get("programme", ""))
    form = CutoffForm(
        posted(request), initial=_initial(request, catalogue, programme), catalogue=catalogue
    )
    if form.is_valid():
        services.add_by_hand(request.school, request.user, row := form.cutoff())
        messages.success(request, gettext("The cut-off was saved for your school."))
        return redirect("catalogue:programme", key_of(row))
    return render(request, "catalogue/edit.html", {"form": form, "programme": programme})


@allow(*COUNSELORS)
@require_http_methods(["GET", "POST"])
def edit(request: Request, key: str, fingerprint: str) -> HttpResponse:
    catalogue = store.whole_catalogue(request.school.pk)
    programme = get_programme(catalogue, key)
    old = _get_cutoff(programme, fingerprint)
    form = CutoffForm(posted(request), initial=CutoffForm.initial_of(old), catalogue=catalogue)
    if form.is_valid():
        services.change_by_hand(request.school, request.user, programme, old, row := form.cutoff())
        messages.success(request, gettext("The cut-off was saved for your school."))
        return redirect("catalogue:programme", key_of(row))
    return render(
        request, "catalogue/edit.html", {"form": form, "programme": programme, "cutoff": old}
    )


@allow(*COUNSELORS)
@require_POST
def delete(request: Request, key: str, fingerprint: str) -> HttpResponse:
    programme = get_programme(store.whole_catalogue(request.school.pk), key)
    services.change_by_hand(
        request.school, request.user, programme, _get_cutoff(programme, fingerprint), None
    )
    messages.success(request, gettext("The cut-off was deleted for your school."))
    left = store.whole_catalogue(request.school.pk).get(key)
    return redirect("catalogue:programme", key) if left else redirect("catalogue:index")


@allow(*COUNSELORS)
@require_POST
def restore(request: Request) -> HttpResponse:
    services.restore_hidden(request.school, request.user)
    messages.success(request, gettext("The deleted cut-offs are back."))
    return redirect("catalogue:data")


@allow(*COUNSELORS)
@require_GET
def export(request: Request) -> HttpResponse:
    """The programmes that the same filters list."""
    search = {}
    for name in ("q", *FILTERS):
        if value := tidy(request.GET.get(name, "")):
            search[name] = value
    return send_or_order(request, "cutoffs", search)


@allow(*COUNSELORS)
@require_GET
def blank(request: Request) -> HttpResponse:
    return downloads.download(exporting.workbook((), ()), "Mẫu điểm chuẩn", "xlsx")


def _get_cutoff(programme: Programme, fingerprint: str) -> Cutoff:
    for row in programme.cutoffs:
        if row.fingerprint == fingerprint:
            return row
    raise Http404


def _initial(request: Request, catalogue: Catalogue, programme: Programme | None) -> dict[str, Any]:
    """Whatever need not be typed again."""
    initial: dict[str, Any] = {"year": coming_exam_year() - 1, "level": request.GET.get("level")}
    if programme:
        last = CutoffForm.initial_of(programme.cutoffs[-1])
        return (
            initial
            | {name: last[name] for name in _CARRIED_TO_A_NEW_YEAR}
            | {"programme_name": programme.name}
        )
    if university := catalogue.universities.get(request.GET.get("university", "")):
        return initial | {
            "university": university.name,
            "university_code": university.shown_code,
            "province": university.province,
        }
    return initial
