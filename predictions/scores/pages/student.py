"""What the pages behind a student's forecast share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from predictions.scores.forest.outlook import Outlook
from predictions.scores.outlooks import outlook_for
from students.access import STAFF_AND_STUDENTS, Request, allow, get_student, sees_forecast
from students.curriculum import round_half_up
from students.models import Student

Context = dict[str, Any] | None


def forecast_page(template: str) -> Callable[[Callable[[Request, Student, Outlook], Context]], Any]:
    """Render what the function returns, or an empty state if there is no forecast that the reader may see."""

    def decorate(describe: Callable[[Request, Student, Outlook], Context]) -> Any:
        @allow(*STAFF_AND_STUDENTS)
        @wraps(describe)
        def view(request: Request, pk: int) -> HttpResponse:
            student = get_student(request, pk)
            outlook = outlook_for(student) if sees_forecast(request, student) else None
            found = describe(request, student, outlook) if outlook and not outlook.has_sat else None
            context = {"student": student, "outlook": outlook, **(found or {})}
            return render(request, template if found else "scores/unavailable.html", context)

        return view

    return decorate


def shown_change(old: float, new: float) -> float:
    """The difference of the rounded figures, so that a row adds up."""
    return round_half_up(new, 1) - round_half_up(old, 1)
