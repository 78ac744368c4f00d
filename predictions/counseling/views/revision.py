"""Revision classes. Counselors make and change them; a homeroom teacher reads their own part."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _, ngettext
from django.views.decorators.http import require_GET, require_POST

from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.forms import PlanForm, RevisionClassForm
from predictions.counseling.models import RevisionPlan
from predictions.counseling.revision import plans
from predictions.counseling.revision.lists import ClassLists, Member
from students.access import COUNSELORS, STAFF, Request, allow
from students.core import downloads
from students.core.formats import label
from students.core.language import say
from students.core.messages import InputError, Message, gettext_noop
from students.core.paging import ids_in, next_page, paged

PER_PAGE = 30
CLASSES_PRINTED_AT_ONCE = 8
CLASSES_PREVIEWED = 12


class MemberRow(NamedTuple):
    member: Member
    now: str  # the names of classes
    due: str
    tick: str  # "17-2" for student 17 of class 2, or "17-2-3" if class 3 is proposed for them


def of_a_plan(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives the view the plan's lists. A page left open on a deleted plan gets a message."""

    @wraps(view)
    def page(request: Request, plan_pk: int, **more: int) -> HttpResponse:
        found = RevisionPlan.objects.filter(pk=plan_pk).first()
        if found is None:
            messages.warning(request, _("These revision classes have been deleted."))
            return redirect("counseling:revision")
        if found.school_id != request.school.pk:
            raise Http404
        cohort = VisibleCohort(request.user, found.exam_year, [found.exam_year])
        return view(request, ClassLists(found, cohort), **more)

    return page


@allow(*STAFF)
@require_GET
def index(request: Request) -> HttpResponse:
    cohort = VisibleCohort.asked_for(request)
    form = PlanForm(request.GET if "paper" in request.GET else PlanForm.DEFAULTS, cohort.year)
    kept = RevisionPlan.objects.filter(school=request.school, exam_year=cohort.year).order_by("pk")
    listed = list(kept.annotate(class_count=Count("classes")))
    context: dict[str, Any] = {"cohort": cohort, "plans": listed, "form": form}
    if request.user.role in COUNSELORS and form.is_valid():
        draft = RevisionPlan(**form.cleaned_data)
        context["draft"] = draft
        context["existing"] = next((plan for plan in listed if plan.paper == draft.paper), None)
        if not context["existing"]:
            context["proposal"] = proposal = plans.propose(cohort, draft)
            context["previewed"] = proposal.classes[:CLASSES_PREVIEWED]
    return render(request, "counseling/revision.html", context)


@allow(*COUNSELORS)
@require_POST
def keep(request: Request) -> HttpResponse:
    cohort = VisibleCohort.asked_for(request)
    form = PlanForm(request.POST, cohort.year)
    if not form.is_valid() or request.GET.get("year") != str(cohort.year):
        messages.error(request, _("Check the subject, the score and the class size."))
        return _to_index(cohort.year)
    draft = RevisionPlan(school=request.school, exam_year=cohort.year, **form.cleaned_data)
    try:
        plan = plans.keep(cohort, draft)
    except InputError as error:
        messages.error(request, say(error.message))
        return _to_index(cohort.year)
    if plan is draft:
        messages.success(request, _("Saved."))
    else:
        messages.warning(
            request, _("This subject already has classes, so they were left as they are.")
        )
    return redirect("counseling:revision_plan", plan.pk)


@allow(*STAFF)
@require_GET
@of_a_plan
def plan(request: Request, lists: ClassLists) -> HttpResponse:
    search = request.GET.get("q", "")[:200].strip()
    context = _context(lists) | {"search": search}
    if request.user.role not in COUNSELORS:
        members = lists.members(lists.classes)
    elif search:
        members = lists.search(search, PER_PAGE)
    else:
        asked = ids_in([request.GET.get("class", "")])
        shown = lists.classes.get(asked[0] if asked else 1, lists.classes[1])
        members = lists.members([shown.number])
        context["shown"] = shown
    context["rows"] = [_row(lists, member) for member in members]
    context["chips"] = [(n, lists.names[n], size) for n, size in lists.sizes.items()]
    context["destinations"] = {str(number): name for number, name in lists.names.items()}
    return render(request, "counseling/revision_plan.html", context)


@allow(*STAFF)
@require_GET
@of_a_plan
def moves(request: Request, lists: ClassLists) -> HttpResponse:
    due = lists.moves_due()
    page = paged(request, list(due), PER_PAGE)
    members = lists.with_ids(page.object_list)
    rows = [_row(lists, members[pk], due[pk]) for pk in page if pk in members]
    context = _context(lists) | {"page": page, "rows": rows}
    return render(request, "counseling/revision_moves.html", context)


@allow(*COUNSELORS)
@require_POST
@of_a_plan
def move(request: Request, lists: ClassLists) -> HttpResponse:
    asked = _moves_posted(request)
    if not asked:
        messages.error(request, _("Tick at least one student, and choose a class."))
    elif refused := plans.move(lists.cohort, lists.plan, asked):
        text = ngettext(
            "%(count)s student was left as they are: they changed class meanwhile, "
            "or do not sit this paper.",
            "%(count)s students were left as they are: they changed class meanwhile, "
            "or do not sit this paper.",
            refused,
        )
        messages.warning(request, text % {"count": refused})
    else:
        messages.success(request, _("Saved."))
    return redirect(next_page(request) or reverse("counseling:revision_plan", args=[lists.plan.pk]))


@allow(*COUNSELORS)
@require_POST
@of_a_plan
def describe(request: Request, lists: ClassLists, number: int) -> HttpResponse:
    classes = lists.plan.classes
    form = RevisionClassForm(request.POST, instance=get_object_or_404(classes, number=number))
    if form.is_valid():
        classes.filter(number=number).update(**form.cleaned_data)
        messages.success(request, _("Saved."))
    else:
        messages.error(request, str(form.errors["details"][0]))
    return redirect(f"{reverse('counseling:revision_plan', args=[lists.plan.pk])}?class={number}")


@allow(*COUNSELORS)
@require_POST
@of_a_plan
def delete(request: Request, lists: ClassLists) -> HttpResponse:
    doomed = lists.plan
    plans.delete(doomed, request.user)
    messages.success(request, _("The classes were deleted."))
    return _to_index(doomed.exam_year)


@allow(*STAFF)
@require_GET
@of_a_plan
def printed(request: Request, lists: ClassLists) -> HttpResponse:
    occupied = [number for number, size in lists.sizes.items() if size]
    page = paged(request, occupied, CLASSES_PRINTED_AT_ONCE)
    sheets = []
    for number, roll in lists.roll(list(page)).items():
        sheets.append((lists.names[number], lists.classes[number].details, roll))
    context = _context(lists) | {"page": page, "sheets": sheets, "held": lists.held_in(list(page))}
    return render(request, "counseling/revision_print.html", context)


@allow(*STAFF)
@require_GET
@of_a_plan
def export(request: Request, lists: ClassLists) -> HttpResponse:
    detail = Message(gettext_noop("Revision classes: %(plan)s"), {"plan": plans.named(lists.plan)})
    name = f"{_('Revision classes')} {label(lists.plan.paper)} {lists.plan.exam_year}"
    return downloads.export(request, detail, lists.workbook(), name, "xlsx")


def _context(lists: ClassLists) -> dict[str, Any]:
    return {"lists": lists, "plan": lists.plan, "may_edit": lists.cohort.user.role in COUNSELORS}


def _row(lists: ClassLists, member: Member, due: int | None = None) -> MemberRow:
    now, tick = lists.names[member.number], f"{member.pk}-{member.number}"
    if due is None:
        return MemberRow(member, now, "", tick)
    return MemberRow(member, now, lists.names[due], f"{tick}-{due}")


def _moves_posted(request: Request) -> list[plans.ClassMove]:
    chosen = ids_in([request.POST.get("to", "")])
    found = []
    for tick in request.POST.getlist("students"):
        numbers = ids_in(tick.split("-")) + chosen
        if len(numbers) == len(plans.ClassMove._fields):
            student_id, shown, wanted = numbers
            found.append(
                plans.ClassMove(student_id, shown, shown if "stay" in request.POST else wanted)
            )
    return found


def _to_index(year: int) -> HttpResponse:
    return redirect(f"{reverse('counseling:revision')}?year={year}")
