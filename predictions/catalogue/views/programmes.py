"""The pages that everyone in a school may read."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.views.decorators.http import require_GET

from predictions.catalogue import store
from predictions.catalogue.forms import doubled_label
from predictions.catalogue.methods import METHOD_NAMES
from predictions.catalogue.notes import NOTES
from predictions.catalogue.snapshot import Catalogue, UniversityEntry
from predictions.catalogue.support import support_for
from predictions.catalogue.types import LEVEL_NAMES, Cutoff, Programme
from students.access import COUNSELORS, SCHOOL_MEMBERS, STAFF_AND_STUDENTS, Request, allow
from students.core import formats
from students.core.charts import Axis, Chart, Series
from students.core.messages import gettext_noop
from students.core.paging import paged

PROGRAMMES_ON_A_PAGE = 20
UNIVERSITIES_ON_A_PAGE = 40
MOST_NAMED = 6  # institutions shown above the programmes that a search finds
OPEN_YEARS = 2
FILTERS = ("field", "province", "university", "level")
NOTE_LABELS = {
    NOTES["converted"]: gettext_noop(
        "Converted to the common scale: do not compare your own score with it"
    ),
    NOTES["grade 12 only"]: gettext_noop("Grade 12 only"),
    NOTES["exam+transcript"]: gettext_noop("Exam and transcript"),
    NOTES["exam+vact+transcript"]: gettext_noop("Exam, V-ACT and transcript"),
    NOTES["vact+transcript"]: gettext_noop("V-ACT and transcript"),
}


class Filter(NamedTuple):
    name: str
    label: str
    options: dict[str, str]  # value -> text
    chosen: str


class CutoffLine(NamedTuple):
    method: str
    combinations: str
    note: str
    score: str
    scale: str
    doubt: str
    edit_address: str


class YearOfCutoffs(NamedTuple):
    year: int
    is_open: bool
    lines: list[CutoffLine]
    sources: list[str]


@allow(*SCHOOL_MEMBERS)
@require_GET
def index(request: Request) -> HttpResponse:
    catalogue = store.whole_catalogue(request.school.pk)
    university = catalogue.universities.get(request.GET.get("university", ""))
    by_university = not any(request.GET.get(name) for name in ("q", "field", "university"))
    if by_university:
        page = paged(request, filtered(request, catalogue.directory), UNIVERSITIES_ON_A_PAGE)
    else:
        page = paged(request, searched(request, catalogue), PROGRAMMES_ON_A_PAGE)
    student = urlencode({"student": request.GET["student"]}) if request.GET.get("student") else ""
    context = {
        "catalogue": catalogue,
        "by_university": by_university,
        "page": page,
        "named": [] if university or page.number > 1 else named_universities(request, catalogue),
        "university": university,
        "has_no_programmes": university and not catalogue.by_university[university.code],
        "bands": university and catalogue.table_of(university.code),
        "offers_subjects": not university and request.user.role in STAFF_AND_STUDENTS,
        "filters": filters_of(request, catalogue),
        "student_query": student and f"?{student}",
        "for_student": student and f"&{student}",
    }
    return render(request, "catalogue/index.html", context)


@allow(*SCHOOL_MEMBERS)
@require_GET
def programme(request: Request, key: str) -> HttpResponse:
    catalogue = store.whole_catalogue(request.school.pk)
    if (found := catalogue.get(key)) is None:
        return render(request, "catalogue/gone.html", status=404)
    context = {
        "catalogue": catalogue,
        "programme": found,
        "chart": history_chart(found),
        "years": years_of(found, may_edit=request.user.role in COUNSELORS),
        "names_only_one": names_only_its_base_combination(found),
        "supports": support_for(found),
        "bands": catalogue.table_of(found.university.code),
    }
    return render(request, "catalogue/programme.html", context)


def searched(request: Request, catalogue: Catalogue) -> list[Programme]:
    return catalogue.search(
        request.GET.get("q", ""), **{name: request.GET.get(name, "") for name in FILTERS}
    )


def get_programme(catalogue: Catalogue, key: str) -> Programme:
    if (found := catalogue.get(key)) is None:
        raise Http404
    return found


def filtered(request: Request, entries: Sequence[UniversityEntry]) -> Sequence[UniversityEntry]:
    if province := request.GET.get("province"):
        entries = [entry for entry in entries if province in entry.provinces]
    if level := request.GET.get("level"):
        entries = [entry for entry in entries if level == entry.university.level]
    return entries


def named_universities(request: Request, catalogue: Catalogue) -> Sequence[UniversityEntry]:
    """Most colleges list no programme, and would otherwise never be found."""
    found = catalogue.find_universities(request.GET.get("q", ""))
    entries = {entry.university.code: entry for entry in catalogue.directory} if found else {}
    return filtered(request, [entries[university.code] for university in found])[:MOST_NAMED]


def filters_of(request: Request, catalogue: Catalogue) -> list[Filter]:
    def select(name: str, label: str, options: dict[str, str]) -> Filter:
        return Filter(name, label, options, request.GET.get(name, ""))

    fields = {field.code: field.name for field in catalogue.fields}
    provinces = {name: name for name in catalogue.provinces}
    levels = {level: gettext(name) for level, name in LEVEL_NAMES.items()}
    return [
        select("field", gettext("Field of study"), fields),
        select("province", gettext("Province"), provinces),
        select("level", gettext("Level of study"), levels),
    ]


def names_only_its_base_combination(programme: Programme) -> bool:
    """Some lists give one combination, and convert the others to it."""
    if len(programme.options) != 1:
        return False
    [option] = programme.options
    before = [row for row in programme.cutoffs if row.year == option.cutoff.year - 1]
    return any(row.comparable and set(row.combinations) - {option.combination} for row in before)


def years_of(programme: Programme, may_edit: bool) -> list[YearOfCutoffs]:
    """The newest first, and in each year the exam's cut-offs before the others."""
    by_year = defaultdict(list)
    for row in sorted(
        programme.cutoffs, key=lambda row: (-row.year, row.method != "exam", row.method, -row.on_30)
    ):
        by_year[row.year].append(row)
    years: list[YearOfCutoffs] = []
    for year, rows in by_year.items():
        lines = [line_of(programme, row, may_edit) for row in rows]
        sources = list(dict.fromkeys(row.source for row in rows))
        years.append(YearOfCutoffs(year, len(years) < OPEN_YEARS, lines, sources))
    return years


def line_of(programme: Programme, row: Cutoff, may_edit: bool) -> CutoffLine:
    notes = [
        gettext(NOTE_LABELS[note]) if note in NOTE_LABELS else note
        for note in row.note.split("; ")
        if note
    ]
    if row.doubled and not row.note:
        notes.append(f"{doubled_label(row.doubled)} ×2")
    doubt = ""
    if not row.score:
        doubt = gettext("no cut-off")
    elif not row.scale:
        doubt = gettext("scale unclear")
    return CutoffLine(
        method=gettext(METHOD_NAMES[row.method] if row.score else LEVEL_NAMES[row.level]),
        combinations=", ".join(row.combinations),
        note="; ".join(notes),
        score=formats.mark(row.score) if row.score else "",
        scale=f"/{row.scale}" if row.score and row.scale else "",
        doubt=doubt,
        edit_address=reverse("catalogue:edit", args=[programme.key, row.fingerprint])
        if may_edit
        else "",
    )


def history_chart(programme: Programme) -> Chart | None:
    by_year = defaultdict(list)
    for row in programme.cutoffs:
        if row.comparable:
            by_year[row.year].append(row.on_30)
    if len(by_year) < 2:
        return None
    highest = Series(
        gettext("Highest combination"), [(year, max(scores)) for year, scores in by_year.items()]
    )
    lowest = Series(
        gettext("Lowest combination"), [(year, min(scores)) for year, scores in by_year.items()]
    )
    bottom, top = min(map(min, by_year.values())), max(map(max, by_year.values()))
    ticks: dict[float, str] = {year: str(year) for year in by_year}
    return Chart(
        gettext("Cut-offs by year. The table below gives the same figures."),
        Axis(min(by_year) - 0.2, max(by_year) + 0.2, labels=ticks),
        Axis.around([bottom - 0.5, min(top + 0.5, 30)], gettext("Cut-off, out of 30")),
        [highest] if highest.points == lowest.points else [highest, lowest],
    )
