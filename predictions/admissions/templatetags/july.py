from typing import Any

from django import template
from django.utils import timezone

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
