"""The Majors tab: suggestions, search and colleges, and what a student tells to steer them."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from predictions.admissions import services
from predictions.admissions.advice.preferences import DISTANCES, OWNERSHIPS
from predictions.admissions.advice.search import enterable_first
from predictions.admissions.advice.suggestions import BANDS, Suggester, Suggestion
from predictions.admissions.adviser import Adviser, name_of_major
from predictions.admissions.applicants import get_applicant
from predictions.admissions.forms import FiltersForm, InterestsForm
from predictions.admissions.interests import TYPES, strongest
from predictions.admissions.views.responses import advice_page, back_to
from predictions.admissions.views.subjects import still_chooses_subjects
from students.access import STAFF_AND_STUDENTS, Request, allow
from students.core.forms import posted
from students.core.messages import gettext_noop
from students.core.paging import paged

IN_EACH_BAND, IN_ONE_BAND, NEARLY_SAFE_SHOWN = 4, 12, 2
RESULTS_A_PAGE, COLLEGES_A_PAGE, INSTITUTIONS_FOUND = 8, 20, 4
BAND_HINTS = {
    "reach": gettext_noop("Less than an even chance, but worth a wish."),
    "match": gettext_noop("More likely than not."),
    "safe": gettext_noop("Very likely. Have at least one that you would enjoy."),
}


class ShownBand(NamedTuple):
    name: str
    picks: list[Suggestion]
    has_more: bool

    @property
    def hint(self) -> str:
        return _(BAND_HINTS[self.name])

    @property
    def is_safe_and_empty(self) -> bool:
        return self.name == "safe" and not self.picks

    @property
    def all_private(self) -> bool:
        ownerships = {pick.programme.university.ownership for pick in self.picks}
        return bool(ownerships) and ownerships <= {"private", "foreign"}


@allow(*STAFF_AND_STUDENTS)
@require_GET
def suggestions(request: Request, pk: int) -> HttpResponse:
    adviser = Adviser(get_applicant(request, pk))
    only = request.GET.get("band") if request.GET.get("band") in BANDS else None
    bands = shown_bands(adviser.suggester, only) if adviser.suggester else []
    none_safe = any(band.is_safe_and_empty for band in bands)
    nearly_safe = []
    if adviser.suggester and none_safe:
        shown = []
        for band in bands:
            shown += [pick.programme for pick in band.picks]
        nearly_safe = adviser.suggester.nearly_safe(NEARLY_SAFE_SHOWN, shown)
    return advice_page(
        request,
        "suggestions",
        adviser,
        only=only,
        bands=bands,
        none_safe=none_safe,
        nearly_safe=nearly_safe,
        interests=[_(TYPES[code].name) for code in strongest(adviser.preferences.answers)],
        filters=filters_in_words(adviser),
        chooses_subjects=still_chooses_subjects(adviser.applicant.student),
    )


def shown_bands(suggester: Suggester, only: str | None) -> list[ShownBand]:
    found = suggester.suggest(IN_ONE_BAND, [only]) if only else suggester.suggest(IN_EACH_BAND)
    bands = []
    for name, picks in found.items():
        bands.append(ShownBand(name, picks, has_more=suggester.in_band(name).sum() > len(picks)))
    return bands


def filters_in_words(adviser: Adviser) -> list[str]:
    """Only those in force."""
    preferences = adviser.preferences
    words = [name_of_major(code) for code in preferences.fields]
    if preferences.universities:
        known = adviser.applicant.catalogue.universities
        for code in preferences.universities:
            words.append(known[code].name if code in known else code)
        return words
    if preferences.ownership:
        words.append(_(OWNERSHIPS[preferences.ownership]))
    if preferences.budget:
        words.append(_("Up to %(budget)s million a year") % {"budget": preferences.budget})
    if preferences.limits_distance:
        words.append(_(DISTANCES[preferences.distance]))
    return [*words, *preferences.provinces]


@allow(*STAFF_AND_STUDENTS)
@require_GET
def search(request: Request, pk: int) -> HttpResponse:
    applicant = get_applicant(request, pk)
    adviser, catalogue = Adviser(applicant), applicant.catalogue
    text = request.GET.get("q", "").strip()
    if not text:
        return advice_page(request, "search", adviser)
    found = enterable_first(catalogue.index.search(text), adviser.preferences, applicant.assessment)
    page = paged(request, found, RESULTS_A_PAGE)
    results = list(zip(page, applicant.chances_of(list(page)), strict=True))
    # Most colleges list no programme, so only their own name can find them.
    unlisted = [u for u in catalogue.find_universities(text) if not catalogue.by_university[u.code]]
    return advice_page(
        request,
        "search",
        adviser,
        text=text,
        page=page,
        results=results,
        institutions=unlisted[:INSTITUTIONS_FOUND] if page.number == 1 else [],
    )


@allow(*STAFF_AND_STUDENTS)
@require_GET
def colleges(request: Request, pk: int) -> HttpResponse:
    adviser = Adviser(get_applicant(request, pk))
    page = paged(request, adviser.all_colleges, COLLEGES_A_PAGE)
    return advice_page(request, "colleges", adviser, page=page)


@allow(*STAFF_AND_STUDENTS)
def filters(request: Request, pk: int) -> HttpResponse:
    adviser = Adviser(get_applicant(request, pk))
    form = FiltersForm(posted(request), adviser)
    if "clear" in request.POST:
        # Where the student lives is no filter, so it stays.
        changes = {name: None for name in form.fields if name != "home"}
    elif form.is_valid():
        changes = form.own_filters()
    else:
        return advice_page(request, "filters", adviser, form=form)
    services.update_profile(adviser.applicant.student, request.user, "filters", changes)
    return back_to(request, "admissions:suggestions", pk)


@allow(*STAFF_AND_STUDENTS)
def interests(request: Request, pk: int) -> HttpResponse:
    applicant = get_applicant(request, pk)
    form = InterestsForm(posted(request), applicant.profile.answers)
    if not form.is_valid():
        return advice_page(request, "interests", Adviser(applicant), form=form)
    services.update_profile(applicant.student, request.user, "answers", form.cleaned_data)
    messages.success(request, _("Saved. The suggestions now take these interests into account."))
    return back_to(request, "admissions:suggestions", pk)
