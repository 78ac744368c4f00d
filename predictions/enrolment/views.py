from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any

from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from predictions.enrolment import quotas, storage, wording
from predictions.enrolment.apps import EXPORT
from predictions.enrolment.forecasting.intake import OfferPlan
from predictions.enrolment.forms import ColumnRolesForm, QuotaForm
from predictions.enrolment.lists.choices import Choices
from predictions.enrolment.models import Forecast
from students.access import Request, allow
from students.core.charts import Axis, Chart, Series
from students.core.exports.views import send_or_order
from students.core.forms import posted
from students.core.paging import paged
from students.search import has_words

PAGE_SIZE = 30
ORDERS: dict[str, list[Any]] = {
    "unlikely": ["chance"],
    "likely": ["-chance"],
    "score": [F("score").desc(nulls_last=True)],
}


def of_the_forecast(
    view: Callable[[Request, Forecast], HttpResponse],
) -> Callable[[Request], HttpResponse]:
    """A page about the school's forecast. Until there is one, it shows what is still needed."""

    @allow(*storage.ROLES)
    @require_GET
    @wraps(view)
    def page(request: Request) -> HttpResponse:
        forecast = _forecast_of(request)
        return view(request, forecast) if forecast else _waiting(request)

    return page


@of_the_forecast
def index(request: Request, forecast: Forecast) -> HttpResponse:
    parts = forecast.parts.defer("shocks", "chances", "scores")
    page = paged(request, parts.exclude(number=0), PAGE_SIZE)
    quota = quotas.remembered(request).get(None)
    return _show(request, "index", forecast, whole=parts.get(number=0), page=page, quota=quota)


@of_the_forecast
def offers(request: Request, forecast: Forecast) -> HttpResponse:
    form = _quota_form(request, forecast)
    if not form.is_valid():
        return _show(request, "offers", forecast, form=form)
    quota = form.cleaned_data["quota"]
    part, plan = quotas.plan(forecast, **form.cleaned_data)
    quotas.remember(request, part.name if part.number else None, quota)
    context = {
        "form": form,
        "quota": quota,
        "part": part,
        "plan": plan,
        "options": wording.options(plan),
        "risks": risks(plan.curve),
    }
    return _show(request, "offers", forecast, **context)


@of_the_forecast
def candidates(request: Request, forecast: Forecast) -> HttpResponse:
    order = ORDERS.get(request.GET.get("order", ""), [])
    found = forecast.candidates.filter(has_words(request.GET.get("q", ""))).order_by(*order, "pk")
    return _show(request, "candidates", forecast, page=paged(request, found, PAGE_SIZE))


@of_the_forecast
def patterns(request: Request, forecast: Forecast) -> HttpResponse:
    return _show(request, "patterns", forecast, evidence=forecast.evidence)


@of_the_forecast
def methods(request: Request, forecast: Forecast) -> HttpResponse:
    return _show(request, "methods", forecast, evidence=forecast.evidence)


@of_the_forecast
def download_workbook(request: Request, forecast: Forecast) -> HttpResponse:
    options = {"forecast": forecast.pk, "quota": _typed_quota(request, forecast)}
    return send_or_order(request, EXPORT, options)


@allow(*storage.ROLES)
def lists(request: Request) -> HttpResponse:
    form = ColumnRolesForm(
        posted(request), storage.headings_of(request.school), storage.choices_of(request.school)
    )
    if form.is_valid():
        storage.choose(request.school, Choices(**form.cleaned_data), request.user)
        return redirect("enrolment:index")
    newest_first = storage.lists_of(request.school).order_by(F("year").desc(nulls_first=True), "pk")
    return render(request, "enrolment/lists.html", {"form": form, "lists": newest_first})


@allow(*storage.ROLES)
@require_POST
def delete_list(request: Request, pk: int) -> HttpResponse:
    storage.delete(get_object_or_404(storage.lists_of(request.school), pk=pk), request.user)
    messages.success(request, _("The list was deleted."))
    return redirect("enrolment:lists")


def _forecast_of(request: Request) -> Forecast | None:
    return Forecast.objects.filter(school=request.school).defer("evidence").first()


def _show(request: Request, page: str, forecast: Forecast, /, **context: Any) -> HttpResponse:
    context |= {"forecast": forecast, "summary": forecast.summary}
    return render(request, f"enrolment/{page}.html", context)


def _waiting(request: Request) -> HttpResponse:
    outcomes = list(storage.lists_of(request.school).values_list("enrolled", flat=True))
    context = {
        "has_past": any(enrolled is not None for enrolled in outcomes),
        "has_new": None in outcomes,
        "job": request.school.jobs.last_of(storage.JOB),
    }
    return render(request, "enrolment/waiting.html", context)


def _quota_form(request: Request, forecast: Forecast) -> QuotaForm:
    parts = list(forecast.parts.values_list("number", "name"))
    data = request.GET if "quota" in request.GET else _last_typed(request, parts)
    form = QuotaForm(data, forecast.summary["group"], parts)
    form.initial = {"part": request.GET.get("part")}
    return form


def _last_typed(request: Request, parts: list[tuple[int, str]]) -> Mapping[str, Any] | None:
    """The last quota typed for the part that the address asks for, or else for any part."""
    number_of = {name if number else None: str(number) for number, name in parts}
    asked_for = request.GET.get("part")
    for name, quota in reversed(quotas.remembered(request).items()):
        if name in number_of and asked_for in (None, number_of[name]):
            return {"quota": quota, "part": number_of[name]}
    return None


def _typed_quota(request: Request, forecast: Forecast) -> dict[str, Any] | None:
    form = _quota_form(request, forecast)
    return form.cleaned_data if form.is_valid() else None


def risks(curve: Sequence[OfferPlan]) -> Chart | None:
    if len(curve) < 2:
        return None
    falling_short = [(offers.count, 100 * offers.risk_short) for offers in curve]
    running_over = [(offers.count, 100 * offers.risk_over) for offers in curve]
    return Chart(
        _("With more offers, the risk of falling short drops and the risk of running over rises."),
        Axis(curve[0].count, curve[-1].count, _("Offers made")),
        Axis(0, 100, _("Risk"), unit="%"),
        [
            Series(_("Falling short"), falling_short, "curve"),
            Series(_("Running over"), running_over, "curve"),
        ],
    )
