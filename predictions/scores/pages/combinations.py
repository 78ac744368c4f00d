"""A student's admission combinations: a short list for their page, and the rest on request."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from predictions.scores.forest.combinations import TRADITIONAL
from predictions.scores.forest.outlook import Option, Outlook
from predictions.scores.outlooks import outlook_for
from students.access import STAFF_AND_STUDENTS, Request, allow, get_student, sees_forecast

SHORT_LIST = 4  # as many combinations as four papers can make


def best_and_others(outlook: Outlook) -> tuple[list[Option], list[Option]]:
    """The highest totals, with the best of the traditional combinations, which far more programmes accept."""
    options = outlook.combinations()
    best = {*options[:SHORT_LIST], *[option for option in options if option.combination.code in TRADITIONAL][:2]}
    return [option for option in options if option in best], [option for option in options if option not in best]


@allow(*STAFF_AND_STUDENTS)
@require_GET
def others(request: Request, pk: int) -> HttpResponse:
    student = get_student(request, pk)
    if not (outlook := sees_forecast(request, student) and outlook_for(student)):
        return render(request, "scores/unavailable.html", {"student": student})
    return render(request, "scores/combinations.html", {"student": student, "others": best_and_others(outlook)[1]})
