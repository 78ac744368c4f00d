from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from predictions.admissions.advisee import Advisee
from predictions.counseling import overriding
from predictions.counseling.classification import Classification, classify_advisee
from predictions.counseling.models import Summary
from predictions.counseling.rules.groups import group_name
from predictions.counseling.rules.leaning import LEANING_NAMES
from students.access import STAFF_AND_STUDENTS, Request, allow, get_student, views_as_student
from students.models import Role


@allow(Role.STUDENT)
@require_GET
def me(request: Request) -> HttpResponse:
    return redirect("counseling:student", request.user.student_id)


@allow(*STAFF_AND_STUDENTS)
@require_GET
def page(request: Request, pk: int) -> HttpResponse:
    advisee = Advisee.as_seen(request, get_student(request, pk))
    as_student = views_as_student(request)
    found = classify_advisee(advisee, with_wishes=not as_student)  # here only staff are told of a weak list
    group = "" if as_student else Summary.objects.filter(student=pk).values_list("study_group", flat=True).first()
    context = {
        "student": found.student,
        "found": found,
        "advisee": advisee,
        "as_student": as_student,
        "leaning_name": LEANING_NAMES.get(found.leaning),
        "overridden": overriding.overridden(found, as_student),
        "advice": found.student.advice.select_related("author").first(),
        "group": group,
        "group_name": group and group_name(group),
    }
    return render(request, "counseling/student.html", context)


def classified(request: Request, pk: int) -> Classification:
    """The student's classification, without whatever this reader may not see."""
    return classify_advisee(Advisee.as_seen(request, get_student(request, pk)))
