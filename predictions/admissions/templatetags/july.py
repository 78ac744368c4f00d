from collections.abc import Mapping
from typing import Any

from django import template
from django.utils import timezone
from django.utils.html import format_html_join

from predictions.admissions.july.calendar import calendar_of
from predictions.admissions.july.past_students import attempts_at, by_year
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.types import Programme
from students.access import STAFF, Request, preview_query, views_as_student
from students.models import Student

register = template.Library()


@register.inclusion_tag("admissions/_next_deadline.html", takes_context=True)
def next_deadline(context: template.Context, student: Student) -> dict[str, Any]:
    """The next date of the student's calendar, as a link to all of it and to their checklist."""
    calendar = context.get("calendar") or calendar_of(
        student.school_id, student.exam_year, timezone.localdate()
    )
    return {"student": student, "calendar": calendar, "query": preview_query(context["request"])}


@register.inclusion_tag("admissions/_past_students.html")
def past_students(request: Request, programme: Programme, catalogue: Catalogue) -> dict[str, Any]:
    if request.user.role not in STAFF or views_as_student(request):
        return {}
    years = by_year(attempts_at(programme, catalogue, request.user))
    return {"user": request.user, "programme": programme, "years": years}


@register.simple_tag
def many_options(offered: Mapping[str, str], chosen: str) -> str:
    """As `options`, without a template.

    A class's page has about a thousand, and through the template they cost nearly one more bare
    page.
    """
    rows = (
        (value, " selected" if value == chosen else "", text) for value, text in offered.items()
    )
    return format_html_join("", '<option value="{}"{}>{}</option>', rows)
