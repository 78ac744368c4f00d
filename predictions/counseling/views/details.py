from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _, ngettext
from django.views.decorators.http import require_GET

from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.details import changes
from predictions.counseling.details.forms import BulkForm
from predictions.counseling.exporters import options_of
from predictions.counseling.roster import PER_PAGE
from predictions.counseling.selection import Selection
from students.access import STAFF, Request, allow
from students.core.exports.views import send_or_order
from students.core.forms import posted
from students.core.paging import paged
from students.core.queries import by_student
from students.models import Marks, Student
from students.transcript import Transcript

NAMED = 10


@allow(*STAFF)
def edit(request: Request) -> HttpResponse:
    selection = Selection(VisibleCohort.asked_for(request), request.GET)
    form = BulkForm(posted(request), selection.students, selection.cohort.year)
    if form.is_valid():
        unmarked = _without_marks(list(form.students), form.details.get("electives", []))
        count = changes.set_for_all(request.school, request.user, form.students, form.details)
        saved = ngettext(
            "Details saved for %(count)s student.", "Details saved for %(count)s students.", count
        )
        messages.success(request, saved % {"count": count})
        if unmarked:
            text = _(
                "Students with no marks in one of these electives: %(count)s. Check them: %(names)s"
            )
            names = ", ".join(student.full_name for student in unmarked[:NAMED])
            messages.warning(request, text % {"count": len(unmarked), "names": names})
        return redirect(request.get_full_path())
    page = paged(request, form.listed, PER_PAGE)
    context = {"cohort": selection.cohort, "selection": selection, "page": page, "form": form}
    return render(
        request,
        "counseling/details.html",
        context | {"ticked": form.ticked if form.is_bound else []},
    )


@allow(*STAFF)
@require_GET
def export(request: Request) -> HttpResponse:
    return send_or_order(request, "details", options_of(request))


def _without_marks(students: list[Student], electives: list[str]) -> list[Student]:
    if not electives:
        return []
    marks = by_student(students, Marks.objects.all())
    return [
        student for student in students if Transcript(marks[student.pk]).without_marks(electives)
    ]
