from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.exporters import options_of
from predictions.counseling.roster import page_of
from predictions.counseling.selection import Selection
from students.access import STAFF, Request, allow, visible_students
from students.core.exports.views import send_or_order
from students.search import has_words


@allow(*STAFF)
@require_GET
def roster(request: Request) -> HttpResponse:
    selection = Selection(VisibleCohort.asked_for(request), request.GET)
    page, lines = page_of(selection, request.GET.get("page"))
    context = {"cohort": selection.cohort, "selection": selection, "page": page, "lines": lines}
    if selection.search and not page.paginator.count:
        named = visible_students(request.user).filter(has_words(selection.search))
        years = named.exclude(exam_year=selection.cohort.year).values_list("exam_year")
        context["elsewhere"] = years.annotate(Count("pk")).order_by("-exam_year")
    return render(request, "counseling/roster.html", context)


@allow(*STAFF)
@require_GET
def export(request: Request) -> HttpResponse:
    return send_or_order(request, "roster", options_of(request))
