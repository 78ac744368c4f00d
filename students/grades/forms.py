"""Answering and correcting the reader, from a draft's preview."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.translation import gettext, gettext_lazy as _

from students import curriculum
from students.core.forms import ExamYearField, TextField
from students.grades import corrections
from students.grades.corrections import Instructions
from students.grades.sheets.reading import IGNORED, MEANING_NAMES
from students.models import choices
from students.periods import TRANSCRIPT
from students.uploads.models import Upload

_BLANK = [("", "–")]


def files_in(upload: Upload) -> list[dict[str, Any]]:
    return upload.detail["files"] if upload.detail else []


def _fact_fields() -> dict[str, forms.Field]:
    def choice(label: Any, options: list[tuple[Any, Any]], coerce: Any = str) -> forms.Field:
        return forms.TypedChoiceField(
            label=label, choices=_BLANK + options, coerce=coerce, required=False
        )

    return {
        "exam_year": ExamYearField(
            required=False, help_text=_("The year in which these students graduate.")
        ),
        "grade": choice(_("Grade"), [(grade, grade) for grade in curriculum.GRADES], int),
        "period": choice(_("Period"), choices(curriculum.PERIOD_NAMES)),
        "sitting": forms.IntegerField(
            label=_("Number of the mock exam"),
            min_value=1,
            max_value=curriculum.MOCK_SITTINGS[-1],
            required=False,
        ),
        "subject": choice(_("Subject of a one-subject book"), choices(curriculum.SUBJECT_NAMES)),
    }


class QuestionsForm(forms.Form):
    """What the files do not say."""

    def __init__(self, data: QueryDict | None, upload: Upload) -> None:
        super().__init__(data)
        self.by_file: list[tuple[str, list[forms.BoundField]]] = []
        for file in files_in(upload):
            if not file["unknown"]:
                continue
            fields = _fact_fields()
            earlier = corrections.earlier_answers(upload.school, file["name"])
            names = {
                f"answer{file['number']}_{fact}": fact for fact in fields if fact in file["unknown"]
            }
            self.fields |= {name: fields[fact] for name, fact in names.items()}
            likely = earlier | file.get("suggested", {})
            self.initial |= {name: likely.get(fact) for name, fact in names.items()}  # type: ignore[operator]
            self.by_file.append((file["name"], [self[name] for name in names]))


class FactsForm(forms.Form):
    """Overrules what one sheet says, or all the sheets of a file."""

    def __init__(
        self, data: QueryDict | None, file: dict[str, Any], sheet: dict[str, Any] | None
    ) -> None:
        self.instructions = file["instructions"]
        self.keys = [sheet["key"]] if sheet else [each["key"] for each in file["sheets"]]
        super().__init__(data, initial=self._common())
        self.fields |= _fact_fields()
        if sheet:
            self.fields["class_name"] = TextField(label=_("Class"), max_length=40, required=False)
        self.fields["left_out"] = forms.BooleanField(
            label=_("Leave out of this import"), required=False
        )

    def corrected(self) -> Instructions:
        changes = {name: self.cleaned_data[name] for name in self.changed_data}
        left_out = set(self.instructions["left_out"])
        if "left_out" in changes:
            left_out.difference_update(self.keys)
            if changes.pop("left_out"):
                left_out.update(self.keys)
        if "class_name" in changes:
            changes["class_name"] = changes["class_name"].upper()
        sheets = dict(self.instructions["sheets"])
        for key in self.keys:
            facts = sheets.pop(key, {}) | changes
            if given := {fact: value for fact, value in facts.items() if value}:
                sheets[key] = given
        return self.instructions | {"sheets": sheets, "left_out": sorted(left_out)}

    def _common(self) -> dict[str, Any]:
        """The earlier corrections that all these sheets share."""
        first, *others = [self.instructions["sheets"].get(key, {}) for key in self.keys] or [{}]
        common = {}
        for fact, value in first.items():
            if all(other.get(fact) == value for other in others):
                common[fact] = value
        return common | {"left_out": set(self.keys) <= set(self.instructions["left_out"])}


class ColumnsForm(forms.Form):
    def __init__(
        self, data: QueryDict | None, columns: Sequence[Mapping[str, Any]], names: Mapping[str, str]
    ) -> None:
        super().__init__(data)
        self.columns = columns
        self.meanings = {meaning: gettext(name) for meaning, name in names.items()}
        for number, column in enumerate(columns if self.is_bound else ()):
            self.fields[f"meaning{number}"] = forms.ChoiceField(
                choices=self.meanings, initial=column["meaning"]
            )

    def lines(self) -> list[dict[str, Any]]:
        """Each column, with the label of its present meaning."""
        lines = []
        for column in self.columns:
            meaning = column["meaning"] if column["meaning"] in self.meanings else IGNORED
            lines.append({**column, "meaning": meaning, "label": self.meanings[meaning]})
        return lines

    @cached_property
    def meaning_options(self) -> str:
        return _drawn_once(self.meanings)

    def changes(self) -> dict[str, str]:
        """By Column.key. A meaning that is left as it was guessed is not remembered."""
        changes = {}
        for number, column in enumerate(self.columns):
            names = [name for name in (f"meaning{number}", f"when{number}") if name in self.fields]
            if not set(names).isdisjoint(self.changed_data):
                changes[column["key"]] = ":".join(filter(None, map(self.cleaned_data.get, names)))
        return changes


class GradeColumnsForm(ColumnsForm):
    """A column of marks may also have a period of its own."""

    def __init__(self, data: QueryDict | None, file: dict[str, Any]) -> None:
        columns = [column | {"when": _period_of(column)} for column in file["columns"]]
        super().__init__(data, columns, MEANING_NAMES)
        self.instructions = file["instructions"]
        self.periods = {"": gettext("The sheet's own"), **_periods()}
        for number, column in enumerate(self.columns if self.is_bound else ()):
            self.fields[f"when{number}"] = forms.ChoiceField(
                choices=self.periods, initial=column["when"], required=False
            )

    def lines(self) -> list[dict[str, Any]]:
        return [line | {"when_label": self.periods[line["when"]]} for line in super().lines()]

    @cached_property
    def period_options(self) -> str:
        return _drawn_once(self.periods)

    def corrected(self) -> Instructions:
        return self.instructions | {"columns": self.instructions["columns"] | self.changes()}


def _drawn_once(choices: Mapping[str, str]) -> str:
    """Options that all the selects of a page share, each under its own present value.

    Drawing them again for each of a file's columns took this page past 10 bare pages.
    """
    return render_to_string("core/_options.html", {"offered": choices.items()})


def _periods() -> dict[str, str]:
    named = {period: gettext(name) for period, name in curriculum.PERIOD_NAMES.items()}
    return named | {f"{each.period}:{each.grade}": each.label for each in TRANSCRIPT}


def _period_of(column: dict[str, Any]) -> str:
    period, grade = column["period"] or "", column["grade"]
    return f"{period}:{grade}" if grade and period in curriculum.TRANSCRIPT_PERIODS else period
