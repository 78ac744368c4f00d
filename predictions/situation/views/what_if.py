"""How next term's marks would move a student's forecast."""

from collections.abc import Mapping
from typing import Any

from django import forms

from predictions.scores.forest.estimates import Estimate
from predictions.scores.forest.outlook import Outlook
from predictions.situation.situations import Situation
from predictions.situation.views.forecast_page import Context, forecast_page
from students.access import Request
from students.core.formats import label
from students.core.forms import ScoreField, posted
from students.curriculum import round_half_up
from students.periods import TERMS

COMBINATIONS_SHOWN = 4


class WhatIfForm(forms.Form):
    def __init__(self, data: Any, steady: dict[str, float]) -> None:
        super().__init__(data, initial=steady)
        self.fields.update({subject: ScoreField(label=label(subject)) for subject in steady})


@forecast_page("situation/what_if.html")
def what_if(request: Request, situation: Situation) -> Context:
    from predictions.scores import cohorts, live_forecasts
    from predictions.scores.forest import explaining

    student = situation.student
    forecaster = live_forecasts.forecaster_for(request.school, student.exam_year)
    marks = cohorts.read_student(student)
    if not forecaster or not situation.to_prepare:
        return None
    if (term := explaining.next_term(marks)) is None:
        return {"form": None}
    steady = explaining.steady_marks(forecaster, marks, term)
    form = WhatIfForm(posted(request), steady)
    context: dict[str, Any] = {"form": form, "term": TERMS[term].label}
    if form.is_valid():
        typed = {subject: mark for subject, mark in form.cleaned_data.items() if mark is not None}
        tried = steady | typed
        gains = explaining.gains(forecaster, marks, term, steady, tried)
        context["rows"] = before_and_after(situation.outlook, gains)
    return context


def before_and_after(
    before: Outlook, gains: Mapping[str, float]
) -> list[tuple[str, Estimate, Estimate, float]]:
    """The present pace is the forecast itself, and the tried marks move it by what they add."""
    after = before
    for paper, old in before.papers.items():
        if gain := round_half_up(gains.get(paper, 0.0), 1):
            after = after.with_score(paper, min(max(round(old.score + gain, 2), 0), old.top))
    pairs = [
        (paper, old, after.papers[paper]) for paper, old in before.papers.items() if not old.real
    ]
    for option in after.combinations()[:COMBINATIONS_SHOWN]:
        combination = option.combination
        pairs.append((combination.code, before.total(combination.papers), option.estimate))
    return [(code, old, new, round(new.score - old.score, 2)) for code, old, new in pairs]
