"""The pages on which counselors correct fees and add local colleges."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from predictions.catalogue import services, store
from predictions.catalogue.forms import FeeForm, InstitutionForm
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.types import InstitutionCorrection, University
from predictions.catalogue.views.programmes import get_programme
from students.access import COUNSELORS, Request, allow
from students.core.exports.views import send_or_order
from students.core.forms import posted


@allow(*COUNSELORS)
@require_GET
def index(request: Request) -> HttpResponse:
    universities = store.whole_catalogue(request.school.pk).universities.values()
    context = {
        "count": len(universities),
        "with_fee": sum(university.fee is not None for university in universities),
    }
    return render(request, "catalogue/institutions.html", context)


@allow(*COUNSELORS)
@require_GET
def download(request: Request) -> HttpResponse:
    return send_or_order(request, "institutions", {})


@allow(*COUNSELORS)
@require_http_methods(["GET", "POST"])
def edit(request: Request, code: str = "") -> HttpResponse:
    """With no code, it adds one."""
    catalogue = store.whole_catalogue(request.school.pk)
    university = get_university(catalogue, code) if code else None
    form = InstitutionForm(posted(request), catalogue=catalogue, university=university)
    if form.is_valid():
        correction = form.correction()
        services.correct_by_hand(
            request.school, request.user, correction, correction.university_name
        )
        messages.success(request, gettext("Saved for your school."))
        return redirect(page_of(correction.university_code))
    context = {
        "form": form,
        "university": university,
        "was_corrected": services.typed_in(request.school, code).exists(),
    }
    return render(request, "catalogue/institution.html", context)


@allow(*COUNSELORS)
@require_http_methods(["GET", "POST"])
def fee(request: Request, key: str) -> HttpResponse:
    programme = get_programme(store.whole_catalogue(request.school.pk), key)
    university = programme.university
    form = FeeForm(
        posted(request), fee=programme.fee if programme.fee and programme.fee.own else None
    )
    if form.is_valid():
        correction = InstitutionCorrection(
            university.code, university.name, programme.key, fee=form.fee(own=True)
        )
        services.correct_by_hand(
            request.school, request.user, correction, f"{university.name}, {programme.name}"
        )
        messages.success(request, gettext("Saved for your school."))
        return redirect("catalogue:programme", programme.key)
    was_corrected = services.typed_in(request.school, university.code, programme.aliases).exists()
    return render(
        request,
        "catalogue/fee.html",
        {"form": form, "programme": programme, "was_corrected": was_corrected},
    )


@allow(*COUNSELORS)
@require_POST
def take_back(request: Request, code: str) -> HttpResponse:
    """What was typed in about the institution, or about the programme that the form names."""
    catalogue = store.whole_catalogue(request.school.pk)
    university = get_university(catalogue, code)
    programme = (
        get_programme(catalogue, request.POST["programme"])
        if request.POST.get("programme")
        else None
    )
    services.take_back_corrections(request.school, request.user, university, programme)
    messages.success(request, gettext("What was typed in has been taken back."))
    if programme:
        return redirect("catalogue:programme", programme.key)
    is_left = code in store.whole_catalogue(request.school.pk).universities
    return redirect(page_of(code) if is_left else "catalogue:index")


def get_university(catalogue: Catalogue, code: str) -> University:
    if code not in catalogue.universities:
        raise Http404
    return catalogue.universities[code]


def page_of(code: str) -> str:
    return f"{reverse('catalogue:index')}?{urlencode({'university': code})}"
