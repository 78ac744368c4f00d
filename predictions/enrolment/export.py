"""A stored forecast as an Excel workbook."""

from collections.abc import Mapping, Set
from functools import cached_property
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from predictions.enrolment import quotas, storage, wording
from predictions.enrolment.models import Forecast
from students.core.exports.exporters import Exporter, Options
from students.core.language import say
from students.core.messages import InputError, Report, gettext_noop
from students.tables.writing import Rows, excel_bytes

LISTS_CHANGED = gettext_noop("The lists have changed since. Export the new forecast.")
MOST_WITHOUT_A_JOB = 5000  # candidates; their workbook takes under a second

Table = tuple[list[str], Rows]


class ForecastWorkbook(Exporter):
    """Its options are the forecast's id and a `quota`. It is deleted with its forecast."""

    title = gettext_noop("Enrolment forecast")
    roles = storage.ROLES

    @cached_property
    def forecast(self) -> Forecast | None:
        return Forecast.objects.filter(school=self.school, pk=self.options["forecast"]).first()

    def home(self) -> str:
        return reverse("enrolment:index")

    def is_quick(self) -> bool:
        return not self.forecast or self.forecast.summary["admitted"] <= MOST_WITHOUT_A_JOB

    def replaces(self, earlier: Options) -> bool:
        return True

    def content(self, report: Report) -> bytes:
        if not self.forecast:
            raise InputError(LISTS_CHANGED)
        return workbook(self.forecast, self.options["quota"])

    @staticmethod
    def is_outdated_by(changed: Set[int] | None, listed: Set[int]) -> bool:
        return False  # it uses none of the students' records


def workbook(forecast: Forecast, quota: Mapping[str, Any] | None = None) -> bytes:
    """`quota` is the cleaned data of a `QuotaForm`."""
    sheets = {_("Forecast"): _head_counts(forecast)}
    if quota:
        sheets[_("Offers")] = _offers(forecast, **quota)
    sheets[_("Candidates")] = _candidates(forecast)
    sheets[_("Methods")] = _methods(forecast)
    sheets[_("Rules")] = _rules(forecast)
    sheets[_("Notes")] = _notes(forecast)
    return excel_bytes(sheets)


def _head_counts(forecast: Forecast) -> Table:
    headers = [
        forecast.summary["group"] or "",
        _("Admitted"),
        _("Expected to enrol"),
        _("Range (80%): from"),
        _("Range (80%): to"),
    ]
    rows = []
    for part in forecast.parts.defer("chances", "scores"):
        name = wording.part_name(part.number, part.name)
        rows.append([name, part.admitted, round(part.expected, 1), part.low, part.high])
    return headers, rows


def _offers(forecast: Forecast, quota: int, part: int | None = None) -> Table:
    stored_part, plan = quotas.plan(forecast, quota, part)
    places = _("Places to fill")
    headers = [
        f"{places}: {quota} {stored_part.name}".strip(),
        _("Offers made"),
        _("Cut-off score"),
        _("Expected to enrol"),
        _("Falling short"),
        _("Running over"),
    ]
    unlabelled = [("", offers) for offers in plan.curve]
    rows = []
    for label, offers in wording.options(plan) + unlabelled:
        risks = round(offers.risk_short, 2), round(offers.risk_over, 2)
        rows.append([label, offers.count, offers.cutoff, round(offers.expected, 1), *risks])
    return headers, rows


def _candidates(forecast: Forecast) -> Table:
    headers = [_("Candidate"), _("Probability of enrolling")]
    fields = ["label", "chance"]
    for field in ("score", "group"):
        if heading := forecast.summary[field]:
            headers.append(heading)
            fields.append(field)
    candidates = forecast.candidates.order_by("pk").values_list(*fields)
    return headers, [[label, round(chance, 3), *rest] for label, chance, *rest in candidates]


def _methods(forecast: Forecast) -> Table:
    summary = forecast.summary
    rows = []
    for tried in summary["methods"]:
        name = wording.method(tried["name"], summary["range_basis"])
        in_use = "x" if tried["name"] == summary["method"] else ""
        rows.append([name, tried["auc"], tried["brier"], tried["count_error"], in_use])
    return [_("Method"), "AUC", "Brier", _("Head-count error"), _("In use")], rows


def _rules(forecast: Forecast) -> Table:
    rules = forecast.evidence["rules"] if forecast.evidence else []
    rows = []
    for rule in rules:
        confidence = round(rule["support"] / rule["total"], 3)
        rows.append([wording.rule(rule), rule["support"], confidence])
    return [_("Rules"), _("Support"), _("Confidence")], rows


def _notes(forecast: Forecast) -> Table:
    rows = [[say(note)] for note in forecast.summary["notes"]]
    left_out = _("Left out")
    for each in forecast.summary["left_out"]:
        rows.append([f"{left_out}: {each['column']}. {_(each['reason'])}"])
    return [_("Notes")], rows
