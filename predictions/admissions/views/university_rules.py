"""An admin's page for one university's formulas, combination offsets and transcript route."""

import json
import re
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy as _

from predictions.admissions.credentials import NAMES
from predictions.admissions.views.rules import asked_year
from predictions.catalogue.store import catalogue_for
from predictions.catalogue.types import digest
from predictions.scores.forest.combinations import all_combinations
from predictions.situation import rulebook, university_rules
from predictions.situation.rules import Rules
from predictions.situation.university_rules import (
    SOURCE_NAMES,
    WEIGHED,
    Offsets,
    UniversityRule,
    Weighting,
)
from students.access import Request, allow
from students.core.formats import figure
from students.core.forms import ScoreField, TextField, posted
from students.models import Role

LARGEST_OFFSET = 6
MOST_FORMS = 12
MOST_FOUND = 30
OFFSET = re.compile(r"([A-Z0-9]+) ?[=:] ?([-+]?[0-9]+(?:[.,][0-9]+)?)[;, ]*")
TAKES_TRANSCRIPTS = {"": None, "yes": True, "no": False}
STALE = _("Someone else has just changed this. Save again to replace their value.")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text.upper())


def known_combination(code: str) -> str:
    if code not in all_combinations():
        raise forms.ValidationError(
            gettext("“%(code)s” is not a known combination.") % {"code": code}
        )
    return code


class MajorsField(TextField):
    def clean(self, value: Any) -> str:
        codes = words_of(super().clean(value))
        if not all(re.fullmatch(r"[5-7][0-9]{2,6}", code) for code in codes):
            raise forms.ValidationError(
                gettext("Write national major codes or their beginnings, such as 7480201 or 738.")
            )
        return " ".join(codes)


class WeightingForm(forms.Form):
    scale = forms.ChoiceField(
        label=_("For cut-offs out of"), choices=[("30", "30 / 40"), ("100", "100")], initial="30"
    )
    majors = MajorsField(label=_("Only these majors"), required=False, max_length=400)
    other_than = MajorsField(label=_("Not these majors"), required=False, max_length=400)
    combinations = TextField(label=_("Only these combinations"), required=False, max_length=400)
    without_test = forms.ChoiceField(
        label=_("Only for students without"),
        choices=[("", "–"), *((test, NAMES[test]) for test in SOURCE_NAMES if test in NAMES)],
        required=False,
    )
    math = ScoreField(label=_("Mathematics"))
    literature = ScoreField(label=_("Literature"))
    language = ScoreField(label=_("Foreign language"))
    other = ScoreField(label=_("Any other subject"))
    unnamed_weights = TextField(
        label=_("Or, subjects unknown (2:1:1)"), required=False, max_length=30
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for source, name in SOURCE_NAMES.items():
            self.fields[source] = ScoreField(label=gettext(name), top=100)

    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        names = {
            gettext("Where it applies"): (
                "scale",
                "majors",
                "other_than",
                "combinations",
                "without_test",
            ),
            gettext("Weights of subjects (an empty box is 1)"): (*WEIGHED, "unnamed_weights"),
            gettext("Shares of the score, in percent"): tuple(SOURCE_NAMES),
        }
        groups = []
        for title, group in names.items():
            groups.append((title, [self[name] for name in group]))
        return groups

    def clean_combinations(self) -> str:
        return " ".join(map(known_combination, words_of(self.cleaned_data["combinations"])))

    def clean_unnamed_weights(self) -> str:
        text = self.cleaned_data["unnamed_weights"]
        weights = [number.replace(",", ".") for number in re.split(r" *[:;] *|,? +", text)]
        if text and not (
            len(weights) == 3 and all(re.fullmatch(r"[1-9](\.[0-9]+)?", w) for w in weights)
        ):
            raise forms.ValidationError(gettext("Write three weights, such as 2:1:1."))
        return " ".join(weights)

    def clean(self) -> None:
        if self.errors:
            return
        for subject in WEIGHED:
            if self.cleaned_data[subject] == 0:
                self.add_error(subject, gettext("A weight must be above 0."))
        total = sum(self.cleaned_data[source] or 0 for source in SOURCE_NAMES)
        if not total:
            self.cleaned_data["exam"] = total = 100
        # A university may mark down those who lack its test.
        may_be_short = self.cleaned_data["without_test"] and total < 100
        if abs(total - 100) > 0.01 and not may_be_short:
            raise forms.ValidationError(gettext("The shares must add up to 100."))

    @staticmethod
    def shown(weighting: Weighting) -> dict[str, Any]:
        shown: dict[str, Any] = dict(weighting.shares)
        for name in ("majors", "other_than", "combinations"):
            shown[name] = " ".join(getattr(weighting, name))
        for subject in WEIGHED:
            shown[subject] = float(getattr(weighting, subject))
        return shown | {
            "scale": str(weighting.scale),
            "unnamed_weights": ":".join(map(figure, weighting.unnamed_weights)),
            "without_test": weighting.without_test,
        }


class OffsetsForm(forms.Form):
    year = forms.IntegerField(
        label=_("Year of the cut-offs"), min_value=2000, max_value=2100, widget=ScoreField.widget
    )
    base = TextField(label=_("Base combination"), max_length=8)
    points = TextField(
        label=_("Points above the base"),
        max_length=1000,
        widget=forms.Textarea({"rows": 2}),
        help_text="A00=1; A01=-0.5",
    )

    def clean_base(self) -> str:
        return known_combination(self.cleaned_data["base"].upper())

    def clean_points(self) -> tuple[tuple[str, float], ...]:
        text = self.cleaned_data["points"].upper().replace("−", "-")
        points = {
            known_combination(code): float(number.replace(",", "."))
            for code, number in OFFSET.findall(text)
        }
        if OFFSET.sub("", text) or any(abs(offset) > LARGEST_OFFSET for offset in points.values()):
            raise forms.ValidationError(
                gettext("Write each as A00=1 or A01=-0.5, within 6 points of the base.")
            )
        return tuple(points.items())

    @staticmethod
    def shown(table: Offsets) -> dict[str, Any]:
        points = "; ".join(f"{code}={figure(offset)}" for code, offset in table.points)
        return {"year": table.year, "base": table.base, "points": points}


class RouteForm(forms.Form):
    transcripts = forms.ChoiceField(
        label=_("Admits by transcript this year"),
        choices=[("", _("Not checked yet")), ("yes", _("Yes")), ("no", _("No"))],
        required=False,
    )


LIMITS: dict[str, Any] = {
    "can_delete": True,
    "can_delete_extra": False,
    "max_num": MOST_FORMS,
    "absolute_max": MOST_FORMS,
}
WeightingForms = forms.formset_factory(WeightingForm, **LIMITS)
OffsetsForms = forms.formset_factory(OffsetsForm, **LIMITS)


@allow(Role.ADMIN)
def universities(request: Request) -> HttpResponse:
    return edit(request) if "code" in request.GET else index(request)


def index(request: Request) -> HttpResponse:
    """The universities that have a rule of their own, or those that a search finds."""
    year, text = asked_year(request), request.GET.get("q", "").strip()
    catalogue = catalogue_for(request.school.pk, year)
    edited = dict(rulebook.rules_for(request.school.pk, year).universities)
    in_force = university_rules.built_in(year) | edited
    if text:
        found = catalogue.find_universities(text)[:MOST_FOUND]
    else:
        found = [
            university for code, university in catalogue.universities.items() if code in in_force
        ]
    rows = [(each, in_force.get(each.code), each.code in edited) for each in found]
    return render(
        request, "admissions/universities.html", {"year": year, "text": text, "rows": rows}
    )


def edit(request: Request) -> HttpResponse:
    year, data = asked_year(request), posted(request)
    university = catalogue_for(request.school.pk, year).universities.get(request.GET["code"])
    if not university:
        raise Http404
    rules = rulebook.rules_for(request.school.pk, year)
    stored = rule_in(rules, university.code)
    version = digest(json.dumps(stored.to_json()))

    initial = [WeightingForm.shown(weighting) for weighting in stored.weightings]
    weightings = WeightingForms(data, prefix="formula", initial=initial)
    offsets = OffsetsForms(
        data, prefix="offsets", initial=[OffsetsForm.shown(table) for table in stored.offsets]
    )
    answer = next(
        text for text, takes in TAKES_TRANSCRIPTS.items() if takes is stored.takes_transcripts
    )
    route = RouteForm(data, initial={"transcripts": answer})
    is_stale = data is not None and data.get("version") != version

    if "reset" in request.POST:
        rulebook.change_university(request.school, request.user, year, university.code, None)
    elif not is_stale and all(form.is_valid() for form in (weightings, offsets, route)):
        rule = UniversityRule(
            tuple(map(university_rules.weighting_in, kept(weightings))),
            tuple(Offsets(row["year"], row["base"], row["points"]) for row in kept(offsets)),
            TAKES_TRANSCRIPTS[route.cleaned_data["transcripts"]],
        )
        rulebook.change_university(request.school, request.user, year, university.code, rule)
    else:
        context = {
            "university": university,
            "year": year,
            "weightings": weightings,
            "offsets": offsets,
            "route": route,
            "version": version,
            "is_edited": university.code in dict(rules.universities),
            "problem": STALE
            if is_stale
            else data and _("Nothing was saved. See the marked boxes."),
        }
        return render(request, "admissions/university_rules.html", context)
    messages.success(request, gettext("Saved."))
    return redirect(request.get_full_path())


def rule_in(rules: Rules, code: str) -> UniversityRule:
    in_force = university_rules.built_in(rules.exam_year) | dict(rules.universities)
    return in_force.get(code, UniversityRule())


def kept(formset: forms.BaseFormSet) -> list[dict[str, Any]]:
    """Without the ones ticked for deletion, and the spare one if it was left empty."""
    return [
        form.cleaned_data
        for form in formset
        if form.cleaned_data and form not in formset.deleted_forms
    ]
