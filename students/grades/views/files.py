from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from students import curriculum
from students.access import COUNSELORS, Request, allow
from students.core.downloads import download
from students.core.exports.views import send_or_order
from students.core.paging import paged
from students.grades import column_mapping, coverage
from students.grades.forms import FactsForm, GradeColumnsForm, files_in
from students.grades.importer import KIND
from students.grades.sheets.blanks import BLANKS, blank_workbook
from students.grades.wording import field_name
from students.uploads import flow
from students.uploads.models import Upload
from students.uploads.views import get_upload, too_late

CLASSES_SHOWN = 30
SHEETS_SHOWN = 15


@allow(*COUNSELORS)
@require_GET
def index(request: Request) -> HttpResponse:
    context = {
        "held": coverage.held_count(request.school),
        "has_left_out": request.school.held_rows.left_out().exists(),
        "blanks": BLANKS,
        "corrections": [
            (correction, field_name(correction.value.partition(":")[0]))
            for correction in column_mapping.remembered(request.school, KIND)
        ],
    }
    return render(request, "grades/index.html", context | _coverage_table(request))


@allow(*COUNSELORS)
@require_GET
def blank(request: Request, slug: str) -> HttpResponse:
    if slug not in BLANKS:
        raise Http404
    return download(blank_workbook(slug), PurePath(BLANKS[slug].file_name).stem, "xlsx")


@allow(*COUNSELORS)
def correct(request: Request, pk: int, number: int) -> HttpResponse:
    upload = get_upload(request, pk, only_detail=True)
    if request.method == "POST" and not upload.is_draft:
        return too_late(request, upload)
    if not upload.is_draft or upload.is_busy:
        return redirect("uploads:upload", pk)
    file = _file(upload, number)
    sheet = next(
        (sheet for sheet in file["sheets"] if sheet["key"] == request.GET.get("sheet")), None
    )
    sent = request.POST.get("form")
    facts = FactsForm(request.POST if sent == "facts" else None, file, sheet)
    columns = GradeColumnsForm(request.POST if sent == "columns" else None, file)
    for form in (facts, columns):
        if form.is_valid():
            flow.revise(upload, request.user, {f"file{number}": form.corrected()})
            return redirect("uploads:upload", pk)
    page = paged(request, file["sheets"], SHEETS_SHOWN)
    context = {
        "upload": upload,
        "file": file,
        "sheet": sheet,
        "facts": facts,
        "columns": columns,
        "page": page,
    }
    return render(request, "grades/correct.html", context)


@allow(*COUNSELORS)
@require_GET
def marked_copy(request: Request, pk: int, number: int) -> HttpResponse:
    upload = get_upload(request, pk)
    if upload.kind == KIND and not upload.is_draft:
        return too_late(request, upload)
    if not _file(upload, number)["sheets"]:
        raise Http404
    return send_or_order(request, "marked_copy", {"upload": pk, "number": number})


@allow(*COUNSELORS)
@require_POST
def forget_correction(request: Request) -> HttpResponse:
    column_mapping.forget(request.school, KIND, request.POST.get("correction", ""))
    messages.success(request, _("Forgotten. Marks that are already stored stay as they are."))
    return redirect("grades:index")


def _file(upload: Upload, number: int) -> dict[str, Any]:
    if upload.kind != KIND or number >= len(files := files_in(upload)):
        raise Http404
    return files[number]


def _coverage_table(request: Request) -> dict[str, Any]:
    cohorts, today = coverage.classes_by_cohort(request.school), timezone.localdate()
    if not cohorts:
        return {}
    asked = {str(year): year for year in cohorts}.get(request.GET.get("year", ""))
    year = asked or min(cohorts, key=lambda year: abs(year - curriculum.next_exam_year(today)))
    columns = coverage.columns_for(cohorts[year])
    page = paged(request, cohorts[year], CLASSES_SHOWN)
    lines = []
    for one in page:
        lines.append((one, [one.cell(period, today) for period in columns]))
    return {
        "cohorts": [(other, len(coverage.gaps_of(classes))) for other, classes in cohorts.items()],
        "year": year,
        "gaps": coverage.gaps_of(cohorts[year]),
        "columns": columns,
        "page": page,
        "lines": lines,
    }
