"""A student's calendar and checklist, and the admin's confirming of the dates."""

from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST

from predictions.admissions.july import calendar, checklist
from predictions.admissions.july.calendar import Event, calendar_of
from predictions.admissions.models import Tick
from predictions.admissions.views.responses import back_to
from students.access import STAFF_AND_STUDENTS, Request, allow, get_student
from students.core.forms import DayField, OwnChangesOnly, posted
from students.models import Role
from students.periods import coming_exam_year


class StepLine(NamedTuple):
    step: Tick.Step
    event: Event
    tick: Tick | None


class EventForm(OwnChangesOnly, forms.Form):
    first_day = DayField((0, 2), label=_("First day"), required=False)
    last_day = DayField((0, 2), label=_("Last day"), required=False)
    closes_at = forms.TimeField(
        label=_("Closing hour"),
        required=False,
        input_formats=["%H:%M", "%Hh%M", "%Hh", "%H", "%H:%M:%S"],
        widget=forms.TimeInput({"autocomplete": "off"}, "%H:%M"),
        error_messages={"invalid": _("Type an hour such as 17:00.")},
    )
    confirmed = forms.BooleanField(label=_("Checked against this year's notice"), required=False)

    def __init__(self, data: Any, event: Event, exam_year: int) -> None:
        initial = {name: getattr(event, name) for name in self.base_fields}
        super().__init__(data, initial=initial, prefix=event.key)
        self.event, self.exam_year = event, exam_year
        self.remember_shown_values()

    def clean(self) -> None:
        if self.errors or not self.has_changed():
            return
        self.refuse_clashes()
        if self.errors or not (event := self.edited()):
            return
        for name in ("first_day", "last_day"):
            day = getattr(event, name)
            if day and day.year != self.exam_year:
                self.add_error(name, _("Type a day in %(year)s.") % {"year": self.exam_year})
            elif not day and getattr(calendar.KNOWN[event.key], name):
                self.add_error(name, forms.Field.default_error_messages["required"])
        if event.first_day and event.last_day and event.first_day > event.last_day:
            self.add_error("last_day", _("The last day cannot be before the first."))

    def edited(self) -> Event | None:
        """An edit confirms the event. Unticking it goes back to the built-in dates."""
        values: dict[str, Any] = {**self.initial, "confirmed": True, **self.own_changes()}
        return Event(self.event.key, **values) if values["confirmed"] else None


@allow(Role.ADMIN)
def edit(request: Request) -> HttpResponse:
    year = coming_exam_year()
    if request.method == "POST" and request.POST.get("year") != str(year):
        messages.warning(request, gettext("A new school year has begun. Here are its dates."))
        return redirect("admissions:edit_deadlines")
    dates = calendar_of(request.school.pk, year, timezone.localdate())
    event_forms = [EventForm(posted(request), event, year) for event in dates]
    if not all(form.is_valid() for form in event_forms):
        return render(
            request, "admissions/edit_deadlines.html", {"year": year, "forms": event_forms}
        )
    changes = {form.event.key: form.edited() for form in event_forms if form.has_changed()}
    if changes:
        calendar.confirm(request.school, request.user, year, changes)
    messages.success(request, gettext("Saved. Students now see these dates."))
    return redirect("admissions:edit_deadlines")


@allow(*STAFF_AND_STUDENTS)
@require_GET
def for_student(request: Request, pk: int) -> HttpResponse:
    student = get_student(request, pk)
    dates = calendar_of(student.school_id, student.exam_year, timezone.localdate())
    ticks = {tick.step: tick for tick in student.ticks.all()}
    lines = []
    for step, event in checklist.EVENTS.items():
        lines.append(StepLine(step, dates.events[event], ticks.get(step)))
    context = {"student": student, "calendar": dates, "lines": lines}
    return render(request, "admissions/deadlines.html", context)


@allow(*STAFF_AND_STUDENTS)
@require_POST
def tick(request: Request, pk: int) -> HttpResponse:
    """The button pressed says what to do: tick=STEP or untick=STEP."""
    student = get_student(request, pk)
    step = request.POST.get("tick") or request.POST.get("untick", "")
    if step not in Tick.Step.values:
        return HttpResponseBadRequest()
    change = checklist.TickChange(student, step, done=bool(request.POST.get("tick")))
    checklist.apply(request.school, request.user, [change])
    return back_to(request, "admissions:deadlines", pk)
