"""Pages for other people's accounts."""

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from students import audit
from students.access import STAFF, Request, allow, get_student, visible_students
from students.accounts.forms import StaffForm
from students.accounts.logins import Slip, issue_password, issue_student_logins
from students.forms import posted
from students.messages import Message, gettext_noop
from students.models import Role, User
from students.names import class_order
from students.periods import coming_exam_year


@allow(Role.ADMIN)
@require_GET
def staff(request: Request) -> HttpResponse:
    people = _staff_of(request).order_by("-is_active", "role", "username").prefetch_related("homerooms")
    return render(request, "accounts/staff.html", {"people": people})


@allow(Role.ADMIN)
def edit_staff(request: Request, pk: int | None = None) -> HttpResponse:
    person = User(school=request.school) if pk is None else get_object_or_404(_staff_of(request), pk=pk)
    form = StaffForm(request.user, request.school, posted(request), person)
    if not form.is_valid():
        return render(request, "accounts/edit_staff.html", {"form": form, "person": person})
    with transaction.atomic():
        form.save()
        form.save_homerooms()
        values = {"username": person.username, "role": person.role}
        detail = Message(gettext_noop("Saved %(username)s as %(role)s"), values)
        audit.record(request.school, request.user, audit.Action.ACCOUNT, detail)
        if pk is None:
            return _show(request, [issue_password(person, request.user)])
    messages.success(request, _("Saved."))
    return redirect("accounts:staff")


@allow(Role.ADMIN)
@require_POST
def reset_staff_password(request: Request, pk: int) -> HttpResponse:
    person = get_object_or_404(_staff_of(request).exclude(pk=request.user.pk), pk=pk)
    return _show(request, [issue_password(person, request.user)])


@allow(*STAFF)
def student_logins(request: Request) -> HttpResponse:
    students = visible_students(request.user)
    # A student who has chosen a password keeps it; a lost slip can be printed again.
    waiting = Q(user=None) | Q(user__first_password_expires__isnull=False)
    if request.method == "POST":
        chosen = set(request.POST.getlist("classes"))
        wanted = students.filter(waiting if "renew" in request.POST else Q(user=None)).select_related("user")
        ordered = wanted.order_by("exam_year", "class_name", "sort_key")
        if batch := [s for s in ordered if f"{s.exam_year}/{s.class_name}" in chosen]:
            return _show(request, issue_student_logins(request.school, batch, request.user))
        messages.warning(request, _("Choose at least one class with students who still need a login."))
    counts = students.values("exam_year", "class_name").annotate(
        total=Count("pk"), with_login=Count("user"), active=Count("pk", filter=~waiting)
    )
    classes = sorted(counts, key=lambda row: (-row["exam_year"], class_order(row["class_name"])))
    this_year = coming_exam_year()
    return render(request, "accounts/student_logins.html", {"classes": classes, "this_year": this_year})


@allow(*STAFF)
@require_POST
def reset_student_password(request: Request, pk: int) -> HttpResponse:
    return _show(request, issue_student_logins(request.school, [get_student(request, pk)], request.user))


def _staff_of(request: Request) -> QuerySet[User]:
    return request.school.users.exclude(role=Role.STUDENT)


def _show(request: Request, slips: list[Slip]) -> HttpResponse:
    return render(request, "accounts/slips.html", {"slips": slips, "address": settings.PUBLIC_URL})
