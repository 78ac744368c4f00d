"""The modules that draw files are imported on first use, since they would slow every start."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.graduation_rate import rate_of
from predictions.reports import province
from predictions.reports.apps import FILES
from predictions.reports.exporters import ForFamilies
from predictions.situation.models import is_held
from students import curriculum
from students.access import COUNSELORS, STAFF, Request, allow, get_student
from students.core.downloads import download, export
from students.core.exports import flow as exports
from students.core.exports.exporters import Options, exporter_of
from students.core.exports.views import files_of
from students.core.formats import label
from students.core.messages import Message, gettext_noop
from students.core.queries import in_class_order
from students.models import Student
from students.names import class_order
from students.tables.writing import excel_bytes
from students.years import of_exams_held

ALL_CLASSES = "*"  # the empty name is that of students with no class
YEARS_SHOWN = 5


@allow(*STAFF)
def index(request: Request) -> HttpResponse:
    cohort = VisibleCohort.asked_for(request)
    held = in_class_order(cohort.students.filter(is_held()))
    if request.method == "POST":
        _place_order(request, cohort, held)
        return redirect(request.get_full_path())
    sizes = cohort.students.values_list("class_name").annotate(Count("pk"))
    context = {
        "cohort": cohort,
        "classes": sorted(sizes, key=lambda pair: class_order(pair[0])),
        "held": held,
        "all_classes": ALL_CLASSES,
        "rate": rate_of(cohort.summaries),
    }
    return render(request, "reports/index.html", context | files_of(request))


def _place_order(request: Request, cohort: VisibleCohort, held: list[Student]) -> None:
    kind = request.POST.get("file", "sheets")
    if kind not in FILES or request.user.role not in exporter_of(kind).roles:
        return
    options: Options = {"year": cohort.year}
    if issubclass(exporter_of(kind), ForFamilies):
        chosen = request.POST.get("class_name", ALL_CLASSES)
        if chosen not in (ALL_CLASSES, *cohort.classes):
            messages.warning(request, _("That class is no longer here. Choose again."))
            return
        options["class_name"] = None if chosen == ALL_CLASSES else chosen
        ticked = request.POST.getlist("included")
        options["included"] = [student.pk for student in held if str(student.pk) in ticked]
    exports.order(request.school, request.user, kind, options)


@allow(*STAFF)
@require_GET
def student(request: Request, pk: int) -> HttpResponse:
    from predictions.reports.formats.pdf import as_pdf
    from predictions.reports.student_sheet import student_sheets

    found = get_student(request, pk)
    content = as_pdf(student_sheets(request.school, [found]))
    what = Message(gettext_noop("PDF reports: %(count)s"), {"count": 1})
    return export(request, what, content, f"{found.class_name} {found.full_name}", "pdf", found)


@allow(*COUNSELORS)
@require_GET
def province_figures(request: Request) -> HttpResponse:
    means = province.means_for(request.school)
    years = sorted({year for year, _paper in means}, reverse=True)[:YEARS_SHOWN]
    rows = []
    for paper in curriculum.SUBJECT_NAMES:
        figures = [means.get((year, paper)) for year in years]
        if any(figures):
            rows.append((paper, figures))
    return render(request, "reports/province.html", {"years": years, "rows": rows})


@allow(*COUNSELORS)
@require_GET
def province_blank(request: Request) -> HttpResponse:
    year = of_exams_held(timezone.localdate())[-1]
    headers = [_("Year"), _("Subject"), _("Mean score")]
    rows = [(year, label(paper)) for paper in curriculum.papers(year)]
    content = excel_bytes({str(year): (headers, rows)})
    return download(content, f"{_('Province figures')} {year}", "xlsx")
