"""A class at a time: the checklist of the portal's steps, and where the students went."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _, ngettext
from django.views.decorators.http import require_GET

from predictions.admissions.july import checklist, destinations
from predictions.admissions.july.calendar import calendar_of
from predictions.admissions.models import Tick
from predictions.catalogue.store import catalogue_for
from predictions.counseling.checklist import checklist_lines
from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.exporters import options_of
from predictions.counseling.season import may_confirm_dates
from students.access import STAFF, Request, allow
from students.core.exports.views import send_or_order
from students.core.paging import ids_in, paged
from students.models import Student
from students.signals import taking_turns

PER_PAGE = 60  # more than any real class; those without a class can be many more
WHO = ("full_name", "sort_key", "birth_date", "school_code", "ministry_code")


@allow(*STAFF)
def class_checklist(request: Request) -> HttpResponse:
    cohort = VisibleCohort.asked_for(request)
    if request.method == "POST":
        changes = list(ticks_changed(request.POST, cohort.everyone))
        checklist.apply(request.school, request.user, changes)
        messages.success(request, _("Saved the checklist."))
        return redirect(request.get_full_path())
    context = class_page(request, cohort)
    lines = checklist_lines(context["page"].object_list)
    calendar = calendar_of(request.school.pk, cohort.year, timezone.localdate())
    columns = []
    for index, (step, event) in enumerate(checklist.EVENTS.items()):
        done = sum(line.boxes[index].tick is not None for line in lines)
        columns.append((step, calendar.events[event], done))
    context.update(lines=lines, columns=columns, calendar=calendar)
    context["may_confirm"] = may_confirm_dates(request.user, cohort)
    return render(request, "counseling/checklist.html", context)


def ticks_changed(posted: QueryDict, students: QuerySet[Student]) -> Iterator[checklist.TickChange]:
    """Only the boxes that differ from what the page showed."""
    for step in Tick.Step.values:
        ticked = set(ids_in(posted.getlist(step)))
        shown = set(ids_in(posted.getlist(f"was-{step}")))
        for student in students.filter(pk__in=ticked ^ shown):
            yield checklist.TickChange(student, step, done=student.pk in ticked)


@allow(*STAFF)
@require_GET
def export_checklist(request: Request) -> HttpResponse:
    """Every class of the cohort that the reader may see."""
    return send_or_order(request, "checklist", options_of(request) | {"query": ""})


@allow(*STAFF)
def class_destinations(request: Request) -> HttpResponse:
    cohort = VisibleCohort.asked_for(request)
    context = class_page(request, cohort)
    if request.method != "POST":
        rows = destinations.rows_for(list(context["page"]))
    elif not (rows := save_destinations(request, cohort)):
        return redirect(request.get_full_path())
    other_paths = {status.value: str(status.label) for status in destinations.OTHER_PATHS}
    context.update(
        rows=rows,
        other_paths=other_paths,
        as_typed={destinations.AS_TYPED: _("The university typed here, as it is")},
    )
    return render(request, "counseling/destinations.html", context)


def save_destinations(request: Request, cohort: VisibleCohort) -> list[destinations.DestinationRow]:
    """Gives the rows that need another look.

    The form names its students, since one may have changed class while the page was open.
    """
    ids = ids_in(name.removeprefix("was-") for name in request.POST if name.startswith("was-"))
    catalogue = catalogue_for(request.school.pk, cohort.year)
    with taking_turns(request.school):
        students = cohort.everyone.filter(pk__in=ids).order_by("sort_key", "pk")
        rows = destinations.rows_for(list(students))
        saved = destinations.save(rows, request.POST.dict(), request.user, catalogue)
    unclear = [row for row in rows if row.problem]
    if saved or not unclear:
        text = ngettext(
            "Saved where %(count)s student went.", "Saved where %(count)s students went.", saved
        )
        messages.success(request, text % {"count": saved} if saved else _("Nothing was changed."))
    if len(rows) < len(ids):
        messages.warning(request, _("Some students have left your list, and were not changed."))
    return unclear


def class_page(request: Request, cohort: VisibleCohort) -> dict[str, Any]:
    """The class in `?class_name=`, or else the first."""
    class_name = request.GET.get("class_name")
    if class_name not in cohort.classes:
        class_name = next(iter(cohort.classes), "")
    students = cohort.students.filter(class_name=class_name).only(*WHO)
    in_order = sorted(students, key=lambda student: (student.sort_key, student.pk))
    names = Counter(student.full_name for student in in_order)
    return {
        "cohort": cohort,
        "class_name": class_name,
        "page": paged(request, in_order, PER_PAGE),
        "shared_names": {name for name, count in names.items() if count > 1},
    }
