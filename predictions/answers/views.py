from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from predictions.answers import questions, senders, settling
from predictions.answers.forms import SenderForm, WaitingAnswersForm
from predictions.answers.models import Answer, Response
from students.access import STAFF, Request, allow, get_student, visible_students
from students.core.forms import posted
from students.core.language import say
from students.core.paging import paged
from students.grades.settling import GONE
from students.grades.wording import day
from students.signals import taking_turns

PAGE_SIZE = 20


@allow(*STAFF)
@require_GET
def index(request: Request) -> HttpResponse:
    waiting = settling.waiting_for(request.user).select_related("student").defer("typed")
    return render(request, "answers/index.html", {"page": paged(request, waiting, PAGE_SIZE)})


@allow(*STAFF)
@require_GET
def questions_to_paste(request: Request) -> HttpResponse:
    return render(request, "answers/questions.html", {"sections": questions.sections()})


@allow(*STAFF)
def settle(request: Request, pk: int) -> HttpResponse:
    if request.method != "POST":
        return _settle(request, pk)
    with taking_turns(request.school):
        return _settle(request, pk)


def _settle(request: Request, pk: int) -> HttpResponse:
    response = Response.objects.filter(pk=pk).first()
    if response is None:
        text = _("That response is no longer here. Its import may have been undone.")
        messages.warning(request, text)
        return redirect("answers:index")
    if response.school_id != request.school.pk:
        raise Http404
    student = get_student(request, response.student_id) if response.student_id else None
    waiting = settling.waiting_for(request.user)
    if not waiting.filter(pk=pk).exists():
        if not student and not response.is_left_out:
            raise Http404  # a colleague's upload
        messages.warning(request, _(GONE))
        return redirect("answers:index")
    context = {"response": response, "student": student, "following": _next(request, pk)}
    if student is None:
        return _choose_sender(request, response, context)
    answers = list(Answer.objects.filter(response=response).waiting().order_by("pk"))
    form = WaitingAnswersForm(posted(request), student, answers)
    if form.is_stale():
        messages.warning(request, _(GONE))
        return redirect("answers:settle", pk)
    if form.is_valid():
        settling.decide(response, student, form.decisions(), request.user)
        return _go_on(request, response)
    return render(request, "answers/settle.html", context | {"form": form})


def _choose_sender(request: Request, response: Response, context: dict[str, Any]) -> HttpResponse:
    students = visible_students(request.user)
    candidates = senders.candidates(response, students, request.GET.get("q", ""))
    form = SenderForm(posted(request), candidates)
    if not form.is_valid():
        born = day(response.sender["birth_date"])
        return render(request, "answers/sender.html", context | {"form": form, "born": born})
    if student := form.chosen():
        for problem in settling.give_to(response, student, request.user):
            messages.warning(request, say(problem.at(student.full_name)))
    else:
        settling.leave_out(response, request.user)
    return _go_on(request, response)


def _go_on(request: Request, response: Response) -> HttpResponse:
    """Stays with the response while any of it waits."""
    if settling.waiting_for(request.user).filter(pk=response.pk).exists():
        messages.info(request, _("Saved so far. The rest of this response still needs a choice."))
        return redirect("answers:settle", response.pk)
    messages.success(request, _("Settled."))
    following = _next(request, response.pk)
    return redirect("answers:settle", following) if following else redirect("answers:index")


def _next(request: Request, pk: int) -> int | None:
    """The next response in the list, going round at its end."""
    waiting = settling.waiting_for(request.user).values_list("pk", flat=True)
    return waiting.filter(pk__gt=pk).first() or waiting.filter(pk__lt=pk).first()
