"""A student's test scores and certificates, and what the ways in besides the exam open."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from predictions.admissions import credentials, services
from predictions.admissions.advice.routes import CERTIFICATE, openings
from predictions.admissions.adviser import Adviser
from predictions.admissions.applicants import Applicant, get_applicant
from predictions.admissions.views.responses import back_to
from predictions.catalogue.methods import METHOD_NAMES
from students.access import STAFF_AND_STUDENTS, Request, allow
from students.core.forms import OwnChangesOnly, ScoreField, posted
from students.core.language import say
from students.core.messages import InputError

IN_EACH_WAY = 3
MOST_SHOWN = 12


class CredentialField(ScoreField):
    def __init__(self, kind: str) -> None:
        top = credentials.RANGES[kind][1]
        scale = f"1–6 / 0–{top}" if kind == "toefl_ibt" else f"/{top}"
        super().__init__(label=f"{credentials.NAMES[kind]} ({scale})", top=top)
        self.kind = kind

    def clean(self, value: Any) -> float | None:
        """0 clears the score, as an empty box does."""
        score = super().clean(value)
        try:
            return credentials.checked(self.kind, score) if score else None
        except InputError as error:
            raise forms.ValidationError(say(error.message)) from error


class CredentialsForm(OwnChangesOnly, forms.Form):
    def __init__(self, data: Any, scores: Mapping[str, float]) -> None:
        super().__init__(data, initial={kind: float(score) for kind, score in scores.items()})
        for kind in credentials.NAMES:
            self.fields[kind] = CredentialField(kind)
        self.remember_shown_values()

    def clean(self) -> None:
        self.refuse_clashes()


@allow(*STAFF_AND_STUDENTS)
def routes(request: Request, pk: int) -> HttpResponse:
    applicant = get_applicant(request, pk)
    scores = applicant.profile.credentials
    form = CredentialsForm(posted(request), scores)
    if form.is_valid():
        services.update_profile(applicant.student, request.user, "credentials", form.own_changes())
        messages.success(request, _("Saved."))
        return back_to(request, "admissions:routes", pk)
    context = {
        "student": applicant.student,
        "applicant": applicant,
        "form": form,
        "scores": [
            (name, scores[kind]) for kind, name in credentials.NAMES.items() if kind in scores
        ],
        "sections": sections_for(applicant),
    }
    return render(request, "admissions/routes.html", context)


def sections_for(applicant: Applicant) -> list[tuple[str, list]]:
    """Each way's name, and the chances that it opens."""
    if not applicant.assessment or applicant.bar:
        return []
    allowed = Adviser(applicant).allowed_positions(applicant.assessment)
    found = openings(applicant.assessment, allowed, IN_EACH_WAY)
    sections = []
    for way, programmes in found.items():
        title = _("With a language certificate") if way == CERTIFICATE else _(METHOD_NAMES[way])
        sections.append((title, applicant.chances_of(programmes[: MOST_SHOWN // len(found)])))
    return sections
