"""How next term's marks would move a student's forecast."""

from typing import Any

from django import forms

from predictions.scores.forest.outlook import Estimate, Outlook
from predictions.scores.pages.student import Context, forecast_page, shown_change
from students.access import Request
from students.formats import label
from students.forms import ScoreField, posted
from students.models import Student
from students.periods import TERMS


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
    pairs += [(o.combination.code, before.total(o.combination.papers), o.estimate) for o in after.combinations()[:4]]
    return [(code, old, new, shown_change(old.score, new.score)) for code, old, new in pairs]
