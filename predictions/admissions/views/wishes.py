from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBadRequest
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from predictions.admissions import services
from predictions.admissions.advice.wishlist import NO_SAFE_CHOICE, WishLine, WishStatus
from predictions.admissions.adviser import Adviser
from predictions.admissions.applicants import get_applicant
from predictions.admissions.models import Outcome
from predictions.admissions.views.responses import advice_page, back_to
from predictions.catalogue.store import catalogue_for
from students.access import STAFF_AND_STUDENTS, Request, allow, get_student
from students.core.language import say
from students.core.messages import InputError, gettext_noop
from students.core.paging import ids_in
from students.models import Student

SAFE_ADDITIONS = 2


class WishRow(NamedTuple):
    line: WishLine
    # Of the wish and of its neighbours, which are empty at the ends of the list.
    id: str
    previous: str
    following: str


@allow(*STAFF_AND_STUDENTS)
@require_GET
def wishes(request: Request, pk: int) -> HttpResponse:
    adviser = Adviser(get_applicant(request, pk))
    status = adviser.applicant.status
    ids = ["", *(str(wish.pk) for wish in adviser.applicant.wishes), ""]
    rows = []
    for rank, line in enumerate(status.wishes, 1):
        rows.append(WishRow(line, ids[rank], ids[rank - 1], ids[rank + 1]))
    problems = status.problems
    if adviser.wants_no_degree:
        problems = [problem for problem in problems if problem.template != NO_SAFE_CHOICE]
    return advice_page(
        request,
        "wishes",
        adviser,
        status=status,
        rows=rows,
        problems=problems,
        place_chance=None if status.miss_all is None else 1 - status.miss_all,
        likeliest=likeliest_landing(status),
        outcome=Outcome.objects.filter(student=pk).first(),
        additions=[] if adviser.wants_no_degree else adviser.safe_additions(SAFE_ADDITIONS),
    )


def likeliest_landing(status: WishStatus) -> WishLine | None:
    """The wish at which the student most often ends up.

    None if there is only one wish, or if missing them all is likelier.
    """
    if len(status.wishes) < 2 or status.miss_all is None:
        return None
    likeliest = max(status.wishes, key=lambda line: line.landing or 0)
    return likeliest if (likeliest.landing or 0) > status.miss_all else None


@allow(*STAFF_AND_STUDENTS)
@require_POST
def change(request: Request, pk: int) -> HttpResponse:
    """The button pressed says what to do: add=KEY, remove=ID, or above=ID-ID and below=ID-ID."""
    student = get_student(request, pk)
    try:
        match request.POST.dict():
            case {"add": key}:
                add_to_list(request, student, key)
            case {"remove": wish}:
                services.remove_wish(student, request.user, *wish_ids(wish, 1))
            case {"above": pair} | {"below": pair}:
                wish_id, neighbour_id = wish_ids(pair, 2)
                services.move_wish(
                    student, request.user, wish_id, neighbour_id, above="above" in request.POST
                )
            case _:
                return HttpResponseBadRequest()
    except InputError as error:
        messages.warning(request, say(error.message))
    return back_to(request, "admissions:wishes", pk)


def add_to_list(request: Request, student: Student, key: str) -> None:
    catalogue = catalogue_for(student.school_id, student.exam_year)
    if not (programme := catalogue.get(key)):
        raise InputError(gettext_noop("This programme is no longer in the catalogue."))
    rank = services.add_wish(student, request.user, programme, catalogue)
    # There the button turns into a tick, and a message would push the page down.
    if not request.htmx:
        messages.success(
            request, _("%(name)s is wish %(rank)s.") % {"name": programme.name, "rank": rank}
        )


def wish_ids(text: str, count: int) -> list[int]:
    """From a button's value, such as "12-15"."""
    parts = text.split("-")
    ids = ids_in(parts)
    if len(parts) != count or len(ids) != count:
        raise InputError(services.STALE)
    return ids
