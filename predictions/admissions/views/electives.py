from django.contrib import messages
from django.http import HttpResponse, HttpResponseBadRequest
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from predictions.admissions import services
from predictions.admissions.advice.electives import half_point_gains, roughly_best_first
from predictions.admissions.adviser import Adviser
from predictions.admissions.applicants import get_applicant
from predictions.admissions.views.responses import advice_page, back_to
from predictions.admissions.views.subjects import still_chooses_subjects
from students import curriculum
from students.access import STAFF, STAFF_AND_STUDENTS, Request, allow, get_student
from students.core.paging import paged

SHOWN = 4


@allow(*STAFF_AND_STUDENTS)
@require_GET
def electives(request: Request, pk: int) -> HttpResponse:
    applicant = get_applicant(request, pk)
    adviser, assessment = Adviser(applicant), applicant.over_all_electives
    if not assessment or applicant.outlook.has_sat or applicant.bar:
        return advice_page(
            request,
            "electives",
            adviser,
            chooses_subjects=still_chooses_subjects(applicant.student),
        )
    wished = adviser.wished_positions(assessment)
    wanted = wished if wished.size else adviser.allowed_positions(assessment)
    pairs = roughly_best_first(adviser.elective_pairs, wanted)
    taken = None
    for number, pair in enumerate(pairs):
        if pair.chosen or pair.papers == applicant.assumed_electives:
            # However it ranks, the student's own pair belongs on the first page.
            taken = pairs.pop(number)
            pairs.insert(min(number, SHOWN - 1), taken)
            break
    page = paged(request, pairs, SHOWN, orphans=1)
    counted = [(pair, pair.in_reach(wanted)) for pair in page]
    counted.sort(key=lambda row: -row[1])
    gains = half_point_gains(taken.assessment, wanted) if taken and page.number == 1 else []
    return advice_page(
        request,
        "electives",
        adviser,
        page=page,
        counted=counted,
        wanted=len(wanted),
        full_bar=len(wished) or max((count for _pair, count in counted), default=0) or 1,
        are_wishes=bool(wished.size),
        taken=taken,
        gains=gains,
    )


@allow(*STAFF)
@require_POST
def choose(request: Request, pk: int) -> HttpResponse:
    student, papers = get_student(request, pk), request.POST.get("papers", "").split()
    offered = [paper for paper in curriculum.elective_papers(student.exam_year) if paper in papers]
    if not papers or len(offered) != len(papers):
        return HttpResponseBadRequest()
    if not curriculum.can_sit_together(papers, student.exam_year):
        return HttpResponseBadRequest()
    services.choose_electives(student, request.user, offered)
    messages.success(request, _("Saved."))
    return back_to(request, "admissions:electives", pk)
