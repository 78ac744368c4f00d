"""The pages behind a student's forecast: why, the chance of a target, and what if."""

import math
from collections.abc import Callable
from datetime import date
from functools import wraps
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _, gettext_lazy

from predictions.scores.forest.outlook import Estimate, Outlook
from predictions.scores.models import Forecast
from predictions.scores.outlooks import outlook_for
from students.access import STAFF_AND_STUDENTS, Request, allow, get_student, sees_forecast
from students.curriculum import round_half_up
from students.formats import label, labels
from students.forms import ScoreField, posted
from students.models import Student
from students.periods import TERMS

Context = dict[str, Any] | None
LADDER_STEPS = 7


def forecast_page(template: str) -> Callable[[Callable[[Request, Student, Outlook], Context]], Any]:
    """Render what the function returns, or an empty state if there is no forecast that the reader may see."""

    def decorate(describe: Callable[[Request, Student, Outlook], Context]) -> Any:
        @allow(*STAFF_AND_STUDENTS)
        @wraps(describe)
        def view(request: Request, pk: int) -> HttpResponse:
            student = get_student(request, pk)
            outlook = outlook_for(student) if sees_forecast(request, student) else None
            found = describe(request, student, outlook) if outlook and not outlook.has_sat else None
            context = {"student": student, "outlook": outlook, **(found or {})}
            return render(request, template if found else "scores/unavailable.html", context)

        return view

    return decorate


@forecast_page("scores/why.html")
def why(request: Request, student: Student, outlook: Outlook) -> Context:
    from predictions.scores import cohorts, live
    from predictions.scores.forest.explaining import explain

    if not (forecaster := live.forecaster_for(request.school, student.exam_year)):
        return None
    explanations = explain(forecaster, cohorts.read_student(student))
    papers = [(p, estimate, explanations[p]) for p, estimate in outlook.papers.items() if not estimate.real]
    return {"papers": papers, "change": _change(student, outlook)} if papers else None


def _change(student: Student, outlook: Outlook) -> Context:
    before = Forecast.objects.filter(student=student).values_list("previous", flat=True).first()
    if not before:
        return None
    moves = [(p, before["papers"][p][0], now.score) for p, now in outlook.papers.items() if p in before["papers"]]
    causes = {
        _("New term marks came in."): outlook.stage != before["stage"],
        _("A mock exam came in."): outlook.mocks > before["mocks"],
        _("The model learned from other past results."): outlook.history != before["history"],
    }
    otherwise = _("Some marks, or the national figures, were added or corrected.")
    return {
        "since": date.fromisoformat(before["made_on"]),
        "causes": [cause for cause, applies in causes.items() if applies] or [otherwise],
        "moves": [
            (paper, old, new, change)
            for paper, old, new in moves
            if (change := _shown_change(old, new)) and not outlook.papers[paper].real
        ],
    }


def _shown_change(old: float, new: float) -> float:
    """The difference of the rounded figures, so that a row adds up."""
    return round_half_up(new, 1) - round_half_up(old, 1)


class TargetForm(forms.Form):
    of = forms.ChoiceField(
        label=gettext_lazy("Subject, block or combination"), widget=forms.Select({"data-autosubmit": True})
    )
    target = ScoreField(label=gettext_lazy("Target score"), top=30)

    def __init__(self, data: Any, outlook: Outlook) -> None:
        options, blocks = outlook.combinations(), outlook.blocks()
        self.estimates = {option.combination.code: option.estimate for option in options}
        self.estimates |= {**outlook.papers, **{block.code: block.estimate for block in blocks}}
        super().__init__({"of": data.get("of") or next(iter(self.estimates)), "target": data.get("target")})
        combinations = [(c.code, f"{c.code}: {labels(list(c.subjects))}") for c, *_rest in options]
        groups = [
            (_("Combinations"), combinations),
            (_("Subjects"), [(paper, label(paper)) for paper in outlook.papers]),
            (_("Blocks"), [(block.code, label(block.code)) for block in blocks]),
        ]
        self.fields["of"].choices = [group for group in groups if group[1]]  # type: ignore[attr-defined]
        if self.estimate:
            self.fields["target"].top = self.estimate.top  # type: ignore[attr-defined]

    @property
    def estimate(self) -> Estimate | None:
        return self.estimates.get(self.data["of"])


@forecast_page("scores/target.html")
def target(request: Request, student: Student, outlook: Outlook) -> Context:
    form = TargetForm(request.GET, outlook)
    estimate, wanted = form.estimate, form.cleaned_data["target"] if form.is_valid() else None
    return {
        "form": form,
        "estimate": estimate,
        "target": wanted,
        "chance": estimate.chance_of(wanted) if estimate and wanted is not None else None,
        "ladder": [(score, estimate.chance_of(score)) for score in _round_scores(estimate)] if estimate else [],
    }


def _round_scores(estimate: Estimate) -> list[float]:
    """Targets that span the range, in the steps that people set them in."""
    step = math.ceil((estimate.high - estimate.low) / LADDER_STEPS * 2) / 2 or 1
    scores = [(round(estimate.score / step) + n) * step for n in range(-(LADDER_STEPS // 2), LADDER_STEPS // 2 + 1)]
    return [] if estimate.real else [score for score in scores if 0 < score <= estimate.top]


class WhatIfForm(forms.Form):
    def __init__(self, data: Any, steady: dict[str, float]) -> None:
        super().__init__(data, initial=steady)
        self.fields.update({subject: ScoreField(label=label(subject)) for subject in steady})


@forecast_page("scores/what_if.html")
def what_if(request: Request, student: Student, outlook: Outlook) -> Context:
    from predictions.scores import cohorts, live
    from predictions.scores.forest import explaining

    forecaster, marks = live.forecaster_for(request.school, student.exam_year), cohorts.read_student(student)
    if not forecaster or not (steady := explaining.steady_marks(forecaster, marks)):
        return None
    form, term = WhatIfForm(posted(request), steady), explaining.next_term(marks)
    context: dict[str, Any] = {"form": form, "term": TERMS[term].label}
    if form.is_valid():
        tried = steady | {subject: mark for subject, mark in form.cleaned_data.items() if mark is not None}
        outlooks = [live.outlook_of(forecaster, explaining.with_next_term(marks, m), outlook) for m in (steady, tried)]
        context["rows"] = _compared(*outlooks)
    return context


def _compared(before: Outlook, after: Outlook) -> list[tuple[str, Estimate, Estimate, float]]:
    pairs = [(paper, old, after.papers[paper]) for paper, old in before.papers.items() if not old.real]
    pairs += [(c.code, before.total(c.papers), new) for c, _needs, new in after.combinations()[:4]]
    return [(code, old, new, _shown_change(old.score, new.score)) for code, old, new in pairs]
