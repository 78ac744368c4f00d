"""A student's counseling tab.

Each of its forms posts to an address of its own, and comes back here with its errors.
"""

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from predictions.admissions.models import Profile
from predictions.admissions.services import record_intention
from predictions.counseling import overrides
from predictions.counseling.classification import Classification
from predictions.counseling.forms import AdviceForm, NoteForm, OverrideForm, TargetsForm
from predictions.counseling.models import Advice, Note
from predictions.counseling.notes import visible_notes
from predictions.counseling.revision.lists import placements_of
from predictions.counseling.views.student import classified
from students.access import (
    COUNSELORS,
    STAFF,
    STAFF_AND_STUDENTS,
    Request,
    allow,
    get_student,
    views_as_student,
)
from students.core.exports.flow import mark_outdated
from students.core.forms import posted
from students.core.paging import next_page


@allow(*STAFF_AND_STUDENTS)
@require_GET
def tab(request: Request, pk: int) -> HttpResponse:
    return _tab(request, classified(request, pk))


@allow(*STAFF)
@require_POST
def add_note(request: Request, pk: int) -> HttpResponse:
    form = NoteForm(request.POST, Note(student=get_student(request, pk), author=request.user))
    if not form.is_valid():
        return _tab(request, classified(request, pk), note_form=form)
    form.save()
    mark_outdated(request.school, [])  # no file shows a note, but the principal's counts them
    return _saved(request, pk)


@allow(*STAFF)
def edit_note(request: Request, pk: int, note_pk: int) -> HttpResponse:
    """Only its author changes a note's words. A counselor may also delete a colleague's."""
    student = get_student(request, pk)
    if "delete" in request.POST:
        get_object_or_404(_removable(request, student.notes.all()), pk=note_pk).delete()
        mark_outdated(request.school, [])
        return _saved(request, pk)
    form = NoteForm(
        posted(request), get_object_or_404(student.notes, author=request.user, pk=note_pk)
    )
    if not form.is_valid():
        return render(request, "counseling/edit_note.html", {"student": student, "form": form})
    form.save()
    return _saved(request, pk)


@allow(*STAFF)
@require_POST
def finish_follow_up(request: Request, pk: int, note_pk: int) -> HttpResponse:
    note = get_object_or_404(
        visible_notes(request.user), student=get_student(request, pk), pk=note_pk
    )
    note.done = True
    note.save(update_fields=["done"])
    return _saved(request, pk)


@allow(*STAFF)
@require_POST
def add_advice(request: Request, pk: int) -> HttpResponse:
    form = AdviceForm(
        request.POST, instance=Advice(student=get_student(request, pk), author=request.user)
    )
    if not form.is_valid():
        return _tab(request, classified(request, pk), advice_form=form)
    form.save()
    mark_outdated(request.school, [pk])
    return _saved(request, pk)


@allow(*STAFF)
@require_POST
def delete_advice(request: Request, pk: int, advice_pk: int) -> HttpResponse:
    removable = _removable(request, get_student(request, pk).advice.all())
    get_object_or_404(removable, pk=advice_pk).delete()
    mark_outdated(request.school, [pk])
    return _saved(request, pk)


@allow(*STAFF)
@require_POST
def set_targets(request: Request, pk: int) -> HttpResponse:
    found = classified(request, pk)
    form = TargetsForm(request.POST, found)
    if not form.is_valid():
        return _tab(request, found, targets_form=form)
    form.store()
    return _saved(request, pk)


@allow(*STAFF_AND_STUDENTS)
@require_POST
def set_intention(request: Request, pk: int) -> HttpResponse:
    student = get_student(request, pk)
    intention = request.POST.get("intention")
    if intention is not None and intention in ("", *Profile.Intention.values):
        record_intention(student, request.user, intention)
        messages.success(request, _("Saved."))
    else:
        messages.error(request, _("Choose one of the answers."))
    return redirect(next_page(request) or reverse("counseling:student", args=[pk]))


@allow(*COUNSELORS)
def override(request: Request, pk: int, what: str) -> HttpResponse:
    found = classified(request, pk)
    student = found.student
    value = {value.what: value for value in overrides.values(found)}.get(what)
    if what not in overrides.NAMES:
        raise Http404
    if "withdraw" in request.POST:
        overrides.withdraw(student, request.user, what)
        return _saved(request, pk)
    if not value or not value.applies:  # from a page that was opened before the results came
        messages.warning(request, _("This value can no longer be adjusted, so nothing was saved."))
        return redirect("counseling:notes", pk)
    form = OverrideForm(posted(request), value)
    if not form.is_valid():
        return render(
            request, "counseling/override.html", {"student": student, "value": value, "form": form}
        )
    overrides.override(
        student, request.user, what, str(form.cleaned_data["value"]), form.cleaned_data["reason"]
    )
    return _saved(request, pk)


def _tab(request: Request, found: Classification, **refused: forms.BaseForm) -> HttpResponse:
    student = found.student
    context = {
        "student": student,
        "found": found,
        "situation": found.situation,
        "advice": student.advice.select_related("author"),
    }
    if views_as_student(request):
        return render(request, "counseling/advice.html", context)
    for_staff = {
        "notes": visible_notes(request.user).filter(student=student).select_related("author"),
        "placements": placements_of(student),
        "values": overrides.values(found),
        "today": timezone.localdate(),
        "note_form": NoteForm(None, Note(author=request.user)),
        "advice_form": AdviceForm(),
        "targets_form": TargetsForm(None, found),
    }
    return render(request, "counseling/notes.html", context | for_staff | refused)


def _removable(
    request: Request, entries: QuerySet[Note] | QuerySet[Advice]
) -> QuerySet[Note] | QuerySet[Advice]:
    return entries if request.user.role in COUNSELORS else entries.filter(author=request.user)


def _saved(request: Request, pk: int) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect("counseling:notes", pk)
