"""The responses that the pages of advice share."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from predictions.admissions.adviser import Adviser
from students.access import Request, preview_query
from students.core.paging import next_page


def advice_page(request: Request, name: str, adviser: Adviser, **context: object) -> HttpResponse:
    applicant = adviser.applicant
    about = {"student": applicant.student, "applicant": applicant, "adviser": adviser}
    return render(request, f"admissions/{name}.html", about | context)


def back_to(request: Request, name: str, pk: int) -> HttpResponse:
    """To the page that the form named, or else to this tab. A preview as the student stays one."""
    return redirect(next_page(request) or reverse(name, args=[pk]) + preview_query(request))
