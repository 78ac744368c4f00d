from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from predictions.counseling.cohorts import VisibleCohort
from predictions.privacy import consent, erasure
from predictions.privacy.consent import BOTH, GUARDIAN, STUDENT, ConsentDecision
from predictions.privacy.data_export import own_data_workbook
from predictions.privacy.forms import ConfirmErasureForm, DecisionForm
from predictions.situation.situations import get_situation
from students.access import STAFF, STAFF_AND_STUDENTS, Request, allow, get_student
from students.core.downloads import export
from students.core.forms import posted
from students.core.messages import Message, gettext_noop
from students.models import Role, Student
from students.periods import coming_exam_year


@allow(*STAFF_AND_STUDENTS)
def student_rights(request: Request, pk: int) -> HttpResponse:
    student = get_student(request, pk)
    form = DecisionForm(posted(request))
    if request.method == "POST" and request.user.role == Role.STUDENT:
        _choose_for_oneself(request, student)
    elif form.is_valid():
        _record_for_student(request, student, ConsentDecision(**form.cleaned_data))
    else:
        decisions = student.consents.select_related("recorded_by")
        context = {"form": form, "decisions": decisions, "refused_by": consent.refused_by(student)}
        return render(request, "privacy/student.html", {"student": student, **context})
    return redirect("privacy:student", pk)


@allow(*STAFF_AND_STUDENTS)
@require_GET
def own_data(request: Request, pk: int) -> HttpResponse:
    situation = get_situation(request, pk)
    student, workbook = situation.student, own_data_workbook(situation)
    what, name = Message(gettext_noop("A student's data")), _("My data") + f" {student.full_name}"
    return export(request, what, workbook, name, "xlsx", student)


@allow(*STAFF)
def class_consent(request: Request) -> HttpResponse:
    cohort = VisibleCohort.asked_for(request)
    class_name = request.GET.get("class_name")
    class_name = class_name if class_name in cohort.classes else next(iter(cohort.classes), "")
    students = (
        cohort.students.filter(class_name=class_name)
        .order_by("sort_key")
        .prefetch_related("consents")
    )
    chosen = [
        student for student in students if str(student.pk) in request.POST.getlist("students")
    ]
    form = DecisionForm(posted(request))
    if form.is_bound and not chosen:
        form.add_error(None, _("Tick at least one student."))
    if form.is_valid():
        _record_for_class(request, chosen, ConsentDecision(**form.cleaned_data))
        return redirect(request.get_full_path())
    context = {
        "cohort": cohort,
        "class_name": class_name,
        "students": students,
        "chosen": chosen,
        "form": form,
    }
    return render(request, "privacy/class_consent.html", context)


@allow(*STAFF)
@require_GET
def paper_form(request: Request) -> HttpResponse:
    return render(request, "privacy/paper_form.html")


@allow(Role.ADMIN)
def erase(request: Request, pk: int) -> HttpResponse:
    student = get_student(request, pk)
    form = ConfirmErasureForm(posted(request), student.full_name)
    if form.is_valid():
        erasure.erase_student(student, request.user)
        messages.success(request, _("The student has been erased."))
        return redirect("counseling:roster")
    return render(request, "privacy/erase.html", {"student": student, "form": form})


@allow(Role.ADMIN)
@require_GET
def cohorts(request: Request) -> HttpResponse:
    former = request.school.students.filter(exam_year__lt=coming_exam_year())
    counts = former.values("exam_year").annotate(students=Count("pk")).order_by("exam_year")
    return render(request, "privacy/cohorts.html", {"cohorts": counts})


@allow(Role.ADMIN)
def purge(request: Request, year: int) -> HttpResponse:
    count = year < coming_exam_year() and request.school.students.filter(exam_year=year).count()
    if not count:
        raise Http404
    form = ConfirmErasureForm(posted(request), str(year))
    if form.is_valid():
        erasure.purge_cohort(request.school, year, request.user)
        messages.success(request, _("The cohort has been erased."))
        return redirect("privacy:cohorts")
    return render(request, "privacy/purge.html", {"year": year, "count": count, "form": form})


def _choose_for_oneself(request: Request, student: Student) -> None:
    choice, refused_by = request.POST.get("agreed"), consent.refused_by(student)
    if refused_by == BOTH or (refused_by == GUARDIAN and choice == "yes"):
        messages.warning(request, _("Forecasts stay off, as your parent or guardian asked."))
    elif choice in ("yes", "no"):
        consent.decide(student, ConsentDecision(choice == "yes", STUDENT), request.user)
        messages.success(request, _("Your choice has been saved. You can change it at any time."))


def _record_for_student(request: Request, student: Student, decision: ConsentDecision) -> None:
    if consent.decide(student, decision, request.user) and decision.agreed:
        messages.warning(
            request, _("Saved, but forecasts stay off until whoever opted out agrees too.")
        )
    else:
        messages.success(request, _("Saved."))


def _record_for_class(request: Request, students: list[Student], decision: ConsentDecision) -> None:
    passed_over = consent.decide_for_class(request.school, students, decision, request.user)
    if saved := len(students) - len(passed_over):
        messages.success(request, _("Decisions recorded: %(count)s.") % {"count": saved})
    if passed_over:
        text = _(
            "Still opted out: %(names)s. If they have changed their minds, "
            "record that on each student's page."
        )
        messages.warning(
            request, text % {"names": ", ".join(student.full_name for student in passed_over)}
        )
