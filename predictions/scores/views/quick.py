"""A forecast from typed marks.

They travel in a POST, so that not even a browser's history keeps them.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from students import curriculum
from students.access import STAFF, Request, allow
from students.core.formats import label
from students.core.forms import ScoreField, posted
from students.models import choices
from students.periods import coming_exam_year, period_label

PERIODS = ((10, "year"), (11, "year"), (12, "term1"), (12, "year"))


class QuickForm(forms.Form):
    def __init__(self, data: Any) -> None:
        super().__init__(data)
        first = coming_exam_year()
        years = [(year, year) for year in range(first, first + len(curriculum.GRADES))]
        self.fields["exam_year"] = forms.TypedChoiceField(
            label=_("Exam year"), choices=years, coerce=int
        )
        self.fields["language"] = forms.ChoiceField(
            label=_("Exam language"), choices=choices(curriculum.LANGUAGE_NAMES), required=False
        )
        self.subjects = list(dict.fromkeys(map(curriculum.subject_of, curriculum.papers(first))))
        for grade, period in PERIODS:
            when = period_label(grade, period)
            for subject in self.subjects:
                self.fields[f"{subject}_{grade}_{period}"] = ScoreField(
                    label=f"{label(subject)}: {when}"
                )

    def clean(self) -> None:
        if not self.errors and not any(scores for *_key, scores in self.marks()):
            raise forms.ValidationError(_("Type at least one mark."))

    def rows(self) -> list[tuple[str, list[forms.BoundField]]]:
        rows = []
        for subject in self.subjects:
            rows.append(
                (subject, [self[f"{subject}_{grade}_{period}"] for grade, period in PERIODS])
            )
        return rows

    def marks(self) -> Iterator[tuple[int, int, str, int, dict[str, float]]]:
        for grade, period in PERIODS:
            typed = {
                subject: self.cleaned_data[f"{subject}_{grade}_{period}"]
                for subject in self.subjects
            }
            yield (
                0,
                grade,
                period,
                0,
                {subject: mark for subject, mark in typed.items() if mark is not None},
            )


@allow(*STAFF)
def quick(request: Request) -> HttpResponse:
    form, outlook = QuickForm(posted(request)), None
    if form.is_valid():
        from predictions.scores import live_forecasts

        outlook = live_forecasts.quick_outlook(
            request.school, form.cleaned_data["exam_year"], form.marks()
        )
        outlook = replace(outlook, language=form.cleaned_data["language"] or outlook.language)
    return render(request, "scores/quick.html", {"form": form, "outlook": outlook})
