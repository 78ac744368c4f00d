from typing import Any

from django import template
from django.urls import reverse
from django.utils.translation import gettext

from predictions.admissions.advice.routes import condition_for
from predictions.admissions.advisee import Advisee
from predictions.admissions.catalogue.core.types import Programme
from predictions.admissions.chances.assessment import BAND_NAMES, Chance
from students.access import Request, get_student, preview_query, visible_students
from students.formats import points
from students.views import ids_in

register = template.Library()
register.filter(condition_for)
IN_EACH_BAND = 2


@register.inclusion_tag("admissions/_suggestions.html")
def suggestions(request: Request, advisee: Advisee) -> dict[str, Any]:
    """A few programmes in each band. The caller has checked that the reader may see the forecast."""
    bands = advisee.suggester(advisee.assessment).suggest(IN_EACH_BAND) if advisee.assessment else {}
    return {"request": request, "student": advisee.student, "advisee": advisee, "bands": bands}


@register.inclusion_tag("admissions/_programme_chance.html", takes_context=True)
def programme_chance(context: template.Context, programme: Programme) -> dict[str, Any]:
    """For the student who is signed in, or the one that staff came from."""
    request = context["request"]
    asked = ids_in([str(request.user.student_id or request.GET.get("student", ""))])
    student = visible_students(request.user).filter(pk__in=asked).first()
    if not student:
        return {}
    advisee = Advisee.as_seen(request, get_student(request, student.pk))
    if not (theirs := advisee.catalogue.get(programme.key)):
        return {}
    return {
        **{"request": request, "student": student, "advisee": advisee, "programme": theirs},
        "chance": advisee.assessment and advisee.assessment.of(theirs),
        "routes": advisee.routes.into(theirs),
        "rank": advisee.wished.index(theirs) + 1 if theirs in advisee.wished else None,
    }


@register.inclusion_tag("admissions/_standing.html", takes_context=True)
def standing(context: template.Context, chance: Chance) -> dict[str, Any]:
    """How the student's total stands against a cut-off. Only a real total is shown to two decimals."""
    return {"chance": chance, "total": points(chance.total, context["advisee"].outlook.has_sat)}


@register.simple_tag(takes_context=True)
def programme_url(context: template.Context, programme: Programme) -> str:
    """The programme's page, with this student's chance on it."""
    preview = preview_query(context["request"]).replace("?", "&")
    return f"{reverse('catalogue:programme', args=[programme.key])}?student={context['student'].pk}{preview}"


@register.filter
def band_name(band: str) -> str:
    return gettext(BAND_NAMES[band])
